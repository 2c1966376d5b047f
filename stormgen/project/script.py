"""One script, with every setting resolved: what the jobs build, check, fly and export."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stormgen.base.effort import EFFORTS, Effort
from stormgen.base.errors import Place, StormgenError, suggest
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.rules import Level
from stormgen.base.source import Source
from stormgen.base.wiring import Surroundings, Wiring
from stormgen.monitor.screens import Screen

if TYPE_CHECKING:
    from stormgen.project.binding import Binding
    from stormgen.templating.manifest import Template


@dataclass(frozen=True)
class Script:
    """Readable Lua, and what the project says about it. `Project.script` makes one."""

    name: str
    source: Source
    wiring: Wiring = field(default_factory=Wiring)
    params: Mapping[str, Any] = field(default_factory=dict)  # all of them, defaults included
    template: Template | None = None  # None for a player's own Lua
    budget: int = SCRIPT_LIMIT
    hit_rate: float | None = None  # the share of shots, 0 to 1, that `check` requires to hit
    airframe: str | None = None  # a name of the project's or a built-in one
    scenario: str | None = None  # likewise
    plant: str | None = None  # the simulator's model that it steers: a name, or "FILE.py:Class"
    plant_file: Path | None = None  # that file, which need not exist
    plant_place: Place | None = None  # where that name was typed
    notes: tuple[str, ...] = ()  # settings that were given and have no effect
    screen: Screen | None = None  # the monitor that it draws on
    severities: Mapping[str, Level] = field(default_factory=dict)  # by rule, where they are set
    into: tuple[Binding, ...] = ()
    surroundings: Surroundings | None = None  # for one that `check` takes from a saved file
    effort: Effort = "default"
    keep_lines: bool = False  # whether each line of the source gets a line of the result
    built_as: Path | None = None  # see `Project.as_built`

    @classmethod
    def of(cls, lua: bytes, name: str, properties: Mapping[str, float | bool | str] = {}) -> Script:
        """A whole program that has no file, such as that of a saved Lua block."""
        from stormgen.base.connections import Property
        from stormgen.linker.text import source_of

        blocks = tuple(Property(label, value) for label, value in properties.items())
        return cls(name, source_of(lua, name), Wiring(properties=blocks))

    def using(self, effort: Effort | None = None, keep_lines: bool | None = None) -> Script:
        """The script with these options in place of its settings. None leaves one as it is."""
        if effort is None and keep_lines is None:
            return self
        if effort not in (None, *EFFORTS):
            raise StormgenError(
                f"there is no effort {effort!r}", hint=suggest(str(effort), EFFORTS)
            )
        keep_lines = self.keep_lines if keep_lines is None else keep_lines
        return replace(self, effort=effort or self.effort, keep_lines=keep_lines, built_as=None)

    @property
    def properties(self) -> dict[str, float | bool | str]:
        """The default of each declared property block, by label."""
        return {block.label: block.default for block in self.wiring.properties}

    @cached_property
    def digest(self) -> bytes:
        """Differs whenever linting or flying the script could give another result."""
        from hashlib import sha256

        # Messages name files as `origins` does, so their full paths make no difference.
        source = self.source._replace(files=tuple(Path(file.name) for file in self.source.files))
        relevant = replace(self, source=source, budget=SCRIPT_LIMIT, hit_rate=None, into=())
        return sha256(repr(relevant.using("default", False)).encode()).digest()

    @property
    def options(self) -> tuple[Effort, int, bool]:
        """The settings that decide what is made of its source. A budget may call for effort."""
        return self.effort, self.budget, self.keep_lines

    @property
    def build_key(self) -> tuple[object, ...]:
        """Differs whenever minifying the script could give another result."""
        return self.digest, self.options
