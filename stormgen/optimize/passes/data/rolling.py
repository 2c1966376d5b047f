"""Putting loops in the place of runs."""

from functools import reduce

from stormgen.lua.nodes import (
    Block, Break, Const, Expr, Function, Goto, If, Label, Logic, Name, NoKey, Stmt, Symbol, Table,
)  # fmt: skip
from stormgen.lua.walk import blocks_of, rewrite
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.chains import chain_of_ifs, chain_of_ors
from stormgen.optimize.passes.data.loops import COUNTER, Loop, LoopFinder
from stormgen.optimize.passes.data.snippets import build, has_library, on_grid
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import assign, head, merge_notes, read, scoped

_DEEPEST = 3  # loops in loops


def roll(facts: Facts) -> bool:
    """Says whether anything changed."""
    roller = _Roller(facts)
    for function in facts.functions if has_library(facts) else ():
        roller.roll(function)
    facts.program.chunk.body[:0] = roller.definitions
    return bool(roller.new)


def sizes_in_loops(facts: Facts) -> dict[Stmt, float]:
    """For each statement that `roll` would put in a loop, its share of the loop's size."""
    sizes: dict[Stmt, float] = {}
    for function in facts.functions if has_library(facts) else ():
        finder = LoopFinder(function, facts, set())
        for block in blocks_of(function):
            for loop in finder.loops_in(block):
                run = block[loop.run.start : loop.run.stop]
                sizes |= dict.fromkeys(run, on_grid(loop.size / len(run)))
    return sizes


class _Roller:
    def __init__(self, facts: Facts) -> None:
        self.new: set[Symbol] = set()  # the loops' variables
        self.definitions: Block = []  # of the lists of constants, which are made once
        self._facts = facts
        self._lists: dict[object, Symbol] = {}

    def roll(self, function: Function) -> None:
        """What has changed is looked at again, for a loop of loops or one within a turn."""
        self._roll_chains(function.body, function)
        blocks = blocks_of(function)
        for _ in range(_DEEPEST):
            finder, changed = LoopFinder(function, self._facts, self.new), []
            for block in blocks:
                if loops := finder.loops_in(block):
                    for loop in reversed(loops):
                        stmt = self._made(loop, block)
                        block[loop.run.start : loop.run.stop] = [stmt]
                        changed.append(stmt.blocks[0])
                    changed.append(block)
                    finder = LoopFinder(function, self._facts, self.new)
            blocks = changed

    def _roll_chains(self, block: Block, function: Function) -> None:
        for at in reversed(range(len(block))):
            stmt = block[at]
            arms = chain_of_ifs(stmt)
            for inner in [arm.blocks[0] for arm in arms[:-1]] + (arms or [stmt])[-1].blocks:
                self._roll_chains(inner, function)
            if chain := chain_of_ors(stmt, self._facts):
                block[at:at] = self._rolled_ors(*chain, function)
            elif arms:
                self._roll_arms(arms, block, at, function)

    def _rolled_ors(self, hole: Hole, operands: list[Expr], function: Function) -> Block:
        """`a or b or c` is `v = a  v = v or b  v = v or c`. Gives what must now come first.

        In a function that may run again inside itself, one `v` would not do.
        """
        symbol, program, line = Symbol(""), self._facts.program, hole.node.line

        def either(nodes: list[Expr]) -> Expr:
            return reduce(lambda left, right: Logic("or", [left, right], line), nodes)

        steps: Block = [assign(symbol, either([Name(symbol, line), each])) for each in operands]
        loops = LoopFinder(function, self._facts, self.new).loops_in(steps)
        if not loops or function in self._facts.calls.recursive:
            return []
        start, stop = loops[0].run.start, loops[-1].run.stop
        gain = sum(loop.gain for loop in loops) - (stop - start + 2) * len("v=v ")
        if gain <= 0:
            return []
        for loop in reversed(loops):
            steps[loop.run.start : loop.run.stop] = [self._made(loop, steps)]
        hole.nodes[hole.position] = either([Name(symbol, line), *operands[stop:]])
        first = either(operands[:start] or [program.constant(None, line)])
        return [assign(symbol, first), *steps[start : len(steps) - len(operands[stop:])]]

    def _roll_arms(self, arms: Block, block: Block, at: int, function: Function) -> None:
        """Some arms of `block[at]` may become a loop. The one that is taken jumps past the rest."""
        alone: Block = [If((), arm.exprs, [arm.blocks[0], []], arm.line) for arm in arms]
        for loop in reversed(LoopFinder(function, self._facts, self.new).loops_in(alone)):
            run = loop.run
            if loop.gain > len("goto n ::n::") and run.length == 1 and not run.rare:
                made, rest = [self._made(loop, alone)], arms[run.stop - 1].blocks[1]
                end, line = Symbol("done"), made[0].line
                alone[run.start].blocks[0].append(Goto(end, line) if rest else Break(line=line))
                made += [*scoped(rest), Label(end, line)] if rest else []
                if run.start:
                    arms[run.start - 1].blocks[1] = made
                else:
                    block[at : at + 1] = made

    def _made(self, loop: Loop, block: Block) -> Stmt:
        self.new.add(counter := Symbol("", local=True))
        meanings = {COUNTER: counter, **{name: symbol for symbol, name in loop.variables.items()}}

        def built(text: str) -> Stmt:
            made = build(text, self._facts.program, block[loop.run.start].line, meanings)
            rewrite(made, self._made_once)
            return made[0]

        def first_of(turns: list[list[int]]) -> Block:
            first, *others = [[block[at] for at in turn] for turn in turns]
            for other in others:
                merge_notes(first, other)
            return first

        usual, rare = loop.run.turns()
        stmt, body = built(f"for {COUNTER}={loop.bounds} do end"), first_of(usual)
        if rare:
            body.insert(loop.run.before, test := built(f"if {loop.guard} then end"))
            test.blocks[0] = first_of(rare)
        for text, holes, is_named in loop.formulas:
            if is_named:
                self.new.add(symbol := Symbol(""))
                stmt.blocks[0].append(assign(symbol, value := built(f"return {text}").exprs[0]))
            for nodes, at in holes:
                nodes[at] = read(symbol, value) if is_named else built(f"return {text}").exprs[0]
        stmt.blocks[0] += body
        return stmt

    def _made_once(self, node: Expr) -> Expr | None:
        if not isinstance(node, Table) or not all(isinstance(n, (Const, NoKey)) for n in node.args):
            return None
        if (key := tuple(map(head, node.args))) not in self._lists:
            self._lists[key] = Symbol("")
            self.definitions.append(assign(self._lists[key], node))
        return read(self._lists[key], node)
