"""Packing some of a script's data into one stream, if that is shorter."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Block, Function, Symbol
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import expressions
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.columns import decoder_for
from stormgen.optimize.passes.data.decoders import Decoder, Kit, Reading
from stormgen.optimize.passes.data.snippets import build, note_calls, price
from stormgen.optimize.passes.data.stream import (
    READ, TEXT, TOO_MANY, AdaptiveReader, NoReader, Number, Reader,
)  # fmt: skip
from stormgen.optimize.passes.data.values import Value

_LEAST_GAIN = 8  # for a parcel: its price as it stands is only a guess
_DOUBT = 40
_MOST_WITHOUT_READER = 3000  # characters of data, beyond which a reader costs next to nothing


class Parcel(NamedTuple):
    """A value that could be decoded at load, just before the chunk's statement at `position`."""

    value: Value
    saves: float  # the characters that it replaces
    use: Callable[[Symbol], None]  # changes the script to take the value from this variable
    line: int
    position: int = 0


Ways = Sequence[Sequence[Parcel]]  # to pack the same part of a script


class _Packing:
    """The best parcels for one reader, and their stream."""

    def __init__(self, parts: list[Ways], reader: Reader) -> None:
        self.kit = Kit(reader)
        self.chosen: list[tuple[Parcel, Decoder]] = []
        for ways in parts:
            self.chosen += max(map(self._worthwhile, ways), key=_gain)
        self.chosen.sort(key=lambda each: each[0].position)
        self.limits: dict[Reading, int] = {}
        self._taken: set[int] = set()
        numbers: list[Number] = [
            (self._limit(reading) + context, number)
            for _, decoder in self.chosen
            for reading, context, number in decoder.reads(0)
        ]
        self.gain = _gain(self.chosen)
        self.source = ""
        if numbers:
            text = self.kit.reader.encode(numbers)
            self.source = self.kit.reader.source.replace(TEXT, f"({literal(text)})")
            self.gain += sum(decoder.characters for _, decoder in self.chosen)
            self.gain -= price(self.kit.reader.source) + (len(literal(text)) if text else TOO_MANY)

    def _worthwhile(self, way: Sequence[Parcel]) -> list[tuple[Parcel, Decoder]]:
        made = [(parcel, decoder_for(self.kit, [parcel.value])) for parcel in way]
        return [each for each in made if each[1].steps and _gain([each]) > 0]

    def _limit(self, reading: Reading) -> int:
        if reading not in self.limits:
            limit = reading.limit
            while self._taken.intersection(wanted := range(limit, limit + reading.contexts)):
                limit += 1
            self._taken.update(wanted if self.kit.reader.is_adaptive else ())
            self.limits[reading] = limit
        return self.limits[reading]

    def apply(self, program: Program) -> bool:
        meanings: dict[str, Symbol | int] = {READ: (read := Symbol(""))}
        meanings |= {reading.name: limit for reading, limit in self.limits.items()}
        meanings |= {name: symbol for symbol, name in self.kit.variables.items()}
        reader = build(self.source, program, self.chosen[0][0].line, meanings)
        made: list[tuple[Parcel, Symbol, Block]] = []
        for parcel, decoder in self.chosen:
            held, symbol = self.kit.held(decoder), Symbol("")
            known = meanings | {held.value: symbol}
            made.append(
                (parcel, symbol, build(held.setup + held.steps, program, parcel.line, known))
            )
        added = reader + [stmt for _, _, block in made for stmt in block]
        if len(set(symbols_of(expressions(added)))) > program.room:
            return False
        callees = {read: tuple(each for each in expressions(reader) if isinstance(each, Function))}
        for maker, functions in self.kit.makers:
            callees[maker] = tuple(dict.fromkeys(callees.get(maker, ()) + functions))
        note_calls(added, callees)
        body = program.chunk.body
        places = [body[parcel.position] if parcel.position else None for parcel, _, _ in made]
        for parcel, symbol, _ in made:
            parcel.use(symbol)
        for place, (_, _, block) in zip(places, made, strict=True):
            if place:
                body[body.index(place) : body.index(place)] = block
            else:
                reader += block
        body[:0] = reader
        return True


def _gain(chosen: Iterable[tuple[Parcel, Decoder]]) -> float:
    return sum(parcel.saves - decoder.size() - _LEAST_GAIN for parcel, decoder in chosen)


def pack(parts: list[Ways], facts: Facts) -> bool:
    """Pack each part in its best way, or not at all. Says whether anything changed."""
    most = sum(max(sum(parcel.saves for parcel in way) for way in ways) for ways in parts)
    readers: list[Reader] = [NoReader()] * (most < _MOST_WITHOUT_READER)
    readers += [each for each in (Reader(), AdaptiveReader()) if most > 1.5 * price(each.source)]
    packings = [_Packing(parts, reader) for reader in readers]
    facts.program.work += sum(each.kit.work for each in packings)
    best = max(packings, key=lambda each: each.gain)
    is_wanted = best.chosen and facts.wants("pack", facts.program.chunk, round(best.gain), _DOUBT)
    return bool(is_wanted) and best.apply(facts.program)
