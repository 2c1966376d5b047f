"""Keeping linked programs in the user's cache, since linking a large library takes a while.

A kept program is used only if each of its requires still finds the same file, with the same text.
"""

import json
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from stormgen.base.cache import cache_file, load, store
from stormgen.base.source import Source
from stormgen.linker.search import ModuleSearch

Read = Callable[[Path], Source]


def remembered_link(main: Path, search: ModuleSearch, read: Read) -> Source:
    """What `link` gives. `read` must give each file as its own origin, with its lines unmoved."""
    file, key = cache_file(), repr((__name__, main, _fingerprint(read(main))))
    if file and (stored := load(file, key)):
        text, origins, files, searches = json.loads(stored)
        found = (search.find(name, Path(requirer)) for name, requirer, _ in searches)
        if all(_state(path, read) == was for path, (*_, was) in zip(found, searches, strict=True)):
            return Source(text.encode("latin-1"), (*map(tuple, origins),), (*map(Path, files),))

    from stormgen.linker.link import link

    program = link(main, search, read)
    if file:
        searches = [(*query, _state(path, read)) for query, path in search.found.items()]
        record = [program.text.decode("latin-1"), program.origins, program.files, searches]
        store(file, key, json.dumps(record, default=str).encode())
    return program


def _state(path: Path | None, read: Read) -> str:
    return f"{path} {_fingerprint(read(path))}" if path else ""


def _fingerprint(source: Source) -> str:
    return f"{source.place(0).file} {sha256(source.text).hexdigest()}"
