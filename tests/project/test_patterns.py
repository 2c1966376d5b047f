import os
from pathlib import Path

import pytest

from stormgen.project.project import Project
from stormgen.project.script import Script
from stormgen.sandbox import Sandbox
from tests.projects import at, failure, write

TICK = "function onTick() end"
ALL = '[scripts.all]\nsource = "src/**/*.lua"\n'


def project(root, settings, files):
    write(root, {"stormgen.toml": settings, **files})
    return Project(root)


def scripts(*names):
    return dict.fromkeys(names, TICK)


def test_files_of_one_name_get_outputs_that_mirror_their_folders(tmp_path):
    files = scripts("src/a/main.lua", "src/船 [1]/main.lua", "src/v4.1.LUA", "other/main.lua")
    found = project(tmp_path, ALL, files)
    assert found.names == ("v4.1", "a/main", "船 [1]/main")
    assert found.out_path("a/main") == tmp_path / "out/a/main.lua"
    assert [script.name for script in found.scripts()] == [*found.names]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("src/*.lua", ("a",)),
        ("SRC\\*.LUA", ("a",)),
        ("src/*/?.lua", ("x/b",)),
        ("./src/**", ("a", "x/b", "x/long", "x/y/c")),
        ("*.lua", ("top",)),
        ("**/y/*.lua", ("src/x/y/c",)),
    ],
)
def test_what_a_pattern_describes(tmp_path, pattern, names):
    files = scripts("top.lua", "src/a.lua", "src/x/b.lua", "src/x/long.lua", "src/x/y/c.lua")
    assert project(tmp_path, f"scripts.all.source = '{pattern}'", files).names == names


@pytest.mark.parametrize("template", ["exclude = [{}]\n" + ALL, ALL + "exclude = [{}]"])
@pytest.mark.parametrize(
    ("exclusion", "names"),
    [
        ("old", ("a", "a.min")),
        ("src/OLD/", ("a", "a.min", "x/old/c")),
        ("src\\old\\*.lua", ("a", "a.min", "x/old/c")),
        ("*.min.lua", ("a", "old/b", "x/old/c")),
        ("./src/a.lua", ("a.min", "old/b", "x/old/c")),
        ("**/x/**", ("a", "a.min", "old/b")),
        ("boat", ("a", "a.min", "old/b", "x/old/c")),  # the project's own folder is not below it
    ],
)
def test_exclusions(tmp_path, template, exclusion, names):
    files = scripts("src/a.lua", "src/a.min.lua", "src/old/b.lua", "src/x/old/c.lua")
    found = project(tmp_path / "boat", template.format(f"'{exclusion}'"), files)
    assert sorted(found.names) == [*names]


def test_built_hidden_and_other_projects_files_are_passed_over(tmp_path):
    folders = ("out", "a/_build/libs", "a/Out/release", ".git", "node_modules", "sub", "kit")
    files = scripts("a/main.lua", "a/._main.lua", *(f"{each}/main.lua" for each in folders))
    files |= {"sub/stormgen.toml": "", "kit/template.toml": ""}
    assert project(tmp_path, "scripts.all.source = '**/*.lua'", files).names == ("a/main",)


@pytest.mark.parametrize(
    ("text", "is_script"),
    [
        ("function onDraw() end", True),
        ("d={}function onTick()end", True),
        ("i=0function onTick()end", True),
        ("onTick = function() end", True),
        ("onTick, other = f, g", True),
        ("_ENV['onTick'] = f", True),
        ("function ontick() end", True),  # to be told of its spelling
        ("function onTick( end", True),
        ("function onTick() end".encode("utf-16"), True),
        ("-- function onTick() end", False),
        ("function Button.onTick() end function Button:onDraw() end", False),
        ("function touch_onTick() end my_onDraw = 1 self.onDraw = f", False),
        ("Button = { size = 1, onDraw = function() end }", False),
        ("---@section __LB_SIMULATOR_ONLY__\nfunction onTick() end\n---@endsection", False),
        ("function onTick(game_ticks) server.announce('a', 'b') end", False),
    ],
)
def test_what_counts_as_a_script(tmp_path, text, is_script):
    assert project(tmp_path, ALL, {"src/a.lua": text}).names == (("a",) if is_script else ())


def test_a_file_that_is_merely_required_is_no_script(tmp_path):
    files = {
        "src/draw.lua": "function onDraw() end",
        "src/hud.lua": f'require("draw") {TICK}',
        "src/engine.lua": TICK,
        "src/left.lua": 'side = 1 require("engine")',
        "src/gauge.lua": TICK,
        "src/test_gauge.lua": 'require("gauge") onTick() print("ok")',
    }
    assert project(tmp_path, ALL, files).names == ("gauge", "hud", "left")
    listed = project(tmp_path, ALL + "[scripts.engine]", {})
    assert listed.names == ("gauge", "hud", "left", "engine")


def test_a_table_for_one_script_refines_the_patterns(tmp_path):
    settings = (
        f'{ALL}budget = 900\nproperties = {{ a = 1 }}\n[scripts."x/b"]\nproperties = {{ b = 2 }}\n'
        '[scripts.hud]\nsource = "src/x/c.lua"\nbudget = 50'
    )
    found = project(tmp_path, settings, scripts("src/a.lua", "src/x/b.lua", "src/x/c.lua"))
    assert [(each.name, each.budget, each.properties) for each in found.scripts()] == [
        ("a", 900, {"a": 1}),
        ("x/b", 900, {"a": 1, "b": 2}),
        ("hud", 50, {"a": 1}),
    ]
    assert [found.place(name, "budget").line for name in found.names] == [3, 3, 9]
    assert found.script(tmp_path / "src/x/b.lua").name == found.script("X\\B").name == "x/b"
    assert found.members("all") == [*found.names]


def test_a_patterns_parameter_need_not_be_in_each_script(tmp_path):
    files = {"src/a.lua": f'x = "$$gain" {TICK}', "src/b.lua": TICK}
    found = project(tmp_path, ALL + "params.gain = 2", files)
    assert [Sandbox(each.source).variable("x") for each in found.scripts()] == [2, None]
    assert found.scripts({"gain": 3})[0].params == {"gain": 3}
    assert "no parameter" in failure(found.scripts, {"gian": 3}).message


def test_two_patterns_are_mirrored_from_the_folder_that_holds_both(tmp_path):
    settings = "scripts.a.source = 'lua/air/*.lua'\nscripts.b.source = 'lua/sea/*.lua'"
    files = scripts("lua/air/main.lua", "lua/sea/main.lua")
    assert project(tmp_path, settings, files).names == ("air/main", "sea/main")


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        (ALL + "[scripts.b]", 3, "no pattern takes in"),
        (ALL + "[scripts.a]\ntemplate = 'pid'", 3, "would both be built into out/a.lua"),
        (ALL + "into = { file = 'Boat.xml' }", 3, "cannot share a block"),
        ("[scripts.a]\nsource = 'src/a.lua'\nexclude = ['b']", 3, "only a pattern"),
        (ALL + 'exclude = ["src\\test"]', 3, "write paths with /"),
        ("\n[scripts.all]\nsource = 'scr/*.lua'", 2, "no scripts"),
        ("[scripts.a]\nsource = 'src'", 2, 'source = "src/**/*.lua"'),
        (ALL + "screen = '4x4'", 3, "no monitor of the size"),
        ("[rules]\nnan-ouptut = 'off'\n" + ALL, 2, "did you mean 'nan-output'?"),
        (ALL + "rules = { nan-output = 'warn' }", 3, "did you mean 'warning'?"),
    ],
)
def test_a_mistake_is_reported_at_its_line(tmp_path, settings, line, words):
    error = failure(lambda: project(tmp_path, settings, scripts("src/a.lua")).scripts())
    assert at(error) == ("stormgen.toml", line)
    assert words in str(error)


def test_a_scripts_severities_refine_the_projects(tmp_path):
    settings = f"[rules]\nnan-output = 'warning'\nleft-out = 'off'\n{ALL}rules.nan-output = 'off'"
    script = project(tmp_path, settings, scripts("src/a.lua")).script("a")
    assert script.severities == {"nan-output": "off", "left-out": "off"}


def test_bindings_are_known_without_reading_a_script(tmp_path):
    settings = (
        "[scripts.a]\nsource = 'gone.lua'\ninto = { file = 'saves\\Boat.xml', blocks = ['R#1'] }\n"
        "[scripts.b]\ntemplate = 'pid'\n[[scripts.b.into]]\nfile = 'A.xml'\n"
        "[[scripts.b.into]]\nfile = 'B.xml'\n[scripts.c]\ntemplate = 'pid'"
    )
    found = project(tmp_path, settings, {})
    assert {
        name: [(Path(os.path.relpath(e.file, tmp_path)), e.blocks, e.place.line) for e in bound]
        for name, bound in found.bindings.items()
    } == {
        "a": [(Path("saves/Boat.xml"), ("R#1",), 3)],
        "b": [(Path("A.xml"), (), 6), (Path("B.xml"), (), 8)],
    }
    assert found.script("b").into == found.bindings["b"]


def test_a_script_without_a_file():
    script = Script.of(b"\r\nx = property.getNumber('Gain')", "Boat.xml[R#1]", {"Gain": 2})
    assert Sandbox(script.source, script.properties).variable("x") == 2
    assert str(script.source.place(2)) == "Boat.xml[R#1]:2"
