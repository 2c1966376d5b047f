import math

import pytest

from stormgen.circuit.expression import BOOLEAN, NUMERIC, ExpressionError, evaluator, parse
from stormgen.circuit.maths import scalar_maths


def value(text, *inputs, language=NUMERIC):
    parse(text, language)
    return evaluator(text, language, len(inputs), scalar_maths())(*inputs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *{"1+2*3": 7, "(1+2)*3": 9, "8/4/2": 1, "8-4-2": 2, "7%4*2": 6, " .5 + 2. ": 2.5}.items(),
        *{"-x^2": 9, "0-x^2": -9, "2^3^2": 512, "2^-1": 0.5, "--x": 3, "2*-+x": -6}.items(),
        *{"1/0": 0, "1/0.0000001": 0, "1%0": 0, "-7%3": -1, "7%-3": 1, "round(x,0)": 0}.items(),
        *{"sqrt(-1)": 0, "asin(2)": 0, "acos(-2)": 0, "0^0": 0, "-8^0.5": 0, "-2^-1": 0}.items(),
        *{"-2^3": -8, "sgn(0)": 1, "sgn(-x)": -1, "abs(-x)": 3, "len(x,4)": 5}.items(),
        *{"len2(x,4)": 25, "floor(-0.5)": -1, "ceil(0.5)": 1, "round(-2.5,1)": -2}.items(),
        *{"round(7,5)": 5, "lerp(1,3,2)": 5, "clamp(0,5,1)": 1, "min(1,max(2,x))": 1}.items(),
        *{"16777216+1-16777216": 0, "10^39": math.inf, "-10^39": -math.inf}.items(),
        *{"floor(10^39)": math.inf, "pi2/pi": 2, "cos(0)+sin(0)+tan(0)+atan(0)": 1}.items(),
        ("atan2(1,0)", pytest.approx(math.pi / 2)),
        ("+".join("x" * 5000), 15000),
        ("(" * 5000 + "x" + ")" * 5000, 3),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_value(text, expected):
    assert value(text, 3.0) == expected


@pytest.mark.parametrize("text", ["-2^1.5", "sin(10^39)", "10^39%2", "10^39-10^39"])
def test_what_has_no_value_is_nan(text):
    assert math.isnan(value(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("X+1", "lower case"),
        ("2x", "operator is missing"),
        ("1e3", "operator is missing"),
        ("1.2.3", "where a value should"),
        ("x>1", "no operator '>'"),
        ("x+", "ends"),
        ("(x", "not closed"),
        ("x)", "no '('"),
        ("round(x)", "takes 2"),
        ("max(x,y,z)", "takes 2"),
        ("(1,5)", "comma"),
        ("log(x)", "no name 'log'"),
        ("sin x", "brackets"),
        ("__import__('os')", "where a value should"),
        ("^".join("x" * 33), "more than 32"),
    ],
)
def test_what_the_game_would_not_evaluate_gives_zero(text, reason):
    with pytest.raises(ExpressionError) as error:
        parse(text, NUMERIC)
    assert reason in str(error.value)
    assert evaluator(text, NUMERIC, 1, scalar_maths())(3.0) == 0


def test_the_stack_holds_32_values():
    assert value("^".join("x" * 32), 1.0) == 1


def test_boolean_operators_bind_as_not_and_xor_or():
    truths = ("x|x&y", "x|x^x", "x^x&y", "!y&x", "!(x&y)", "true&!false")
    assert all(value(text, True, False, language=BOOLEAN) is True for text in truths)
    assert value("!x&y", True, False, language=BOOLEAN) is False
