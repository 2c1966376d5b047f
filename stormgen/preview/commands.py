"""What a page may ask for. A message of any other form is refused."""

from typing import Annotated, Literal

import msgspec

from stormgen.base.game import CHANNELS
from stormgen.monitor.touch import Touch


class _Command(msgspec.Struct, tag=str.lower, tag_field="command", frozen=True):
    pass


class Pause(_Command, frozen=True):
    on: bool


class Step(_Command, frozen=True):
    pass


class Respawn(_Command, frozen=True):
    pass


class Show(_Command, frozen=True):
    """Show a size of monitor alone, or else add it to the others or take it from them."""

    screen: str
    alone: bool = True


class Brighten(_Command, frozen=True):
    on: bool


class Set(_Command, frozen=True):
    """Change an input or, with no channel and no node, the property of that name."""

    kind: Literal["number", "boolean", "text"]
    channel: Annotated[int, msgspec.Meta(ge=0, le=CHANNELS)]
    name: str
    value: float | bool | str
    node: str = ""


class Press(_Command, frozen=True, tag="touch"):
    screen: str
    touch: Touch
    x: int
    y: int
    down: bool


Command = Pause | Step | Respawn | Show | Brighten | Set | Press

decoder: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)
