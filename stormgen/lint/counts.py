"""How many values a list of expressions gives, when it ends in a call."""

from stormgen.base.game import API
from stormgen.lint.index import ScriptIndex
from stormgen.lint.values import PROVIDED, Values
from stormgen.lua.nodes import Call, Expr, Function
from stormgen.lua.queries import falls_through, spreads, string_of

Counts = frozenset[int] | None  # each count that is possible; None if any is

_TWO = ("math.modf", "string.gsub")
_ONE = ("math.", "tonumber", "tostring", "type", "table.concat", "table.pack", "string.")
_VARYING = ("string.byte", "string.find", "string.match", "string.unpack")
_MOST = 16  # different counts to keep track of


class ValueCounts:
    """Counts for the calls of one script."""

    def __init__(self, index: ScriptIndex, values: Values) -> None:
        self._index = index
        self._values = values
        self._of_function: dict[Function, Counts] = {}

    def of_list(self, exprs: list[Expr]) -> Counts:
        if not spreads(exprs):
            return frozenset([len(exprs)])
        tail = self._of_call(last) if isinstance(last := exprs[-1], Call) else None
        return tail and frozenset(len(exprs) - 1 + count for count in tail)

    def _of_call(self, call: Call) -> Counts:
        callee = self._values.of(call.args[0])
        method = string_of(call.args[0].args[1]) if call.method else None
        if method and method not in self._index.fields:
            callee = f"string.{method.decode()}"
        if isinstance(callee, Function):
            if callee not in self._of_function:
                self._of_function[callee] = None  # for a call of itself
                self._of_function[callee] = self._returned_by(callee)
            return self._of_function[callee]
        if not isinstance(callee, str) or callee not in PROVIDED or callee in _VARYING:
            return None
        if callee in API:
            return frozenset([len(API[callee].results)])
        if callee in _TWO:
            return frozenset([2])
        return frozenset([1]) if callee.startswith(_ONE) else None

    def _returned_by(self, function: Function) -> Counts:
        counts = {0} if falls_through(function.body) else set()
        for stmt in self._index.returns[function]:
            returned = self.of_list(stmt.exprs)
            if returned is None:
                return None
            counts |= returned
        return frozenset(counts) if len(counts) <= _MOST else None
