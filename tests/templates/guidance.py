"""The guidance template's variants and a bench, shared by its tests."""

import tempfile
from pathlib import Path

import numpy as np

from stormgen.project.project import Project
from stormgen.sandbox import Sandbox
from stormgen.sandbox.controller import Controller

LAWS = (
    "pursuit",
    "pure-pn",
    "true-pn",
    "augmented-pn",
    "modified-pn",
    "constant-bearing",
    "beam-rider",
)
EVERY_OPTION = {
    "launch": "signal",
    "seeker": "handover",
    "coordinates": "keypad",
    "coast": True,
    "cruise": True,
    "roll_damping": True,
    "fuze": True,
    "self_destruct": True,
}
START = np.array([5000.0, 100, -7000])
NORTH, EAST, UP = np.array([0, 0, 1.0]), np.array([1.0, 0, 0]), np.array([0, 1.0, 0])

_EMPTY = tempfile.TemporaryDirectory()


def script(name="guidance", /, **settings):
    """A built-in template or preset, outside any project."""
    return Project(Path(_EMPTY.name)).script(name, settings)


class Rocket:
    """A script on a rocket that goes where the test moves it."""

    def __init__(self, name="guidance", /, **settings):
        made = script(name, **settings)
        self.controller = Controller(Sandbox(made.source, made.properties), made.wiring)
        self.position = START

    def tick(self, velocity=0 * NORTH, times=1, **inputs):
        """Move at so many metres a tick. An input of three numbers goes to NAME_x, _y and _z."""
        for _ in range(times):
            self.position = self.position + velocity
            signals = {}
            for name, value in {"position": self.position, **inputs}.items():
                if np.shape(value) == (3,):
                    signals |= {f"{name}_{'xyz'[i]}": float(part) for i, part in enumerate(value)}
                else:
                    signals[name] = value
            outputs = self.controller.tick(**signals)
        return outputs


def fins(outputs):
    return outputs["yaw"], outputs["pitch"]


def probed(*expressions, **settings):
    """The default script, which also puts these Lua expressions on output 10 and up."""
    writes = " ".join(f"output.setNumber({10 + at}, {lua})" for at, lua in enumerate(expressions))
    probe = f"\nlocal tick = onTick function onTick() tick() {writes} end"
    return Sandbox(script(**settings).source.text.decode() + probe)
