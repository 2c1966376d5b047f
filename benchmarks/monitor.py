"""Measure the monitor, `run` and `preview`, each beside its target.

    python benchmarks/monitor.py --pages FILE.json    against screenshots of the game
    python benchmarks/monitor.py --clones CLONES      frames of the corpus, as in corpus.py
    python benchmarks/monitor.py --commands           `run --picture`, and a save in the preview
    python benchmarks/monitor.py --hour               the preview's memory over an hour of ticks
    python benchmarks/monitor.py --screenshot docs/preview.png

FILE.json holds {"cases": [{"id", "width", "height", "compare_box", "calls", "lit"}]}: the calls
that drew a page in white, and the runs [y, first x, last x] that were lit in its screenshot.
--commands and --screenshot need a Unix system. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from subprocess import DEVNULL, PIPE

import psutil
from corpus import HERE, read_corpus
from meter import STORMGEN, measure, print_table
from websockets.sync.client import connect

from stormgen.base.game import TICKS_PER_SECOND
from stormgen.base.source import Source
from stormgen.monitor.render import render
from stormgen.monitor.screens import DEFAULT_SCREEN, SCREENS, Screen
from stormgen.preview.board import Board
from stormgen.preview.session import Session
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox, ScriptError

Row = tuple[str, float, float]  # what is measured, the result, and the most that it may be

FRAMES = 15  # of each script; the median counts
SAVES = 10
HOUR = 3600 * TICKS_PER_SECOND
SONAR = (HERE / "sonar.lua").read_text("ascii")
LOGGING = "local tick = onTick function onTick() tick() debug.log(math.random()) end"
PROJECT = """
[scripts.sonar]
source = "sonar.lua"
screen = "5x3"
budget = 2000
inputs.touch_x = 3
inputs.touch_y = 4
inputs.depth = 7
inputs.heading = 8
inputs.touched = { channel = 1, kind = "boolean" }
inputs.active = { channel = 3, kind = "boolean" }
outputs = { dish = 1, range = 2, ping = { channel = 1, kind = "boolean" } }
properties = { "Sweep seconds" = 3, Title = "Sonar" }
"""


def photographed_pages(file: Path) -> list[Row]:
    pages = json.loads(file.read_bytes())["cases"]
    inexact = 0
    for page in pages:
        calls = [(f"screen.{name}", arguments) for name, *arguments in page["calls"]]
        picture = render(calls, Screen(page["width"], page["height"]))
        lit = {(x, y) for y, first, last in page["lit"] for x in range(first, last + 1)}
        left, top, right, bottom = page["compare_box"]
        box = ((x, y) for y in range(top, bottom + 1) for x in range(left, right + 1))
        if wrong := sum(any(picture.pixel(*at)) != (at in lit) for at in box):
            print(f"page {page['id']}: {wrong} pixels differ")
            inexact += 1
    return [(f"Photographed pages that are not exact, of {len(pages)}", inexact, 0)]


def started(source: Source) -> Sandbox:
    """The script after a second at rest."""
    sandbox = Sandbox(source)
    for _ in range(TICKS_PER_SECOND):
        sandbox.tick()
        sandbox.draw(record=False)
    return sandbox


def frame_ms(sandbox: Sandbox, screen: Screen) -> float:
    """CPU time from calling `onDraw` to a brightened image."""
    times = []
    for _ in range(FRAMES):
        sandbox.tick()
        start = time.process_time()
        render(sandbox.draw(*screen), screen).image()
        times.append(1000 * (time.process_time() - start))
    return median(times)


def corpus_frames(clones: Path, pictures: Path | None, scratch: Path) -> list[Row]:
    entries = read_corpus(HERE / "corpus.tsv", clones, "", scratch)
    small, large, stopped = [], [], 0
    for number, entry in enumerate(entries, 1):
        if b"onDraw" not in entry.source.text:
            continue
        try:
            sandbox = started(entry.source)
            if not (calls := sandbox.draw(*DEFAULT_SCREEN)):
                continue  # an empty frame would flatter the times
            if pictures:
                render(calls, DEFAULT_SCREEN).save(
                    pictures / f"{number} {Path(entry.name).stem}.png"
                )
            small.append(frame_ms(sandbox, DEFAULT_SCREEN))
            large.append(frame_ms(sandbox, SCREENS[-1]))
        except ScriptError as error:
            print(f"{entry.name} stops: {error.message}")
            stopped += 1
    return [
        ("Corpus scripts with `onDraw` that do not render", stopped, 0),
        (f"Median frame at 96x96, of the {len(small)} that draw at rest, ms", median(small), 2),
        ("95th percentile at 288x160, ms", quantiles(large, n=20)[-1], 12),
    ]


def run_command(script: Path) -> list[Row]:
    picture = script.with_suffix(".png")
    done = measure([*STORMGEN, "run", script, "--screen", "9x5", "--picture", picture])
    return [("`run --picture`, s", done.seconds, 0.5), ("`run --picture`, MB", done.megabytes, 100)]


@contextmanager
def preview(script: Path) -> Iterator[str]:
    """Gives its address."""
    command = [*STORMGEN, "preview", script.name, "--no-open", "--port", "0"]
    environment = os.environ | {"STORMGEN_CACHE": "off"}
    with subprocess.Popen(
        command, cwd=script.parent, env=environment, stdout=PIPE, stderr=DEVNULL, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)


def saves(script: Path) -> list[Row]:
    """From writing the file to the new script's first log line, as a page receives it."""
    times = []
    with preview(script) as url, connect(f"ws{url.removeprefix('http')}live", proxy=None) as page:
        for save in range(SAVES + 1):
            start = time.perf_counter()
            script.write_text(f"{SONAR} debug.log('save {save}')", "ascii")
            while isinstance(news := page.recv(10), bytes) or f"save {save}" not in news:
                pass
            times.append(time.perf_counter() - start)
            while time.perf_counter() < start + 0.4 + save / 10:  # some interrupt a build
                page.recv(10)
    return [(f"From a save to the page, slowest of {SAVES}, s", max(times[1:]), 0.3)]


def screenshot(script: Path, file: Path) -> None:
    from playwright.sync_api import expect, sync_playwright

    with preview(script) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 780})
        page.goto(url)
        page.get_by_role("spinbutton", name="depth").fill("62.5")
        page.get_by_role("spinbutton", name="heading").fill("0.12")
        page.get_by_role("switch", name="active").check()
        monitor = page.get_by_label("Monitor 5x3")
        size = monitor.bounding_box()
        for _ in range(3):
            page.wait_for_timeout(3400)
            monitor.click(position={"x": size["width"] * 0.93, "y": size["height"] * 0.87})
        page.get_by_role("heading", name="sonar").click()
        expect(page.locator("#copy")).to_be_enabled(timeout=60_000)
        page.screenshot(path=file)


def an_hour() -> list[Row]:
    """One frame in ten is rendered. The first minute fills the plots, the log and the caches."""
    session, sizes = Session(Board(), []), []
    session.load(Script("sonar", Source.of(f"{SONAR} {LOGGING}".encode())))
    for ticks in (HOUR // 60, HOUR):
        for tick in range(ticks):
            session.tick(draw=tick % 10 == 0)
        sizes.append(psutil.Process().memory_info().rss)
    growth = sizes[1] - sizes[0]
    return [("Growth of the preview in an hour of ticks, MB", growth / 1e6, 1)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--pages", type=Path)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder for a picture of each script")
    parser.add_argument("--commands", action="store_true")
    parser.add_argument("--hour", action="store_true")
    parser.add_argument("--screenshot", type=Path)
    options = parser.parse_args()
    if not any(vars(options).values()):
        parser.error("say what to measure")

    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        if options.pages:
            rows += photographed_pages(options.pages)
        if options.clones:
            rows += corpus_frames(options.clones, options.pictures, Path(folder))
        script = Path(folder, "sonar.lua")
        script.write_text(SONAR, "ascii")
        Path(folder, "stormgen.toml").write_text(PROJECT, "ascii")
        if options.screenshot:
            screenshot(script, options.screenshot)
        if options.commands:
            rows += [*run_command(script), *saves(script)]
        if options.hour:
            rows += an_hour()
    table = [(what, f"{result:.3g}", f"{most:g}") for what, result, most in rows]
    print_table(["Measure", "Result", "At most"], table)
    return any(result > most for _, result, most in rows)


if __name__ == "__main__":
    sys.exit(main())
