"""The running script behind the page, with no server and no clock."""

import gc
import sys

import pytest

from stormgen.base.connections import Property, Signal
from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.base.wiring import Wiring
from stormgen.monitor.screens import parse_screen
from stormgen.preview import commands
from stormgen.preview.board import Board
from stormgen.preview.builder import build_report
from stormgen.preview.session import Session
from stormgen.project.script import Script

ECHO = """function onTick()
  for n = 1, 4 do output.setNumber(n, input.getNumber(n)) end
  output.setBool(1, input.getBool(1))
end"""


def script(text, **fields):
    return Script("a", Source.of(text.encode(), "a.lua"), **fields)


class Page:
    """A session, and all that it has posted."""

    def __init__(self, text, **fields):
        self.board = Board()
        self.session = Session(self.board, [])
        self.session.load(script(text, **fields))

    def __getitem__(self, topic):
        return self.board.news_since(0)[0][topic]

    def send(self, *sent):
        self.session.obey(*sent)

    def step(self, *sent):
        self.send(*sent, commands.Step())
        sample = self["samples"][-1]
        return [*sample["number"].values(), *sample["boolean"].values()]


def test_the_controls_are_what_the_script_has_read():
    wiring = Wiring(
        inputs=(Signal("speed", 2), Signal("unread", 9)), properties=(Property("A", 3),)
    )
    text = """property.getNumber("A") property.getText("B")
        function onTick() if input.getNumber(2) > 0 then input.getBool(5) end end"""
    page = Page(text, wiring=wiring)
    assert [each["name"] for each in page["inputs"]] == ["speed"]
    assert [(each["kind"], each["value"]) for each in page["properties"]] == [
        ("number", 3),
        ("text", ""),
    ]
    page.step(commands.Set("number", 2, "speed", 1))
    assert [each["name"] for each in page["inputs"]] == ["speed", "boolean 5"]


def test_a_click_between_two_ticks_lasts_for_one():
    page = Page(ECHO)
    click = [commands.Press("3x3", 1, 7, 8, down) for down in (True, False)]
    assert page.step(*click) == [96, 96, 7, 8, True]
    assert page.step() == [96, 96, 7, 8, False]
    assert page.step(commands.Show("5x3"), commands.Set("number", 2, "", 5)) == [
        160,
        5,
        7,
        8,
        False,
    ]


def test_what_is_set_outlasts_a_save_but_for_a_default_that_changed():
    text = """gain = property.getNumber("G")
        function onTick() output.setNumber(1, gain * input.getNumber(9)) end"""

    def with_default(value):
        return Wiring(properties=(Property("G", value),))

    page = Page(text, wiring=with_default(1))
    assert page.step(commands.Set("number", 9, "", 2), commands.Set("number", 0, "G", 5)) == [10]
    page.session.load(StormgenError("a slip"))
    page.session.load(script(text, wiring=with_default(1)))
    assert page.step() == [10]
    page.session.load(StormgenError("a slip"))
    page.session.load(script(text, wiring=with_default(3)))
    assert page.step() == [6]


def test_a_script_that_stops_at_its_start_can_be_cured_by_a_property():
    page = Page("digit = ('x'):rep(1 // math.floor(property.getNumber('N')))")
    assert (page.session.state, page["error"]["place"]) == ("stopped", "a.lua:1")
    page.send(commands.Set("number", 0, page["properties"][0]["name"], 1))
    assert (page.session.state, page["error"]) == ("running", None)


def test_each_monitor_gets_its_own_frame():
    page = Page("function onDraw() screen.drawRectF(screen.getWidth() - 1, 0, 1, 1) end")
    page.send(commands.Show("2x1"), commands.Show("1x1", alone=False))
    for name, width in (("1x1", 32), ("2x1", 64)):
        frame = page[f"frame {name}"]
        assert frame[:4] == bytes([0, width, 0, 32])
        assert frame.index(b"\xff" * 4, 8) in (4 * width - 1, 4 * width)


def test_the_scripts_monitor_stays_while_it_cannot_be_loaded():
    page = Page(ECHO, screen=parse_screen("5x3"))
    page.session.load(StormgenError("a slip"))
    assert [each["name"] for each in page["screens"]["screens"] if each["shown"]] == ["5x3"]


def test_memory_does_not_grow_with_the_ticks():
    text = ECHO + " function onDraw() n = (n or 0) + 1 debug.log(n) screen.drawText(0, 0, n) end"
    page, objects = Page(text), []
    page.send(commands.Show("1x1"))
    for ticks in (900, 600):  # the first ones fill the plots and the log
        for tick in range(ticks):
            page.session.tick(draw=tick % 10 == 0)
        gc.collect()
        objects.append(sys.getallocatedblocks())
    assert objects[1] - objects[0] < 100


@pytest.mark.parametrize(
    ("text", "budget", "rules", "is_copied"),
    [
        ("function onDraw() screen.drawText(1, 1, nil) end", 8192, ["draw-argument"], True),
        (
            ECHO.replace("for", "if input.getBool(2) then print(1) end for"),
            8192,
            ["missing-function"],
            False,
        ),
        (ECHO, 10, ["budget"], False),
    ],
)
def test_only_what_build_would_write_can_be_copied(text, budget, rules, is_copied):
    report = build_report(script(text, budget=budget))
    assert [finding["rule"] for finding in report["findings"]] == rules
    assert report["size"] > 10
    assert (report["text"] is not None) == is_copied


@pytest.mark.parametrize(("level", "is_shown"), [("warning", True), ("off", False)])
def test_a_warning_of_the_build_follows_its_rule(level, is_shown):
    stops = "t = {} x = t[property.getText('a')].b function onTick() output.setNumber(1, x) end"
    report = build_report(script(stops, severities={"not-compared": level}))
    assert ("not-compared" in [finding["rule"] for finding in report["findings"]]) == is_shown
