"""A project: stormgen.toml, the scripts that it names, and the folders around it.

Without a project file, nothing here imports a TOML parser or Jinja.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.files import shown

if TYPE_CHECKING:
    from stormgen.base.toml_file import TomlFile
    from stormgen.project.script import Script
    from stormgen.templating.catalog import Catalog

PROJECT_FILE = "stormgen.toml"
DEFAULT_SCRIPT = "guidance"  # what is built where there is no project file


class Project:
    """The project in the folder `root`. It is empty if that has no stormgen.toml."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.file: Path | None = None
        self.names: tuple[str, ...] = ()  # of its scripts, in the file's order
        self.library_paths: tuple[Path, ...] = ()
        self.airframes: dict[str, Any] = {}  # as typed; the simulator checks them
        self.scenarios: dict[str, Any] = {}  # likewise
        self._toml: TomlFile | None = None
        self._tables: dict[str, dict[str, Any]] = {}
        if os.path.isfile(root / PROJECT_FILE):
            self._read(root / PROJECT_FILE)
        elif os.path.isfile(misnamed := root / f"{PROJECT_FILE}.txt"):
            raise StormgenError(
                "the project file was saved with .txt after its name, which Explorer hides",
                Place(shown(misnamed)),
                f"rename it to {PROJECT_FILE}, after turning on View, File name extensions",
            )

    def _read(self, path: Path) -> None:
        from stormgen.base.toml_file import TomlFile
        from stormgen.project.settings import read_settings, typed_path

        self.file = path
        self._toml = toml = TomlFile(path)
        settings = read_settings(toml)
        self._tables = toml.data.get("scripts", {})
        self.names = tuple(self._tables)
        self.library_paths = tuple(
            typed_path(self.root, text, partial(toml.place, "library_paths"))
            for text in settings.library_paths
        )
        self.airframes, self.scenarios = settings.airframes, settings.scenarios

    @cached_property
    def catalog(self) -> Catalog:
        """The templates in the project's templates/ folder, and the built-in ones."""
        from stormgen.templating.catalog import Catalog

        return Catalog(self.root)

    def out_path(self, name: str) -> Path:
        """Where `build` writes the script of this name."""
        return self.root / "out" / f"{name}.lua"

    def where(self, *keys: str | int) -> Place | None:
        """Where stormgen.toml has a key, given by its whole path."""
        return self._toml.place(*keys) if self._toml else None

    def place(self, name: str, *keys: str | int) -> Place | None:
        """Where stormgen.toml has a script, or a key of it such as "budget"."""
        return self.where("scripts", name, *keys) if name in self.names else None

    def default_names(self) -> tuple[str, ...]:
        """What a command works on when it is given no name."""
        if self.file and not self.names:
            hint = 'add a table [scripts.NAME] with a line like template = "guidance"'
            raise StormgenError("this project has no scripts", Place(shown(self.file)), hint)
        return self.names or (DEFAULT_SCRIPT,)

    def scripts(
        self, overrides: Mapping[str, Any] | None = None, names: Sequence[str] = ()
    ) -> list[Script]:
        """The named scripts, or else those of `default_names`.

        An override changes each script that has such a setting. At least one must have it.
        """
        from stormgen.project.overrides import set_place
        from stormgen.templating.manifest import UndeclaredError

        names = names or self.default_names()
        refusals: dict[str, list[UndeclaredError]] = {key: [] for key in overrides or {}}

        def resolved(name: str, changes: dict[str, Any]) -> Script:
            try:
                return self.script(name, changes)
            except UndeclaredError as error:
                key = next((key for key in changes if error.place == set_place(key)), None)
                if key is None:
                    raise
                refusals[key].append(error)
                if len(refusals[key]) == len(names):
                    suggesting = (each for each in refusals[key] if each.hint.endswith("?"))
                    raise next(suggesting, refusals[key][0]) from None
                del changes[key]
                return resolved(name, changes)

        return [resolved(name, dict(overrides or {})) for name in names]

    def script(
        self, name_or_file: str | os.PathLike[str], overrides: Mapping[str, Any] | None = None
    ) -> Script:
        """A script of the project, or else a template, a preset or a Lua file.

        `overrides` are `--set`'s keys with their values: {"law": "pursuit", "outputs.yaw": 2}.
        """
        from stormgen.project.overrides import apply_overrides
        from stormgen.project.resolve import Folders, resolve_script
        from stormgen.project.settings import ScriptSettings

        name, table = self._find(name_or_file)

        def in_file(*keys: str | int) -> Place:
            in_project = table is self._tables.get(name)
            return (self.place(name, *keys) if in_project else None) or Place(name)

        settings, where = apply_overrides(
            ScriptSettings, table, overrides or {}, in_file, lists=["tunable"]
        )
        folders = Folders(self.root, self.library_paths, self.catalog)
        return resolve_script(folders, name, settings, where)

    def _find(self, name_or_file: str | os.PathLike[str]) -> tuple[str, Mapping[str, Any]]:
        """The script's name, and its table or one that stands in for it."""
        wanted = os.fspath(name_or_file)
        for name in self.names:
            if name.casefold() == wanted.casefold():
                return name, self._tables[name]
        path = Path(os.path.abspath(wanted))
        if path.suffix.lower() == ".lua" or Path(wanted).name != wanted:
            return self._find_file(path)
        if found := self.catalog.find(wanted):
            template, preset = found
            return preset or template.name, {"template": wanted}
        if os.path.isfile(path):
            return self._find_file(path)
        hint = suggest(wanted, {*self.names, *self.catalog.names()})
        if os.path.isfile(f"{path}.lua"):
            hint = f"did you mean '{wanted}.lua'?"
        if wanted and os.path.isdir(self.root / "templates" / wanted):
            hint = f"a template needs a manifest: add templates/{wanted}/template.toml"
        message = f"there is no script, template, preset or file named '{wanted}'"
        raise StormgenError(message, hint=hint)

    def source_files(self) -> dict[str, Path]:
        """The main file of each script that is not made from a template, by name."""
        from stormgen.project.settings import typed_path

        return {
            name: typed_path(self.root, table["source"], partial(self.place, name, "source"))
            for name, table in self._tables.items()
            if "source" in table
        }

    def _find_file(self, path: Path) -> tuple[str, Mapping[str, Any]]:
        """A file has the settings of the script, or the template, whose main file it is.

        A template's folder stands for its main file.
        """
        from stormgen.templating.manifest import MAIN

        for name, source in self.source_files().items():
            if os.path.realpath(source) == os.path.realpath(path):
                return name, self._tables[name]
        folder = path.parent if path.name == MAIN else path
        found = self.catalog.find(folder.name) if os.path.isfile(folder / MAIN) else None
        if found and found[0].folder == folder:
            return folder.name, {"template": folder.name}
        return path.stem, {"source": os.fspath(path)}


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
