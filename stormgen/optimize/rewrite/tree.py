"""Making, copying, comparing and rewriting pieces of a tree."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from typing import TypeVar

from stormgen.lua.nodes import (
    Assign, Binary, Block, Call, Const, Do, Expr, Function, GenericFor, Labelled, Logic, Many, Name,
    NoKey, Operation, Stmt, Symbol, Table, Unary,
)  # fmt: skip
from stormgen.lua.queries import declares, symbols_of
from stormgen.lua.walk import statements, subexpressions
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import BOOLEAN, FALSY, TABLE, TRUTHY

E = TypeVar("E", bound=Expr)


def noted(node: E, value: int) -> E:
    node.value = value
    return node


def read(symbol: Symbol, like: Expr) -> Name:
    """A name that stands for the same values as another expression."""
    return noted(Name(symbol, like.line), like.value)


def assign(symbol: Symbol, value: Expr) -> Assign:
    return Assign([read(symbol, value)], [value], (), value.line)


def logic(op: str, left: Expr, right: Expr) -> Expr:
    """`left op right`, grouped to the left as Lua reads it, so that it needs no parentheses."""
    if isinstance(right, Logic) and right.op == op:
        return logic(op, logic(op, left, right.args[0]), right.args[1])
    passed = left.value & (FALSY if op == "and" else ~FALSY)
    goes_on = left.value & (TRUTHY if op == "and" else FALSY)
    return noted(Logic(op, [left, right], left.line), passed | (right.value if goes_on else 0))


def logical_not(operand: Expr) -> Unary:
    return noted(Unary("not", [operand], operand.line), BOOLEAN)


def binary(op: str, left: Expr, right: Expr, value: int) -> Binary:
    return noted(Binary(op, [left, right], left.line), value)


def call_of(args: list[Expr], value: int, callees: tuple[Function, ...] = ()) -> Call:
    """A call that gives one value."""
    call = noted(Call(args, args[-1].line), value)
    call.single, call.callees = True, callees
    return call


def spreading_call(args: list[Expr], value: int, callees: tuple[Function, ...] = ()) -> Call:
    """A call at the end of a list, which gets all its values. `value` is that of the first."""
    call = call_of(args, value, callees)
    call.single, call.spread = False, True
    return call


def as_items(values: Iterable[Expr]) -> list[Expr]:
    """A constructor's keys and values, for these as the items of a list."""
    return [part for each in values for part in (NoKey([]), each)]


def table_of(values: list[Expr], line: int) -> Table:
    return noted(Table(as_items(values), line), TABLE)


def scoped(block: Block) -> Block:
    """The block's statements, fit to stand among others."""
    return [Do((), (), [block], block[0].line)] if declares(block) else block


def clone(node: E, symbols: dict[Symbol, Symbol] | None = None) -> E:
    """A copy with the same notes, and with `symbols` replaced. It must hold no function literal."""
    if isinstance(node, Name):
        name = read(symbols.get(node.symbol, node.symbol) if symbols else node.symbol, node)
        name.late = node.late
        return name  # type: ignore[return-value]
    twin = copy(node)
    twin.args = [clone(operand, symbols) for operand in node.args]
    return twin


def clone_block(block: Block, symbols: dict[Symbol, Symbol]) -> Block:
    twins = [copy(stmt) for stmt in block]
    for twin in twins:
        twin.targets = [clone(node, symbols) for node in twin.targets]
        twin.exprs = [clone(node, symbols) for node in twin.exprs]
        twin.blocks = [clone_block(inner, symbols) for inner in twin.blocks]
        if isinstance(twin, GenericFor):
            twin.step = clone(twin.step)
        elif isinstance(twin, Labelled):
            twin.label = symbols.setdefault(twin.label, copy(twin.label))
    return twins


def head(node: Expr) -> object:
    """What tells a node from others, apart from its operands."""
    if isinstance(node, Name):
        return (node.symbol, "late") if node.late else node.symbol
    if isinstance(node, Const):
        return repr(node.constant)
    if isinstance(node, Operation):
        return node.op, len(node.args)
    if isinstance(node, Many):
        return type(node), len(node.args), node.spread, isinstance(node, Call) and node.method
    return node if isinstance(node, Function) else (type(node), len(node.args))


def same(first: Expr, second: Expr) -> bool:
    return head(first) == head(second) and same_lists(first.args, second.args)


def same_lists(first: list[Expr], second: list[Expr]) -> bool:
    if len(first) != len(second):
        return False
    for a, b in zip(first, second, strict=True):  # noqa: SIM110 (`all` would recurse in C)
        if not same(a, b):
            return False
    return True


def same_blocks(first: Block, second: Block) -> bool:
    if len(first) != len(second):
        return False
    for a, b in zip(first, second, strict=True):
        if type(a) is not type(b) or isinstance(a, Labelled):
            return False
        if not (same_lists(a.targets, b.targets) and same_lists(a.exprs, b.exprs)):
            return False
        for inner_a, inner_b in zip(a.blocks, b.blocks, strict=True):
            if not same_blocks(inner_a, inner_b):
                return False
    return True


def merge_notes(kept: Block, dropped: Block) -> None:
    """Make the notes on one of two like blocks true of both."""
    for a, b in zip(statements(kept), statements(dropped), strict=True):
        merge_expression_notes([*a.targets, *a.exprs], [*b.targets, *b.exprs])


def merge_expression_notes(kept: list[Expr], dropped: list[Expr]) -> None:
    for a, b in zip(subexpressions(kept), subexpressions(dropped), strict=True):
        merge_note(a, b)


def merge_note(kept: Expr, dropped: Expr) -> None:
    kept.value |= dropped.value
    if isinstance(kept, Call) and isinstance(dropped, Call):
        kept.callees = tuple(dict.fromkeys(kept.callees + dropped.callees))
        kept.callbacks |= dropped.callbacks
        kept.single &= dropped.single


def has_late_read(nodes: list[Expr]) -> bool:
    return any(isinstance(node, Name) and node.late for node in nodes)


def script_calls(roots: list[Expr]) -> list[Call]:
    """The calls that may run the script's own functions."""
    return [node for node in subexpressions(roots) if isinstance(node, Call) and node.callees]


class Census:
    """How often each variable is read, and the statements that assign or declare it."""

    def __init__(self, functions: Iterable[Function]) -> None:
        self.reads: Counter[Symbol] = Counter()
        self.writes: dict[Symbol, list[Stmt]] = {}
        for function in functions:
            roots = []
            for stmt in statements(function.body):
                roots += stmt.exprs
                for target in stmt.targets:
                    if isinstance(target, Name):
                        self.writes.setdefault(target.symbol, []).append(stmt)
                    else:
                        roots += target.args
            self.reads.update(symbols_of(subexpressions(roots)))

    def alias_cost(self, value: Expr, copies: int) -> int:
        """What naming the library's functions in the value costs, if its copies alone use them."""
        builtins = {s for s in symbols_of(subexpressions([value])) if isinstance(s, Builtin)}
        return len("n= ") * sum(self.reads[each] == copies for each in builtins)

    def count_copies(self, value: Expr, copies: int) -> None:
        if copies:
            self.reads.update(symbols_of(subexpressions([value])) * copies)
