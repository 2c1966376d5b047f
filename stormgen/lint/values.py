"""What an expression is certain to be, through aliases, tables and parameters.

This is flow-insensitive constant propagation: a variable has a value only if all that assigns it
agrees. Any doubt gives UNKNOWN, and the rules then say nothing.
"""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from stormgen.base.game import API, CALLBACKS, GLOBALS, LIBRARIES, STANDARD
from stormgen.lint.index import ANYTHING, COMPUTED_KEY, NIL, ScriptIndex, nth, strict_operands
from stormgen.lint.replacements import REPLACEMENTS
from stormgen.lua import nodes
from stormgen.lua.nodes import Call, Const, Expr, Function, Index, Name, Symbol, Table
from stormgen.lua.queries import EXACT_INTEGERS, arguments, literal_truth, number_of, string_of


class Absent(NamedTuple):
    """A global, or a member of a library, that neither the game nor the script provides."""

    name: str


Builtin = str  # the full name of something that the game provides: "math", "input.getNumber"
Value = Const | Function | Table | Absent | Builtin | None
UNKNOWN = None

PROVIDED = frozenset((*API, *STANDARD))

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _is_nil(value: Value) -> bool:
    return isinstance(value, Absent) or (isinstance(value, Const) and value.constant is None)


def _is_false(value: Value) -> bool:
    return isinstance(value, Absent) or literal_truth(value) is False


def _identity(value: Value) -> object:
    """Equal for two values just when Lua's == is."""
    if _is_nil(value):
        return None
    return (isinstance(value.constant, bool), value.constant) if isinstance(value, Const) else value


def _fails_while_nil(node: Expr, symbol: Symbol) -> bool:
    """Whether evaluating this fails while the variable is nil, as in `count + 1`."""
    operands = [each for each, _ in strict_operands(node)]
    for operand in operands:
        operands += [each for each, _ in strict_operands(operand)]
    return any(isinstance(each, Name) and each.symbol is symbol for each in operands)


def _common_value(values: list[Value], is_initialized: bool) -> Value:
    """The value of a variable that is assigned each of these."""
    if UNKNOWN in values:
        return UNKNOWN
    if all(map(_is_nil, values)):
        return next((value for value in values if isinstance(value, Absent)), NIL)
    if len(set(map(_identity, values))) == 1 and is_initialized:
        return values[0]
    present = {value for value in values if not _is_nil(value)}
    only = present.pop() if len(present) == 1 else UNKNOWN
    return UNKNOWN if isinstance(only, Const) else only


class Values:
    """Answers questions about one script's expressions, and remembers the answers."""

    def __init__(self, index: ScriptIndex) -> None:
        self._index = index
        self._known: dict[object, Value] = {}
        self._stores_by_table: dict[bytes | None, dict[Value, list[Expr]]] = {}
        environment = next((s for s in index.reads if s.name == "_ENV" and not s.local), None)
        self.uses_environment = environment is not None
        self._env_may_be_written = environment is not None and self._may_assign_through(environment)

    def _may_assign_through(self, environment: Symbol) -> bool:
        """Whether `_ENV` is used for anything but reading a global."""
        indexed = [node.args[0] for node in self._index.branch_of if isinstance(node, Index)]
        reads = sum(isinstance(node, Name) and node.symbol is environment for node in indexed)
        return reads != self._index.reads.get(environment, 0)

    def of(self, node: Expr) -> Value:
        if isinstance(node, Const | Function | Table):
            return node
        key = node.symbol if isinstance(node, Name) else node
        if key not in self._known:
            self._known[key] = UNKNOWN  # what a value that depends on itself comes to
            self._known[key] = self._evaluate(node, self.of)
        return self._known[key]

    def _of_each(self, nodes: list[Expr]) -> list[Value]:
        """Not `map`: recursing through a function written in C can overflow the system's stack."""
        return [self.of(node) for node in nodes]

    def given(self, node: Expr, bound: Mapping[Symbol, Value]) -> Value:
        """The value of an expression when some variables have the values in `bound`."""
        if isinstance(node, Name) and node.symbol in bound:
            return bound[node.symbol]
        if isinstance(node, nodes.Unary | nodes.Binary):
            return self._evaluate(node, lambda operand: self.given(operand, bound))
        return self.of(node)

    def truth(self, node: Expr) -> bool | None:
        """Whether a condition always holds, never does, or may do either."""
        if isinstance(node, nodes.Logic) and self.truth(node.args[1]) is (node.op == "or"):
            return node.op == "or"
        value = self.of(node)
        if _is_false(value):
            return False
        return True if isinstance(value, Const) or self._is_always_there(node) else None

    def callers(self, function: Function) -> list[Call] | None:
        """Every call of a function, or None if it can be called in a way that cannot be seen."""
        index = self._index
        symbol = index.home_of(function).name
        if not isinstance(symbol, Symbol) or len(index.stores[symbol]) > 1:
            return None
        if not symbol.local and (symbol.name in CALLBACKS or self.uses_environment):
            return None
        calls = index.calls.get(symbol, [])
        return calls if len(calls) == index.reads.get(symbol) else None

    def _is_always_there(self, node: Expr) -> bool:
        """Whether this is one of the game's own names, and not an alias that may still be nil."""
        root = node.args[0] if isinstance(node, Index) else node
        is_own = isinstance(root, Name) and root.symbol not in self._index.stores
        return is_own and isinstance(self.of(node), str) and self.of(root) in GLOBALS

    def _evaluate(self, node: Expr, of: Callable[[Expr], Value]) -> Value:
        """The value of one node, where `of` gives that of an operand."""
        if isinstance(node, Name):
            return self._variable(node.symbol)
        if isinstance(node, Index):
            return self._member(node)
        if isinstance(node, nodes.Logic):
            left = self.truth(node.args[0])
            return UNKNOWN if left is None else of(node.args[left == (node.op == "and")])
        if isinstance(node, nodes.Unary) and node.op == "not":
            holds = self.truth(node.args[0])
            return UNKNOWN if holds is None else Const(not holds)
        if isinstance(node, nodes.Unary) and node.op == "-":
            number = number_of(of(node.args[0]))
            return UNKNOWN if number is None else Const(-number)
        if isinstance(node, nodes.Binary):
            left_value, right_value = of(node.args[0]), of(node.args[1])
            if node.op in ("==", "~=") and _is_nil(right_value) and self.truth(node.args[0]):
                return Const(node.op == "~=")
            return _fold(node.op, left_value, right_value)
        if isinstance(node, Call) and len(node.args) == 2 and of(node.args[0]) == "type":
            return Const(b"nil") if _is_nil(of(node.args[1])) else UNKNOWN
        return UNKNOWN

    def _variable(self, symbol: Symbol) -> Value:
        """What all that assigns it agrees on; for a parameter, with what every caller passes."""
        index, name = self._index, symbol.name
        stores = index.stores.get(symbol, [])
        if symbol in index.parameters:
            function, position = index.parameters[symbol]
            passed = [nth(arguments(call), position) for call in self.callers(function) or ()]
            return _common_value(self._of_each((passed or [ANYTHING]) + stores), True)
        if name == "_ENV" and not symbol.local:
            return name
        if not all(_fails_while_nil(store, symbol) for store in stores) or symbol.local:
            value = _common_value(self._of_each(stores), symbol in index.initialized)
            may_differ = not symbol.local and self._env_may_be_written
            return UNKNOWN if may_differ and isinstance(value, Const | Absent) else value
        return self._unassigned_global(name)

    def _unassigned_global(self, name: str) -> Value:
        if name in GLOBALS:
            return name
        if self._env_may_be_written:
            is_set = self._stores(COMPUTED_KEY, "_ENV") or name.encode() in self._index.fields
            return UNKNOWN if is_set or name not in REPLACEMENTS else Absent(name)
        return Absent(name)

    def _stores(self, name: bytes | None, table: Value) -> list[Expr]:
        """What is assigned to this field of this table."""
        if name not in self._stores_by_table:
            self._stores_by_table[name] = {UNKNOWN: [ANYTHING]}  # while it depends on itself
            grouped: dict[Value, list[Expr]] = {}
            for owner, value in self._index.fields.get(name, ()):
                grouped.setdefault(self.of(owner), []).append(value)
            self._stores_by_table[name] = grouped
        return self._stores_by_table[name].get(table, [])

    def _member(self, node: Index) -> Value:
        table, name = self.of(node.args[0]), string_of(node.args[1])
        if name is None:
            return UNKNOWN
        if (table, name) not in self._known:
            self._known[table, name] = UNKNOWN
            self._known[table, name] = self._field(table, name)
        return self._known[table, name]

    def _field(self, table: Value, name: bytes) -> Value:
        """The value of `table.name`, where the table may be a library, a string or UNKNOWN."""
        text = name.decode("latin-1")
        if table == "_ENV":
            is_assigned = any(symbol.name == text for symbol in self._index.stores)
            return UNKNOWN if is_assigned else self._unassigned_global(text)
        if isinstance(table, Const) and isinstance(table.constant, bytes):
            table = "string"
        if isinstance(table, str) and table in LIBRARIES:
            full_name, own = f"{table}.{text}", self._stores(name, table)
            if full_name in PROVIDED:
                return UNKNOWN if own else full_name
            if own or self._stores(name, UNKNOWN) or self._stores(COMPUTED_KEY, table):
                return (
                    self.of(own[0]) if len(own) == 1 and isinstance(own[0], Function) else UNKNOWN
                )
            return Absent(full_name)
        if isinstance(table, Table):
            return self._own_field(table, name)
        if table is not None and not isinstance(table, Const):
            return UNKNOWN
        # Of an unknown object: a method of strings, or the script's only function of this name.
        stores = [value for _, value in self._index.fields.get(name, ())]
        if f"string.{text}" in PROVIDED:
            return UNKNOWN
        value = _common_value(self._of_each(stores), False) if stores else UNKNOWN
        return value if isinstance(value, Function) else UNKNOWN

    def _own_field(self, table: Table, name: bytes) -> Value:
        """The same for a table that the script makes, allowing for writes through an alias."""
        own = self._stores(name, table)
        if not own:
            return UNKNOWN
        in_constructor = self._index.home_of(own[0]).table is table
        value = _common_value(self._of_each(own + self._stores(name, UNKNOWN)), in_constructor)
        if isinstance(value, Absent) and value.name not in REPLACEMENTS:
            return UNKNOWN
        if isinstance(value, Const):
            # A switch that is off seldom changes through a computed key of an unknown table.
            elsewhere = not _is_false(value) and self._stores(COMPUTED_KEY, UNKNOWN)
            return UNKNOWN if elsewhere or self._stores(COMPUTED_KEY, table) else value
        return value


def _fold(op: str, left: Value, right: Value) -> Value:
    if op in ("==", "~="):
        if isinstance(left, Const | Absent) and isinstance(right, Const | Absent):
            return Const((_identity(left) == _identity(right)) == (op == "=="))
        return UNKNOWN
    a, b = number_of(left), number_of(right)
    if a is None or b is None or op not in _OPERATORS or (b == 0 and op in ("/", "//", "%")):
        return UNKNOWN
    return Const(_OPERATORS[op](a, b)) if max(abs(a), abs(b)) < EXACT_INTEGERS else UNKNOWN
