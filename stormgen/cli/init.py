"""`stormgen init`: start a project."""

from pathlib import Path

import click


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option(
    "--install-from",
    metavar="SOURCE",
    help="Where the workflow gets stormgen: a git+https URL, or the ./path of a committed wheel. "
    "The default is the git URL that this copy came from.",
)
def command(folder: Path, install_from: str | None) -> None:
    """Start a project, with a test and a GitHub Actions workflow.

    Nothing is overwritten. A FOLDER that is a project already gets only the workflow.
    """
    from stormgen.base.files import shown
    from stormgen.jobs.init import WORKFLOW, start_project

    started = start_project(folder, install_from)
    for path in started.written:
        click.echo(f"wrote {shown(path)}")
    for path in started.kept:
        click.echo(f"kept  {shown(path)}")

    notes = []
    if any(path.match(WORKFLOW) for path in started.written):
        if started.install_from:
            notes.append(f"The workflow installs stormgen from {started.install_from}")
        else:
            notes.append(
                "stormgen is not on PyPI, so the workflow must be told where to get it: on GitHub, "
                "set the repository variable STORMGEN_SOURCE to stormgen's git+https URL."
            )
        if started.repository:
            notes.append(
                "GitHub reads workflows only at the top of a repository: move this one to "
                + shown(started.repository / WORKFLOW)
            )
    notes.append("Next: `stormgen check`, `pytest`, and `stormgen build` after each edit.")
    click.echo("\n" + "\n".join(notes), err=True)
