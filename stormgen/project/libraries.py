"""The git libraries that a project names, and the file that pins each to a commit."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import write_atomically
from stormgen.base.outputs import require_file_name
from stormgen.base.toml_file import TomlFile
from stormgen.linker.editor import VS_CODE_SETTINGS, EditorSettings, settings_at
from stormgen.linker.search import LIBRARIES_FOLDER
from stormgen.project.project import PROJECT_FILE, Project

LOCK_FILE = "stormgen.lock"

_LOCK_HEADER = "# The commit of each library, written by `stormgen libraries`. Keep it in git.\n"
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_NOT_SEARCHED = ("_build", "node_modules")


class Library(NamedTuple):
    """A repository, and the folder that it belongs in."""

    name: str
    url: str
    folder: Path
    place: Place | None  # where it is named
    commit: str = ""  # if the project file gives one

    @property
    def public_url(self) -> str:
        """Without a user name, password or token, so fit for messages and the lock file."""
        return re.sub(r"(?<=://)[^/]*@", "", self.url)


def libraries_root(project: Project) -> Path:
    """The project's root. Without a project file, the editor's settings may mark one further up."""
    for folder in () if project.file else (project.root, *project.root.parents):
        if os.path.isfile(folder / VS_CODE_SETTINGS):
            return folder
        if os.path.exists(folder / ".git"):
            break
    return project.root


def named_libraries(project: Project, root: Path) -> list[Library]:
    """Those of the project file, then those of the editor's settings in `root` and below it.

    One clone in the root serves all. Only a subfolder that means another repository by the same
    name gets its own.
    """
    libraries: dict[str, Library] = {}

    def add(library: Library) -> Library:
        _check(library)
        return libraries.setdefault(library.folder.as_posix().casefold(), library)

    for name, table in project.libraries.items():
        folder, place = root / LIBRARIES_FOLDER / name, project.where("libraries", name)
        add(Library(name, table.git, folder, place, table.commit.strip().lower()))
    overridden = {name.casefold() for name in project.libraries}
    for settings in _editor_settings(root):
        for name, url in settings.git_libraries():
            if name.casefold() not in overridden:
                library = Library(name, url, root / LIBRARIES_FOLDER / name, settings.place(url))
                if not is_same_url(add(library).url, url):
                    add(library._replace(folder=settings.folder / LIBRARIES_FOLDER / name))
    return [*libraries.values()]


def is_same_url(first: str, second: str) -> bool:
    """Whether two URLs differ at most in a final `.git` or slash, or in the slashes of Windows."""
    bare = {url.replace("\\", "/").rstrip("/").removesuffix(".git") for url in (first, second)}
    return len(bare) == 1


def read_pins(root: Path) -> dict[str, str]:
    """The lock file's commits, by URL."""
    if not os.path.isfile(root / LOCK_FILE):
        return {}
    file = TomlFile(root / LOCK_FILE)
    for url, commit in file.data.items():
        if not (isinstance(commit, str) and _COMMIT.fullmatch(commit)):
            hint = "delete this line, and the library is pinned afresh"
            raise StormgenError("this is not the id of a commit", file.place(url), hint)
    return {url: commit.lower() for url, commit in file.data.items()}


def write_pins(root: Path, pins: Mapping[str, str]) -> None:
    """Replace the lock file."""
    from tomli_w import dumps

    write_atomically(root / LOCK_FILE, (_LOCK_HEADER + dumps(dict(sorted(pins.items())))).encode())


def _editor_settings(root: Path) -> Iterator[EditorSettings]:
    """A subfolder that has a project file is another project."""
    for parent, folders, _ in os.walk(root):
        yield from settings_at(Path(parent))
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name not in _NOT_SEARCHED
            and not os.path.isfile(Path(parent, name, PROJECT_FILE))
        )


def _check(library: Library) -> None:
    """Whatever a file says, the folder is inside the libraries' own, and git gets no option."""
    name, place = library.name, library.place
    try:
        for part in name.encode().decode().split("/"):  # LifeBoatAPI names a library OWNER/NAME
            require_file_name(part, lambda: place)
    except (StormgenError, UnicodeError):
        message = f"{name!r} cannot name a folder in {LIBRARIES_FOLDER}"
        raise StormgenError(message, place, "rename it, with letters, digits, - and _") from None
    if not library.url.isprintable() or library.url.lstrip()[:1] in ("", "-"):
        hint = "give one such as https://github.com/OWNER/NAME, or a path with / in it"
        raise StormgenError(f"{library.public_url!r} is not the URL of a repository", place, hint)
    if library.commit and not _COMMIT.fullmatch(library.commit):
        hint = f"give the 40 digits that `git log` shows, or leave it to {LOCK_FILE}"
        raise StormgenError(f"{library.commit!r} is not the id of a commit", place, hint)
