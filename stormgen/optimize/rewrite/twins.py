"""One body for two functions, with a test of a flag wherever they differ."""

from copy import copy

from stormgen.lua.nodes import (
    Block, Call, Expr, Function, GenericFor, If, Invoke, Loop, Name, NoKey, Stmt, Symbol,
)  # fmt: skip
from stormgen.lua.queries import spreads, symbols_of
from stormgen.lua.walk import expressions, subexpressions
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.values import ANY_INT, NIL
from stormgen.optimize.emit.pricing import block_size, size
from stormgen.optimize.rewrite.conditions import choice
from stormgen.optimize.rewrite.expansion import copy_of
from stormgen.optimize.rewrite.tree import head, merge_note, noted, same

_FLAG = ANY_INT | NIL  # it is 1, or not given
_BRANCH_COST = len("if n then else end ")


def merged(first: Function, second: Function, facts: Facts) -> tuple[Function, bool]:
    """A function that is `second` if its last parameter is true, and whether it needs that one.

    Neither may hold a function, a label or a `local`. Both stay as they are.
    """
    outer = set(symbols_of(expressions(first.body) + expressions(second.body)))
    first, second = copy_of(first, facts), copy_of(second, facts)
    merger = _Merger(first, second, outer, facts)
    body = merger.block(first.body, second.body)
    params = [*first.params, *second.params[len(first.params) :]]
    has_flag = merger.flag in symbols_of(expressions(body))
    return Function(params + [merger.test(first)] * has_flag, False, body, first.line), has_flag


class _Merger:
    def __init__(self, first: Function, second: Function, outer: set[Symbol], facts: Facts) -> None:
        self.facts, self.flag = facts, Symbol("", local=True)
        self.names = [node for node in expressions(second.body) if isinstance(node, Name)]
        symbols = symbols_of(expressions(first.body) + self.names)
        self.unpaired = {each for each in symbols if not each.local} - outer  # temporaries
        for one, other in zip(first.params, second.params, strict=False):
            self.rename(other.symbol, one.symbol)

    def rename(self, old: Symbol, new: Symbol) -> None:
        for name in self.names:
            if name.symbol is old:
                name.symbol = new

    def test(self, at: Expr | Stmt) -> Name:
        return noted(Name(self.flag, at.line), _FLAG)

    def block(self, first: Block, second: Block) -> Block:
        """Statements are merged from both ends, and what is left between goes in an `if`."""
        first, second, start, end = list(first), list(second), list[Stmt](), list[Stmt]()
        for side, done in ((0, start), (-1, end)):
            while first and second and (both := self.statement(first[side], second[side])):
                done.append(both)
                del first[side], second[side]
        if first or second:
            test = self.test((first + second)[0])
            start.append(If((), [test], [second, first], test.line))
        return start + end[::-1]

    def statement(self, first: Stmt, second: Stmt) -> Stmt | None:
        if type(first) is not type(second) or len(first.targets) != len(second.targets):
            return None
        if any(isinstance(each, GenericFor) and each.step.callees for each in (first, second)):
            return None
        exprs = self.expressions(first.exprs, second.exprs, is_fixed=isinstance(first, Invoke))
        if exprs is None:
            return None
        for one, other in zip(first.targets, second.targets, strict=True):
            if isinstance(one, Name) and isinstance(other, Name):
                pair = {one.symbol, other.symbol}
                if isinstance(first, Loop) or pair <= self.unpaired:
                    self.rename(other.symbol, one.symbol)
                    self.unpaired -= pair
        targets = self.expressions(first.targets, second.targets, is_fixed=True)
        if targets is None:
            return None
        both = copy(first)
        both.targets, both.exprs = targets, exprs
        both.blocks = [self.block(*pair) for pair in zip(first.blocks, second.blocks, strict=True)]
        apart = block_size([first]) + block_size([second]) + _BRANCH_COST
        return both if both.blocks or block_size([both]) < apart else None

    def expressions(
        self, first: list[Expr], second: list[Expr], is_fixed: bool = False
    ) -> list[Expr] | None:
        """With `is_fixed`, the grammar allows no `and` or `or` in their places."""
        if len(first) != len(second):
            return None
        found = [self.expression(*pair, is_fixed) for pair in zip(first, second, strict=True)]
        return None if None in found else [each for each in found if each]

    def expression(self, first: Expr, second: Expr, is_fixed: bool) -> Expr | None:
        options = []
        if head(first) == head(second) and not _differ_in_method(first, second):
            args = self.expressions(first.args, second.args)
            if args is not None:
                both = copy(first)
                both.args = args
                merge_note(both, second)
                if self.flag not in symbols_of(subexpressions(args)):
                    return both
                options.append(both)
        are_values = not any(isinstance(each, NoKey) or spreads([each]) for each in (first, second))
        if are_values and not is_fixed:
            options += filter(None, [choice(self.facts, self.test(first), second, first)])
        return min(options, key=size, default=None)


def _differ_in_method(first: Expr, second: Expr) -> bool:
    return isinstance(first, Call) and first.method and not same(first.args[0], second.args[0])
