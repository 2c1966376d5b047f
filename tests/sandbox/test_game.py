"""The mocked game against what is known of the real one. Expected values are written out here."""

import math

import pytest

from stormgen.base.errors import StormgenError
from stormgen.sandbox import Call, Sandbox, ScriptError
from stormgen.sandbox.runtime import Opaque

ABSENT = (
    "print pcall xpcall error assert select setmetatable getmetatable rawget rawset rawequal "
    "rawlen unpack _G load loadstring loadfile dofile require collectgarbage os io package "
    "coroutine utf8 python math.atan2 math.pow table.maxn debug.getinfo"
)
LAYERS = "Ocean Shallows Land Grass Sand Snow Rock Gravel"
DRAWS = "Clear Line Circle CircleF Rect RectF Triangle TriangleF Text TextBox Map"


def value_of(expression, properties=None):
    return Sandbox(f"x = {expression}", properties).variable("x")


def ticked(body, *inputs):
    sandbox = Sandbox(f"function onTick() {body} end")
    sandbox.tick(*inputs)
    return sandbox


def names_in(table):
    script = f"local t = {{}} for name in pairs({table}) do t[#t + 1] = name end x = t"
    return set(Sandbox(script).variable("x"))


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (
            "_ENV",
            "pairs ipairs next tonumber tostring type "
            "math string table input output property screen map async debug",
        ),
        ("input", "getNumber getBool"),
        ("output", "setNumber setBool"),
        ("property", "getNumber getBool getText"),
        ("map", "screenToMap mapToScreen"),
        ("async", "httpGet"),
        ("debug", "log"),
        ("table", "concat insert move pack remove sort unpack"),
    ],
)
def test_exactly_the_games_names_exist(table, names):
    assert names_in(table) == set(names.split())


def test_the_screen_api():
    assert names_in("screen") == {
        *("getWidth", "getHeight", "setColor"),
        *(f"draw{shape}" for shape in DRAWS.split()),
        *(f"setMapColor{layer}" for layer in LAYERS.split()),
    }


def test_what_the_game_lacks_is_nil():
    assert [name for name in ABSENT.split() if value_of(name) is not None] == []


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("7 // 2 .. ' ' .. 7.0 // 2", "3 3.0"),
        ("math.maxinteger + 1 == math.mininteger", True),
        ("1 << 62 | 5 & 4", 2**62 + 4),
        ("('abc'):upper()", "ABC"),
        ("table.unpack({4, 5}, 2)", 5),
        ("_ENV.math == math", True),
        ("0if 1then x = 2 end", 2),
    ],
)
def test_the_language_is_lua_53(expression, expected):
    assert value_of(expression) == expected


CALLS = {
    "input": ("input.getNumber(1)", "onTick"),
    "output": ("output.setBool(1, true)", "onTick"),
    "screen": ("screen.getWidth()", "onDraw"),
}


def run_in(callback, call):
    sandbox = Sandbox(f"\nfunction {callback}() {call} end" if callback else f"\n{call}")
    sandbox.tick()
    sandbox.draw()
    sandbox.reply(80, "/", "")
    return sandbox


@pytest.mark.parametrize("library", CALLS)
@pytest.mark.parametrize("callback", ["", "onTick", "onDraw", "httpReply"])
def test_a_call_outside_its_callback_is_the_games_error(library, callback):
    call, home = CALLS[library]
    if callback == home:
        assert run_in(callback, call).error is None
        return
    with pytest.raises(ScriptError) as caught:
        run_in(callback, call)
    assert caught.value.message == f"attempting to use {library} function outside {home}"
    assert (caught.value.place.line, caught.value.callback) == (2, callback)


@pytest.mark.parametrize("callback", ["", "onTick", "onDraw", "httpReply"])
def test_other_calls_work_anywhere(callback):
    body = "debug.log(property.getText('a')) async.httpGet(80, '/x') map.mapToScreen(0,0,1,2,2,0,0)"
    sandbox = run_in(callback, body)
    assert (sandbox.logs, sandbox.requests) == ([""], [(80, "/x")])
    assert sandbox.calls[2] == Call("map.mapToScreen", (0, 0, 1, 2, 2, 0, 0))


def test_the_callback_is_checked_at_the_call_so_aliases_work():
    sandbox = Sandbox("o, i = output.setNumber, input.getNumber function onTick() o(1, i(2)) end")
    assert sandbox.tick({2: 5}).numbers[0] == 5


def test_channels_are_float32_and_inputs_are_floats():
    body = "output.setNumber(1, 16777217) x = input.getNumber(1) y = math.type(input.getNumber(2))"
    sandbox = ticked(body, [0.1, 3])
    assert sandbox.number(1) == 16777216
    assert (sandbox.variable("x"), sandbox.variable("y")) == (0.10000000149011612, "float")


def test_outputs_and_inputs_hold():
    body = "if input.getBool(32) then output.setNumber(32, 7) output.setBool(32, true) end"
    sandbox = ticked(f"{body} output.setNumber(1, input.getNumber(1))", [2], {32: True})
    sandbox.tick(booleans={32: False})
    assert (sandbox.number(32), sandbox.boolean(32), sandbox.number(1)) == (7, True, 2)


@pytest.mark.parametrize("channel", [0, 33, -1])
def test_channels_out_of_range_read_nothing_write_nothing_and_are_faults(channel):
    body = f"x = {{input.getNumber({channel}), input.getBool({channel})}}\n"
    body += f"output.setNumber({channel}, 1) output.setBool({channel}, true)"
    sandbox = ticked(body, [1] * 32, [True] * 32)
    assert sandbox.variable("x") == [0, False]
    assert not any(sandbox.outputs.numbers) and not any(sandbox.outputs.booleans)
    assert [(fault.kind, fault.place.line) for fault in sandbox.faults] == [
        ("channel", 1),
        ("channel", 2),
    ]


def test_a_fractional_channel_is_truncated():
    assert ticked("output.setNumber(2.9, input.getNumber(1.9))", [4, 5]).number(2) == 4


@pytest.mark.parametrize(
    ("value", "number", "boolean"),
    [
        ("'2.5'", 2.5, True),
        ("'x'", 0, True),
        ("nil", 0, False),
        ("true", 0, True),
        ("false", 0, False),
        ("0", 0, True),
    ],
)
def test_what_outputs_make_of_other_values(value, number, boolean):
    sandbox = ticked(
        f"output.setNumber(1, 9) output.setNumber(1, {value}) output.setBool(1, {value})"
    )
    assert (sandbox.number(1), sandbox.boolean(1)) == (number, boolean)


def test_nan_and_infinity_pass_through_and_are_faults():
    sandbox = ticked("output.setNumber(1, 0/0)\noutput.setNumber(2, -1e39)")
    assert math.isnan(sandbox.number(1)) and sandbox.number(2) == -math.inf
    assert [(fault.kind, fault.place.line) for fault in sandbox.faults] == [
        ("nan", 1),
        ("infinity", 2),
    ]


def test_a_wrong_argument_count_does_nothing_and_gives_no_values():
    sandbox = ticked("output.setNumber(1, math.modf(2.5))\nx = table.pack(input.getNumber(1, 2)).n")
    assert (sandbox.number(1), sandbox.variable("x")) == (0, 0)
    assert "takes 2 arguments but is given 3" in sandbox.faults[0].message
    drawing = Sandbox("function onDraw() screen.drawLine(1, 2, 3) screen.setColor(1, 2, 3) end")
    assert drawing.draw() == [Call("screen.setColor", (1, 2, 3))]


def test_properties():
    reads = "{property.getNumber('Gain'), property.getBool('On'), property.getText('Name')}"
    given = {"Gain": 0.1, "On": True, "Name": "ふね"}
    assert value_of(reads, given) == [0.10000000149011612, True, "ふね"]
    assert value_of(reads, {"gain": 1, "On": 1, "Name": 1}) == [0, False, ""]
    assert value_of("math.type(property.getNumber('a'))", {"a": 2}) == "float"


def test_a_monitor_has_its_size():
    script = "function onDraw() screen.drawRect(0, 0, screen.getWidth(), screen.getHeight()) end"
    assert Sandbox(script).draw(64, 32) == [Call("screen.drawRect", (0, 0, 64, 32))]


def test_the_map_functions_undo_each_other():
    view = "100, 200, 2, 64, 32"
    assert value_of(f"{{map.screenToMap({view}, 32, 16)}}") == [100, 200]
    assert value_of(f"{{map.mapToScreen({view}, map.screenToMap({view}, 5, 7))}}") == [5, 7]


def test_after_an_error_only_http_replies_run_until_a_respawn():
    sandbox = Sandbox(
        "n = 0 function onTick() n = n + 1 output.setNumber(1, n)\n"
        "if n == 2 then missing() end end\n"
        "function onDraw() screen.drawClear() end\n"
        "function httpReply(...) debug.log(table.concat({...}, ' ')) end"
    )
    with pytest.raises(ScriptError, match="script:2: attempt to call a nil value") as caught:
        sandbox.tick(times=5)
    assert (caught.value.callback, caught.value.tick) == ("onTick", 2)
    assert (sandbox.tick().numbers[0], sandbox.draw()) == (2, [])
    assert sandbox.reply(80, "/a", "b") == [Call("debug.log", ("80 /a b",))]
    sandbox.reset()
    assert sandbox.tick().numbers[0] == 1


def test_the_count_is_tested_before_the_callback():
    assert ticked("screen.drawLine(1)").faults[0].kind == "arguments"


def test_three_screen_functions_take_any_arguments_and_sizes_are_floats():
    body = "screen:drawClear() debug.log(screen:getWidth() .. 'x' .. screen.getHeight(1, 2))"
    sandbox = Sandbox(f"function onDraw() {body} end")
    assert [call.name for call in sandbox.draw(96, 32)] == ["screen.drawClear", "debug.log"]
    assert (sandbox.logs, sandbox.faults) == (["96.0x32.0"], [])


def test_a_nan_is_spelt_the_same_on_every_system():
    shown = "'V ' .. x, tostring(x), ('%5.1f|%s'):format(x, x), #tostring(x)"
    for nan in ("0 / 0", "-(0 / 0)"):
        assert Sandbox(f"x = {nan} x = {{{shown}}}").variable("x") == [
            "V nan",
            "nan",
            "  nan|nan",
            3,
        ]


def test_a_calls_arguments_lose_nothing():
    sandbox = Sandbox("function onDraw() screen.drawText(nil, {}, '\\xB0<table>') end")
    [(_, (missing, table, text))] = sandbox.draw()
    assert (missing, type(table), type(text)) == (None, Opaque, str)
    assert text.encode(errors="surrogateescape") == b"\xb0<table>"


def test_a_watched_script_shows_what_it_uses_and_where_it_calls():
    body = "output.setBool(4, input.getNumber(2.5) > property.getNumber('a'))\ndebug.log(1)"
    sandbox = Sandbox(f"function onTick() {body} end", watch=True)
    sandbox.tick()
    assert (sandbox.used, sandbox.call_lines) == (((2,), (), (), (4,)), [2])


def test_a_property_can_change_and_a_draw_can_go_unrecorded():
    sandbox = Sandbox("function onDraw() screen.drawClear() debug.log(property.getNumber('a')) end")
    sandbox.set_property("a", 2)
    assert sandbox.draw(record=False) == [Call("debug.log", (2,))]
    assert len(sandbox.draw()) == 2


def test_a_hook_sees_a_call_and_may_answer_it():
    seen = []
    hooks = {"output.setNumber": lambda *args: seen.append(args), "input.getNumber": lambda n: -n}
    sandbox = Sandbox("function onTick() output.setNumber(1, input.getNumber(7)) end", hooks=hooks)
    assert (sandbox.tick().numbers[0], seen) == (-7, [(1, -7)])


def test_ctrl_c_in_a_hook_is_not_taken_for_the_scripts_error():
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Sandbox("debug.log(1)", hooks={"debug.log": interrupt})


def test_a_caller_cannot_name_a_channel_that_does_not_exist():
    sandbox = Sandbox("")
    for misuse in (lambda: sandbox.number(0), lambda: sandbox.tick({33: 1})):
        with pytest.raises(StormgenError, match="there is no channel"):
            misuse()
