"""Where it only matters whether a value counts as true.

That is so if the value only ever reaches a test or `not`, through any number of variables,
parameters and results.
"""

from collections import defaultdict

from stormgen.lua.nodes import (
    Assign, Call, Const, Expr, Function, GenericFor, If, Invoke, Local, Logic, Name, Repeat, Return,
    Symbol, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import spreads
from stormgen.lua.walk import statements
from stormgen.optimize.analysis.values import BUILTINS

# Where a value goes: into a variable, out of a function, to a test, or to anything else.
Goal = Symbol | Function | str
_TEST, _ANYTHING = "test", "anything"


class Flags:
    def __init__(self, functions: list[Function]) -> None:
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
                    goals = [_variable(target) for target in stmt.targets]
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

    def is_flag(self, goal: Symbol | Function) -> bool:
        return goal not in self._exact and not (isinstance(goal, Symbol) and goal.name)

    def loose(self) -> list[tuple[Expr, bool, bool]]:
        """Constants, reads, calls and `and`/`or`; and whether any true, and any false, value would
        do as well for each."""
        exact = self._exact
        return [(node, a not in exact, b not in exact) for node, (a, b) in self._goals.items()]

    def _send(self, nodes: list[Expr], goals: list[Goal]) -> None:
        for position, node in enumerate(nodes):
            goal = goals[position] if position < len(goals) and not spreads([node]) else _ANYTHING
            self._visit(node, goal, goal)

    def _visit(self, node: Expr, if_true: Goal, if_false: Goal) -> None:
        args = node.args
        if isinstance(node, (Const, Name, Logic, Call)):
            self._goals[node] = if_true, if_false
        if isinstance(node, Name):
            for goal in (if_true, if_false):
                self._sources[goal].append(node.symbol)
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


def _variable(target: Expr) -> Goal:
    return target.symbol if isinstance(target, Name) and not target.symbol.name else _ANYTHING
