"""`stormgen init`: start a project."""

from pathlib import Path

import click

from stormgen.cli.options import saved_file


@click.command("init")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option(
    "--from",
    "saved",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.xml",
    help="Make the project of the scripts in a saved vehicle or microcontroller.",
)
@click.option("--game", is_flag=True, help="Look for that file in the game's folder.")
@click.option(
    "--install-from",
    metavar="SOURCE",
    help="Where the workflow gets stormgen: a git+https URL, or the ./path of a committed wheel. "
    "The default is the git URL that this copy came from.",
)
@click.option(
    "--editor",
    is_flag=True,
    help="Only give an editor the library and the game's API, or bring them up to date.",
)
def command(
    folder: Path, saved: Path | None, game: bool, install_from: str | None, editor: bool
) -> None:
    """Start a project, with completion in your editor and a GitHub Actions workflow.

    It takes in the scripts that FOLDER has. If there are none, it writes an example with a test.
    None of your files is changed. A FOLDER that is a project already gets only the workflow.
    """
    from stormgen.base.errors import counted
    from stormgen.base.files import shown
    from stormgen.jobs.init import WORKFLOW, set_up_editor, start_project
    from stormgen.project.project import PROJECT_FILE

    if game and not saved:
        raise click.UsageError("--game needs --from FILE.xml")
    if editor:
        if saved or install_from:
            raise click.UsageError("--editor writes no project, so it takes no other option")
        _list_written(set_up_editor(folder), folder)
        return
    started = start_project(folder, install_from, saved and saved_file(saved, game, None, False))
    _list_written(started.written, folder)
    for path in started.kept:
        click.echo(f"kept  {shown(path)}")

    notes = []
    if any(path.match(WORKFLOW) for path in started.written):
        if started.install_from:
            notes.append(f"The workflow installs stormgen from {started.install_from}")
        else:
            notes.append(
                "Only if you use GitHub: stormgen is not on PyPI, so tell the workflow where to "
                "get it. Set the repository variable STORMGEN_SOURCE to stormgen's git+https URL, "
                "or run `stormgen init --install-from SOURCE`."
            )
        if started.repository:
            notes.append(
                "GitHub reads workflows only at the top of a repository: move this one to "
                + shown(started.repository / WORKFLOW)
            )
    is_here = folder.resolve() == Path.cwd().resolve()
    start = "Next:" if is_here else f"Next: go into the folder {shown(folder)}. There,"
    if saved:
        notes.append(f"{start} edit a script in src/, and put it back with `stormgen inject`.")
    elif started.taken_in:
        first = "`stormgen libraries`, and then " if started.needs_libraries else ""
        notes.append(f"The project has {counted(started.taken_in, 'script')}.")
        notes.append(f"{start} run {first}`stormgen build`, which writes to out/.")
    elif any(path.name == PROJECT_FILE for path in started.kept):
        notes.append(f"{start} run `stormgen check`, and commit the workflow.")
    else:
        notes.append(f"{start} edit src/altimeter.lua, and run `stormgen build` after each edit.")
        notes.append("To run its tests: `python -m pip install pytest`, then `python -m pytest`.")
    click.echo("\n" + "\n".join(notes), err=True)


def _list_written(paths: list[Path], folder: Path) -> None:
    """The editor's copies take one line. Without its settings, say how to name them."""
    from stormgen.base.files import shown
    from stormgen.jobs.editor import knows_library
    from stormgen.linker.library import EDITOR_FOLDER

    listed = [path.parent if path.parent.name == EDITOR_FOLDER else path for path in paths]
    for path in dict.fromkeys(listed):
        click.echo(f"wrote {shown(path)}")
    if listed != paths and not knows_library(folder):
        click.echo(
            f'Your editor\'s settings are unchanged: add "{EDITOR_FOLDER}" to their '
            "Lua.workspace.library, for the library and the game's API.",
            err=True,
        )
