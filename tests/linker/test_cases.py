"""Programs that were once linked wrongly or refused. The first line of each gives its result."""

from pathlib import Path

import pytest

from stormgen import spawn
from tests.projects import write
from tests.running import stormgen

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture(params=[True, False], ids=["readable", "built"])
def start(request):
    return lambda name: spawn(CASES / name, readable=request.param).sandbox


def test_module_scope(start):
    assert start("wrong/module_scope/main.lua").tick([3]).numbers[:2] == (6, 150)


def test_pasted_return(start):
    sandbox = start("wrong/pasted_return/main.lua")
    drawn = []
    for depth in (2, 3, -1, 4):
        sandbox.tick([depth])
        drawn.append([call.args[2] for call in sandbox.draw()])
    assert drawn == [[2], [3], [], [4]]


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("wrong/require_cycle/main.lua", 7),
        ("wrong/named_section.lua", 2),
        ("refused/workspace_library/gauge/main.lua", 4),
    ],
)
def test_output_1(start, name, output):
    assert start(name).tick().numbers[0] == output


def test_section_called_by_key(start):
    sandbox = start("wrong/section_called_by_key.lua")
    lamps = [sandbox.tick([key, 1]).booleans[:2] for key in (4, 7, 1, 9)]
    assert lamps == [(False, False)] * 3 + [(True, False)]


def test_a_credit_in_any_file_is_kept_and_counted_and_lines_still_lead_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = '--! By Sam\nrequire("kit")\nfunction onTick()\n  show(input.getNumber(1))\nend'
    kit = "--! Kit ©\n--! By Sam\n---@section spare\n--! Unused\n---@endsection\n"
    kit += "function show(n)\n  output.setNumber(1, n // 1 | 0)\nend"
    write(tmp_path, {"main.lua": main, "kit.lua": kit})
    result = stormgen("minify", "main.lua")
    lines = result.stdout.split("\n")
    assert lines[:3] == ["--! By Sam", "--! Kit \\xa9", lines[2].removeprefix("--")]
    assert f"{len(result.stdout)} of 8,192" in result.stderr
    assert "kit.lua:1" in stormgen("where", "main.lua", 2).stdout
    failing = next(n for n, line in enumerate(lines, 1) if "|" in line)
    assert "kit.lua:7" in stormgen("where", "main.lua", failing).stdout
