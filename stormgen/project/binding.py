"""Where a script goes when it is injected."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from stormgen.base.errors import Place


@dataclass(frozen=True)
class Binding:
    """The Lua blocks of one saved file that a script belongs in."""

    file: Path
    blocks: tuple[str, ...]  # as `--block` takes them
    where: Callable[[], Place | None] = field(default=lambda: None, compare=False, repr=False)

    @property
    def place(self) -> Place | None:
        """Its line of stormgen.toml."""
        return self.where()
