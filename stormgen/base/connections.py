"""What a script is connected to: signals, property blocks and PID blocks."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Signal:
    """A named value on the Lua block's composite input or output."""

    name: str
    channel: int
    kind: Literal["number", "boolean"] = "number"
    count: int = 1  # how many channels in a row it takes, as a radar's slots do
    inverted: bool = False  # the part is mounted so that its sign is reversed
    unit: str = ""
    help: str = ""
    node: str = ""  # label of the microcontroller node that carries it; "" for one of its own
    node_channel: int = 0  # its first channel on that node; 0 if the node is not a composite
    value: float | bool | None = None  # a constant that feeds this input in place of a part

    @property
    def channels(self) -> range:
        return range(self.channel, self.channel + self.count)


@dataclass(frozen=True)
class Property:
    """A property block that the script reads by its label."""

    label: str
    default: float | bool | str
    unit: str = ""
    help: str = ""


@dataclass(frozen=True)
class PidBlock:
    """One of the game's PID blocks, fed by two of the script's outputs. Gains are per tick."""

    setpoint: str  # names of output signals
    process: str
    drives: Signal  # where the block's own output goes, such as the fins' yaw
    kp: float
    ki: float
    kd: float
