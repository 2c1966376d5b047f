"""A git repository as it was at an earlier commit, copied out without touching it."""

import os
import shutil
import subprocess
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from stormgen.base.errors import StormgenError

_LINK_MODE = b"120000"


class _RefusedError(StormgenError):
    """git ran, and exited with a failure."""


def _git(folder: Path, *arguments: str, feed: bytes = b"", index: Path | None = None) -> bytes:
    """What a git command prints. `index` stands in for the repository's own."""
    environment = {**os.environ, "GIT_INDEX_FILE": str(index)} if index else None
    command = ["git", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=feed, capture_output=True)
    except OSError as error:
        raise StormgenError(
            f"cannot run git: {error.strerror}", hint="install git and put it on the PATH"
        ) from None
    if done.returncode:
        raise _RefusedError(
            f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}"
        )
    return done.stdout


def _repository_of(folder: Path) -> Path:
    """The top folder of the git repository that holds `folder`."""
    try:
        return Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    except _RefusedError as error:
        raise StormgenError(
            f"the project is not in a git repository that can be read ({error.message})",
            hint="run `git init` and commit the project, or leave out --against",
        ) from None


def find_commit(folder: Path, ref: str) -> tuple[Path, str]:
    """The top of the repository that holds `folder`, and the id of the commit that `ref` names."""
    repository = _repository_of(folder)
    try:
        found = _git(repository, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except _RefusedError:
        if _git(repository, "rev-parse", "--is-shallow-repository").strip() == b"true":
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
    with TemporaryDirectory(prefix="stormgen-") as scratch:

        def mirrored(path: Path) -> Path:
            return Path(scratch, "tree", *path.resolve().parts[1:])

        index, copy = Path(scratch, "index"), mirrored(repository)
        _git(repository, "read-tree", commit, index=index)
        wanted = bytearray()
        for entry in _git(repository, "ls-files", "--stage", "-z", index=index).split(b"\0")[:-1]:
            path = entry.partition(b"\t")[2]
            suffix = PurePosixPath(os.fsdecode(path)).suffix.lower()
            if suffix in suffixes or entry.startswith(_LINK_MODE):
                wanted += path + b"\0"
        (copy / ".git").mkdir(parents=True)  # marks the top for the search for modules
        for library in libraries:
            mirrored(library).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(library, mirrored(library))
        options = ("--force", f"--prefix={copy.as_posix()}/", "-z", "--stdin")
        _git(repository, "checkout-index", *options, feed=bytes(wanted), index=index)
        yield mirrored
