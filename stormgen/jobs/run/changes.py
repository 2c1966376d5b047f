"""What `run` sets, and when: from `--input`, `--property` and `--touch`."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from stormgen.base.errors import StormgenError, counted
from stormgen.jobs.run.ports import Port, Value, parse_value
from stormgen.jobs.run.rig import Rig
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.screens import Screen

MOST_TICKS = 1_000_000  # of one run: more than four hours


class Change(NamedTuple):
    """A value that a port has from a tick on. Ticks count from 1."""

    tick: int
    port: Port
    value: Value


class Setting(NamedTuple):
    """`KEY=VALUE@TICK`, taken apart."""

    key: str
    text: str
    tick: int = 1

    @classmethod
    def parse(cls, typed: str) -> "Setting":
        """Raises ValueError for another form."""
        found = re.fullmatch(r"(?s)([^=]*[^=\s][^=]*)=(.*?)(?:@([0-9]+))?", typed)
        if not found:
            raise ValueError(f"'{typed}' is not KEY=VALUE or KEY=VALUE@TICK, as in speed=20@60")
        return cls(found[1].strip(), found[2], _tick(found[3] or "1"))


class Press(NamedTuple):
    """`X,Y@FIRST-LAST`: a pixel, and the ticks in which it is held."""

    x: int
    y: int
    first: int = 1
    last: int | None = None  # None: to the end

    @classmethod
    def parse(cls, typed: str) -> "Press":
        """Raises ValueError for another form."""
        pattern = r"([0-9]{1,9}),([0-9]{1,9})(?:@([0-9]+)(?:-([0-9]+))?)?"
        if not (found := re.fullmatch(pattern, typed.replace(" ", ""))):
            raise ValueError(f"'{typed}' is not X,Y or X,Y@TICK or X,Y@FIRST-LAST, as in 8,20@30")
        x, y, first, last = found.groups()
        if first is None:
            return cls(int(x), int(y))
        if _tick(last or first) < _tick(first):
            raise ValueError(f"'{typed}' ends before it starts")
        return cls(int(x), int(y), int(first), int(last or first))


def _tick(digits: str) -> int:
    if not 1 <= float(digits) <= MOST_TICKS:
        raise ValueError(f"there is no tick {digits}: they count from 1 to {MOST_TICKS:,}")
    return int(digits)


def input_changes(rig: Rig, setting: Setting) -> Iterator[Change]:
    """A signal of several channels takes a list, such as 900,0.1,0, for its first ones."""
    ports = rig.find_input(setting.key, setting.text)
    texts = setting.text.strip("[]() ").split(",") if len(ports) > 1 else [setting.text]
    if len(texts) > len(ports):
        most = counted(len(ports), "value")
        raise StormgenError(f"{setting.key} takes at most {most}, not {len(texts)}")
    for port, text in zip(ports, texts, strict=False):
        yield Change(setting.tick, port, parse_value(port, text))


def property_change(rig: Rig, setting: Setting) -> Change:
    port = rig.find_property(setting.key)
    return Change(setting.tick, port, parse_value(port, setting.text))


def touch_changes(
    rig: Rig, screen: Screen, touch: touchscreen.Touch, presses: Sequence[Press]
) -> Iterator[Change]:
    """In order of time, so that a press which follows another at once is a drag."""
    presses = sorted(presses, key=lambda press: press.first)
    for earlier, later in pairwise(presses):
        if earlier.last is None or earlier.last >= later.first:
            hint = "give each its own ticks, as in 8,20@1-10, or make one a --second-touch"
            raise StormgenError(f"one touch is in two places on tick {later.first}", hint=hint)
    for x, y, first, last in presses:
        for port, value in rig.at_channels(touchscreen.press(screen, touch, x, y)).items():
            yield Change(first, port, value)
        if last is not None:
            for port, value in rig.at_channels(touchscreen.release(touch)).items():
                yield Change(last + 1, port, value)
