"""A script that works in the game builds."""

from dataclasses import replace
from pathlib import Path

import pytest

import stormgen
from stormgen.lint import lint_script, lint_source
from stormgen.project.script import Script
from stormgen.sandbox import runtime
from tests.lint.helpers import brief, in_rare_branch, read, run, source_of

CASES = Path(__file__).parents[1] / "cases"
RATIO = "input.getNumber(1) / input.getNumber(2)"


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 3_000_000)


@pytest.mark.parametrize(
    ("case", "inputs", "outputs", "warnings"),
    [
        ("passing_nan.lua", [0, 0, 3, 0], [1, 1, 1], ["nan-output"]),
        ("env_parameter.lua", [], [2, 4, 6], []),
        ("silenced_loop.lua", [4], [12, 12, 12], []),
        ("unused_method/main.lua", [], [1, 2, 3], []),
    ],
)
def test_a_sound_script_builds_and_works(case, inputs, outputs, warnings):
    built = stormgen.build_script(CASES / "refused" / case)
    assert [each.rule for each in built.warnings] == warnings
    assert (built.minified.warning, built.minified.unfinished) == ("", None)
    sandbox = stormgen.Sandbox(built.text)
    assert [sandbox.tick(inputs).numbers[0] for _ in outputs] == outputs


def test_the_screens_size_may_be_asked_with_a_colon():
    built = stormgen.build_script(CASES / "wrong/method_call_on_screen.lua")
    assert built.warnings == ()
    assert stormgen.Sandbox(built.text).draw(64, 32) == [("screen.drawLine", (0, 0, 32, 5))]


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        (f"x = {RATIO}", "warning"),
        ("x = math.asin(input.getNumber(1) / math.abs(input.getNumber(1)) / 2)", "warning"),
        ("n = input.getNumber(1) x = (n - last) / (n - last) last = n", "warning"),
        (f"x = input.getBool(1) and 0 or x + {RATIO}", "warning"),
        (f"t[#t + 1] = {RATIO} x = t[math.max(#t - 300, 1)]", "warning"),
        ("x = input.getNumber(1) / input.getNumber(2) / property.getNumber('a')", "warning"),
        (f"x = ({{[0] = 1}})[input.getNumber(3)] * {RATIO}", "warning"),
        (f"x = x + {RATIO}", "error"),
        (f"x = 0.9 * x + property.getNumber('a') * {RATIO}", "error"),
        ("x = math.sqrt(-1 - input.getNumber(1) ^ 2)", "error"),
    ],
)
def test_a_nan_at_rest_is_an_error_only_if_it_stays(body, severity):
    code = f"x, last, t = 0, 0, {{}} function onTick() {body} output.setNumber(1, x) end"
    assert [each.severity for each in run(code) if each.rule == "nan-output"] == [severity]


LOOP = """function pad(n) while n < 3 do n = n + 1 end return n end
function onTick()
  t = 0
  while t < 10 do%s
    for i = 1, 50 do x = pad(0) end
    t = t + input.getNumber(1)
  end
  output.setNumber(1, t)
end"""


def test_an_endless_loop_is_reported_at_its_head():
    assert brief(run(LOOP.replace("pad(0)", "i") % "")) == [("error", "runaway", 4)]


@pytest.mark.parametrize("code", [LOOP, "function onTick()\nwhile true do%s\nx = 1\nend end"])
def test_an_endless_loop_is_silenced_at_its_head(code):
    script = Script("a", source_of(code % " -- stormgen: ignore[runaway]"))
    built = stormgen.build_script(script)
    assert (built.warnings, built.minified.unfinished) == ((), None)


@pytest.mark.parametrize(
    "code",
    [
        "function f(_ENV) n = n + rise end f({n = 0, rise = 1})",
        "for _, _ENV in ipairs({{n = 0}}) do n = n + 1 end",
        "do local _ENV = {n = 0} n = n + 1 end",
        "function f(_ENV) return function() return n.x end end f({n = {}})()",
    ],
)
def test_names_under_a_scripts_own_env_are_fields_and_the_rest_is_still_checked(code):
    assert brief(read(f"{code}\nprint(1)")) == [("error", "missing-function", 2)]


def test_a_project_sets_each_rules_severity():
    source = source_of("function ontick() end\nprint(1)\nfunction onDraw() x = #never end")
    severities = {"unused-callback": "error", "missing-function": "warning"}
    severities["undefined-global"] = "off"
    expected = [("error", "unused-callback", 1), ("warning", "missing-function", 2)]
    assert brief(lint_source(source, None, severities)) == expected
    assert brief(lint_script(Script("a", source, severities=severities))) == expected


def test_an_endless_loop_builds_if_the_project_allows_it():
    script = Script("a", source_of("function onTick() while true do end end"))
    built = stormgen.build_script(replace(script, severities={"runaway": "warning"}))
    assert brief(built.warnings) == [("warning", "runaway", 1)]


CLASSES = """A = {} B = {} A.__index = A
function A:step() print(1) end
function A.size() return 1 end function B:step() end
function make(c) local o = {} for k, v in pairs(c) do o[k] = v end return o end
"""


@pytest.mark.parametrize(
    ("use", "severity", "words"),
    [
        ("B:step() x = A.size()", "warning", "never used"),
        ("make(B):step()", "warning", "never used"),
        ("make(B):step() x = make(A)", "warning", "another class"),
        ("A:step() B:step()", "error", ""),
        ("make(A):step()", "error", ""),
    ],
)
def test_a_method_is_not_blamed_for_its_namesake(use, severity, words):
    [finding] = read(CLASSES + use)
    assert (finding.severity, finding.place.line) == (severity, 2)
    assert words in finding.message


def test_a_namesake_that_does_run_is_still_an_error():
    assert ("error", "runtime-error", 2) in brief(run(CLASSES + "make(B):step() make(A):step()"))


@pytest.mark.parametrize(
    "body",
    ["for i = 1, 33 do x = input.getBool(i) end", "n = (n or 30) + 1 x = input.getNumber(n)"],
)
def test_reading_past_the_last_channel_is_one_warning(body):
    assert brief(run(f"function onTick() {body} end")) == [("warning", "channel-range", 1)]


def test_an_addon_script_gets_one_finding():
    findings = read("function onTick()\nserver.announce('a')\nserver.save(matrix.identity()) end")
    assert brief(findings) == [("error", "missing-function", 2)]


def test_a_call_that_the_game_skips_is_in_no_wrong_callback():
    assert brief(read(in_rare_branch("screen.drawLine(1)"))) == [("error", "argument-count", 2)]


def test_a_skipped_call_that_has_a_default_is_only_a_warning():
    built = stormgen.build_script(CASES / "wrong/extra_argument.lua")
    assert brief(built.warnings) == [("warning", "argument-count", 3)]
    assert '("Gain",1)or' in built.text
