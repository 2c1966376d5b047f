"""Batches: the same results however they are split, workers, and scripts that fail."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np
import psutil
import pytest

from stormgen.base.workers import Workers
from stormgen.sandbox import RunawayError, ScriptError, runtime
from stormgen.sim.engine import batch
from stormgen.sim.engine.settings import Scenario
from stormgen.sim.engine.targets import MOTIONS
from tests.flights import fly
from tests.projects import at, failure
from tests.sim.rockets import FINS, NEAR, ROCKET, holding, own

SHORT = Scenario(time_limit=0.5)
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}


def same(a, b):
    return all(
        np.array_equal(x := getattr(a, f.name), getattr(b, f.name), not isinstance(x, str))
        for f in fields(a)
    )


def test_results_do_not_depend_on_workers_chunks_or_tracing(tmp_path, monkeypatch):
    lua = ROCKET.replace("set(1, yaw)", "set(1, yaw + math.random() / 99)")
    noisy = Scenario(NEAR, motions=MOTIONS, fix_noise=1, fix_interval=(1, 3))
    setup = own(tmp_path, lua, scenario=noisy, airframe="mixed")
    counts = []
    alone = setup.fly(9, workers=1)
    with Workers(2) as pool:
        assert same(setup.fly_on(pool, range(9), counts.append), alone)
    assert sum(counts) == 9 and len(counts) == 2
    monkeypatch.setattr(batch, "_CHUNK", 5)
    assert same(setup.fly(9, workers=1), alone)
    assert same(setup.trace([7])[0].result, alone[7:8])
    assert not same(own(tmp_path, lua, scenario=noisy, airframe="mixed", seed=1).fly(9), alone)


def test_workers_start_afresh_with_no_fork_and_no_main_guard(tmp_path):
    (tmp_path / "fly.py").write_text(
        "import multiprocessing, os\n"
        "multiprocessing.set_start_method('spawn')\n"
        "if hasattr(os, 'fork'): os.fork = None\n"
        "from tests.flights import fly\n"
        "from tests.sim.rockets import *\n"
        "print(len(fly('', FINS, scenario=Scenario(time_limit=0.1), shots=200, workers=2)))\n",
        "utf-8",
    )
    done = subprocess.run(
        [sys.executable, "fly.py"], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("200\n", "")


def test_an_error_in_a_worker_names_the_source_line_and_the_shot(tmp_path):
    lua = "n = 0\nfunction onTick()\n  n = n + 1\n  if n == 300 then n = n + nil end\nend"
    setup = own(tmp_path, lua, scenario=Scenario(elevation=60, time_limit=6))
    with pytest.raises(ScriptError) as caught, Workers(2) as pool:
        setup.fly_on(pool, range(7, 67))
    assert at(caught.value) == ("rocket.lua", 4)
    assert caught.value.message.endswith(("tick 300 of shot 7", "tick 300 of shot 37"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while true do end", "runs for too long"),
        ("onTick() n = 0", "recurses without end"),
        ("t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end", "MB of memory"),
    ],
)
def test_a_runaway_ends_in_an_error(body, words, monkeypatch):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 5_000_000)
    lua = f"n = 0 function onTick() n = n + 1 if n > 9 then {body} end end"
    error = failure(fly, lua, FINS, scenario=SHORT, shots=20)
    assert isinstance(error, RunawayError) and error.place.line == 1
    assert words in error.message and error.message.endswith("on tick 10 of shot 0")


def test_a_script_is_not_blamed_for_the_memory_of_all_its_instances(monkeypatch):
    monkeypatch.setattr(runtime, "MEMORY_LIMIT", 4 << 20)
    lua = holding(0.25, 0)
    large = fly(f"kept = ('x'):rep(1e6) {lua}", FINS, scenario=SHORT, shots=16)
    assert same(large, fly(lua, FINS, scenario=SHORT, shots=16))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process group")
def test_ctrl_c_leaves_no_worker_and_no_file(tmp_path):
    (tmp_path / "old.html").write_bytes(b"old")
    command = "-m stormgen sim planar-pn --shots 99999 --workers 2 --report old.html"
    process = subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=tmp_path,
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI may ignore it
    )

    def busy_workers():
        """Those of its children that have used a fifth of a second."""
        return sum(each.cpu_times().user > 0.2 for each in psutil.Process(process.pid).children())

    def is_alive(child):
        """Its pipes close a moment before it is gone."""
        with suppress(psutil.NoSuchProcess):
            for _ in range(100):
                if child.status() == psutil.STATUS_ZOMBIE:
                    return False
                time.sleep(0.05)
            return True

    with process:
        while busy_workers() < 2:
            assert process.poll() is None
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == b"Aborted!"
    assert [each for each in children if is_alive(each)] == []
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old.html": b"old"}
