import pytest

from stormgen.linker import link
from stormgen.linker.require import load_source
from stormgen.sandbox import Sandbox
from tests.projects import failure, write

FILES = {
    "src/main.lua": '-- \xe9\nrequire("a") require("math")',
    "a.lua": 'require("b")',
    "b.lua": 'debug.log("$$n")',
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Link the project, which has been linked once before."""
    monkeypatch.setenv("STORMGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    write(tmp_path, FILES)
    load_source(tmp_path / "src/main.lua", params={"n": 1})
    return lambda n=1: load_source(tmp_path / "src/main.lua", params={"n": n})


def test_an_unchanged_program_is_not_linked_again(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("STORMGEN_CACHE", "off")
        fresh = load()
    monkeypatch.delattr(link, "link")
    assert load() == fresh


@pytest.mark.parametrize(
    ("file", "expected"),
    [("src/main.lua", [2]), ("b.lua", [2]), ("src/a.lua", [2]), ("math.lua", [1, 2])],
)
def test_a_changed_file_or_a_new_one_that_is_found_first_is_seen(load, tmp_path, file, expected):
    write(tmp_path, {file: "debug.log(2)"})
    assert Sandbox(load()).logs == expected


def test_so_are_a_value_the_current_folder_and_a_lost_file(load, tmp_path, monkeypatch):
    assert Sandbox(load(n=3)).logs == [3]
    write(tmp_path, {"stormgen.toml": ""})
    monkeypatch.chdir("src")
    assert load().place(0).file == "main.lua"
    (tmp_path / "b.lua").unlink()
    assert "cannot find the module 'b'" in failure(load).message
