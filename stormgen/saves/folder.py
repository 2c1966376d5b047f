"""Where the game keeps a player's files, on Windows, on macOS and under Proton."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from stormgen.base.errors import Place, StormgenError, nearest
from stormgen.base.files import shown

_STEAM_ROOTS = (  # under the home folder: the native client, Flatpak and Snap
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
)
_IN_PROTON = "steamapps/compatdata/573090/pfx/drive_c/users/steamuser/AppData/Roaming/Stormworks"


def _candidates(system: str) -> list[Path]:
    home = Path.home()
    if system == "win32":
        return [Path(os.environ.get("APPDATA") or home / "AppData/Roaming") / "Stormworks"]
    if system == "darwin":
        return [home / "Library/Application Support/Stormworks"]
    libraries: list[Path] = []
    for steam in (home / root for root in _STEAM_ROOTS):
        with suppress(OSError):
            listed = (steam / "steamapps/libraryfolders.vdf").read_bytes()
            libraries += map(Path, map(os.fsdecode, re.findall(rb'"path"\s+"([^"]+)"', listed)))
        libraries.append(steam)
    # A game that was moved leaves its old prefix behind, so the library that has it comes first.
    libraries.sort(
        key=lambda folder: not os.path.isfile(folder / "steamapps/appmanifest_573090.acf")
    )
    return [library / _IN_PROTON for library in libraries]


def data_folder(system: str = sys.platform) -> Path:
    """The folder that holds `microprocessors` and `vehicles`. The game must have run once."""
    candidates = _candidates(system)
    for candidate in candidates:
        if os.path.isdir(candidate):
            return candidate / "data"
    raise StormgenError(
        "the game's folder is not here",
        Place(shown(candidates[0])),
        "start the game once, or give the file's full path and leave out --game",
    )


def find_saved(name: Path) -> Path:
    """A microcontroller or vehicle in the game's folder, by the name that it was saved under."""
    data = data_folder()
    file = name if name.suffix.lower() == ".xml" else f"{name}.xml"
    places = {data / folder / file for folder in ("", "microprocessors", "vehicles")}
    found = [place for place in places if os.path.isfile(place)]
    if not found:
        saved = [*data.glob("microprocessors/*.xml"), *data.glob("vehicles/*.xml")]
        meant = nearest(Path(file).stem, (path.stem for path in saved))
        raise StormgenError(
            f"no microcontroller or vehicle is saved as '{name}'",
            Place(shown(data)),
            f"did you mean '{meant}'?"
            if meant
            else "use the name that the game's load screen shows",
        )
    if len(found) > 1:
        raise StormgenError(
            f"both a microcontroller and a vehicle are saved as '{name}'",
            Place(shown(data)),
            f"write microprocessors/{name} or vehicles/{name}",
        )
    return found[0]
