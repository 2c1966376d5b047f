"""Loading a script with the files that it requires, as one program: the game has no files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from stormgen.base.source import Source
from stormgen.linker.sections import remove_simulator_sections
from stormgen.linker.text import STRING_OR_COMMENT, fill_placeholders, read_source

Render = Callable[[Source], Source]


def load_source(
    path: Path,
    *,
    root: Path | None = None,
    library_paths: Sequence[Path] = (),
    first_paths: Sequence[Path] = (),
    params: Mapping[str, Any] = {},
    render: Render | None = None,
) -> Source:
    """The program that starts in this file, with its modules joined in and placeholders filled.

    `first_paths` are searched ahead of the project's `root`, and `library_paths` after it.
    `render` may rewrite each file as it is read, before its requires are looked at.
    """

    def read(file: Path) -> Source:
        source = read_source(file)
        source = render(source) if render else source
        return fill_placeholders(remove_simulator_sections(source), params)

    source = read(path)
    if not _may_require(source):
        return source

    from stormgen.linker.join import join
    from stormgen.linker.modules import Modules
    from stormgen.linker.search import ModuleSearch

    main = path.resolve()
    modules = Modules(ModuleSearch(path, root, first_paths, library_paths), read)
    modules.add(main, source, ())
    files = tuple(file for module in modules.read.values() for file in module.source.files)
    return join(modules, main)._replace(files=files)


def needs_settings(source: Source) -> bool:
    """Whether library paths or parameters could change what this file loads as."""
    return b"$$" in source.text or _may_require(source)


def _may_require(source: Source) -> bool:
    return b"require" in source.text and b"require" in STRING_OR_COMMENT.sub(b" ", source.text)
