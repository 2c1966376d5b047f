"""The results of `sim` and `tune`, as they are printed."""

import json

from stormgen.base.toml_file import spelt
from stormgen.cli.tables import table
from stormgen.jobs.tune import Tuned
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.setup import Setup
from stormgen.sim.report import summary
from stormgen.sim.tuning.gains import rewired

_ENDINGS = {"passed": "went past", "ground": "hit the ground"}  # the others read well as they are


def describe_setup(setup: Setup) -> str:
    """What is about to be flown."""
    rows = summary.specifications(setup)
    return f"{summary.title(setup)}\n" + (f"\n{table(('Vehicle', ''), rows)}\n" if rows else "")


def describe_flights(setup: Setup, results: Results) -> str:
    lines = _one_shot(setup, results) if len(results) == 1 else _batch(setup, results)
    if bursts := summary.detonations(results):
        away = summary.distance(bursts["median_range"], results.unit)
        lines.append(f"Detonated: {bursts['shots']:,}, at a median of {away} from the target")
    return "\n".join(lines)


def _batch(setup: Setup, results: Results) -> list[str]:
    rows = [["all", *summary.row(results)]]
    for kind, parts in setup.conditions.plant.breakdowns(results).items():
        label = "target" if kind == "motion" else kind
        rows += [[f"{label} {name}", *summary.row(part)] for name, part in parts.items()]
    lines = [
        table(("", *summary.HEADERS), rows),
        "",
        f"Hit {summary.percent(results)} within {results.hit_radius:g} {results.unit}".rstrip(),
    ]
    if endings := results.endings():
        counts = ", ".join(
            f"{count:,} {_ENDINGS.get(ending, ending)}" for ending, count in endings.items()
        )
        worst = ", ".join(map(str, summary.worst_shots(results)))
        lines.append(f"Missed: {counts}. Worst, to fly again with --shot: {worst}")
    return lines


def _one_shot(setup: Setup, results: Results) -> list[str]:
    shot, plant = int(results.shot[0]), setup.conditions.plant
    rows = [("motion", motion) for motion in plant.breakdowns(results).get("motion", ())]
    drawn = plant.drawn(setup.conditions.draws([shot])).items()
    rows += [
        (name, f"{value:.4g} {unit}") for name, (value, unit) in drawn if isinstance(value, float)
    ]
    texts = [f"{name}: {value}" for name, (value, _) in drawn if isinstance(value, str)]
    ending = next(iter(results.endings()), None)
    verdict = f"Missed ({_ENDINGS.get(ending, ending)})" if ending else "Hit"
    miss = summary.distance(results.miss[0], results.unit)
    return [
        table((f"Shot {shot}", ""), rows),
        *texts,
        "",
        f"{verdict}: {miss} after {results.time[0]:.1f} s",
    ]


def tuning_as_json(tuned: Tuned) -> str:
    document = summary.identity(tuned.setup) | {
        "generations": tuned.generations,
        "before": tuned.before.summary() | {"gains": {g.name: g.value for g in tuned.gains}},
        "after": tuned.after.summary() | {"gains": tuned.values},
        "better": tuned.better,
        "diagnoses": [fault._asdict() for fault in tuned.faults],
    }
    return json.dumps(document, indent=2)


def describe_tuning(tuned: Tuned) -> str:
    gains = [(g.name, spelt(g.value), spelt(tuned.values[g.name])) for g in tuned.gains]
    scores = [
        (name, *summary.row(results), f"{results.summary()['median_time']:.1f} s")
        for name, results in (("before", tuned.before), ("after", tuned.after))
    ]
    headers = ("", *summary.HEADERS, "Median time")
    parts = [
        summary.title(tuned.setup),
        table(("Gain", "Before", "After"), gains),
        "On shots that the search did not see:\n" + table(headers, scores),
        *(_to_keep(tuned) if tuned.better else ["That is no better: keep the gains you have."]),
    ]
    parts += map(str, tuned.faults)
    if tuned.after.hit_rate < 0.5 and not tuned.faults:
        parts.append("Most shots still miss. `stormgen sim` looks for mistakes that no gain fixes.")
    return "\n\n".join(parts)


def _to_keep(tuned: Tuned) -> list[str]:
    values = tuned.values
    parts = []
    if names := [gain.name for gain in tuned.gains if gain.kind == "parameter"]:
        pairs = ", ".join(f"{name} = {spelt(values[name])}" for name in names)
        options = " ".join(f"--set {name}={spelt(values[name])}" for name in names)
        parts.append(
            f"Keep these in the script's params in stormgen.toml:\n  {pairs}\n"
            f"or on the command line:\n  {options}"
        )
    if labels := [gain.name for gain in tuned.gains if gain.kind == "property"]:
        pairs = ", ".join(
            f"{json.dumps(label, ensure_ascii=False)} = {spelt(values[label])}" for label in labels
        )
        parts.append(
            "Type these into the property blocks in the game, and keep them in the script's "
            f"properties in stormgen.toml:\n  {pairs}"
        )
    if any(gain.terms for gain in tuned.gains):
        blocks = rewired(tuned.setup.script.wiring, tuned.gains, values).pid_blocks
        rows = [(b.drives.name, *map(spelt, (b.kp, b.ki, b.kd))) for b in blocks]
        heading = "Type these into the game's PID blocks as they are:"
        parts.append(f"{heading}\n{table(('Block', 'P', 'I', 'D'), rows)}")
    return parts
