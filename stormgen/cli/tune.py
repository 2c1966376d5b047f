"""`stormgen tune`: search for gains, and print the ones to keep."""

from typing import Any

import click

from stormgen.cli.flying import flying_options, for_prepare
from stormgen.cli.progress import progress_bar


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
def command(name: str, form: str, generations: int | None, **choices: Any) -> None:
    """Search for the gains that suit an airframe, those of PID blocks included.

    It changes no file: it prints the settings to keep.
    """
    from stormgen.cli.flying_report import describe_tuning, tuning_as_json
    from stormgen.jobs.tune import GENERATIONS, tune_script

    generations = generations or GENERATIONS
    given = {key: value for key, value in for_prepare(**choices).items() if value is not None}
    with progress_bar("tuning", generations) as advance:
        tuned = tune_script(name, generations=generations, progress=advance, **given)
    notes = list(tuned.setup.script.notes)
    if tuned.generations < generations:
        notes.append(
            f"the time ran out after {tuned.generations} of {generations} generations; "
            "--seconds allows more"
        )
    for note in notes:
        click.echo(f"note: {note}", err=True)
    click.echo(tuning_as_json(tuned) if form == "json" else describe_tuning(tuned))
