"""What scripts cost in characters: as a whole, by function, by feature, and since a commit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.jobs.build import minified_as_built
from stormgen.jobs.incremental import Progress, remembered, run_jobs
from stormgen.jobs.minify import build_notes
from stormgen.optimize import optimize
from stormgen.project.lookup import Target, is_saved_file, script_behind, select
from stormgen.project.overrides import load_with_overrides
from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.verify.minify import Minified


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
        """Of its budget."""
        if self.used is None or not self.budget:
            return None
        return round(100 * self.used / self.budget, 1)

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

    target: Target
    setting: tuple[str, bool | str, bool | str]  # the parameter, its value, and the other value
    text: bytes  # the script's source as it is
    left_out: tuple[str, ...]  # the passes that failed on that
    size: int | None  # of that by default; None if it is yet to be found


_Made = tuple[Script, Minified] | StormgenError  # the script has the options that were used


def measure_sizes(
    project: Project,
    names: Sequence[str] = (),
    against: str | None = None,
    progress: Progress | None = None,
) -> list[Size]:
    """The size of the scripts that the names stand for, or else of all, as a build makes it.

    A template that is asked for by its name has every option priced; otherwise only those that are
    on. `against` is a git ref, whose sources are built too, in a temporary folder. A script that
    does not build raises its fault if it was asked for by its name, or else has it as its `error`.
    """
    saved = [name for name in names if is_saved_file(name)]
    others = [script_behind(project, name) for name in names if name not in saved]
    if against is not None:
        from stormgen.base.git import find_commit

        find_commit(project.root, against)  # a wrong ref is refused before the builds
        for name in saved:
            hint = "make a project of it with `stormgen init --from`, or leave out --against"
            raise StormgenError("a saved file cannot be compared with a commit", Place(name), hint)

    targets = select(project, others) if others or not saved else []
    scripts = [*load_with_overrides([target.load for target in targets], {})]
    if against is None:  # an earlier commit is built by its settings, so then today's must be too
        scripts = [
            target.project.as_built(script) if isinstance(script, Script) else script
            for target, script in zip(targets, scripts, strict=True)
        ]
    labels = [target.name or target.wanted for target in targets]
    if saved:
        from stormgen.jobs.vehicle import scripts_of

        in_blocks = [script for name in saved for script in scripts_of(Path(name))]
        scripts += in_blocks
        labels += [script.name for script in in_blocks]

    results = [*run_jobs(_minified, scripts, progress=progress)]
    sizes = [*map(_size, labels, results)]
    by_target = dict(zip(targets, sizes, strict=False))  # a saved file's scripts have no target
    built: dict[Target, Script] = {}
    variants: list[_Variant] = []
    for target, result in zip(targets, results, strict=False):
        is_asked_for = target.wanted in others
        if isinstance(result, StormgenError) and is_asked_for:
            raise result
        if not isinstance(result, StormgenError):
            script, minified = result
            built[target] = script
            usual = (
                None if minified.keeps_lines else minified.size_before_search or len(minified.text)
            )
            settings = _other_values(script, every_option=is_asked_for)
            variants += (
                _Variant(target, each, script.source.text, minified.left_out, usual)
                for each in settings
            )
    for variant, change in zip(
        variants, run_jobs(_change_in_size, variants, progress=progress), strict=True
    ):
        size = by_target[variant.target]
        if change is not None:
            feature = FeatureSize(*variant.setting, change)
            by_target[variant.target] = replace(size, features=(*size.features, feature))
    if against is None:
        return [*by_target.values(), *sizes[len(targets) :]]
    return _compared(project, by_target, built, against, not names, progress)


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


def _compared(
    project: Project,
    sizes: Mapping[Target, Size],
    built: Mapping[Target, Script],
    ref: str,
    with_removed: bool,
    progress: Progress | None,
) -> list[Size]:
    """The sizes with their changes since a ref. Only a script that has changed is built."""
    from stormgen.jobs.history import Earlier, earlier_scripts

    def differs(then: Earlier, now: Script) -> bool:
        script = then.script
        return not (
            isinstance(script, Script) and then.is_like(now) and script.options == now.options
        )

    kept, others = earlier_scripts(project, built, ref)
    present = {size.name.casefold() for size in sizes.values()}
    removed = [then for then in others if with_removed and then.name.casefold() not in present]
    changed = [then for target, then in kept.items() if differs(then, built[target])] + removed
    results = run_jobs(_minified, [then.script for then in changed], progress=progress)
    rebuilt = dict(zip(changed, results, strict=True))

    def compared(size: Size, then: Earlier) -> Size:
        result, note = rebuilt.get(then), ""
        if isinstance(result, StormgenError):
            before, note = then.committed, f"it does not build at {ref} ({_cause(result)})"
            note += "" if before is None else ", so its file in out/ there is compared"
        else:
            before = len(result[1].text) if result else size.used
            if then.committed not in (None, before):
                note = (
                    f"its file in out/ had {then.committed:,} characters at {ref}: "
                    "it was stale, or was built with other options or by another stormgen"
                )
        status = size.status or ("unknown" if before is None else "kept")
        return replace(
            size, status=status, before=before, note="; ".join(filter(None, (size.note, note)))
        )

    today = [
        compared(size, kept[target])
        if target in kept
        else replace(size, status="new" if target in built else None)
        for target, size in sizes.items()
    ]
    return today + [compared(Size(then.name, None, status="removed"), then) for then in removed]


def _cause(error: StormgenError) -> str:
    return error.message.partition("\n")[0]


def _minified(script: Script | StormgenError) -> _Made:
    try:
        return minified_as_built(script) if isinstance(script, Script) else script
    except StormgenError as error:
        return error


def _size(label: str, result: _Made) -> Size:
    """A script's size, without its features."""
    if isinstance(result, StormgenError):
        return Size(label, None, error=result, note=f"it does not build ({_cause(result)})")
    script, minified = result
    functions = tuple(
        FunctionSize(function, script.source.place(line), characters)
        for function, line, characters in minified.optimized.functions
    )
    note = "; ".join(build_notes(script, minified))
    return Size(script.name, len(minified.text), script.budget, functions, note=note)


def _change_in_size(variant: _Variant) -> int | None:
    """In a default build. None if the other value changes nothing, or the template refuses it."""
    parameter, _, other = variant.setting
    try:
        text = variant.target.load({parameter: other}).source.text
    except StormgenError:
        return None
    if text == variant.text:
        return None

    def size_of(text: bytes) -> int:
        skipped = frozenset(variant.left_out)
        return remembered(int, lambda: len(optimize(text, skipped).text), text, variant.left_out)

    return size_of(text) - (variant.size or size_of(variant.text))


def _other_values(script: Script, every_option: bool) -> Iterator[tuple[str, Any, Any]]:
    """Each switch flipped and each choice changed; or only those that would take a feature out."""
    for name, param in script.template.params.items() if script.template else ():
        value = script.params[name]
        if param.type == "boolean" and (value or every_option):
            yield name, value, not value
        elif param.type == "choice":
            others = param.choices if every_option else [param.default]
            yield from ((name, value, other) for other in others if other != value)
