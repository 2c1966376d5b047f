"""Putting loops in the place of runs."""

from stormgen.lua.nodes import Block, Const, Expr, Function, NoKey, Stmt, Symbol, Table
from stormgen.lua.walk import blocks_of, rewrite
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.loops import COUNTER, Loop, LoopFinder
from stormgen.optimize.passes.data.offsets import offsets_alike
from stormgen.optimize.passes.data.snippets import build, has_library
from stormgen.optimize.rewrite.tree import assign, head, merge_notes, read

_DEEPEST = 3  # loops in loops


def roll(facts: Facts) -> bool:
    """Says whether anything changed."""
    roller = _Roller(facts)
    with offsets_alike(facts):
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
                sizes |= dict.fromkeys(run, loop.size / len(run))
    return sizes


class _Roller:
    def __init__(self, facts: Facts) -> None:
        self.new: set[Symbol] = set()  # the loops' variables
        self.definitions: Block = []  # of the lists of constants, which are made once
        self._facts = facts
        self._lists: dict[object, Symbol] = {}

    def roll(self, function: Function) -> None:
        """What has changed is looked at again, for a loop of loops or one within a turn."""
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
