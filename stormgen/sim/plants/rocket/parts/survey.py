"""A rocket's figures before it flies at a target."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from stormgen.sim.engine.draws import Draws
from stormgen.sim.engine.lockstep import DT, Array, length
from stormgen.sim.engine.plant import Conditions, Figure
from stormgen.sim.plants.rocket.body import attitude
from stormgen.sim.plants.rocket.parts.body import PartsBody
from stormgen.sim.plants.rocket.parts.settings import PartsScenario
from stormgen.sim.plants.rocket.parts.shots import layouts_of, straight_flights
from stormgen.sim.plants.rocket.parts.statics import stability

SHOTS = 24  # whose draws the figures span

_SHARES = np.geomspace(0.05, 1, 14).round(2)  # of full fin, each held
_SETTLING, _MEASURED = 60, 30  # ticks
_STRAIGHT = 100_000  # m of radius, past which it does not turn at all
_CALM = PartsScenario(wait=0, wind=0)


class Turns(NamedTuple):
    """An entry for each of the shots."""

    radius: Array  # m, of the tightest steady turn that is not a stall, or infinity
    stalls_at: Array  # the least fin command that stalls it, or infinity


def turns(conditions: Conditions) -> Turns:
    """Found by holding the fins at each of several commands, from top speed at sea level."""
    airframe = structs.replace(conditions.airframe, endless_fuel=True, roll_drift=0)
    draws = Draws(_CALM, airframe, conditions.seed, [*range(SHOTS)] * len(_SHARES))
    zeros = np.zeros(draws.count)
    body = PartsBody(draws, np.zeros((3, draws.count)), attitude(zeros, zeros, zeros))
    body.rail_left = zeros
    body.speed = body.top_speed
    body.velocity = body.axes[2] * body.speed
    commands = np.array([zeros, np.repeat(_SHARES, SHOTS), zeros])
    turned, flown, stalled = zeros, zeros, zeros
    for tick in range(_SETTLING + _MEASURED):
        before = body.velocity[2] + 1j * body.velocity[0]  # seen from above
        body.step(tick, commands)
        if tick >= _SETTLING:
            turned = turned + np.angle((body.velocity[2] + 1j * body.velocity[0]) / before)
            flown, stalled = flown + length(body.velocity) * DT, stalled + body.stalled
    stalls = np.logical_or.accumulate((stalled > _MEASURED / 2).reshape(-1, SHOTS))
    radii = np.where(stalls, np.inf, (flown / (abs(turned) + 1e-9)).reshape(-1, SHOTS))
    least = np.where(stalls, _SHARES[:, None], np.inf).min(axis=0)
    radii[radii > _STRAIGHT] = np.inf
    return Turns(radii.min(axis=0), least * body.full_command[:SHOTS])


def figures(conditions: Conditions) -> list[Figure]:
    """Each spans what the shots draw. One that the rocket does not have is left out."""
    draws = conditions.draws(range(SHOTS))
    layouts = layouts_of(draws)
    speeds, burn_times, ranges = straight_flights(draws)
    margins = np.array([*map(stability, layouts, speeds)])
    rows = [
        ("mass", np.array([layout.mass for layout in layouts]), ""),
        ("top_speed", speeds, "m/s"),
    ]
    if draws.airframe.runs_out:
        rows += [("burn_time", burn_times, "s"), ("range", ranges, "m")]
    rows.append(("stability", margins, "blocks" if margins.min() > 0 else "blocks: it tumbles"))
    if margins.min() > 0:
        radii, stalls = turns(conditions)
        rows += [("tightest_turn", radii, "m radius"), ("stalls_from", stalls, "on the fins")]
    finite = ((name, values[np.isfinite(values)], unit) for name, values, unit in rows)
    return [
        Figure(name, float(values.min()), float(values.max()), unit)
        for name, values, unit in finite
        if len(values)
    ]
