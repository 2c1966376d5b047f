"""Loading a script with the files that it requires, as one program: the game has no files."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from stormgen.base.files import shown
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT, fill_placeholders, read_source, source_of

Render = Callable[[Source], Source]


def load_source(
    path: Path,
    *,
    content: bytes | None = None,
    root: Path | None = None,
    library_paths: Sequence[Path] = (),
    first_paths: Sequence[Path] = (),
    params: Mapping[str, Any] = {},
    render: Render | None = None,
) -> Source:
    """The program that starts in this file: modules joined, values filled, unused sections gone.

    `content`, if given, is the file's text, and the file need not exist. `first_paths` are searched
    ahead of the project's `root`, and `library_paths` after it. `render` may rewrite each file as
    it is read, before its requires are looked at.
    """

    def prepared(source: Source) -> Source:
        source = render(source) if render else source
        return fill_placeholders(_without_simulator(source), params)

    source = prepared(read_source(path) if content is None else source_of(content, shown(path)))
    if not _may_require(source) and b"@section" not in source.text:
        return source

    from stormgen.linker.search import ModuleSearch

    main, search = path.resolve(), ModuleSearch(path, root, first_paths, library_paths)
    read = cache(lambda file: source if file == main else prepared(read_source(file)))
    if render:  # a template's files are few and small, and differ with every parameter
        from stormgen.linker.link import link

        return link(main, search, read)
    from stormgen.linker.remembered import remembered_link

    return remembered_link(main, search, read)


def load_text(content: bytes) -> Source:
    """A whole program that is in no file, without the sections that a build leaves out."""
    from stormgen.linker.unused import remove_unused_sections

    return remove_unused_sections(_without_simulator(source_of(content, "script")))


def needs_settings(source: Source) -> bool:
    """Whether library paths or parameters could change what this file loads as."""
    return b"$$" in source.text or _may_require(source)


def _without_simulator(source: Source) -> Source:
    if b"section" not in source.text:
        return source
    from stormgen.linker.sections import remove_simulator_sections

    return remove_simulator_sections(source)


def _may_require(source: Source) -> bool:
    return b"require" in source.text and b"require" in STRING_OR_COMMENT.sub(b" ", source.text)
