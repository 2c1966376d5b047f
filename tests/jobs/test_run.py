"""`stormgen run`, as a player calls it."""

from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from stormgen import spawn
from tests.projects import write
from tests.running import as_json, stormgen
from tests.test_manual import blocks, follow

PROJECT = """
[scripts.echo]
source = "echo.lua"
screen = "2x1"
inputs.speed = 1
inputs.radar = { channel = 7, count = 2 }
inputs.armed = { channel = 3, kind = "boolean" }
outputs = { same = 1, pair = { channel = 7, count = 2 } }
properties = { Gain = 1 }
"""
ECHO = """
function onTick()
  for n = 2, 8 do output.setNumber(n, input.getNumber(n)) end
  for n = 1, 3 do output.setBool(n, input.getBool(n)) end
  output.setNumber(1, input.getNumber(1) * property.getNumber("Gain"))
end
function onDraw()
  frames = (frames or 0) + 1
  screen.setColor(51, 0, 0)
  screen.drawRectF(0, 0, frames, 1)
end
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"stormgen.toml": PROJECT, "echo.lua": ECHO})


def script(text):
    Path("a.lua").write_text(text, "utf-8")
    return "a.lua"


def columns(*arguments):
    """Each output's values over time."""
    lines = stormgen("run", *arguments, "--format", "csv").stdout.splitlines()
    return {
        name: " ".join(values) for name, *values in zip(*(x.split(",") for x in lines), strict=True)
    }


def test_inputs_go_by_name_or_channel():
    settings = [
        "Speed=0.1",
        "radar=9,-2",
        "n2=2",
        "3=3",
        "number 4=1e3",
        "b1=1",
        "2=ON",
        "armed=true",
    ]
    result = as_json("run", "echo", *(f"--input={each}" for each in settings))
    assert result["ticks"] == 60
    assert result["outputs"] == {
        "same": 0.1,
        "pair": [9, -2],
        "number 2": 2,
        "number 3": 3,
        "number 4": 1000,
        "number 5": 0,
        "number 6": 0,
        "boolean 1": True,
        "boolean 2": True,
        "boolean 3": True,
    }


def test_values_change_at_their_ticks():
    changes = "--input", "speed=2@3", "--input", "speed=1", "--property", "Gain=10@4"
    seen = columns("echo", *changes, "--input", "radar[2]=5@2", "--ticks", 5)
    assert (seen["tick"], seen["same"]) == ("1 2 3 4 5", "1 1 2 20 20")
    assert seen["pair[2]"] == "0 5 5 5 5"
    assert as_json("run", "echo", "--input", "speed=7@100")["outputs"]["same"] == 7


def test_a_template_runs():
    arguments = "--set", "kp=0.5", "--set", "ki=0", "--input", "setpoint=1", "--input", "enable=on"
    assert "output = 0.5\n" in stormgen("run", "pid", *arguments).stdout


def test_an_undeclared_property_is_of_the_kind_that_is_read():
    reads = 'p, L = property, debug.log L(p.getNumber("A")) L(p.getBool("B")) L(p.getText("C"))'
    given = "--property", "A=1", "--property", "B=1", "--input", "C=007"
    assert (
        stormgen("run", script(reads), *given).stdout == "tick 0: 1.0\ntick 0: true\ntick 0: 007\n"
    )
    assert "A cannot be 'x'" in stormgen("run", "a.lua", "--property", "A=x", status=1).stderr
    assert "did you mean 'A'?" in stormgen("run", "a.lua", "--property", "a=1", status=1).stderr
    assert '--property "B=VALUE"' in stormgen("run", "a.lua").stderr


def test_touches_are_the_monitors_composite():
    touches = "--touch", "5,6@2-3", "--touch", "7,8@4", "--second-touch", "64,32"
    seen = columns("echo", *touches, "--ticks", 5)
    assert seen["boolean 1"] == "false true true true false"
    assert (seen["number 3"], seen["number 4"]) == ("0 5 5 7 7", "0 6 6 8 8")
    assert (seen["number 5"], seen["boolean 2"]) == ("64 64 64 64 64", "true true true true true")
    assert seen["number 2"] == "32 32 32 32 32"
    assert seen["same"] == "0 0 0 0 0"  # number 1 is the speed, and not the width


def test_a_controller_is_touched_in_the_same_way():
    echo = spawn("echo", readable=True, screen="3x2")
    echo.touch(5, 6, second=True)
    assert echo.tick(speed=3)["same"] == 3
    assert echo.sandbox.outputs.numbers[1:6] == (64, 0, 0, 5, 6)
    assert echo.sandbox.outputs.booleans[:2] == (False, True)
    echo.release(second=True)
    echo.tick()
    assert (echo.sandbox.number(5), echo.sandbox.boolean(2)) == (5, False)
    assert (echo.picture().width, echo.picture("9x5").width) == (96, 288)


def test_the_picture_is_the_last_frame_of_the_scripts_monitor():
    stormgen("run", "echo", "--ticks", 10, "--picture", "絵 1.PNG")
    with Image.open("絵 1.PNG") as image:
        assert (image.size, image.getbbox()) == ((256, 128), (0, 0, 40, 4))
        assert image.getpixel((0, 0)) == (140, 0, 0)
    stormgen("run", "echo", "--picture", "a.png", "--screen", "9x5", "--scale", 1, "--no-brighten")
    with Image.open("a.png") as image:
        assert (image.size, image.getpixel((0, 0))) == ((288, 160), (51, 0, 0))


def test_a_gif_ends_with_the_last_tick():
    stormgen("run", "echo", "--ticks", 7, "--picture", "a.gif", "--scale", 1)
    with Image.open("a.gif") as gif:
        assert [each.convert("RGB").getbbox()[2] for each in ImageSequence.Iterator(gif)] == [
            1,
            4,
            7,
        ]


def test_text_is_drawn_byte_for_byte():
    def picture(text):
        return spawn(
            script(f"function onDraw() screen.drawText(0, 0, {text}) end"), readable=True
        ).picture()

    assert picture(r'"1\xB02"') == picture("12") != picture("{}") == picture('""')


def test_the_log_and_values_that_are_not_finite():
    name = script("""function onTick() output.setNumber(1, 0/0) output.setNumber(2, -1/0) end
        function onDraw() debug.log("\\xB0é") async.httpGet(80, "/a") debug.log(nil) end""")
    result = as_json("run", name, "--ticks", 1)
    assert result["outputs"] == {"number 1": "NaN", "number 2": "-Infinity"}
    assert [line["text"] for line in result["log"]] == ["\\xb0é", "httpGet 80 /a (not sent)", "nil"]


def test_an_error_names_its_line_and_tick_and_keeps_what_came_before():
    name = script("""function onTick() n = (n or 0) + 1 output.setNumber(1, n) debug.log(n)
        if n == 3 then n = n .. {} end end""")
    result = stormgen("run", name, "--format", "csv", "--picture", "a.png", status=1)
    assert result.stdout == "tick,number 1\n1,1\n2,2\n"
    assert "tick 3: 3\nerror: a.lua:2: attempt to concatenate" in result.stderr
    assert "in onTick on tick 3" in result.stderr
    assert not Path("a.png").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--input sped=1", 1, "did you mean 'speed'?"),
        ("--input speed=fast", 1, "speed cannot be 'fast'"),
        ("--input armed=2", 1, "give true or false"),
        ("--input n33=1", 1, "there is no channel 33"),
        ("--input radar=1,2,3", 1, "at most 2 values"),
        ("--input n9=1", 0, "never read the input number 9"),
        ("--input speed", 2, "is not KEY=VALUE"),
        ("--input speed=1@0", 2, "there is no tick 0"),
        ("--touch 65,0", 1, "a 2x1 monitor cannot be touched at (65, 0)"),
        ("--touch 1,1 --touch 2,2@5", 1, "in two places on tick 5"),
        ("--touch 1,1@5-4", 2, "ends before it starts"),
        ("--screen 4x4", 2, "choose from: 1x1"),
        ("--picture echo.lua", 2, "must end with .png or .gif"),
        ("--picture a.gif --ticks 18001", 1, "at most 18,000 ticks"),
        ("--inputs none.csv", 1, "none.csv: cannot read"),
    ],
)
def test_a_slip_is_named(arguments, status, message):
    assert message in stormgen("run", "echo", *arguments.split(), status=status).stderr


@pytest.mark.parametrize(
    "table",
    [
        "speed,armed,Gain\n1.5,false,1\n,true,\n1.5,true,2\n",
        "\ufeffTick,Speed,b3,Gain,\r\n0,1.5,FALSE,,\r\n\r\n2,,TRUE,,\r\n3, 1.5 ,,2,\r\n,,,,\r\n",
        'sep=;\nn1;3;Gain\n1,500;off;1\n1,5;on;1\n"1,5E+00";on;2',
        "speed\tarmed\tGain\r1,5\t0\r1.5\t1\r1.5\t1\t2\r",
    ],
)
def test_a_table_as_spreadsheets_save_it(table):
    Path("in.csv").write_bytes(table.encode())
    seen = columns("echo", "--inputs", "in.csv")
    assert (seen["same"], seen["boolean 3"]) == ("1.5 1.5 3", "false true true")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (b"", "in.csv: this file has no row of values"),
        (b"My trip\nspeed\n1", "in.csv:1: echo has no input 'My trip'"),
        (b"speed,n1\n1,2", "in.csv:1: two columns set speed"),
        (b"radar\n1", "radar[1], radar[2]"),
        (b"speed\n1\n\nfast", "in.csv:4: speed cannot be 'fast'"),
        (b"tick,speed\n1,1,5", "in.csv:2: '5' is in a column with no name"),
        (b'tick,speed\n1,"1,234"', "in.csv:2: 1,234 may mean 1234 or 1.234"),
        (b"n1;n2\n1.234;0,5", "in.csv:2: 1.234 may mean 1234 or 1.234"),
        (b"tick,speed\n5,1\n5,2", "in.csv:3: tick 5 comes after tick 5"),
        (b"tick,speed\n0,1\n1,2", "both tick 0 and tick 1"),
        (b"tick,speed\n1.5,1", "'1.5' is no tick"),
        ("speed\n1".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_for_sure_is_refused(table, message):
    Path("in.csv").write_bytes(table)
    assert message in stormgen("run", "echo", "--inputs", "in.csv", status=1).stderr


def test_a_constant_input_holds_its_value():
    constant = {"inputs.speed": {"channel": 1, "value": 4}}
    assert spawn("echo", constant, readable=True).tick()["same"] == 4
    assert as_json("run", "echo", "--set", "inputs.speed.value=4")["outputs"]["same"] == 4


def test_the_manuals_examples(tmp_path):
    write(tmp_path, {"trip.csv": next(text for kind, text, _ in blocks("run.md") if kind == "csv")})
    assert follow("run.md", tmp_path) == (5, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("function onDraw() screen.drawtext(1, 1, 'a') end", "did you mean 'screen.drawText'"),
        ("function onTick() print(1) end", "debug.log"),
        ("t = {} function onTick() x = t[input.getNumber(1)] + 1 end", "give it a value"),
    ],
)
def test_an_error_comes_with_its_remedy(text, words):
    assert words in stormgen("run", script(text), status=1).stderr.partition("fix: ")[2]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "neither onTick nor onDraw"),
        ("function onTick() end\nfunction OnDraw() end", [], "a.lua:2: warning: the game never"),
        ("local function onTick() end", [], "without `local`"),
        (ECHO, ["--ticks=20", "--touch=1,1@100"], "before the change on tick 100"),
        (ECHO, ["--ticks=20", "--input=n2=1@21"], "before the change on tick 21"),
    ],
)
def test_a_run_that_cannot_show_what_was_meant_says_so(text, options, words):
    assert words in stormgen("run", script(text), *options).stderr


def test_a_touch_on_the_last_tick_is_no_cause_for_a_warning():
    assert "warning" not in stormgen("run", "echo", "--ticks=20", "--touch=1,1@20").stderr
