import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from stormgen.base.errors import StormgenError
from stormgen.base.files import read_bytes, replace_if_unchanged, write_atomically, write_together


def test_a_write_makes_its_folders_and_leaves_nothing_else(tmp_path):
    write_atomically(tmp_path / "出力 先" / "a.lua", b"x=1\n")
    assert [path.read_bytes() for path in (tmp_path / "出力 先").iterdir()] == [b"x=1\n"]


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / "a.lua"
    path.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("last", ["folder", "kept.lua/below", "open.lua"])
def test_files_are_replaced_together_or_not_at_all(tmp_path, monkeypatch, last):
    def as_on_windows(scratch, target):
        if target.name == "open.lua":
            raise PermissionError(13, "Access is denied")
        os.replace(scratch, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    (tmp_path / "folder").mkdir()
    before = {tmp_path / name: name.encode() for name in ("kept.lua", "open.lua")}
    for path, content in before.items():
        path.write_bytes(content)
    with pytest.raises(StormgenError, match=f"{last}: cannot write"):
        write_together({tmp_path / name: b"new" for name in ("kept.lua", "new.lua", last)})
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that another program has open. Windows refuses to replace it; elsewhere, we do."""

    def as_on_windows(scratch, target):
        if not file.closed:
            refusal = PermissionError(13, "Access is denied")
            refusal.winerror = 5
            raise refusal
        os.replace(scratch, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    (tmp_path / "held.lua").write_bytes(b"old")
    with (tmp_path / "held.lua").open("ab") as file:
        yield file


@pytest.mark.parametrize(
    "write", [write_atomically, lambda path, new: replace_if_unchanged(path, b"old", new)]
)
def test_a_file_that_is_open_for_a_moment_is_waited_for(held, tmp_path, monkeypatch, write):
    monkeypatch.setattr("time.sleep", lambda _: held.close())
    write(Path(held.name), b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


def test_a_file_that_stays_open_is_an_error_after_a_short_wait(held, monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    with pytest.raises(StormgenError, match="no other program has the file open"):
        write_atomically(Path(held.name), b"new")
    assert (Path(held.name).read_bytes(), round(sum(pauses))) == (b"old", 2)


def test_what_is_saved_during_the_wait_is_kept_even_without_links(held, tmp_path, monkeypatch):
    held.write(b", saved")  # reaches the file when that is closed
    monkeypatch.setattr("time.sleep", lambda _: held.close())
    monkeypatch.setattr(Path, "hardlink_to", lambda *_: None)
    assert not replace_if_unchanged(Path(held.name), b"old", b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old, saved"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no pipes among its files")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"x=1")
    assert pipe.is_fifo()
    assert os.read(reader, 10) == b"x=1"
    os.close(reader)


def test_a_file_with_a_devices_name_is_written_or_refused_but_never_lost(tmp_path):
    try:
        write_atomically(tmp_path / "aux.lua", b"x=1")
    except StormgenError as error:
        assert (os.name, error.message) == ("nt", "Windows keeps this name for a device")
    else:
        assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"x=1"]
    write_atomically(Path(os.devnull), b"x=1")


def test_a_read_only_file_is_refused_before_any_other_is_written(tmp_path):
    locked = tmp_path / "locked.lua"
    locked.write_bytes(b"old")
    locked.chmod(0o444)
    with pytest.raises(StormgenError, match=r"locked\.lua: this file is read-only"):
        write_together({tmp_path / "new.lua": b"new", locked: b"new"})
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


ENDED_WHILE_WRITING = """
import os, pathlib, signal, sys
from stormgen.base.files import write_together
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
write_together({pathlib.Path(sys.argv[1], name): b"new" for name in "ab"})
print("carried on")
"""


def test_sigterm_ends_the_process_and_leaves_no_scratch_file(tmp_path):
    ended = subprocess.run(
        [sys.executable, "-c", ENDED_WHILE_WRITING, tmp_path], capture_output=True
    )
    assert ended.returncode and (ended.stdout, ended.stderr) == (b"", b"")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {
        "a": b"new",
        "b": b"new",
    }


def test_a_write_leaves_the_signal_handlers_as_they_were(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    write_atomically(tmp_path / "a.lua", b"")
    assert signal.getsignal(signal.SIGTERM) is before


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(StormgenError, match="cannot write"):
        write_atomically(tmp_path, b"x=1")
    assert tmp_path.is_dir()


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "a.lua"
    path.write_bytes(b"12345")
    assert read_bytes(path, 5) == b"12345"
    with pytest.raises(StormgenError, match="over the limit of 4 bytes"):
        read_bytes(path, 4)
