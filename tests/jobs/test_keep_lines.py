"""Builds that keep a line for each source line."""

from pathlib import Path

import pytest

from stormgen import build_script, minify_file, minify_text
from stormgen.optimize import PASS_NAMES, optimize_by_line
from stormgen.optimize.emit.lines import PASSES_BY_NEED
from stormgen.sandbox import Sandbox, ScriptError
from tests.programs.checking import difference
from tests.programs.generator import generate
from tests.projects import write
from tests.running import stormgen
from tests.searches import search_adding

# Input 1 chooses a line, and there `maybe` gives nil.
SCRIPT = """\
-- A comment, and an empty line.

local TABLE = {x = 1, f = math.sin}
local function maybe(line, value)
  if input.getNumber(1) ~= line then return value end
end
local function range(track)
  return track.x
end
function onTick()
  local a = maybe(11, 1) * math.pi
  local b = a
    + maybe(13, 2)
    - #maybe(14, "text")
  output.setNumber(1, math.max(
    maybe(16, TABLE).x,
    math.floor(maybe(17, b)),
    maybe(18, TABLE).x
  ))
  if maybe(20, 1) > 2
    or maybe(21, TABLE).y
  then
    output.setBool(1, true)
  elseif maybe(24, 3) < a then
    output.setBool(1, false)
  end
  debug.log([[one
two
three
four
five
six]] .. maybe(32, "seven"))  --! kept
  for i = 1, maybe(33, 2) do
    maybe(34, TABLE).f(i)
  end
  for _ in pairs(maybe(36, TABLE)) do b = b + 1 end
  local list = {
    -maybe(38, 1),
    [maybe(39, "key")] = b,
    maybe(40, "text"):upper(),
  }
  local object = maybe(43, list)
  function object.method()
    return a + b
  end
  output.setNumber(2, range(maybe(8, TABLE)) + object.method() + #list)
end
"""
FAILING_LINES = (8, 11, 13, 14, 16, 17, 18, 20, 21, 24, 32, 33, 34, 36, 38, 39, 40, 43)


def reported(text, line):
    with pytest.raises(ScriptError) as caught:
        Sandbox(text).tick([line])
    return caught.value.place.line


def project(settings="", shared=""):
    settings = f'{shared}\n[scripts.s]\nsource = "s.lua"\n{settings}'
    write(Path(), {"stormgen.toml": settings, "s.lua": SCRIPT})


def output():
    return Path("out/s.lua").read_text("ascii")


def test_the_line_in_the_game_is_that_of_the_source():
    result = minify_text(SCRIPT, keep_lines=True)
    assert (*(reported(result.text, line) for line in FAILING_LINES),) == FAILING_LINES
    assert (result.warning, result.ticks > 0, len(result.text) < len(SCRIPT)) == ("", True, True)
    lines = result.text.split("\n")
    assert (lines[0], lines[31].endswith("--! kept")) == ("--", True)


@pytest.mark.parametrize("cause", ["two files", "little room", "less room"])
def test_where_leads_to_the_one_line_when_the_numbers_differ(root, cause):
    project()
    write(root, {"s.lua": SCRIPT.replace("-- A comment", "require('lib') --"), "lib.lua": "x=1\n"})
    if cause == "little room":
        project(f"budget = {len(minify_text(SCRIPT, keep_lines=True).text) - 1}")
    elif cause == "less room":
        project(f"budget = {len(optimize_by_line(SCRIPT.encode(), room=0).text)}")
    assert "`stormgen where` leads" in stormgen("build", "--keep-lines").stderr
    built = build_script("s", keep_lines=True)
    result = built.minified.optimized
    assert ("inline_functions" in result.used) == (cause == "less room")
    for line in FAILING_LINES:
        behind = result.lines[reported(output(), line) - 1]
        assert [str(built.script.source.place(each)) for each in behind] == [f"s.lua:{line}"]
    _, *places = stormgen("where", "s", reported(output(), 8)).stdout.splitlines()
    assert places == ["s.lua:8: return track.x"]


def test_a_comparison_keeps_its_line_when_its_operand_is_inlined():
    lua = b"""function onTick()
    local most = input.getNumber(1) * 2
    output.setBool(1, least < most)
    least = read()
    end
    function read() return input.getNumber(2) end"""
    result = optimize_by_line(lua, room=0)
    assert "inline_values" in result.used
    assert result.lines[reported(result.text, 1) - 1] == (3,)


def test_tables_are_packed_if_they_do_not_fit_otherwise():
    rows = "".join(f"{{{n * 37 % 96}, {n * n % 91}, {n % 7}}},\n" for n in range(1000))
    lua = f"ROWS = {{\n{rows}}}\nfunction onTick()\nrow = ROWS[input.getNumber(1)]\n"
    result = minify_text(
        lua + "output.setNumber(1, row[1] + row[2] * row[3])\nend", keep_lines=True
    )
    assert len(result.text) < 8192 < len(rows.replace(" ", "").replace("\n", ""))
    assert result.optimized.lines[reported(result.text, -1) - 1] == (1005,)


def test_a_kept_comment_does_not_swallow_a_minus():
    lua = "function onTick() output.setNumber(1, 5 - --! why\ninput.getNumber(1)) end"
    assert Sandbox(minify_text(lua, keep_lines=True).text).tick([2]).numbers[0] == 3


@pytest.mark.parametrize("room", [0, 10**6])
def test_random_programs_behave_like_their_sources(room):
    for program in map(generate, range(30)):
        numbers = range(1, program.count("\n") + 2)
        result = optimize_by_line(program.encode(), numbers=numbers, room=room)
        assert difference(program, result.text) is None
        assert len(result.lines) == len(result.text.split("\n"))


def test_a_block_for_the_simulator_moves_no_line():
    block = "---@section __LB_SIMULATOR_ONLY__\nsimulator:start()\n---@endsection\n"
    assert reported(minify_text(block + SCRIPT, keep_lines=True).text, 13) == 16


@pytest.mark.parametrize("lua", ["", "--! only", "--! a\n\nonTick = nil --! b\n--! c", "return"])
def test_scripts_with_next_to_no_code(lua):
    result = minify_text(lua, keep_lines=True)
    assert result.text.count("--!") == lua.count("--!")
    assert len(result.optimized.lines) == len(result.text.split("\n"))


@pytest.mark.parametrize(
    ("own", "shared", "options", "expected"),
    [
        ("", "", [], False),
        ("", "", ["--keep-lines"], True),
        ("keep_lines = true", "", [], True),
        ("", "keep_lines = true", [], True),
        ("keep_lines = false", "keep_lines = true", [], False),
        ("keep_lines = true", "", ["--no-keep-lines"], False),
    ],
)
def test_the_ways_to_ask_for_it(root, own, shared, options, expected):
    project(own, shared)
    said = stormgen("build", *options).stderr
    assert output() == stormgen("minify", "s.lua", *options).stdout
    assert output() == minify_file("s.lua", keep_lines=expected).text
    assert ("line N in the game is line N of s.lua" in said) == expected
    assert (reported(output(), 43) == 43) == expected


def test_the_lines_reach_a_saved_file(root):
    project()
    stormgen("export", "s")
    project("keep_lines = true")
    stormgen("inject", "s", "--into", "s.xml")
    stormgen("export", "s", "-o", "exported.xml")
    for file in ("s.xml", "exported.xml"):
        assert reported(stormgen("extract", file, "--block", 1, "-o", "-").stdout, 43) == 43


def test_no_search_merges_the_lines_and_a_refusal_says_what_to_leave_out(root, monkeypatch):
    searches = search_adding(monkeypatch)
    project(f"budget = {len(minify_text(SCRIPT).text)}")
    refusal = stormgen("build", "--keep-lines", "--effort", "max", status=1).stderr
    assert "with its lines kept" in refusal
    assert ("without --keep-lines" in refusal, searches) == (True, [])


@pytest.mark.parametrize("has_room", [True, False])
def test_where_offers_it_for_a_wide_answer_if_there_is_room(root, has_room):
    built = minify_text(SCRIPT)
    project("" if has_room else f"budget = {len(built.text)}")
    widths = [*map(len, built.optimized.lines)]
    widest, narrowest = (widths.index(pick(widths)) + 1 for pick in (max, min))
    assert ("--keep-lines" in stormgen("where", "s", widest).stderr) == has_room
    assert "--keep-lines" not in stormgen("where", "s", narrowest).stderr


def test_each_pass_that_it_names_exists():
    assert {name for names in PASSES_BY_NEED for name in names} <= {*PASS_NAMES}
