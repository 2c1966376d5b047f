"""Where it only matters whether a value counts as true.

That is so if the value only ever reaches a test or `not`, through any number of variables,
parameters, results and named fields.
"""

from collections import defaultdict

from stormgen.lua.nodes import (
    Assign, Call, Const, Expr, Function, GenericFor, If, Index, Invoke, Local, Logic, Name, Repeat,
    Return, Stmt, Symbol, Table, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import spreads, string_of
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.heap import Heap
from stormgen.optimize.analysis.values import BUILTINS, STRING

# Where a value goes: into a variable or the fields of one name, out of a function, to a test, or to
# anything else.
Goal = Symbol | Function | bytes | str
_TEST, _ANYTHING = "test", "anything"
_MOST_ROWS = 12  # more are data, which packs better with booleans than with fields left out


class Flags:
    def __init__(self, functions: list[Function], heap: Heap) -> None:
        self._heap = heap
        self._sources: defaultdict[Goal, list[Goal]] = defaultdict(list)
        self._goals: dict[Expr, tuple[Goal, Goal]] = {}  # if it is true, and if it is false
        for function in functions:
            for stmt in statements(function.body):
                for target in stmt.targets:
                    self._send(target.args, [])
                goals: list[Goal] = []
                if isinstance(stmt, (If, While, Repeat, Invoke)):
                    goals = [_TEST]
                elif isinstance(stmt, Return):
                    goals = [function] * len(stmt.exprs)
                elif isinstance(stmt, (Assign, Local)):
                    goals = [self.goal_of(target) for target in stmt.targets]
                elif isinstance(stmt, GenericFor):
                    self._sources[_ANYTHING] += stmt.step.callees
                self._send(stmt.exprs, goals)
        self._exact: set[Goal] = {_ANYTHING}
        waiting = [*self._exact]
        for goal in waiting:
            for source in self._sources[goal]:
                if source not in self._exact:
                    self._exact.add(source)
                    waiting.append(source)

    def is_flag(self, goal: Goal) -> bool:
        return goal not in self._exact

    def sends_flag(self, stmt: Stmt, function: Function) -> bool:
        """Whether a statement of the function returns a flag, or assigns just one."""
        if type(stmt) is Assign and len(stmt.targets) == len(stmt.exprs) == 1:
            return self.is_flag(self.goal_of(stmt.targets[0]))
        return isinstance(stmt, Return) and self.is_flag(function)

    def goal_of(self, place: Expr) -> Goal:
        """What a variable or a field stands for."""
        if isinstance(place, Index):
            return self._field(place.args[0].value, place.args[1])
        return place.symbol if isinstance(place, Name) and not place.symbol.name else _ANYTHING

    def _field(self, table: int, key: Expr) -> Goal:
        """A field counts only if nothing but its name reaches it, in every table that has it."""
        name = string_of(key)
        if name is None:
            return _ANYTHING
        sites = list(self._heap.sites_of(self._heap.indexed(table)))
        is_open = any(s.computed & STRING or s.members or s.shows_layout() for s in sites)
        if is_open or len(sites) > _MOST_ROWS:
            self._sources[_ANYTHING].append(name)
        return name

    def loose(self) -> list[tuple[Expr, bool, bool]]:
        """Constants, variables, fields, calls and `and`/`or`; and whether any true, and any false,
        value would do as well for each."""
        exact = self._exact
        return [(node, a not in exact, b not in exact) for node, (a, b) in self._goals.items()]

    def _send(self, nodes: list[Expr], goals: list[Goal]) -> None:
        for position, node in enumerate(nodes):
            goal = goals[position] if position < len(goals) and not spreads([node]) else _ANYTHING
            self._visit(node, goal, goal)

    def _visit(self, node: Expr, if_true: Goal, if_false: Goal) -> None:
        args = node.args
        if isinstance(node, (Const, Name, Index, Logic, Call)):
            self._goals[node] = if_true, if_false
        if isinstance(node, (Name, Index)):
            for goal in (if_true, if_false):
                self._sources[goal].append(self.goal_of(node))
            self._send(args, [])
        elif isinstance(node, Table):
            fields = [self._field(node.value, key) for key in args[::2]]
            self._send(args, [goal for field in fields for goal in (_ANYTHING, field)])
        elif isinstance(node, Logic):
            # Not `_visit(*goals)`, which recurses in C, and a long chain would overflow its stack.
            true, false = (_TEST, if_false) if node.op == "and" else (if_true, _TEST)
            self._visit(args[0], true, false)
            self._visit(args[1], if_true, if_false)
        elif isinstance(node, Unary) and node.op == "not":
            self._send(args, [_TEST])
        elif isinstance(node, Call):
            is_direct = not node.args[0].value & BUILTINS
            for goal in (if_true, if_false) if is_direct else (_ANYTHING,):
                self._sources[goal] += node.callees
            is_plain = is_direct and len(node.callees) == 1 and not node.method
            params = node.callees[0].params if is_plain else []
            self._send(args, [_ANYTHING, *(param.symbol for param in params)])
        else:
            self._send(args, [])
