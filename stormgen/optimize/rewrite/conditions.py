"""The shortest expressions for "not this" and for "this if that, else the other".

With `truth`, only whether the result counts as true matters, as in an `if`.
"""

from stormgen.lua.nodes import Binary, Expr, Logic, Unary
from stormgen.lua.queries import is_small
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.values import BOOLEAN, FALSE, FALSY, INT, NIL, TRUE, only
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.rewrite.tree import (
    binary, call_of, logic, logical_not, merge_expression_notes, same,
)  # fmt: skip

MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}  # each operator, for swapped operands
MIRRORED |= {op: op for op in ("+", "*", "&", "|", "~", "==", "~=")}
_OPPOSITE = {"==": "~=", "~=": "=="}
_OPPOSITE_FOR_INTEGERS = {"<": ">=", ">=": "<", ">": "<=", "<=": ">"}  # NaN fails all four
_LARGEST_NEGATED = 60  # nodes, of an `and` or `or` that De Morgan's laws are tried on


def negated(node: Expr, truth: bool = False) -> Expr:
    """The result shares operands with `node`, which it leaves as it is."""
    args = node.args
    if isinstance(node, Unary) and node.op == "not" and (truth or only(args[0].value, BOOLEAN)):
        return args[0]
    if isinstance(node, Binary):
        op = _OPPOSITE.get(node.op)
        if only(args[0].value | args[1].value, INT):
            op = op or _OPPOSITE_FOR_INTEGERS.get(node.op)
        if op:
            return binary(op, args[0], args[1], BOOLEAN)
    plain = logical_not(node)
    if isinstance(node, Logic) and is_small([node], _LARGEST_NEGATED):
        op = "or" if node.op == "and" else "and"
        return min(plain, logic(op, negated(args[0], truth), negated(args[1], truth)), key=size)
    return plain


def choice(facts: Facts, test: Expr, yes: Expr, no: Expr, truth: bool = False) -> Expr | None:
    """An expression that evaluates `test` and then just one of the others, if Lua has one."""
    options = _choices(facts, test, yes, no, truth)
    if not options or isinstance(test, Unary) or only(no.value, BOOLEAN):
        options += _choices(facts, negated(test, truth=True), no, yes, truth)
    if not options and only(yes.value, BOOLEAN):
        options = _choices(facts, negated(test), no, yes, truth)
    return _extreme(facts, test, yes, no) or (min(options, key=size) if options else None)


def _choices(facts: Facts, test: Expr, yes: Expr, no: Expr, truth: bool) -> list[Expr]:
    """Each way to write it with this test. A branch can go if the test's own value would do."""
    pure = facts.effects.pure
    options = []
    when_true, when_false = test.value & ~FALSY, test.value & FALSY
    gives_yes = not yes.value & FALSY if truth else yes.value == when_true == TRUE
    gives_no = only(no.value, FALSY) if truth else no.value == when_false in (NIL, FALSE)
    gives_yes = (gives_yes and pure(yes)) or _repeats(facts, test, yes)
    gives_no = (gives_no and pure(no)) or _repeats(facts, test, no)
    if gives_yes and gives_no:
        return [test]
    if gives_yes:
        options.append(logic("or", test, no))
    if gives_no:
        options.append(logic("and", test, yes))
    if isinstance(yes, Unary) and yes.op == "not" and _repeats(facts, yes.args[0], no):  # a toggle
        if only(test.value | no.value, BOOLEAN):
            options.append(binary("~=", test, no, BOOLEAN))
        elif truth:
            op, left = ("==", test) if only(test.value, BOOLEAN) else ("~=", negated(test))
            options.append(binary(op, left, yes, BOOLEAN))
    if not options and not yes.value & FALSY:
        options.append(logic("or", logic("and", test, yes), no))
    return options


def _repeats(facts: Facts, first: Expr, second: Expr) -> bool:
    effects = facts.effects
    return same(first, second) and effects.repeatable(effects.of(first) | effects.of(second))


def _extreme(facts: Facts, test: Expr, yes: Expr, no: Expr) -> Expr | None:
    """`math.min(a, b)` is exactly `b < a and b or a`, errors included, and `math.max` likewise."""
    if not (isinstance(test, Binary) and test.op in ("<", ">")):
        return None
    left, right = test.args
    if same(left, yes) and same(right, no):
        name = "math.min" if test.op == "<" else "math.max"
    elif same(right, yes) and same(left, no):
        name, left, right = "math.max" if test.op == "<" else "math.min", right, left
    else:
        return None
    if facts.effects.changes(facts.effects.of(test)) or not facts.intact(name):
        return None
    merge_expression_notes([left, right], [yes, no])
    return call_of([facts.program.builtin(name, test.line), right, left], left.value | right.value)
