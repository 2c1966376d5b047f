"""One script, with every setting resolved: what the jobs build, check, fly and export."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from stormgen.base.errors import Place
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring

if TYPE_CHECKING:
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
    plant: str | None = None  # the name of the simulator's model that it steers
    plant_place: Place | None = None  # where that name was typed
    notes: tuple[str, ...] = ()  # settings that were given and have no effect

    @property
    def properties(self) -> dict[str, float | bool | str]:
        """The default of each declared property block, by label."""
        return {block.label: block.default for block in self.wiring.properties}
