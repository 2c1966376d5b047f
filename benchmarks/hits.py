"""Hit rates and sizes of the guidance template: the tables of docs/guidance.md.

    python benchmarks/hits.py [TABLE...] [--seed N]

The tables are goals, guide, laws, airframes, options and sizes. Exits with 1 if a goal is missed.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from meter import print_table

from stormgen import build_script, fly_script, load_script
from stormgen.jobs.export import export
from stormgen.project.project import Project
from stormgen.saves.scripts import read_saved
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.targets import MOTIONS

GOAL_SHOTS = 1000
SHOTS = 400
GUIDE = Path(__file__).parents[1] / "docs" / "first-rocket.md"

Settings = Mapping[str, Any]
ANY_MOUNTING = {"airframe.fins": "any"}


class Goal(NamedTuple):
    label: str
    least: float  # share of hits
    airframe: str = "rockets"
    scenario: str = "standard"
    settings: Settings | None = None


GOALS = (
    Goal("The mixed set", 0.98),
    Goal("Rough", 0.97, scenario="rough"),
    Goal("Fins mounted anyhow", 0.98, settings=ANY_MOUNTING),
    Goal("`seeker=radar`", 0.9, scenario="radar", settings={"seeker": "radar"}),
    Goal("Invented airframes", 0.95, "mixed"),
    Goal("Invented airframes, rough", 0.8, "mixed", "rough"),
)
GUIDE_GOAL = 0.98
MOST_CHARACTERS = {"guidance": 2000, "true-pn": 700}

LAWS = (
    "augmented-pn",
    "true-pn",
    "modified-pn",
    "pure-pn",
    "constant-bearing",
    "beam-rider",
    "pursuit",
)
PRESETS = ("true-pn", "pursuit", "true-pn-direct")
TAIL_FIN_BLOCKS = {"max_rate": 0.12, "block_kp": 60, "block_ki": 0.02, "block_kd": 4}
PRESET_CASES = (
    ("true-pn", {}, "rockets"),
    ("true-pn", {}, "canards"),
    ("true-pn", {}, "tail-fins"),
    ("true-pn", TAIL_FIN_BLOCKS, "tail-fins"),
    ("pursuit", {}, "canards"),
    ("true-pn-direct", {}, "rockets"),
    ("true-pn-direct", {}, "tail-fins"),
)
AIRFRAMES = (
    *("tail-fins", "canards", "medium"),
    *("simple", "weathervane", "slow-fins", "short-burn", "agile", "heavy"),
)
OPTIONS = (
    ({}, "dropouts", "rockets"),
    ({}, "due-east", "rockets"),
    ({"find_mounting": False}, "standard", "rockets"),
    ({"launch": "signal"}, "standard", "rockets"),
    ({"target_age": 12, "scenario.fix_age": 12}, "standard", "rockets"),
    ({"coordinates": "keypad"}, "ground", "rockets"),
    ({"seeker": "radar"}, "crowd", "rockets"),
    ({"seeker": "handover"}, "handover", "rockets"),
    ({"cruise": True}, "ground", "rockets"),
    ({"full_fin": 1}, "standard", "mixed"),
    ({"roll_damping": True}, "standard", "mixed"),
)
EVERY_OPTION = {
    "launch": "signal",
    "seeker": "handover",
    "coordinates": "keypad",
    "cruise": True,
    "roll_damping": True,
    "fuze": True,
    "self_destruct": True,
}
FIGURES = "Hits, and 90th-percentile miss"


def figures(results: Results) -> str:
    return f"{results.hit_rate:.1%}, {results.miss_percentile(90):.2f} m"


def named(settings: Settings) -> list[str]:
    return [f"`{key}={str(value).lower()}`" for key, value in settings.items()]


def goals(seed: int) -> list[str]:
    fly = partial(fly_script, "guidance", shots=GOAL_SHOTS, seed=seed)
    flown = [
        (goal, fly(overrides=goal.settings, airframe=goal.airframe, scenario=goal.scenario))
        for goal in GOALS
    ]
    print_table(
        ["Shots", "Airframe", "Scenario", FIGURES, "Goal"],
        [
            [g.label, f"`{g.airframe}`", f"`{g.scenario}`", figures(results), f"{g.least:.0%}"]
            for g, results in flown
        ],
    )
    return [goal.label for goal, results in flown if results.hit_rate < goal.least]


def guide(seed: int) -> list[str]:
    """The script that the guide's project exports, on each row of its fuel table."""
    page = GUIDE.read_text(encoding="utf-8")
    settings = re.findall(r"```toml\n(.*?)```", page, re.S)[0]
    rows, missed = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for fuel, far in re.findall(r"^\| (\d+) \| 1 to ([\d.]+) km \|$", page, re.M):
            text = re.sub(r"fuel\*\d+", f"fuel*{fuel}", settings)
            (folder / "stormgen.toml").write_text(text, encoding="utf-8")
            ranges = {"scenario.target_distance": [1000, 1000 * float(far)]}
            project = Project(folder)
            script = project.script("rocket")
            built = build_script(script).text
            saved = export("rocket", built, script.wiring, folder / "rocket.xml").path
            if read_saved(saved).blocks[0].script != built.encode():
                missed.append("the exported script is the one that flies")
            results = fly_script(
                script,
                project=project,
                overrides=ANY_MOUNTING | ranges,
                shots=GOAL_SHOTS,
                seed=seed,
            )
            rows.append([fuel, f"1 to {far} km", figures(results), f"{GUIDE_GOAL:.0%}"])
            if results.hit_rate < GUIDE_GOAL:
                missed.append(f"the guide's rocket with {fuel} fuel")
    print_table(["Fuel", "Range", FIGURES, "Goal"], rows)
    return missed if rows else ["the guide has a fuel table"]


def laws(seed: int) -> list[str]:
    rows = []
    for name, settings, airframe in (
        *(("guidance", {"law": law}, "rockets") for law in LAWS),
        *PRESET_CASES,
    ):
        results = fly_script(name, overrides=settings, airframe=airframe, shots=SHOTS, seed=seed)
        label = ", ".join([f"`{name}`"] * (name != "guidance") + named(settings))
        hits = (f"{part.hit_rate:.0%}" for part in results.by_motion().values())
        rows.append([label, f"`{airframe}`", *hits])
    print_table(["Script", "Airframe", *map(str.title, MOTIONS)], rows)
    return []


def airframes(seed: int) -> list[str]:
    fly = partial(fly_script, "guidance", shots=SHOTS, seed=seed)
    scenarios = ("standard", "rough")
    print_table(
        ["Airframe", *(f"`{scenario}`" for scenario in scenarios)],
        [
            [f"`{kind}`", *(figures(fly(scenario=at, airframe=kind)) for at in scenarios)]
            for kind in AIRFRAMES
        ],
    )
    return []


def options(seed: int) -> list[str]:
    fly = partial(fly_script, "guidance", shots=SHOTS, seed=seed)
    print_table(
        ["Setting", "Scenario", "Airframe", FIGURES],
        [
            [
                ", ".join(named(settings)) or "None",
                f"`{at}`",
                f"`{airframe}`",
                figures(fly(overrides=settings, scenario=at, airframe=airframe)),
            ]
            for settings, at, airframe in OPTIONS
        ],
    )
    return []


def sizes(seed: int) -> list[str]:
    def size(name: str, settings: Settings | None = None) -> int:
        return len(build_script(load_script(name, settings)).text)

    plain = {name: size(name) for name in ("guidance", *PRESETS)}
    rows = [[f"`{name}`", f"{characters:,}"] for name, characters in plain.items()]
    for label, settings in (
        ("`find_mounting=false`", {"find_mounting": False}),
        ("every option", EVERY_OPTION),
    ):
        rows.append([f"`guidance` with {label}", f"{size('guidance', settings):,}"])
    print_table(["Script", "Characters"], rows)
    return [f"the size of {name}" for name, most in MOST_CHARACTERS.items() if plain[name] > most]


# Each prints its table, and returns the goals that were missed.
TABLES = {table.__name__: table for table in (goals, guide, laws, airframes, options, sizes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tables if name not in TABLES]:
        parser.error(f"there is no table '{unknown[0]}'; choose from {', '.join(TABLES)}")
    os.environ["STORMGEN_CACHE"] = "off"
    missed = [goal for name in arguments.tables or TABLES for goal in TABLES[name](arguments.seed)]
    if missed:
        sys.exit(f"goals missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
