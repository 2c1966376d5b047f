"""What evaluating something reads and changes, as one integer. Union is `|`.

Each variable and each field has two bits: the lower for any use, the upper for a change. The game
is one more such thing. A call that it can see changes it, and anything that may raise an error, or
never end, uses it. So errors keep their place among the game's calls, and only among those.
"""

from collections.abc import Iterable

from stormgen.base.game import API
from stormgen.lua.nodes import (
    Assign, Binary, Call, Const, Expr, Function, GenericFor, Goto, Index, Name, NoKey, NumericFor,
    Repeat, Stmt, Symbol, Table, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import arguments, spreads
from stormgen.lua.walk import statements
from stormgen.optimize.analysis import game_calls, library
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.heap import Heap, Key, Site
from stormgen.optimize.analysis.operators import binary_raises, unary_raises
from stormgen.optimize.analysis.program import Builtin
from stormgen.optimize.analysis.values import (
    ANYTHING, BUILTINS, FLOAT, FUNCTION, NAME_OF_BIT, NIL, NONE, NUMBER, STRING, TABLE, TABLE_STEPS,
    UNKNOWN, Row, bits, only, union,
)  # fmt: skip

RAISES, GAME = 1, 3
CREATES = 4  # it makes a table or a function that can be told from another made the same way
LEAVES = 8  # a statement that may jump out of its block
_MOST_FIELDS = 100  # a table with more counts as one thing
_MOST_BITS = 8_000  # and so does each table after these, as their memory grows with their square


def changing(effect: int) -> int:
    """The effect of changing all that `effect` reads."""
    return effect | effect << 1


class Effects:
    def __init__(self, heap: Heap, calls: CallGraph, private: dict[Function, list[Symbol]]) -> None:
        self.heap = heap
        self.constants = heap.program.constants
        self._next = LEAVES << 1
        self._lower = RAISES  # a mask of every lower bit given out
        self._symbols: dict[Symbol, int] = {}
        self._fields: dict[Site, dict[Key | None, int]] = {}
        self._places: dict[tuple[int, Key | None], int] = {}
        self.summaries: dict[Function, int] = {}  # the effect of a call, without its temporaries
        for group in calls.groups[:-1]:
            summary = RAISES if group[0] in calls.recursive else 0
            self.summaries.update(dict.fromkeys(group, 0))
            for function in group:
                effect = union(map(self.of_head, statements(function.body)))
                summary |= effect & ~changing(union(map(self.variable, private[function])))
            self.summaries.update(dict.fromkeys(group, summary))

    def conflict(self, first: int, second: int) -> bool:
        """Whether the order of the two matters."""
        return bool((first >> 1 & second | second >> 1 & first) & self._lower)

    def changes(self, effect: int) -> bool:
        return bool(effect >> 1 & self._lower)

    def removable(self, effect: int) -> bool:
        return not (effect & RAISES or effect >> 1 & self._lower)

    def repeatable(self, effect: int) -> bool:
        """Whether evaluating it again at once gives the same, and does nothing more."""
        return not (effect & CREATES or effect >> 1 & self._lower)

    def pure(self, node: Expr) -> bool:
        """Whether nothing is lost if it is not evaluated."""
        return not node.args or self.removable(self.of(node))

    def _new_bit(self) -> int:
        bit = self._next
        self._next <<= 2
        self._lower |= bit
        return bit

    def variable(self, symbol: Symbol) -> int:
        """The effect of reading it."""
        bit = self._symbols.get(symbol)
        if bit is None:
            bit = self._symbols[symbol] = 0 if isinstance(symbol, Builtin) else self._new_bit()
        return bit

    def assigns(self, effect: int, symbol: Symbol) -> bool:
        return self.conflict(effect, self.variable(symbol))

    def _place(self, tables: int, key: Key | None = None) -> int:
        """The effect of reading this key, or any, of these tables."""
        tables &= self.heap.mask
        effect = self._places.get((tables, key))
        if effect is None:
            effect = 0
            for site in self.heap.sites_of(tables):
                if site not in self._fields:
                    is_full = self._next.bit_length() > _MOST_BITS
                    is_one = is_full or len(site.fields) > _MOST_FIELDS or site.shows_layout()
                    keys = () if is_one else site.fields
                    self._fields[site] = {each: self._new_bit() for each in (None, *keys)}
                fields = self._fields[site]
                effect |= fields[key] if key is not None and key in fields else sum(fields.values())
            self._places[tables, key] = effect
        return effect

    def of(self, node: Expr) -> int:
        if isinstance(node, Name):
            return self.variable(node.symbol)
        if isinstance(node, Const):
            return 0
        effect = self.own(node)
        for operand in node.args:
            effect |= self.of(operand)
        return effect

    def own(self, node: Expr) -> int:
        """The effect of the operation itself, once its operands are evaluated."""
        args = node.args
        if isinstance(node, Binary):
            return binary_raises(node.op, args[0].value, args[1].value, self.constants)
        if isinstance(node, Call):
            return self._call(node)
        if isinstance(node, Index):
            table = args[0].value
            effect = self._place(self.heap.indexed(table), self.heap.key(args[1].value))
            return effect if only(table, TABLE | STRING) else effect | RAISES
        if isinstance(node, Unary):
            measured = self._place(args[0].value) if node.op == "#" else 0
            return measured | unary_raises(node.op, args[0].value)
        if isinstance(node, Table):
            keys = [key for key in args[::2] if not isinstance(key, NoKey)]
            site = self.heap.sites.get(node.value ^ TABLE)
            is_value = site and not site.is_changed and not node.value & self.heap.compared
            return (0 if is_value else CREATES) | any(map(self._bad_key, keys))
        if isinstance(node, Name):
            return self.variable(node.symbol)
        return CREATES if isinstance(node, Function) else 0

    def _bad_key(self, key: Expr) -> bool:
        return bool(key.value & (NIL if isinstance(key, Const) else NIL | FLOAT))

    def store(self, target: Expr) -> int:
        """The effect of the assignment itself, once the target's operands are evaluated."""
        if isinstance(target, Name):
            return changing(self.variable(target.symbol))
        table, key = target.args
        effect = 3 * self._place(table.value, self.heap.key(key.value))
        return effect | (not only(table.value, TABLE) or self._bad_key(key))

    def of_all(self, nodes: Iterable[Expr]) -> int:
        effect = 0
        for node in nodes:
            effect |= self.of(node)
        return effect

    def of_places(self, stmt: Stmt) -> int:
        """The effect of evaluating the tables and keys that a statement assigns to."""
        return self.of_all([node for target in stmt.targets for node in target.args])

    def of_head(self, stmt: Stmt) -> int:
        """The effect of a statement without the blocks in it."""
        effect = self.of_all(stmt.exprs)
        for target in stmt.targets:
            effect |= self.store(target) | (self.of_all(target.args) if target.args else 0)
        return effect if isinstance(stmt, Assign) else effect | self.of_looping(stmt)

    def of_looping(self, stmt: Stmt) -> int:
        if isinstance(stmt, NumericFor):
            stalls = len(stmt.exprs) == 3 and not self.constants.known.get(stmt.exprs[2].value)
            return stalls or not all(only(bound.value, NUMBER) for bound in stmt.exprs)
        if isinstance(stmt, GenericFor):
            step = stmt.step
            if not step.args[0].value & ~TABLE_STEPS:
                plain = only(step.value, TABLE) and len(stmt.exprs) == 1
                return self._place(step.value) | (not plain)
            return GAME | changing(self._place(ANYTHING)) | self._call(step)
        return isinstance(stmt, (While, Repeat, Goto))

    def _call(self, node: Call) -> int:
        callee = node.args[0].value
        effect = 0 if only(callee, FUNCTION) else RAISES
        for function in node.callees:
            effect |= self.summaries.get(function, 0)
        if callee & BUILTINS:
            given = [each.value for each in arguments(node)]
            given.append(ANYTHING if spreads(node.args) else NONE)
            for bit in bits(callee & BUILTINS):
                effect |= self._builtin(NAME_OF_BIT[bit], given, node.callbacks)
        return effect

    def _builtin(self, name: str, given: Row, callbacks: int) -> int:
        if game_calls.is_query(name, given):
            return game_calls.may_fail(name, given, callbacks)
        if name == UNKNOWN:
            return GAME | changing(self._place(ANYTHING))
        if name in API or name in library.KEEP_STATE:
            return GAME
        effect = int(library.raises(name, given, self.constants))
        objects = union(given)
        if name in library.READ_TABLES:
            effect |= self._place(objects)
        elif name in library.WRITE_TABLES:
            effect |= changing(self._place(objects if name == "table.move" else given[0]))
        elif name in library.MAKE_OBJECTS:
            effect |= CREATES
        elif name in ("tostring", "string.format") and objects & (TABLE | FUNCTION):
            effect |= GAME  # an address depends on what was made before
        if name in ("table.sort", "string.gsub") and objects & BUILTINS:
            effect |= GAME | changing(self._place(ANYTHING))
        return effect
