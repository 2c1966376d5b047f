"""`stormgen sim`: fly a script, and say how it did and what is wrong with it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stormgen.cli.flying import flying_options, for_prepare, progress_bar

if TYPE_CHECKING:
    from stormgen.sim.engine.results import Results
    from stormgen.sim.engine.setup import Setup


@click.command("sim")
@flying_options
@click.option(
    "--shots", type=click.IntRange(1), metavar="N", help="How many to fly.  [default: 200]"
)
@click.option("--shot", type=click.IntRange(0, 10**9), metavar="N", help="Fly only this one.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Also write a page of plots that needs no network.",
)
def command(
    name: str,
    workers: int | None,
    form: str,
    shots: int | None,
    shot: int | None,
    report: Path | None,
    **choices: Any,
) -> None:
    """Fly a script on an invented airframe.

    --set also changes the airframe and the scenario: airframe.top_speed=250,
    scenario.heading=[80,100].

    \b
    Scenarios: standard, rough, dropouts, radar, crowd, handover, ground, sea, step
    Airframes: mixed, simple, weathervane, slow-fins, short-burn, agile, heavy,
               trainer, boat
    """
    if shot is not None and shots is not None:
        raise click.UsageError("--shot and --shots contradict each other")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("its name must end in .html", param_hint="--report")

    from stormgen.jobs.sim import prepare
    from stormgen.sim.engine.setup import SHOTS
    from stormgen.sim.report.diagnose import SUSPECT, diagnose
    from stormgen.sim.report.summary import as_json

    setup = prepare(name, **for_prepare(**choices))
    for note in setup.script.notes:
        click.echo(f"note: {note}", err=True)
    if shot is None:
        with progress_bar("flying", shots or SHOTS) as advance:
            results = setup.fly(shots or SHOTS, workers, advance)
    else:
        results = setup.trace([shot])[0].result
    if form == "text":
        click.echo(_describe(setup, results))
    with progress_bar("looking for mistakes", None):
        diagnoses = diagnose(setup, results, workers)
    if form == "json":
        click.echo(json.dumps(as_json(setup, results, diagnoses), indent=2))
    else:
        for diagnosis in diagnoses:
            click.echo(f"\n{diagnosis}")
        if not diagnoses and len(results) > 1 and results.hit_rate < SUSPECT:
            click.echo(
                "\nNone of the common mistakes shows. `stormgen tune` may find better gains."
            )
    if report:
        from stormgen.base.files import shown, write_atomically
        from stormgen.sim.report.page import report_page

        write_atomically(report, report_page(setup, results, diagnoses).encode())
        click.echo(f"wrote {shown(report)}", err=True)


def _describe(setup: Setup, results: Results) -> str:
    from stormgen.sim.report import summary

    lines = [summary.title(setup), ""]
    lines += _one_shot(setup, results) if len(results) == 1 else _batch(setup, results)
    if bursts := summary.detonations(results):
        away = summary.distance(bursts["median_range"], results.unit)
        lines.append(f"Detonated: {bursts['shots']:,}, at a median of {away} from the target")
    return "\n".join(lines)


def _batch(setup: Setup, results: Results) -> list[str]:
    from stormgen.cli.tables import table
    from stormgen.sim.report import summary

    rows = [["all", *summary.row(results)]]
    for kind, parts in setup.conditions.plant.breakdowns(results).items():
        label = "target" if kind == "motion" else kind
        rows += [[f"{label} {name}", *summary.row(part)] for name, part in parts.items()]
    lines = [
        table(("", *summary.HEADERS), rows),
        "",
        f"Hit {summary.percent(results)} within {results.hit_radius:g} {results.unit}",
    ]
    if endings := results.endings():
        counts = ", ".join(f"{count:,} {ending}" for ending, count in endings.items())
        worst = ", ".join(map(str, summary.worst_shots(results)))
        lines.append(f"Missed: {counts}. Worst, to fly again with --shot: {worst}")
    return lines


def _one_shot(setup: Setup, results: Results) -> list[str]:
    from stormgen.cli.tables import table
    from stormgen.sim.report import summary

    shot, plant = int(results.shot[0]), setup.conditions.plant
    rows = [("motion", motion) for motion in plant.breakdowns(results).get("motion", ())]
    rows += [
        (name, f"{value:.4g} {unit}")
        for name, (value, unit) in plant.drawn(setup.conditions.draws([shot])).items()
    ]
    verdict = f"Missed ({next(iter(results.endings()))})" if results.endings() else "Hit"
    miss = summary.distance(results.miss[0], results.unit)
    return [
        table((f"Shot {shot}", ""), rows),
        "",
        f"{verdict}: {miss} after {results.time[0]:.1f} s",
    ]
