"""When the deeper search runs, and what becomes of its result. A stand-in does the search."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from stormgen import build_script, measure_sizes, minify_file, minify_text, optimize, read_saved
from stormgen.base import cache
from stormgen.base.effort import search_watcher
from stormgen.base.errors import StormgenError
from stormgen.base.workers import Workers
from stormgen.cli.progress import show_search
from stormgen.jobs.incremental import begin_search, begin_slow_work, run_jobs
from stormgen.optimize import search
from stormgen.project.project import load_project
from stormgen.sandbox import Sandbox
from tests.projects import at, failure, scale_project, write
from tests.running import logging, noise, stormgen
from tests.searches import SCRIPT, crash, drop_branches, drop_calls, search_adding

USUAL = optimize.optimize(SCRIPT.encode()).text


@pytest.fixture
def searches(monkeypatch, root):
    project()
    return search_adding(monkeypatch, drop_branches)


def project(own="", shared=""):
    settings = f'{shared}\n[scripts.s]\nsource = "s.lua"\n{own}'
    write(Path(), {"stormgen.toml": settings, "s.lua": SCRIPT})


def output():
    return Path("out/s.lua").read_text("ascii")


def is_searched(text):
    assert Sandbox(text).tick([4]).numbers[0] == 8
    return "never" not in text


@pytest.mark.parametrize(
    ("own", "shared", "options", "expected"),
    [
        ("", "", [], False),
        ("", "", ["--effort", "max"], True),
        ('effort = "max"', "", [], True),
        ("", 'effort = "max"', [], True),
        ('effort = "default"', 'effort = "max"', [], False),
        ('effort = "max"', "", ["--effort", "default"], False),
        (f"budget = {len(USUAL)}", "", [], False),
        (f"budget = {len(USUAL) - 1}", "", [], True),
        (f"budget = {len(USUAL) - 1}", "", ["--effort", "default"], True),
    ],
)
def test_build_and_minify_agree_and_say_when_they_search(searches, own, shared, options, expected):
    project(own, shared)
    built, minified = stormgen("build", *options), stormgen("minify", "s.lua", *options)
    stormgen("minify", "*.lua", "-o", "several", *options)
    assert output() == minified.stdout == Path("several/s.lua").read_text("ascii")
    assert (is_searched(output()), bool(searches)) == (expected, expected)
    saved = f"saved {len(USUAL) - len(output())} characters"
    assert (saved in built.stderr, saved in minified.stderr) == (expected, expected)


def test_the_python_calls_take_an_effort(searches):
    texts = {
        build_script("s", effort="max").text,
        minify_file("s.lua", effort="max").text,
        minify_text(SCRIPT, effort="max").text,
        optimize.optimize(SCRIPT.encode(), effort="max").text,
    }
    assert [*map(is_searched, texts)] == [True]
    assert failure(minify_text, SCRIPT, effort="Max").hint == "did you mean 'max'?"


@pytest.mark.parametrize(("own", "shared", "line"), [("effort = 'mx'", "", 4), ("", "effort=9", 1)])
def test_a_wrong_effort_is_refused_at_its_line(root, own, shared, line):
    project(own, shared)
    error = failure(load_project)
    assert (at(error), "max" in error.hint) == (("stormgen.toml", line), True)


def test_every_command_agrees_on_a_script_that_the_search_has_saved(searches):
    project(f"budget = {len(USUAL) - 1}")
    assert "it was 1 character over its budget" in stormgen("build").stderr
    stormgen("check", "--strict")
    assert not stormgen("where", "s", 1).stderr
    assert [size.used for size in measure_sizes(load_project())] == [len(output())]
    stormgen("export", "s")
    assert read_saved(Path("s.xml")).blocks[0].script == output().encode()


def test_the_games_limit_counts_even_where_the_budget_is_out_of_reach(searches):
    project("budget = 10")
    write(Path(), {"s.lua": SCRIPT.replace(noise(350), noise(350 + 8200 - len(USUAL)))})
    assert "over its budget, so the deeper search" in stormgen("minify", "s.lua").stderr
    assert is_searched(minify_text(Path("s.lua").read_bytes()).text)


@pytest.mark.parametrize(
    ("share", "count", "words"), [(0.82, 1, "that is after the deeper"), (0.78, 0, "was not tried")]
)
def test_a_refusal_says_whether_the_search_was_tried(searches, share, count, words):
    project(f"budget = {int(share * len(USUAL))}")
    assert (words in stormgen("build", status=1).stderr, len(searches)) == (True, count)


@pytest.mark.parametrize(("faulty", "cause"), [(drop_calls, "differed"), (crash, "IndexError")])
def test_a_pass_at_fault_leaves_the_plan_without_a_second_search(monkeypatch, faulty, cause):
    searches = search_adding(monkeypatch, drop_branches, faulty)
    result = minify_text(SCRIPT, effort="max")
    assert (is_searched(result.text), len(searches)) == (True, 1)
    assert (result.left_out, cause in result.fault) == ((faulty.__name__,), True)


def test_a_search_that_crashes_leaves_the_default_result(monkeypatch):
    searches = []
    monkeypatch.setattr(search, "shortest_plan", lambda *_: crash(searches.append(1)))
    result = minify_text(SCRIPT, effort="max")
    assert (result.text, len(searches)) == (USUAL, 1)
    assert result.warning.startswith("left out the deeper search, because the optimizer failed")


def test_the_result_is_never_longer_than_the_default_one(monkeypatch):
    monkeypatch.setattr(search, "shortest_plan", lambda *_: optimize.Plan())
    assert minify_text(SCRIPT, effort="max").text == USUAL
    assert optimize.optimize(SCRIPT.encode(), effort="max").text == USUAL


def test_one_search_serves_every_command_budget_and_set_of_inputs(searches, monkeypatch, root):
    monkeypatch.setenv(cache.SETTING, str(root / "cache"))
    stormgen("build")
    assert output() == USUAL
    stormgen("build", "--effort", "max")
    searched = output()
    project(f"budget = {len(USUAL) - 1}")
    assert (stormgen("minify", "s.lua").stdout, build_script("s").text) == (searched, searched)
    assert (is_searched(searched), len(searches)) == (True, 1)
    scale_project(root, 'effort = "max"')
    for command in (["build"], ["check"], ["where", "s", 1]):
        stormgen(*command)
    assert len(searches) == 2


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), StormgenError("a worker has ended")])
def test_a_search_that_is_cut_short_leaves_nothing_behind(monkeypatch, root, stop):
    def stopped(*_):
        raise stop

    project('effort = "max"')
    monkeypatch.setenv(cache.SETTING, str(root / "cache"))
    monkeypatch.setattr(search, "shortest_plan", stopped)
    stormgen("build", status=1)
    assert not Path("out").exists()
    search_adding(monkeypatch, drop_branches)
    assert is_searched(build_script("s").text)


def test_where_and_size_follow_an_output_that_had_more_effort(searches):
    stormgen("build", "--effort", "max")
    located = stormgen("where", "s", 1)
    assert "using --effort max" in located.stderr
    assert "warning" not in located.stderr
    assert [size.used for size in measure_sizes(load_project())] == [len(output())]
    assert "wrong lines" in stormgen("where", "s", 1, "--effort", "default").stderr
    assert build_script("s").text == USUAL


def test_an_output_that_behaves_otherwise_costs_no_search(searches):
    write(Path(), {"out/s.lua": logging("older")})
    assert "wrong lines" in stormgen("where", "s", 1).stderr
    assert not searches


def test_less_effort_than_the_project_asks_for_is_stale(searches):
    project('effort = "max"')
    assert "will call this one stale" in stormgen("build", "--effort", "default").stderr
    assert "stale" in stormgen("check", status=1).output


def test_the_progress_of_a_search_reaches_its_watcher(searches):
    told = []

    @contextmanager
    def watcher(name):
        yield lambda share: told.append((name, share))

    token = search_watcher.set(watcher)
    build_script("s", effort="max")
    search_watcher.reset(token)
    assert told == [("s", 0.5)]


@pytest.mark.parametrize("is_console", [False, True])
def test_only_a_console_gets_a_bar(monkeypatch, capsys, is_console):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_console)
    with show_search("hud[old]") as progress:
        progress(0.25)
        progress(0.5)
    out, err = capsys.readouterr()
    assert (out, "smaller hud[old]" in err, "50%" in err) == ("", is_console, is_console)


def _slow(is_searching):
    begin_slow_work()
    return os.getpid(), is_searching and begin_search()


def test_a_lone_search_among_many_jobs_gets_all_the_cores_afterwards():
    first, searching, last = run_jobs(_slow, [False, True, False], workers=2)
    assert searching == (os.getpid(), 2)
    assert os.getpid() not in (first[0], last[0])


def _workers_given(_):
    search.shortest_plan = lambda text, plan, progress, workers: workers
    return optimize.deepest_plan(b"", optimize.DEFAULT_PLAN, workers=8)


def test_a_worker_starts_no_workers():
    with Workers(2) as pool:
        assert [*pool.map(_workers_given, [0])] == [1]
