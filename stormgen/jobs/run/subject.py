"""What a name on the command line puts on the test bench: a script, or a saved microcontroller."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.jobs.run.rig import Rig
from stormgen.jobs.run.script_rig import ScriptRig
from stormgen.project.lookup import is_saved_file, project_for
from stormgen.project.script import Script

if TYPE_CHECKING:
    from stormgen.circuit.model import Circuit


class Hookup(NamedTuple):
    """Which microcontroller of a saved file is run, and what is connected to it."""

    controller: str | None = None  # as `load_circuit` takes it
    touch_node: str | None = None  # the label of the input that a touchscreen feeds
    video_node: str | None = None  # that of the output whose picture is shown
    traces: Sequence[str] = ()  # the ids of blocks to watch, or "all"


class Hooked(NamedTuple):
    circuit: Circuit
    hookup: Hookup


Subject = Script | Hooked


def load_subject(name: str, overrides: Mapping[str, Any], hookup: Hookup) -> Subject:
    if not is_saved_file(name):
        if any(hookup):
            raise StormgenError(
                "--controller, --trace, --touch-node and --video-node need a saved microcontroller",
                hint="give an .xml file; `stormgen export` makes one of a script",
            )
        return project_for(name).script(name, overrides)
    from stormgen.circuit.read import load_circuit

    if overrides:
        message = f"a saved microcontroller has no setting '{next(iter(overrides))}'"
        raise StormgenError(message, hint="change its properties instead: --property LABEL=VALUE")
    return Hooked(load_circuit(name, hookup.controller), hookup)


def rig_for(subject: Subject, seed: int = 0, *, watch: bool = False) -> Rig:
    """With `watch`, a microcontroller's `inputs_read` also has the channels that scripts read."""
    if isinstance(subject, Script):
        return ScriptRig(subject, seed)
    from stormgen.jobs.run.circuit_rig import CircuitRig

    circuit, (_, touch_node, video_node, traces) = subject
    return CircuitRig(circuit, seed, touch_node, video_node, traces, watch=watch)
