import pytest

from stormgen.base.connections import PidBlock, Signal
from stormgen.project.project import Project
from tests.projects import at, failure, scale_project, write


def outputs(script):
    return {signal.name: signal for signal in script.wiring.outputs}


def test_a_moved_input_still_comes_from_the_same_channel_of_its_part(tmp_path):
    moved = Project(tmp_path).script("guidance", {"inputs.position_x": 20}).wiring.inputs[0]
    assert (moved.name, moved.channel, moved.node_channel) == ("position_x", 20, 1)


def test_swapped_fins_stay_swapped_at_the_part(tmp_path):
    swap = {"outputs.yaw": 2, "outputs.pitch": 1}
    yaw = outputs(Project(tmp_path).script("guidance", swap))["yaw"]
    assert (yaw.channel, yaw.node_channel) == (2, 2)
    blocks = Project(tmp_path).script("true-pn", swap).wiring.pid_blocks
    assert {block.setpoint: block.drives.node_channel for block in blocks} == {"yaw": 2, "pitch": 1}


def test_a_fin_that_is_only_moved_reaches_the_same_channel_of_the_part(tmp_path):
    yaw = outputs(Project(tmp_path).script("guidance", {"outputs.yaw": 9}))["yaw"]
    assert (yaw.channel, yaw.node_channel) == (9, 1)


def test_an_inverted_set_point_inverts_its_measurement(tmp_path):
    script = Project(tmp_path).script("true-pn", {"outputs.yaw.inverted": True})
    assert [name for name, s in outputs(script).items() if s.inverted] == ["yaw", "yaw_rate"]


@pytest.mark.parametrize("keys", [("channel", "inverted"), ("inverted", "channel")])
def test_overrides_add_to_the_files_settings_in_any_order(tmp_path, keys):
    values = {"channel": ("outputs.scaled", 7), "inverted": ("outputs.scaled.inverted", True)}
    project = scale_project(tmp_path, "outputs = { scaled = 3 }")
    script = project.script("s", dict(values[key] for key in keys))
    assert outputs(script)["scaled"] == Signal("scaled", 7, inverted=True)
    assert outputs(project.script("s"))["scaled"] == Signal("scaled", 3)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("level = 3", "inputs level and bank are both on number channel 3"),
        ("level = 33", "level is on channel 33, outside 1..32"),
        ("level = 0", "level is on channel 0, outside 1..32"),
        ("bank = 31", "bank is on channel 31..33, outside 1..32"),
        ("level = { node_channel = 40 }", "node channel 40"),
        ("levle = 5", "did you mean 'level'?"),
        ("level = { chanel = 5 }", "did you mean 'channel'?"),
        ('level = { kind = "boolean" }', "the template decides"),
        ("level = 1.5", "give a channel"),
        ("level = true", "give a channel"),
    ],
)
def test_a_bad_move_is_refused_at_its_line(tmp_path, setting, words):
    settings = f'params = {{ mode = "stepped" }}\n[scripts.s.inputs]\n{setting}'
    error = failure(lambda: scale_project(tmp_path, settings).script("s"))
    assert at(error) == ("stormgen.toml", 5)
    assert words in str(error)


def test_a_signal_that_is_not_in_use_leaves_its_channels_free(tmp_path):
    assert scale_project(tmp_path).script("s", {"inputs.level": 3}).wiring.inputs[0].channel == 3


OWN = """\
[scripts.own]
source = "own.lua"
inputs = { speed = 1, armed = { channel = 1, kind = "boolean" } }
outputs = { yaw = 1, yaw_rate = 3 }
properties = { "Top speed" = 50, Name = "A" }
[[scripts.own.pid_blocks]]
setpoint = "yaw"
process = "yaw_rate"
drives = { channel = 1, node = "Fins", node_channel = 1 }
kp = 0.5
"""


def test_a_player_declares_the_wiring_of_their_own_script(tmp_path):
    write(tmp_path, {"stormgen.toml": OWN, "own.lua": ""})
    script = Project(tmp_path).script("own")
    assert script.wiring.inputs == (Signal("speed", 1), Signal("armed", 1, "boolean"))
    assert script.properties == {"Top speed": 50, "Name": "A"}
    fins = Signal("yaw", 1, node="Fins", node_channel=1)
    assert script.wiring.pid_blocks == (PidBlock("yaw", "yaw_rate", fins, 0.5, 0, 0),)


def test_a_pid_block_needs_declared_outputs(tmp_path):
    write(tmp_path, {"stormgen.toml": OWN.replace('"yaw_rate"', '"yawrate"'), "own.lua": ""})
    error = failure(Project(tmp_path).script, "own")
    assert (at(error), error.hint) == (("stormgen.toml", 8), "did you mean 'yaw_rate'?")


def test_inverting_a_signal_of_ones_own_lua_draws_a_note(tmp_path):
    (tmp_path / "own.lua").write_bytes(b"x = 1")
    script = Project(tmp_path).script(
        tmp_path / "own.lua", {"outputs.yaw.channel": 1, "outputs.yaw.inverted": True}
    )
    assert "negate it in the Lua" in script.notes[0]


def test_an_input_may_be_a_constant(tmp_path):
    script = scale_project(tmp_path, "inputs = { level = { value = 2 } }").script("s")
    assert script.wiring.inputs == (Signal("level", 1, value=2.0),)

    write(tmp_path, {"own.lua": ""})
    settings = {"inputs.armed.channel": 3, "inputs.armed.value": False}
    own = Project(tmp_path).script(tmp_path / "own.lua", settings)
    assert own.wiring.inputs == (Signal("armed", 3, "boolean", value=False),)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("outputs = { scaled = { value = 2 } }", "only an input"),
        ("inputs = { level = { value = true } }", "is a number"),
        ("inputs = { level = { value = nan } }", "cannot hold"),
        ("inputs = { level = { value = -1e39 } }", "cannot hold"),
    ],
)
def test_constants_that_cannot_be_wired(tmp_path, settings, cause):
    error = failure(scale_project(tmp_path, settings).script, "s")
    assert cause in error.message
    assert at(error) == ("stormgen.toml", 3)
