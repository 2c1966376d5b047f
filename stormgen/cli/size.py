"""`stormgen size`: sizes, budgets and their change."""

import re

import click

from stormgen.cli.options import format_option
from stormgen.cli.progress import ShowProgress


def _growth(
    context: click.Context, option: click.Parameter, text: str | None
) -> tuple[float, bool] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*\+?(\d+(?:\.\d+)?)\s*(%?)\s*", text)
    if not match:
        raise click.BadParameter("give characters, as in 100, or a percentage, as in 5%")
    return float(match[1]), bool(match[2])


@click.command("size")
@click.argument("names", nargs=-1, type=click.Path(readable=False), metavar="[NAME|FILE|FOLDER]...")
@click.option("--against", metavar="GITREF", help="Show the change since this commit or branch.")
@format_option("markdown", "json", help="markdown suits a pull request or a job summary.")
@click.option(
    "--max-growth",
    metavar="N|N%",
    callback=_growth,
    help="With --against, exit 1 if a script grew by more than N characters or N percent.",
)
def command(
    names: tuple[str, ...], against: str | None, form: str, max_growth: tuple[float, bool] | None
) -> None:
    """Show each script's size against its budget, and what its functions and features cost.

    Sizes are those of a fresh build, and nothing is written. Name a script to list all of its
    functions and to price every option of its template. A FILE may be a saved vehicle too.
    """
    if max_growth and against is None:
        raise click.UsageError("--max-growth needs --against GITREF")
    from stormgen.cli import size_report
    from stormgen.jobs.size import measure_sizes, require_sound
    from stormgen.project.project import load_project

    sizes = measure_sizes(load_project(), names, against, ShowProgress("measuring"))
    if form == "json":
        click.echo(size_report.as_json(sizes, against))
    elif form == "markdown":
        click.echo(size_report.as_markdown(sizes, against).encode())  # UTF-8 on any console
    else:
        click.echo(size_report.as_text(sizes, against, in_full=len(sizes) <= len(names)))
    require_sound(sizes, against, max_growth)
