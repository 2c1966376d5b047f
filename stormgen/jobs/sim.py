"""A project's script, or a player's file, made ready to fly: what `sim`, `tune` and tests use."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from stormgen.base.errors import StormgenError, nearest
from stormgen.project.lookup import is_saved_file
from stormgen.project.project import Project, load_project
from stormgen.project.script import Script
from stormgen.sandbox import check_syntax
from stormgen.sim.catalog import KINDS, Choice, conditions_of
from stormgen.sim.engine.plant import Gains
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.setup import SHOTS, Setup
from stormgen.sim.plants import plants

_WIRE_DELAY = 1  # tick around a microcontroller, whose own blocks make the rest of the delay


def prepare(
    script: Script | str | os.PathLike[str],
    *,
    overrides: Mapping[str, Any] | None = None,
    scenario: Choice = None,
    airframe: Choice = None,
    seed: int = 0,
    pid: Gains | bool | None = None,
    project: Project | None = None,
    controller: str | int | None = None,
    plant: str | None = None,
    map: Mapping[str, str] | None = None,
    inputs: Mapping[str, Any] | None = None,
    properties: Mapping[str, Any] | None = None,
) -> Setup:
    """Get a script, a template, a preset, a Lua file or a saved microcontroller ready to fly.

    `overrides` are those of `--set`, and may include "airframe.delay" or "scenario.heading".
    `pid` is for a player's own script: the gains of its two PID blocks, or False for none.
    The keywords from `controller` on are for a saved file, and are as the options of `sim`.
    """
    project = project or load_project()
    overrides = overrides or {}
    others = tuple(f"{kind}." for kind in KINDS)
    own = {key: value for key, value in overrides.items() if not key.startswith(others)}
    if not isinstance(script, Script) and is_saved_file(os.fspath(script)):
        from stormgen.circuit.read import load_circuit
        from stormgen.jobs.sim_nodes import Connections, connected, stand_in

        if own:
            message = f"a saved microcontroller has no setting '{next(iter(own))}'"
            raise StormgenError(message, hint="use --map, --input or --property")
        circuit = load_circuit(script, controller)
        given = Connections(map or {}, inputs or {}, properties or {})
        script = stand_in(circuit, project, given, plant)
        overrides = {"airframe.delay": _WIRE_DELAY, **overrides}
        conditions = conditions_of(project, script, scenario, airframe, seed, overrides)
        script = connected(circuit, project, script, conditions.plant, given, pid)
        return Setup(script, conditions, circuit=circuit)
    if controller is not None or plant or map or inputs or properties:
        raise StormgenError(
            "--controller, --plant, --map, --input and --property need a saved microcontroller",
            hint="change a script with --set, or in stormgen.toml",
        )
    if not isinstance(script, Script):
        script = project.script(script, own)
    elif own:
        raise StormgenError(f"cannot set {next(iter(own))} on a script that is already resolved")
    check_syntax(script.source)
    if script.template and not script.plant:
        raise StormgenError(
            f"{script.name} has no plant to fly on",
            script.template.file.place(),
            f'add plant = "NAME" to the template, with one of: {", ".join(plants())}',
        )
    conditions = conditions_of(project, script, scenario, airframe, seed, overrides)
    script = conditions.plant.wired(script, pid)
    notes = list(script.notes)
    for signal in script.wiring.inputs:
        if signal.name not in conditions.plant.inputs and signal.value is None:
            match = nearest(signal.name, conditions.plant.inputs)
            guess = f"; did you mean '{match}'?" if match else "; a `value` makes it a constant"
            notes.append(f"nothing simulates the input '{signal.name}', so it stays 0{guess}")
    constants = [signal.name for signal in script.wiring.inputs if signal.value is not None]
    notes += (
        f"at_launch has no effect on '{name}', which is not an input with a `value`"
        for name in conditions.scenario.at_launch
        if name not in constants
    )
    return Setup(replace(script, notes=tuple(notes)), conditions)


def fly_script(
    script: Script | str | os.PathLike[str],
    *,
    shots: int = SHOTS,
    workers: int | None = None,
    **choices: Any,
) -> Results:
    """`prepare`, whose keywords are the `choices`, and `Setup.fly` in one call."""
    return prepare(script, **choices).fly(shots, workers)


def measure_hit_rate(script: Script, project: Project, text: str | None = None) -> Results:
    """The shots that `stormgen sim NAME` flies, by which a required hit rate is judged."""
    return replace(prepare(script, project=project), pasted=text).fly()
