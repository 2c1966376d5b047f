"""Two scripts side by side in strict_game.lua, which shares no code with the sandbox."""

from functools import cache
from pathlib import Path

from lupa.lua53 import LuaRuntime

from stormgen.base.errors import StormgenError
from stormgen.base.game import API, STANDARD

GAMES = 4  # the fewest in which each weak fact goes both ways


def difference(source: str, result: str, games: int = GAMES) -> str | None:
    """The first thing that the two do differently. The source must come to an end."""
    found, ended = _comparison()(source.encode(), result.encode(), games)
    if not ended:
        raise StormgenError("the source never ends")
    return found and found.decode("ascii", "backslashreplace")


@cache
def _comparison():
    lua = LuaRuntime(encoding=None, max_memory=200 << 20)
    api = {
        name.encode(): {
            b"callback": entry.callback and entry.callback.encode(),
            b"results": [kind.encode() for kind in entry.results],
            b"counts": dict.fromkeys(entry.counts, True),
        }
        for name, entry in API.items()
    }
    names = [name.encode() for name in STANDARD]
    text = Path(__file__).with_suffix(".lua").read_bytes()
    return lua.execute(text, lua.table_from(api, recursive=True), lua.table_from(names))
