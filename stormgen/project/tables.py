"""Which [scripts.NAME] tables of stormgen.toml apply to which script.

A table whose `source` is a pattern stands for many scripts. Each is named by its file's path,
without .lua, from the deepest folder that holds every pattern. A table for one of them refines it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.source import Source
from stormgen.base.toml_file import TomlFile
from stormgen.project.patterns import (
    common_folder,
    is_excluded,
    is_pattern,
    lua_files,
    matches,
    split_pattern,
)
from stormgen.project.settings import typed_path
from stormgen.templating.manifest import MANIFEST


class Entry(NamedTuple):
    """One script's settings, as typed."""

    name: str
    settings: Mapping[str, Any]
    tables: tuple[str, ...] = ()  # those that they come from, the script's own first


class _Pattern(NamedTuple):
    table: str
    folder: Path  # before the first wildcard
    rest: str
    exclusions: Sequence[str]


class ScriptTables:
    """The tables of a project file whose types have been checked."""

    def __init__(self, toml: TomlFile) -> None:
        self._toml = toml
        self._root = Path(os.path.abspath(toml.path)).parent
        self._tables: dict[str, dict[str, Any]] = toml.data.get("scripts", {})
        self._exclusions: list[str] = toml.data.get("exclude", [])
        self._patterns = []
        for name, table in self._tables.items():
            if is_pattern(table.get("source", "")):
                folder, rest = split_pattern(table["source"])
                exclusions = [*self._exclusions, *table.get("exclude", ())]
                self._patterns.append(_Pattern(name, self._path(name, folder), rest, exclusions))
        self._top = common_folder([each.folder for each in self._patterns])
        self.own = {
            name: self._entry(name)
            for name, table in self._tables.items()
            if not is_pattern(table.get("source", ""))
        }
        self._by_folded = {name.casefold(): name for name in self.own}

    def place(self, entry: Entry, *keys: str | int) -> Place | None:
        """Where a setting is typed; the innermost table on the way to it, if it is not."""
        if not entry.tables:
            return None
        table = max(entry.tables, key=lambda name: self._toml.depth("scripts", name, *keys))
        return self._toml.place("scripts", table, *keys)

    def shared_params(self, entry: Entry) -> set[str]:
        """The parameters that it has only from a pattern, and so need not use."""
        own = self._tables[entry.name].get("params", {}) if entry.name in self.own else {}
        return {*entry.settings.get("params", ())} - {*own}

    def by_name(self, wanted: str) -> Entry | None:
        """The script of this name, in any letter case. It reads no Lua."""
        if name := self._by_folded.get(wanted.replace("\\", "/").casefold()):
            return self.own[name]
        file = self._file_of(wanted)
        return self.by_file(file) if file else None

    def by_file(self, file: Path) -> Entry | None:
        """The script whose main file this is, or would be if a pattern took it in."""
        if names := self._by_source.get(os.path.realpath(file)):
            return self.own[names[0]]
        if pattern := self._pattern_for(file):
            name = file.relative_to(self._top).with_suffix("").as_posix()
            return Entry(name, self._inherited(pattern, file), (pattern.table,))
        return None

    def names_for(self, file: Path) -> list[str]:
        """Several tables may share a source, each with its own parameters."""
        entry = self.by_file(file)
        return self._by_source.get(os.path.realpath(file), [entry.name] if entry else [])

    def describes(self, file: Path) -> bool:
        """Whether a pattern does, be it a script or not."""
        return self._pattern_for(file) is not None

    def source_of(self, entry: Entry) -> Path | None:
        """None for a script that is made from a template."""
        source = entry.settings.get("source")
        return None if source is None else self._path(entry.tables[0], source)

    def all_scripts(self, link: Callable[[Entry], Source]) -> dict[str, Entry]:
        """Every script by name, in the file's order. `link` gives a script's whole program."""
        found = self._found(link) if self._patterns else []
        entries: dict[str, Entry] = {}
        for table in self._tables:
            from_pattern = (entry for entry in found if entry.tables == (table,))
            for entry in [self.own[table]] if table in self.own else from_pattern:
                if (twin := entries.setdefault(entry.name.casefold(), entry)) is not entry:
                    raise self._clash(entry, twin)
        return {entry.name: entry for entry in entries.values()}

    def is_excluded(self, file: Path) -> bool:
        """Whether the project, or any pattern of it, leaves this file out on purpose."""
        exclusions = (text for pattern in self._patterns for text in pattern.exclusions)
        return is_excluded(file, [*self._exclusions, *exclusions], self._root)

    def _found(self, link: Callable[[Entry], Source]) -> list[Entry]:
        from stormgen.project.discovery import scripts_among

        marks = (self._toml.path.name, MANIFEST)  # of another project, and of a template
        folders = dict.fromkeys(pattern.folder for pattern in self._patterns)
        files = (file for folder in folders for file in lua_files(folder, marks))
        wanted = [*filter(self._pattern_for, files), *map(Path, self._by_source)]
        entries = {file: entry for file in wanted if (entry := self.by_file(file))}
        return [entries[file] for file in scripts_among(entries, lambda file: link(entries[file]))]

    def _entry(self, name: str) -> Entry:
        """A table for one script, over that of the pattern which describes its file."""
        table = self._tables[name]
        if "template" in table or ("source" in table and not self._patterns):
            return Entry(name, table, (name,))
        file = self._path(name, table["source"]) if "source" in table else self._file_of(name)
        if pattern := file and self._pattern_for(file):
            inherited = self._inherited(pattern, file)
            refined = {
                key: inherited.get(key, {}) | value if isinstance(value, dict) else value
                for key, value in table.items()
            }
            return Entry(name, inherited | refined, (name, pattern.table))
        if "source" in table:
            return Entry(name, table, (name,))
        hint = 'give it one line like template = "guidance" or source = "src/hud.lua"'
        if self._patterns:
            hint += f"; no pattern takes in {shown(self._top / f'{name}.lua')}"
        message = f"script '{name}' needs either a template or a source"
        raise StormgenError(message, self._toml.place("scripts", name), hint)

    @cached_property
    def _by_source(self) -> dict[str, list[str]]:
        """The scripts that have tables of their own, by the real path of their main file."""
        names: dict[str, list[str]] = {}
        for name, entry in self.own.items():
            if file := self.source_of(entry):
                names.setdefault(os.path.realpath(file), []).append(name)
        return names

    def _inherited(self, pattern: _Pattern, file: Path) -> dict[str, Any]:
        return self._tables[pattern.table] | {"source": os.fspath(file), "exclude": []}

    def _pattern_for(self, file: Path) -> _Pattern | None:
        for pattern in self._patterns:
            is_match = matches(pattern.rest, file, pattern.folder)
            if is_match and not is_excluded(file, pattern.exclusions, self._root):
                return pattern
        return None

    def _file_of(self, name: str) -> Path | None:
        """The file to which a pattern would give this name."""
        if not self._patterns or os.path.isabs(name):
            return None
        file = Path(os.path.abspath(typed_path(self._top, f"{name}.lua", lambda: None)))
        return file if os.path.isfile(file) else None

    def _path(self, table: str, text: str) -> Path:
        where = partial(self._toml.place, "scripts", table, "source")
        return Path(os.path.abspath(typed_path(self._root, text, where)))

    def _clash(self, *entries: Entry) -> StormgenError:
        sources = [self.source_of(entry) for entry in entries]
        both = " and ".join(shown(source) if source else "a template" for source in sources)
        return StormgenError(
            f"{both} would both be built into out/{entries[0].name}.lua",
            self.place(entries[0]),
            "give one of them a table with another name, or exclude it",
        )
