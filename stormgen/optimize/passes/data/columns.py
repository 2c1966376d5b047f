"""The shortest decoder for a column of any values: numbers, strings, records, lists and maps."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isfinite

from stormgen.lua.grammar import is_name
from stormgen.lua.literals import literal
from stormgen.lua.nodes import Constant, Symbol
from stormgen.optimize.passes.data.decoders import (
    ATOM, LOGIC, PRODUCT, SUM, Decoder, Kit, joined, parted, repeated, smallest,
)  # fmt: skip
from stormgen.optimize.passes.data.formulas import (
    Column, Counting, as_fractions, divided_by, in_a_string, regular, wholes_are_integers,
)  # fmt: skip
from stormgen.optimize.passes.data.integers import bits_for, integers, palette
from stormgen.optimize.passes.data.stream import TOO_MANY
from stormgen.optimize.passes.data.values import Tabular, Value

_WIDEST_ROW, _WIDEST_RECORD = 16, 40
_LONGEST_HEADER, _LONGEST_STRIDE = 5, 8
_NEIGHBOURS = 4  # how far back in a row to look for a field that another is near to
_BITS_OF_A_FIELD = 90  # roughly what its decoder's text costs
_MOST_KINDS = 16
_MOST_REMADE = 200_000  # characters of a palette of tables, times its uses
_LONGEST_STRING = 20_000  # since joining it letter by letter takes quadratic time
_SHORT_DECIMALS = 6


def decoder_for(kit: Kit, column: Column, counter: Counting | None = None) -> Decoder:
    """`counter` is given if each turn of its loop makes one of the values."""
    kinds = set(map(type, column))
    options: list[Decoder] = []
    if len(column) > 1 and kinds <= {bool, int, float, bytes}:
        options += _by_formula(kit, column, counter)
    if kinds == {int}:
        return smallest([integers(kit, column), *options])
    options.append(_listed(kit, column))
    if kinds == {bool}:
        bit = integers(kit, list(map(int, column)))
        options.append(joined(f"{bit.operand(SUM)}>0", LOGIC, bit))
    elif kinds == {bytes}:
        options += _strings(kit, column, counter)
    elif kinds <= {int, float}:
        options += _numbers(kit, column)
    elif kinds == {Tabular}:
        options += _tables(kit, column, counter)
    return smallest([*options, *_by_kind(kit, column)])


def _by_formula(kit: Kit, column: Column, counter: Counting | None) -> Iterator[Decoder]:
    counting = Decoder("")
    if not counter:
        counter = Counting(name := kit.name(), range(1, len(column) + 1))
        counting = counting.then(f"{name}={name}+1", setup=f"{name}=0 ")
    texts = [*regular(column, counter), *in_a_string(column, counter)]
    return (joined(text, LOGIC, counting) for text in texts)


def text_of(kit: Kit, value: Value) -> str:
    if isinstance(value, Tabular):
        return _constructor(kit, value, [text_of(kit, each) for each in value.items])
    return kit.name_of(value) if isinstance(value, Symbol) else literal(value)


def _constructor(kit: Kit, like: Tabular, items: Sequence[str]) -> str:
    def field(key: Constant, item: str) -> str:
        if isinstance(key, bytes) and is_name(key):
            return f"{key.decode()}={item}"
        return item if key is None else f"[ {literal(key)}]={item}"

    if like.maker:
        kit.makers.append(like.maker)
        return f"{kit.name_of(like.maker[0])}({','.join(items)})"
    return f"{{{','.join(map(field, like.keys, items))}}}"


def _listed(kit: Kit, column: Column) -> Decoder:
    """A palette, which suits anything. Tables that are written alike must still be different."""
    texts = [text_of(kit, each) for each in column]
    distinct = set(texts)
    anew = len(distinct) < len(texts) and any(isinstance(each, Tabular) for each in column)
    listed = palette(kit, texts, anew)
    is_slow = anew and sum(map(len, distinct)) * len(texts) > _MOST_REMADE
    return listed._replace(characters=TOO_MANY) if is_slow else listed


def _is_usual(number: float) -> bool:
    return isfinite(number) and repr(number) != "-0.0"


def _kind(value: Value) -> object:
    if isinstance(value, Tabular):
        return value.kind, value.maker, repr(value.keys) if any(value.keys) else ()
    if isinstance(value, float):
        return float, _is_usual(value), round(value, _SHORT_DECIMALS) == value
    return type(value)


def _by_kind(kit: Kit, column: Column) -> Iterator[Decoder]:
    numbers: dict[object, int] = {}
    classes = [numbers.setdefault(_kind(each), len(numbers)) for each in column]
    if 1 < len(numbers) <= _MOST_KINDS:
        branches = [decoder_for(kit, part) for part in parted(column, classes, len(numbers))]
        all_true = not any(map(_may_be_false, column))
        yield kit.choice(classes, integers(kit, classes), branches, all_true)


def _may_be_false(value: Value) -> bool:
    return (
        bool(value.maker)
        if isinstance(value, Tabular)
        else value is False or isinstance(value, Symbol)
    )


def _numbers(kit: Kit, column: Column) -> Iterator[Decoder]:
    """Floats, among which the whole numbers may all be integers."""
    floats = [each for each in column if isinstance(each, float)]
    if fractions := as_fractions(column):
        top = integers(kit, fractions[0])
        quotient = joined(top.operand(PRODUCT) + divided_by(fractions[1]), PRODUCT, top)
        if len(floats) == len(column):
            yield quotient
        elif wholes_are_integers(column):
            name = (held := kit.held(quotient)).value
            yield joined(f"{name}%1~=0 and {name} or {name}|0", LOGIC, held)
    elif len(floats) == len(column) and all(map(_is_usual, floats)):
        digits, powers = zip(*map(_digits_and_power, floats), strict=True)
        front, back = integers(kit, digits), integers(kit, powers)
        yield joined(f'({front.operand(SUM)} .."e".. {back.operand(SUM)})+0', SUM, front, back)


def _digits_and_power(number: float) -> tuple[int, int]:
    mantissa, _, power = repr(number).partition("e")
    whole, _, fraction = mantissa.partition(".")
    return int(whole + fraction), int(power or 0) - len(fraction)


def _strings(kit: Kit, column: Column, counter: Counting | None) -> Iterator[Decoder]:
    """Letter by letter, word by word, or as a word and a number."""
    if not 0 < max(map(len, column)) <= _LONGEST_STRING:
        return
    code = integers(kit, list(b"".join(column)))
    yield _concatenated(
        kit, joined(f"string_char({code.value})", ATOM, code), list(map(len, column))
    )
    words = [re.findall(rb"(?s)[A-Za-z]+|.", each) for each in column]
    flat = [word for each in words for word in each]
    if len(set(flat)) * 2 < len(flat) < sum(map(len, column)) / 2:
        yield _concatenated(kit, _listed(kit, flat), list(map(len, words)))
    parts = [re.fullmatch(rb"(?s)(.*?)([1-9]\d{0,9}|0)", each) for each in column]
    if all(parts) and len(column) > 1:
        front = _listed(kit, [each[1] for each in parts if each])
        back = decoder_for(kit, [int(each[2]) for each in parts if each], counter)
        yield joined(f"{front.value}.. {back.operand(SUM)}", LOGIC, front, back)


def _concatenated(kit: Kit, piece: Decoder, counts: list[int]) -> Decoder:
    if set(counts) == {1}:
        return piece
    name, count = kit.name(), integers(kit, counts)
    start = joined("", ATOM, Decoder("", steps=f'{name}=""'), count)
    body = piece.then(f"{name}={name}..{piece.value}")
    return repeated(start, f"{kit.name()}=1,{count.value}", body, counts)._replace(value=name)


def _tables(kit: Kit, rows: Sequence[Tabular], counter: Counting | None) -> Iterator[Decoder]:
    if len({(row.kind, row.maker) for row in rows}) > 1:
        return
    keys = rows[0].keys
    is_alike = len(rows) > 1 and len({repr(row.keys) for row in rows}) == 1
    if is_alike and keys.count(None) <= _WIDEST_ROW and len(keys) <= _WIDEST_RECORD:
        fields = _fields(kit, list(zip(*(row.items for row in rows), strict=True)), counter)
        yield joined(_constructor(kit, rows[0], [each.value for each in fields]), ATOM, *fields)
    are_items = {key is None for row in rows if not row.maker for key in row.keys}
    is_rigid = any(row.is_rigid for row in rows)
    if are_items == {True}:
        lists = [row.items for row in rows]
        for header, stride in _layouts(lists):
            made = _list(kit, lists, header, stride)
            if not is_rigid:
                yield made
            elif items := _spread(made.value, lists):
                yield joined(f"{{{items}}}", ATOM, made)
    elif are_items == {False} and not is_rigid:
        yield _map(kit, rows)
    elif are_items == {False, True}:
        yield from _with_fields(kit, rows, counter)


def _fields(kit: Kit, columns: Sequence[Column], counter: Counting | None = None) -> list[Decoder]:
    """A field may be written as its distance from an earlier one, as the end of a line often is.

    The steps of each must run before those of the next, and before its value is evaluated.
    """
    fields: list[Decoder] = []
    for at, column in enumerate(columns):
        fields.append(decoder_for(kit, column, counter))
        near = {
            other: distances
            for other in range(max(at - _NEIGHBOURS, 0), at)
            if fields[at].characters and (distances := _distances(columns[other], column))
        }
        other = min(near, key=lambda each: bits_for(near[each]), default=None)
        if other is not None and bits_for(near[other]) < bits_for(column):
            held, distance = kit.held(fields[other]), decoder_for(kit, near[other])
            moved = joined(f"{held.value}+{distance.operand(PRODUCT)}", SUM, distance)
            moved = Decoder(held.value) if repr(column) == repr(columns[other]) else moved
            if held.size() + moved.size() < fields[other].size() + fields[at].size():
                fields[other], fields[at] = held, moved
    return fields


def _are_plain_numbers(column: Column) -> bool:
    return set(map(type, column)) <= {int, float} and max(map(abs, column)) < 2**40


def _distances(starts: Column, ends: Column) -> list[float] | None:
    """What to add to each start to get the very same end."""
    if not (_are_plain_numbers(starts) and _are_plain_numbers(ends)):
        return None
    distances = [end - start for start, end in zip(starts, ends, strict=True)]
    sums = [start + distance for start, distance in zip(starts, distances, strict=True)]
    return distances if repr(sums) == repr(list(ends)) else None


def _strided(lists: Sequence[Column], header: int, stride: int) -> list[Column]:
    return [[n for each in lists for n in each[header + at :: stride]] for at in range(stride)]


def _layouts(lists: Sequence[Column]) -> list[tuple[int, int]]:
    """Lists of numbers often hold a header and then groups: a colour, and x, y, w, h over and
    over. Gives the lengths of those, for a plain list and for the two layouts that look best."""

    def bits(layout: tuple[int, int]) -> float:
        header, _ = layout
        columns = [*zip(*(each[:header] for each in lists), strict=True), *_strided(lists, *layout)]
        return sum(
            _BITS_OF_A_FIELD
            + min(bits_for(each), bits_for([0, *(b - a for a, b in pairwise(each))]))
            for each in columns
        )

    lengths = set(map(len, lists))
    layouts = [
        (header, stride)
        for header in range(min(_LONGEST_HEADER, *lengths) + 1)
        for stride in range(1, min(_LONGEST_STRIDE, (max(lengths) - header) // 2) + 1)
        if all((length - header) % stride == 0 for length in lengths)
    ]
    if len(layouts) < 2 or not _are_plain_numbers(_strided(lists, 0, 1)[0]):
        return [(0, 1)]
    return sorted({(0, 1), *sorted(layouts, key=bits)[:2]})


def _list(kit: Kit, lists: Sequence[Column], header: int, stride: int) -> Decoder:
    """Items are stored in order, so that Lua keeps them all in the table's array."""
    name, place = kit.name(), kit.name()
    turns = [(len(each) - header) // stride for each in lists]
    is_counted = len(lists) == stride == 1
    counter = Counting(place, range(header + 1, len(lists[0]) + 1)) if is_counted else None
    firsts = _fields(kit, list(zip(*(each[:header] for each in lists), strict=True)))
    made = joined("", ATOM, *firsts).then(f"{name}={{{','.join(each.value for each in firsts)}}}")
    length = integers(kit, list(map(len, lists)))
    stores = [
        each.then(f"{name}[{place}{f'+{at}' if at else ''}]={each.value}")
        for at, each in enumerate(_fields(kit, _strided(lists, header, stride), counter))
    ]
    bounds = f"{place}={header + 1},{length.value}" + f",{stride}" * (stride > 1)
    loop = repeated(joined("", ATOM, made, length), bounds, joined("", ATOM, *stores), turns)
    return loop._replace(value=name)


def _room(items: int) -> int:
    """The size of the array that a constructor makes: Lua rounds up to four significant bits."""
    spare = max(items.bit_length() - 4, 0)
    return -(-items >> spare) << spare


def _spread(name: str, lists: Sequence[Column]) -> str | None:
    """The end of a constructor that copies the list, with the array that the source's has."""
    lengths = set(map(len, lists))
    rooms = set(map(_room, lengths))
    if all(_room(length) == length for length in lengths):
        return f"table_unpack({name})"
    return f"table_unpack({name},1,{rooms.pop()})" if len(rooms) == 1 else None


def _with_fields(kit: Kit, rows: Sequence[Tabular], counter: Counting | None) -> Iterator[Decoder]:
    """Lists that all have the same fields too, such as `[0]` or a name. A constructor keeps those.

    Other numbers could take an item's place, or come in another order once the array has grown.
    """
    pairs = [list(zip(row.keys, row.items, strict=True)) for row in rows]
    keys = [[key for key, _ in row if key is not None] for row in pairs]
    are_plain = all(isinstance(key, bytes) or repr(key) == "0" for key in keys[0])
    if not are_plain or len(set(map(repr, keys))) > 1:
        return
    keyed = [[item for key, item in row if key is not None] for row in pairs]
    lists = [[item for key, item in row if key is None] for row in pairs]
    fields = _fields(kit, list(zip(*keyed, strict=True)), counter)
    like, is_rigid = Tabular((*keys[0], None), ()), any(row.is_rigid for row in rows)
    for header, stride in _layouts(lists):
        made = _list(kit, lists, header, stride)
        if items := _spread(made.value, lists) if is_rigid else f"table_unpack({made.value})":
            text = _constructor(kit, like, [*(each.value for each in fields), items])
            yield joined(text, ATOM, *fields, made)


def _map(kit: Kit, rows: Sequence[Tabular]) -> Decoder:
    name, place = kit.name(), kit.name()
    lengths = [len(row.keys) for row in rows]
    counter = Counting(place, range(1, lengths[0] + 1)) if len(rows) == 1 else None
    key = decoder_for(kit, [key for row in rows for key in row.keys], counter)
    item = decoder_for(kit, [item for row in rows for item in row.items], counter)
    store = joined("", ATOM, key, item).then(f"{name}[ {key.value}]={item.value}")
    length = integers(kit, lengths)
    start = joined("", ATOM, Decoder("", steps=f"{name}={{}}"), length)
    return repeated(start, f"{place}=1,{length.value}", store, lengths)._replace(value=name)
