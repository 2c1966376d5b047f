"""The proof of the wiring: exported block graphs, wired to the stub's parts, hit their targets."""

import numpy as np
import pytest

from stormgen.jobs.build import build_script
from stormgen.jobs.export import export
from stormgen.project.project import Project
from tests.circuit.logic import Logic, load
from tests.flights import conditions_for

# The parts' own channels, as the game has them. Nothing here comes from the script's wiring.
SENSOR = [
    *(f"{name}_{axis}" for name in ("position", "euler", "velocity", "angular") for axis in "xyz"),
    *("speed", "angular_speed", "tilt_z", "tilt_x", "compass"),
]
KEYPADS = {
    "Target X (east)": "target_x",
    "Target Y (up)": "target_y",
    "Target Z (north)": "target_z",
    "Target east": "target_x",
    "Target altitude": "target_y",
    "Target north": "target_z",
    "Launch": "launch",
    "Setpoint": "setpoint",
    "Process": "process",
    "Enable": "enable",
}


def to_nodes(readings):
    nodes = {label: readings[name].item() for label, name in KEYPADS.items() if name in readings}
    nodes["Physics sensor"] = {
        ("number", channel): readings[name].item()
        for channel, name in enumerate(SENSOR, 1)
        if name in readings
    }
    nodes["Radar"] = {
        (kind, channel): value.item()
        for kind, name in (("number", "radar"), ("boolean", "radar_found"))
        for channel, value in enumerate(readings.get(name, ()), 1)
    }
    return nodes


def flown(path, plant_name, scenario, shot, fins=("yaw", "pitch"), airframe="canards"):
    """The plant after one shot. `fins` says what the fins' channels 1 and 2 do."""
    controller = load(path)
    logic = Logic(controller)
    conditions = conditions_for(
        plant_name, scenario, airframe if plant_name == "airframe" else None
    )
    kind = conditions.plant
    has_radar = any(node.label == "Radar" for node in controller.nodes)
    wanted = [name for name in kind.inputs if has_radar or "radar" not in name]
    extras = [node.label.lower() for node in controller.nodes if node.label == "Detonate"]
    plant = kind(conditions.draws([shot]), wanted + extras)
    outputs, tick = {}, 0
    while not plant.over(tick).all():
        controls = {name: outputs.get(name.title(), 0) for name in ("turn", "output", *extras)}
        for channel, fin in enumerate(fins, 1):
            command = outputs.get("Fins", {}).get(("number", channel), 0)
            controls[fin.lstrip("-")] = -command if fin.startswith("-") else command
        outputs = logic.tick(to_nodes(plant.read(tick)))
        plant.step(tick, {name: np.array([float(value)]) for name, value in controls.items()})
        tick += 1
    return plant


def miss(*shot, **choices):
    return flown(*shot, **choices).score.miss.item()


def exported(folder, name, settings, *, minified=False):
    script = Project(folder).script(name, settings)
    text = build_script(script).text if minified else script.source.text.decode()
    return export(name, text, script.wiring, folder / "export.xml").path


@pytest.mark.parametrize("name", ["guidance", "true-pn"])
def test_a_built_and_exported_rocket_hits(tmp_path, name):
    path = exported(tmp_path, name, {}, minified=True)
    assert miss(path, "airframe", "standard", shot=1) <= 2.5


@pytest.mark.parametrize(
    ("name", "settings", "scenario", "fins"),
    [
        ("guidance", {"inputs.target_x": 20, "inputs.euler_y": 30}, "standard", ("yaw", "pitch")),
        (
            "guidance",
            {"outputs.yaw": 2, "outputs.pitch": 1, "outputs.yaw.inverted": True}
            | {"find_mounting": False},
            "standard",
            ("pitch", "-yaw"),
        ),
        (
            "true-pn",
            {"outputs.yaw": 2, "outputs.pitch": 1, "outputs.pitch.inverted": True},
            "standard",
            ("-pitch", "yaw"),
        ),
        ("guidance", {"seeker": "radar", "roll_damping": True}, "radar", ("yaw", "pitch")),
        (
            "guidance",
            {"seeker": "handover", "coordinates": "keypad", "launch": "signal"},
            "handover",
            ("yaw", "pitch"),
        ),
    ],
    ids=["moved", "swapped", "swapped on PID blocks", "radar", "handover"],
)
def test_rockets_with_other_wiring_hit(tmp_path, name, settings, scenario, fins):
    path = exported(tmp_path, name, settings)
    assert miss(path, "airframe", scenario, shot=0, fins=fins) <= 2.5


def test_the_boat_hits_and_the_pid_controller_settles(tmp_path):
    assert miss(exported(tmp_path, "planar-pn", {}), "planar", "sea", shot=1) <= 2.5
    assert miss(exported(tmp_path, "pid", {}), "first-order", "step", shot=0) <= 1  # per cent


def test_one_wrong_channel_makes_it_miss(tmp_path):
    path = exported(tmp_path, "true-pn", {})
    content = path.read_bytes()
    assert b' offset="6"' in content
    path.write_bytes(content.replace(b' offset="6"', b' offset="5"'))
    assert miss(path, "airframe", "standard", shot=1) > 50
