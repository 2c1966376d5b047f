"""`stormgen tune`: search for gains, and print the ones to keep."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from stormgen.cli.flying import flying_options, for_prepare, progress_bar

if TYPE_CHECKING:
    from stormgen.jobs.tune import Tuned


@click.command("tune")
@flying_options
@click.option(
    "--gain", "gains", multiple=True, metavar="NAME", help="Tune only this. May be repeated."
)
@click.option(
    "--generations", type=click.IntRange(1, 10_000), metavar="N", help="Rounds.  [default: 14]"
)
@click.option(
    "--seconds",
    type=click.FloatRange(0),
    metavar="S",
    help="End the search early to finish in about this long.  [default: 50]",
)
@click.option(
    "--shots", type=click.IntRange(1), metavar="N", help="To judge the result on.  [default: 200]"
)
def command(
    name: str,
    workers: int | None,
    form: str,
    gains: tuple[str, ...],
    generations: int | None,
    seconds: float | None,
    shots: int | None,
    **choices: Any,
) -> None:
    """Search for the gains that suit an airframe, those of PID blocks included.

    It changes no file: it prints the settings to keep.
    """
    from stormgen.jobs.tune import GENERATIONS, SECONDS, tune_script
    from stormgen.sim.engine.setup import SHOTS

    generations = generations or GENERATIONS
    with progress_bar("tuning", generations) as advance:
        tuned = tune_script(
            name,
            gains=gains,
            workers=workers,
            generations=generations,
            seconds=SECONDS if seconds is None else seconds,
            shots=shots or SHOTS,
            progress=advance,
            **for_prepare(**choices),
        )
    notes = list(tuned.setup.script.notes)
    if tuned.generations < generations:
        notes.append(
            f"the time ran out after {tuned.generations} of {generations} generations; "
            "--seconds allows more"
        )
    for note in notes:
        click.echo(f"note: {note}", err=True)
    click.echo(json.dumps(_as_json(tuned), indent=2) if form == "json" else _describe(tuned))


def _as_json(tuned: Tuned) -> dict[str, Any]:
    from stormgen.sim.report.summary import identity

    return identity(tuned.setup) | {
        "generations": tuned.generations,
        "before": tuned.before.summary() | {"gains": {g.name: g.value for g in tuned.gains}},
        "after": tuned.after.summary() | {"gains": tuned.values},
        "better": tuned.better,
    }


def _describe(tuned: Tuned) -> str:
    from stormgen.base.toml_file import spelt
    from stormgen.cli.tables import table
    from stormgen.sim.report import summary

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
    if tuned.after.hit_rate < 0.5:
        parts.append("Most shots still miss. `stormgen sim` looks for mistakes that no gain mends.")
    return "\n\n".join(parts)


def _to_keep(tuned: Tuned) -> list[str]:
    from stormgen.base.toml_file import spelt
    from stormgen.cli.tables import table
    from stormgen.sim.tuning.gains import rewired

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
        parts.append(f"Keep these in the property blocks, and in its properties:\n  {pairs}")
    if any(gain.terms for gain in tuned.gains):
        blocks = rewired(tuned.setup.script.wiring, tuned.gains, values).pid_blocks
        rows = [(b.drives.name, *map(spelt, (b.kp, b.ki, b.kd))) for b in blocks]
        heading = "Type these into the game's PID blocks as they are:"
        parts.append(f"{heading}\n{table(('Block', 'P', 'I', 'D'), rows)}")
    return parts
