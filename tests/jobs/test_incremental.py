import os
import pickle
import sqlite3
from contextlib import closing, nullcontext
from pathlib import Path
from random import Random

import platformdirs
import pytest

from stormgen import build_script
from stormgen.base import cache
from stormgen.base.errors import Place, StormgenError
from stormgen.jobs import build
from stormgen.jobs.incremental import remembered, run_jobs
from stormgen.sandbox import ScriptError
from tests.projects import MAIN, MANIFEST, REFERENCE, failure, scale_project, write
from tests.running import as_json, logging, stormgen

PROJECT = {
    "stormgen.toml": 'library_paths = ["lib"]\n[scripts.all]\nsource = "src/*.lua"\n',
    "src/a.lua": 'require("text") function onTick() debug.log(TEXT) end',
    "src/b.lua": logging("b"),
    "lib/text.lua": 'TEXT = "from lib"',
}


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    (tmp_path / "boat").mkdir()
    monkeypatch.chdir(tmp_path / "boat")
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "キャッシュ"))
    return tmp_path / "boat"


@pytest.fixture
def worked_on(monkeypatch):
    """The name of each script that was linted or minified in this process."""
    names = set()

    def noting(step):
        return lambda script, *rest: names.add(script.name) or step(script, *rest)

    for name in ("lint_script", "minify_script"):
        monkeypatch.setattr(build, name, noting(getattr(build, name)))
    return names


def test_only_what_changed_is_built_again(root, worked_on):
    write(root, PROJECT)
    first = stormgen("build")
    assert worked_on == {"a", "b"}
    worked_on.clear()
    assert stormgen("build").output == first.output
    for command in (["check"], ["size"], ["where", "a", "1"]):
        stormgen(*command)
    assert worked_on == set()
    write(root, {"lib/text.lua": 'TEXT = "edited"'})
    stormgen("build")
    assert (worked_on, "edited" in Path("out/a.lua").read_text("ascii")) == ({"a"}, True)


def test_a_new_file_that_hides_a_module_is_noticed(root):
    write(root, PROJECT)
    assert "from lib" in build_script("a").text
    write(root, {"src/text.lua": 'TEXT = "nearer"'})
    assert "nearer" in build_script("a").text


@pytest.mark.parametrize(
    ("setting", "rules"),
    [
        ("properties = { Other = 1 }", ["unknown-property"]),
        ("budget = 5", ["budget"]),
    ],
)
def test_a_changed_setting_is_noticed(root, setting, rules):
    write(root, PROJECT | {"src/b.lua": "function onTick() debug.log(property.getNumber('G')) end"})
    stormgen("build", "b")
    write(root, {"stormgen.toml": PROJECT["stormgen.toml"] + setting})
    assert [each["rule"] for each in as_json("check", "b", status=1)["findings"]] == rules


def test_a_failing_scripts_report_is_the_same_from_the_cache(root, worked_on):
    faulty = {"src/a.lua": "\nonTick = print(1)", "src/b.lua": "function onTick( end"}
    write(root, PROJECT | faulty)
    first = as_json("check", status=1)
    worked_on.clear()
    assert (as_json("check", status=1), worked_on) == (first, set())


def test_a_projects_own_reference_is_run_every_time(root, worked_on):
    reading = REFERENCE.replace('params["gain"]', 'int(open("gain.txt").read())')
    scale_project(root, reference=reading)
    write(root, {"gain.txt": "2"})
    build_script("s")
    write(root, {"gain.txt": "3"})
    worked_on.clear()
    assert "differs" in failure(build_script, "s").message
    assert worked_on == set()


def test_a_template_is_built_once_until_its_manifest_changes(root, worked_on):
    manifest = MANIFEST.replace('reference = "reference.py:Scale"', "")
    scale_project(root, main=MAIN, manifest=manifest)
    first = build_script("s")
    worked_on.clear()
    assert (build_script("s").minified, worked_on) == (first.minified, set())
    scale_project(root, manifest="tolerance = 0.5\n" + manifest)
    build_script("s")
    assert worked_on == {"s"}


def test_a_fault_keeps_its_class_and_its_details():
    def fail():
        error = ScriptError("stopped", Place("a.lua", 3), "mend it")
        error.tick, error.suspects = 7, (Place("a.lua", 2),)
        raise error

    first = failure(remembered, int, fail, "key")
    again = failure(remembered, int, lambda: 1, "key")
    assert (type(again), vars(again)) == (ScriptError, vars(first))


@pytest.mark.parametrize("change", ["code", "library"])
def test_another_stormgen_or_library_starts_afresh(tmp_path, monkeypatch, change):
    def value(default):
        cache._installation.cache_clear()
        return remembered(int, lambda: default, "key")

    write(tmp_path, {"package/host/game.lua": "a = 1", "site/lupa-2.5.dist-info/RECORD": ""})
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path / "package")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert (value(1), value(2)) == (1, 1)
    if change == "code":
        write(tmp_path, {"package/host/game.lua": "a = 2"})
    else:
        (tmp_path / "site/lupa-2.5.dist-info").rename(tmp_path / "site/lupa-2.6.dist-info")
    assert value(3) == 3
    cache._installation.cache_clear()


def test_no_damage_to_the_file_changes_a_result():
    def texts():
        return [remembered(str, lambda n=n: f"script {n}" * 9, n) for n in range(3)]

    right, file, chance = texts(), cache.cache_file(), Random(0)
    whole = file.read_bytes()
    used = [index for index, byte in enumerate(whole) if byte]
    for content in (b"", b"text", whole[:5000], *([whole] * 150)):
        damaged = bytearray(content)
        if content is whole:
            damaged[chance.choice(used)] ^= 1 << chance.randrange(8)
        file.write_bytes(damaged)
        assert texts() == right


def test_a_damaged_file_is_started_again():
    remembered(int, lambda: 1, "key")
    cache.cache_file().write_bytes(b"no database" * 100)
    assert [remembered(int, lambda n=n: n, "key") for n in (2, 3)] == [2, 2]


def test_a_cache_that_cannot_be_written_only_costs_time(root, monkeypatch):
    write(root, {"file": ""})
    monkeypatch.setenv(cache.SETTING, str(root / "file" / "folder"))
    assert [remembered(int, lambda n=n: n, "key") for n in (1, 2)] == [1, 2]


def test_what_is_stored_is_never_run(root):
    class Payload:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    for mark in (b"", b"R", b"F"):
        cache.store(cache.cache_file(), repr((int, ("key",))), mark + pickle.dumps(Payload()))
        assert remembered(int, lambda: 1, "key") == 1
    assert not (root / "ran").exists()


def test_the_size_is_bounded_and_what_is_in_use_stays(monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 100_000)
    file, chance = cache.cache_file(), Random(0)
    cache.store(file, "in use", b"kept")
    for day in range(40):
        monkeypatch.setattr(cache, "_today", lambda day=day: 10**6 + day)
        assert cache.load(file, "in use") == b"kept"
        cache.store(file, f"day {day}", chance.randbytes(10_000))
        assert file.stat().st_size <= cache.SIZE_LIMIT
    assert (cache.load(file, "day 0"), bool(cache.load(file, "day 39"))) == (None, True)


def test_a_cache_that_another_process_has_locked_is_passed_over(monkeypatch):
    monkeypatch.setattr(cache, "_PATIENCE", 0)
    remembered(int, lambda: 1, "key")
    with closing(sqlite3.connect(cache.cache_file())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert remembered(int, lambda: 2, "key") == 2
    assert remembered(int, lambda: 3, "key") == 1


def test_where_it_is_and_how_it_is_switched_off(monkeypatch):
    monkeypatch.delenv(cache.SETTING)
    assert cache.cache_file().parent == platformdirs.user_cache_path("stormgen", appauthor=False)
    monkeypatch.setenv(cache.SETTING, "OFF")
    assert cache.cache_file() is None
    assert [remembered(int, lambda n=n: n, "key") for n in (1, 2)] == [1, 2]


def test_workers_fill_the_cache_and_none_starts_when_it_is_warm(root, worked_on, monkeypatch):
    write(root, PROJECT)
    first = as_json("check", "--workers", 2, status=1)
    monkeypatch.setattr("stormgen.base.workers.parallel_map", None)
    assert (as_json("check", "--workers", 2, status=1), worked_on) == (first, set())


def test_results_come_in_order_and_progress_counts_the_cached_ones_as_done():
    def square(number):
        return remembered(int, lambda: number**2, number)

    seen = []
    square(2)
    results = run_jobs(square, [1, 2, 3], 1, lambda *counts: nullcontext(seen.append(counts)))
    assert ([*results], seen) == ([1, 4, 9], [(1, 3), (2, 3)])


def test_a_result_with_a_file_name_that_is_no_text_is_still_given():
    def fail():
        raise StormgenError("wrong", Place("\udcff.lua"))

    assert failure(remembered, int, fail, "\udcff").message == "wrong"
