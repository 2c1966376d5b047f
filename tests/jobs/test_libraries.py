"""`stormgen libraries`, on repositories that each test makes beside its project."""

import json
import shutil
from pathlib import Path

import pytest

from stormgen import spawn
from stormgen.project.libraries import is_same_url
from tests.projects import write
from tests.running import git, snapshot, stormgen

CLONE = Path("_build/libs/Kit")
MAIN = 'require("Kit") function onTick() output.setNumber(1, VERSION) end'


@pytest.fixture(autouse=True)
def kit(tmp_path, monkeypatch):
    """A library at version 1, and as the current folder a project that requires it."""
    write(tmp_path, {"my project/main.lua": MAIN})
    monkeypatch.chdir(tmp_path / "my project")
    git("init", "--quiet", "../共有 kit")
    publish(tmp_path / "共有 kit", 1)
    return tmp_path / "共有 kit"


def publish(repository, version, **more):
    write(repository, {"init.lua": f"VERSION = {version}", **more})
    git("-C", repository, "add", "--all", "--force")
    git("-C", repository, "commit", "--quiet", "--message", f"Version {version}")
    return git("-C", repository, "rev-parse", "HEAD").decode().strip()


def in_editor(url, name="Kit", folder="."):
    libraries = {"lifeboatapi.stormworks.libs.gitLibraries": [{"name": name, "gitUrl": str(url)}]}
    write(Path(folder), {".vscode/settings.json": "// saved by VS Code\n" + json.dumps(libraries)})


def in_project(url, commit=""):
    table = f"[libraries.Kit]\ngit = {json.dumps(str(url))}\ncommit = {json.dumps(commit)}"
    write(Path(), {"stormgen.toml": table})


def version(script="main.lua"):
    return spawn(script, readable=True).sandbox.tick().numbers[0]


def test_the_missing_module_error_leads_to_a_clone(kit):
    in_editor(kit.as_uri())
    assert "`stormgen libraries`" in stormgen("minify", "main.lua", status=1).stderr
    assert stormgen("libraries").stdout.startswith("_build/libs/Kit: cloned at ")
    assert version() == 1


def test_a_project_without_libraries_is_left_alone():
    before = snapshot()
    assert "names a git library" in stormgen("libraries").stderr
    assert snapshot() == before


def test_the_first_clone_is_pinned_until_an_update(kit):
    in_editor(kit)
    stormgen("libraries")
    newest = publish(kit, 2)
    CLONE.rename("old clone")
    stormgen("libraries")
    assert version() == 1
    assert "moved from" in stormgen("libraries", "--update").stdout
    assert version() == 2
    assert newest in Path("stormgen.lock").read_text("utf-8")


def test_the_project_files_commit_wins_and_is_followed(kit):
    in_editor("not used")
    second = publish(kit, 2)
    publish(kit, 3)
    in_project("../共有 kit", second[:8].upper())
    stormgen("libraries", "--update")
    assert version() == 2
    in_project("../共有 kit", publish(kit, 4))
    stormgen("libraries")
    assert version() == 4
    assert not Path("stormgen.lock").exists()


def test_a_clone_at_its_pin_needs_no_network(kit):
    in_editor(kit)
    stormgen("libraries")
    kit.rename(kit.with_name("gone"))
    assert "already at" in stormgen("libraries").stdout


def test_the_editors_own_clone_is_pinned_where_it_is_and_can_still_be_pulled(kit):
    git("clone", "--quiet", kit, CLONE)
    publish(kit, 2)
    in_editor(kit)
    stormgen("libraries")
    git("-C", CLONE, "pull", "--quiet")
    assert version() == 2
    stormgen("libraries")
    assert version() == 1
    git("-C", CLONE, "pull", "--quiet")


def test_a_path_on_windows_is_the_same_with_either_slash():
    assert is_same_url("C:/boats/kit.git/", "C:\\boats\\kit")
    assert not is_same_url("C:/boats/kit", "C:\\boats\\kit2")


def test_a_changed_url_is_followed(kit):
    in_editor(kit)
    stormgen("libraries")
    git("clone", "--quiet", kit, "../fork")
    publish(Path("../fork"), 7)
    in_editor("../fork")
    stormgen("libraries")
    assert version() == 7


@pytest.mark.parametrize("change", ["edit", "commit", "new file", "ignored file"])
def test_a_players_work_in_a_clone_is_never_lost(kit, change):
    publish(kit, 1, **{".gitignore": "ignored file"})
    in_editor(kit)
    stormgen("libraries")
    mine = CLONE / (change if "file" in change else "init.lua")
    mine.write_text("VERSION = 9")
    if change == "commit":
        publish(CLONE, 9)
    pins = Path("stormgen.lock").read_bytes()
    publish(kit, 2, **{"new file": "theirs", "ignored file": "theirs"})
    stormgen("libraries", "--update", status=1)
    assert mine.read_text() == "VERSION = 9"
    assert Path("stormgen.lock").read_bytes() == pins


def test_a_copy_that_is_no_clone_is_left_alone(kit):
    write(CLONE, {"init.lua": "VERSION = 9"})
    in_editor(kit)
    before = snapshot()
    assert "left as it is" in stormgen("libraries", "--update").stdout
    assert snapshot() == before


def test_a_damaged_clone_does_not_lead_to_the_projects_own_repository(kit):
    git("init", "--quiet")
    publish(Path(), 5)
    write(CLONE, {".git/junk": ""})
    in_editor(kit)
    before = snapshot()
    stormgen("libraries", "--update", status=1)
    assert snapshot() == before


def test_subfolders_share_a_clone_unless_they_mean_different_ones(kit, monkeypatch):
    git("clone", "--quiet", kit, "../fork")
    publish(Path("../fork"), 7)
    for folder, url in (("a", kit), ("b", kit), ("c", kit.with_name("fork"))):
        write(Path(folder), {"main.lua": MAIN})
        in_editor(url, folder=folder)
    assert len(stormgen("libraries").stdout.splitlines()) == 2
    assert [version(f"{folder}/main.lua") for folder in "abc"] == [1, 1, 7]
    shutil.move("c/_build", "old clones")
    Path("c/src").mkdir()
    monkeypatch.chdir("c/src")
    stormgen("libraries")
    assert version("../main.lua") == 7


def test_a_name_may_have_an_owner(kit):
    in_editor(kit, name="sam/kit")
    stormgen("libraries")
    assert Path("_build/libs/sam/kit/init.lua").is_file()


def test_one_failure_does_not_stop_the_others(kit):
    in_project("../missing")
    in_editor(kit, name="Other")
    result = stormgen("libraries", status=1)
    assert result.stderr.startswith("error: stormgen.toml:1: cannot get the library Kit")
    assert [path.name for path in CLONE.parent.iterdir()] == ["Other"]


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        ("../../outside", "../共有 kit", "cannot name a folder"),
        ("/outside", "../共有 kit", "cannot name a folder"),
        ("a\\b", "../共有 kit", "cannot name a folder"),
        (".git", "../共有 kit", "cannot name a folder"),
        ("Kit", "--upload-pack=touch ran", "not the URL"),
        ("Kit", "", "not the URL"),
        ("Kit", "a\nb", "not the URL"),
        ("Kit", "ext::touch ran", "not allowed"),
        ("Kit", "$(touch ran)", "does not exist"),
    ],
)
def test_what_a_file_names_stays_text(name, url, cause):
    in_editor(url, name)
    before = snapshot()
    assert cause in stormgen("libraries", status=1).stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    ("commit", "cause"),
    [("--orphan", "not the id"), ("main", "not the id"), ("1" * 40, "no commit")],
)
def test_a_wrong_commit_leaves_no_clone(kit, commit, cause):
    in_project(kit, commit)
    assert cause in stormgen("libraries", status=1).stderr
    assert not CLONE.exists()


def test_a_damaged_lock_file_is_not_trusted(kit):
    in_editor(kit)
    write(Path(), {"stormgen.lock": f"\n{json.dumps(str(kit))} = '--orphan'"})
    assert "stormgen.lock:2: this is not the id" in stormgen("libraries", status=1).stderr


def test_a_token_in_a_url_is_neither_shown_nor_stored(kit):
    url = kit.as_uri().replace("file://", "file://sam:secret@localhost")
    in_editor(f"{url}-missing")
    assert "secret" not in stormgen("libraries", status=1).output
    in_editor(url)
    stormgen("libraries")
    assert "secret" not in Path("stormgen.lock").read_text("utf-8")
