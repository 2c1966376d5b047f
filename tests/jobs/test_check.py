import re
import shutil
from pathlib import Path

import pytest

from stormgen.jobs import check
from tests.projects import MAIN, MANIFEST, REFERENCE, scale_project, write
from tests.running import as_json, logging, noise, snapshot, stormgen

FAULTY = Path(__file__).parents[1] / "cases" / "faulty"
PROJECT = '[scripts.hud]\nsource = "src/hud.lua"\n'
SOUND = "function onTick()\n  output.setNumber(1, input.getNumber(1) * 2)\nend\n"

# For each file: the rule, the line, and words of the message or the fix.
EXPECTED = {
    "channel_33.lua": [("channel-range", 3, "channel 33")],
    "error_line.lua": [("runtime-error", 7, "(local 'track'), on tick 3")],
    "io_in_ondraw.lua": [("wrong-callback", 3, "input.getNumber is used outside onTick")],
    "missing_in_game.lua": [
        ("missing-function", 3, "'setmetatable'"),
        ("missing-function", 4, "math.atan(y, x)"),
        ("missing-function", 5, "'select'"),
    ],
    "nan_at_rest.lua": [("nan-output", 5, "division of 0 by 0, or of two infinities, at a.lua:4")],
}

# One line with a fault of each rule that the lint has for errors.
LINES = {
    "missing-function": "if input.getNumber(9) ^ 2 < -1 then print(1) end",
    "wrong-callback": "screen.drawClear()",
    "argument-count": "output.setBool(2)",
    "channel-range": "output.setBool(33, true)",
    "undefined-global": "output.setNumber(3, levle + 1)",
    "unknown-property": 'output.setNumber(3, property.getNumber("Gian"))',
    "non-ascii": 'debug.log("20°")',
    "runtime-error": "output.setNumber(3, ({})[input.getNumber(9)].x)",
    "nan-output": "output.setNumber(3, input.getNumber(9) / input.getNumber(10))",
}


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return tmp_path


def found(*names, status=1):
    findings = as_json("check", *names, status=status)["findings"]
    return [(each["rule"], each["file"], each["line"]) for each in findings]


def built_project(root, source=SOUND, settings=""):
    write(root, {"stormgen.toml": PROJECT + settings, "src/hud.lua": source})
    stormgen("build")


@pytest.mark.parametrize("path", sorted(FAULTY.glob("*.lua")), ids=lambda path: path.name)
def test_a_faulty_case_fails_check_and_build_and_only_warns_in_minify(path):
    shutil.copy(path, "a.lua")
    findings = as_json("check", "a.lua", status=1)["findings"]
    refusal, warnings = stormgen("build", "a.lua", status=1), stormgen("minify", "a.lua")
    for finding, (rule, line, words) in zip(findings, EXPECTED[path.name], strict=True):
        assert (finding["severity"], finding["rule"], finding["line"]) == ("error", rule, line)
        assert words in f"{finding['message']} {finding['fix']}"
        assert f"a.lua:{line}: error: {finding['message']}" in refusal.stderr
        assert f"a.lua:{line}: warning: {finding['message']}" in warnings.stderr
    assert "onTick" in warnings.stdout
    assert not Path("out").exists()


@pytest.mark.parametrize("rule", LINES)
def test_a_fault_is_placed_through_a_template_and_require(root, rule):
    main = f'require("kit")\n{MAIN}'.replace(
        "    output.setBool", "    extra()\n    output.setBool"
    )
    kit = f"--% if not lamp\nunused = 1\n--% endif\nfunction extra()\n  {LINES[rule]}\nend"
    scale_project(root, "properties = { Gain = 1 }", main)
    write(root, {"templates/scale/kit.lua": kit.replace("\n", "\r\n")})
    assert (rule, "templates/scale/kit.lua", 5) in found()


@pytest.mark.parametrize("rule", LINES)
def test_a_silenced_fault_passes_check_and_build(root, rule):
    write(
        root, {"src/kit.lua": f"function extra()\n{LINES[rule]} -- stormgen: ignore[{rule}]\nend"}
    )
    built_project(root, 'require("kit") onTick = extra', "properties = { Gain = 1 }")
    always_stops = rule in ("wrong-callback", "undefined-global", "runtime-error")
    assert found(status=0) == ([("not-compared", "src/hud.lua", None)] if always_stops else [])


def test_a_project_sets_a_rules_severity(root):
    source = "function onTick() output.setBool(33, true) end"
    built_project(root, source, "[rules]\nchannel-range = 'warning'")
    assert found(status=0) == found("--strict") == [("channel-range", "src/hud.lua", 1)]
    built_project(root, source, "rules.channel-range = 'off'\n[rules]\nstray-output = 'error'")
    write(root, {"out/old.lua": ""})
    assert found() == [("stray-output", "out/old.lua", None)]


def test_non_ascii_text_from_a_parameter_is_found(root):
    settings = 'params = { unit = "°C" }'
    write(root, {"stormgen.toml": PROJECT + settings, "src/hud.lua": "\n" + logging("$$unit")})
    assert ("non-ascii", "src/hud.lua", 2) in found()


def test_a_fresh_project_passes_and_nothing_is_written(root):
    built_project(root)
    before, size = snapshot(), len(Path("out/hud.lua").read_bytes())
    result = stormgen("check")
    assert result.stdout == f"ok     hud: {size} of 8,192 characters\n"
    assert result.stderr == "passed: 0 errors, 0 warnings\n"
    assert snapshot() == before


def test_crlf_is_no_difference_and_any_other_change_is(root):
    built_project(root, SOUND.replace("output", "if input.getBool(1) then output") + " end")
    output = root / "out/hud.lua"
    fresh = output.read_bytes()
    assert b"\n" in fresh
    output.write_bytes(fresh.replace(b"\n", b"\r\n"))
    assert found(status=0) == []
    for edited, words in [
        (fresh + b"\n", "final newline"),
        (fresh.replace(b"2", b"3"), "of the same size"),
        (b"", "it has 0 characters"),
    ]:
        output.write_bytes(edited)
        assert words in stormgen("check", status=1).stdout
    output.unlink()
    assert found() == [("stale-output", "out/hud.lua", None)]


@pytest.mark.parametrize("name", ["hud", "HUD", "src/hud.lua", "out/hud.lua", "src", "."])
def test_each_name_for_a_script_finds_its_stale_output(root, name):
    built_project(root)
    write(root, {"src/hud.lua": SOUND.replace("2", "3")})
    assert [each[:2] for each in found(name)] == [("stale-output", "out/hud.lua")]


def test_a_file_in_out_that_nothing_builds_is_a_warning_that_strict_fails_on(root):
    built_project(root)
    write(root, {"out/old.lua": ""})
    assert found(status=0) == found("--strict") == [("stray-output", "out/old.lua", None)]


def test_an_empty_script_and_an_idle_setting_are_warnings(root):
    write(root, {"a.lua": "-- onTick"})
    assert found("a.lua", status=0) == [("no-callback", "a.lua", None)]
    scale_project(root, "params = { steps = 2 }")
    assert found()[0] == ("no-effect", "stormgen.toml", 1)


def test_a_budget_holds_to_the_character(root):
    built_project(root)
    size = len(Path("out/hud.lua").read_bytes())
    write(root, {"stormgen.toml": f"{PROJECT}budget = {size}"})
    assert found(status=0) == []
    write(root, {"stormgen.toml": f"{PROJECT}budget = {size - 1}"})
    assert found() == [("budget", "stormgen.toml", 3)]


def test_the_limit_of_the_game(root):
    write(root, {"a.lua": logging(noise(10_000))})
    assert found("a.lua") == [("size-limit", "a.lua", None)]


def test_a_reference_mismatch(root):
    scale_project(root, manifest=MANIFEST, reference=REFERENCE.replace("level * ", "-level * "))
    assert [each[:2] for each in found()] == [("reference", "templates/scale/main.lua")]


def test_a_required_hit_rate(root):
    script = '[scripts.a]\ntemplate = "planar-pn"\nhit_rate = 0.5\n'
    write(root, {"stormgen.toml": script})
    report = as_json("check", status=1)
    assert [each["rule"] for each in report["findings"]] == ["stale-output"]
    assert report["scripts"][0]["hit_rate"] >= 0.5
    write(root, {"stormgen.toml": script + "params = { max_turn_rate = 0.01 }"})
    assert ("hit-rate", "stormgen.toml", 3) in found()


def test_one_broken_script_does_not_hide_the_others(root):
    tables = "".join(f'[scripts.{name}]\nsource = "{name}.lua"\n' for name in "abc")
    write(
        root,
        {"stormgen.toml": tables, "b.lua": "\nx = = 1", "c.lua": "onTick = 1\n\nwhile 1 do end"},
    )
    assert found() == [
        ("source", "stormgen.toml", 2),
        ("syntax", "b.lua", 2),
        ("runaway", "c.lua", 3),
    ]


def test_workers_give_the_same_report_whatever_a_reference_prints(root):
    printing = REFERENCE.replace("self.params = params", "self.params = params; print('hello')")
    scale_project(root, '[scripts.b]\nsource = "b.lua"', reference=printing)
    write(root, {"b.lua": "print(1)"})
    alone, shared = (as_json("check", "--workers", count, status=1) for count in (1, 2))
    assert alone == shared
    assert [each["name"] for each in shared["scripts"]] == ["s", "b"]


def test_a_broken_project_file_is_a_finding(root):
    write(root, {"stormgen.toml": "\n[scripts.a"})
    assert [each[:2] for each in found()] == [("project", "stormgen.toml")]


def test_a_folder_without_a_project_has_its_scripts_checked(root):
    library = "-- for onTick\nfunction f()\n  return math.pow(2, 2)\nend"
    files = {"a/b/main.lua": 'require("lib") onTick = f', "a/b/lib.lua": library}
    write(root, {**files, "a/_build/out/main.lua": "onTick = print(1)", "empty/notes.txt": ""})
    assert [each["name"] for each in as_json("check", "a", status=1)["scripts"]] == ["a/b/main.lua"]
    assert found("a") == [("missing-function", "a/b/lib.lua", 3)]
    assert "no Lua file with onTick" in stormgen("check", "empty", status=1).stdout
    assert "nothing to check" in stormgen("check", status=1).stdout


def test_the_manual_lists_every_rule():
    package = Path(check.__file__).parents[1]
    code = "".join(
        path.read_text("utf-8")
        for path in [
            package / "jobs/check.py",
            package / "jobs/coverage.py",
            *package.glob("lint/*.py"),
        ]
    )
    rules = set(re.findall(r'"([a-z]+-[a-z]+)"', code))
    manual = (Path(__file__).parents[2] / "docs/check.md").read_text("utf-8")
    assert len(rules) > 15
    assert [rule for rule in rules if f"`{rule}`" not in manual] == []


def test_annotations_have_paths_from_the_workspace(root, monkeypatch):
    write(root, {"boat/船 1.lua": "\nonTick = print(1)"})
    monkeypatch.setenv("GITHUB_WORKSPACE", str(root))
    monkeypatch.chdir("boat")
    first = stormgen("check", "船 1.lua", "--format", "github", status=1).stdout.splitlines()[0]
    assert first.startswith("::error file=boat/船 1.lua,line=2,title=stormgen missing-function::")
