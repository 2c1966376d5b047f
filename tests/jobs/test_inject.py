from pathlib import Path

import pytest

from stormgen.base.errors import StormgenError
from stormgen.jobs.extract import extract
from stormgen.jobs.inject import inject
from stormgen.saves.scripts import read_saved
from tests.saves.fixtures import AWKWARD, AWKWARD_AS_SAVED, boat, microcontroller, placed, vehicle


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "私の [boat].xml"
        path.write_bytes(content)
        return path

    return write


def backups(path):
    return [backup.read_bytes() for backup in sorted(path.parent.glob("*.bak"))]


@pytest.mark.parametrize("before", [b' script="x=1"', b" script='y=\"\"'", b""])
def test_only_the_script_and_its_state_copy_change(save, before):
    path = save(microcontroller(before))
    inject(AWKWARD, path)
    assert path.read_bytes() == microcontroller(b" script=" + AWKWARD_AS_SAVED)
    assert read_saved(path).blocks[0].script == AWKWARD.encode()


def test_bytes_that_are_not_the_games_own_stay_too(save):
    def edited(content):
        return b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n").replace(b"note", b"\x83\x81\x83")

    path = save(edited(microcontroller()))
    inject("z=2", path)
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
    inject("z=9", path, selector, several=several)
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
        inject("z=9", path, selector)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [content]


@pytest.mark.parametrize("text", ["x=1 " * 2049, "x='é'"], ids=["long", "accented"])
def test_a_script_that_the_game_cannot_take_is_refused(save, text):
    with pytest.raises(StormgenError, match="only ASCII scripts of at most 8192"):
        inject(text, save(microcontroller()))


def test_every_earlier_version_keeps_a_backup(save):
    path = save(microcontroller())
    for text in ("y=2", "y=2", "z=3"):
        inject(text, path)
    assert backups(path) == [microcontroller(), microcontroller(b' script="y=2"')]


def test_a_watcher_backs_up_what_others_wrote_and_not_its_own_versions(save):
    path = save(boat())
    last = None
    for text in ("y=1", "y=2", "y=2", "y=3"):
        last = inject(text, path, "1", earlier=last)
    path.write_bytes(saved_in_game := boat(helm=b'"y=3"', radar=b'"edited=true"'))
    last = inject("y=3", path, "1", earlier=last)
    inject("y=4", path, "1", earlier=last)
    assert backups(path) == [boat(), saved_in_game]


def test_a_watcher_stops_when_its_number_comes_to_mean_another_block(save):
    path = save(boat())
    last = inject("y=1", path, "1")
    path.write_bytes(reordered := vehicle(placed("Engine", id1=b'"e=1"')))
    with pytest.raises(StormgenError, match="was 'Bridge#4' and is now 'Engine#1'"):
        inject("y=2", path, "1", earlier=last)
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
        inject("y=2", path)
    assert {file.read_bytes() for file in path.parent.iterdir()} == {microcontroller()}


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
