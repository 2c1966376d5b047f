"""Which of a script's functions are used, as far as the names that its live code reads can tell."""

from collections import Counter
from collections.abc import Collection, Mapping

from stormgen.base.game import CALLBACKS
from stormgen.lint.index import ScriptIndex
from stormgen.lint.values import Values
from stormgen.lua.nodes import Call, Expr, Function, Index, Name, Symbol, Table
from stormgen.lua.queries import string_of

# What live code can read: a variable, a field of that name in a table that is not known, any part
# of a table, or the one function that a known table has in a field.
_Read = Symbol | bytes | Table | Function


class Usage:
    """A function is used once live code reads the variable or the field that holds it.

    `code` is the live expressions of each function. A method is not taken to be read by a name in
    `ambiguous`, nor while nothing reads the variable that holds its class.
    """

    def __init__(
        self,
        index: ScriptIndex,
        values: Values,
        code: Mapping[Function, list[Expr]],
        ambiguous: Collection[bytes] = (),
    ) -> None:
        self._index, self._values, self._ambiguous = index, values, ambiguous
        self._read: set[object] = set()
        self.functions = {index.chunk}
        self._only_written = _only_written(index, values)
        waiting: dict[object, list[Function]] = {}  # by what might make them used
        worklist = [index.chunk]
        for function in worklist:
            for node in code[function]:
                candidates = []
                if isinstance(node, Function):
                    candidates.append(node)
                    for key in self._keys(node):
                        waiting.setdefault(key, []).append(node)
                for read in self._reads(node):
                    self._read.add(read)
                    candidates += waiting.pop(read, ())
                for each in candidates:
                    if each not in self.functions and self._is_used(each):
                        self.functions.add(each)
                        worklist.append(each)

    def is_read(self, name: object) -> bool:
        """Whether live code, or the game, reads a variable or a field of this name."""
        if isinstance(name, Symbol) and not name.local and name not in self._read:
            return name.name in CALLBACKS or self._values.uses_environment
        return name in self._read

    def shared_names(self) -> set[bytes]:
        """The names of fields that hold a used function in more than one table."""
        homes = {self._index.home_of(function) for function in self.functions}
        owners = {(name, self._values.of(table) or table) for name, table in homes if table}
        counts = Counter(name for name, _ in owners if isinstance(name, bytes))
        return {name for name, count in counts.items() if count > 1}

    def _keys(self, function: Function) -> tuple[object, object, object, object]:
        """The function, its name, the table that holds it, and the name of that table."""
        name, holder = self._index.home_of(function)
        table = holder and self._values.of(holder)
        if not isinstance(table, Table):
            return function, name, None, None
        return function, name, table, self._index.home_of(table).name

    def _is_used(self, function: Function) -> bool:
        _, name, table, table_name = self._keys(function)
        if name is None or function in self._read or table in self._read:
            return True
        is_within_reach = not isinstance(table_name, Symbol) or self.is_read(table_name)
        return self.is_read(name) and is_within_reach and name not in self._ambiguous

    def _reads(self, node: Expr) -> list[_Read]:
        if isinstance(node, Name):
            return [] if node in self._only_written else [node.symbol]
        if isinstance(node, Index):
            table, name = self._values.of(node.args[0]), string_of(node.args[1])
            if not isinstance(table, Table):
                return [name] if name else []
            if name is None:
                return [table]
            value = self._values.of(node)
            return [value] if isinstance(value, Function) else [name]
        if isinstance(node, Call) and node.args[1:] and self._values.of(node.args[0]) == "pairs":
            table = self._values.of(node.args[1])
            return [table] if isinstance(table, Table) else []
        return []


def _only_written(index: ScriptIndex, values: Values) -> set[Expr]:
    """The mentions of a class that give nothing away: `C.new = ...`, and `C.__index = C`."""
    found = {target.args[0] for target in index.written}
    stores = index.fields.get(b"__index", ())
    found |= {value for table, value in stores if values.of(table) is values.of(value)}
    return {node for node in found if isinstance(values.of(node), Table)}
