"""A project: stormgen.toml, the scripts that it names, and the folders around it.

Without a project file, nothing here imports a TOML parser or Jinja.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.files import shown

if TYPE_CHECKING:
    from stormgen.base.conversion import Where
    from stormgen.base.effort import Effort
    from stormgen.base.rules import Level
    from stormgen.base.source import Source
    from stormgen.base.toml_file import TomlFile
    from stormgen.project.binding import Binding
    from stormgen.project.script import Script
    from stormgen.project.settings import LibrarySettings, ScriptSettings
    from stormgen.project.tables import Entry, ScriptTables
    from stormgen.templating.catalog import Catalog

PROJECT_FILE = "stormgen.toml"
DEFAULT_SCRIPT = "guidance"  # what is built where there is no project file


class Project:
    """The project in the folder `root`. It is empty if that has no stormgen.toml."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.out_folder = root / "out"
        self.file: Path | None = None
        self.library_paths: tuple[Path, ...] = ()
        self.libraries: Mapping[str, LibrarySettings] = {}
        self.severities: Mapping[str, Level] = {}
        self.effort: Effort = "default"  # for a script that sets none
        self.keep_lines = False  # likewise
        self.airframes: dict[str, Any] = {}  # as typed; the simulator checks them
        self.scenarios: dict[str, Any] = {}  # likewise
        self._toml: TomlFile | None = None
        self._tables: ScriptTables | None = None
        if os.path.isfile(root / PROJECT_FILE):
            self._read(root / PROJECT_FILE)
        elif os.path.isfile(misnamed := root / f"{PROJECT_FILE}.txt"):
            raise StormgenError(
                "the project file was saved with .txt after its name, which Explorer hides",
                Place(shown(misnamed)),
                f"rename it to {PROJECT_FILE}, after turning on View, File name extensions",
            )

    def __getstate__(self) -> dict[str, Any]:
        """What goes to a worker process, with each job: nothing that it can find for itself."""
        return {key: value for key, value in vars(self).items() if not hasattr(Project, key)}

    def _read(self, path: Path) -> None:
        from stormgen.base.toml_file import TomlFile
        from stormgen.project.settings import read_settings, typed_path
        from stormgen.project.tables import ScriptTables

        self.file = path
        self._toml = toml = TomlFile(path)
        settings = read_settings(toml)
        self._tables = ScriptTables(toml)
        self.library_paths = tuple(
            typed_path(self.root, text, partial(toml.place, "library_paths"))
            for text in settings.library_paths
        )
        self.libraries, self.severities = settings.libraries, settings.rules
        self.effort, self.keep_lines = settings.effort, settings.keep_lines
        self.airframes, self.scenarios = settings.airframes, settings.scenarios

    @cached_property
    def catalog(self) -> Catalog:
        """The templates in the project's templates/ folder, and the built-in ones."""
        from stormgen.templating.catalog import Catalog

        return Catalog(self.root)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        """Finding what the patterns take in reads their files, so it waits until it is needed."""
        self.discover()
        return self._entries

    def discover(self) -> dict[str, Script]:
        """Look for the patterns' scripts now. It gives, by name, any that it had to load."""
        loaded = {}

        def link(entry: Entry) -> Source:
            loaded[entry.name] = self._resolve(entry, {})
            return loaded[entry.name].source

        self._entries = self._tables.all_scripts(link) if self._tables else {}
        return loaded

    @property
    def names(self) -> tuple[str, ...]:
        """Of its scripts, in the file's order."""
        return tuple(self._entries)

    def default_names(self) -> tuple[str, ...]:
        """What a command works on when it is given no name."""
        if self.file and not self.names:
            raise StormgenError(
                "this project has no scripts",
                self.where("scripts"),
                'add a table [scripts.NAME] with a line like template = "guidance", or a source '
                'like "src/**/*.lua" that describes files with onTick or onDraw',
            )
        return self.names or (DEFAULT_SCRIPT,)

    def lists(self, name: str) -> bool:
        """Whether a table or a pattern gives a script this name, in any letter case."""
        return self._by_name(name) is not None

    def members(self, table: str) -> list[str]:
        """The scripts of a pattern's table, unless a script has that name too."""
        if not self._toml or self._toml.depth("scripts", table) < 2 or self.lists(table):
            return []
        return [name for name, entry in self._entries.items() if table in entry.tables]

    def built_from(self, file: Path) -> list[str]:
        """The scripts whose main file this is. The path must be absolute."""
        if not self._tables:
            return []
        names = self._tables.names_for(file)
        return [name for name in names if name in self._tables.own or name in self._entries]

    def has_pattern_for(self, file: Path) -> bool:
        """Whether a pattern describes this file, be it a script or a module."""
        return bool(self._tables and self._tables.describes(file))

    def excludes(self, path: Path) -> bool:
        """Whether an `exclude` names this file or folder."""
        return bool(self._tables and self._tables.is_excluded(path))

    def is_template(self, path: Path) -> bool:
        """Whether this is the main file or the folder of one of its templates."""
        return self._template_at(path) is not None

    def source_file(self, name: str) -> Path | None:
        """The main file of one of its scripts, unless that is made from a template."""
        entry = self._by_name(name)
        return self._tables.source_of(entry) if self._tables and entry else None

    def source_files(self) -> dict[str, Path]:
        """The same, by name, for each script that has a table of its own. It reads no Lua."""
        files = {
            name: self.source_file(name) for name in (self._tables.own if self._tables else ())
        }
        return {name: file for name, file in files.items() if file}

    @cached_property
    def bindings(self) -> dict[str, tuple[Binding, ...]]:
        """The saved blocks of each script that has `into`, by name. It reads no Lua."""
        from stormgen.project.resolve import resolve_bindings

        return {
            name: resolve_bindings(self.root, *self._settings(entry, {}))
            for name, entry in (self._tables.own.items() if self._tables else ())
            if entry.settings.get("into")
        }

    def out_path(self, name: str) -> Path:
        """Where `build` writes the script of this name."""
        return self.out_folder / f"{name}.lua"

    def as_built(self, script: Script) -> Script:
        """The script, to be built with the --effort or --keep-lines that its file in out/ had.

        That holds only while the file is what such a build would write.
        """
        return replace(script, built_as=self.out_path(script.name))

    def where(self, *keys: str | int) -> Place | None:
        """Where stormgen.toml has a key, given by its whole path."""
        return self._toml.place(*keys) if self._toml else None

    def place(self, name: str, *keys: str | int) -> Place | None:
        """Where stormgen.toml has a script, or a key of it such as "budget"."""
        entry = self._by_name(name)
        return self._tables.place(entry, *keys) if self._tables and entry else None

    def scripts(
        self, overrides: Mapping[str, Any] | None = None, names: Sequence[str] = ()
    ) -> list[Script]:
        """The scripts with these names, or else those of `default_names`.

        An override changes each script that has such a setting. At least one must have it.
        """
        from stormgen.project.overrides import load_with_overrides

        loaders = [partial(self.script, name) for name in names or self.default_names()]
        scripts = []
        for script in load_with_overrides(loaders, overrides or {}):
            if isinstance(script, StormgenError):
                raise script
            scripts.append(script)
        return scripts

    def script(
        self, name_or_file: str | os.PathLike[str], overrides: Mapping[str, Any] | None = None
    ) -> Script:
        """A script of the project, or else a template, a preset or a Lua file.

        `overrides` are `--set`'s keys with their values: {"law": "pursuit", "outputs.yaw": 2}.
        """
        return self._resolve(self._find(os.fspath(name_or_file)), overrides or {})

    def _settings(self, entry: Entry, overrides: Mapping[str, Any]) -> tuple[ScriptSettings, Where]:
        from stormgen.project.overrides import apply_overrides
        from stormgen.project.settings import ScriptSettings

        in_file = partial(_place_in, self._tables, entry)
        return apply_overrides(
            ScriptSettings, entry.settings, overrides, in_file, lists=["tunable"]
        )

    def _resolve(self, entry: Entry, overrides: Mapping[str, Any]) -> Script:
        from stormgen.project.resolve import ProjectContext, resolve_script

        shared = self._tables.shared_params(entry) if self._tables else ()
        around = ProjectContext(
            self.root,
            self.library_paths,
            self.catalog,
            self.severities,
            self.effort,
            self.keep_lines,
            shared,
        )
        return resolve_script(around, entry.name, *self._settings(entry, overrides))

    def _by_name(self, name: str) -> Entry | None:
        listed = vars(self).get("_entries", {})  # a shortcut, once they are known
        return listed.get(name) or (self._tables.by_name(name) if self._tables else None)

    def _find(self, wanted: str) -> Entry:
        """The script's settings, or ones that stand in for them."""
        from stormgen.project.tables import Entry

        if entry := self._by_name(wanted):
            return entry
        path = Path(os.path.abspath(wanted))
        is_path = path.suffix.lower() == ".lua" or Path(wanted).name != wanted
        if not is_path and (found := self.catalog.find(wanted)):
            template, preset = found
            return Entry(preset or template.name, {"template": wanted})
        # A file has the settings of the script, or the template, whose main file it is.
        if (is_path and (path.suffix or os.path.lexists(path))) or os.path.isfile(path):
            if self._tables and (entry := self._tables.by_file(path)):
                return entry
            if name := self._template_at(path):
                return Entry(name, {"template": name})
            return Entry(path.stem, {"source": os.fspath(path)})
        hint = suggest(wanted, {*self.names, *self.catalog.names()})
        if os.path.isfile(f"{path}.lua"):
            hint = f"did you mean '{wanted}.lua'?"
        if wanted and os.path.isdir(self.root / "templates" / wanted):
            hint = f"a template needs a manifest: add templates/{wanted}/template.toml"
        message = f"there is no script, template, preset or file named '{wanted}'"
        raise StormgenError(message, hint=hint)

    def _template_at(self, path: Path) -> str | None:
        from stormgen.templating.manifest import MAIN

        folder = path.parent if path.name == MAIN else path
        found = self.catalog.find(folder.name) if os.path.isfile(folder / MAIN) else None
        return folder.name if found and found[0].folder == folder else None


def _place_in(tables: ScriptTables | None, entry: Entry, *keys: str | int) -> Place:
    return (tables.place(entry, *keys) if tables else None) or Place(entry.name)


def find_root(folder: str | os.PathLike[str] | None = None) -> Path:
    """The nearest folder, from `folder` upward, that has a stormgen.toml; or else `folder`."""
    start = Path(os.path.abspath(folder or "."))
    folders = (start, *start.parents)
    return next((each for each in folders if os.path.isfile(each / PROJECT_FILE)), start)


def load_project(folder: str | os.PathLike[str] | None = None) -> Project:
    """The project that `folder`, by default the current one, is in."""
    return Project(find_root(folder))


def load_script(
    name_or_file: str | os.PathLike[str] = DEFAULT_SCRIPT,
    overrides: Mapping[str, Any] | None = None,
) -> Script:
    """`Project.script` of the project that the current folder is in."""
    return load_project().script(name_or_file, overrides)
