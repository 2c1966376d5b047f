"""What is wrong with a rocket rather than with its script, and the cure in parts."""

from collections.abc import Iterator
from itertools import count, takewhile

import numpy as np
from msgspec import structs

from stormgen.sim.engine.lockstep import DT, Array
from stormgen.sim.engine.plant import COMMON, Conditions, Diagnosis, Refly
from stormgen.sim.engine.results import Results
from stormgen.sim.plants.rocket.parts.layout import MOST_BLOCKS, PARTS, REVERSED, Layout
from stormgen.sim.plants.rocket.parts.settings import layouts_of
from stormgen.sim.plants.rocket.parts.statics import performance, stability
from stormgen.sim.plants.rocket.parts.survey import SHOTS, straight_flights, turns

_SOUND_MARGIN = 1.0  # blocks of stability that a cure aims for
_RESERVE = 1.15  # times the range that was needed
_REFLOWN = 32  # of the shots that burnt out
_STALLED = 0.2  # share of a flight spent in a stall that makes it count


def layout_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
    """An unstable layout, or else fuel that runs short."""
    draws = conditions.draws(range(SHOTS))
    layout, speed = layouts_of(draws)[0], straight_flights(draws)[0].max()
    if not isinstance(draws.airframe.parts, str) and (margin := stability(layout, speed)) <= 0:
        message = (
            f"the rocket tumbles: its fins and hull balance {abs(margin):.1f} blocks ahead of its "
            "centre of mass, and must balance behind it"
        )
        return [Diagnosis("unstable", message, _steadier(layout, speed, _SOUND_MARGIN))]
    return [*_short_of_fuel(conditions, results, refly)] if draws.airframe.runs_out else []


def _short_of_fuel(conditions: Conditions, results: Results, refly: Refly) -> Iterator[Diagnosis]:
    """A badly steered rocket burns out too, so that alone is no proof.

    A shot counts if its target was out of range, or if it hits when flown again with endless fuel.
    """
    missed = results[~results.hit]
    if len(missed) < COMMON * len(results):
        return
    draws = conditions.draws(missed.shot[:_REFLOWN].tolist())
    speeds, burn_times, ranges = straight_flights(draws)
    again = refly(with_endless_fuel(conditions), draws.numbers.tolist())
    needed = np.where(
        again.hit, ranges + (again.time - burn_times) * speeds, draws["target_distance"]
    )
    burnt_out = missed.ticks[:_REFLOWN] - draws.ticks("wait") > burn_times / DT
    short = burnt_out & (needed > ranges)
    if short.mean() * len(missed) < COMMON * len(results):
        return
    layout = layouts_of(draws)[0]
    burn_rate, damping = draws["burn_rate"].max(), draws["speed_damping"].max()
    yield Diagnosis(
        "fuel",
        f"in about {round(short.mean() * len(missed))} of {len(results)} shots the fuel ran out on "
        f"the way: it lasts {np.median(burn_times):.1f} s and {np.median(ranges):,.0f} m, and they "
        f"needed up to {needed[short].max():,.0f} m",
        _longer_range(layout, burn_rate, damping, _RESERVE * needed[short].max()),
    )


def with_endless_fuel(conditions: Conditions) -> Conditions:
    """And with no more time than a shot that is steered well needs."""
    draws = conditions.draws(range(SHOTS))
    seconds = 5 + 2 * draws["target_distance"].max() / max(straight_flights(draws)[0].min(), 1)
    airframe = structs.replace(conditions.airframe, endless_fuel=True)
    return conditions._replace(airframe=airframe).cut_short(seconds)


def _longer_range(layout: Layout, burn_rate: float, damping: float, distance: float) -> str:
    fuel = "medium-fuel" if layout.parts[0].width > 1 else "fuel"
    # Behind any reversed fins that end the row, so that those stay at the front.
    at = len(
        [*takewhile(lambda name: not name.startswith(REVERSED), layout.names)][: len(layout.tank)]
    )
    longer = (layout.changed(at, insert=[fuel] * more) for more in count(1))
    for cured in takewhile(lambda each: each.length < MOST_BLOCKS, longer):
        flight = performance(cured, burn_rate, damping)
        if flight.range >= distance:
            added = (
                f'add {len(cured.names) - len(layout.names)} "{fuel}" in one row with the booster'
            )
            if stability(cured, flight.top_speed) > 0:
                return f"{added}, or lower burn_rate: parts = {cured}"
            return f"{added}, and {_steadier(cured, flight.top_speed, _SOUND_MARGIN)}"
    return "no row of fuel is long enough: lower burn_rate, or use the medium parts"


def stall_faults(conditions: Conditions, results: Results) -> list[Diagnosis]:
    stalled = results[(results.stalled > _STALLED) & ~results.hit]
    if len(stalled) < COMMON * len(results):
        return []
    draws = conditions.draws([int(stalled.shot[stalled.stalled.argmax()])])
    layout, speed = layouts_of(draws)[0], straight_flights(draws)[0, 0]
    cure = _steadier(layout, speed, 1.5 * stability(layout, speed) + _SOUND_MARGIN)
    if isinstance(draws.airframe.parts, str):
        cure = "use fewer reversed fins, or more fins at the tail"
    stalls_at: Array = turns(conditions).stalls_at
    if np.isfinite(stalls_at).any():
        cure = f"keep the fin commands under {stalls_at.min():g}, or {cure}"
    message = (
        f"{len(stalled)} of {len(results)} shots missed after too much fin had turned the rocket "
        f"sideways to the air for about {np.median(stalled.stalled):.0%} of the flight"
    )
    return [Diagnosis("stall", message, cure)]


def _steadier(layout: Layout, speed: float, margin: float) -> str:
    """The fewest changes that give this stability: forward fins go first, then tail fins come."""
    fins = "medium-fins" if layout.parts[0].width > 1 else "fins"
    cured, removed, added = layout, 0, 0
    while stability(cured, speed) < margin and cured.length < MOST_BLOCKS:
        finned = [index for index, name in enumerate(cured.names) if PARTS[name].fin]
        has_tail = cured.arms[finned[0]] < 0
        if has_tail and cured.arms[finned[-1]] > 0:
            cured, removed = cured.changed(finned[-1], remove=1), removed + 1
        elif added < len(layout.names):
            cured, added = cured.changed(1, insert=[fins]), added + 1
        else:
            break
    if stability(cured, speed) <= stability(layout, speed):
        return 'move heavy parts forward, or put a "weight" in the nose'
    steps = [f"take out the foremost {removed} of the fin sections"] * bool(removed)
    steps += [f'add {added} "{fins}" next to the booster'] * bool(added)
    return f"{' and '.join(steps)}: parts = {cured}"
