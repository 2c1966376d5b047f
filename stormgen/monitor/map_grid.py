"""What stands in for `drawMap`'s terrain: a grid that is true to scale, and a label."""

import math

from stormgen.monitor.frame import Colour, Frame
from stormgen.monitor.text import GLYPH_HEIGHT, LINE_PITCH, lay_out_text, text_pixels, text_width

DEFAULT_OCEAN: Colour = (2, 10, 18, 255)

_LEAST_ZOOM, _MOST_ZOOM = 0.1, 50  # kilometres across the screen
_SPACINGS = [step * 10**power for power in range(5) for step in (1, 2, 5)]  # metres
_NARROWEST_CELL = 12  # pixels
_GRID_ALPHA, _LABEL_ALPHA = 12, 150
_LIGHT_OCEAN = 300  # red, green and blue together; above it the ink is black


def draw_map(frame: Frame, x: float, y: float, zoom: float, ocean: Colour) -> None:
    """Cover the frame with a map that has the place (x, y) in its middle, and north up.

    Grid lines stand at multiples of a round distance, which the label gives.
    """
    screen = width, height = frame.screen
    metres = min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM) * 1000 / width  # in a pixel
    spacing = next(each for each in _SPACINGS if each >= _NARROWEST_CELL * metres)
    ink = 0 if sum(ocean[:3]) > _LIGHT_OCEAN else 255

    columns = _grid_lines(-x % spacing / metres, spacing / metres, width)
    rows = _grid_lines(y % spacing / metres, spacing / metres, height)
    grid = {row * width + column for row in range(height) for column in columns}
    grid.update(*(range(row * width, (row + 1) * width) for row in rows))
    frame.fill([(0, width * height)], ocean)
    frame.plot(grid, (ink, ink, ink, _GRID_ALPHA))

    distance = f"{spacing}M" if spacing < 1000 else f"{spacing // 1000}KM"
    labels = f"NO TERRAIN\nGRID {distance}", f"NO MAP\n{distance}"
    label = labels[text_width("NO TERRAIN") >= width]
    lines = lay_out_text(1, height - LINE_PITCH - GLYPH_HEIGHT - 1, label)
    frame.plot(text_pixels(screen, lines), (ink, ink, ink, _LABEL_ALPHA))


def _grid_lines(past_middle: float, cell: float, size: int) -> list[int]:
    """The rows or columns of lines that are `cell` pixels apart, one of them `past_middle`."""
    first = (size / 2 + past_middle + 0.5) % cell
    return [int(first + n * cell) for n in range(math.ceil((size - first) / cell))]
