"""What tables may hold. All the tables that one constructor makes count as one site."""

from collections.abc import Iterable, Iterator

from stormgen.base.game import API, GLOBALS, STANDARD
from stormgen.lua.nodes import Expr, Stmt
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import (
    ANY_INT, ANY_STRING, ANY_UNKNOWN, BIT, BOOLEAN, CODE, ENVIRONMENT, FALSY, FIRST_FREE_BIT,
    FUNCTION, LIBRARY_TABLES, NIL, NUMBER, OBJECTS, STRING, TABLE, UNKNOWN, bits, only, union,
)  # fmt: skip
from stormgen.optimize.analysis.worklist import ValueSet, Worklist

Key = int | float | bytes
OTHER = BOOLEAN | TABLE | FUNCTION
ANY_KEY = NUMBER | STRING | OTHER
_MOST_SITES = 600  # more than a script that fits the game has; the rest count as one
_GROUPS = (NUMBER, STRING, OTHER)  # keys of different groups are never equal

_MEMBERS: dict[str, dict[bytes, str]] = {name: {} for name in LIBRARY_TABLES}
_MEMBERS[ENVIRONMENT] = {name.encode(): name for name in sorted(GLOBALS)}
for _name in (*STANDARD, *API):
    if "." in _name:
        _MEMBERS[_name.partition(".")[0]][_name.partition(".")[2].encode()] = _name


def group_of(key: Key) -> int:
    return STRING if isinstance(key, bytes) else NUMBER


class Site:
    def __init__(self, library: str = "") -> None:
        self.members = _MEMBERS.get(library, {})  # what the game put in it
        self.fields: dict[Key, ValueSet] = {}
        self.unplaced = {group: ValueSet() for group in _GROUPS}  # stored under keys not known
        self.everything = {group: ValueSet() for group in _GROUPS}
        self.keys = ValueSet(ANY_STRING if library else 0)
        self.given: set[Key] = set()  # keys that its constructor always fills
        self.read: set[Key] = set()
        self.written: set[Key] = set()
        self.is_mixed = False  # it stands for several constructors
        self.is_changed = bool(library)  # after its constructor
        self.computed = 0  # the groups of keys that are used other than as literals
        self.read_any = 0  # and those read, or written, under keys not known
        self.written_any = 0
        self.is_measured = False  # by `#`, or by a function that uses the length
        self.is_traversed = False  # by `next`
        self.hole_makers: set[Stmt] = set()  # those that may leave its list with a gap

    def shows_layout(self, apart_from: Iterable[Stmt] = ()) -> bool:
        """Whether the script can tell how Lua has split it into an array and a hash table.

        The length of a list with holes depends on that, and so does the order in which `next`
        gives numbers. The split depends on every key that was ever stored, and on their order.
        The stores that it is asked `apart_from` are known to leave no hole.
        """
        if self.is_traversed and self.keys.value & NUMBER and self.keys.value & (STRING | OTHER):
            return True
        return (self.is_measured or self.is_traversed) and not self.hole_makers <= {*apart_from}

    def is_read(self, key: Key) -> bool:
        return key in self.read or bool(self.read_any & group_of(key))

    def is_written(self, key: Key) -> bool:
        return key in self.written or bool(self.written_any & group_of(key))


class Heap:
    def __init__(self, program: Program, work: Worklist) -> None:
        self.program = program
        self.work = work
        self.sites = {BIT[name]: Site(name) for name in LIBRARY_TABLES}
        self.sites[BIT[UNKNOWN]] = Site()
        self.sites[BIT[UNKNOWN]].computed = ANY_KEY
        self.mask = self._of_the_game = sum(self.sites)
        self._escaped = ValueSet()  # the objects that a function which we do not know may hold
        self.shows_floats = False  # whether one may become text, where the sign of a NaN shows
        self.bit_of: dict[Expr, int] = {}  # for constructors and function literals
        self.told_apart = 0  # those that may be compared with another made by the same code
        self._rest = Expr([])  # stands for the constructors past the limit
        self.compared = 0  # the objects whose identity the script can observe

    def bit(self, node: Expr) -> int:
        return self.bit_of.setdefault(node, FIRST_FREE_BIT << len(self.bit_of))

    def new_table(self, node: Expr) -> int:
        is_late = len(self.sites) > _MOST_SITES and node not in self.bit_of
        bit = self.bit(self._rest if is_late else node)
        if bit not in self.sites:
            site = self.sites[bit] = Site()
            site.is_mixed = site.is_changed = is_late
            site.computed = ANY_KEY if is_late else 0
            self.mask |= bit
        return bit | TABLE

    def sites_of(self, value: int) -> Iterator[Site]:
        for bit in bits(value & self.mask):
            yield self.sites[bit]

    def indexed(self, value: int) -> int:
        """The tables that indexing the value looks in: a string's are the string library."""
        return (value | BIT["string"] if value & STRING else value) & self.mask

    def key(self, value: int) -> Key | None:
        constant = self.program.constants.known.get(value & ~NIL)
        return None if isinstance(constant, bool) else constant

    def may_be_unknown(self, table: int, key: Key) -> bool:
        """Whether one of the game's tables may hold something there that we have not heard of."""
        name = key.decode("latin-1") if isinstance(key, bytes) else None
        if table & BIT[ENVIRONMENT] and name in self.program.unknown_globals:
            return True
        libraries = table & self._of_the_game & ~BIT[ENVIRONMENT]
        return any(key not in site.members for site in self.sites_of(libraries))

    def shows_layout(self, table: int) -> bool:
        return any(site.shows_layout() for site in self.sites_of(table))

    def measure(self, table: int) -> int:
        """Note that the script uses the length, and give what the items may be."""
        for site in self.sites_of(table):
            site.is_measured = True
        return self.load(table & ~STRING, ANY_INT)

    def traverse(self, table: int) -> tuple[int, int]:
        """Note that the script goes through all of it, and give the keys and values."""
        for site in self.sites_of(table):
            site.is_traversed = True
        keys = union(self.work.get(site.keys) for site in self.sites_of(table))
        return keys, self.load(table & ~STRING, ANY_KEY | CODE)

    def escape(self, value: int) -> int:
        """Give a value to a function that we do not know, and get all that such a one may have."""
        self.work.put(self._escaped, value & -FIRST_FREE_BIT)
        return ANY_UNKNOWN | self.work.get(self._escaped)

    def escaped(self) -> int:
        """The objects that such a function can reach, once the analysis is over."""
        return self._escaped.value

    def lose_track(self) -> None:
        """Such a function may do anything with all that it can reach, except change the library."""
        tables = self.work.get(self._escaped)
        anything = self.escape(union(self.traverse(tables)))
        self.store(tables, anything, anything)

    def _field(self, site: Site, key: Key) -> ValueSet:
        values = site.fields.get(key)
        if values is None:
            member = site.members.get(key) if isinstance(key, bytes) else None
            start = self.program.library_value(member) if member else 0
            values = site.fields[key] = ValueSet(start)
            if member:
                site.given.add(key)
        return values

    def load(self, table: int, key_value: int, literal: bool = False) -> int:
        """What `table[key]` may give. A `literal` key is one that a pass could respell."""
        get = self.work.get
        key = self.key(key_value)
        result = key_value & NIL
        if table & self._of_the_game and self.may_be_unknown(table, b"" if key is None else key):
            result |= ANY_UNKNOWN
        self.compared |= key_value & OBJECTS
        for site in self.sites_of(self.indexed(table)):
            if not literal:
                site.computed |= key_value & ANY_KEY
            if key is not None:
                site.read.add(key)
                result |= get(self._field(site, key)) | get(site.unplaced[group_of(key)])
                if key not in site.given:
                    result |= NIL
                continue
            site.read_any |= key_value & ANY_KEY
            result |= NIL
            for group in _GROUPS:
                if key_value & group:
                    result |= get(site.everything[group])
            for member in site.members.values() if key_value & STRING else ():
                result |= self.program.library_value(member)
        return result

    def store(
        self, table: int, key_value: int, value: int,
        literal: bool = False, new: bool = False, dense: bool = False,
    ) -> None:  # fmt: skip
        """`table[key] = value`. It is `new` in a constructor, and `dense` if it is sure to leave
        no hole, as with a constructor's next item or `table.remove`."""
        put = self.work.put
        self.tell_apart(key_value)
        key = self.key(key_value)
        self.compared |= key_value & OBJECTS
        for site in self.sites_of(table):
            site.is_changed |= not new
            put(site.keys, key_value & ~NIL)
            if key_value & NUMBER and not dense:
                site.hole_makers.add(self.work.current)
            if not literal:
                site.computed |= key_value & ANY_KEY
            if key is not None:
                site.written.add(key)
                put(self._field(site, key), value)
                put(site.everything[group_of(key)], value)
                continue
            site.written_any |= key_value & ANY_KEY
            for group in _GROUPS:
                if key_value & group:
                    put(site.unplaced[group], value)
                    put(site.everything[group], value)

    def tell_apart(self, value: int) -> None:
        """A set that mixes functions with other kinds is taken for a loss of precision."""
        if value & FUNCTION and only(value, FUNCTION | FALSY):
            self.told_apart |= value & OBJECTS
