"""What Lua's own functions give, touch and can raise. The game's are in `game_calls.py`."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, TypeGuard

from stormgen.lua.nodes import Call, Expr, Name
from stormgen.optimize.analysis.heap import Heap
from stormgen.optimize.analysis.values import (
    ANY_FLOAT, ANY_INT, ANY_NUMBER, ANY_STRING, BOOLEAN, BUILTINS, CODE, FLOAT, FUNCTION,
    GMATCH_STEP, INT, IPAIRS_STEP, KINDS, LIBRARY, NIL, NONE, NUMBER, OBJECTS, STRING, TABLE,
    UNKNOWN, Constants, Row, count_of, item, only, union,
)  # fmt: skip

_ANY, _TEXT = KINDS & ~NONE, STRING | NUMBER
_MISSING = NIL | NONE
_CAPTURES = ANY_STRING | ANY_INT | NONE


class Signature(NamedTuple):
    results: Row
    safe: tuple[int, ...] | None = None  # kinds of arguments with which it raises no error


def _one(value: int, *safe: int) -> Signature:
    return Signature([value, NONE], safe or None)


_SIGNATURES = {
    **{
        f"math.{name}": _one(ANY_FLOAT, NUMBER)
        for name in ("acos", "asin", "cos", "deg", "exp", "rad", "sin", "sqrt", "tan")
    },
    **{f"math.{name}": _one(ANY_FLOAT, NUMBER, NUMBER | _MISSING) for name in ("atan", "log")},
    **{f"math.{name}": _one(ANY_NUMBER, NUMBER) for name in ("abs", "ceil", "floor")},
    "math.fmod": _one(ANY_NUMBER, FLOAT, NUMBER),
    "math.modf": Signature([ANY_NUMBER, ANY_NUMBER, NONE], (NUMBER,)),
    "math.random": _one(ANY_NUMBER),
    "math.randomseed": Signature([NONE]),
    "math.tointeger": _one(ANY_INT | NIL, _ANY),
    "math.type": _one(ANY_STRING | NIL, _ANY),
    "math.ult": _one(BOOLEAN, INT, INT),
    **{f"string.{name}": _one(ANY_STRING, _TEXT) for name in ("lower", "reverse", "upper")},
    **{f"string.{name}": _one(ANY_STRING) for name in ("char", "dump", "format", "pack", "rep")},
    "string.byte": Signature([ANY_INT | NONE], (_TEXT, INT | _MISSING, INT | _MISSING)),
    "string.find": Signature([ANY_INT | NIL, _CAPTURES]),
    "string.gmatch": _one(LIBRARY[GMATCH_STEP]),
    "string.gsub": Signature([ANY_STRING, ANY_INT, NONE]),
    "string.len": _one(ANY_INT, _TEXT),
    "string.match": Signature([ANY_STRING | ANY_INT | NIL, _CAPTURES]),
    "string.packsize": _one(ANY_INT),
    "string.sub": _one(ANY_STRING, _TEXT, INT, INT | _MISSING),
    "string.unpack": Signature([ANY_NUMBER | STRING, ANY_NUMBER | STRING | NONE]),
    "table.concat": _one(ANY_STRING),
    "table.insert": Signature([NONE], (TABLE, _ANY, NONE)),
    "table.sort": Signature([NONE]),
    "tonumber": _one(ANY_NUMBER | NIL, _ANY, _MISSING),
    "tostring": _one(ANY_STRING, _ANY),
    "type": _one(ANY_STRING, _ANY),
    "pairs": Signature([], (TABLE,)),
    "ipairs": Signature([], (TABLE,)),
    "table.unpack": Signature([], (TABLE, INT | _MISSING, _MISSING)),
    GMATCH_STEP: Signature([_CAPTURES]),
}
_EXACT: dict[str, Callable[..., int | float]] = {
    "math.abs": abs,
    "math.ceil": math.ceil,
    "math.floor": math.floor,
    "math.max": max,
    "math.min": min,
    "math.rad": lambda degrees: degrees * (math.pi / 180),
    "math.deg": lambda radians: radians * (180 / math.pi),
    "math.sqrt": lambda square: math.sqrt(square) if square >= 0 else math.nan,
}
_TYPES = {NIL: b"nil", BOOLEAN: b"boolean", NUMBER: b"number", STRING: b"string", TABLE: b"table"}

READ_TABLES = frozenset(("next", IPAIRS_STEP, "string.gsub", "table.concat", "table.unpack"))
WRITE_TABLES = frozenset(("table.insert", "table.move", "table.remove", "table.sort"))
KEEP_STATE = frozenset(("math.random", "math.randomseed", GMATCH_STEP))
MAKE_OBJECTS = frozenset(("table.pack", "string.gmatch"))
_MEASURE = frozenset(f"table.{name}" for name in ("concat", "insert", "remove", "sort", "unpack"))


def is_call_of(node: Expr, *names: str) -> TypeGuard[Call]:
    """Whether it calls one of these functions by a plain name, and so not as a method."""
    callee = node.args[0] if isinstance(node, Call) else None
    return isinstance(callee, Name) and any(callee.value == LIBRARY[name] for name in names)


def results(name: str, given: Row, node: Expr, heap: Heap, call: Callable[[int, Row], Row]) -> Row:
    """What a library function gives. It acts on `heap`, and makes its own calls through `call`."""
    constants = heap.program.constants
    first, count = item(given, 0), count_of(given)
    if name == UNKNOWN:
        heap.shows_floats |= bool(union(given) & (FLOAT | TABLE | FUNCTION))
        if node is heap.program.unknown_call:  # once is enough for all of them
            heap.lose_track()
        anything = heap.escape(union(given))
        heap.escape(union(call(anything & ~BUILTINS, [anything | NONE])))
        return [anything | NONE]
    if name.startswith(("string.", "tostring")):
        heap.shows_floats |= bool(union(given) & FLOAT)
    if name in _EXACT and count and (count == 1 or name in ("math.max", "math.min")):
        numbers = [constants.known.get(value) for value in given[:-1]]
        if all(type(number) in (int, float) and -1e15 < number < 1e15 for number in numbers):  # type: ignore[operator]
            exact = _EXACT[name](numbers) if name[5] == "m" else _EXACT[name](numbers[0])
            return [constants.value(exact), NONE]
    if name in ("math.max", "math.min"):
        return [union(given) & ~NONE, NONE]
    if name == "math.abs" or (name in ("math.floor", "math.ceil") and only(first, INT)):
        return [(NUMBER if first & STRING else first & NUMBER) | CODE if first else 0, NONE]
    if name == "type":
        for kind, text in _TYPES.items():
            if only(first, kind):
                return [first and constants.value(text), NONE]
    if name in ("tostring", "string.format"):
        heap.compared |= union(given) & OBJECTS
    if name == "string.gsub":
        found = heap.load(item(given, 2) & ~STRING, ANY_STRING | ANY_INT)
        found |= call(item(given, 2), [_CAPTURES])[0]
        heap.shows_floats |= bool(found & FLOAT)
    if name.startswith("table.") or name in ("pairs", "ipairs", "next", IPAIRS_STEP):
        row = _table_results(name, given, node, heap, call)
        if row:
            return row
    return _SIGNATURES[name].results


def _table_results(
    name: str, given: Row, node: Expr, heap: Heap, call: Callable[[int, Row], Row]
) -> Row | None:
    table = item(given, 0)
    if name == "pairs":
        return [LIBRARY["next"], table, NIL, NONE]
    if name == "ipairs":
        return [LIBRARY[IPAIRS_STEP], table, heap.program.constants.value(0), NONE]
    if name == "next":
        keys, values = heap.traverse(table)
        return [keys | NIL, values & ~NIL | NONE, NONE]
    if name == "table.pack":
        table = heap.new_table(node)
        heap.store(table, ANY_INT, union(given) & ~NONE)
        heap.store(table, heap.program.constants.value(b"n"), ANY_INT)
        return [table, NONE]
    items = heap.measure(table) if name in _MEASURE else heap.load(table, ANY_INT)
    if name == "table.concat":
        heap.shows_floats |= bool((items | item(given, 1)) & FLOAT)
    if name == IPAIRS_STEP:
        return [ANY_INT | NIL, items & ~NIL | NONE, NONE]
    if name == "table.unpack":
        return [items | NONE]
    if name == "table.move":
        table = item(given, 4) & ~NIL | (table if item(given, 4) & NIL else 0)
    if name == "table.insert":
        count = count_of(given)
        items = item(given, 1) if count == 2 else items | item(given, 1) | item(given, 2)
    if name == "table.sort":
        call(item(given, 1), [items, items, NONE])
    if name in WRITE_TABLES:
        inserts_nil = name == "table.insert" and count_of(given) != 2 and item(given, 2) & NIL
        heap.store(table, ANY_INT, items, dense=not (inserts_nil or name == "table.move"))
    return {"table.remove": [items, NONE], "table.move": [table, NONE]}.get(name)


def raises(name: str, given: Row, constants: Constants) -> bool:
    """Whether one of Lua's own functions can raise an error with these arguments."""
    if name in ("math.max", "math.min"):
        return bool(given[0] & NONE) or not only(union(given), NUMBER | NONE)
    safe = _SIGNATURES[name].safe if name in _SIGNATURES else None
    pattern = constants.known.get(given[0]) if name == "string.format" else None
    if isinstance(pattern, bytes):
        fields = re.findall(rb"%(%|[-+ 0]?\d{0,2}(?:\.\d{0,2})?[dfgei]|s|)", pattern)
        takes = {b"d": INT, b"i": INT, b"s": _ANY, b"": 0}
        safe = (STRING, *(takes.get(field[-1:], NUMBER) for field in fields if field != b"%"))
    return safe is None or not all(
        only(given[min(position, len(given) - 1)], kinds) for position, kinds in enumerate(safe)
    )
