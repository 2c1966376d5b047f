"""The script's variables, once each unrelated use of a name has a symbol of its own.

Assignments belong together only if some read can see both: compilers call such a group a web. So
after this, a dead store is a symbol that is never read, and a temporary has a single assignment.
"""

from collections import defaultdict

from stormgen.lua.nodes import Function, Local, Name, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.flow import Graph, graphs_of
from stormgen.optimize.analysis.inference import initial_value
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.reaching import STARTING_VALUE, Reaching
from stormgen.optimize.analysis.values import bits
from stormgen.optimize.analysis.worklist import ValueSet

_WIDE = 24  # reads that see more assignments than this share one set of values, to bound the work


class _Webs:
    """Union-find over one variable's definitions, numbered as in `Reaching.seen`."""

    def __init__(self, count: int) -> None:
        self._leader = list(range(count))

    def find(self, number: int) -> int:
        leader = self._leader
        while leader[number] != number:
            leader[number] = number = leader[leader[number]]
        return number

    def of_read(self, seen: int) -> int:
        return self.find(seen.bit_length() - 1)

    def join(self, numbers: list[int]) -> None:
        for number in numbers[1:]:
            self._leader[self.find(number)] = self.find(numbers[0])


class Variables:
    """Splits the program's symbols into webs, in place, and links each read to what it can see."""

    def __init__(self, program: Program) -> None:
        graphs = graphs_of(program)
        calls = CallGraph(program, {function: graph.calls for function, graph in graphs.items()})
        self.callbacks = calls.callbacks
        self.shared = _shared_locals(graphs)
        self.unset: set[Symbol] = set()  # statics that may be read before they are assigned
        self.assigned: set[str] = set()  # the game's globals that the script changes
        self.sources: dict[Name, ValueSet] = {}  # the values that each read sees
        self.sinks: dict[Name, list[ValueSet]] = {}  # the sets that each assignment adds to
        reaching = Reaching(graphs, calls, self.shared)
        self._seen, self._game_reads = reaching.seen, set(graphs[program.game].reads)
        reads: defaultdict[Symbol, list[Name]] = defaultdict(list)
        for name in reaching.seen:
            reads[name.symbol].append(name)
        unsplittable = _unsplittable_locals(graphs, calls)
        for symbol, writes in reaching.writes.items():
            webs = self._link(symbol, writes, reads[symbol])
            may_split = len(writes) > 1 or symbol.name or symbol in self.unset
            if may_split and symbol not in unsplittable:
                self._split(symbol, writes, reads[symbol], webs)
            if symbol.name and symbol in symbols_of(writes):
                self.assigned.add(symbol.name)
        # Those for which it takes a flag to know that a read sees no earlier value.
        without_flags = reaching.seen_without_flags
        self.latched = {n.symbol for n, mask in self._seen.items() if mask != without_flags.get(n)}
        # For each function, the variables whose values never pass into or out of a call of it.
        self.private: dict[Function, list[Symbol]] = defaultdict(list)
        for symbol, home in _homes(graphs, reaching.exposed).items():
            if home and symbol not in self.shared and (symbol.local or home not in calls.recursive):
                self.private[home].append(symbol)

    def _link(self, symbol: Symbol, writes: list[Name], reads: list[Name]) -> _Webs:
        """Give reads that see the same definitions one set of values, which those all add to."""
        seen, wide = self._seen, 0
        for name in reads if len(writes) > _WIDE else ():
            wide |= seen[name] if seen[name].bit_count() > _WIDE else 0
        sinks: list[list[ValueSet]] = [[] for _ in range(len(writes) + 1)]  # of each definition
        webs, sets = _Webs(len(sinks)), dict[int, ValueSet]()
        for name in reads:
            mask = wide if wide and seen[name].bit_count() > _WIDE else seen[name]
            if mask not in sets:
                sets[mask] = ValueSet(initial_value(symbol) if mask & STARTING_VALUE else 0)
                numbers = [bit.bit_length() - 1 for bit in bits(mask)]
                webs.join(numbers)
                for number in numbers:
                    sinks[number].append(sets[mask])
            self.sources[name] = sets[mask]
        self.sinks.update(zip(writes, sinks[1:], strict=True))
        if sinks[0]:
            self.unset.add(symbol)
        return webs

    def _split(self, symbol: Symbol, writes: list[Name], reads: list[Name], webs: _Webs) -> None:
        """Give each web a new static. The old symbol stays with a local's declaration, a static's
        starting value, and any callback that the game reads."""
        symbols = {webs.find(1 if symbol.local else 0): symbol}
        for name in self._game_reads.intersection(reads) if symbol.name else ():
            symbols[webs.of_read(self._seen[name])] = symbol
        for number, name in enumerate(writes, 1):
            name.symbol = symbols.setdefault(webs.find(number), Symbol(""))
        for name in reads:
            if self._seen[name]:
                name.symbol = symbols[webs.of_read(self._seen[name])]


def _shared_locals(graphs: dict[Function, Graph]) -> set[Symbol]:
    """The locals that a function other than their own mentions: Lua's upvalues."""
    shared: set[Symbol] = set()
    for graph in graphs.values():
        mentioned = {name.symbol for name in graph.reads + graph.writes if name.symbol.local}
        shared |= mentioned.difference(graph.declared)
    return shared


def _unsplittable_locals(graphs: dict[Function, Graph], calls: CallGraph) -> set[Symbol]:
    """Those of recursive functions, and those that `drop_locals` has left in a `local`."""
    found: set[Symbol] = set()
    for function, graph in graphs.items():
        if function in calls.recursive:
            found.update(graph.declared)
        elif len(graph.declared) > len(function.params):
            for stmt in statements(function.body):
                found.update(symbols_of(stmt.targets) if isinstance(stmt, Local) else ())
    return found


def _homes(graphs: dict[Function, Graph], exposed: set[Name]) -> dict[Symbol, Function | None]:
    """The one function that mentions each variable, if it always assigns before it reads."""
    homes: dict[Symbol, Function | None] = {}
    for function, graph in graphs.items():
        for symbol in {name.symbol for name in graph.writes}:
            homes[symbol] = None if symbol in homes else function
    for function, graph in graphs.items():
        for name in graph.reads:
            if homes.get(name.symbol) is not function or name in exposed:
                homes[name.symbol] = None
    return homes
