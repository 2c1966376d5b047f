import pytest

from stormgen.lua.parser import parse
from stormgen.lua.queries import literal_truth, number_of, string_of, turns_of


@pytest.mark.parametrize(
    ("text", "number", "string", "truth"),
    [
        ("0", 0, None, True),
        ("2.5", 2.5, None, True),
        ("''", None, b"", True),
        ("true", None, None, True),
        ("nil", None, None, False),
        ("not -1", None, None, False),
        ("not x", None, None, None),
    ],
)
def test_literals(text, number, string, truth):
    node = parse(f"return {text}".encode()).body[0].exprs[0]
    assert (number_of(node), string_of(node), literal_truth(node)) == (number, string, truth)


@pytest.mark.parametrize(
    ("head", "turns"),
    [
        ("for i = 1, 8", 8),
        ("for i = 0, 10, 3", 4),
        ("for i = 5, 1", 0),
        ("for i = 1, 1, 0", None),
        ("for i = 1, n", None),
        ("for i = 1, 2.5", None),
        ("for i = 0x7ffffffffffffffe, 0x7fffffffffffffff", None),
        ("while 1", None),
    ],
)
def test_turns(head, turns):
    assert turns_of(parse(f"{head} do end".encode()).body[0]) == turns
