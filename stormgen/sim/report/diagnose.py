"""Naming the common mistakes, from a batch's results and from a few experiments."""

from collections.abc import Iterator

import numpy as np

from stormgen.sim.engine.flight import fly_traced
from stormgen.sim.engine.lockstep import DT
from stormgen.sim.engine.plant import COMMON, Diagnosis
from stormgen.sim.engine.results import HEADINGS, Results
from stormgen.sim.engine.setup import Setup
from stormgen.sim.engine.signal_path import controls_of
from stormgen.sim.report.experiments import SHOTS, Remedy, best_remounting, heading_effects

SUSPECT = 0.75  # hit rate below which the experiments are worth their time
_ASKEW = 1.0  # m by which a turn of the whole scene must change a flight to count
_CURED = 50.0  # how many times smaller undoing a misreading must make that change

_SATURATED = 0.5  # share of a flight at the limit
_OSCILLATING = 1.5  # reversals a second


def diagnose(setup: Setup, results: Results, workers: int | None = None) -> list[Diagnosis]:
    """What is wrong with a script that had these results, the most basic fault first."""
    conditions, plant, refly = setup.conditions, setup.conditions.plant, setup.refly
    vehicle = plant.vehicle_faults(conditions, results, refly)
    found = [*vehicle, *_not_finite(setup, results)]
    if not results.steered.any():
        return found if len(found) > len(vehicle) else [*found, _idle(setup)]
    # One fault brings on those after it, and to name them too would only mislead.
    mistakes = [*_mistakes(setup, results, workers)]
    if vehicle or mistakes:
        return found + mistakes
    return found + (
        plant.handling_faults(conditions, results, refly) or [*_handling(setup, results)]
    )


def _not_finite(setup: Setup, results: Results) -> Iterator[Diagnosis]:
    bad = results[results.bad_tick >= 0]
    if not len(bad):
        return
    wiring = setup.script.wiring
    places = [
        f"output {signal.channel + offset} ({signal.name})"
        for signal in wiring.outputs
        for offset in range(signal.count)
    ] + [f"the {block.drives.name} PID block" for block in wiring.pid_blocks]
    first = int(bad.bad_tick.argmin())
    (flight,) = fly_traced(
        setup.entry(), setup.conditions.cut_short((bad.bad_tick[first] + 1) * DT), [bad.shot[first]]
    )
    cause = "guard each division and square root: speed and range can be 0"
    if np.isnan(flight.seen[: bad.bad_tick[first] + 1]).any():
        cause = setup.conditions.plant.nan_advice
    yield Diagnosis(
        "nan",
        f"NaN or infinity came out in {len(bad)} of {len(results)} shots, first from "
        f"{places[bad.bad_row[first]]} on tick {bad.bad_tick[first] + 1} of shot {bad.shot[first]}",
        f"{cause}. A PID block that has once been given NaN keeps it",
    )


def _idle(setup: Setup) -> Diagnosis:
    controls = controls_of(setup.script.wiring)
    steering = setup.conditions.plant.steering
    channels = " and ".join(f"{controls[name].channel} ({name})" for name in steering)
    return Diagnosis(
        "idle",
        f"the script never steered: nothing but 0 came from output {channels}",
        "check the channels, and that the script gets whatever it waits for: a launch speed, a "
        "signal, a property or a target in the radar's view",
    )


def _mistakes(setup: Setup, results: Results, workers: int | None) -> Iterator[Diagnosis]:
    missing = results.hit_rate < SUSPECT
    # A backward rotation can hit on one heading, so hits clear it only if they are on all.
    in_doubt = missing or (len(results.by_heading()) < len(HEADINGS) and not setup.script.template)
    plant, reading = setup.conditions.plant, None
    connected = {signal.name for signal in setup.script.wiring.inputs}
    suspects = [each for each in plant.misreadings if connected.intersection(each.signals)]
    own = heading_effects(setup, [None])[0] if in_doubt and plant.turnable else 0.0
    if own > _ASKEW and suspects:
        effects = zip(suspects, heading_effects(setup, suspects), strict=True)
        reading = next((each for each, left in effects if own > _CURED * left), None)
    if not missing and not reading:
        return

    remedy = best_remounting(setup, reading, workers)
    if reading:
        kind, message, fix = reading.diagnosis
        yield Diagnosis(
            kind,
            f"{message}. With {'every mistake' if remedy.change.size else 'that'} undone, "
            f"{remedy.after.hit.sum()} of {SHOTS} trial shots hit",
            fix,
        )
    elif own > _ASKEW and not remedy.change.size and plant.frames_advice:
        yield Diagnosis(
            "heading",
            f"the same shots fly differently to the east than to the north, by about {own:.0f} m "
            "in their first seconds, so world and local axes are probably mixed up",
            plant.frames_advice,
        )
    proof = (
        f"With the outputs put right, the median miss "
        f"of {SHOTS} trial shots went from {remedy.before.miss_percentile(50):,.1f} to "
        f"{remedy.after.miss_percentile(50):,.1f} {results.unit}"
    )
    for kind, message, fix in (_rewired if setup.circuit else _remounted)(setup, remedy):
        yield Diagnosis(kind, f"{message}. {proof}", fix)


def _rewired(setup: Setup, remedy: Remedy) -> Iterator[tuple[str, str, str]]:
    """For a saved microcontroller, which has nodes in place of settings."""
    if remedy.change.swapped:
        message = f"{' and '.join(setup.conditions.plant.steering)} are swapped"
        yield (
            "swapped",
            message,
            "exchange their wires in the microcontroller, or their nodes in --map",
        )
    for name in remedy.change.inverted:
        signal = controls_of(setup.script.wiring)[name]
        node = signal.node + (f".{signal.node_channel}" if signal.node_channel else "")
        sign = "" if signal.inverted else "-"
        yield (
            "inverted",
            f"{name} is inverted: '{node}' acts the wrong way",
            "negate it in the microcontroller; if the part really is mounted in reverse, "
            f'--map "{name}={sign}{node}"',
        )


def _remounted(setup: Setup, remedy: Remedy) -> Iterator[tuple[str, str, str]]:
    script, change = setup.script, remedy.change
    controls = controls_of(script.wiring)
    # A template follows its settings; the mounting differs from them only if the airframe says so.
    conditions = setup.conditions
    mounted = conditions.plant.mountings(conditions.draws([0]))[0] is not None
    by_settings = script.template is not None and mounted
    with_rates = ", set points and measured rates alike" if script.wiring.pid_blocks else ""
    if change.swapped:
        first, second = conditions.plant.steering
        one, other = controls[first].channel, controls[second].channel
        yield (
            "swapped",
            f"{first} and {second} are swapped between outputs {one} and {other}",
            f"--set outputs.{first}={other} --set outputs.{second}={one}"
            if by_settings
            else f"exchange them in the script{with_rates}, or declare the channels that it uses",
        )
    for name in change.inverted:
        signal = controls[name]
        setting = f"--set outputs.{signal.name}.inverted={str(not signal.inverted).lower()}"
        fix = f"negate it in the script{with_rates}"
        if script.plant_file and (script.template or signal.inverted):
            fix = (
                f'negate outputs["{name}"] in your plant\'s tick. A plant gets the output as it is '
                "before `inverted`, so that setting changes only what happens in the game"
            )
        elif not (script.template or script.plant_file or mounted or change.swapped):
            fix += (
                f"; if the part really is mounted in reverse, --set outputs.{signal.name}="
                f"{signal.channel} {setting}"
            )
        message = f"{name} is inverted: output {signal.channel} acts the wrong way"
        yield "inverted", message, setting if by_settings else fix


def _handling(setup: Setup, results: Results) -> Iterator[Diagnosis]:
    """Saturation and oscillation. A fin at its limit is no fault in a shot that hits."""
    airframe = setup.conditions.airframe_name
    tune = f"`stormgen tune` searches for gains that suit the {airframe} airframe"
    shaking = results[results.reversals > _OSCILLATING]
    if len(shaking) >= COMMON * len(results):
        yield Diagnosis(
            "oscillation",
            f"{len(shaking)} of {len(results)} shots swung from side to side, about "
            f"{np.median(shaking.reversals) / 2:.1f} times a second",
            f"lower the gains, or take out ticks of delay; {tune}",
        )
    steady = (results.reversals <= _OSCILLATING) & (results.bad_tick < 0)
    pinned = results[steady & (results.saturation > _SATURATED) & ~results.hit]
    if len(pinned) >= COMMON * len(results):
        yield Diagnosis(
            "saturation",
            f"{len(pinned)} of {len(results)} shots missed with a control at its limit for about "
            f"{np.median(pinned.saturation):.0%} of the flight",
            "the script asks for more than the vehicle can do: give it larger fins, aim the "
            f"launch better, or lower the gains; {tune}",
        )
