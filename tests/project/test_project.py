import json

import pytest

from stormgen.jobs.build import load_target
from stormgen.project.lookup import Target
from stormgen.project.project import Project, load_project
from stormgen.sandbox import Sandbox
from tests.projects import MANIFEST, at, failure, scale_project, write

CLEAN = '# 誘導\n[scripts.hud]\nsource = "src/hud.lua"\nbudget = 500\nparams = { size = 3 }\n'
HUD = {"src/hud.lua": 'size = "$$size"'}


def load(root, text):
    write(root, {"stormgen.toml": text, **HUD})
    return Project(root)


def build(root, settings):
    return load_target(Target(scale_project(root, settings), "s"))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp932"),
        CLEAN.replace("誘導", "größe").encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('"src/hud.lua"', "'src\\hud.lua'"),
        CLEAN.replace("src/", "src\\\\").rstrip(),
    ],
)
def test_the_file_as_windows_editors_save_it(tmp_path, saved):
    script = load(tmp_path / "私の project", saved).script("hud")
    assert (script.budget, Sandbox(script.source).variable("size")) == (500, 3)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("budgte = 5", "did you mean 'budget'?"),
        ("Budget = 5", "did you mean 'budget'?"),
        ('budget = "2500"', "write 2500 without quotes"),
        ("properties = { a = nan }", "give a number"),
        ("```", "Markdown"),
        ("budget = 9000", "give 1 to 8192"),
        ("budget = 2,500", "write numbers like"),
        ("hit_rate = 95", "such as 0.95"),
        ("hit_rate = 95%", "write numbers like"),
        ("hit_rate = .95", "write numbers like"),
        ('tunable = "gain"', "write a list"),
        ("airframe = slow", "put text in quotes"),
        ("airframe = “slow”", "straight quotes"),
        ("budget\u3000= 5", "wide"),
        ("params = { lamp = True }", "lower case"),
        ("params = {\n  gain = 1\n}", "on one line"),
        ("-- a comment", "start a comment with #"),
        ('template = "pid"', "only once"),
        ("[scripts.s]", "only once"),
        ('plant = "airfame"', "did you mean 'airframe'?"),
        ("gain = 4", "goes in params"),
        ("[script.t]", "did you mean 'scripts'?"),
        ("[scripts.t]", "either a template or a source"),
        ("[scripts.S]", "one file on Windows"),
        ("[airframes]\nslow = { top_sped = 1 }", None),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_fix(tmp_path, line, words):
    error = failure(build, tmp_path, line + "\n# the end")
    assert at(error) == ("stormgen.toml", 3 if words else 4)
    assert (words or "did you mean 'top_speed'?") in str(error)


def test_a_value_out_of_its_range_is_reported_at_its_own_line(tmp_path):
    error = failure(build, tmp_path, "[airframes.slow]\ntop_speed = -1")
    assert (at(error), "top_speed must be from" in error.message) == (("stormgen.toml", 4), True)


@pytest.mark.parametrize("path", ["src\\hud.lua", "src\\test.lua", "C:\\Users\\hud.lua"])
def test_backslashes_in_double_quotes_are_explained(tmp_path, path):
    error = failure(lambda: load(tmp_path, CLEAN.replace("src/hud.lua", path)).script("hud"))
    assert (at(error), error.hint) == (("stormgen.toml", 3), "write paths with / instead of \\")


@pytest.mark.parametrize(
    "name", ["../x", "..\\x", "/x", "C:x", "..", "", "a.", "a ", "CON", "nul.x", "Com1", "x" * 300]
)
def test_a_name_that_is_no_safe_file_name_is_refused(tmp_path, name):
    error = failure(load, tmp_path, f'\n[scripts.{json.dumps(name)}]\ntemplate = "pid"')
    assert at(error) == ("stormgen.toml", 2)
    assert "cannot name a script" in error.message


@pytest.mark.parametrize("name", ["誘導 1", "console", "v1.2"])
def test_an_unusual_name_is_fine(tmp_path, name):
    project = load(tmp_path, f'[scripts."{name}"]\ntemplate = "pid"')
    assert project.out_path(project.script(name).name) == tmp_path / "out" / f"{name}.lua"


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n\x1a\n\0\0\xff", "x = " + "[" * 5000, "x = " + "9" * 5000, "#" * 10**6],
    ids=["image", "nested", "long number", "huge"],
)
def test_a_file_that_is_no_project_is_refused(tmp_path, content):
    assert at(failure(load, tmp_path, content))[0] == "stormgen.toml"


@pytest.mark.parametrize(
    ("value", "line"),
    [
        (".a" * 50_000 + " = 1", 3),
        (" . 'a' . \"b\"" * 5_000 + " = 1", 3),
        ((" = { a" + ".a" * 20) * 50 + " = 1" + " }" * 50, 0),
        (" = " + "[" * 5_000 + "]" * 5_000, 0),
    ],
    ids=["key", "quoted key", "tables", "lists"],
)
def test_nesting_past_the_limit_is_refused(tmp_path, value, line):
    error = failure(load, tmp_path, f'[scripts.a]\ntemplate = "pid"\ninputs.process{value}')
    assert at(error) == ("stormgen.toml", line)
    assert "nested over 30 deep" in error.message


def test_lines_are_counted_through_values_that_span_several(tmp_path):
    paths = "".join(f'  "lib{number}",\n' for number in range(3000))
    text = f"library_paths = [\n{paths}]\n[scripts.a]\nsource = '''\nbudget = 0\n'''\nbudget = 0"
    assert at(failure(load, tmp_path, text)) == ("stormgen.toml", 3007)


def test_the_project_is_found_from_a_folder_inside_it(tmp_path):
    load(tmp_path, CLEAN)
    assert load_project(tmp_path / "src").root == tmp_path


def test_with_no_project_file_the_script_is_guidance(tmp_path):
    assert [script.name for script in Project(tmp_path).scripts()] == ["guidance"]


def test_a_project_file_with_no_scripts_says_so(tmp_path):
    assert "no scripts" in failure(load(tmp_path, "").scripts).message


def test_a_script_of_the_project_comes_before_a_template(tmp_path):
    assert load(tmp_path, CLEAN.replace("scripts.hud", "scripts.pid")).script("PID").budget == 500


def test_a_file_has_the_settings_of_its_script(tmp_path):
    assert load(tmp_path, CLEAN).script(tmp_path / "src/hud.lua").budget == 500
    main = tmp_path / "templates/scale/main.lua"
    assert scale_project(tmp_path).script(main).template.name == "scale"


def test_unknown_names_get_a_suggestion(tmp_path):
    assert failure(Project(tmp_path).script, "truepn").hint == "did you mean 'true-pn'?"
    error = failure(load(tmp_path, '[scripts.a]\ntemplate = "guidence"').script, "a")
    assert (at(error), error.hint) == (("stormgen.toml", 2), "did you mean 'guidance'?")


def test_a_missing_source_is_reported_where_it_is_named(tmp_path):
    error = failure(load(tmp_path, CLEAN.replace("hud.lua", "gone.lua")).script, "hud")
    assert at(error) == ("stormgen.toml", 3)


def test_a_projects_template_hides_the_built_in_one(tmp_path):
    write(tmp_path, {"templates/pid/template.toml": MANIFEST, "templates/pid/main.lua": "x = 1"})
    assert Project(tmp_path).script("pid").source.text == b"x = 1"


def test_library_paths_serve_require(tmp_path):
    project = load(tmp_path, 'library_paths = ["shared/lua"]')
    write(tmp_path, {"shared/lua/kit.lua": "x = 7", "src/a.lua": 'require("kit")'})
    assert Sandbox(project.script(tmp_path / "src/a.lua").source).variable("x") == 7


def test_an_override_changes_the_scripts_that_have_it(tmp_path):
    project = load(tmp_path, CLEAN + '[scripts.loop]\ntemplate = "pid"')
    hud, loop = project.scripts({"kp": 7, "size": 9})
    assert (hud.params, loop.params["kp"]) == ({"size": 9}, 7)
    assert failure(project.scripts, {"max_ouptut": 1}).hint == "did you mean 'max_output'?"


def test_the_repository_builds_every_built_in_template_and_preset(pytestconfig):
    project = Project(pytestconfig.rootpath)
    assert sorted(project.names) == sorted(project.catalog.names())


def test_a_source_is_found_in_any_letter_case_as_on_windows(tmp_path):
    project = load(tmp_path / "[old]", CLEAN.replace("src/hud", "SRC/Hud"))
    assert Sandbox(project.script("hud").source).variable("size") == 3


@pytest.mark.parametrize("name", ["..\\x", "C:x", "con"])
def test_a_preset_cannot_name_a_file_outside_out(tmp_path, name):
    project = scale_project(tmp_path, manifest=f"{MANIFEST}[presets.'{name}']")
    error = failure(project.script, "s")
    assert at(error) == ("template.toml", MANIFEST.count("\n") + 1)
    assert "cannot name a script" in error.message


def test_a_templates_folder_names_it(tmp_path):
    assert scale_project(tmp_path).script(tmp_path / "templates/scale").template.name == "scale"


def test_a_template_without_a_manifest_is_told_so(tmp_path):
    write(tmp_path, {"templates/hold/main.lua": ""})
    assert "add templates/hold/template.toml" in failure(Project(tmp_path).script, "hold").hint


def test_a_signal_set_as_a_parameter_is_pointed_to_its_key(tmp_path):
    assert "'outputs.yaw'" in failure(Project(tmp_path).script, "guidance", {"yaw": 2}).hint
    error = failure(Project(tmp_path).script, "guidance", {"yaw.inverted": True})
    assert "outputs.yaw.inverted" in error.hint


def test_a_file_named_without_its_suffix_is_suggested(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"hud.lua": ""})
    assert failure(Project(tmp_path).script, "hud").hint == "did you mean 'hud.lua'?"


def test_a_project_file_that_notepad_saved_as_txt_is_not_passed_over(tmp_path):
    write(tmp_path, {"stormgen.toml.txt": CLEAN})
    assert "rename it to stormgen.toml" in failure(Project, tmp_path).hint


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[scripts]]\ntemplate = 'pid'", "single brackets"),
        ("[scripts.a]\nsource = 'a.lua'\n[[scripts.a.pid_blocks]]", "lacks the key 'setpoint'"),
        ("MZ\1\2\3\0", "not a text file"),
        ("[scripts.a]\nbudgte = '''\n" + "a = 1\n" * 3000 + "'''", "did you mean 'budget'?"),
    ],
    ids=["list", "missing key", "binary", "long value"],
)
def test_a_file_of_the_wrong_shape_is_explained(tmp_path, text, words):
    assert words in str(failure(load, tmp_path, text))
