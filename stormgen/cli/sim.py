"""`stormgen sim`: fly a script, and say how it did and what is wrong with it."""

import json
from pathlib import Path
from typing import Any

import click

from stormgen.cli.flying import flying_options, for_prepare
from stormgen.cli.progress import progress_bar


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
    """Fly a script or a saved microcontroller on a rocket made of parts, an invented vehicle, or
    a plant of your own.

    --set also changes the airframe and the scenario: airframe.burn_rate=0.5,
    scenario.heading=[80,100].

    \b
    Scenarios: standard, rough, dropouts, due-east, radar, crowd, handover,
               ground, first-rocket, sea, voyage, harbour, step, climb,
               swell, watch, busy-watch
    Of parts:  rockets, first-rocket, tail-fins, canards, medium, control-fins
    Invented:  mixed, simple, weathervane, slow-fins, short-burn, agile, heavy,
               trainer, boat, boats, speedboat, ship, hovering, deck, mast
    """
    if shot is not None and shots is not None:
        raise click.UsageError("--shot and --shots contradict each other")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("its name must end in .html", param_hint="--report")

    from stormgen.cli.flying_report import describe_flights, describe_setup
    from stormgen.jobs.sim import prepare
    from stormgen.sim.engine.setup import SHOTS
    from stormgen.sim.report.diagnose import SUSPECT, diagnose
    from stormgen.sim.report.summary import as_json

    setup = prepare(name, **for_prepare(**choices))
    for note in setup.script.notes:
        click.echo(f"note: {note}", err=True)
    if form == "text":
        click.echo(describe_setup(setup))
    if shot is None:
        with progress_bar("flying", shots or SHOTS) as advance:
            results = setup.fly(shots or SHOTS, workers, advance)
    else:
        results = setup.trace([shot])[0].result
    if form == "text":
        click.echo(describe_flights(setup, results))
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
