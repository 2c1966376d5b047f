"""The shortest decoder for a column of integers: offset and scale, deltas, a palette, outliers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isqrt, log2

from stormgen.optimize.passes.data.decoders import (
    ATOM, PRODUCT, SUM, Decoder, Kit, joined, parted, smallest,
)  # fmt: skip
from stormgen.optimize.passes.data.formulas import units_of
from stormgen.optimize.passes.data.snippets import on_grid, plus, spelled

_DELTAS = 2  # deltas of deltas suit a smooth curve
_FEWEST = 12  # values, for anything but an offset and a scale to pay
_MOST_CONTEXTS = 16
_DIGIT = 99  # the base in which the adaptive reader gets a wide number
_LOW_PART = 999  # without which the plain reader can give the rest of any integer
_LARGEST_MODULUS = 2**32
_BITS_OF_NEWS = 8  # roughly what a value costs the first time that it is seen
_USUAL = ((0, 50), (0, 75), (0, 90), (0, 98), (2, 98), (10, 90), (25, 75), (10, 100))  # percentiles


def integers(kit: Kit, column: Sequence[int], deltas: int = _DELTAS) -> Decoder:
    plain = _scaled(kit, column)
    if len(column) < _FEWEST or not plain.characters:
        return plain
    return smallest([plain, *_by_frequency(kit, column), *_by_deltas(kit, column, deltas)])


def _bits(choices: float) -> float:
    return on_grid(log2(choices))


def bits_for(column: Sequence[float]) -> float:
    """A quick guess at what a column takes, to tell which decoders are worth making."""
    counts, total = Counter(column), len(column)
    middle = sorted(column)[total // 2]
    by_size = sum(n * (_bits(abs(each - middle) + 1) + 1.5) for each, n in counts.items())
    by_count = sum(n * _bits(total / n) + _BITS_OF_NEWS for n in counts.values())
    return min(by_size, by_count, total * _bits(max(counts) - min(counts) + 1))


def palette(kit: Kit, texts: Sequence[str], anew: bool = False) -> Decoder:
    """Lists each distinct text once. With `anew`, the list is made again for each value."""
    places = {text: at for at, text in enumerate(dict.fromkeys(texts), 1)}
    if len(places) == 1:
        return Decoder(texts[0])
    column = [places[text] for text in texts]
    place = smallest([_scaled(kit, column), *_by_deltas(kit, column, 1, plainly=True)])
    listed, name = f"{{{','.join(places)}}}", kit.name()
    if anew:
        return joined(f"({listed})[{place.value}]", ATOM, place)
    return joined(f"{name}[{place.value}]", ATOM, place, Decoder("", setup=f"{name}={listed}"))


def _stretched(units: Decoder, scale: int, offset: int) -> Decoder:
    if scale > 1:
        units = joined(f"{units.operand(PRODUCT)}*{spelled(scale)}", PRODUCT, units)
    return joined(units.operand(SUM) + plus(offset), SUM, units) if offset else units


def _scaled(kit: Kit, column: Sequence[int]) -> Decoder:
    units, scale, offset = units_of(column)
    if not (most := max(units)):
        return Decoder(spelled(offset))
    options = [_stretched(_below(kit, units, most + 1), scale, offset)]
    if 0 < offset < most and scale == 1:  # it may cost less to waste a little of the stream
        options.append(_below(kit, list(column), most + offset + 1))
    if kit.reader.is_adaptive and most < _MOST_CONTEXTS:
        options.append(_stretched(kit.read_after_last(units, most + 1), scale, offset))
    return smallest(options)


def _below(kit: Kit, numbers: list[int], limit: int) -> Decoder:
    """In several reads, if one cannot give so much."""
    if limit <= kit.reader.widest:
        return kit.read(numbers, limit)
    base = min(isqrt(limit), _DIGIT) if kit.reader.is_adaptive else _LOW_PART
    high = _below(kit, [each // base for each in numbers], (limit - 1) // base + 1)
    low = kit.read([each % base for each in numbers], base)
    return joined(f"{high.operand(PRODUCT)}*{base}+{low.value}", SUM, high, low)


def _by_frequency(kit: Kit, column: Sequence[int]) -> Iterator[Decoder]:
    """A palette, and a short way to write the usual values beside a long one for the rest."""
    counts, ordered = Counter(column), sorted(column)
    if len(counts) * 2 < min(len(column), ordered[-1] - ordered[0]):
        yield palette(kit, list(map(spelled, column)))
    bounds: list[tuple[int, ...]] = [(counts.most_common(1)[0][0],) * 2]
    bounds += [tuple(ordered[(len(column) - 1) * n // 100] for n in each) for each in _USUAL]
    whole = _bits(ordered[-1] - ordered[0] + 1)

    def saved(usual: tuple[int, ...]) -> float:
        low, high = usual
        inside = sum(n for each, n in counts.items() if low <= each <= high)
        return inside * (whole - _bits(high - low + 1))

    low, high = best = max(bounds, key=saved)
    if saved(best) > len(column):  # a bit each tells the two apart
        classes = [int(not low <= each <= high) for each in column]
        usual, others = parted(column, classes, 2)
        rest = smallest([_scaled(kit, others), palette(kit, list(map(spelled, others)))])
        yield kit.choice(classes, _scaled(kit, classes), [_scaled(kit, usual), rest], all_true=True)


def _by_deltas(
    kit: Kit, column: Sequence[int], deltas: int, plainly: bool = False
) -> Iterator[Decoder]:
    """Each value from the one before, perhaps wrapping round as a scan of an image does."""
    if not deltas or len(column) < 2:
        return
    units, scale, offset = units_of(column)
    modulus, name = max(units) + 1, kit.name()
    rises = [after - before for before, after in pairwise(units)]
    to_beat = bits_for(units)

    def decoder_of(steps: list[int]) -> Decoder:
        """The first step is free to choose, and so is the same as the second."""
        steps = [steps[0], *steps]
        return _scaled(kit, steps) if plainly else integers(kit, steps, deltas - 1)

    if (bits := bits_for(rises)) < to_beat:
        to_beat, rise = bits, decoder_of([each * scale for each in rises])
        start = spelled(column[0] - rises[0] * scale)
        yield rise.then(f"{name}={name}+{rise.operand(SUM)}", name, f"{name}={start} ")
    wrapped = [each % modulus for each in rises]
    if modulus < _LARGEST_MODULUS and bits_for(wrapped) < to_beat:
        rise, start = decoder_of(wrapped), spelled((units[0] - wrapped[0]) % modulus)
        step = f"{name}=({name}+{rise.operand(SUM)})%{modulus}"
        yield _stretched(rise.then(step, name, f"{name}={start} "), scale, offset)
