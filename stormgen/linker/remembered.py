"""Keeping linked programs in the user's cache, since linking a large library takes a while.

A kept program is used only if each of its requires still finds the same file, with the same text.
"""

import json
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path

from stormgen.base.cache import cache_file, load, store
from stormgen.base.source import Source
from stormgen.linker.search import ModuleSearch

Read = Callable[[Path], Source]


def remembered_link(main: Path, search: ModuleSearch, read: Read) -> Source:
    """What `link` gives. `read` must give each file as its own origin, with its lines unmoved."""

    @cache
    def state(path: Path | None) -> str:
        if path is None:
            return ""
        return f"{path} as {read(path).place(0).file}: {sha256(read(path).text).hexdigest()}"

    file, key = cache_file(), f"{__name__} {state(main)}"
    if file and (stored := load(file, key)):
        text, origins, files, searches = json.loads(stored)
        if all(state(search.find(name, Path(by))) == was for name, by, was in searches):
            return Source(text.encode("latin-1"), (*map(tuple, origins),), (*map(Path, files),))

    from stormgen.linker.link import link

    program = link(main, search, read)
    if file:
        searches = [(*query, state(path)) for query, path in search.found.items()]
        record = [program.text.decode("latin-1"), program.origins, program.files, searches]
        store(file, key, json.dumps(record, default=str).encode())
    return program
