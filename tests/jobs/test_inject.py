import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from stormgen.base.errors import StormgenError
from stormgen.jobs.extract import extract
from stormgen.jobs.inject import Placement, inject
from stormgen.saves.scripts import read_saved
from tests.circuit import saved
from tests.saves.fixtures import AWKWARD, AWKWARD_AS_SAVED, boat, microcontroller, placed, vehicle


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "私の [boat].xml"
        path.write_bytes(content)
        return path

    return write


def put(text, path, selector=None, *, several=False, earlier=None):
    return inject([Placement(text, selector, several)], path, earlier)


def backups(path):
    return [backup.read_bytes() for backup in sorted(path.parent.glob("*.bak"))]


@pytest.mark.parametrize("before", [b' script="x=1"', b" script='y=\"\"'", b""])
def test_only_the_script_and_its_state_copy_change(save, before):
    path = save(microcontroller(before))
    put(AWKWARD, path)
    assert path.read_bytes() == microcontroller(b" script=" + AWKWARD_AS_SAVED)
    assert read_saved(path).blocks[0].script == AWKWARD.encode()


def test_bytes_that_are_not_the_games_own_stay_too(save):
    def edited(content):
        return b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n").replace(b"note", b"\x83\x81\x83")

    path = save(edited(microcontroller()))
    put("z=2", path)
    assert path.read_bytes() == edited(microcontroller(b' script="z=2"'))


@pytest.mark.parametrize(
    ("selector", "several", "changed"),
    [
        ("2", False, ["radar"]),
        ("4", False, ["right"]),
        (" bridge#4", False, ["helm"]),
        ("Missile", True, ["left", "right"]),
    ],
)
def test_a_selector_names_the_block(save, selector, several, changed):
    path = save(boat())
    put("z=9", path, selector, several=several)
    assert path.read_bytes() == boat(**dict.fromkeys(changed, b'"z=9"'))


@pytest.mark.parametrize(
    ("content", "selector", "message"),
    [
        (boat(), None, r"(?s)4 Lua blocks.*1  Bridge#4 .*a=1.*4  Missile#4 .*--block"),
        (boat(), "Missile#4", "names 2 of"),
        (boat(), "5", "names none of"),
        (boat(), "", "names none of"),
        (vehicle(placed("Empty")), None, "no Lua block"),
        (boat()[:-30], "1", "cut short"),
        (b"<scene/>", None, "not a saved file"),
    ],
    ids=range(7),
)
def test_when_in_doubt_nothing_is_written(save, content, selector, message):
    path = save(content)
    with pytest.raises(StormgenError, match=message):
        put("z=9", path, selector)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [content]


@pytest.mark.parametrize("text", ["x=1 " * 2049, "x='é'"], ids=["long", "accented"])
def test_a_script_that_the_game_cannot_take_is_refused(save, text):
    with pytest.raises(StormgenError, match="only ASCII scripts of at most 8192"):
        put(text, save(microcontroller()))


def test_every_earlier_version_keeps_a_backup(save):
    path = save(microcontroller())
    for text in ("y=2", "y=2", "z=3"):
        put(text, path)
    assert backups(path) == [microcontroller(), microcontroller(b' script="y=2"')]


def test_a_watcher_backs_up_what_others_wrote_and_not_its_own_versions(save):
    path = save(boat())
    last = None
    for text in ("y=1", "y=2", "y=2", "y=3"):
        last = put(text, path, "1", earlier=last)
    path.write_bytes(saved_in_game := boat(helm=b'"y=3"', radar=b'"edited=true"'))
    last = put("y=3", path, "1", earlier=last)
    put("y=4", path, "1", earlier=last)
    assert backups(path) == [boat(), saved_in_game]


def test_a_watcher_stops_when_its_number_comes_to_mean_another_block(save):
    path = save(boat())
    last = put("y=1", path, "1")
    path.write_bytes(reordered := vehicle(placed("Engine", id1=b'"e=1"')))
    with pytest.raises(StormgenError, match="was 'Bridge#4' and is now 'Engine#1'"):
        put("y=2", path, "1", earlier=last)
    assert path.read_bytes() == reordered


@pytest.mark.parametrize("failing", [".bak", ".xml"])
@pytest.mark.parametrize("fault", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_file_whole(save, monkeypatch, failing, fault):
    path, replace = save(microcontroller()), Path.replace

    def fail(scratch, target):
        if target.suffix == failing:
            raise fault
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises((StormgenError, KeyboardInterrupt)):
        put("y=2", path)
    assert {file.read_bytes() for file in path.parent.iterdir()} == {microcontroller()}


def test_all_is_for_copies_of_one_script(save):
    path = save(boat())
    with pytest.raises(StormgenError, match=r"(?s)2 different scripts.*Bridge#4.*Bridge#9"):
        put("z=9", path, "Bridge", several=True)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [boat()]
    put("z=9", path, "3")
    put("z=9", path, "Missile#4", several=True)
    assert path.read_bytes() == boat(left=b'"z=9"', right=b'"z=9"')


def test_blocks_that_share_a_name_are_offered_by_number_or_all_together(save):
    with pytest.raises(StormgenError, match=r"--block 3; .* --block 'Missile#4' --all"):
        put("z=9", save(boat()), "missile#4")


def test_one_block_takes_one_script(save):
    with pytest.raises(StormgenError, match="two scripts are bound to one block"):
        inject([Placement("y=1", "2"), Placement("y=2", "Bridge#9")], save(boat()))


@pytest.mark.parametrize(
    ("moment", "by_renaming"), [(".bak", False), (".bak", True), (".xml", False)]
)
def test_a_save_made_between_the_read_and_the_write_is_kept(save, monkeypatch, moment, by_renaming):
    path, replace = save(boat()), Path.replace
    pending = [saved_in_game := boat(radar=b'"edited=true"')]

    def save_first(scratch, target):
        if target.suffix == moment and pending:
            written = path.with_suffix(".new") if by_renaming else path
            written.write_bytes(pending.pop())
            replace(written, path)
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", save_first)
    put("y=1", path, "1")
    assert path.read_bytes() == boat(helm=b'"y=1"', radar=b'"edited=true"')
    assert backups(path) == [boat(), saved_in_game]
    assert len(list(path.parent.iterdir())) == 3


def test_a_file_that_is_saved_without_end_is_left_alone(save, monkeypatch):
    path, replace = save(boat()), Path.replace

    def save_again(scratch, target):
        if target.suffix == ".bak":
            path.write_bytes(path.read_bytes() + b" ")
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", save_again)
    with pytest.raises(StormgenError, match="keeps saving"):
        put("y=1", path, "1")
    assert path.read_bytes().rstrip() == boat()


def test_injections_at_once_lose_none(save):
    path, start = save(boat()), threading.Barrier(4)

    def at_once(number):
        start.wait()
        return put(f"n={number}", path, str(number)).backup

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(at_once, (1, 2, 3, 4)))) == 4
    assert path.read_bytes() == boat(b'"n=1"', b'"n=2"', b'"n=3"', b'"n=4"')


def test_a_read_only_save_is_refused_and_gets_no_backup(save):
    path = save(boat())
    path.chmod(0o444)
    with pytest.raises(StormgenError, match="read-only"):
        put("y=1", path, "1")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [boat()]


def test_extracted_files_have_safe_and_distinct_names(save, tmp_path):
    names = ["../../up", "CON", "con", "C:\\a|b?\n", "", "深度 計", "x" * 500]
    path = save(vehicle(*(placed(name, id1=AWKWARD_AS_SAVED) for name in names)))
    extract(read_saved(path).blocks, tmp_path / "lua")
    written = {file.name: file.read_bytes() for file in (tmp_path / "lua").iterdir()}
    stems = ["01-up", "02-CON", "03-con", "04-C-a-b", "05", "06-深度-計", "07-" + "x" * 60]
    assert written == {f"{stem}.lua": AWKWARD.encode() for stem in stems}


def test_extracting_again_does_not_replace_an_edited_file(save, tmp_path):
    blocks = read_saved(save(boat())).blocks
    first, *_, last = extract(blocks, tmp_path / "lua")
    extract(blocks, tmp_path / "lua")
    first.unlink()
    last.write_bytes(b"-- my work")
    with pytest.raises(StormgenError, match="holds something else"):
        extract(blocks, tmp_path / "lua")
    assert (first.exists(), last.read_bytes()) == (False, b"-- my work")
    extract(blocks, tmp_path / "lua", force=True)
    assert last.read_bytes() == b"c=3"


@pytest.mark.parametrize(
    ("old", "source", "is_warned"),
    [("x=1", 5, True), ("x=1", (5, 1), False), ("function onDraw() end", 5, False)],
)
def test_a_new_drawing_needs_a_video_wire(save, old, source, is_warned):
    output = "Out", "composite" if source == 5 else "video", source
    path = save(saved.microcontroller([], [saved.block(5, 56, script=old)], [output]).encode())
    cautions = put("function onDraw() screen.drawClear() end", path).cautions()
    assert ["'Test#5' is wired to nothing" in each for each in cautions] == [True] * is_warned
