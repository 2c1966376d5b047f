"""Minifying every script of a folder into another, which mirrors it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from stormgen.base.errors import StormgenError
from stormgen.jobs.incremental import Progress, remembered, run_jobs
from stormgen.jobs.minify import Shortened, shorten
from stormgen.jobs.overwriting import require_replaceable
from stormgen.project.lookup import Target, select
from stormgen.project.overrides import load_with_overrides
from stormgen.project.project import load_project
from stormgen.project.script import Script


def minify_all(
    names: Sequence[str],
    output: Path | None,
    overrides: Mapping[str, Any],
    progress: Progress | None = None,
    options: Mapping[str, Any] = {},
) -> Iterator[tuple[Script, Shortened, Path] | StormgenError]:
    """Each script of these folders, patterns and files with where it goes; or else its fault.

    That is NAME.lua in `output`, by default in the project's out/. No path that it gives holds
    anything that must not be replaced. `options` are those of `Script.using`.
    """
    targets = select(load_project(), names)
    if output and not any(_is_inside(Path(name), output) for name in names):
        # What an earlier run wrote inside the folder is no source.
        targets = [each for each in targets if not _is_earlier_result(each, output)]
    loaded = load_with_overrides([target.load for target in targets], overrides)
    yield from (each for each in loaded if isinstance(each, StormgenError))
    placed = [
        (script.using(**options), (output or target.project.out_folder) / f"{script.name}.lua")
        for target, script in zip(targets, loaded, strict=True)
        if isinstance(script, Script)
    ]
    scripts = [script for script, _ in placed]
    sources = [file for script in scripts for file in script.source.files]
    require_replaceable([path for _, path in placed], sources)
    results = run_jobs(_shortened, scripts, progress=progress)
    for (script, path), result in zip(placed, results, strict=True):
        yield result if isinstance(result, StormgenError) else (script, result, path)


def _is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _is_earlier_result(target: Target, output: Path) -> bool:
    return bool(target.name) and _is_inside(Path(target.wanted), output)


def _shortened(script: Script) -> Shortened | StormgenError:
    try:
        return remembered(Shortened, lambda: shorten(script), script.build_key)
    except StormgenError as error:
        return error
