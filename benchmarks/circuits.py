"""Whole microcontrollers: against what the game saved, on real files, and for speed.

    python benchmarks/circuits.py --truth logic-blocks.jsonl --saves Stormworks/data

Both are other people's files and are kept outside the project; a part without its file is left
out. Times are CPU time, in one process. Exits with 1 if a target is missed.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from meter import STORMGEN, measure

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS, TICKS_PER_SECOND, Composite, float32
from stormgen.circuit.blocks import TYPES, input_pins, output_kinds
from stormgen.circuit.live import LiveCircuit
from stormgen.circuit.machine import AT_REST
from stormgen.circuit.model import Circuit, Port
from stormgen.circuit.read import circuit_of, distinct
from stormgen.saves.format import LUA, number_element
from stormgen.saves.markup import dump
from stormgen.saves.scripts import parse_saved, read_saved

TICKS = 600
ROUNDING = 5e-7  # of a number that was saved with six decimals


missed: list[str] = []  # the figures that did not meet their targets


def report(what: str, figure: str, target: str, is_met: bool) -> None:
    if not is_met:
        missed.append(what)
    print(f"{what:<58} {figure:>14}   target {target:<14} {'ok' if is_met else 'MISSED'}")


def reread(circuit: Circuit) -> Circuit:
    saved = parse_saved(Path("made.xml"), dump(circuit.element("Made", "")))
    return circuit_of(saved, saved.controllers[0])


def as_value(saved: Any, kind: str) -> Any:
    """Zero, false and an empty composite are left out of a case."""
    if not saved:
        return AT_REST[kind]
    if kind != "composite":
        return saved if kind == "boolean" else float32(float(saved))
    numbers = (as_value(saved["numbers"].get(str(at + 1)), "number") for at in range(CHANNELS))
    return Composite(tuple(numbers), tuple(saved["bools"] >> at & 1 == 1 for at in range(CHANNELS)))


def flat(value: Any) -> list[float]:
    return [*value.numbers, *value.booleans] if isinstance(value, Composite) else [value]


def matches(case: dict[str, Any]) -> bool:
    """One block with a node on each input, written to a file, read again and run for a tick.

    The saved output may be off by its own rounding, and by what that of the inputs does to it.
    """
    circuit, settings = Circuit(), case["settings"]
    elements = [number_element(k[1:-1], v) for k, v in settings.items() if k.startswith("<")]
    port = circuit.add(str(case["type"]), settings=elements)
    block = circuit.blocks[0]
    block.attributes = {key: value for key, value in settings.items() if not key.startswith("<")}
    block.disabled = frozenset(case.get("disabled", ()))
    pins = {pin: kind for pin, kind in input_pins(block).items() if pin in case["inputs"]}
    block.inputs = {pin: circuit.node(pin, kind, "") for pin, kind in pins.items()}
    kind = output_kinds(block)[0]
    circuit.node("out", kind, "", port)
    circuit = reread(circuit)

    def output(nudged: str = "", by: float = 0) -> list[float]:
        live = LiveCircuit(circuit)
        for node in circuit.nodes[:-1]:
            saved = case["inputs"][node.label]
            live.feed(node, as_value(saved + by if node.label == nudged else saved, node.kind))
        live.tick()
        return flat(live.at(circuit.nodes[-1]))

    found, slack = output(), 0.0
    for pin in (pin for pin in pins if pins[pin] == kind == "number"):
        slack += max(abs(output(pin, by)[0] - found[0]) for by in (-ROUNDING, ROUNDING))
    return all(
        math.isclose(one, other, rel_tol=2.5e-7, abs_tol=2 * ROUNDING + slack)
        or (math.isnan(one) and math.isnan(other))
        for one, other in zip(found, flat(as_value(case["output"], kind)), strict=True)
    )


def against_the_game(file: Path) -> None:
    cases = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    wrong = [case for case in cases if not matches(case)]
    for case in wrong:
        print(f"  differs: {case}")
    figure = f"{len(cases) - len(wrong)} of {len(cases)}"
    report("Outputs that the game saved", figure, "all", not wrong)


def real_circuits(folder: Path) -> Iterator[Circuit]:
    """Those that differ in anything, the value of a property included."""
    seen: set[bytes] = set()
    for file in sorted(folder.rglob("*.xml")):
        if {"microprocessors", "vehicles"} & {*file.parts}:
            saved = read_saved(file)
            for controller in distinct(saved.controllers):
                if controller.content not in seen:
                    seen.add(controller.content)
                    yield circuit_of(saved, controller)


def speed_of(circuit: Circuit, ticks: int = TICKS) -> float:
    """Times real time, from its spawn on, with every lone input changing and monitors drawn."""
    chance = Random(0)
    inputs = [
        node for node in circuit.nodes if node.is_input and node.kind in ("number", "boolean")
    ]
    monitors = [node for node in circuit.nodes if node.kind == "video" and not node.is_input]
    started = time.process_time()
    live = LiveCircuit(circuit)
    live.start()
    for tick in range(ticks):
        for node in inputs if tick % 10 == 9 else ():
            live.feed(node, chance.random() < 0.5 if node.kind == "boolean" else tick / 8)
        live.tick()
        for node in monitors:
            live.draw(node, 96, 96, record=False)
    return ticks / TICKS_PER_SECOND / (time.process_time() - started)


def real_files(folder: Path) -> None:
    speeds, faults = {}, []
    for circuit in real_circuits(folder):
        try:
            speeds[circuit] = speed_of(circuit)
        except StormgenError as fault:
            faults.append(fault)
    for fault in faults:
        print(f"  stops: {fault.place}: {fault.message}")
    in_lua = all(fault.place and fault.place.line for fault in faults)
    figure = f"{len(speeds)} + {len(faults)}"
    report("Real ones that run 600 ticks + stop in their own Lua", figure, "all", in_lua)
    median = statistics.median(speeds.values())
    report("The median one, times real time", f"{median:,.0f}", "500", median >= 500)
    scripted = (speeds[c] for c in speeds if any(block.type == LUA for block in c.blocks))
    median = statistics.median(scripted)
    report("The median one with Lua, times real time", f"{median:,.0f}", "500", median >= 500)
    largest = max(speeds, key=lambda circuit: len(circuit.blocks))
    what = f"The largest one, of {len(largest.blocks)} blocks, times real time"
    report(what, f"{speeds[largest]:,.0f}", "30", speeds[largest] >= 30)


def made_circuit(blocks: int) -> Circuit:
    """Blocks of every type in turn, each wired to recent ones, and a Lua block in each hundred."""
    circuit, chance = Circuit(), Random(0)
    kinds = ("number", "boolean", "composite", "video", "audio")
    ports: dict[str, list[Port]] = {kind: [circuit.node(kind, kind, "")] for kind in kinds}
    types = [type for type in TYPES if type != LUA]
    script = "n = 0 function onTick() n = n + 1 output.setNumber(1, input.getNumber(1) + n) end"
    for count in range(blocks):
        type = types[count % len(types)] if count % 100 else LUA
        port = circuit.add(type, count=4, script=script if type == LUA else "")
        block, language = circuit.blocks[-1], TYPES[type].language
        if language:
            block.attributes["e"] = "clamp(x*2+sin(y),-9,9)" if language.functions else "x&!y|z"
        block.inputs = {p: chance.choice(ports[k][-20:]) for p, k in input_pins(block).items()}
        for output, kind in enumerate(output_kinds(block)):
            ports[kind].append(port._replace(output=output))
    circuit.node("out", "number", "", ports["number"][-1])
    return circuit


def made_files(folder: Path) -> None:
    circuits = {blocks: reread(made_circuit(blocks)) for blocks in (300, 1000, 3000)}
    # In turns, and each for about as long, so that a busy machine slows them alike.
    rounds = [{n: speed_of(each, 900_000 // n) for n, each in circuits.items()} for _ in range(4)]
    speeds = {blocks: max(each[blocks] for each in rounds) for blocks in circuits}
    speed = speeds[300]
    report("300 blocks of every type, times real time", f"{speed:,.0f}", "30", speed >= 30)
    costs = {blocks: 1e6 / TICKS_PER_SECOND / speeds[blocks] / blocks for blocks in circuits}
    figure = " ".join(f"{cost:.2f}" for cost in costs.values())
    what = "Microseconds a block and tick, of 300, 1,000 and 3,000"
    report(what, figure, "level", costs[3000] < 1.5 * costs[300])
    (folder / "made.xml").write_bytes(dump(made_circuit(300).element("Made", "")))
    ticks = 100 * TICKS_PER_SECOND
    ran = measure([*STORMGEN, "run", folder / "made.xml", "--ticks", str(ticks)], repeats=1)
    speed = ticks / TICKS_PER_SECOND / ran.cpu
    report("The same by `stormgen run`, start included", f"{speed:,.0f}", "30", speed >= 30)
    report("Its peak memory, MB", f"{ran.megabytes:.0f}", "100", ran.megabytes < 100)


def batches(folder: Path) -> None:
    from stormgen import build_script, export_script
    from stormgen.jobs.sim import prepare

    built = build_script("guidance")
    export_script(built, folder / "guidance.xml")
    flown = {"script": built.script, "export": folder / "guidance.xml"}
    for what, subject in flown.items():
        setup = prepare(subject)
        setup.fly(50, workers=1)
        started = time.process_time()
        ticks = int(setup.fly(200, workers=1).ticks.sum())
        speed = ticks / TICKS_PER_SECOND / (time.process_time() - started)
        report(
            f"200 shots of the guidance {what}, times real time",
            f"{speed:,.0f}",
            "700",
            speed >= 700,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--truth", type=Path, help="block outputs from saved worlds, as JSON lines")
    parser.add_argument("--saves", type=Path, help="a folder of microprocessors/ and vehicles/")
    options = parser.parse_args()
    if options.truth:
        against_the_game(options.truth)
    if options.saves:
        real_files(options.saves)
    with tempfile.TemporaryDirectory() as folder:
        made_files(Path(folder))
        batches(Path(folder))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
