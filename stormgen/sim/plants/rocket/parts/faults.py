"""What is wrong with a rocket rather than with its script, and the cure in parts."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, product, takewhile

import numpy as np
from msgspec import structs

from stormgen.sim.engine.lockstep import DT
from stormgen.sim.engine.plant import COMMON, Conditions, Diagnosis, Refly
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.settings import ANY
from stormgen.sim.plants.rocket.parts.layout import MOST_BLOCKS, REVERSED, Layout
from stormgen.sim.plants.rocket.parts.shots import layouts_of, straight_flights
from stormgen.sim.plants.rocket.parts.statics import performance, stability
from stormgen.sim.plants.rocket.parts.survey import SHOTS, turns

_SOUND_MARGIN = 1.0  # blocks of stability that a cure aims for
_MOST_ADDED = 8  # tail fin sections, in a cure
_RESERVE = 1.15  # times the range that was needed
_REFLOWN = 32  # of the shots that missed
_TRIED = 8  # of those that stalled
_STEADIER_BY = (1, 2.5, 4)  # blocks
_STALLED = 0.2  # share of a flight spent in a stall that makes it count


def layout_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
    """An unstable layout, or else fuel that runs short."""
    draws = conditions.draws(range(SHOTS))
    layout, speed = layouts_of(draws)[0], straight_flights(draws)[0].max()
    if draws.airframe.parts != ANY and (margin := stability(layout, speed)) <= 0:
        message = (
            f"the rocket tumbles: its fins and hull balance {abs(margin):.1f} blocks ahead of its "
            "centre of mass, and must balance behind it"
        )
        cure = _changes(layout, _steadier(layout, speed, _SOUND_MARGIN))
        return [Diagnosis("unstable", message, cure)]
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
    # Behind any reversed fins in the row of fuel, so that those stay at the front.
    tank = layout.names[: len(layout.tank)]
    at = len([*takewhile(lambda name: not name.startswith(REVERSED), tank)])
    longer = (layout.inserted(at, [fuel] * more) for more in count(1))
    for cured in takewhile(lambda each: each.length < MOST_BLOCKS, longer):
        flight = performance(cured, burn_rate, damping)
        if flight.range >= distance:
            is_stable = stability(cured, flight.top_speed) > 0
            sound = cured if is_stable else _steadier(cured, flight.top_speed, _SOUND_MARGIN)
            return f"lower burn_rate, or {_changes(layout, sound)}"
    return "no row of fuel is long enough: lower burn_rate, or use the medium parts"


def stall_faults(conditions: Conditions, results: Results, refly: Refly) -> list[Diagnosis]:
    stalled = results[(results.stalled > _STALLED) & ~results.hit]
    if len(stalled) < COMMON * len(results):
        return []
    message = (
        f"{len(stalled)} of {len(results)} shots missed after too much fin had left the rocket "
        f"slow and sideways to the air for about {np.median(stalled.stalled):.0%} of the flight"
    )
    limit = turns(conditions).stalls_at.min()
    in_script = f"keep the fin commands under {limit:g}" if limit < np.inf else "lower the gains"
    in_parts = _without_stall(conditions, stalled.shot[:_TRIED].tolist(), refly)
    return [Diagnosis("stall", message, f"{in_script}, or {in_parts}")]


def _without_stall(conditions: Conditions, shots: list[int], refly: Refly) -> str:
    """The first of ever steadier layouts in which most of these shots no longer stall."""
    draws = conditions.draws(shots)
    if draws.airframe.parts != ANY:
        layout, speed = layouts_of(draws)[0], straight_flights(draws)[0].max()
        margins = (stability(layout, speed) + more for more in _STEADIER_BY)
        for cured in dict.fromkeys(_steadier(layout, speed, margin) for margin in margins):
            airframe = structs.replace(draws.airframe, parts=(cured or layout).names)
            again = refly(with_endless_fuel(conditions._replace(airframe=airframe)), shots)
            if cured and np.median(again.stalled) < _STALLED:
                return _changes(layout, cured)
    return "use fewer reversed fins, and more fins at the tail"


def _steadier(layout: Layout, speed: float, margin: float) -> Layout | None:
    """The layout with the fewest changes in its fins that has this stability, if there is one.

    Of as many changes, it adds tail fins rather than take out reversed ones, which turn it best.
    """
    fins = "medium-fins" if layout.parts[0].width > 1 else "fins"
    ahead = [
        index for index, part in enumerate(layout.parts) if part.fin and layout.arms[index] > 0
    ]
    # Forward fins that are not reversed would work against the tail's, so those always go.
    against = [index for index in ahead if not layout.names[index].startswith(REVERSED)]
    helping = [index for index in reversed(ahead) if index not in against]
    choices = product(range(len(helping) + 1), range(_MOST_ADDED + 1))
    for removed, added in sorted(choices, key=sum):
        gone = {*against, *helping[:removed]}
        kept = Layout(tuple(name for index, name in enumerate(layout.names) if index not in gone))
        cured = kept.inserted(1, [fins] * added)
        if cured.fins and cured.length <= MOST_BLOCKS and stability(cured, speed) >= margin:
            return cured
    return None


def _changes(layout: Layout, cured: Layout | None) -> str:
    """What to do on the workbench, and the line for stormgen.toml."""
    if not cured:
        return 'move heavy parts forward, or put a "weight" in the nose'
    before, after = Counter(layout.names), Counter(cured.names)
    steps = [f'take out {number} "{name}"' for name, number in (before - after).items()]
    steps += [f'add {number} "{name}"' for name, number in (after - before).items()]
    return f"{' and '.join(steps) or 'move the fins to the tail'}: parts = {cured}"
