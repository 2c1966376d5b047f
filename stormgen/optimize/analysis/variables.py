"""The script's variables, once each unrelated use of a name has a symbol of its own.

Assignments belong together only if some read can see both. So after this, a dead store is a
symbol that is never read, and a temporary is one with a single assignment.
"""

from collections import defaultdict

from stormgen.lua.nodes import Function, Local, Name, Symbol
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.flow import Graph, graphs_of
from stormgen.optimize.analysis.inference import initial_value
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.reaching import Reaching
from stormgen.optimize.analysis.worklist import Cell

_WIDE = 24  # reads that see more assignments than this share one cell, to bound the work


def shared_locals(graphs: dict[Function, Graph]) -> set[Symbol]:
    """The locals that a function other than their own mentions."""
    shared: set[Symbol] = set()
    for graph in graphs.values():
        mentioned = {name.symbol for name in graph.reads + graph.writes if name.symbol.local}
        shared |= mentioned.difference(graph.declared)
    return shared


class Variables:
    def __init__(self, program: Program) -> None:
        graphs = graphs_of(program)
        calls = CallGraph(program, {function: graph.calls for function, graph in graphs.items()})
        self.shared = shared_locals(graphs)
        self.unset: set[Symbol] = set()  # statics that may be read before they are assigned
        self.assigned: set[str] = set()  # the game's globals that the script changes
        self.sources: dict[Name, Cell] = {}
        self.sinks: dict[Name, list[Cell]] = {}
        reaching = Reaching(graphs, calls, self.shared)
        whole = set()  # locals that must stay one symbol
        for function, graph in graphs.items():
            if function in calls.recursive:
                whole.update(graph.declared)
            elif len(graph.declared) > len(function.params):
                for stmt in statements(function.body):
                    if isinstance(stmt, Local):
                        whole.update(each.symbol for each in stmt.targets if isinstance(each, Name))
        reads: defaultdict[Symbol, list[Name]] = defaultdict(list)
        for name in reaching.seen:
            reads[name.symbol].append(name)
        called = set(graphs[program.game].reads)
        for symbol, writes in reaching.writes.items():
            self._connect(symbol, writes, reads[symbol], reaching.seen, called, symbol in whole)
        # Those for which it takes a flag to know that a read sees no earlier value.
        self.latched = {
            n.symbol for n, mask in reaching.seen.items() if mask != reaching.plainly_seen.get(n)
        }
        self.private: dict[Function, list[Symbol]] = defaultdict(list)
        self._find_private(graphs, calls, reaching)

    def _connect(
        self,
        symbol: Symbol,
        writes: list[Name],
        reads: list[Name],
        seen: dict[Name, int],
        called: set[Name],
        whole: bool,
    ) -> None:
        """Link the symbol's reads to its assignments by cells, and split it where they allow."""
        wide = 0
        if len(writes) > _WIDE:
            for name in reads:
                wide |= seen[name] if seen[name].bit_count() > _WIDE else 0
        fed: list[list[Cell]] = [[] for _ in range(len(writes) + 1)]
        leader = list(range(len(fed)))

        def find(index: int) -> int:
            while leader[index] != index:
                leader[index] = index = leader[leader[index]]
            return index

        cells: dict[int, Cell] = {}
        for name in reads:
            mask = wide if wide and seen[name].bit_count() > _WIDE else seen[name]
            if mask not in cells:
                cell = cells[mask] = Cell(initial_value(symbol) if mask & 1 else 0)
                top, rest = find(mask.bit_length() - 1), mask
                while rest:
                    index = rest.bit_length() - 1
                    rest ^= 1 << index
                    fed[index].append(cell)
                    leader[find(index)] = top
            self.sources[name] = cells[mask]
        self.sinks.update(zip(writes, fed[1:], strict=True))
        if not whole and (len(writes) > 1 or symbol.name or fed[0]):
            symbols = {find(1 if symbol.local else 0): symbol}  # the declaration, or the start
            for name in called.intersection(reads) if symbol.name else ():
                symbols[find(seen[name].bit_length() - 1)] = symbol
            for index, name in enumerate(writes, 1):
                name.symbol = symbols.setdefault(find(index), Symbol(""))
            for name in reads:
                if seen[name]:
                    name.symbol = symbols[find(seen[name].bit_length() - 1)]
        if fed[0]:
            self.unset.add(symbol)
        if symbol.name and any(name.symbol is symbol for name in writes):
            self.assigned.add(symbol.name)

    def _find_private(
        self, graphs: dict[Function, Graph], calls: CallGraph, reaching: Reaching
    ) -> None:
        """For each function, the variables whose values never pass into or out of a call of it."""
        home: dict[Symbol, Function | None] = {}
        for function, graph in graphs.items():
            for symbol in {name.symbol for name in graph.writes}:
                home[symbol] = None if symbol in home else function
        for function, graph in graphs.items():
            for name in graph.reads:
                if home.get(name.symbol) is not function or name in reaching.exposed:
                    home[name.symbol] = None
        for symbol, owner in home.items():
            if (
                owner
                and symbol not in self.shared
                and (symbol.local or owner not in calls.recursive)
            ):
                self.private[owner].append(symbol)
