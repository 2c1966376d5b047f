import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen import optimize
from stormgen.base import clipboard
from stormgen.cli import cli
from stormgen.sandbox import Sandbox

SCRIPT = """\
function onTick()
  local level = input.getNumber(1)
  if level > 100 then output.setBool(1, true) end
  output.setNumber(1, level * 2)
end
"""
TEXTS = "".join(f'screen.drawText(0, 0, "{hash((n, 1)):x}{hash((n, 2)):x}")\n' for n in range(300))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"hud.lua": SCRIPT})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def minify(*arguments):
    return CliRunner().invoke(cli, ["minify", *arguments], catch_exceptions=False)


def first_output(result):
    assert result.exit_code == 0, result.stderr
    return Sandbox(result.stdout_bytes).tick([4]).numbers[0]


def test_standard_output_is_exactly_the_script_and_so_is_a_file():
    result = minify("hud.lua")
    assert first_output(result) == 8
    assert result.stdout_bytes.endswith(b"end")
    assert result.stderr.startswith(f"hud.lua: {len(result.stdout_bytes)} of 8,192 characters")
    assert "reached 100% of its lines" in result.stderr
    assert minify("hud.lua", "-o", "出力 1/hud.lua").stdout == ""
    assert Path("出力 1/hud.lua").read_bytes() == result.stdout_bytes


def test_a_process_translates_no_line_ends_and_imports_nothing_heavy():
    code = (
        "import sys; from stormgen.cli import main\n"
        "sys.stdout.reconfigure(newline='\\r\\n', encoding='cp932')\n"
        "try: main()\n"
        "finally: print('imported', *sys.modules, file=sys.stderr)"
    )
    process = subprocess.run([sys.executable, "-c", code, "minify", "hud.lua"], capture_output=True)
    assert process.stdout == minify("hud.lua").stdout_bytes
    imported = process.stderr.decode().partition("imported")[2].split()
    assert "stormgen.jobs.minify" in imported
    assert not {"jinja2", "numpy", "rich", "msgspec", "tomllib"} & set(imported)


@pytest.mark.parametrize("output", ["main.lua", "./MAIN.lua", "hud.lua", "stormgen.toml", "b.lua"])
def test_no_source_is_overwritten(output):
    files = {"main.lua": 'require("hud")', "b.lua": "", "stormgen.toml": "scripts.b.source='b.lua'"}
    write(files)
    result = minify("main.lua", "-o", output)
    assert result.exit_code == 1
    assert "would overwrite a source" in result.stderr
    for name, text in {**files, "hud.lua": SCRIPT}.items():
        assert Path(name).read_bytes() == text.encode()


def test_set_fills_placeholders_and_a_misspelt_one_is_refused():
    write({"gain.lua": SCRIPT.replace("* 2", '* "$$gain"')})
    assert first_output(minify("gain.lua", "--set", "gain=-1.5")) == -6
    assert "gain.lua:4: the placeholder" in minify("gain.lua").stderr
    result = minify("gain.lua", "--set", "gain=1", "--set", "gian=2")
    assert result.exit_code == 1
    assert "did you mean 'gain'" in result.stderr


def test_a_projects_script_takes_its_params_and_library_paths_from_any_folder():
    settings = 'library_paths = ["../shared"]\n[scripts.a]\nsource = "src/a.lua"\nparams.gain = 3'
    write(
        {
            "boat/stormgen.toml": settings,
            "boat/src/a.lua": 'require("scaled")',
            "shared/scaled.lua": SCRIPT.replace("* 2", '* "$$gain"'),
        }
    )
    assert first_output(minify("boat/src/a.lua")) == 12
    assert first_output(minify("boat/src/a.lua", "--set", "gain=5")) == 20


def test_lint_findings_only_warn():
    write({"loud.lua": SCRIPT.replace("output.setBool", "print")})
    result = minify("loud.lua")
    assert first_output(result) == 8
    assert result.stderr.startswith("loud.lua:3: warning:")


def test_a_loop_that_is_endless_on_some_inputs_only_warns():
    write({"loop.lua": SCRIPT.replace("output.setBool(1, true)", "while true do end")})
    result = minify("loop.lua")
    assert first_output(result) == 8
    assert result.stderr.startswith("loop.lua:3: warning: with some inputs")


def test_a_pass_that_was_left_out_is_named(monkeypatch):
    def faulty(text, skip):
        return optimize.Optimized(SCRIPT if skip else SCRIPT.replace("2", "3"), (), (), ())

    monkeypatch.setattr(optimize, "optimize", faulty)
    monkeypatch.setattr(optimize, "PASS_NAMES", ("fold",))
    result = minify("hud.lua")
    assert first_output(result) == 8
    assert "warning: left out fold, because the result differed" in result.stderr


def test_copy(monkeypatch):
    copied = []
    monkeypatch.setattr(clipboard, "copy", copied.append)
    assert [minify("hud.lua", "--copy").stdout] == copied


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 1\nif x = 2 then end", ["bad.lua:2:", "\n    if x = 2 then end\n         ^\n"]),
        ("function onTick() while true do end end", ["bad.lua:1:"]),
        ('<?xml version="1.0"?><vehicle/>', ["not Lua", "stormgen extract"]),
        ("x = " + "(" * 300 + "1" + ")" * 300, ["nested too deeply"]),
        (
            f"{SCRIPT}function onDraw()\n{TEXTS}end",
            ["characters over the game's limit", "largest functions:", "onDraw (bad.lua:6)"],
        ),
    ],
    ids=["syntax", "runaway", "saved file", "nesting", "too large"],
)
def test_a_fault_exits_1_and_leaves_the_earlier_output(text, expected):
    write({"bad.lua": text, "out.lua": "earlier"})
    result = minify("bad.lua", "-o", "out.lua")
    assert (result.exit_code, result.stdout) == (1, "")
    assert [part for part in expected if part not in result.stderr] == []
    assert Path("out.lua").read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["missing.lua"], 1, "missing.lua: cannot read this file"),
        (["guidance"], 1, "`stormgen build guidance` builds it"),
        ([], 2, "or pipe a script in"),
        (["hud.lua", "-o", "."], 2, "is a folder"),
        ([".", "-o", "-"], 2, "take one script"),
        (["hud.lua", "-o", "hud.lua/out.lua"], 1, "cannot write this file"),
        (["hud.lua", "-o", "boat.xml"], 2, "stormgen inject"),
        (["hud.lua", "-o", ""], 2, "needs a file name"),
    ],
)
def test_wrong_paths(arguments, code, cause):
    result = minify(*arguments)
    assert result.exit_code == code
    assert cause in result.stderr


@pytest.mark.parametrize("level", ["warning", "off"])
def test_a_warning_of_the_comparison_can_be_switched_off(level):
    failing = "x = property.getText('a').b.c function onTick() output.setNumber(1, x) end"
    write({"hud.lua": failing, "stormgen.toml": f'[rules]\nnot-compared = "{level}"'})
    assert ("nothing was compared, because" in minify("hud.lua").stderr) == (level != "off")
