"""Which code can run at all, and which callbacks lead to it."""

from collections.abc import Container
from typing import Literal

from stormgen.base.game import CALLBACKS
from stormgen.lint.index import Branch, ScriptIndex
from stormgen.lint.usage import Usage
from stormgen.lint.values import Absent, Values
from stormgen.lua.nodes import Call, Expr, Function, Symbol
from stormgen.lua.queries import arguments

TOP_LEVEL = "the top level"

# "guarded" is behind a test of whether a name is there, as in `if print then`; "disabled" is
# behind a constant, as in `if DEBUG then`; "unused" is in a function that nothing names;
# "doubtful" is in a method that is called only by a name that another class has too.
Status = Literal["live", "guarded", "disabled", "unused", "doubtful"]


class Reach:
    """The status of each expression, and the calls between the script's own functions."""

    def __init__(self, index: ScriptIndex, values: Values) -> None:
        self._index = index
        self._values = values
        self._status: dict[Branch, Status] = {}
        self._tests_for_absence: dict[Expr, bool] = {}
        for branch in index.branches:
            self._status[branch] = self._branch_status(branch)

        self._code: dict[Function, list[Expr]] = {function: [] for function in index.returns}
        for node, branch in index.branch_of.items():
            if self._status[branch] == "live":
                self._code[branch.function].append(node)
        self._edges: dict[Function, list[tuple[Call, Function]]] = {}
        self.roots: dict[str, list[Function]] = {TOP_LEVEL: [index.chunk]}
        self.replaced: dict[str, list[Function]] = {}  # callbacks that a later definition hides
        for symbol in index.stores:
            if not symbol.local and symbol.name in CALLBACKS:
                self._add_callback(symbol)

        replaced = {function for functions in self.replaced.values() for function in functions}
        code = self._code | {
            index.chunk: [node for node in self._code[index.chunk] if node not in replaced]
        }
        self._possible = self._certain = Usage(index, values, code)
        if ambiguous := self._possible.shared_names():
            self._certain = Usage(index, values, code, ambiguous)

    def status(self, node: Expr) -> Status:
        branch = self._index.branch_of[node]
        status = self._status[branch]
        if status != "live" or branch.function in self._certain.functions:
            return status
        return "doubtful" if branch.function in self._possible.functions else "unused"

    def is_read(self, value: Expr) -> bool:
        """False for a value that is put in a variable that no live code reads."""
        home = self._index.home_of(value).name
        return not isinstance(home, Symbol) or self._possible.is_read(home)

    def is_unconditional(self, node: Expr) -> bool:
        """Whether it runs whenever its function does."""
        return self._index.branch_of[node].loops()[1]

    def reached_from(
        self, callback: str, shared: Container[Function] = ()
    ) -> dict[Function, Call | None]:
        """The functions that a callback leads to, each with the callback's own call that does.

        A function in `shared` serves another callback too, so its conditional calls don't count.
        """
        reached: dict[Function, Call | None] = dict.fromkeys(self.roots.get(callback, ()))
        pending = list(reached)
        for function in pending:
            for call, callee in self._calls_in(function):
                if callee not in reached and (
                    function not in shared or self.is_unconditional(call)
                ):
                    reached[callee] = reached[function] or call
                    pending.append(callee)
        return reached

    def _add_callback(self, symbol: Symbol) -> None:
        index = self._index
        stores = index.stores[symbol]
        at_start = [
            store
            for store in stores
            if isinstance(store, Function) and index.branch_of[store] is index.branches[0]
        ]
        replaced = self.replaced[symbol.name] = [] if symbol in index.reads else at_start[:-1]
        assigned = map(self._values.of, set(stores).difference(replaced))
        functions = (function for function in assigned if isinstance(function, Function))
        self.roots[symbol.name] = sorted(functions, key=lambda function: function.line)

    def _branch_status(self, branch: Branch) -> Status:
        if branch.parent is None:
            return "live"
        inherited, condition = self._status[branch.parent], branch.condition
        if inherited != "live" or not condition:
            return inherited
        if self._values.truth(condition) in (None, branch.wanted):
            return "live"
        return "guarded" if self._tests_absence(condition) else "disabled"

    def _tests_absence(self, condition: Expr) -> bool:
        known = self._tests_for_absence
        if condition not in known:
            is_name = isinstance(self._values.of(condition), Absent | str)
            known[condition] = is_name or any(map(self._tests_absence, condition.args))
        return known[condition]

    def _calls_in(self, function: Function) -> list[tuple[Call, Function]]:
        if function not in self._edges:
            self._edges[function] = [
                (node, callee)
                for node in self._code[function]
                if isinstance(node, Call)
                for callee in map(self._values.of, (node.args[0], *self._called_back(node)))
                if isinstance(callee, Function)
            ]
        return self._edges[function]

    def _called_back(self, call: Call) -> list[Expr]:
        """The arguments that the callee is sure to call."""
        callee = self._values.of(call.args[0])
        if callee in ("table.sort", "string.gsub"):
            return call.args[1:]
        if not isinstance(callee, Function):
            return []
        return [
            argument
            for parameter, argument in zip(callee.params, arguments(call), strict=False)
            if isinstance(self._values.of(argument), Function)
            and any(map(self.is_unconditional, self._index.calls.get(parameter.symbol, ())))
        ]
