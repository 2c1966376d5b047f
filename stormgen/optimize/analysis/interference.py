"""The interference graph: which variables cannot share a name.

Two statics interfere if one is assigned while the other is live: it still has a read to come, in
any function and on any later tick. A local interferes with whatever is mentioned in its scope.
"""

from stormgen.lua.nodes import (
    Block, Call, Expr, Function, Local, LocalFunction, Loop, Name, Repeat, Symbol,
)  # fmt: skip
from stormgen.lua.queries import assigned, symbols_of
from stormgen.lua.walk import statements, subexpressions
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.flow import MAYBE_CALL, READ, WRITE, graphs_of
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import union


class _Group:
    def __init__(self, symbols: list[Symbol], graph: "Interference") -> None:
        self.symbols = list(symbols)
        self.bits = union(graph.bits[symbol] for symbol in symbols)
        self.interferes = union(graph.of[symbol] for symbol in symbols)

    def absorb(self, other: "_Group") -> bool:
        if self.interferes & other.bits or other.interferes & self.bits:
            return False
        self.symbols += other.symbols
        self.bits |= other.bits
        self.interferes |= other.interferes
        return True


class Interference:
    """`of[symbol]` is a mask of `bits`. It holds each pair in at least one of its directions."""

    def __init__(self, program: Program, symbols: list[Symbol]) -> None:
        self.bits = {symbol: 1 << index for index, symbol in enumerate(symbols)}
        self.of = dict.fromkeys(symbols, 0)
        self.copies: list[tuple[Symbol, Symbol]] = []  # each `a = b` between statics
        self._static = {each: bit for each, bit in self.bits.items() if not each.local}
        self._graphs = graphs_of(program)
        self._copied: dict[Expr, int] = {}  # `b` for the `a` of each copy: they do not interfere
        for function in self._graphs:
            self._note_statements(function.body)
        calls = CallGraph(program, {each: graph.calls for each, graph in self._graphs.items()})
        # What is live at a function's entry if nothing is live after it, and if everything is.
        self._summaries = dict.fromkeys(self._graphs, (0, 0))
        self._after = dict.fromkeys(self._graphs, 0)
        calls.until_stable(self._summarize, calls.groups)
        for group in reversed(calls.groups):
            before = None
            while before != (after := [self._after[each] for each in group]):
                before = after
                for function in group:
                    self._solve(function, self._after[function], record=True)
        self._function(program.chunk)

    def joined_by_copies(self) -> list[list[Symbol]]:
        """Every symbol, with `a` and `b` together for as many `a = b` as can be."""
        group_of = {symbol: _Group([symbol], self) for symbol in self.of}
        for target, source in self.copies:
            first, second = group_of[target], group_of[source]
            if first is not second and first.absorb(second):
                group_of.update(dict.fromkeys(second.symbols, first))
        return [group.symbols for group in dict.fromkeys(group_of.values())]

    def grouped(self, parts: list[list[Symbol]]) -> list[list[Symbol]]:
        """Put each part, in turn, in the first group that it does not interfere with."""
        groups: list[_Group] = []
        for part in (_Group(each, self) for each in parts):
            if not any(group.absorb(part) for group in groups):
                groups.append(part)
        return [group.symbols for group in groups]

    def _note_statements(self, body: Block) -> None:
        for stmt in statements(body):
            target, value = assigned(stmt), stmt.exprs[0] if stmt.exprs else None
            if target in self._static and isinstance(value, Name) and value.symbol in self._static:
                self.copies.append((target, value.symbol))
                self._copied[stmt.targets[0]] = self._static[value.symbol]
            elif len(stmt.targets) > 1:
                self._declare(stmt.targets, 0)

    def _summarize(self, function: Function) -> bool:
        before = self._summaries[function]
        self._summaries[function] = self._solve(function, 0), self._solve(function, -1)
        return self._summaries[function] != before

    def _solve(self, function: Function, at_exit: int, record: bool = False) -> int:
        """Liveness: the statics live at the function's entry, given those live at its exit.

        With `record` it also notes each interference, and what is live after each callee.
        """
        blocks, static = self._graphs[function].blocks, self._static
        loops = any(each.number <= block.number for block in blocks for each in block.successors)
        starts = [0] * len(blocks)
        changed = True
        while changed:
            changed = False
            for block in reversed(blocks):
                live = at_exit if block is blocks[-1] else 0
                for successor in block.successors:
                    live |= starts[successor.number]
                for kind, node in reversed(block.events):
                    if isinstance(node, Call):
                        before = live if kind == MAYBE_CALL else 0
                        for callee in node.callees:
                            reads, keeps = self._summaries[callee]
                            before |= reads | live & keeps
                            if record:
                                self._after[callee] |= live
                        live = before
                    elif kind == READ:
                        live |= static.get(node.symbol, 0)
                    elif kind == WRITE and node.symbol in static:
                        live &= ~static[node.symbol]
                        if record:
                            self.of[node.symbol] |= live & ~self._copied.get(node, 0)
                if live != starts[block.number]:
                    starts[block.number], changed = live, loops
        return starts[0]

    def _declare(self, names: list[Expr], mentioned: int) -> int:
        """Note names that come into scope together, and give the mentions less theirs."""
        symbols = [each for each in symbols_of(names) if each in self.of]
        own = union(self.bits[symbol] for symbol in symbols)
        for symbol in symbols:
            self.of[symbol] |= (mentioned | own) & ~self.bits[symbol]
        return mentioned & ~own

    def _function(self, function: Function) -> int:
        return self._declare([*function.params], self._block(function.body, 0))

    def _mentions(self, roots: list[Expr]) -> int:
        mask = 0
        for node in subexpressions(roots):
            if isinstance(node, Name):
                mask |= self.bits.get(node.symbol, 0)
            elif isinstance(node, Function):
                mask |= self._function(node)
        return mask

    def _block(self, block: Block, mentioned: int) -> int:
        """The variables from outside it that a block mentions, added to those `mentioned` after."""
        for stmt in reversed(block):
            own = self._mentions(stmt.exprs)
            if isinstance(stmt, LocalFunction):
                mentioned = self._declare(stmt.targets, mentioned | own)
            elif isinstance(stmt, Local):
                mentioned = self._declare(stmt.targets, mentioned) | own
            elif isinstance(stmt, Repeat):
                mentioned |= self._block(stmt.blocks[0], own)
            elif isinstance(stmt, Loop):
                mentioned |= self._declare(stmt.targets, self._block(stmt.blocks[0], 0)) | own
            else:
                mentioned |= own | self._mentions(stmt.targets)
                for inner in stmt.blocks:
                    mentioned |= self._block(inner, 0)
        return mentioned
