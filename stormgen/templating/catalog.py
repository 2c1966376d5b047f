"""Finding templates and presets by name, in a project's folder and among the built-in ones."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from stormgen.linker.library import BUILT_IN
from stormgen.templating.manifest import MANIFEST, Template, load_template


def library_paths(template: Template) -> tuple[Path, ...]:
    """The lib/ folder beside the template. So no file of a project changes a built-in one."""
    return (template.folder.parent / "lib",)


class Catalog:
    """The templates that a project can use. Its own hide built-in ones of the same name."""

    def __init__(self, root: Path) -> None:
        self._folders: dict[str, Path] = {}
        for shelf in (root / "templates", BUILT_IN):
            for manifest in sorted(shelf.glob(f"*/{MANIFEST}")):
                self._folders.setdefault(manifest.parent.name.casefold(), manifest.parent)
        self._load = cache(load_template)

    def __iter__(self) -> Iterator[Template]:
        return map(self._load, self._folders.values())

    def names(self) -> list[str]:
        """Every template, each followed by its presets."""
        return [name for template in self for name in (template.name, *template.presets)]

    def find(self, name: str) -> tuple[Template, str | None] | None:
        """The template that `name` stands for, and the preset if it names one."""
        folded = name.casefold()
        if folded in self._folders:
            return self._load(self._folders[folded]), None
        for template in self:
            for preset in template.presets:
                if preset.casefold() == folded:
                    return template, preset
        return None
