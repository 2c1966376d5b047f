"""`stormgen libraries`: clone the git libraries that the project names."""

import click

from stormgen.base.errors import StormgenError
from stormgen.base.files import shown
from stormgen.jobs.libraries import fetch_libraries
from stormgen.project.project import load_project


@click.command("libraries")
@click.option("--update", is_flag=True, help="Go to the newest commits, and pin those.")
def command(update: bool) -> None:
    """Clone the git libraries of stormgen.toml and .vscode/settings.json into _build/libs.

    A library without a commit in stormgen.toml is pinned in stormgen.lock. A folder with changes
    of its own is never replaced. No other command uses the network.
    """
    results = []
    for result in fetch_libraries(load_project(), update=update):
        results.append(result)
        if isinstance(result, StormgenError):
            click.echo(f"error: {result}", err=True)
        else:
            click.echo(f"{shown(result.folder)}: {result.outcome}")
    if not results:
        click.echo("neither stormgen.toml nor .vscode/settings.json names a git library", err=True)
    if any(isinstance(result, StormgenError) for result in results):
        raise click.exceptions.Exit(1)
