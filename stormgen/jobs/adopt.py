"""Settings that take in the scripts which a folder already has."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from stormgen.base.errors import StormgenError
from stormgen.linker.require import load_source
from stormgen.linker.search import spellings
from stormgen.linker.text import read_source
from stormgen.project.discovery import scripts_among
from stormgen.project.patterns import lua_files
from stormgen.project.project import PROJECT_FILE
from stormgen.templating.manifest import MANIFEST

_REQUIRE = re.compile(rb"""\brequire\s*\(?\s*["']([^"'\n]+)""")
_SETTINGS = """\
# `stormgen build` writes each script to out/, ready to paste, in folders like those of its source.
# Commit out/: `stormgen check` fails when it differs from a fresh build.
{library_paths}
# Each file that has onTick or onDraw, unless another one requires it.
[scripts.all]
source = {pattern}
exclude = []  # such as "old" for a folder, or "*.min.lua"

# A table for one script refines that:
# [scripts.{example}]
# budget = 4096

# A rule can be an "error", a "warning" or "off":
# [rules]
# nan-output = "warning"
"""


def scripts_in(folder: Path) -> list[Path]:
    """Those that a pattern for the whole folder would take in."""
    files = lua_files(folder, stop_at=(PROJECT_FILE, MANIFEST))
    return scripts_among(files, lambda file: load_source(file, root=folder))


def settings_for(folder: Path, scripts: Sequence[Path]) -> str:
    """A stormgen.toml with one pattern: for the folder, or for its one subfolder with scripts."""
    tops = {script.relative_to(folder).parts[0] for script in scripts}
    base = folder / tops.pop() if len(tops) == 1 and scripts[0].parent != folder else folder
    paths = [path.relative_to(folder).as_posix() for path in _library_paths(folder, scripts)]
    return _SETTINGS.format(
        library_paths=f"\nlibrary_paths = {_quoted(paths)}\n" if paths else "",
        pattern=_quoted((base / "**/*.lua").relative_to(folder).as_posix()),
        example=_quoted(scripts[0].relative_to(base).with_suffix("").as_posix()),
    )


def _library_paths(folder: Path, scripts: Sequence[Path]) -> list[Path]:
    """Subfolders with modules that the scripts would not find otherwise.

    Players often have these in their editor's settings, which git ignores. Where two folders have
    a module of one name, neither is chosen for it: the wrong one would give a wrong script.
    """
    chosen: list[Path] = []
    broken = [script for script in scripts if not _links(script, folder, chosen)]
    for candidate in _folders_with_modules(folder) if broken else ():
        left = [script for script in broken if not _links(script, folder, [*chosen, candidate])]
        if left != broken:
            broken = left
            chosen.append(candidate)
    return chosen


def _links(script: Path, folder: Path, library_paths: Sequence[Path]) -> bool:
    try:
        load_source(script, root=folder, library_paths=library_paths)
    except StormgenError:
        return False
    return True


def _folders_with_modules(folder: Path) -> list[Path]:
    """Each that alone has a module which some file requires, those with the most first."""
    files = [*lua_files(folder)]
    names = set()
    for file in files:
        with suppress(StormgenError):
            names |= {
                name.decode(errors="replace") for name in _REQUIRE.findall(read_source(file).text)
            }
    paths = {file: f"/{file.relative_to(folder).as_posix()}".casefold() for file in files}
    counts: Counter[Path] = Counter()
    for name in sorted(names):
        homes = {
            file.parents[spelling.count("/")]
            for spelling in spellings(name)
            for file, path in paths.items()
            if path.endswith(f"/{spelling}".casefold())
        }
        counts.update(homes if len(homes) == 1 else ())
    return [home for home, _ in counts.most_common()]


def _quoted(value: str | list[str]) -> str:
    """As TOML, whose strings and lists JSON's are too."""
    return json.dumps(value, ensure_ascii=False)
