"""The guidance template's variants, shared by its tests."""

import tempfile
from pathlib import Path

from stormgen.project.project import Project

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

_EMPTY = tempfile.TemporaryDirectory()


def script(name="guidance", /, **settings):
    """A built-in template or preset, outside any project."""
    return Project(Path(_EMPTY.name)).script(name, settings)
