"""A whole microcontroller in `run`, `preview` and `spawn`."""

from pathlib import Path

import pytest

from stormgen import ScriptError, StormgenError, spawn
from stormgen.jobs.run.subject import Hookup, load_subject
from stormgen.preview import commands
from stormgen.preview.board import Board
from stormgen.preview.session import Session
from tests.circuit.saved import block, save
from tests.running import as_json, stormgen
from tests.test_manual import follow

DOUBLE = "function onTick() output.setNumber(1, 2 * input.getNumber(1)) end"
ITEMS = (
    '<items><i l="Slow"><v text="1" value="1"/></i><i l="Fast"><v text="9" value="9"/></i></items>'
)


def chain():
    """Speed, times a gain, through two scripts that each double it."""
    blocks = [
        block(2, 34, n="Gain", numbers={"v": 3}),
        block(3, 8, 1, 2),
        block(4, 40, 3, count=1),
        block(5, 56, 4, script=DOUBLE),
        block(6, 56, 5, script=DOUBLE),
        block(7, 31, 6),
    ]
    outputs = [("Result", "number", 7), ("Bus", "composite", 6), ("Result", "boolean", None)]
    return save([(1, "Air speed", "number")], blocks, outputs)


def panel():
    """A red background under a green dot, which the touch switches on."""
    red = "function onDraw() screen.setColor(255, 0, 0) screen.drawClear() end"
    dot = (
        "function onTick() x, y, on = input.getNumber(3), input.getNumber(4), input.getBool(1) end"
    )
    dot += " function onDraw() screen.drawRectF(x, y, 1, 1) end"
    blocks = [
        block(3, 56, script=red),
        block(4, 56, 1, (3, 1), script=dot),
        block(5, 29, 1),
        block(6, 57, (4, 1), (3, 1), 5),
    ]
    inputs = [(1, "Touch input", "composite"), (2, "Radar", "composite")]
    return save(inputs, blocks, [("Monitor", "video", 6), ("Pressed", "boolean", 5)])


def test_inputs_and_outputs_go_by_label():
    ran = as_json("run", chain(), "--input", "air speed=5", "--property", "Gain=2")["outputs"]
    assert ran["Result"] == 40 and ran["Result#2"] is False
    assert ran["Bus"] == {"numbers": [40] + [0] * 31, "booleans": [False] * 32}
    text = stormgen("run", chain(), "--input", "Air speed=5").stdout
    assert text == "Result = 60\nBus.n1 = 60\nResult#2 = false\n"


def test_a_block_is_traced_over_time():
    options = "run", chain(), "--input", "Air speed=5", "--ticks", 4, "--trace", 3, "--trace", "#5"
    assert as_json(*options)["trace"] == {"#3": [0, 15, 15, 15], "#5.n1": [0, 0, 0, 30]}
    assert "tick 2: #3 = 15\ntick 4: #5.n1 = 30\n" in stormgen(*options).stdout
    table = stormgen(*options, "--format", "csv").stdout.splitlines()
    assert (table[0], table[-1]) == ("tick,Result,Result#2,#3,#5.n1", "4,0,false,15,30")
    assert "#3     Multiply  <- in1='Air speed' in2=#2" in stormgen("run", chain(), "--list").stdout


def test_a_table_sets_nodes_and_properties():
    Path("in.csv").write_text("tick,Air speed,Gain\n1,1,\n10,,5\n20,,5\n", "utf-8")
    assert as_json("run", chain(), "--inputs", "in.csv")["outputs"]["Result"] == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--input", "Airspeed=1"], "did you mean 'Air speed'"),
        (["--input", "Air speed=fast"], "Air speed cannot be 'fast'"),
        (["--property", "Gian=1"], "did you mean 'Gain'"),
        (["--trace", "99"], "there is no block 99"),
        (["--trace", "all", "--ticks", "1000000"], "fewer blocks"),
        (["--touch", "1,1"], "no composite input"),
        (["--set", "gain=1"], "--property"),
    ],
)
def test_a_wrong_name_is_explained(options, message):
    assert message in stormgen("run", chain(), *options, status=1).stderr


def test_video_is_chained_and_switched():
    running = spawn(panel(), screen="1x1")
    running.tick()
    assert [call.name for call in running.draw()] == ["screen.setColor", "screen.drawClear"]
    running.touch(4, 5)
    assert running.tick(2) == {"Pressed": True}
    picture = running.picture()
    assert (picture.pixel(4, 5)[:3], picture.pixel(5, 5)[:3]) == ((255, 255, 255), (255, 0, 0))


def test_a_video_loop_draws_each_script_once():
    draw = "function onDraw() screen.drawClear() end"
    file = save([], [block(1, 56, None, (1, 1), script=draw)], [("Monitor", "video", (1, 1))])
    assert len(spawn(file).draw()) == 1


def test_a_script_that_stops_is_named_and_the_rest_goes_on():
    failing = "function onTick()\n  x = x + 1\nend"
    blocks = [block(1, 56, script=failing), block(2, 45, 2, e="x+1")]
    file = save([], blocks, [("Count", "number", 2)])
    running = spawn(file)
    with pytest.raises(ScriptError, match=r"Test.xml\[Test#1\]:2"):
        running.tick()
    assert running.tick(2) == {"Count": 3}
    assert "in onTick on tick 1" in stormgen("run", file, status=1).stderr


def test_a_dropdown_gives_its_number_to_a_wire_and_its_text_to_a_script():
    log = 'function onTick() debug.log(property.getText("Mode") .. property.getNumber("Mode")) end'
    blocks = [block(1, 20, name="Mode", extra=ITEMS), block(2, 56, script=log)]
    running = spawn(save([], blocks, [("Out", "number", 1)]))
    assert running.tick() == {"Out": 1}
    running.set_property("Mode", "fast")
    assert running.tick() == {"Out": 9}
    running.set_property("Mode", 1)
    running.tick()
    assert running.logs == ["Slow1.0", "Fast9.0", "Slow1.0"]
    with pytest.raises(StormgenError, match="'Slow', 'Fast'"):
        running.set_property("Mode", "Medium")


def test_property_blocks_with_one_label_keep_their_own_values():
    blocks = [block(1, 34, numbers={"v": 1}), block(2, 34, numbers={"v": 2}), block(3, 7, 1, 2)]
    assert spawn(save([], blocks, [("Out", "number", 3)])).tick(2) == {"Out": -1}


def test_labels_stay_text():
    label = '=x"); os.exit() --\x1b'
    file = save([(1, label, "number")], [], [(label, "number", 1)])
    table = stormgen("run", file, "--ticks", 1, "--format", "csv").stdout
    assert table == 'tick,"\'=x""); os.exit() --"\n1,0\n'


def page_of(file, **hookup):
    board = Board()
    session = Session(board, [])
    session.load(load_subject(file, {}, Hookup(**hookup)))
    return session, lambda topic: board.news_since(0)[0][topic]


def test_the_preview_has_a_control_for_each_node_and_property():
    session, news = page_of(chain(), traces=["3"])
    assert [each["name"] for each in news("inputs") + news("properties")] == ["Air speed", "Gain"]
    session.obey(commands.Set("number", 0, "Air speed", 2, "Air speed"))
    session.obey(commands.Set("number", 0, "Gain", 5), *[commands.Step()] * 6)
    assert news("samples")[-1]["nodes"] == {"Result": 40, "Bus.n1": 40, "Result#2": False, "#3": 10}


def test_the_preview_shows_the_channels_that_are_read_and_takes_touches():
    session, news = page_of(panel())
    names = [each["name"] for each in news("inputs")]
    assert names == ["Touch input.n3", "Touch input.n4", "Touch input.b1"]
    session.obey(commands.Press("3x3", 1, 4, 5, True), commands.Step(), commands.Step())
    assert news("samples")[-1]["nodes"] == {"Pressed": True}
    (picture,) = session.pictures.values()
    assert picture.pixel(4, 5)[:3] == (255, 255, 255)


def test_the_preview_says_why_a_touch_goes_nowhere():
    inputs = [(1, "Left", "composite"), (2, "Right", "composite")]
    session, news = page_of(save(inputs, [], []))
    session.obey(commands.Press("3x3", 1, 4, 5, True), commands.Step())
    assert "--touch-node: Left, Right" in news("log")[-1]["text"] and news("error") is None


def test_the_manual_s_examples(tmp_path):
    assert follow("microcontrollers.md", tmp_path) == (5, 1)
