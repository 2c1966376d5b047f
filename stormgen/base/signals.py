"""Between a composite's numbered channels and values by signal name."""

from collections.abc import Iterable, Mapping
from typing import Any

from stormgen.base.connections import Signal
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.game import Composite


def read_signals(signals: Iterable[Signal], composite: Composite) -> dict[str, Any]:
    """Each signal's value: a tuple for one that takes several channels."""
    values = {}
    for signal in signals:
        channels = composite.booleans if signal.kind == "boolean" else composite.numbers
        first = signal.channel - 1
        several = signal.count > 1
        values[signal.name] = channels[first : first + signal.count] if several else channels[first]
    return values


def write_signals(
    signals: Iterable[Signal], values: Mapping[str, Any], held: Composite
) -> Composite:
    """`held` with the named signals set. A short sequence sets only a signal's first channels."""
    by_name = {signal.name: signal for signal in signals}
    numbers, booleans = list(held.numbers), list(held.booleans)
    for name, value in values.items():
        if name not in by_name:
            raise StormgenError(f"there is no signal '{name}'", hint=suggest(name, by_name))
        signal = by_name[name]
        items = value if hasattr(value, "__len__") and not isinstance(value, str) else (value,)
        if len(items) > signal.count:
            raise StormgenError(f"{name} takes at most {signal.count} values, not {len(items)}")
        for index, item in enumerate(items, signal.channel - 1):
            if isinstance(item, str) or not hasattr(item, "__float__"):
                raise StormgenError(f"{name} takes a {signal.kind}, not {item!r}")
            if signal.kind == "boolean":
                booleans[index] = bool(item)
            else:
                numbers[index] = float(item)
    return Composite(tuple(numbers), tuple(booleans))
