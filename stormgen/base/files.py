"""Reading and writing users' files, with errors that name the file and the cause."""

import os
import signal
import stat
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

from stormgen.base.errors import Place, StormgenError

# What `kill`, a CI job's end and a closed terminal send. Ctrl-C is an exception, and so cleans up.
_ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]

_DEVICES = "\\\\.\\"  # how the full path of a device starts on Windows
_IN_USE = (5, 32)  # Windows' ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1)  # seconds between tries at a file that is in use

_Result = TypeVar("_Result")


def shown(path: Path) -> str:
    """A path as messages give it: relative to the current folder when inside it."""
    absolute = Path(os.path.abspath(path))
    here = Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else absolute).as_posix()


@lru_cache(maxsize=4096)
def folded(path: Path) -> Path:
    """For comparing paths: Windows and macOS ignore letter case, and macOS the Unicode form too."""
    return Path(unicodedata.normalize("NFC", str(path)).casefold())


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
    files = {}
    for path, content in contents.items():
        with _naming(path):
            if path.exists() and not path.is_file():
                _write_to_device(path, content)
            else:
                files[path] = writable_target(path)
    with _scratch_files() as scratch_files, ExitStack() as undo:
        ready = {}
        for path, target in files.items():
            with _naming(path):
                ready[path] = _beside(target, contents[path], scratch_files)
        # A rename can still fail: Windows refuses it while another program has the file open.
        for path, target in files.items():
            with _naming(path):
                if not target.exists():
                    undo.callback(_if_possible, target.unlink)
                elif len(files) > 1:
                    old = _beside(target, target.read_bytes(), scratch_files)
                    undo.callback(_if_possible, partial(_replace, old, target))
                _replace(ready[path], target)
        undo.pop_all()


def _write_to_device(path: Path, content: bytes) -> None:
    """Before Windows 11, a name such as aux.lua leads to a device, where the content is lost."""
    if path.suffix and os.path.abspath(path).startswith(_DEVICES):
        message = "Windows keeps this name for a device"
        raise StormgenError(message, Place(path.as_posix()), "choose another name")
    path.write_bytes(content)


def replace_if_unchanged(path: Path, old: bytes, new: bytes) -> bool:
    """Replace a file that held `old`, and say so. If another program has saved it since, leave it.

    No system compares and renames in one step. So the replaced file keeps a second name for a
    moment, and is put back if a save reached it in between.
    """
    with _naming(path), _scratch_files() as scratch_files:
        target = writable_target(path)
        ready = _beside(target, new, scratch_files)
        replaced = _scratch_name(target, scratch_files)
        _if_possible(partial(replaced.hardlink_to, target))  # FAT has no links

        def compare_and_replace() -> bool:
            if is_unchanged := target.read_bytes() == old:
                ready.replace(target)
            return is_unchanged

        if not once_released(compare_and_replace):  # whoever holds the file may be saving it
            return False
        if replaced.exists() and replaced.read_bytes() != old:
            _replace(replaced, target)
            return False
        return True


def once_released(action: Callable[[], _Result]) -> _Result:
    """Rename or delete. Windows refuses while any program has the file open: try for two seconds.

    Virus scanners, the search index, OneDrive and editors open each changed file for a moment.
    """
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    return action()


def _replace(scratch: Path, target: Path) -> None:
    once_released(partial(scratch.replace, target))


def writable_target(path: Path) -> Path:
    """The file behind any links. A read-only one is refused, though a rename could replace it."""
    target = Path(os.path.realpath(path))
    if target.is_file() and not (
        target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
    ):
        hint = "make it writable, or choose another file"
        raise StormgenError("this file is read-only", Place(shown(path)), hint)
    return target


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise StormgenError(
            f"cannot write this file: {error.strerror}",
            Place(shown(path)),
            "check that its folder is writable and that no other program has the file open",
        ) from None


@contextmanager
def _scratch_files() -> Iterator[ExitStack]:
    """A stack that deletes scratch files. A signal to end the process waits until it has."""
    held: list[int] = []
    try:
        with ExitStack() as stack:
            with suppress(ValueError):  # only the main thread may handle signals
                for ending in _ENDINGS:
                    usual = signal.signal(ending, lambda number, _: held.append(number))
                    stack.callback(signal.signal, ending, usual)
            yield stack
    finally:
        for number in held:
            signal.raise_signal(number)


def _scratch_name(target: Path, scratch_files: ExitStack) -> Path:
    scratch = target.with_name(f".stormgen-{os.urandom(6).hex()}.tmp")
    scratch_files.callback(_if_possible, partial(once_released, scratch.unlink))
    return scratch


def _beside(target: Path, content: bytes, scratch_files: ExitStack) -> Path:
    """A scratch file that is ready to take the target's place."""
    scratch = _scratch_name(target, scratch_files)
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
