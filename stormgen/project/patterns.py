"""File patterns such as src/**/*.lua. As on Windows, either slash and any letter case will do."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from stormgen.base.errors import StormgenError
from stormgen.base.files import shown

# Built scripts, ours and LifeBoatAPI's, and what other tools install.
_NEVER_SOURCES = ("_build", "out", "node_modules", "site-packages", "__pycache__")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_pattern(text: str) -> bool:
    """Only * and ? are wildcards: no file on Windows has them, while many have brackets."""
    return "*" in text or "?" in text


def split_pattern(text: str) -> tuple[str, str]:
    """The folder that stands before the first wildcard, and the rest."""
    text = text.replace("\\", "/")
    start = text.rfind("/", 0, len(re.split(r"[*?]", text)[0])) + 1
    return text[:start], text[start:]


def common_folder(folders: Collection[Path]) -> Path:
    """The deepest one that holds them all, and so the one that out/ mirrors."""
    try:
        return Path(os.path.commonpath([*folders])) if folders else Path()
    except ValueError:
        listed = " and ".join(map(shown, folders))
        hint = "build each of them apart, or give one its own project"
        raise StormgenError(f"{listed} are not on one drive", hint=hint) from None


def matches(pattern: str, path: Path, folder: Path) -> bool:
    """Whether a pattern that starts in `folder` describes the path, which is absolute."""
    if not path.is_relative_to(folder):
        return False
    inside = path.relative_to(folder)
    is_source = not any(map(_is_passed_over, inside.parts))
    return is_source and bool(re.fullmatch(_regex(pattern), inside.as_posix(), re.IGNORECASE))


def is_excluded(path: Path, exclusions: Sequence[str], root: Path) -> bool:
    """Whether one of them describes the file, or a folder that it is in.

    As in .gitignore, one that is a single name applies at any depth. The others start at `root`.
    """
    for text in exclusions:
        text = text.replace("\\", "/").rstrip("/")
        anywhere = "/" not in text
        whole = posixpath.normpath(posixpath.join(root.as_posix(), "**" if anywhere else "", text))
        if re.fullmatch(f"{_regex(whole)}(?:/.*)?", path.as_posix(), re.IGNORECASE):
            return True
    return False


def lua_files(folder: Path, stop_at: Sequence[str] = ()) -> Iterator[Path]:
    """The Lua files below a folder, in order, less what is hidden, built or installed.

    A subfolder that has a file named in `stop_at` is passed over too.
    """
    for parent, folders, files in os.walk(folder):
        if parent != os.fspath(folder) and any(name in files for name in stop_at):
            folders.clear()
            continue
        folders[:] = sorted(each for each in folders if not _is_passed_over(each))
        for name in sorted(files):
            if name.lower().endswith(".lua") and not name.startswith("."):
                yield Path(parent, name)


def _is_passed_over(folder: str) -> bool:
    return folder.startswith(".") or folder.casefold() in _NEVER_SOURCES


def _regex(pattern: str) -> str:
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", pattern))
    return "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
