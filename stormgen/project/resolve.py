"""From one script's settings to a `Script`: its parameters, its wiring and its whole Lua."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stormgen.base.connections import Property
from stormgen.base.conversion import Where
from stormgen.base.effort import Effort
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.files import shown
from stormgen.base.rules import Level
from stormgen.linker.require import load_source
from stormgen.linker.text import placeholder_names
from stormgen.monitor.screens import parse_screen
from stormgen.project.binding import Binding
from stormgen.project.script import Script
from stormgen.project.settings import ScriptSettings, require_rules, typed_path
from stormgen.templating.catalog import Catalog, library_paths
from stormgen.templating.channels import ChannelMap
from stormgen.templating.manifest import MAIN, UndeclaredError


class ProjectContext(NamedTuple):
    """What a script takes from its project."""

    root: Path
    library_paths: tuple[Path, ...]
    catalog: Catalog
    severities: Mapping[str, Level]
    effort: Effort
    keep_lines: bool
    shared_params: Collection[str]  # those of a pattern, which not each of its scripts uses


def resolve_script(
    around: ProjectContext, name: str, settings: ScriptSettings, where: Where
) -> Script:
    """The script that the settings describe. `where` places each of them."""
    require_rules(settings.rules, partial(where, "rules"))  # they may come from --set
    resolve = _from_source if settings.template is None else _from_template
    script = resolve(around, name, settings, where)
    blocks = {block.label: block for block in script.wiring.properties}
    for label, default in settings.properties.items():
        if script.template and label in script.template.params:
            message = f"'{label}' is a parameter of {script.template.name}"
            hint = "set its value in params, and list it in tunable to get its property block"
            raise StormgenError(message, where("properties", label), hint)
        blocks[label] = Property(label, default)
    if settings.plant:
        script = _with_plant(script, settings.plant, around.root, partial(where, "plant"))
    elif (template := script.template) and template.plant:
        in_manifest = partial(template.file.place, "plant")
        script = _with_plant(script, template.plant, template.folder, in_manifest)
    return replace(
        script,
        wiring=replace(script.wiring, properties=tuple(blocks.values())),
        budget=settings.budget,
        effort=settings.effort or around.effort,
        keep_lines=around.keep_lines if settings.keep_lines is None else settings.keep_lines,
        hit_rate=settings.hit_rate,
        airframe=settings.airframe,
        scenario=settings.scenario,
        screen=None if settings.screen is None else parse_screen(settings.screen, where("screen")),
        severities={**around.severities, **settings.rules},
        into=resolve_bindings(around.root, settings, where),
    )


def resolve_bindings(root: Path, settings: ScriptSettings, where: Where) -> tuple[Binding, ...]:
    """The saved files and blocks that `into` names."""
    tables = settings.into if isinstance(settings.into, list) else [settings.into]
    places = (partial(where, "into", index) for index in range(len(tables)))
    return tuple(
        Binding(typed_path(root, table.file, place), tuple(table.blocks), place)
        for table, place in zip(tables, places, strict=True)
    )


def _with_plant(script: Script, plant: str, folder: Path, where: Where) -> Script:
    """A plant that names a Python file is the player's own, and is looked for from `folder`."""
    own = re.fullmatch(r"(.*\.py)\s*(:[^:]*)?", plant.strip(), re.IGNORECASE | re.DOTALL)
    file = typed_path(folder, own[1], where) if own else None
    return replace(script, plant=plant, plant_file=file, plant_place=where())


def _from_source(
    around: ProjectContext, name: str, settings: ScriptSettings, where: Where
) -> Script:
    if settings.tunable:
        hint = "read the value with property.getNumber, and declare it in properties"
        raise UndeclaredError("only a template has tunable parameters", where("tunable"), hint)
    path = typed_path(around.root, settings.source or "", partial(where, "source"))
    if not os.path.isfile(path):
        place = where("source") if not os.path.isabs(settings.source or "") else None
        hint = "give the path from the folder of stormgen.toml" if place else "check the path"
        if place and os.path.isdir(path):
            pattern = Path(settings.source or "", "**/*.lua").as_posix()
            hint = f'for the scripts of a folder, write source = "{pattern}"'
        raise StormgenError(f"there is no file {shown(path)}", place, hint)
    source = load_source(
        path, root=around.root, library_paths=around.library_paths, params=settings.params
    )
    if own_params := [each for each in settings.params if each not in around.shared_params]:
        gains = (gain for block in settings.pid_blocks for gain in (block.kp, block.ki, block.kd))
        used = placeholder_names(source.files) | {gain for gain in gains if isinstance(gain, str)}
        for unused in (each for each in own_params if each not in used):
            hint = suggest(unused, used) if used else f'write "$${unused}" where its value goes'
            message = f"{name} has no parameter '{unused}'"
            raise UndeclaredError(message, where("params", unused), hint)
    channels = ChannelMap(None, settings.params, where)
    wiring = channels.wiring(settings.inputs, settings.outputs, settings.pid_blocks)
    notes = tuple(
        f"{signal.name} is inverted, but only a template is changed by that: negate it in the Lua"
        for signal in (*wiring.inputs, *wiring.outputs)
        if signal.inverted
    )
    return Script(name, source, wiring, settings.params, notes=notes)


def _from_template(
    around: ProjectContext, name: str, settings: ScriptSettings, where: Where
) -> Script:
    from stormgen.templating.params import (
        has_effect,
        resolve_params,
        rule_notes,
        tunable_properties,
    )
    from stormgen.templating.template import Renderer

    wanted = settings.template or ""
    found = around.catalog.find(wanted)
    if not found:
        hint = suggest(wanted, around.catalog.names())
        raise StormgenError(f"there is no template or preset '{wanted}'", where("template"), hint)
    template, preset = found

    params = resolve_params(template, preset, settings.params, partial(where, "params"))
    channels = ChannelMap(template, params, where)
    wiring = channels.wiring(settings.inputs, settings.outputs, settings.pid_blocks)
    tunable = tunable_properties(
        template, settings.tunable, params, channels.expressions, partial(where, "tunable")
    )

    renderer = Renderer(params, tunable, wiring)
    source = load_source(
        template.folder / MAIN,
        root=around.root,
        first_paths=library_paths(template),
        library_paths=around.library_paths,
        params=params,
        render=renderer,
    )
    for unread in (each for each in tunable if each not in renderer.read):
        message = f"{unread} cannot be tunable: the script does not read it"
        raise StormgenError(message, where("tunable"), "take it out of tunable")

    for side, signal in renderer.ignored_inversions():
        message = f"{signal} cannot be inverted: {template.name} does not apply its sign"
        verb, sign = "read" if side == "inputs" else "write", f"${{{side}.{signal}.sign}}"
        hint = f"in the template, {verb} it with ${{{verb}.{signal}}}, or multiply it by {sign}"
        raise StormgenError(message, where(side, signal, "inverted"), hint)

    idle = [
        f"{each} has no effect unless {template.params[each].when}"
        for each in dict.fromkeys([*settings.params, *settings.tunable])
        if not has_effect(template, each, params)
    ]
    return Script(
        name,
        source._replace(files=(*source.files, template.file.path)),
        replace(wiring, properties=tuple(tunable.values())),
        params,
        template,
        notes=(*idle, *rule_notes(template, params), *channels.notes),
    )
