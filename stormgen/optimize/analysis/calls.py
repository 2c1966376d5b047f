"""The call graph: an order with callees first, recursion, and which callbacks reach each call."""

from collections.abc import Callable, Iterable, Mapping

from stormgen.lua.nodes import Call, Function
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import union


class CallGraph:
    def __init__(self, program: Program, calls: Mapping[Function, Iterable[Call]]) -> None:
        self.groups: list[list[Function]] = []  # each a cycle or one function; callees first
        self.recursive: set[Function] = set()
        self.made = [call for made in calls.values() for call in made if call.callees]
        self.callees = {
            function: list(dict.fromkeys(each for call in made for each in call.callees))
            for function, made in calls.items()
        }
        self._find_groups(program.game)
        self.order = [function for group in self.groups for function in group]
        self.order.remove(program.game)
        self.callbacks = callbacks = dict.fromkeys(calls, 0)  # that each function may run in
        for call, bit in program.entries.items():
            for callee in call.callees:
                callbacks[callee] |= bit
        for group in reversed(self.groups):
            reaching = union(callbacks[function] for function in group)
            for function in group:
                for callee in self.callees[function]:
                    callbacks[callee] |= reaching
                for call in calls[function]:
                    call.callbacks = reaching

    def until_stable(
        self, update: Callable[[Function], bool], groups: Iterable[list[Function]]
    ) -> None:
        """Update each function in turn, and those in a cycle until none says that it changed."""
        for group in groups:
            while sum(map(update, group)) and group[0] in self.recursive:
                pass

    def _find_groups(self, root: Function) -> None:
        """Tarjan's algorithm."""
        numbers: dict[Function, int] = {}
        stack: list[Function] = []
        finished = len(self.callees)

        def visit(function: Function) -> int:
            lowest = numbers[function] = depth = len(stack)
            stack.append(function)
            for callee in self.callees[function]:
                lowest = min(lowest, numbers[callee] if callee in numbers else visit(callee))
            if lowest == depth:
                group, stack[depth:] = stack[depth:], []
                self.groups.append(group)
                numbers.update(dict.fromkeys(group, finished))
                if len(group) > 1 or function in self.callees[function]:
                    self.recursive.update(group)
            return lowest

        visit(root)
