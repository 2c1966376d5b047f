import re
import shutil

import pytest

from stormgen.jobs.build import verification_runs
from stormgen.linker.library import BUILT_IN
from stormgen.project.project import Project
from stormgen.verify.reference import MismatchError, compare_with_reference
from stormgen.verify.seeded import seeded_runs
from tests.projects import MAIN, MANIFEST, REFERENCE, at, failure, scale_project


def verify(project, name="s", **overrides):
    script = project.script(name, overrides)
    return compare_with_reference(script, verification_runs(script))


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "inputs = { level = 9 }\noutputs = { scaled = 32, lit = 4 }",
        "inputs = { level = { inverted = true } }",
        "outputs = { scaled = { inverted = true } }",
        'tunable = ["gain"]\nparams = { gain = 0.1, mode = "stepped" }',
    ],
)
def test_a_faithful_script_passes_however_it_is_wired(tmp_path, settings):
    agreement = verify(scale_project(tmp_path, settings))
    assert agreement.ticks > 400
    assert agreement.worst < 1e-7  # float32 rounding, at the most


def test_a_mismatch_names_the_tick_the_channel_and_both_values(tmp_path):
    main = "n = 0\n" + MAIN.replace("level * ${gain}", "(n == 3 and 5 or level) * ${gain}")
    main = main.replace("onTick()", "onTick() n = n + 1")
    error = failure(verify, scale_project(tmp_path, "outputs = { scaled = 7 }", main))
    assert isinstance(error, MismatchError)
    assert error.message == (
        "s differs from its reference on tick 3 of inputs at rest: on number channel 7 (scaled) "
        "the script gives 10 and the reference 0\n    inputs: level=0"
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("level * ${gain}", "-level * ${gain}", "number channel 1 (scaled)"),
        ("level * ${gain}", "level * 1.001 * ${gain}", "number channel 1 (scaled)"),
        ("${inputs.level})", "${inputs.level} + 1)", "channel 1"),
        ("level > 0", "level >= 0", "boolean channel 1 (lit) the script gives true"),
        ("end\n", "output.setNumber(5, level) end\n", "channel 5 (no signal is declared here)"),
        ("level * ${gain}", "level * level / level * ${gain}", "outputs nan on number channel 1"),
    ],
)
def test_a_mistake_in_the_lua_is_caught(tmp_path, old, new, words):
    assert words in failure(verify, scale_project(tmp_path, main=MAIN.replace(old, new))).message


def test_a_template_that_ignores_inversion_is_told_so(tmp_path):
    main = MAIN.replace(" * ${outputs.scaled.sign}", "")
    project = scale_project(tmp_path, "outputs = { scaled = { inverted = true } }", main)
    error = failure(project.script, "s")
    assert (at(error), "${outputs.scaled.sign}" in error.hint) == (("stormgen.toml", 3), True)


def test_a_sign_that_is_read_and_misapplied_is_a_mismatch(tmp_path):
    main = MAIN.replace("${outputs.scaled.sign}", "${outputs.scaled.sign} ^ 2")
    project = scale_project(tmp_path, "outputs = { scaled = { inverted = true } }", main)
    assert "scaled is inverted" in failure(verify, project).hint


def test_without_a_reference_outputs_must_still_be_finite(tmp_path):
    manifest = re.sub("reference = .*", "", MANIFEST)
    assert verify(scale_project(tmp_path, manifest=manifest)) is None
    project = scale_project(tmp_path, "", MAIN.replace("level * ${gain}", "1 / level"), manifest)
    assert "outputs inf" in failure(verify, project).message


def test_an_output_that_the_reference_omits_holds(tmp_path):
    main = MAIN.replace("    output.setNumber", "if level <= 0 then return end output.setNumber")
    reference = REFERENCE.replace("level > 0}", "level > 0} if level > 0 else {}")
    assert verify(scale_project(tmp_path, main=main, reference=reference))


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ('inputs["level"]', '1 / inputs["level"]', ("reference.py", 7), "ZeroDivisionError"),
        ("self.params = params", "self.params = = 1", ("reference.py", 3), "SyntaxError"),
        ("self.params = params", "raise SystemExit", ("reference.py", 3), "SystemExit"),
        ('"scaled"', '"scaeld"', ("reference.py", 0), "did you mean 'scaled'?"),
        ("return ", "", ("reference.py", 0), "returned None"),
        ('level * params["gain"]', "None", ("reference.py", 0), "takes a number"),
        ('level * params["gain"]', 'float("nan")', ("main.lua", 0), "the reference nan"),
        ('level * params["gain"]', 'float("inf")', ("main.lua", 0), "the reference inf"),
        ('inputs["level"]', 'inputs["levle"]', ("reference.py", 7), "did you mean 'level'?"),
        ('inputs["level"]', 'inputs["bank"]', ("reference.py", 7), "only when mode == 'stepped'"),
        ("params = self.params", "while True: level = 1", ("reference.py", 6), "never ends"),
        ("params = self.params", "while True: pass", ("reference.py", 6), "never ends"),
        ("params = self.params", "for _ in iter(int, 1): pass", ("reference.py", 6), "never ends"),
        ("params = self.params", "any(x for x in iter(int, 1))", ("reference.py", 6), "never ends"),
        ("class Scale", "import beside\nclass Scale", ("reference.py", 1), "is one file"),
        ("class Scale", "class Scaler", ("template.toml", 2), "did you mean 'Scaler'?"),
    ],
)
def test_a_fault_in_the_reference_is_reported(tmp_path, old, new, place, words):
    error = failure(verify, scale_project(tmp_path, reference=REFERENCE.replace(old, new)))
    assert at(error) == place
    assert words in str(error)


def test_the_rounds_of_a_reference_are_counted_for_each_call_alone(tmp_path):
    busy = REFERENCE.replace("params = self.params", "params, _ = self.params, [0 for _ in L]")
    assert verify(scale_project(tmp_path, reference=f"L = range(7000)\n{busy}")).ticks == 460


def test_a_reference_named_without_its_suffix_is_explained(tmp_path):
    project = scale_project(tmp_path, manifest=MANIFEST.replace("reference.py:", "reference:"))
    assert "reference.py:" in failure(verify, project).hint


def test_tunable_parameters_are_verified_away_from_their_defaults(tmp_path):
    """At a gain of 0 the sign cannot show, but the player can turn the gain up."""
    settings = "params = { gain = 0, lamp = false }"
    main = MAIN.replace("level * ${gain}", "-level * ${gain}")
    assert verify(scale_project(tmp_path, settings, main))
    project = scale_project(tmp_path, f'{settings}\ntunable = ["gain"]', main)
    assert "of small inputs, with gain = 0.113:" in failure(verify, project).message


def test_tunable_parameters_are_changed_only_within_their_ranges_and_rules(tmp_path):
    reference = REFERENCE.replace("self.params = ", 'assert params["gain"] <= 10; self.params = ')
    at_most = 'params = { gain = 10 }\ntunable = ["gain"]'
    assert verify(scale_project(tmp_path, at_most, reference=reference)).ticks == 2 * 460
    ruled_out = 'params = { gain = 0, lamp = false }\ntunable = ["lamp"]'
    assert verify(scale_project(tmp_path, ruled_out)).ticks == 460


def test_verifying_leaves_no_file_behind(tmp_path):
    project = scale_project(tmp_path)
    before = set(tmp_path.rglob("*"))
    verify(project)
    assert set(tmp_path.rglob("*")) == before


def test_the_seeded_inputs_repeat(tmp_path):
    wiring = scale_project(tmp_path).script("s").wiring
    assert seeded_runs(wiring) == seeded_runs(wiring)


def test_a_fault_that_shows_only_in_flight_is_caught_there(tmp_path):
    """The copy misbehaves only near the target, where seeded inputs never come."""
    shutil.copytree(BUILT_IN / "guidance", tmp_path / "templates/guidance")
    with (tmp_path / "templates/guidance/main.lua").open("a", encoding="utf-8") as main:
        main.write(
            "\nlocal steer = onTick\nfunction onTick() steer()\n"
            "function gap(n) return math.abs(input.getNumber(n) - input.getNumber(n + 6)) end\n"
            "if input.getNumber(2) > 150 and gap(1) + gap(2) + gap(3) < 40 then\n"
            "output.setNumber(1, 77) end end"
        )
    message = failure(verify, Project(tmp_path), "true-pn").message
    assert "closed-loop run" in message
    assert "the script gives 77" in message
