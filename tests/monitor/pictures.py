"""Drawing with no Lua, and reading the result."""

from stormgen.monitor.render import render
from stormgen.monitor.screens import parse_screen


def draw(*calls, screen="1x1"):
    """Each call is the name of a `screen` function, and then its arguments."""
    return render(
        [(f"screen.{name}", arguments) for name, *arguments in calls], parse_screen(screen)
    )


def lit(*calls, screen="1x1"):
    """The pixels that the calls draw on."""
    picture = draw(*calls, screen=screen)
    alphas = enumerate(picture.rgba[3::4])
    return {(at % picture.width, at // picture.width) for at, alpha in alphas if alpha}


def sketch(*rows, at=(0, 0)):
    return {
        (at[0] + x, at[1] + y)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "#"
    }


def block(columns, rows):
    return {(x, y) for x in columns for y in rows}
