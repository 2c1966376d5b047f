from pathlib import Path

import pytest

from stormgen.base.errors import StormgenError
from stormgen.saves import folder

PROTON = "steamapps/compatdata/573090/pfx/drive_c/users/steamuser/AppData/Roaming/Stormworks"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("APPDATA", str(tmp_path / "ロー ミング"))


@pytest.mark.parametrize(
    ("system", "root"),
    [
        ("win32", "ロー ミング/Stormworks"),
        ("darwin", "Library/Application Support/Stormworks"),
        ("linux", f".steam/steam/{PROTON}"),
        ("linux", f".var/app/com.valvesoftware.Steam/.local/share/Steam/{PROTON}"),
    ],
)
def test_the_folder_is_found_once_the_game_has_made_it(tmp_path, system, root):
    with pytest.raises(StormgenError, match="start the game once"):
        folder.data_folder(system)
    (tmp_path / root).mkdir(parents=True)
    assert folder.data_folder(system) == tmp_path / root / "data"


def test_proton_takes_the_library_that_the_game_is_installed_in(tmp_path):
    steam, disk = tmp_path / ".local/share/Steam", tmp_path / "big disk"
    for library in (steam, disk):
        (library / PROTON).mkdir(parents=True)
    (disk / "steamapps/appmanifest_573090.acf").touch()
    listed = "".join(f'"0"\n{{\n\t"path"\t\t"{path}"\n}}\n' for path in (steam, disk))
    (steam / "steamapps/libraryfolders.vdf").write_bytes(listed.encode())
    assert folder.data_folder("linux") == disk / PROTON / "data"


def test_a_saved_file_is_found_by_its_name_unless_that_is_ambiguous(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "data_folder", lambda: tmp_path)
    for name in ("vehicles/Boat v1.2.xml", "vehicles/Twin.xml", "microprocessors/Twin.xml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert folder.find_saved(Path("Boat v1.2")) == tmp_path / "vehicles/Boat v1.2.xml"
    assert folder.find_saved(Path("vehicles/Twin.xml")) == tmp_path / "vehicles/Twin.xml"
    with pytest.raises(StormgenError, match="write microprocessors/Twin or vehicles/Twin"):
        folder.find_saved(Path("Twin"))
    with pytest.raises(StormgenError, match="is saved as 'Plane'"):
        folder.find_saved(Path("Plane"))
    with pytest.raises(StormgenError, match=r"did you mean 'Boat v1\.2'"):
        folder.find_saved(Path("boat 1.2"))
