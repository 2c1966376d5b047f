"""An error as the page shows it, with the lines of source around it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from stormgen.base.errors import Place, StormgenError
from stormgen.linker.text import read_source
from stormgen.sandbox import ScriptError

_LINES_AROUND = 2
_LONGEST_LINE = 300  # characters shown


def describe_error(error: StormgenError) -> dict[str, Any]:
    """The topic `error`."""
    title = "Cannot load the script"
    if isinstance(error, ScriptError):
        when = f"in {error.callback}, on tick {error.tick:,}" if error.callback else "as it started"
        title = f"The script stopped {when}"
    place = error.place
    return {
        "title": title,
        "place": str(place or ""),
        "message": error.message,
        "hint": error.hint,
        "line": place.line if place else 0,
        "lines": _lines_around(place) if place and place.line else [],
    }


def _lines_around(place: Place) -> list[tuple[int, str]]:
    lines = {place.line: place.text} if place.text else {}
    with suppress(StormgenError):  # the file may have gone
        text = read_source(Path(place.file)).text.decode(errors="replace")
        lines = dict(enumerate(text.removesuffix("\n").split("\n"), 1))
    near = range(place.line - _LINES_AROUND, place.line + _LINES_AROUND + 1)
    return [(number, lines[number][:_LONGEST_LINE]) for number in near if number in lines]
