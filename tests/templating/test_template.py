import pytest

from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.sandbox import Sandbox, ScriptError
from stormgen.templating.template import Renderer
from tests.projects import MAIN, at, failure, scale_project, write


def render(text, **params):
    content = text if isinstance(text, bytes) else text.encode()
    return Renderer(params, {}, Wiring())(Source.of(content, "t.lua"))


@pytest.mark.parametrize(
    ("value", "lua"),
    [(4.0, "4"), (0.25, ".25"), (-1.0, "(-1)"), (1e9, "1e9"), (True, "true"), ('a"b', "'a\"b'")],
)
def test_a_value_becomes_a_lua_literal(value, lua):
    assert render("x = ${v}", v=value).text.decode() == f"x = {lua}"


def test_a_negative_value_keeps_its_meaning_beside_an_operator():
    sandbox = Sandbox(render("a = 1-${v} b = ${v}^2", v=-3.0))
    assert (sandbox.variable("a"), sandbox.variable("b")) == (4, 9)


@pytest.mark.parametrize(
    "lua",
    [
        b"t = {{1, 2}, {#t}} x = 5 %{#t} -- {% if %} {# #}",
        b"--%%%%%%%%\n--% 100\nx = 1 --% if so",
        "-- 誘導\n".encode("cp932") + "-- 誘導\u2028\x0c\n\n\n".encode() + b"x = '\xff'",
    ],
)
def test_plain_lua_is_left_as_it_is(lua):
    assert render(lua + b"\n${v}", v=1).text == lua + b"\n1"


def test_each_line_is_traced_to_the_line_that_made_it():
    lines = ["a", "--% if v", "b", "--% else", "", "c", "--% endif", "--% for i in range(2)"]
    source = render("\n".join([*lines, "d${i}", "  --% endfor", "e"]), v=False)
    assert source.text == b"a\n\nc\nd0\nd1\ne"
    assert [line for _, line in source.origins] == [1, 5, 6, 9, 9, 11]


def test_a_file_rendered_again_takes_its_new_values():
    text = "x = ${v} + ${1 + 1}"
    assert [render(text, v=v).text for v in (1, 2)] == [b"x = 1 + 2", b"x = 2 + 2"]


def test_a_loop_knows_its_last_round():
    text = "--% for i in range(3)\n--% if not loop.last\nx = ${i}\n--% endif\n--% endfor\n"
    assert render(text).text.split() == b"x = 0 x = 1".split()


def test_a_loop_knows_its_length():
    assert render("--% for i in [5, 6]\n${i * loop.length}\n--% endfor").text == b"10\n12"


def test_expressions_have_arithmetic_filters_and_joined_text():
    text = "${7 % 4} ${2 ** 3} ${(v * 60) | round(1)} ${[v, 2] | max} ${('ch' ~ 1 ~ 'x') | upper}"
    assert render(text, v=0.111).text == b'3 8 6.7 2 "CH1X"'


def test_raw_lines_keep_their_dollars():
    assert render("--% raw\ns = '${v}'\n--% endraw\n${v}", v=1).text == b"s = '${v}'\n1"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\n\nx = ${gian}", 3, "did you mean 'gain'?"),
        ("--% if gain\n\n--% endif\n--% if gian\n--% endif", 4, "did you mean 'gain'?"),
        ("\nx = ${inputs.level}", 2, "no signal 'level'"),
        ("\nx = ${gain\ny = {}", 2, "not closed"),
        ("\n--% if gain\n--% if gain\n--% endif\nx = 1\n", 2, "never closed"),
        ("\n--% if gain ==\n--% endif", 2, "unexpected"),
        ("\n--% if gain = 1\n--% endif", 2, "got '='"),
        ("\n\n--% endif\n", 3, "endif"),
        ("--% if gain\n--% esle\n--% endif", 2, "no statement 'esle'"),
        ('\n--% include "t.lua"', 2, "no file can take in itself"),
        ("\n${1 / (gain - 2)}", 2, "division by zero"),
        ("\n${gain | rond}", 2, "rond"),
        ("\n${none}", 2, "not a number"),
        ("\n${gain.__class__}", 2, "unsafe"),
        ("\n${9 ** (9 ** 9)}", 2, "range"),
        ("\n${'x' * 10 ** 12}", 2, "takes numbers"),
        ("--% for a in range(900)\n--% for b in range(900)\n--% endfor\n--% endfor", 2, "steps"),
        ("--% set n = range(900)\n" + "--% for a in n\n" * 3 + "--% endfor\n" * 3, 4, "steps"),
        ("\n${range(1000000000) | sum}", 2, "steps"),
        ("\n--% set text\n--% endif", 2, "on one line"),
        ("\n${'%9000000000d' % 1}", 2, "takes numbers"),
        ("\n${'x'.ljust(9000000000)}", 2, "only range()"),
        ("\n${'x' | center(9000000000)}", 2, "center"),
    ],
)
def test_a_fault_is_reported_at_its_line(text, line, words):
    error = failure(render, text, gain=2.0)
    assert at(error) == ("t.lua", line)
    assert words in str(error)


@pytest.mark.parametrize("depth", [150, 5000])
def test_statements_nested_past_reason_are_refused(depth):
    text = "--% if v\n" * depth + "x = 1\n" + "--% endif\n" * depth
    assert "nests too deeply" in failure(render, text, v=True).message


def test_a_template_that_requires_itself_is_a_cycle(tmp_path):
    project = scale_project(tmp_path, main='require("main")\n' + MAIN)
    assert "cycle" in failure(project.script, "s").message


def test_a_runtime_error_in_a_rendered_module_names_its_own_line(tmp_path):
    helper = "--% if not lamp\nx = 1\n--% endif\nfunction f()\n  return ${gain} + nil\nend"
    write(tmp_path, {"templates/lib/helper.lua": helper})
    project = scale_project(tmp_path, main='require("helper")\nfunction onTick() f() end')
    with pytest.raises(ScriptError) as caught:
        Sandbox(project.script("s").source).tick()
    assert at(caught.value) == ("helper.lua", 5)


def test_the_library_is_not_hidden_by_a_script_of_the_same_name(tmp_path):
    write(tmp_path, {"vec3.lua": "mine = true"})
    project = scale_project(tmp_path, main='require("vec3")\nx = Vec3.length(Vec3.new(3, 4, 0))')
    assert Sandbox(project.script("s").source).variable("x") == 5
