"""The wiring that a player's own script is flown with, where they have not declared it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from stormgen.base.connections import PidBlock, Signal
from stormgen.base.errors import StormgenError
from stormgen.base.wiring import Wiring
from stormgen.project.script import Script
from stormgen.sim.engine.controllers import channels
from stormgen.sim.engine.plant import Gains, Plant
from stormgen.sim.engine.signal_path import controls_of
from stormgen.sim.engine.unfed import property_notes
from stormgen.sim.plants.rocket.probe import Probe, probe

# A physics sensor with the target written over its velocity, unless the target is elsewhere.
_VECTORS = (("position", 1), ("euler", 4), ("target", 7), ("velocity", 7), ("angular", 10))
_GAUGES = ("speed", "angular_speed", "tilt_z", "tilt_x", "compass")
_INPUTS = (
    *(
        Signal(f"{name}_{axis}", channel)
        for name, first in _VECTORS
        for channel, axis in enumerate("xyz", first)
    ),
    *(Signal(name, channel) for channel, name in enumerate(_GAUGES, 13)),
)
_OTHER_TARGETS = {"target_east", "target_north", "target_altitude"}
_SLOW_TICK = 0.001  # s; fifty times what a guidance script takes
_FINS = (Signal("yaw", 1), Signal("pitch", 2))
_RATES = (Signal("yaw_rate", 3), Signal("pitch_rate", 4))


def assume_wiring(
    script: Script, pid: Gains | bool | None, plant: type[Plant], usual_gains: Gains
) -> Script:
    """A player's rocket script with the guidance channels wherever it declares nothing else.

    `pid` gives the gains of two PID blocks, or says whether there are any. With None they are
    there, with `usual_gains`, if the script is seen to write its turn rates.
    """
    declared = script.wiring
    usual = _INPUTS
    if any(signal.name in _OTHER_TARGETS for signal in declared.inputs):
        usual = tuple(signal for signal in usual if not signal.name.startswith("target_"))
    wiring = replace(declared, inputs=_filled(declared.inputs, usual))
    if not {"yaw", "pitch"} <= controls_of(declared).keys():
        wiring = replace(wiring, outputs=_filled(declared.outputs, _FINS))

    seen = probe(script, wiring, plant)
    notes = list(_notes(declared, wiring, seen))
    if pid is None and not wiring.pid_blocks and _writes_rates(wiring, seen):
        pid = True
        notes.append(
            "the script writes its turn rates, so two PID blocks are assumed, with "
            f"--pid {' '.join(f'{gain:g}' for gain in usual_gains)}; use --no-pid if it has none"
        )
    if pid is False:
        wiring = replace(wiring, pid_blocks=())
    elif pid:
        wiring = _with_blocks(wiring, usual_gains if pid is True else pid)
    return replace(script, wiring=wiring, notes=(*script.notes, *notes))


def _filled(declared: tuple[Signal, ...], usual: tuple[Signal, ...]) -> tuple[Signal, ...]:
    """The declared signals, and those of the usual ones whose name and channel are both free."""
    signals = declared
    for signal in usual:
        taken = any(each.name == signal.name for each in signals)
        if not taken and channels([signal])[0] not in channels(signals):
            signals += (signal,)
    return signals


def _notes(declared: Wiring, wiring: Wiring, seen: Probe) -> Iterator[str]:
    """What was assumed, and what the script uses that is still not connected."""
    read = [each for each in wiring.inputs if channels([each])[0] in seen.reads]
    for side, signals, known in (
        ("inputs", read, declared.inputs),
        ("outputs", wiring.outputs, declared.outputs),
    ):
        if assumed := [signal for signal in signals if signal not in known]:
            yield f"assumed {side}: {_listed(assumed)}"

    fed = channels(wiring.inputs)
    switch = "NAME" if any(each.name == "launch" for each in wiring.inputs) else "launch"
    for kind, rests, example in (
        ("number", "0", "--set inputs.NAME={0}, and for a constant add --set inputs.NAME.value=V"),
        ("boolean", "off", "--set inputs.{1}.channel={0} --set inputs.{1}.kind=boolean"),
    ):
        if idle := [each.number for each in seen.reads if each.kind == kind and each not in fed]:
            yield (
                f"the script reads {kind} {', '.join(map(str, idle))}, which nothing feeds, so it "
                f"gets {rests}; name a signal, as in {example.format(idle[0], switch)}"
            )
    taken = {signal.channel for signal in wiring.outputs if signal.kind == "number"}
    if seen.writes and taken.isdisjoint(seen.writes):
        yield (
            f"the script writes number {', '.join(map(str, seen.writes))}, which nothing takes; "
            "give the fins' channels with --set outputs.yaw=N --set outputs.pitch=N"
        )
    yield from property_notes(seen.missing, [each.label for each in wiring.properties])
    if seen.tick_seconds > _SLOW_TICK:
        yield (
            f"the script takes {1000 * seen.tick_seconds:.0f} ms a tick, of the 17 that the whole "
            "game has, so every shot will be slow; fly fewer with --shots"
        )


def _listed(signals: Sequence[Signal]) -> str:
    """Channels and names, with a whole vector as one: "1-3 position, 13 speed"."""
    parts = []
    ordered = sorted(signals, key=lambda signal: signal.channel)
    for stem, group in groupby(ordered, lambda signal: signal.name.rpartition("_")[0]):
        axes = list(group)
        if stem and len(axes) == 3:
            parts.append(f"{axes[0].channel}-{axes[-1].channel} {stem}")
        else:
            parts += [f"{signal.channel} {signal.name}" for signal in axes]
    return ", ".join(parts)


def _with_blocks(wiring: Wiring, gains: Gains) -> Wiring:
    if wiring.pid_blocks:
        kp, ki, kd = gains
        blocks = tuple(replace(block, kp=kp, ki=ki, kd=kd) for block in wiring.pid_blocks)
        return replace(wiring, pid_blocks=blocks)
    outputs = _filled(wiring.outputs, _RATES)
    for signal in (*_FINS, *_RATES):
        if all(output.name != signal.name for output in outputs):
            raise StormgenError(
                f"the PID blocks need an output named '{signal.name}'",
                hint=f"give its channel with --set outputs.{signal.name}=CHANNEL",
            )
    blocks = tuple(
        PidBlock(fin.name, rate.name, fin, *gains) for fin, rate in zip(_FINS, _RATES, strict=True)
    )
    return replace(wiring, outputs=outputs, pid_blocks=blocks)


def _writes_rates(wiring: Wiring, seen: Probe) -> bool:
    """Whether two outputs are named as the rates, or the usual two seem to carry them."""
    outputs = {signal.name: signal for signal in _filled(wiring.outputs, _RATES)}
    rates = [outputs.get(rate.name) for rate in _RATES]
    return all(
        rate and (rate in wiring.outputs or rate.channel in seen.rate_like) for rate in rates
    )
