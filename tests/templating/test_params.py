import pytest

from stormgen.base.connections import Property
from stormgen.sandbox import Sandbox
from stormgen.templating.params import rule_notes
from tests.projects import MAIN, MANIFEST, at, failure, scale_project


def test_settings_beat_the_preset_which_beats_the_defaults(tmp_path):
    script = scale_project(tmp_path).script("coarse", {"gain": 5})
    assert script.name == "coarse"
    assert script.params == {"gain": 5, "steps": 2, "mode": "stepped", "lamp": True}


def test_a_choice_may_be_in_any_letter_case(tmp_path):
    assert scale_project(tmp_path).script("s", {"mode": "Stepped"}).params["mode"] == "stepped"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("gian = 1", "did you mean 'gain'?"),
        ("gain = 11", "from -10 to 10 1/m, not 11"),
        ("gain = nan", "not nan"),
        ("gain = true", "not true"),
        ('gain = "4"', "no quotes"),
        ("gain = [1]", "got a list"),
        ("steps = 1.5", "a whole number"),
        ("steps = inf", "a whole number"),
        ("lamp = 1", "true or false"),
        ('mode = "steped"', "did you mean 'stepped'?"),
        ("gain = 0", "a lamp needs a gain"),
    ],
)
def test_a_bad_value_is_refused_at_its_line(tmp_path, setting, words):
    error = failure(lambda: scale_project(tmp_path, f"[scripts.s.params]\n{setting}").script("s"))
    assert at(error) == ("stormgen.toml", 4)
    assert words in str(error)


def test_a_bad_override_is_blamed_on_the_option(tmp_path):
    project = scale_project(tmp_path, "params = { gain = 1 }")
    assert str(failure(project.script, "s", {"gain": 99})).startswith("--set gain: gain must be")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("default = 2", "default = 20", "not 20"),
        ('unit = "1/m"', 'units = "1/m"', "did you mean 'unit'?"),
        ('type = "integer"', 'type = "intger"', "did you mean 'integer'?"),
        ('when = "gain == 0 and lamp"', 'when = "gain == 0 or lmap"', "did you mean 'lamp'?"),
        ('when = "gain == 0 and lamp"', 'when = "gain =="', "unexpected"),
        ("[params.lamp]", "[params.inputs]", "cannot name a parameter"),
    ],
)
def test_a_fault_in_the_manifest_is_reported_there(tmp_path, old, new, words):
    error = failure(scale_project(tmp_path, manifest=MANIFEST.replace(old, new)).script, "s")
    assert at(error) == ("template.toml", MANIFEST.splitlines().index(old) + 1)
    assert words in str(error)


def test_a_setting_without_effect_draws_a_note(tmp_path):
    script = scale_project(tmp_path).script("s", {"steps": 5, "inputs.bank": 9})
    assert script.notes == (
        "steps has no effect unless mode == 'stepped'",
        "inputs.bank has no effect unless mode == 'stepped'",
    )


def test_tunable_parameters_are_read_from_property_blocks(tmp_path):
    manifest = MANIFEST.replace('count = "steps"', "")
    project = scale_project(tmp_path, 'tunable = ["gain", "lamp", "steps"]', manifest=manifest)
    script = project.script("s", {"mode": "stepped", "gain": 3})
    assert script.wiring.properties == (
        Property("gain", 3, "1/m"),
        Property("lamp", True),
        Property("steps", 3),
    )
    sandbox = Sandbox(script.source, {"gain": 7, "lamp": False, "steps": 1.9})
    sandbox.tick({1: 1})
    assert (sandbox.number(1), sandbox.boolean(1)) == (21, False)


def test_values_are_baked_in_unless_tunable(tmp_path):
    assert b"property" not in scale_project(tmp_path).script("s").source.text


@pytest.mark.parametrize(
    ("name", "main", "place", "words"),
    [
        ("mode", MAIN, ("stormgen.toml", 3), "selects the code"),
        ("lamp", "\n--% if lamp is true\n--% endif", ("main.lua", 2), "cannot be tunable"),
        ("gain", "x = ${gain * 2}", ("main.lua", 1), "cannot be tunable"),
        ("gain", "x = 1", ("stormgen.toml", 3), "does not read it"),
        ("gian", MAIN, ("stormgen.toml", 3), "did you mean 'gain'?"),
    ],
)
def test_what_cannot_be_tunable(tmp_path, name, main, place, words):
    error = failure(scale_project(tmp_path, f'tunable = ["{name}"]', main).script, "s")
    assert at(error) == place
    assert words in str(error)


def test_a_parameter_that_decides_the_wiring_cannot_be_tunable(tmp_path):
    manifest = MANIFEST.replace("[outputs.lit]", '[outputs.lit]\nwhen = "lamp"')
    error = failure(scale_project(tmp_path, 'tunable = ["lamp"]', manifest=manifest).script, "s")
    assert "lamp cannot be tunable" in error.message


@pytest.mark.parametrize("tunable", ["[]", '["gain"]'])
def test_a_parameter_is_not_set_as_a_property(tmp_path, tunable):
    project = scale_project(tmp_path, f"properties = {{ gain = 3 }}\ntunable = {tunable}")
    error = failure(project.script, "s")
    assert (at(error), error.message) == (("stormgen.toml", 3), "'gain' is a parameter of scale")


def test_a_rule_may_only_warn(tmp_path):
    manifest = MANIFEST.replace("error =", "note =")
    script = scale_project(tmp_path, "params = { gain = 0 }", manifest=manifest).script("s")
    assert rule_notes(script.template, script.params) == ["a lamp needs a gain"]
    assert rule_notes(script.template, script.params | {"gain": 1}) == []


@pytest.mark.parametrize("keys", ["", 'error = "a"\nnote = "b"'])
def test_a_rule_either_refuses_or_warns(tmp_path, keys):
    manifest = MANIFEST.replace('error = "a lamp needs a gain"', keys)
    assert "either" in failure(scale_project(tmp_path, manifest=manifest).script, "s").message
