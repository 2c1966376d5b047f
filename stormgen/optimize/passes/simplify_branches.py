"""Tidy the flow of control: decided tests, empty and repeated branches, and needless returns.

Every rule keeps the same evaluations in the same order on every path. Statements never move into
or out of a block that has locals or labels.
"""

from stormgen.lua.nodes import Assign, Block, If, Loop, Name, NumericFor, Return, Stmt, While
from stormgen.lua.queries import assigned, declares, falls_through
from stormgen.optimize.analysis.effects import RAISES
from stormgen.optimize.analysis.values import FALSY, TRUTHY
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.conditions import negated
from stormgen.optimize.rewrite.discarding import discarding, residue
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import logic, merge_notes, same, same_blocks, scoped

_DEEPEST = 60  # of nesting, which Lua limits


def simplify_branches(facts: Facts) -> Changes:
    tidier = _Tidier(facts)
    for function in facts.functions:
        tidier.block(function.body, True, 0)
    return Changes(tidier.changed)


def _is_bare_return(block: Block) -> bool:
    return bool(block) and isinstance(block[-1], Return) and not block[-1].exprs


def _is_chain(block: Block) -> bool:
    return len(block) == 1 and isinstance(block[0], If)


class _Tidier:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.changed = False

    def block(self, block: Block, is_last: bool, depth: int) -> None:
        """`is_last`: the function returns nothing right after this block."""
        self.cut(block, is_last and depth < _DEEPEST)
        result: Block = []
        for stmt in block:
            ends = is_last and stmt is block[-1] and not isinstance(stmt, Loop)
            for inner in stmt.blocks:
                self.block(inner, ends, depth + (not _is_chain(inner)))
            new = self.conditional(stmt) if isinstance(stmt, If) else self.other(stmt)
            self.changed |= new != [stmt]
            for each in new:
                if result and self.join(result[-1], each):
                    self.changed = True
                else:
                    result.append(each)
        block[:] = result

    def cut(self, block: Block, is_last: bool) -> None:
        """Drop what follows a jump. Turn `if a then return end b` into `if not a then b end`."""
        if declares(block):
            return
        for position, stmt in enumerate(block):
            rest = position + 1 < len(block)
            if rest and not stmt.targets and not falls_through([stmt]):
                del block[position + 1 :]
                self.changed = True
            elif rest and is_last and isinstance(stmt, If):
                for ending, other in (stmt.blocks, stmt.blocks[::-1]):
                    if _is_bare_return(ending) and not declares(other):
                        other += block[position + 1 :]
                        del block[position + 1 :]
                        self.changed = True
                        break
        if is_last and _is_bare_return(block):
            block.pop()
            self.changed = True

    def other(self, stmt: Stmt) -> Block:
        if isinstance(stmt, While) and not stmt.exprs[0].value & TRUTHY:
            return discarding(residue(stmt.exprs, self.facts))
        if isinstance(stmt, NumericFor) and len(stmt.exprs) == 3:
            step = stmt.exprs[2]
            if step.value == self.facts.program.constants.value(1) and not step.args:
                stmt.exprs.pop()
                self.changed = True
        elif isinstance(stmt, Assign) and isinstance(value := stmt.exprs[0], Name):
            return [] if assigned(stmt) is value.symbol else [stmt]
        return [stmt]

    def conditional(self, stmt: If) -> Block:
        """What an `if` becomes: one branch, or itself with what both branches do taken out."""
        test, (then, otherwise) = stmt.exprs[0], stmt.blocks
        if not test.value & FALSY or not test.value & TRUTHY:
            taken = then if test.value & TRUTHY else otherwise
            return discarding(residue([test], self.facts)) + scoped(taken)
        before: Block = []
        after: Block = []
        if not (declares(then) or declares(otherwise)):
            while then and same_blocks(then[-1:], otherwise[-1:]):
                after.insert(0, then.pop())
                merge_notes(after[:1], [otherwise.pop()])
            while then and same_blocks(then[:1], otherwise[:1]):
                effects = self.facts.effects
                if not falls_through(then[:1]) or then[0].blocks:
                    break
                if effects.conflict(effects.of(test), effects.of_head(then[0])):
                    break
                before.append(then.pop(0))
                merge_notes(before[-1:], [otherwise.pop(0)])
        if not then and not otherwise:
            return [*before, *discarding(residue([test], self.facts)), *after]
        self.turn(stmt)
        self.merge(stmt)
        return [*before, stmt, *after]

    def turn(self, stmt: If) -> None:
        """Swap the branches if that is shorter, with `elseif` counted."""
        test, (then, otherwise) = stmt.exprs[0], stmt.blocks
        if not otherwise or (then and _is_chain(otherwise) and not _is_chain(then)):
            return
        opposite = negated(test, truth=True)
        saved = len("else ") * ((not then) + _is_chain(then) - _is_chain(otherwise))
        if size(opposite) - size(test) < saved:
            stmt.exprs[0] = opposite
            stmt.blocks.reverse()
            self.changed = True

    def merge(self, stmt: If) -> None:
        """Join its test with that of a nested `if`, where the two share a branch."""
        test, (then, otherwise) = stmt.exprs[0], stmt.blocks
        if _is_chain(then) and same_blocks(then[0].blocks[1], otherwise):
            inner, op = then[0], "and"
            merge_notes(inner.blocks[1], otherwise)
        elif _is_chain(otherwise) and same_blocks(otherwise[0].blocks[0], then):
            inner, op = otherwise[0], "or"
            merge_notes(inner.blocks[0], then)
        else:
            return
        stmt.exprs[0], stmt.blocks = logic(op, test, inner.exprs[0]), inner.blocks
        self.changed = True

    def join(self, first: Stmt, second: Stmt) -> bool:
        """Make one `if` of two in a row that have the same test, if the first cannot change it."""
        if not (isinstance(first, If) and isinstance(second, If)):
            return False
        if not same(first.exprs[0], second.exprs[0]):
            return False
        if any(declares(each) or not falls_through(each) for each in first.blocks + second.blocks):
            return False
        effects = self.facts.effects
        test = effects.of(first.exprs[0])
        if effects.conflict(test & ~RAISES, Sinker(effects).total(first)):
            return False
        for block, more in zip(first.blocks, second.blocks, strict=True):
            block += more
        return True
