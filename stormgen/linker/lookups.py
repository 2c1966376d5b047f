"""Which of a program's definitions it can get at through a computed key or `pairs`.

This is a points-to analysis: it finds the tables and functions that each variable and field may
hold, whatever the order of the statements. It tells fields apart by name, even where a loop copies
them, so copying a class is no use of its methods. A function is analysed once it may be called.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from stormgen.base.game import CALLBACKS
from stormgen.lua import nodes
from stormgen.lua.nodes import Assign, Block, Call, Expr, Function, GenericFor, Index, Name, Symbol
from stormgen.lua.queries import arguments, number_of, spreads, string_of, symbols_of
from stormgen.lua.walk import deep_recursion, expressions, statements, subexpressions


class Definition(NamedTuple):
    """A function, or another value that is stored under one of the names being traced."""

    line: int
    name: bytes  # of the field or global that it is given to as it is made, if any
    is_function: bool


class Lookups(NamedTuple):
    """What the code on each line may do to definitions."""

    looked_up: dict[int, set[Definition]]  # read through a computed key or `pairs`, not to copy
    called: dict[int, set[Definition]]
    counted: dict[int, set[Definition]]  # passed by a loop that takes no notice of the values

    def outside(self, lines: Container[int]) -> list[set[Definition]]:
        """Each of the three for all other lines together."""
        return [
            {each for line, found in by_line.items() if line not in lines for each in found}
            for by_line in self
        ]


def trace_lookups(chunk: Function, names: Collection[bytes]) -> Lookups:
    """Trace every function of the program, and other values that are stored under these names."""
    with deep_recursion():
        return _Analysis(names).run(chunk)


def name_of(target: Expr) -> bytes | None:
    """The name of a variable, of a field, or of a key in a constructor."""
    if isinstance(target, Name):
        return target.symbol.name.encode()
    return string_of(target.args[1] if isinstance(target, Index) else target)


class _Key(Enum):
    """Stands for a key that is not a string literal."""

    NUMBER = "some number"
    ANY = "anything"


# A table is the node that makes it, and a function its own node. A string is one of Lua's own
# tables or functions. A Definition stands for a value that is neither, or in a field beside it.
_Value = Expr | str | Definition
_Values = set[_Value]

_GLOBALS = "_ENV"
_LIST_STEP = "the iterator of ipairs"
_TABLE_FUNCTIONS = ("insert", "move", "pack", "remove", "sort", "unpack")
_NOT_NUMERIC = ("..", "==", "~=", "<", ">", "<=", ">=", "and", "or", "not")


class _Analysis:
    """Goes over the program until nothing more is found."""

    def __init__(self, names: Collection[bytes]) -> None:
        self._names = names
        self._fields: defaultdict[_Value, dict[bytes | _Key, _Values]] = defaultdict(dict)
        self._locals: defaultdict[Symbol, _Values] = defaultdict(set)
        self._results: defaultdict[Function, _Values] = defaultdict(set)
        self._varargs: defaultdict[Function, _Values] = defaultdict(set)
        self._counters: set[Symbol] = set()  # the variables of numeric loops
        # By the variable that holds a loop's key: the tables whose keys it takes.
        self._iterated: dict[Symbol, _Values] = {}
        self._copying: set[Symbol] = set()  # those of the variables whose loops only copy
        self._function_names: dict[Expr, bytes] = {}
        self._looked_up: defaultdict[int, _Values] = defaultdict(set)
        self._called: defaultdict[int, _Values] = defaultdict(set)
        self._counted: defaultdict[int, _Values] = defaultdict(set)
        self._visited: set[Function] = set()  # in this pass over the program
        self._has_grown = True
        for name in ("pairs", "ipairs", "next", "table", _GLOBALS):
            self._store({_GLOBALS}, name.encode(), {name})
        for name in _TABLE_FUNCTIONS:
            self._store({"table"}, name.encode(), {name})

    def run(self, chunk: Function) -> Lookups:
        while self._has_grown:
            self._has_grown = False
            self._visited.clear()
            self._block(chunk.body, chunk)
            for name in CALLBACKS:
                self._enter(self._load({_GLOBALS}, name.encode()), [], spread=False)
        return Lookups(*map(self._definitions, (self._looked_up, self._called, self._counted)))

    def _definitions(self, by_line: dict[int, _Values]) -> dict[int, set[Definition]]:
        return {
            line: {value for value in values if isinstance(value, Definition)}
            | {
                Definition(value.line, self._function_names.get(value, b""), True)
                for value in values
                if isinstance(value, Function)
            }
            for line, values in by_line.items()
        }

    def _grow(self, holder: _Values, values: _Values) -> None:
        if not values <= holder:
            holder |= values
            self._has_grown = True

    def _store(self, tables: _Values, key: bytes | _Key, values: _Values) -> None:
        for table in [*tables] if values else ():
            if not isinstance(table, Function | Definition):
                self._grow(self._fields[table].setdefault(key, set()), values)

    def _load(self, tables: _Values, key: bytes | _Key) -> _Values:
        found: _Values = set()
        for fields in (self._fields[table] for table in tables if table in self._fields):
            for each in fields if key is _Key.ANY else (key, _Key.ANY):
                found.update(fields.get(each, ()))
        return found

    def _key(self, node: Expr) -> bytes | _Key:
        is_number = (
            isinstance(node, nodes.NoKey)
            or number_of(node) is not None
            or (isinstance(node, nodes.Operation) and node.op not in _NOT_NUMERIC)
            or (isinstance(node, Name) and node.symbol in self._counters)
        )
        return _Key.NUMBER if is_number else string_of(node) or _Key.ANY

    def _block(self, block: Block, function: Function) -> None:
        for stmt in block:
            values = [self._value(node, function) for node in stmt.exprs]
            if isinstance(stmt, GenericFor):
                self._loop(stmt, values)
            elif isinstance(stmt, nodes.NumericFor):
                self._counters.update(symbols_of(stmt.targets))
            elif isinstance(stmt, nodes.Return):
                self._grow(self._results[function], set().union(*values))
            else:
                for index, target in enumerate(stmt.targets):
                    if index < len(values) or spreads(stmt.exprs):
                        last = min(index, len(values) - 1)
                        self._assign(target, stmt.exprs[last], values[last], function)
            for inner in stmt.blocks:
                self._block(inner, function)

    def _assign(self, target: Expr, source: Expr, values: _Values, function: Function) -> None:
        if isinstance(target, Index):
            tables = self._value(target.args[0], function)
            self._set_field(tables, target.args[1], source, values, function)
        elif isinstance(target, Name) and target.symbol.local:
            self._grow(self._locals[target.symbol], values)
        elif name := name_of(target):
            self._store({_GLOBALS}, name, self._named(name, source, values))

    def _named(self, name: bytes, source: Expr, values: _Values) -> _Values:
        """The values of `source`, as it is stored under this name."""
        if isinstance(source, Function):
            self._function_names[source] = name
        elif name in self._names:
            return values | {Definition(source.line, name, False)}
        return values

    def _set_field(
        self, tables: _Values, key: Expr, source: Expr, values: _Values, function: Function
    ) -> None:
        slot = self._key(key)
        if isinstance(slot, bytes):
            self._store(tables, slot, self._named(slot, source, values))
        elif isinstance(key, Name) and key.symbol in self._iterated:
            self._copy(self._iterated[key.symbol], tables, values)
        else:  # a key may be a table or a function too, which `pairs` then gives
            keys = self._value(key, function)
            self._store(tables, slot, values | keys if slot is _Key.ANY else values)

    def _copy(self, originals: _Values, tables: _Values, values: _Values) -> None:
        """`to[key] = value`, with a key of one of the originals: a value keeps the name it had."""
        by_name: defaultdict[bytes | _Key, _Values] = defaultdict(set)
        for table in tables | originals:
            for name, held in self._fields.get(table, {}).items():
                by_name[name] |= held
        by_name[_Key.ANY] |= values.difference(*by_name.values())
        for name, held in by_name.items():
            self._store(tables, name, held & values)

    def _loop(self, loop: GenericFor, given: list[_Values]) -> None:
        """All that a call returns is one set, so an iterator and its state may come mixed."""
        iterators, state = given[0], given[min(1, len(given) - 1)]
        key, *others = variables = symbols_of(loop.targets)
        results = self._call_back(iterators, set().union(*given), loop.line)
        if _LIST_STEP in iterators:
            results |= self._look_up(state, _Key.NUMBER, loop.line)
        if "next" in iterators:
            self._iterated[key] = state
            found = self._load(state, _Key.ANY)
            results |= found
            if _only_copies(loop):
                self._copying.add(key)
            else:
                self._looked_up[loop.line] |= found
                if set(others).isdisjoint(symbols_of(expressions(loop.blocks[0]))):
                    self._counted[loop.line] |= found
        for variable in variables:
            self._grow(self._locals[variable], results)

    def _look_up(self, tables: _Values, key: _Key, line: int) -> _Values:
        found = self._load(tables, key)
        self._looked_up[line] |= found
        return found

    def _value(self, node: Expr, function: Function) -> _Values:
        """What an expression may give. The set must not be changed."""
        if isinstance(node, Name):
            if node.symbol.local:
                return self._locals[node.symbol]
            return self._load({_GLOBALS}, node.symbol.name.encode())
        if isinstance(node, Index):
            return self._index(self._value(node.args[0], function), node, function)
        if isinstance(node, Call):
            return self._call(node, function)
        if isinstance(node, nodes.Table):
            for key, source in zip(node.args[::2], node.args[1::2], strict=True):
                self._set_field({node}, key, source, self._value(source, function), function)
        if isinstance(node, nodes.Table | Function):
            return {node}
        if isinstance(node, nodes.Vararg):
            return self._varargs[function]
        operands = [self._value(operand, function) for operand in node.args]
        return operands[0] | operands[1] if isinstance(node, nodes.Logic) else set()

    def _index(self, tables: _Values, node: Index, function: Function) -> _Values:
        key = node.args[1]
        self._value(key, function)  # for the calls in it
        slot = self._key(key)
        is_copy = isinstance(key, Name) and key.symbol in self._copying
        if isinstance(slot, bytes) or isinstance(key, nodes.Const) or is_copy:
            return self._load(tables, slot)
        return self._look_up(tables, slot, node.line)

    def _call(self, call: Call, function: Function) -> _Values:
        callee = call.args[0]
        given = [self._value(node, function) for node in arguments(call)]
        if call.method and isinstance(callee, Index):
            callees = self._index(given[0], callee, function)
        else:
            callees = self._value(callee, function)
        self._called[call.line] |= callees
        results = self._enter(callees, given, spreads(call.args[1:]))
        for name in [each for each in callees if isinstance(each, str)]:
            results |= self._library_call(name, given, call) if given else set()
        if name_of(callee) == b"gsub" and given:  # its replacement may be a table or a function
            self._look_up(given[-1], _Key.ANY, call.line)
            self._call_back(given[-1], set(), call.line)
        return results

    def _enter(self, callees: Iterable[_Value], given: Sequence[_Values], spread: bool) -> _Values:
        """Pass arguments to those of the callees that the script defines, and give the results."""
        results: _Values = set()
        for callee in [each for each in callees if isinstance(each, Function)]:
            padding = [*given[-1:]] * (len(callee.params) + 1) if spread else []
            for index, values in enumerate([*given, *padding]):
                if index < len(callee.params):
                    self._grow(self._locals[callee.params[index].symbol], values)
                else:
                    self._grow(self._varargs[callee], values)
            if callee not in self._visited:
                self._visited.add(callee)
                self._block(callee.body, callee)
            results |= self._results[callee]
        return results

    def _call_back(self, callees: _Values, argument: _Values, line: int) -> _Values:
        """A call that Lua makes, in which any argument may be any of these values."""
        self._called[line] |= callees
        return self._enter(callees, [argument], spread=True)

    def _library_call(self, name: str, given: list[_Values], call: Call) -> _Values:
        """What one of Lua's own functions gives. Only those that handle tables matter here."""
        first = {value for value in given[0] if not isinstance(value, Function)}
        last, line = given[-1], call.line
        match name:
            case "pairs":
                return first | {"next"}
            case "ipairs":
                return first | {_LIST_STEP}
            case "next":
                return self._look_up(first, _Key.ANY, line)
            case "remove" | "unpack":
                return self._look_up(first, _Key.NUMBER, line)
            case "insert":
                self._store(first, _Key.NUMBER, last)
            case "move":
                self._store(last, _Key.NUMBER, self._load(first, _Key.NUMBER))
                return first | last
            case "sort":
                self._call_back(last, self._load(first, _Key.NUMBER), line)
            case "pack":
                self._store({call}, _Key.NUMBER, set().union(*given))
                return {call}
        return set()


def _only_copies(loop: GenericFor) -> bool:
    """Whether all that a loop over `key, value` does is `to[key] = value`, on some conditions."""
    key = symbols_of(loop.targets)[:1]
    body = statements(loop.blocks[0])
    targets = [target for stmt in body if isinstance(stmt, Assign) for target in stmt.targets]
    values = [value for stmt in body if stmt.targets for value in stmt.exprs]
    return (
        bool(targets)
        and all(isinstance(stmt, Assign | nodes.If | nodes.Local | nodes.Labelled) for stmt in body)
        and all(isinstance(each, Index) and symbols_of(each.args[1:]) == key for each in targets)
        and not any(isinstance(node, Call | nodes.Binary) for node in subexpressions(values))
    )
