"""Each pass has an example in the manual, which is what the optimizer really makes."""

import re
from pathlib import Path

import pytest

from stormgen.optimize import PASS_NAMES, optimize
from stormgen.verify.side_by_side import compare

DOCS = Path(__file__).parents[2] / "docs"
PAGES = "".join((DOCS / name).read_text("utf-8") for name in ("optimizer.md", "packing.md"))
EXAMPLES = re.findall(r"### `(\w+)`.*?```lua\n(.*?)\n--> (.*?)\n```", PAGES, re.DOTALL)


def test_every_pass_has_an_example():
    assert sorted(name for name, _, _ in EXAMPLES) == sorted(PASS_NAMES)


@pytest.mark.parametrize(("name", "before", "after"), EXAMPLES, ids=[each[0] for each in EXAMPLES])
def test_an_example_is_true_and_uses_its_pass(name, before, after):
    result = optimize(before.encode())
    assert result.text.replace("\n", " ") == after
    assert name in result.used
    assert compare(before, result.text, effort=0.1).difference is None
