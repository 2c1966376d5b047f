"""Hit rates and sizes of the guidance template: the tables of docs/guidance.md.

    python benchmarks/hits.py [TABLE...] [--seed N]

The tables are goals, laws, airframes, options and sizes. Exits with 1 if a goal is missed.
"""

import argparse
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from meter import print_table

from stormgen import build_script, fly_script, load_script
from stormgen.sim.engine.results import Results
from stormgen.sim.engine.targets import MOTIONS

GOAL_SHOTS = 1000
SHOTS = 400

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
OPTIONS = (
    ({"coast": True}, "dropouts"),
    ({"launch": "signal"}, "standard"),
    ({"coordinates": "keypad"}, "ground"),
    ({"seeker": "radar"}, "crowd"),
    ({"seeker": "handover"}, "handover"),
    ({"cruise": True}, "ground"),
    ({"roll_damping": True}, "standard"),
)
AIRFRAMES = ("simple", "weathervane", "slow-fins", "short-burn", "agile", "heavy")
EVERY_OPTION = {
    "launch": "signal",
    "seeker": "handover",
    "coordinates": "keypad",
    "cruise": True,
    "roll_damping": True,
    "fuze": True,
    "self_destruct": True,
}


def figures(results: Results) -> str:
    return f"{results.hit_rate:.1%}, {results.miss_percentile(90):.2f} m"


def named(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"`{key}={str(value).lower()}`" for key, value in settings.items())


def goals(seed: int) -> None:
    fly = partial(fly_script, shots=GOAL_SHOTS, seed=seed)
    default, rough = fly("guidance"), fly("guidance", scenario="rough")
    baseline = fly("true-pn")
    radar = fly("guidance", overrides={"seeker": "radar"}, scenario="radar")
    print_table(
        ["Script", "Scenario", "Hits, and 90th-percentile miss"],
        [
            ["`guidance`", "`standard`", figures(default)],
            ["`guidance`", "`rough`", figures(rough)],
            ["`true-pn`", "`standard`", figures(baseline)],
            ["`true-pn`", "`rough`", figures(fly("true-pn", scenario="rough"))],
            ["`guidance`, `seeker=radar`", "`radar`", figures(radar)],
        ],
    )
    met = {
        "guidance hits 99%": default.hit_rate >= 0.99,
        "its miss is half true-pn's": 2 * default.miss_percentile(90)
        <= baseline.miss_percentile(90),
        "it hits 95% in the rough": rough.hit_rate >= 0.95,
        "true-pn hits 95%": baseline.hit_rate >= 0.95,
        "the radar hits 90%": radar.hit_rate >= 0.9,
    }
    if missed := [goal for goal, reached in met.items() if not reached]:
        sys.exit(f"goals missed: {'; '.join(missed)}")


def laws(seed: int) -> None:
    rows = []
    for label, name, settings, airframe in (
        *((f"`law={law}`", "guidance", {"law": law}, None) for law in LAWS),
        *((f"`{name}`", name, {}, None) for name in PRESETS),
        ("`true-pn-direct` on `trainer`", "true-pn-direct", {}, "trainer"),
    ):
        results = fly_script(name, overrides=settings, airframe=airframe, shots=SHOTS, seed=seed)
        rows.append([label, *map(figures, results.by_motion().values())])
    print_table(["Script", *map(str.title, MOTIONS)], rows)


def airframes(seed: int) -> None:
    fly = partial(fly_script, shots=SHOTS, seed=seed)
    cases = (("guidance", "standard"), ("guidance", "rough"), ("true-pn", "standard"))
    print_table(
        ["Airframe", *(f"`{name}`, `{scenario}`" for name, scenario in cases)],
        [
            [f"`{kind}`", *(figures(fly(name, scenario=at, airframe=kind)) for name, at in cases)]
            for kind in AIRFRAMES
        ],
    )


def options(seed: int) -> None:
    fly = partial(fly_script, "guidance", shots=SHOTS, seed=seed)
    print_table(
        ["Setting", "Scenario", "Hits, and 90th-percentile miss"],
        [
            [named(settings), f"`{at}`", figures(fly(overrides=settings, scenario=at))]
            for settings, at in OPTIONS
        ],
    )


def sizes(seed: int) -> None:
    def size(name: str, settings: Mapping[str, Any] | None = None) -> int:
        return len(build_script(load_script(name, settings)).text)

    rows = [[f"`{name}`", f"{size(name):,}"] for name in ("guidance", *PRESETS)]
    rows.append(["`guidance` with every option", f"{size('guidance', EVERY_OPTION):,}"])
    print_table(["Script", "Characters"], rows)


TABLES = {table.__name__: table for table in (goals, laws, airframes, options, sizes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tables if name not in TABLES]:
        parser.error(f"there is no table '{unknown[0]}'; choose from {', '.join(TABLES)}")
    for name in arguments.tables or TABLES:
        TABLES[name](arguments.seed)


if __name__ == "__main__":
    main()
