"""A batch's results as rows and as JSON, for the console and for the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stormgen.sim.engine.lockstep import DT
from stormgen.sim.engine.plant import Diagnosis
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.setup import Setup

HEADERS = ("Shots", "Hits", "Median miss", "90% within", "Worst")

_WORST_LISTED = 5


def title(setup: Setup) -> str:
    conditions = setup.conditions
    return (
        f"{setup.script.name}: scenario {conditions.scenario_name}, "
        f"{conditions.plant.origin} airframe {conditions.airframe_name}, seed {conditions.seed}"
    )


def specifications(setup: Setup) -> list[tuple[str, str]]:
    """Each figure of the vehicle, with its label."""
    rows = []
    for name, low, high, unit in setup.specifications:
        ends = (
            f"{end:{'.2g' if abs(end) < 1 else '.1f' if abs(end) < 20 else ',.0f'}}"
            for end in (low, high)
        )
        rows.append((name.replace("_", " "), f"{' to '.join(dict.fromkeys(ends))} {unit}".strip()))
    return rows


def distance(value: float, unit: str) -> str:
    return f"{value:{'.2f' if value < 10 else ',.0f' if value < 1e6 else '.1e'}} {unit}".rstrip()


def percent(results: Results) -> str:
    """The hit rate, rounded down so that 100% means every shot."""
    return f"{1000 * int(results.hit.sum()) // len(results) / 10:.1f}%"


def row(results: Results) -> list[str]:
    """The cells under HEADERS."""
    misses = (results.miss_percentile(share) for share in (50, 90, 100))
    return [f"{len(results):,}", percent(results), *(distance(m, results.unit) for m in misses)]


def worst_shots(results: Results) -> list[int]:
    missed = results[~results.hit]
    return [int(shot) for shot in missed.shot[np.argsort(-missed.miss)[:_WORST_LISTED]]]


def identity(setup: Setup) -> dict[str, Any]:
    """What was flown, for JSON."""
    conditions = setup.conditions
    return {
        "script": setup.script.name,
        "plant": conditions.plant.name,
        "scenario": conditions.scenario_name,
        "airframe": conditions.airframe_name,
        "seed": conditions.seed,
        "hit_radius": conditions.scenario.hit_radius,
        "unit": conditions.plant.unit,
    }


def as_json(setup: Setup, results: Results, diagnoses: Sequence[Diagnosis]) -> dict[str, Any]:
    plant = setup.conditions.plant
    document = identity(setup) | results.summary()
    for name, parts in plant.breakdowns(results).items():
        document[f"by_{name}"] = {label: part.summary() for label, part in parts.items()}
    if len(results) == 1:
        drawn = plant.drawn(setup.conditions.draws(results.shot.tolist()))
        document["shot"] = {
            "number": int(results.shot[0]),
            "motion": next(iter(results.by_motion())),
            "time": float(results.time[0]),
            **{name: value for name, (value, _) in drawn.items()},
        }
    return document | {
        "vehicle": {name: [low, high] for name, low, high, _ in setup.specifications},
        "simulated_seconds": int(results.ticks.sum()) * DT,
        "misses": results.endings(),
        "worst_shots": worst_shots(results),
        "detonations": detonations(results),
        "diagnoses": [diagnosis._asdict() for diagnosis in diagnoses],
        "notes": list(setup.script.notes),
    }


def detonations(results: Results) -> dict[str, float] | None:
    ranges = results.burst_range[~np.isnan(results.burst_range)]
    return {"shots": len(ranges), "median_range": float(np.median(ranges))} if len(ranges) else None
