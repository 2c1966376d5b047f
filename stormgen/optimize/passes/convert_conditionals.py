"""Turn an `if` that only picks between values into `and` and `or`.

`a and b or c` is safe where `b` is never nil or false; `conditions.py` has the other forms. A test
that serves several statements is kept in a variable, unless none of them can change it.
"""

from copy import copy

from stormgen.lua.nodes import (
    Assign, Block, Call, Const, Expr, Function, If, Index, Invoke, Logic, Name, Return, Stmt,
    Symbol, Table, Unary,
)  # fmt: skip
from stormgen.lua.queries import assigned, is_small, spreads, symbols_of
from stormgen.lua.walk import blocks_of
from stormgen.optimize.analysis.effects import CREATES, RAISES
from stormgen.optimize.analysis.flags import Flags
from stormgen.optimize.analysis.values import union
from stormgen.optimize.emit.pricing import block_size, size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import choice
from stormgen.optimize.rewrite.tree import (
    assign, clone, has_late_read, head, merge_expression_notes, merge_note, read, same, same_lists,
)  # fmt: skip

_MOST = 6  # statements in a branch
_DOUBT = 8  # characters: an `if` that goes may let the one around it go too
_KINDS = (Assign, Invoke, Return)


def convert_conditionals(facts: Facts, flags: Flags | None = None) -> Changes:
    changed = False
    for function in facts.functions:
        converter = _Converter(facts, function, flags)
        for block in blocks_of(function):
            result: Block = []
            for stmt in reversed(block):
                new = converter.convert(stmt, result) if isinstance(stmt, If) else None
                changed |= new is not None
                result += [stmt] if new is None else new[::-1]
            block[:] = reversed(result)
    return Changes(changed)


class _Converter:
    def __init__(self, facts: Facts, function: Function, flags: Flags | None) -> None:
        self.facts = facts
        self.effects = facts.effects
        self.function, self.flags = function, flags
        self.recursive = function in facts.calls.recursive

    def convert(self, stmt: If, following: Block) -> Block | None:
        """`following` is what comes after the statement, last first."""
        test, (then, otherwise) = stmt.exprs[0], stmt.blocks
        if not all(
            len(each) <= _MOST and all(type(s) in _KINDS for s in each) for each in stmt.blocks
        ):
            return None
        if not is_small([node for each in (stmt, *then, *otherwise) for node in each.exprs]):
            return None
        if len(then) == 1 and not otherwise and following and isinstance(then[0], Return):
            merged = is_small(following[-1].exprs) and self.merge(test, then[0], following[-1])
            if merged:
                following.pop()
                return [merged]
        pairs = self.pair(then, otherwise)
        if not pairs:
            return None
        result: Block = []
        tests = [test]
        if len(pairs) > 1:
            effect = self.effects.of(test)
            branches = union(map(self.effects.of_head, then + otherwise))
            is_steady = not self.effects.conflict(effect & ~RAISES, branches | effect)
            is_short = len(pairs) * (size(test) - 1) < size(test) + len("n= ")
            if is_steady and is_short and not effect & CREATES:
                tests += [clone(test) for _ in pairs[1:]]
            elif self.recursive:
                return None
            else:
                symbol = Symbol("")
                result.append(assign(symbol, test))
                tests = [read(symbol, test) for _ in pairs]
        for each_test, (yes, no) in zip(tests, pairs, strict=True):
            merged = self.merge(each_test, yes, no)
            if merged is None:
                return None
            result.append(merged)
        gain = block_size([stmt]) - block_size(result) + 1
        return result if gain > 0 or self.facts.wants("conditional", stmt, gain, _DOUBT) else None

    def pair(self, then: Block, otherwise: Block) -> list[tuple[Stmt, Stmt]]:
        """Line the branches up. An assignment that one lacks is paired with `x = x`."""
        pairs = []
        first, second = list(then), list(otherwise)
        is_only = len(then) + len(otherwise) == 1
        while first or second:
            is_alone = first and not any(_alike(first[0], each) for each in second)
            if first and second and _alike(first[0], second[0]):
                pairs.append((first.pop(0), second.pop(0)))
            elif is_alone and (idle := self.idle(first[0], is_only)):
                pairs.append((first.pop(0), idle))
            elif second and (idle := self.idle(second[0], is_only)):
                pairs.append((idle, second.pop(0)))
            else:
                return []
        return pairs

    def idle(self, stmt: Stmt, is_only: bool) -> Stmt | None:
        """`x = x`, for the path that lacks `x = value`."""
        symbol, variables = assigned(stmt), self.facts.variables
        if not symbol or symbol in variables.shared:
            return None
        value = stmt.exprs[0]
        is_toggle = isinstance(value, Unary) and symbols_of(value.args) == [symbol]
        if is_toggle and is_only and symbol not in variables.latched:
            return assign(symbol, clone(value.args[0]))  # both paths come with the same values
        return assign(symbol, Name(symbol, stmt.line))  # of which nothing is known

    def merge(self, test: Expr, yes: Stmt, no: Stmt) -> Stmt | None:
        """One statement for two that differ in one expression."""
        if not _alike(yes, no):
            return None
        before = self.effects.of_places(yes)
        is_call = isinstance(yes, Invoke)
        truth = bool(self.flags and self.flags.sends_flag(yes, self.function))
        values = self.merge_lists(test, yes.exprs, no.exprs, before, is_call, truth)
        if values is None:
            return None
        merged = copy(yes)
        merged.exprs = values
        merge_expression_notes(yes.targets, no.targets)
        return merged

    def merge_lists(
        self, test: Expr, yes: list[Expr], no: list[Expr], before: int,
        descend: bool = False, truth: bool = False,
    ) -> list[Expr] | None:  # fmt: skip
        """One list for two that differ in one place. The choice goes there, or with `descend`
        further in. `before` is the effect of what will now be evaluated before the test."""
        differing = [i for i, (a, b) in enumerate(zip(yes, no, strict=True)) if not same(a, b)]
        if len(differing) != 1:
            return None
        position = differing[0]
        before |= self.effects.of_all(yes[:position])
        if self.effects.conflict(before, self.effects.of(test)):
            return None
        a, b = yes[position], no[position]
        if has_late_read([a, b]):
            return None
        options = []
        if not descend and not spreads([a]) and not spreads([b]):
            options.append(choice(self.facts, test, a, b, truth))
        if _can_merge_within(a, b):
            operands = self.merge_lists(test, a.args, b.args, before)
            if operands is not None:
                inner = copy(a)
                inner.args = operands
                merge_note(inner, b)
                options.append(inner)
        best = min(filter(None, options), key=size, default=None)
        if best is None:
            return None
        rest = [i for i in range(len(yes)) if i != position]
        merge_expression_notes([yes[i] for i in rest], [no[i] for i in rest])
        return [*yes[:position], best, *yes[position + 1 :]]


def _alike(first: Stmt, second: Stmt) -> bool:
    is_same_kind = type(first) is type(second) and len(first.exprs) == len(second.exprs)
    return is_same_kind and same_lists(first.targets, second.targets)


def _can_merge_within(first: Expr, second: Expr) -> bool:
    """Not where a method or a literal key would become computed, which stops fields' renaming."""
    if not first.args or head(first) != head(second) or isinstance(first, Logic):
        return False
    if isinstance(first, Call) and first.method:
        return same(first.args[0], second.args[0])
    keys = slice(1, 2) if isinstance(first, Index) else slice(0, None, 2)
    is_keyed = isinstance(first, Table) or (
        isinstance(first, Index) and isinstance(first.args[1], Const)
    )
    return not is_keyed or same_lists(first.args[keys], second.args[keys])
