"""Programs that were once linked wrongly or refused. The first line of each gives its result."""

from pathlib import Path

import pytest

from stormgen import spawn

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
