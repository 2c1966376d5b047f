"""Remove the statements, variables and fields that nothing visible depends on.

A statement is needed if the game can see it, if it may raise an error or never end, or if a needed
statement reads what it assigns. So a counter that only feeds itself goes too. Every field stays in
a table whose length or order may depend on them all.
"""

from collections import defaultdict

from stormgen.lua.nodes import (
    Assign, Block, Call, Const, Do, Expr, GenericFor, If, Invoke, Local, Many, Name, NoKey,
    NumericFor, Stmt, Symbol, Table,
)  # fmt: skip
from stormgen.lua.queries import assigned, spreads, string_of
from stormgen.optimize.analysis.effects import RAISES
from stormgen.optimize.analysis.heap import group_of
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.discarding import discarding, residue


def remove_dead_code(facts: Facts) -> Changes:
    marking = _Marking(facts)
    for function in facts.functions:
        marking.survey(function.body, None)
    marking.finish()
    for function in facts.functions:
        marking.sweep(function.body)
    return Changes(marking.changed)


def _is_local(target: Expr) -> bool:
    return isinstance(target, Name) and target.symbol.local


class _Marking:
    """Mark and sweep: `survey` finds the roots, and `finish` all that they depend on."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.changed = False
        self.parents: dict[Stmt, Stmt | None] = {}
        self.feeders: defaultdict[Symbol, list[Stmt]] = defaultdict(list)
        self.residues: dict[Stmt, list[Expr]] = {}
        self.waiting: list[Stmt] = []
        self.needed: set[Stmt] = set()  # whole; one with only a residue is not
        self.symbols: set[Symbol] = set()
        self.wanted: list[Expr] = []

    def survey(self, block: Block, parent: Stmt | None) -> None:
        effects = self.facts.effects
        for stmt in block:
            self.parents[stmt] = parent
            if isinstance(stmt, (Assign, Local, Invoke, If, Do)):
                rooted = any([self._is_root(target, stmt) for target in stmt.targets])  # noqa: C419
            else:
                is_for = isinstance(stmt, (NumericFor, GenericFor))
                rooted = not is_for or bool(effects.of_looping(stmt) & RAISES)
            if rooted:
                self.waiting.append(stmt)
            else:
                operands = [operand for target in stmt.targets for operand in target.args]
                parts = self.residues[stmt] = residue(operands + stmt.exprs, self.facts)
                if parts:
                    self.wanted += parts
                    self.waiting += [parent] if parent else []
            for inner in stmt.blocks:
                self.survey(inner, stmt)

    def _is_root(self, target: Expr, stmt: Stmt) -> bool:
        if isinstance(target, Name):
            self.feeders[target.symbol].append(stmt)
            return bool(target.symbol.name)
        table, key = target.args
        return bool(self.facts.effects.store(target) & RAISES) or self._is_read(table.value, key)

    def _is_read(self, table: int, key: Expr) -> bool:
        heap = self.facts.heap
        known = heap.key(key.value)
        return heap.shows_layout(table) or any(
            site.is_read(known)
            if known is not None
            else site.read_any or any(key.value & group_of(each) for each in site.read)
            for site in heap.sites_of(table)
        )

    def finish(self) -> None:
        while self.waiting or self.wanted:
            while self.waiting:
                stmt = self.waiting.pop()
                if stmt not in self.needed:
                    self.needed.add(stmt)
                    self.wanted += stmt.exprs
                    for target in stmt.targets:  # a local's other assignments need it declared
                        keeps = isinstance(stmt, (Assign, Local)) and _is_local(target)
                        self.wanted += [target] if keeps else target.args
                    parent = self.parents[stmt]
                    self.waiting += [parent] if parent else []
            wanted, self.wanted = self.wanted, []
            for node in wanted:
                if isinstance(node, Name):
                    if node.symbol not in self.symbols:
                        self.symbols.add(node.symbol)
                        self.waiting += self.feeders[node.symbol]
                elif node.args:
                    if isinstance(node, Table):
                        self._trim(node)
                    wanted += node.args

    def _trim(self, table: Table) -> None:
        """Drop the fields that nothing reads; of the list items, only the last ones."""
        kept: list[Expr] = []
        numbered = False
        for key, field in zip(table.args[-2::-2], table.args[::-2], strict=True):
            literal = isinstance(key, Const) and key.constant is not None
            last_item = isinstance(key, NoKey) and not numbered and not spreads([field])
            unread = (literal or last_item) and not self._is_read(table.value, key)
            if (unread or self._is_idle(table, key, field)) and self.facts.effects.pure(field):
                self.changed = True
            else:
                kept += field, key
                numbered = numbered or isinstance(key, NoKey)
        table.args[:] = reversed(kept)

    def _is_idle(self, table: Table, key: Expr, field: Expr) -> bool:
        """Whether it is a `name = nil` that takes nothing away."""
        if field.value != NIL or string_of(key) is None:
            return False
        others = [each.value for each in table.args[::2] if each is not key]
        may_repeat = any(value & key.value == key.value for value in others)
        return not may_repeat and not self.facts.heap.shows_layout(table.value)

    def sweep(self, block: Block) -> None:
        kept: Block = []
        for stmt in block:
            if stmt in self.needed:
                kept.append(stmt)
                self._trim_targets(stmt)
                for inner in stmt.blocks:
                    self.sweep(inner)
                continue
            parts = self.residues[stmt]
            symbol = assigned(stmt)
            is_bare = symbol and not symbol.local and not isinstance(stmt.exprs[0], Call)
            if parts == stmt.exprs and (isinstance(stmt, Invoke) or is_bare):
                kept.append(stmt)
            else:
                kept += discarding(parts)
                self.changed = True
        block[:] = kept

    def _trim_targets(self, stmt: Stmt) -> None:
        """Drop the unread variables at the end of `a, b = f()` and of `for a, b in`."""
        targets = stmt.targets
        least = 1 if isinstance(stmt, GenericFor) else len(stmt.exprs)
        while len(targets) > max(least, 1) and isinstance(last := targets[-1], Name):
            if last.symbol in self.symbols or last.symbol.name:
                break
            targets.pop()
            self.changed = True
        last_value = stmt.exprs[-1] if stmt.exprs else None
        if isinstance(stmt, Assign) and len(targets) == least and isinstance(last_value, Many):
            last_value.spread = False
