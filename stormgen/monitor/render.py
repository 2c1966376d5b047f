"""Playing one frame's draw calls onto a monitor."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from stormgen.monitor import shapes
from stormgen.monitor.arguments import PARAMETERS, to_colour, to_number, to_text
from stormgen.monitor.frame import OPAQUE, Colour, Frame
from stormgen.monitor.map_grid import DEFAULT_OCEAN, draw_map
from stormgen.monitor.picture import Picture
from stormgen.monitor.screens import Screen
from stormgen.monitor.shapes import Point, is_drawable
from stormgen.monitor.text import TextLine, lay_out_box, lay_out_text, text_pixels

DrawCall = tuple[str, Sequence[Any]]  # a function's full name, and its arguments as Lua gave them

_WHITE: Colour = (255, 255, 255, OPAQUE)
_CIRCLE_SAMPLE, _TRIANGLE_SAMPLE = 0, 1  # a row of a fill is tested at its top, or at its bottom


def render(calls: Iterable[DrawCall], screen: Screen) -> Picture:
    """What a monitor shows after these calls. Those that draw nothing are passed over."""
    painter = _Painter(screen)
    for name, arguments in calls:
        if paint := _SHAPES.get(name):
            numbers = [*map(to_number, arguments)]
            if is_drawable(*numbers):
                paint(painter, *numbers)
        elif name == "screen.setColor":
            painter.colour = to_colour(*map(to_number, arguments))
        elif name in _TEXTS:
            painter.frame.plot(text_pixels(screen, text_lines(name, arguments)), painter.colour)
        elif name == "screen.drawClear":
            painter.frame.clear(painter.colour)
        elif name == "screen.setMapColorOcean":
            painter.ocean = to_colour(*map(to_number, arguments))
    return Picture(screen, bytes(painter.frame.rgba))


def text_lines(name: str, arguments: Sequence[Any]) -> list[TextLine]:
    """The lines that a call writes, on the screen or off it. Other calls write none."""
    if name not in _TEXTS:
        return []
    at = PARAMETERS[name].index("text")
    place, alignment = [*map(to_number, arguments[:at])], map(to_number, arguments[at + 1 :])
    return _TEXTS[name](*place, to_text(arguments[at]), *alignment) if is_drawable(*place) else []


class _Painter:
    """A frame, and what its calls have set so far."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.frame = Frame(screen)
        self.colour = _WHITE
        self.ocean = DEFAULT_OCEAN
        self._has_map = False

    def line(self, x1: float, y1: float, x2: float, y2: float) -> None:
        start, end = shapes.snap(self.screen, [(x1, y1), (x2, y2)])
        self.frame.plot(shapes.line(self.screen, start, end), self.colour)

    def rectangle(self, x: float, y: float, width: float, height: float) -> None:
        self._outline([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])

    def filled_rectangle(self, x: float, y: float, width: float, height: float) -> None:
        corner, opposite = shapes.snap(self.screen, [(x, y), (x + width, y + height)])
        self.frame.fill(shapes.filled_rectangle(self.screen, corner, opposite), self.colour)

    def triangle(self, x1: float, y1: float, x2: float, y2: float, x3: float, y3: float) -> None:
        self._outline([(x1, y1), (x2, y2), (x3, y3)])

    def filled_triangle(
        self, x1: float, y1: float, x2: float, y2: float, x3: float, y3: float
    ) -> None:
        self._fill([(x1, y1), (x2, y2), (x3, y3)], _TRIANGLE_SAMPLE)

    def circle(self, x: float, y: float, radius: float) -> None:
        self._outline(shapes.circle(x, y, radius))

    def filled_circle(self, x: float, y: float, radius: float) -> None:
        self._fill(shapes.circle(x, y, radius), _CIRCLE_SAMPLE)

    def map(self, x: float, y: float, zoom: float) -> None:
        """Only a frame's first map counts."""
        if not self._has_map:
            draw_map(self.frame, x, y, zoom, self.ocean)
        self._has_map = True

    def _outline(self, points: list[Point]) -> None:
        for start, end in shapes.edges(shapes.snap(self.screen, points)):
            self.frame.plot(shapes.line(self.screen, start, end), self.colour)

    def _fill(self, points: list[Point], sample: int) -> None:
        corners = shapes.snap(self.screen, points)
        self.frame.fill(shapes.filled_polygon(self.screen, corners, sample), self.colour)


_SHAPES: dict[str, Callable[..., None]] = {
    "screen.drawLine": _Painter.line,
    "screen.drawRect": _Painter.rectangle,
    "screen.drawRectF": _Painter.filled_rectangle,
    "screen.drawTriangle": _Painter.triangle,
    "screen.drawTriangleF": _Painter.filled_triangle,
    "screen.drawCircle": _Painter.circle,
    "screen.drawCircleF": _Painter.filled_circle,
    "screen.drawMap": _Painter.map,
}
_TEXTS: dict[str, Callable[..., list[TextLine]]] = {
    "screen.drawText": lay_out_text,
    "screen.drawTextBox": lay_out_box,
}
