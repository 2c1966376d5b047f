"""Which assignments each read of a variable can see, across calls and from tick to tick.

Every assignment has a bit, and so has the value that a variable starts with. Within a function
the state is two masks: the assignments made since its entry that still stand, and those from
before its entry that may. So each function is solved once, whoever calls it.

Scripts often set themselves up on their first tick, behind a flag. Values from before the first
callback never come back, so any that are gone wherever a flag is set are gone wherever it is true.
"""

from collections import defaultdict

from stormgen.lua.nodes import Call, Function, Name, Symbol
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.flow import KNOWN_TRUE, MAYBE_CALL, READ, WRITE, Graph, Run
from stormgen.optimize.analysis.program import TOP_LEVEL
from stormgen.optimize.analysis.values import TRUTHY

State = tuple[int, int]


class Reaching:
    """`seen` gives for each read a mask: bit 0 is the starting value, and bit n is
    `writes[symbol][n - 1]`. Variables that are `shared` with a closure are left out."""

    def __init__(self, graphs: dict[Function, Graph], calls: CallGraph, shared: set[Symbol]):
        self.writes: defaultdict[Symbol, list[Name]] = defaultdict(list)
        self.seen: dict[Name, int]
        self.exposed: set[Name] = set()  # reads that may see a value from before their function
        self._graphs = graphs
        for graph in graphs.values():
            for name in graph.writes:
                if name.symbol not in shared:
                    self.writes[name.symbol].append(name)
        self._spans: dict[Symbol, tuple[int, int]] = {}  # its first bit, and a mask of its width
        self._changes: dict[Name, tuple[int, int]] = {}  # what a write keeps, and its own bit
        offset = starting = 0
        for symbol, writes in self.writes.items():
            width = (2 << len(writes)) - 1
            self._spans[symbol] = offset, width
            others = ~(width << offset)
            starting |= 1 << offset
            for offset, name in enumerate(writes, offset + 1):  # noqa: B020
                self._changes[name] = others, offset
            offset += 1
        self._starting = starting
        self._gone: dict[Symbol, int] = {}  # where each flag is true
        self._setters = self._find_setters(calls)
        self._run(calls)
        self._gone = self._find_gone(calls)
        self.plainly_seen = self.seen  # without the help of flags
        if self._gone:
            self._run(calls)

    def _run(self, calls: CallGraph) -> None:
        self._summaries: dict[Function, State] = dict.fromkeys(self._graphs, (0, 0))
        self._sites: dict[Function, dict[Function, State]] = {}
        self._found: dict[Function, dict[Name, State]] = {}
        self._ends: dict[Run, State] = {}
        for group in calls.groups:
            while any([self._solve(each) for each in group]) and group[0] in calls.recursive:  # noqa: C419
                pass
        self._entries = entries = dict.fromkeys(self._graphs, 0)
        entries[calls.groups[-1][0]] = self._starting
        for group in reversed(calls.groups):
            while self._pass_down(group, entries) and group[0] in calls.recursive:
                pass
        self.seen = {}
        for function, found in self._found.items():
            for name, (made, kept) in found.items():
                if kept and not name.symbol.local:
                    self.exposed.add(name)
                    made |= entries[function] >> self._spans[name.symbol][0] & kept
                self.seen[name] = made

    def _find_setters(self, calls: CallGraph) -> dict[Run, list[tuple[Function, Symbol]]]:
        """The runs that may set each flag. It is judged at their ends, so none may test it first:
        flags are left out that are tested in any function which the script itself calls."""
        flags, unfit = set[Symbol](), set[Symbol]()
        called = {callee for function in calls.order for callee in calls.callees[function]}
        for function, graph in self._graphs.items():
            (unfit if function in called else flags).update(graph.flags)
        flags = {flag for flag in flags - unfit if not flag.name}
        setters: defaultdict[Run, list[tuple[Function, Symbol]]] = defaultdict(list)
        for function, graph in self._graphs.items():
            for run in graph.runs if flags else ():
                for kind, node in run.events:
                    sets = kind == WRITE and node.value & TRUTHY
                    if sets and isinstance(node, Name) and node.symbol in flags:
                        setters[run].append((function, node.symbol))
        return setters

    def _find_gone(self, calls: CallGraph) -> dict[Symbol, int]:
        early = self._starting
        for function, graph in self._graphs.items() if self._setters else ():
            if calls.callbacks[function] == TOP_LEVEL:
                early |= sum(
                    1 << self._changes[name][1] for name in graph.writes if name in self._changes
                )
        gone: dict[Symbol, int] = {}
        for run, setters in self._setters.items():
            made, kept = self._ends[run]
            for function, flag in setters:
                standing = (
                    -1
                    if calls.callbacks[function] & TOP_LEVEL
                    else made | self._entries[function] & kept
                )
                gone[flag] = gone.get(flag, early) & ~standing
        seen_early = 0  # there is only something to gain where a read sees such a value
        for name, mask in self.seen.items() if gone else ():
            if mask & mask - 1 and name.symbol not in gone:
                seen_early |= mask << self._spans[name.symbol][0]
        return {flag: mask for flag, mask in gone.items() if mask & seen_early}

    def _pass_down(self, group: list[Function], entries: dict[Function, int]) -> bool:
        changed = False
        for function in group:
            for callee, (made, kept) in self._sites[function].items():
                entry = entries[callee] | made | entries[function] & kept
                changed |= entry != entries[callee]
                entries[callee] = entry
        return changed

    def _solve(self, function: Function) -> bool:
        """Find the function's effect on the state, and say whether that has changed."""
        graph, spans, changes = self._graphs[function], self._spans, self._changes
        sites = self._sites[function] = {}
        found = self._found[function] = {}
        states: list[State] = [(0, 0)] * len(graph.runs)
        states[0] = 0, -1
        waiting = [True] * len(graph.runs)
        position = 0
        while position < len(waiting):
            run = graph.runs[position]
            position += 1
            if not waiting[run.number]:
                continue
            waiting[run.number] = False
            made, kept = states[run.number]
            for kind, node in run.events:
                if isinstance(node, Call):
                    after_made, after_kept = (made, kept) if kind == MAYBE_CALL else (0, 0)
                    for callee in node.callees:
                        if callee in self._summaries:
                            before = sites.get(callee, (0, 0))
                            sites[callee] = before[0] | made, before[1] | kept
                            makes, keeps = self._summaries[callee]
                            after_made |= makes | made & keeps
                            after_kept |= kept & keeps
                    made, kept = after_made, after_kept
                elif kind == READ:
                    if node.symbol in spans:
                        offset, width = spans[node.symbol]
                        found[node] = made >> offset & width, kept >> offset & width
                elif kind == WRITE and node in changes:
                    others, own = changes[node]
                    made = made & others | 1 << own
                    kept &= others
                elif kind == KNOWN_TRUE and node.symbol in self._gone:
                    made &= ~self._gone[node.symbol]
                    kept &= ~self._gone[node.symbol]
            if run in self._setters:
                self._ends[run] = made, kept
            for following in run.following:
                old = states[following.number]
                new = old[0] | made, old[1] | kept
                if new != old:
                    states[following.number] = new
                    waiting[following.number] = True
                    position = min(position, following.number)
        made, kept = states[-1]
        for symbol in graph.declared:  # a call has its own locals, even a recursive one
            if symbol in spans:
                offset, width = spans[symbol]
                made &= ~(width << offset)
                kept |= width << offset
        changed = (made, kept) != self._summaries[function]
        self._summaries[function] = made, kept
        return changed
