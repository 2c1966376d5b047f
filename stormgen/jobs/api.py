"""Calls for players' tests that join several of the jobs' steps."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stormgen.base.effort import Effort
from stormgen.base.errors import StormgenError, suggest
from stormgen.jobs.build import Built, build_script
from stormgen.jobs.minify import load_file, minify_script
from stormgen.linker.require import load_text
from stormgen.monitor.screens import parse_screen
from stormgen.project.lookup import is_saved_file
from stormgen.project.project import load_script
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox
from stormgen.sandbox.controller import Controller
from stormgen.verify.minify import Minified

if TYPE_CHECKING:
    from stormgen.jobs.export import Exported
    from stormgen.jobs.inject import Injected
    from stormgen.jobs.run.microcontroller import Microcontroller


def minify_file(
    path: str | os.PathLike[str],
    overrides: Mapping[str, Any] | None = None,
    *,
    effort: Effort | None = None,
    keep_lines: bool | None = None,
) -> Minified:
    """A Lua file with all that it requires, optimized and verified, whatever its size.

    `effort` and `keep_lines` take the place of its project's settings.
    """
    return minify_script(load_file(Path(path), overrides or {}).using(effort, keep_lines))


def minify_text(
    lua: str | bytes, *, effort: Effort = "default", keep_lines: bool = False
) -> Minified:
    """A whole Lua program, optimized and verified, whatever its size."""
    content = lua.encode("utf-8", "surrogateescape") if isinstance(lua, str) else lua
    return minify_script(Script("script", load_text(content)).using(effort, keep_lines))


def spawn(
    script: Built | Script | str | os.PathLike[str],
    overrides: Mapping[str, Any] | None = None,
    *,
    properties: Mapping[str, float | bool | str] | None = None,
    readable: bool = False,
    seed: int = 0,
    screen: str | None = None,
    controller: str | int | None = None,
    touch_node: str | None = None,
    video_node: str | None = None,
) -> Controller | Microcontroller:
    """Build a script, unless it is built, and start it in the sandbox as the game would.

    `properties` change the defaults of its property blocks, and `seed` is `math.random`'s. With
    `readable` the source runs unbuilt: errors name its lines, and its globals keep their names.
    `screen` is its monitor, such as "3x2", in place of the script's own.

    An .xml file gives a whole microcontroller: the one that `controller` names, if it is a vehicle.
    The two labels say which of its nodes the monitor is on, where there is a choice.
    """
    if not isinstance(script, Built | Script) and is_saved_file(os.fspath(script)):
        from stormgen.circuit.read import load_circuit
        from stormgen.jobs.run.circuit_rig import CircuitRig
        from stormgen.jobs.run.microcontroller import Microcontroller

        if overrides:
            raise StormgenError("a saved file takes no overrides", hint="give it `properties`")
        rig = CircuitRig(load_circuit(script, controller), seed, touch_node, video_node)
        return Microcontroller(
            rig, properties or {}, parse_screen(screen) if screen else rig.screen
        )
    if (controller, touch_node, video_node) != (None, None, None):
        raise StormgenError("controller, touch_node and video_node need a saved .xml file")
    if overrides and isinstance(script, Built | Script):
        raise StormgenError("overrides need a script's name", hint="give them to load_script")
    built = script if isinstance(script, Built) else None
    if isinstance(script, Built):
        script = script.script
    elif not isinstance(script, Script):
        script = load_script(script, overrides)

    declared = script.properties
    for label in properties or ():
        if label not in declared and (declared or script.template):
            message = f"{script.name} has no property '{label}'"
            hint = suggest(label, declared) if declared else "make the parameter tunable"
            raise StormgenError(message, hint=hint)
    lua = script.source if readable else (built or build_script(script)).text
    monitor = script.screen if screen is None else parse_screen(screen)
    return Controller(Sandbox(lua, declared | dict(properties or {}), seed), script.wiring, monitor)


def export_script(
    script: Built | Script | str | os.PathLike[str],
    file: str | os.PathLike[str],
    *,
    force: bool = False,
    reset: bool = False,
) -> Exported:
    """Build a script, unless it is built, and write it as a wired microcontroller."""
    from stormgen.jobs.export import export
    from stormgen.jobs.inject import require_callback

    built = script if isinstance(script, Built) else build_script(script)
    require_callback(built.text, built.script.source)
    name, wiring = built.script.name, built.script.wiring
    return export(name, built.text, wiring, Path(file), force=force, reset=reset)


def inject_script(
    script: Built | Script | str | os.PathLike[str],
    file: str | os.PathLike[str],
    block: str | int | None = None,
    *,
    several: bool = False,
) -> Injected:
    """Build a script, unless it is built, and put it into a saved microcontroller or vehicle."""
    from stormgen.jobs.injector import Injector

    built = script if isinstance(script, Built) else build_script(script)
    return Injector().put(built, Path(file), None if block is None else str(block), several)
