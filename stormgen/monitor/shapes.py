"""Which pixels a shape lights, by the rules in docs/monitor.md.

As on a graphics card, each vertex is snapped to a grid of subpixels, and all that follows is
exact, in integers. Only rows and columns on the screen are visited, however large the shape is.
A pixel is given by its index: `row * width + column`.
"""

import math
from array import array
from collections.abc import Iterable, Sequence

from stormgen.base.game import float32
from stormgen.monitor.screens import Screen

Point = tuple[float, float]  # in pixels
Vertex = tuple[int, int]  # in subpixels
Span = tuple[int, int]  # the first pixel, and the one after the last

PIXEL = 256  # subpixels
_HALF = PIXEL // 2
_FLOAT32_MAX = 3.4028234e38
_FEWEST_SIDES, _MOST_SIDES = 8, 16  # of the polygon that stands for a circle
_DIRECTIONS = {
    sides: [(math.cos(math.tau * n / sides), math.sin(math.tau * n / sides)) for n in range(sides)]
    for sides in range(_FEWEST_SIDES, _MOST_SIDES + 1)
}


def is_drawable(*numbers: float) -> bool:
    """False if any is NaN, or infinite as a float32. Such a shape is skipped."""
    return all(abs(number) <= _FLOAT32_MAX for number in numbers)


def snap(screen: Screen, points: Iterable[Point]) -> list[Vertex]:
    """Each point at its nearest subpixel."""
    width, height = screen
    return [(_snap(x, width), _snap(y, height)) for x, y in points]


def _snap(value: float, size: int) -> int:
    """A tie goes where a Windows graphics card's float32 trip to clip space and back takes it."""
    subpixels = value * PIXEL
    if subpixels % 1 != 0.5:
        return round(subpixels)
    scale = float32(2 / size)
    clip = float32(float32(float32(value) * scale) + float32(scale / 2 - 1))
    return round(float32(float32(clip * (size / 2)) + size / 2) * PIXEL) - _HALF


def circle(x: float, y: float, radius: float) -> list[Point]:
    """The corners of the regular polygon that the game draws; none if the circle is skipped."""
    radius = abs(radius)
    if not is_drawable(abs(x) + radius, abs(y) + radius):
        return []
    directions = _DIRECTIONS[min(max(int(radius / 2), _FEWEST_SIDES), _MOST_SIDES)]
    xs = array("f", [x + radius * cos for cos, _ in directions])
    ys = array("f", [y + radius * sin for _, sin in directions])
    return list(zip(xs, ys, strict=True))


def edges(corners: Sequence[Vertex]) -> Iterable[tuple[Vertex, Vertex]]:
    """From each corner to the next, and from the last back to the first."""
    return zip(corners, [*corners[1:], *corners[:1]], strict=True)


def line(screen: Screen, start: Vertex, end: Vertex) -> list[int]:
    """The pixels whose diamond the segment meets and does not end in: the diamond-exit rule.

    That is one pixel for each column or, if the line is steep, for each row.
    """
    width, height = screen
    (x, y), (end_x, end_y) = start, end
    dx, dy = end_x - x, end_y - y
    if abs(dy) > abs(dx):
        rows = _steps(start, end, True, height)
        # The column is ceil(x - 1/2), with x where the line crosses the row.
        offset, slope, divisor = (_HALF - x) * dy + y * dx, dx * PIXEL, dy * PIXEL
        return [
            row * width + column
            for row in rows
            if 0 <= (column := -((offset - row * slope) // divisor)) < width
        ]
    columns = _steps(start, end, False, width)
    # The row is floor(y + 1/2), with y where the line crosses the column.
    offset, slope, divisor = (y + _HALF) * dx - x * dy, dy * PIXEL, dx * PIXEL
    return [
        row * width + column
        for column in columns
        if 0 <= (row := (offset + column * slope) // divisor) < height
    ]


def _steps(start: Vertex, end: Vertex, steep: bool, size: int) -> range:
    """The rows of a steep line, or the columns of another, that it lights on a side of `size`."""
    forward = end[steep] > start[steep]
    first, stop = _step_at(start, steep, forward), _step_at(end, steep, forward)
    if forward:
        return range(max(first, 0), min(stop, size))
    return range(max(stop + 1, 0), min(first + 1, size))


def _step_at(vertex: Vertex, steep: bool, forward: bool) -> int:
    """The row or column of the diamond that holds the vertex, or else of the next along the line.

    Of its border a diamond holds the top corner and, for a steep line, the right one.
    """
    x, y = vertex
    column, row = (x + _HALF - 1) // PIXEL, (y + _HALF) // PIXEL
    right, below = x - column * PIXEL, y - row * PIXEL
    on_corner = (right, below) == (0, -_HALF) or (steep and (right, below) == (_HALF, 0))
    if on_corner or abs(right) + abs(below) < _HALF:
        return row if steep else column
    return -(-vertex[steep] // PIXEL) if forward else vertex[steep] // PIXEL


def filled_rectangle(screen: Screen, corner: Vertex, opposite: Vertex) -> list[Span]:
    """Its columns are rounded up, and its rows down."""
    width, height = screen
    (left, top), (right, bottom) = corner, opposite
    if left > right:
        left, right = right, left
    if top > bottom:
        top, bottom = bottom, top
    left, right = max(-(-left // PIXEL), 0), min(-(-right // PIXEL), width)
    top, bottom = max(top // PIXEL, 0), min(bottom // PIXEL, height)
    if left >= right or top >= bottom:
        return []
    if right - left == width:
        return [(top * width, bottom * width)]
    return [(start + left, start + right) for start in range(top * width, bottom * width, width)]


def filled_polygon(screen: Screen, corners: Sequence[Vertex], sample: int) -> list[Span]:
    """Fill a convex polygon. Each row takes its ends from the height `row + sample`."""
    width, height = screen
    falling: dict[int, int] = {}  # by row, the column at which an edge that goes down is crossed
    rising: dict[int, int] = {}
    for start, end in edges(corners):
        if start[1] < end[1]:
            crossings, (x, top), (end_x, bottom) = falling, start, end
        else:
            crossings, (x, top), (end_x, bottom) = rising, end, start
        dx, dy = end_x - x, bottom - top
        offset, slope, divisor = (top - sample * PIXEL) * dx - x * dy, dx * PIXEL, dy * PIXEL
        first, last = top // PIXEL + 1 - sample, bottom // PIXEL - sample
        for row in range(max(first, 0), min(last + 1, height)):
            crossings[row] = -((offset - row * slope) // divisor)

    spans = []
    for row, left in falling.items():
        right = rising[row]
        if left > right:
            left, right = right, left
        left, right = (left if left > 0 else 0), (right if right < width else width)
        if left < right:
            spans.append((row * width + left, row * width + right))
    return spans
