"""Verification compares something or says that it did not, and says the same every time."""

import subprocess
import sys
from pathlib import Path

import pytest

import stormgen
from stormgen.cli.build_report import report
from stormgen.verify.side_by_side import SideBySide, compare

WRONG = Path(__file__).parents[1] / "cases/wrong"
GET = "property.getText('P')"

# Each fails unless the text has the form that it expects.
PARSERS = {
    "captures": f"a, b = {GET}:match('^(%d+)x(%d+)$') n = a + b",
    "hex": f"a, b = {GET}:match('^#(%x%x)(%x%x)$') n = tonumber(a, 16) + tonumber(b, 16)",
    "words": f"a, b = string.match({GET}, '^(%u%l+): (%-?%d+%.%d+) kg$') n = #a + b",
    "a list": f"t = {{}} for x in {GET}:gmatch('[^/]+') do t[#t + 1] = x + 0 end n = t[4] + 1",
    "a list of pairs": f"t = {{}} for x in {GET}:gmatch('[^;]+') do "
    "a, b = x:match('^(%a+)=(%d+)$') t[#t + 1] = b + 0 end n = t[2] + 1",
    "nested": f"a, b = {GET}:match('^rgb%((.*)%)$'):match('^(%d+)_(%d+)$') n = a + b",
    "changed first": f"n = {GET}:lower():match('^speed (%d+)$') + 0",
    "a plain search": f"s = {GET} n = s:sub(s:find('->', 1, true) + 2) + 0",
    "a key": f"n = ({{slow = 1, fast = 2}})[{GET}] + 0",
    "a length": f"s = {GET} if #s ~= 7 then s = nil end n = tonumber(s:sub(2), 16) + 0",
    "many labels": "n = 0 for i = 1, 12 do "
    "n = n + property.getText('C' .. i):match('^<(%d+)>$') end",
    "two forms": f"n = {GET}:match('^<(%d+)>$') + property.getText('Q'):match('^%[(%d)%]$')",
}
NEVER_RUNS = [
    f"if {GET}:reverse() ~= ('x'):rep(70) .. 1 then stop() end function onTick() debug.log(1) end",
    "function onTick() stop() end",
    "function onDraw() stop() end",
    "x = input.getNumber(1) function onTick() debug.log(x) end",
]


@pytest.mark.parametrize("name", PARSERS)
def test_a_text_is_made_to_suit_the_script(name):
    source = PARSERS[name] + " function onTick() output.setNumber(1, n + 1) end"
    same, wrong = SideBySide(source).finish(source, source.replace("n + 1) end", "n + 2) end"))
    assert (same.difference, same.ticks > 0, bool(wrong.difference)) == (None, True, True)


def test_a_text_that_is_parsed_late_is_made_to_suit_too():
    late = f"n = n + 1 if n == 5 then debug.log({GET}:match('^<(%d+)>$') + 1) end"
    source = f"n = 0 function onTick() {late} end"
    assert compare(source, source.replace("+ 1) end", "+ 2) end")).difference


def test_a_reply_is_made_to_suit_the_script():
    source = "function httpReply(_, _, s) if s:match('^T=%d+;$') then debug.log(1) end end"
    assert compare(source, source.replace("log(1)", "log(2)")).difference


def test_a_script_that_needs_a_colour_is_compared_with_one():
    minified = stormgen.minify_file(WRONG / "verified_nothing.lua")
    assert (minified.reached, minified.warning) == (1, "")
    assert minified.verdict.startswith(f"verified against the source over {minified.ticks:,} ticks")


@pytest.mark.parametrize("source", NEVER_RUNS)
def test_a_script_that_never_runs_is_not_called_verified(tmp_path, source):
    (tmp_path / "a.lua").write_text(source)
    built = stormgen.build_script(tmp_path / "a.lua", lint=False)
    assert built.minified.verdict == "not verified: nothing was compared"
    warning = built.minified.warning
    assert "a.lua:1: " in warning and "properties = {" in warning
    assert report(built, None, None).splitlines()[1] == "Not verified: nothing was compared"


@pytest.mark.parametrize("form", ["function onTick() %s %s end", "%s function onTick() %s end"])
def test_a_slow_script_is_compared_and_not_called_endless(form):
    source = form % ("for i = 1, 3e6 do end", "output.setNumber(1, input.getNumber(1) * 2)")
    same, wrong = SideBySide(source).finish(source, source.replace("* 2", "* 3"))
    assert (same.difference, same.unfinished, same.ticks > 0) == (None, None, True)
    assert wrong.difference


def test_a_nan_that_is_shown_leaves_no_pass_out():
    assert stormgen.minify_file(WRONG / "nan_as_text.lua").left_out == ()


# Heavy enough to run unhooked, on tables whose order in Lua changes from process to process.
HEAVY = """
seen = {name = "x"}
function onTick()
  local n = input.getNumber(1)
  for i = 1, 40 do
    seen[i], seen["k" .. (n * i) % 7 // 1] = n, {n}
    for key in pairs(seen) do last = tostring(key):match("%a*") end
  end
  while n > 900 and n < 1e4 do n = n + 1e-9 end
  output.setNumber(1, n)
end"""


def test_another_process_compares_the_same():
    code = "import sys; from stormgen.verify.side_by_side import compare as c; "
    code += "print(c(sys.argv[1], sys.argv[1]))"
    other = subprocess.check_output([sys.executable, "-c", code, HEAVY], text=True)
    assert other.strip() == str(compare(HEAVY, HEAVY))


def test_no_host_file_reads_the_clock():
    hosts = list(Path(stormgen.__file__).parent.glob("*/host/*.lua"))
    assert hosts
    assert [path.name for path in hosts if b" os." in path.read_bytes()] == []
