"""The steps from a main file that requires others to one program."""

from collections.abc import Callable
from pathlib import Path

from stormgen.base.errors import Place
from stormgen.base.source import Source
from stormgen.linker.captures import without_captures
from stormgen.linker.join import join
from stormgen.linker.modules import Modules
from stormgen.linker.search import ModuleSearch
from stormgen.linker.sections import find_sections, without
from stormgen.linker.unused import unused_sections


def link(main: Path, search: ModuleSearch, read: Callable[[Path], Source]) -> Source:
    """Join the files, and leave out the sections that the whole program does not use.

    If such a section holds a require, the files are joined again without it: its module need not
    exist, and belongs at the next require that names it.
    """
    dropped: set[Place] = set()  # where those sections start

    def read_without_dropped(path: Path) -> Source:
        source = read(path)
        sections = find_sections(source) if dropped else []
        return without(source, (each for each in sections if source.place(each.line) in dropped))

    modules = Modules(main, search, read)
    files = tuple(path for file in modules.files.values() for path in file.source.files)
    while True:
        program = without_captures(join(modules), modules)
        unused = unused_sections(program)
        holding = _holding_requires(modules, {program.place(each.line) for each in unused})
        if holding <= dropped:
            break
        dropped |= holding
        modules = Modules(main, search, read_without_dropped)
    if modules.missing:
        raise modules.missing[0]
    return without(program, unused)._replace(files=files)


def _holding_requires(modules: Modules, starts: set[Place]) -> set[Place]:
    """Those of the sections that start in these places which have a require in them."""
    return {
        place
        for file in modules.files.values()
        if starts and file.requires
        for section in find_sections(file.source)
        if (place := file.source.place(section.line)) in starts
        and any(section.holds(call.line) for call, _ in file.requires)
    }
