"""The monitor of a script or a microcontroller in a player's tests: to see, and to touch."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from stormgen.base.connections import Signal
from stormgen.monitor import touch as touchscreen
from stormgen.monitor.picture import Picture
from stormgen.monitor.render import DrawCall, render
from stormgen.monitor.screens import Screen, parse_screen


class WithMonitor(ABC):
    """The monitor's size is not sent on a channel that `inputs` declare as something else."""

    def __init__(self, screen: Screen, inputs: Sequence[Signal] = ()) -> None:
        self.screen = screen
        self._declared = inputs

    @abstractmethod
    def draw(self, width: int | None = None, height: int | None = None) -> Iterable[DrawCall]: ...

    @abstractmethod
    def _hold(self, channels: Mapping[touchscreen.Channel, float]) -> None:
        """Set some channels of the input that the touchscreen feeds."""

    def picture(self, screen: str | None = None) -> Picture:
        """Run `onDraw` and give what its monitor shows, or one of another size, such as "5x3"."""
        size = self.screen if screen is None else parse_screen(screen)
        return render(self.draw(*size), size)

    def touch(self, x: int, y: int, *, second: bool = False) -> None:
        """Hold a pixel of the monitor from the next tick on, with the first or the second touch."""
        pressed = touchscreen.press(self.screen, 2 if second else 1, x, y)
        self._hold(touchscreen.size_channels(self.screen, self._declared) | pressed)

    def release(self, *, second: bool = False) -> None:
        """Let go of the monitor, from the next tick on."""
        self._hold(touchscreen.release(2 if second else 1))
