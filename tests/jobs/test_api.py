import ast
import pkgutil
from pathlib import Path

import pytest

import stormgen
from stormgen import build_script, load_script, minify_text, spawn
from tests.projects import MAIN, at, failure, scale_project


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return scale_project(tmp_path, 'tunable = ["gain"]')


def test_type_checkers_see_the_names_that_exist():
    stub = ast.parse(Path(stormgen.__file__).with_suffix(".pyi").read_bytes())
    typed = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    homes = {alias.asname: f"stormgen.{node.module}" for node in typed for alias in node.names}
    assert sorted(homes) == sorted(stormgen.__all__)
    for name, module in homes.items():
        assert getattr(stormgen, name).__module__.startswith(module)
        assert getattr(stormgen, name).__doc__


def test_no_submodule_hides_a_public_name():
    assert not {module.name for module in pkgutil.iter_modules(stormgen.__path__)} & {
        *stormgen.__all__
    }


def test_inputs_hold_and_properties_have_their_defaults():
    controller = spawn("s")
    assert controller.tick(level=3) == controller.tick() == {"scaled": 6, "lit": True}


def test_a_built_script_spawns_afresh_with_other_properties():
    built = build_script(load_script("s", {"inputs.level": 9}))
    assert spawn(built, properties={"gain": 5}).tick(level=3)["scaled"] == 15
    assert spawn(built).tick()["scaled"] == 0


def test_names_and_channel_numbers_can_be_mixed(tmp_path):
    main = (
        "function onTick() sum = input.getNumber(1) + input.getNumber(3) + input.getNumber(9) end"
    )
    scale_project(tmp_path, main=main)
    controller = spawn("coarse", readable=True)
    controller.sandbox.tick({1: 100, 9: 20})
    controller.tick(5, bank=(0, 3))
    assert (controller.sandbox.variable("sum"), controller.sandbox.ticks) == (123, 6)


def test_mistakes_in_a_test_are_named():
    assert failure(spawn("s").tick, levle=1).hint == "did you mean 'level'?"
    assert failure(spawn("s").tick, level="1").message == "level takes a number, not '1'"
    assert failure(spawn, "s", properties={"Gain": 1}).hint == "did you mean 'gain'?"
    assert "overrides" in failure(spawn, load_script("s"), {"gain": 1}).message


def test_building_fails_on_lint_errors_unless_told_not_to(tmp_path):
    scale_project(tmp_path, main=MAIN + "function onDraw() print(1) end")
    assert "main.lua:9" in str(failure(build_script, "s"))
    assert spawn(build_script("s", lint=False)).tick(level=3)["scaled"] == 6


def test_text_is_minified_as_a_file_would_be():
    lua = "-- 誘導\nfunction onTick()\n  output.setNumber(1, 2)\nend\n"
    assert minify_text("\ufeff" + lua.replace("\n", "\r\n")).text == minify_text(lua).text
    assert at(failure(minify_text, "\nx = = 1")) == ("script", 2)
