"""Cloning the git libraries that a project names. No other job uses the network."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stormgen.base.clones import Clone
from stormgen.base.errors import StormgenError
from stormgen.base.files import shown
from stormgen.project.libraries import (
    Library,
    is_same_url,
    libraries_root,
    named_libraries,
    read_pins,
    write_pins,
)
from stormgen.project.project import Project


class Fetched(NamedTuple):
    """What became of one library."""

    folder: Path
    outcome: str  # in words
    commit: str = ""  # to pin; none where the folder's content is the player's own


def fetch_libraries(project: Project, *, update: bool = False) -> Iterator[Fetched | StormgenError]:
    """Bring each library to its pinned commit, and pin those that have none. One may fail alone.

    With `update`, those without a commit in the project file go to their newest.
    """
    root = libraries_root(project)
    libraries, pins = named_libraries(project, root), read_pins(root)
    for library in libraries:
        commit = library.commit or ("" if update else pins.get(library.public_url, ""))
        is_path = ":" not in library.url or os.path.isdir(root / library.url)
        url = os.path.abspath(root / library.url) if is_path else library.url.strip()
        try:
            fetched = _fetch(library.folder, url, commit, update=update)
        except StormgenError as error:
            yield _blamed(library, error)
            continue
        if fetched.commit and not library.commit and pins.get(library.public_url) != fetched.commit:
            pins[library.public_url] = fetched.commit
            write_pins(root, pins)
        yield fetched


def _fetch(folder: Path, url: str, commit: str, *, update: bool) -> Fetched:
    """Clone it, move it, or leave it alone. The network is used only for a commit that it lacks."""
    if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
        return Fetched(folder, "left as it is: it is a link or a file")
    if not folder.exists() or not any(folder.iterdir()):
        head = Clone.create(url, folder, commit).head()
        return Fetched(folder, f"cloned at {head[:12]}", head)
    if not (folder / ".git").exists():
        return Fetched(folder, "left as it is: it is not a clone")

    clone = Clone(folder)
    head = clone.head()
    is_unpinned = not commit and not update and is_same_url(clone.origin(), url)
    if is_unpinned and clone.has_own_commits():
        return Fetched(folder, "left as it is, and not pinned: it has commits of its own")
    if is_unpinned or (commit and head.startswith(commit)):
        edits = ", with changes of its own" if clone.has_edits() else ""
        return Fetched(folder, f"already at {head[:12]}{edits}", head)
    if clone.has_edits() or clone.has_own_commits():
        raise StormgenError(
            f"{shown(folder)} has changes of its own, so it stays at {head[:12]}",
            hint="move that folder away, or undo the changes in it, and run this again",
        )
    clone.move(url, commit)
    moved = clone.head()
    outcome = f"moved from {head[:12]} to" if moved != head else "already at"
    return Fetched(folder, f"{outcome} {moved[:12]}", moved)


def _blamed(library: Library, error: StormgenError) -> StormgenError:
    cause = error.message.replace(library.url, library.public_url)
    hint = error.hint or "check the URL, your connection, and that git may read the repository"
    return StormgenError(f"cannot get the library {library.name}: {cause}", library.place, hint)
