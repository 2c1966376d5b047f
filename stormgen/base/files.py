"""Reading and writing users' files, with errors that name the file and the cause."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from stormgen.base.errors import Place, StormgenError


def shown(path: Path) -> str:
    """A path as messages give it: relative to the current folder when inside it."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else absolute).as_posix()


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content. A file of more than `limit` bytes is refused unread."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            content = b"" if size > limit else file.read(-1 if size else limit + 1)
    except OSError as error:
        raise StormgenError(
            f"cannot read this file: {error.strerror}", Place(shown(path)), "check the path"
        ) from None
    if max(size, len(content)) > limit:
        raise StormgenError(
            f"this file is over the limit of {limit:,} bytes",
            Place(shown(path)),
            "check that it is the file you meant",
        )
    return content


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a failure or Ctrl-C leaves the old one whole."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replace all of the files or, on a failure or Ctrl-C, none of them.

    A device or a pipe holds nothing to lose, and must stay what it is: it is written to.
    """
    ready = []
    try:
        with ExitStack() as scratch_files, ExitStack() as undo:
            for path, content in contents.items():
                if path.exists() and not path.is_file():
                    path.write_bytes(content)
                else:
                    target = Path(os.path.realpath(path))  # write through a link, not over it
                    ready.append((path, target, _beside(target, content, scratch_files)))
            # A rename can still fail: Windows refuses it while another program has the file open.
            for path, target, new in ready:  # noqa: B007 (the error names this path)
                if not target.exists():
                    undo.callback(_if_possible, target.unlink)
                elif len(ready) > 1:
                    old = _beside(target, target.read_bytes(), scratch_files)
                    undo.callback(_if_possible, partial(old.replace, target))
                new.replace(target)
            undo.pop_all()
    except OSError as error:
        raise StormgenError(
            f"cannot write this file: {error.strerror}",
            Place(shown(path)),
            "check that its folder is writable and that no other program has the file open",
        ) from None


def _beside(target: Path, content: bytes, scratch_files: ExitStack) -> Path:
    """A scratch file that is ready to take the target's place."""
    scratch = target.with_name(f".stormgen-{os.urandom(6).hex()}.tmp")
    scratch_files.callback(_if_possible, scratch.unlink)
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if target.is_file():
        scratch.chmod(target.stat().st_mode)
    return scratch


def _if_possible(action: Callable[[], object]) -> None:
    with suppress(OSError):
        action()
