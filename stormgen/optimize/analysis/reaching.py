"""Reaching definitions: which assignments each read can see, across calls and from tick to tick.

A set of definitions is a mask. Each variable has a range of bits in it: one for the value that it
starts with, and then one for each assignment. A function is solved once, whoever calls it,
because its states say what becomes of any definitions that reach its entry.
"""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

from stormgen.lua.nodes import Call, Function, Name, Symbol
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.flow import MAYBE_CALL, READ, WRITE, BasicBlock, Graph
from stormgen.optimize.analysis.program import TOP_LEVEL
from stormgen.optimize.analysis.values import TRUTHY

# At a point in a function: the definitions `made` since its entry that reach the point, and the
# ones that are `kept` if they reached the entry. Classic texts say gen, and not kill.
State = tuple[int, int]
_AT_ENTRY: State = (0, -1)
_UNREACHED: State = (0, 0)

STARTING_VALUE = 1  # its bit in a variable's own mask


class BitRange(NamedTuple):
    """Where a variable's definitions lie in a mask of all."""

    offset: int
    ones: int  # as many as it has definitions


class Reaching:
    """`seen` gives each read a mask of its variable's own definitions: bit 0 is the starting value,
    and bit n is `writes[symbol][n - 1]`. Variables that are `shared` with a closure are left out.

    Scripts often set themselves up on their first tick, behind a flag. Values from before the first
    callback never come back, so any that are gone wherever a flag is set are gone wherever it is
    true. Where that tells more, the problem is solved a second time.
    """

    def __init__(self, graphs: dict[Function, Graph], calls: CallGraph, shared: set[Symbol]):
        self._graphs, self._calls = graphs, calls
        self.exposed: set[Name] = set()  # reads that may see a value from before their function
        self.writes: defaultdict[Symbol, list[Name]] = defaultdict(list)
        for graph in graphs.values():
            for name in graph.writes:
                if name.symbol not in shared:
                    self.writes[name.symbol].append(name)
        self._ranges: dict[Symbol, BitRange] = {}
        self._survivors: dict[Symbol, int] = {}  # of an assignment: all other variables' bits
        self._bit_number: dict[Name, int] = {}
        self._starting = offset = 0
        for symbol, writes in self.writes.items():
            ones = (2 << len(writes)) - 1
            self._ranges[symbol] = BitRange(offset, ones)
            self._survivors[symbol] = ~(ones << offset)
            self._starting |= STARTING_VALUE << offset
            self._bit_number.update(zip(writes, count(offset + 1)))
            offset += len(writes) + 1
        self._setters = self._find_setters()
        self._gone: dict[Symbol, int] = {}  # the definitions that cannot reach where a flag is true
        self.seen = self.seen_without_flags = self._solve()
        self._gone = self._find_gone()
        if self._gone:
            self.seen = self._solve()

    def _solve(self) -> dict[Name, int]:
        """Summarize functions, callees first. Then pass what reaches each entry the other way."""
        calls = self._calls
        self._summaries = dict.fromkeys(self._graphs, _UNREACHED)  # the state at each exit
        self._at_calls: dict[Function, dict[Function, State]] = {}  # by caller, then callee
        self._at_reads: dict[Function, dict[Name, State]] = {}  # of the variable's own bits
        self._after_setters: dict[BasicBlock, State] = {}
        calls.until_stable(self._summarize, calls.groups)
        self._entries = dict.fromkeys(self._graphs, 0)
        self._entries[calls.groups[-1][0]] = self._starting  # the game
        calls.until_stable(self._pass_to_callees, reversed(calls.groups))
        seen = {}
        for function, at_reads in self._at_reads.items():
            for name, (made, kept) in at_reads.items():
                if kept and not name.symbol.local:
                    self.exposed.add(name)
                    made |= self._entries[function] >> self._ranges[name.symbol].offset & kept
                seen[name] = made
        return seen

    def _pass_to_callees(self, function: Function) -> bool:
        entries, changed = self._entries, False
        for callee, (made, kept) in self._at_calls[function].items():
            entry = entries[callee] | made | entries[function] & kept
            changed |= entry != entries[callee]
            entries[callee] = entry
        return changed

    def _summarize(self, function: Function) -> bool:
        """Find the state at the function's exit by a worklist, and say whether it has changed."""
        graph = self._graphs[function]
        self._at_calls[function], self._at_reads[function] = {}, {}
        states = [_AT_ENTRY] + [_UNREACHED] * (len(graph.blocks) - 1)
        is_waiting = [True] * len(states)
        number = 0  # no block before this one is waiting
        while number < len(states):
            block = graph.blocks[number]
            number += 1
            if is_waiting[block.number]:
                is_waiting[block.number] = False
                made, kept = self._transfer(function, block, states[block.number])
                for successor in block.successors:
                    old = states[successor.number]
                    if (new := (old[0] | made, old[1] | kept)) != old:
                        states[successor.number], is_waiting[successor.number] = new, True
                        number = min(number, successor.number)
        made, kept = states[-1]
        for symbol in graph.declared:  # a call has its own locals, even a recursive one
            made &= self._survivors.get(symbol, -1)
            kept |= ~self._survivors.get(symbol, -1)
        before, self._summaries[function] = self._summaries[function], (made, kept)
        return before != (made, kept)

    def _transfer(self, function: Function, block: BasicBlock, state: State) -> State:
        """The state after a block, from the one before. Notes it at each read and call."""
        made, kept = state
        at_calls, at_reads = self._at_calls[function], self._at_reads[function]
        for action, node in block.events:
            if isinstance(node, Call):
                made_after, kept_after = (made, kept) if action is MAYBE_CALL else _UNREACHED
                for callee in node.callees:
                    made_before, kept_before = at_calls.get(callee, _UNREACHED)
                    at_calls[callee] = made_before | made, kept_before | kept
                    makes, keeps = self._summaries[callee]
                    made_after |= makes | made & keeps
                    kept_after |= kept & keeps
                made, kept = made_after, kept_after
            elif node.symbol not in self._ranges:
                continue
            elif action is READ:
                offset, ones = self._ranges[node.symbol]
                at_reads[node] = made >> offset & ones, kept >> offset & ones
            elif action is WRITE:
                survivors = self._survivors[node.symbol]
                made, kept = made & survivors | 1 << self._bit_number[node], kept & survivors
            elif gone := self._gone.get(node.symbol):
                made, kept = made & ~gone, kept & ~gone
        if block in self._setters:
            self._after_setters[block] = made, kept
        return made, kept

    def _find_setters(self) -> dict[BasicBlock, list[tuple[Function, Symbol]]]:
        """The blocks that may set each flag. It is judged at their ends, so none may test it first:
        flags are left out that are tested in any function which the script itself calls."""
        flags, unfit = set[Symbol](), set[Symbol]()
        called = {callee for each in self._calls.order for callee in self._calls.callees[each]}
        for function, graph in self._graphs.items():
            (unfit if function in called else flags).update(graph.flags)
        flags = {flag for flag in flags - unfit if not flag.name}
        setters: defaultdict[BasicBlock, list[tuple[Function, Symbol]]] = defaultdict(list)
        for function, graph in self._graphs.items():
            for block in graph.blocks if flags else ():
                for action, node in block.events:
                    may_set = action is WRITE and node.value & TRUTHY
                    if may_set and isinstance(node, Name) and node.symbol in flags:
                        setters[block].append((function, node.symbol))
        return setters

    def _find_gone(self) -> dict[Symbol, int]:
        """For each flag, the definitions of the top level that reach none of its setters. A flag is
        left out if no read would see fewer definitions for it."""
        early, callbacks = self._starting, self._calls.callbacks
        for function, graph in self._graphs.items() if self._setters else ():
            if callbacks[function] == TOP_LEVEL:
                numbers = map(self._bit_number.get, graph.writes)
                early |= sum(1 << number for number in numbers if number)
        gone: dict[Symbol, int] = {}
        for block, setters in self._setters.items():
            made, kept = self._after_setters[block]
            for function, flag in setters:
                is_early = callbacks[function] & TOP_LEVEL
                reaching = early if is_early else made | self._entries[function] & kept
                gone[flag] = gone.get(flag, early) & ~reaching
        in_doubt = 0  # what the reads see that see more than one definition
        for name, mask in self.seen.items() if gone else ():
            if mask.bit_count() > 1 and name.symbol not in gone:
                in_doubt |= mask << self._ranges[name.symbol].offset
        return {flag: mask for flag, mask in gone.items() if mask & in_doubt}
