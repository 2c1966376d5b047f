"""A whole Lua program as one text, with each of its lines traced to the file the user wrote."""

from pathlib import Path
from typing import NamedTuple

from stormgen.base.errors import Place

SOURCE_LIMIT = 1_000_000  # bytes, for one file and for a whole program


class Source(NamedTuple):
    """Lua ready for the sandbox: modules pasted in, values filled in, LF line ends, no BOM."""

    text: bytes
    origins: tuple[tuple[str, int], ...]  # the file and line behind each line of `text`
    files: tuple[Path, ...] = ()  # every file that was read to make it

    @classmethod
    def of(cls, text: bytes, file: str = "script") -> "Source":
        """A text that is its own origin."""
        return cls(text, tuple((file, line) for line in range(1, text.count(b"\n") + 2)))

    def place(self, line: int) -> Place:
        """Where a line of `text` came from. Line 0 stands for the program as a whole."""
        if not 1 <= line <= len(self.origins):
            return Place(self.origins[-1][0])
        return Place(*self.origins[line - 1])
