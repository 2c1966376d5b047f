from pathlib import Path

import pytest

from tests.projects import scale_project, write
from tests.running import as_json, commit, git, logging, snapshot, stormgen


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    folder = tmp_path / "my 船"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    return folder


def project(root, **texts):
    """A script for each text, which it logs."""
    tables = [f'[scripts.{name}]\nsource = "{name}.lua"\nbudget = 100\n' for name in texts]
    write(root, {f"{name}.lua": logging(text) for name, text in texts.items()})
    write(root, {"stormgen.toml": "".join(tables)})


def sizes(*arguments, status=0):
    return {each["name"]: each for each in as_json("size", *arguments, status=status)["scripts"]}


def test_used_budget_headroom_and_percentage_are_those_of_the_build(root):
    project(root, a="x")
    stormgen("build")
    used = len(Path("out/a.lua").read_bytes())
    a = sizes()["a"]
    assert (a["used"], a["budget"], a["headroom"], a["percent"]) == (used, 100, 100 - used, used)
    row = stormgen("size").stdout.splitlines()[1]
    assert row.split() == ["a", str(used), "100", str(100 - used), f"{used}.0%"]


def test_each_function_has_its_cost_and_its_place_in_the_source(root):
    drawing = f'\n\nfunction onDraw() screen.drawText(0, 0, "{"abcdefghij" * 9}") end'
    write(root, {"a.lua": f'require("lib")\n{logging("x")}', "lib.lua": drawing})
    a = sizes("a.lua")["a"]
    draw, tick = (each for each in a["functions"] if each["name"].startswith("on"))
    assert (draw["name"], draw["file"], draw["line"]) == ("onDraw", "lib.lua", 3)
    assert (tick["name"], tick["file"], tick["line"]) == ("onTick", "a.lua", 2)
    assert draw["characters"] > 90 > tick["characters"]
    assert 0 <= a["used"] - sum(each["characters"] for each in a["functions"]) <= 2


def test_a_feature_costs_what_building_without_it_saves(root):
    scale_project(root)
    s = sizes("s")["s"]
    assert {each["parameter"] for each in s["features"]} == {"mode", "lamp"}
    for each in s["features"]:
        setting = f"{each['parameter']}={str(each['other_value']).lower()}"
        other = stormgen("build", "s", "--set", setting, "-o", "-").stdout
        assert each["change"] == len(other) - s["used"] != 0
    assert [each["parameter"] for each in sizes()["s"]["features"]] == ["lamp"]


def test_grown_shrunk_new_and_removed_scripts_with_the_work_tree_untouched(root):
    project(root, grown="x", shrunk="abcdefgh", same="x", removed="x")
    commit()
    project(root, grown="x0123456789", shrunk="a", same="x", new="x")
    git("add", "new.lua")
    before = snapshot()
    found = sizes("--against", "HEAD")
    whole = found["same"]["used"]
    assert {name: (each["status"], each["change"]) for name, each in found.items()} == {
        "grown": ("kept", 10),
        "shrunk": ("kept", -7),
        "same": ("kept", 0),
        "new": ("new", whole),
        "removed": ("removed", -whole),
    }
    text = stormgen("size", "--against", "HEAD").stdout
    markdown = stormgen("size", "--against", "HEAD", "--format", "markdown").stdout
    for change in ("+10", "-7", f"+{whole} (new)", f"-{whole} (removed)"):
        assert f" {change}\n" in text
        assert f"| {change} |" in markdown
    assert snapshot() == before


def test_a_change_in_a_library_above_the_project_counts(root, monkeypatch):
    settings = 'library_paths = ["../libs"]\n[scripts.a]\nsource = "a.lua"'
    write(root, {"boat/stormgen.toml": settings, "boat/a.lua": 'require("log")'})
    write(root, {"libs/log.lua": logging("x")})
    commit()
    write(root, {"libs/log.lua": logging("xyz")})
    monkeypatch.chdir("boat")
    assert sizes("--against", "HEAD")["a"]["change"] == 2
    assert sizes("a.lua", "--against", "HEAD")["a"]["change"] == 2


def test_a_change_of_a_parameter_counts(root):
    scale_project(root)
    commit()
    scale_project(root, "params = { gain = 2.125 }")
    assert sizes("--against", "HEAD")["s"]["change"] == 4


def test_a_loose_file_is_compared_too(root):
    write(root, {"a.lua": logging("x")})
    commit()
    write(root, {"a.lua": logging("xy"), "b.lua": logging("x")})
    found = sizes("a.lua", "b.lua", "--against", "HEAD")
    assert (found["a"]["change"], found["b"]["status"]) == (1, "new")


@pytest.mark.parametrize(("limit", "status"), [("9", 1), ("10", 0), ("5%", 1), ("50%", 0)])
def test_growth_past_a_threshold_fails(root, limit, status):
    project(root, a="x")
    commit()
    project(root, a="x0123456789", new="x" * 60)
    result = stormgen("size", "--against", "HEAD", "--max-growth", limit, status=status)
    assert "+10" in result.stdout
    assert ("since HEAD: a (+10)\n" in result.stderr) == bool(status)


@pytest.mark.parametrize("arguments", [["5"], ["lots", "--against", "HEAD"]])
def test_a_wrong_threshold_is_a_wrong_call(arguments):
    assert "--max-growth" in stormgen("size", "--max-growth", *arguments, status=2).stderr


def test_old_sources_that_do_not_build_are_stood_in_for_by_the_old_output(root):
    project(root, a="x")
    write(root, {"a.lua": "x = = 1", "out/a.lua": "12\r\n45"})
    commit()
    project(root, a="x")
    a = sizes("--against", "HEAD")["a"]
    assert a["before"] == 5
    assert "does not build at HEAD" in a["note"]


def test_a_script_that_does_not_build_leaves_the_others_listed(root):
    project(root, a="x", b="x")
    commit()
    write(root, {"a.lua": "\nx = = 1"})
    found = sizes("--against", "HEAD", status=1)
    assert (found["a"]["used"], found["a"]["change"], found["b"]["change"]) == (None, None, 0)
    assert "error: a.lua:2:" in stormgen("size", status=1).stderr


def test_no_repository_a_missing_ref_and_a_shallow_clone_each_get_their_fix(root, monkeypatch):
    def complaint(ref):
        return stormgen("size", f"--against={ref}", status=1).stderr

    project(root, a="x")
    assert "git init" in complaint("HEAD")
    commit()
    assert "git fetch" in complaint("origin/main")
    assert "git knows no commit" in complaint("--output=x")
    project(root, a="xy")
    commit()
    git("clone", "--quiet", "--depth", "1", root.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert "fetch-depth: 0" in complaint("HEAD~1")
    assert sizes("--against", "HEAD")["a"]["change"] == 0


def test_names_stay_text_in_markdown(root):
    write(root, {"[a](b) `c`.lua": logging("x")})
    markdown = stormgen("size", "[a](b) `c`.lua", "--format", "markdown").stdout
    assert r"| \[a\](b) \`c\` |" in markdown
