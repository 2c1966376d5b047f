"""Small projects on disk, for the tests of the project file, the templates and the build."""

import pytest

from stormgen.base.errors import StormgenError
from stormgen.project.project import Project

MANIFEST = """\
description = "Scales a number"
reference = "reference.py:Scale"

[params.gain]
default = 2
min = -10
max = 10
unit = "1/m"

[params.steps]
type = "integer"
default = 3
when = "mode == 'stepped'"

[params.mode]
type = "choice"
choices = ["plain", "stepped"]
default = "plain"

[params.lamp]
type = "boolean"
default = true

[inputs.level]
channel = 1

[inputs.bank]
channel = 2
count = "steps"
when = "mode == 'stepped'"

[outputs.scaled]
channel = 1

[outputs.lit]
kind = "boolean"
channel = 1

[[rules]]
when = "gain == 0 and lamp"
error = "a lamp needs a gain"

[presets.coarse]
params = { mode = "stepped", steps = 2 }
"""

MAIN = """\
function onTick()
    local level = input.getNumber(${inputs.level}) * ${inputs.level.sign}
    --% if mode == "stepped"
    level = level + ${steps}
    --% endif
    output.setNumber(${outputs.scaled}, level * ${gain} * ${outputs.scaled.sign})
    output.setBool(${outputs.lit}, ${lamp} and level > 0)
end
"""

REFERENCE = """\
class Scale:
    def __init__(self, params):
        self.params = params

    def tick(self, inputs):
        params = self.params
        level = inputs["level"] + (params["steps"] if params["mode"] == "stepped" else 0)
        return {"scaled": level * params["gain"], "lit": params["lamp"] and level > 0}
"""


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def scale_project(root, settings="", main=MAIN, manifest=MANIFEST, reference=REFERENCE):
    """A project whose script `s` uses its own template `scale`. `settings` start on line 3."""
    write(
        root,
        {
            "stormgen.toml": f'[scripts.s]\ntemplate = "scale"\n{settings}\n',
            "templates/scale/template.toml": manifest,
            "templates/scale/main.lua": main,
            "templates/scale/reference.py": reference,
        },
    )
    return Project(root)


def failure(action, *args, **keywords):
    """The error that the call raises."""
    with pytest.raises(StormgenError) as caught:
        action(*args, **keywords)
    return caught.value


def at(error):
    """An error's place, as its file's name and its line."""
    return error.place.file.rpartition("/")[2], error.place.line
