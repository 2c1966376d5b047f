"""Running git, and copying out a repository as it was at an earlier commit."""

import os
import shutil
import subprocess
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from stormgen.base.errors import StormgenError

_LINK_MODE = b"120000"
_SETTINGS = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.longpaths=true"),  # or Git for Windows stops at 260 characters
)


class GitRefusedError(StormgenError):
    """git ran, and exited with a failure."""


def run_git(
    folder: Path, *arguments: str, feed: bytes = b"", environment: Mapping[str, str] | None = None
) -> bytes:
    """What a git command prints."""
    command = ["git", *_SETTINGS, *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True)
    except OSError as error:
        raise StormgenError(
            f"cannot run git: {error.strerror}", hint="install git and put it on the PATH"
        ) from None
    if done.returncode:
        raise GitRefusedError(
            f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}"
        )
    return done.stdout


def _repository_of(folder: Path) -> Path:
    """The top folder of the git repository that holds `folder`."""
    try:
        return Path(os.fsdecode(run_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    except GitRefusedError as error:
        raise StormgenError(
            f"the project is not in a git repository that can be read ({error.message})",
            hint="run `git init` and commit the project, or leave out --against",
        ) from None


def find_commit(folder: Path, ref: str) -> tuple[Path, str]:
    """The top of the repository that holds `folder`, and the id of the commit that `ref` names."""
    repository = _repository_of(folder)
    try:
        found = run_git(
            repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"
        )
    except GitRefusedError:
        if run_git(repository, "rev-parse", "--is-shallow-repository").strip() == b"true":
            raise StormgenError(
                f"'{ref}' is not in this shallow clone",
                hint="run `git fetch --unshallow`; on GitHub Actions, give actions/checkout "
                "`fetch-depth: 0`",
            ) from None
        raise StormgenError(
            f"git knows no commit, branch or tag named '{ref}'",
            hint="commit first, or check the name with `git branch --all`; a remote's branch "
            "needs `git fetch` and a name such as origin/main",
        ) from None
    return repository, found.decode().strip()


@contextmanager
def mirror_at(
    folder: Path, ref: str, suffixes: Collection[str], libraries: Iterable[Path] = ()
) -> Iterator[Callable[[Path], Path]]:
    """Copy the repository of `folder` at `ref`, and give the function from a path to its copy.

    Only links, and files with one of the lower-case `suffixes`, are copied. Those `libraries` that
    git lacks, being ignored, in a submodule or outside the repository, are copied as they are now.
    """
    repository, commit = find_commit(folder, ref)
    with TemporaryDirectory(prefix="stormgen-", ignore_cleanup_errors=True) as scratch:

        def mirrored(path: Path) -> Path:
            return Path(scratch, "tree", *path.resolve().parts[1:])

        copy = mirrored(repository)
        own_index = {**os.environ, "GIT_INDEX_FILE": str(Path(scratch, "index"))}
        run_git(repository, "read-tree", commit, environment=own_index)
        wanted = bytearray()
        entries = run_git(repository, "ls-files", "--stage", "-z", environment=own_index)
        for entry in entries.split(b"\0")[:-1]:
            path = entry.partition(b"\t")[2]
            suffix = PurePosixPath(os.fsdecode(path)).suffix.lower()
            if suffix in suffixes or entry.startswith(_LINK_MODE):
                wanted += path + b"\0"
        (copy / ".git").mkdir(parents=True)  # marks the top for the search for modules
        for library in libraries:
            mirrored(library).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(library, mirrored(library))
        options = ("--force", f"--prefix={copy.as_posix()}/", "-z", "--stdin")
        run_git(repository, "checkout-index", *options, feed=bytes(wanted), environment=own_index)
        yield mirrored
