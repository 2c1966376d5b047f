"""What scripts cost in characters: as a whole, by function, by feature, and since a commit."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown
from stormgen.base.git import find_commit, mirror_at
from stormgen.base.workers import parallel_map
from stormgen.optimize import optimize
from stormgen.project.lookup import script_behind
from stormgen.project.out_folder import read_output
from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.verify.minify import minify_source

_SETTINGS_SUFFIXES = (".lua", ".luah", ".toml", ".json", ".code-workspace")


class FunctionSize(NamedTuple):
    """A function of the built script, with all that was inlined into it."""

    name: str
    place: Place
    characters: int


class FeatureSize(NamedTuple):
    """What the script would gain or lose if one parameter had another value."""

    parameter: str
    value: bool | str
    other_value: bool | str
    change: int


@dataclass(frozen=True)
class Size:
    """One script's size. With a ref to compare against, `before` is its size there."""

    name: str
    used: int | None  # None for a script that has been removed, or does not build
    budget: int | None = None
    functions: tuple[FunctionSize, ...] = ()
    features: tuple[FeatureSize, ...] = ()
    status: Literal["new", "removed", "kept", "unknown"] | None = None  # None without a ref
    before: int | None = None
    note: str = ""
    error: StormgenError | None = None  # why it does not build

    @property
    def headroom(self) -> int | None:
        return None if self.used is None or self.budget is None else self.budget - self.used

    @property
    def percent(self) -> float | None:
        return (
            None
            if self.used is None or not self.budget
            else round(100 * self.used / self.budget, 1)
        )

    @property
    def change(self) -> int | None:
        """Characters gained since the ref: all of a new script's, less all of a removed one's."""
        if self.status in (None, "unknown"):
            return None
        return (self.used or 0) - (self.before or 0)

    def grew_past(self, limit: float, percent: bool = False) -> bool:
        """Whether a script that was there before has grown by more than `limit`."""
        if self.status != "kept" or self.change is None:
            return False
        return 100 * self.change > limit * (self.before or 0) if percent else self.change > limit


class _Variant(NamedTuple):
    """A script with one parameter changed."""

    root: Path
    name: str
    setting: tuple[str, bool | str, bool | str]  # the parameter, its value, and the other value
    text: bytes  # the script's source as it is
    left_out: tuple[str, ...]  # the passes that failed on that


def measure_sizes(
    project: Project, names: Sequence[str] = (), against: str | None = None
) -> list[Size]:
    """The size of the named scripts, or else of all, each as a fresh build makes it.

    A named template has every option priced; otherwise only those that are on. `against` is a git
    ref, whose sources are built too, in a temporary folder. A named script that does not build
    raises its fault; any other has it as its `error`.
    """
    wanted = dict.fromkeys(map(partial(script_behind, project), names or project.default_names()))
    if against is not None:
        find_commit(project.root, against)  # a wrong ref is refused before the builds
    sizes: dict[str, Size] = {}
    variants: list[_Variant] = []
    jobs = [(project.root, name, bool(names)) for name in wanted]
    for name, (size, others) in zip(wanted, parallel_map(_measure, jobs), strict=True):
        if size.error and names:
            raise size.error
        sizes[name] = size
        variants += others
    for variant, other_size in zip(variants, parallel_map(_size_of, variants), strict=True):
        size = sizes[variant.name]
        if other_size is not None and size.used is not None:
            feature = FeatureSize(*variant.setting, other_size - size.used)
            sizes[variant.name] = replace(size, features=(*size.features, feature))
    if against is not None:
        _compare(project, sizes, against, with_removed=not names)
    return [*sizes.values()]


def require_sound(
    sizes: list[Size], against: str | None, max_growth: tuple[float, bool] | None
) -> None:
    """Raise StormgenError if a script does not build, or `Size.grew_past(*max_growth)`."""
    for error in (size.error for size in sizes if size.error):
        raise error
    if max_growth and (grown := [size for size in sizes if size.grew_past(*max_growth)]):
        limit = f"{max_growth[0]:g}{'%' if max_growth[1] else ' characters'}"
        listed = ", ".join(f"{size.name} ({size.change:+,})" for size in grown)
        message = f"grown by more than {limit} since {against}: {listed}"
        raise StormgenError(message, hint="shorten it, or raise --max-growth")


def _compare(project: Project, sizes: dict[str, Size], against: str, with_removed: bool) -> None:
    """Give each of the sizes its change since the ref."""
    scripts = {name: project.script(name) for name, size in sizes.items() if not size.error}
    read = {path for script in scripts.values() for path in script.source.files}
    modules = {path for script in scripts.values() for path in script.source.files[1:]}
    suffixes = {*_SETTINGS_SUFFIXES, *(path.suffix.lower() for path in read)}
    libraries = [path for path in modules if path.suffix.lower() != ".toml"]
    with mirror_at(project.root, against, suffixes, libraries) as mirrored:
        earlier = _Earlier(mirrored(project.root), against)
        for name, script in scripts.items():
            if script.name in project.names:
                then, existed = script.name, earlier.lists(script.name)
            elif script.template:
                then, existed = name, True
            else:
                then = str(mirrored(Path(name)))
                existed = os.path.isfile(then)
            new = replace(sizes[name], status="new")
            sizes[name] = earlier.compare(new, script, then) if existed else new
        present = {name.casefold() for name in sizes}
        for name in earlier.names if with_removed else ():
            if name.casefold() not in present:
                sizes[name] = earlier.compare(Size(name, None), None, name)


def _cause(error: StormgenError) -> str:
    return error.message.partition("\n")[0]


def _measure(job: tuple[Path, str, bool]) -> tuple[Size, list[_Variant]]:
    """A script's size without its features, and the variants that would price them."""
    root, name, every_option = job
    try:
        script = Project(root).script(name)
        minified = minify_source(script.source, properties=script.properties)
    except StormgenError as error:
        return Size(name, None, error=error, note=f"it does not build ({_cause(error)})"), []
    functions = tuple(
        FunctionSize(function, script.source.place(line), characters)
        for function, line, characters in minified.optimized.functions
    )
    settings = _other_values(script, every_option)
    variants = [
        _Variant(root, name, each, script.source.text, minified.left_out) for each in settings
    ]
    return Size(script.name, len(minified.text), script.budget, functions), variants


def _size_of(variant: _Variant) -> int | None:
    """None if the other value changes nothing, or the template refuses it."""
    parameter, _, other = variant.setting
    try:
        text = Project(variant.root).script(variant.name, {parameter: other}).source.text
    except StormgenError:
        return None
    return None if text == variant.text else len(optimize(text, frozenset(variant.left_out)).text)


def _other_values(script: Script, every_option: bool) -> Iterator[tuple[str, Any, Any]]:
    """Each switch flipped and each choice changed; or only those that would take a feature out."""
    for name, param in script.template.params.items() if script.template else ():
        value = script.params[name]
        if param.type == "boolean" and (value or every_option):
            yield name, value, not value
        elif param.type == "choice":
            others = param.choices if every_option else [param.default]
            yield from ((name, value, other) for other in others if other != value)


class _Earlier:
    """The project as it was at a ref."""

    def __init__(self, root: Path, ref: str) -> None:
        self._root = root
        self._ref = ref
        self._outputs = {path.stem: path for path in sorted(root.glob("out/*.lua"))}
        try:
            self.names = Project(root).names
        except StormgenError:
            self.names = tuple(self._outputs)

    def lists(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.names)

    def compare(self, size: Size, now: Script | None, wanted: str) -> Size:
        """`size` with its change. Where the old sources don't build, the old out/ stands in."""
        output = self._outputs.get(wanted)
        committed = len(read_output(output)) if output else None
        note = ""
        try:
            old = Project(self._root).script(wanted)
            before = size.used
            if now is None or old.source.text != now.source.text:
                before = len(minify_source(old.source, properties=old.properties).text)
            if committed not in (None, before):
                note = (
                    f"its file in out/ had {committed:,} characters at {self._ref}: "
                    "it was stale, or another version of stormgen built it"
                )
        except StormgenError as error:
            before = committed
            cause = _cause(error).replace(f"{shown(self._root)}/", "")
            note = f"it does not build at {self._ref} ({cause})"
            note += "" if committed is None else ", so its file in out/ there is compared"
        status: Literal["removed", "unknown", "kept"] = "unknown" if before is None else "kept"
        return replace(size, status=status if now else "removed", before=before, note=note)
