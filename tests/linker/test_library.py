"""The built-in library in a player's own script."""

from pathlib import Path

import pytest

from stormgen import build_script, minify_file, minify_text
from stormgen.jobs.minify import load_file
from stormgen.linker.library import LIBRARY
from stormgen.project.project import Project
from stormgen.sandbox import Sandbox
from tests.projects import failure, scale_project, write

MODULES = sorted(file.stem for file in LIBRARY.glob("*.lua"))
TICK = "\nfunction onTick() output.setNumber(1, %s) end"
OWN_ANGLE = "Angle = { wrap = function() return 7 end }"

pytestmark = pytest.mark.usefixtures("root")


def result(requires, expression, files=()):
    write(Path(), {"src/s.lua": requires + TICK % expression, **dict(files)})
    return Sandbox(load_file(Path("src/s.lua")).source).tick().numbers[0]


@pytest.mark.parametrize("name", MODULES)
def test_a_module_is_a_global_and_a_value(name):
    same = f"type(module) == 'table' and module == {name.capitalize()} and 1 or 0"
    assert result(f'local module = require("{name}")', same) == 1


def test_a_script_pays_only_for_what_it_uses(root):
    everything = "".join(f'require("{name}")\n' for name in MODULES)
    write(root, {"s.lua": everything + TICK % "Angle.wrap(input.getNumber(1))"})
    by_hand = minify_text(TICK % "(input.getNumber(1) + 0.5) % 1 - 0.5")
    assert minify_file("s.lua").text == by_hand.text


@pytest.mark.parametrize("folder", ["src", ".", "templates/lib", "_build/libs"])
def test_a_file_of_the_project_wins(folder):
    files = {f"{folder}/angle.lua": OWN_ANGLE}
    assert result('require("angle")', "Angle.wrap(0.75)", files) == 7


def test_it_wins_in_a_template_of_the_project_and_not_in_a_built_in_one(root):
    main = 'require("angle")' + TICK % "Angle.wrap(0.75)"
    project = scale_project(root, main=main)
    write(root, {"angle.lua": OWN_ANGLE, "templates/lib/vec3.lua": "Vec3 = {}"})
    assert Sandbox(project.script("s").source).tick().numbers[0] == 7
    assert build_script(Project(root).script("aim")).text


def test_the_library_uses_a_changed_copy_of_one_of_its_modules():
    changed = (LIBRARY / "vec3.lua").read_text("utf-8").replace("z = z }", "z = z, mine = 7 }")
    call = "Quat.conjugate(Quat.new(Vec3.zero, 1)).v.mine"
    assert result('require("vec3") require("quat")', call, {"vec3.lua": changed}) == 7


def test_an_unrelated_module_of_the_same_name_does_not_break_the_library():
    requires = 'local mine = require("vec3") require("quat")'
    call = "mine.seven * Quat.fromEuler(Vec3.zero).w"
    assert result(requires, call, {"vec3.lua": "return { seven = 7 }"}) == 7


def test_a_missing_module_is_told_the_built_in_ones():
    assert ", ".join(MODULES) in failure(result, 'require("vector")', "0").hint
