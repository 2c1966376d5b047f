"""Start a project, from a player's own scripts or as an example. Nothing of theirs is lost."""

import json
import os
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from stormgen.base.errors import Place, StormgenError
from stormgen.base.files import shown, write_together
from stormgen.jobs.adopt import scripts_in, settings_for
from stormgen.jobs.build import build_script
from stormgen.jobs.editor import editor_files, editor_settings
from stormgen.project.libraries import named_libraries
from stormgen.project.out_folder import holds
from stormgen.project.project import PROJECT_FILE, load_project

WORKFLOW = ".github/workflows/stormgen.yml"

_STARTER = Path(__file__).parent / "starter"
_EXAMPLE = {
    "src/altimeter.lua": "altimeter.lua",
    "tests/test_scripts.py": "tests.py.in",
    PROJECT_FILE: "project.toml",
}
_FOR_GIT = {
    ".gitattributes": b"# Exactly what is pasted, on every system.\nout/**/*.lua text eol=lf\n",
    ".gitignore": b"__pycache__/\n_build/libs/\n",
}
# No quote, space, query or `$`: it goes into a workflow expression, and is committed.
_SOURCE = r"(git\+https://|https://|\.\.?/)[\w.~+@:%/#=-]+"


class Started(NamedTuple):
    """What `start_project` did."""

    written: list[Path]
    kept: list[Path]  # files that were there already
    install_from: str  # where the workflow gets stormgen; "" leaves it to a repository variable
    repository: Path | None  # the top of the git repository, if the project is below it
    taken_in: int  # how many scripts of the folder the project has
    needs_libraries: bool  # its editor's settings name git libraries that are not cloned


def start_project(
    folder: Path, install_from: str | None = None, saved: Path | None = None
) -> Started:
    """Write a project, its files for an editor, and a GitHub Actions workflow.

    The project is that of the `saved` vehicle or microcontroller, or else of the scripts that the
    folder has, or else an example, built. A folder that is a project already gets only the
    workflow. `install_from` is where the workflow gets stormgen: by default the git URL that this
    copy was installed from, if any. It is also put into an unedited workflow that has no source.
    """
    source = _installed_from() if install_from is None else _checked(install_from)
    folder = Path(os.path.abspath(folder))
    top = next((up for up in (folder, *folder.parents) if (up / ".git").exists()), folder)

    is_project = os.path.lexists(folder / PROJECT_FILE)
    scripts = [] if is_project or saved else scripts_in(folder)
    files: dict[str, bytes] = {}
    if saved:
        from stormgen.jobs.vehicle import project_files

        files = project_files(saved, folder)
    elif not is_project:
        files = {PROJECT_FILE: settings_for(folder, scripts).encode()} if scripts else _example()
    for name in files:
        if os.path.lexists(folder / name):
            raise StormgenError(
                "the new project needs this name, and init overwrites nothing",
                Place(shown(folder / name)),
                "move the file, or start in a new folder with `stormgen init FOLDER`",
            )
    kept = [folder / PROJECT_FILE] if is_project else []
    extras = {} if is_project else _FOR_GIT | editor_files() | editor_settings(folder)
    extras[WORKFLOW] = _workflow(source, folder.relative_to(top))
    without_source = _workflow("", folder.relative_to(top))
    for name, content in extras.items():
        is_waiting = name == WORKFLOW and install_from and holds(folder / name, without_source)
        if os.path.lexists(folder / name) and not is_waiting:
            kept.append(folder / name)
        else:
            files[name] = content
    if not files:
        raise StormgenError(
            "this folder is a project already, and init overwrites nothing",
            Place(shown(folder / PROJECT_FILE)),
            f"delete {WORKFLOW}, and run this again"
            if install_from
            else "run `stormgen build`; `stormgen init --editor` sets up an editor, and "
            "`stormgen init FOLDER` starts another project",
        )

    write_together({folder / name: content for name, content in files.items()})
    repository = None if top == folder else top
    written, needs_libraries = [folder / name for name in files], _lacks_libraries(folder)
    return Started(written, kept, source, repository, len(scripts), needs_libraries)


def _lacks_libraries(folder: Path) -> bool:
    with suppress(StormgenError):  # the next command will say what is wrong with the settings
        return not all(
            each.folder.exists() for each in named_libraries(load_project(folder), folder)
        )
    return False


def set_up_editor(folder: Path) -> list[Path]:
    """Write the editor's copies afresh, and its settings if there are none. Gives their paths."""
    settings = editor_settings(folder).items()
    files = editor_files() | {n: text for n, text in settings if not os.path.lexists(folder / n)}
    write_together({folder / name: content for name, content in files.items()})
    return [folder / name for name in files]


def _example() -> dict[str, bytes]:
    """The example's files by name. It is built elsewhere, so that a failure leaves nothing."""
    files = {name: (_STARTER / starter).read_bytes() for name, starter in _EXAMPLE.items()}
    with TemporaryDirectory(prefix="stormgen-") as scratch:
        write_together({Path(scratch, name): content for name, content in files.items()})
        for script in load_project(Path(scratch)).scripts():
            files[f"out/{script.name}.lua"] = build_script(script).text.encode("ascii")
    return files


def _workflow(source: str, within_repository: Path) -> bytes:
    folder = within_repository.as_posix()
    if "${{" in folder:
        raise StormgenError(
            "GitHub would run the '${{' in this folder's name", Place(folder), "rename the folder"
        )
    text = (_STARTER / "workflow.yml").read_text(encoding="utf-8")
    values = {"@FOLDER@": json.dumps(folder, ensure_ascii=False), "@SOURCE@": f"'{source}'"}
    return re.sub("@FOLDER@|@SOURCE@", lambda match: values[match[0]], text).encode()


def _is_safe(source: str) -> bool:
    return bool(re.fullmatch(_SOURCE, source)) and "@" not in urlsplit(source).netloc


def _checked(source: str) -> str:
    if not _is_safe(source):
        raise StormgenError(
            "the workflow needs a URL or a relative path to install stormgen from, with no user "
            "name, password or query in it (stormgen is not on PyPI)",
            hint="give git+https://HOST/OWNER/NAME@COMMIT, or the ./path of a committed wheel",
        )
    return source


def _installed_from() -> str:
    """The https git URL and commit that pip recorded for this copy, without any credentials."""
    try:
        record = json.loads(metadata.distribution("stormgen").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return ""
    checkout = record.get("vcs_info", {})
    if checkout.get("vcs") != "git":
        return ""
    url = urlsplit(record["url"])
    source = f"git+{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}@{checkout['commit_id']}"
    if "subdirectory" in record:
        source += f"#subdirectory={record['subdirectory']}"
    return source if _is_safe(source) else ""
