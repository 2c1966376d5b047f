"""A saved vehicle as a project: `init --from`, `inject` with no name, `check` and `size`."""

import tomllib
from pathlib import Path

import pytest

from stormgen.saves.markup import quote
from stormgen.saves.scripts import read_saved
from tests.running import as_json, stormgen
from tests.saves.fixtures import PROPERTIES, microcontroller, placed, vehicle

HELM = (
    b"'-- steers\nfunction onTick()\n\toutput.setNumber(1, 8 / property.getNumber(\"Gain\"))\nend'"
)
LAMP = b'"function onTick() output.setBool(1, true) end"'
HORN = b'"function onTick() output.setBool(2, true) end"'
BROKEN = b'"function onTick()\n\tprint(1)\nend"'


def ship(lamp=LAMP, horn=HORN, other=BROKEN):
    """Two copies of one script, and two different scripts that share NAME#ID."""
    return vehicle(
        placed("Bridge", PROPERTIES, id4=HELM, id9=b'""'),
        placed("灯 &lt;a&gt;", id4=lamp),
        placed("灯 &lt;a&gt;", id4=lamp),
        placed("Microcontroller", x=-3, id1=horn),
        placed("microcontroller", x=5, id1=other),
    )


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("My ship.xml").write_bytes(ship())
    return Path("My ship.xml")


@pytest.fixture
def taken_in(saved):
    stormgen("init", "--from", saved)
    return saved


def edit(name, old, new):
    path = Path("src", f"{name}.lua")
    path.write_bytes(path.read_bytes().replace(old, new))


def test_every_kind_of_property_block_is_read(saved):
    assert read_saved(saved).blocks[0].controller.properties == {
        "Gain": 0.0000004,
        "Trim": 2.5,
        "Gear": 16,
        "First gear": 0,
        "Lights": True,
        "toggle": False,
        "Name": 'the "Ann"',
    }


def test_each_distinct_script_gets_a_source_its_properties_and_its_blocks(taken_in):
    scripts = tomllib.loads(Path("stormgen.toml").read_text("utf-8"))["scripts"]
    assert {name: table["into"]["blocks"] for name, table in scripts.items()} == {
        "Bridge-4": ["Bridge#4"],
        "灯-a-4": ["灯 <a>#4"],
        "Microcontroller-1": ["Microcontroller#1@-3,0,0"],
        "microcontroller-1-2": ["microcontroller#1@5,0,0"],
    }
    assert {table["into"]["file"] for table in scripts.values()} == {"My ship.xml"}
    assert scripts["Bridge-4"]["properties"]["Name"] == 'the "Ann"'
    assert Path("src/Bridge-4.lua").read_bytes() == HELM[1:-1]


def test_a_dropdown_is_declared_as_the_script_reads_it(saved):
    script = b"'function onTick() debug.log(property.getText(\"Gear\")) end'"
    saved.write_bytes(vehicle(placed("Box", PROPERTIES, id1=script)))
    stormgen("init", "--from", saved)
    declared = tomllib.loads(Path("stormgen.toml").read_text("utf-8"))["scripts"]["Box-1"]
    assert (declared["properties"]["Gear"], declared["properties"]["First gear"]) == ("b", 0)


def test_nothing_is_written_until_a_script_is_edited(taken_in):
    edit("Bridge-4", b"\n", b"\r\n")  # as git does on Windows
    assert "no script has been edited" in stormgen("inject").stdout
    assert taken_in.read_bytes() == ship() and not [*Path().glob("*.bak")]


def test_edits_go_back_in_one_write_and_every_other_byte_stays(taken_in):
    edit("灯-a-4", b"(1,", b"(7,")
    edit("Microcontroller-1", b"(2,", b"(8,")
    assert stormgen("inject").stdout.count(" -> ") == 3
    lamp, horn = (
        quote(stormgen("build", name, "-o", "-").stdout_bytes)
        for name in ("灯-a-4", "Microcontroller-1")
    )
    assert b"(7," in lamp and taken_in.read_bytes() == ship(lamp, horn)
    assert [path.read_bytes() for path in Path().glob("*.bak")] == [ship()]
    assert "already holds these scripts" in stormgen("inject").stdout


@pytest.mark.parametrize("fault", [(b"end", b""), (b"onTick", b"ontick")])
def test_a_script_that_fails_keeps_its_block_and_the_others_go_in(taken_in, fault):
    edit("灯-a-4", *fault)
    edit("Microcontroller-1", b"(2,", b"(8,")
    assert "灯-a-4.lua:1" in stormgen("inject", status=1).stderr
    scripts = [block.script for block in read_saved(taken_in).blocks]
    assert scripts[2:4] == [LAMP[1:-1]] * 2 and b"(8," in scripts[4]


@pytest.mark.parametrize(
    ("since", "message"),
    [
        (ship().replace(b'x="-3"', b'x="-4"'), "names none"),
        (ship().replace(b'x="5"', b'x="-3"'), "2 different scripts"),
    ],
    ids=["moved", "joined by another script"],
)
def test_a_binding_that_no_longer_fits_changes_nothing(taken_in, since, message):
    taken_in.write_bytes(since)
    edit("Microcontroller-1", b"(2,", b"(8,")
    error = stormgen("inject", status=1).stderr
    assert message in error and "stormgen.toml:" in error
    assert taken_in.read_bytes() == since


def test_a_named_script_goes_to_its_blocks_edited_or_not(taken_in):
    assert "block 1, Bridge#4" in stormgen("inject", "Bridge-4").stdout
    assert b"steers" not in taken_in.read_bytes()
    assert "already holds" in stormgen("inject", "Bridge-4", "--into", taken_in).stdout


def test_into_stands_in_for_the_bound_file(taken_in):
    Path("Copy.xml").write_bytes(ship())
    edit("灯-a-4", b"(1,", b"(7,")
    stormgen("inject", "--into", "Copy.xml")
    assert taken_in.read_bytes() == ship() and Path("Copy.xml").read_bytes().count(b"(7,") == 2


def test_inject_needs_to_know_where_to(saved):
    assert "init --from" in stormgen("inject", status=1).stderr
    assert "--into" in stormgen("inject", "pid", status=2).stderr
    stormgen("inject", "--block", "1", "--into", saved, status=2)


def test_a_saved_file_is_checked_as_it_is_with_its_properties(saved):
    result = stormgen("check", saved, status=1)
    assert "My ship.xml[microcontroller#1@5,0,0]:2" in result.output
    assert "Bridge#4]:3" not in result.output  # it divides by its property
    saved.write_bytes(ship(other=HORN))
    stormgen("check", saved)
    assert "My ship.xml[Bridge#4]" in str(as_json("size", saved))


@pytest.mark.parametrize(
    ("lua", "hint"),
    [
        ("", "onTick or onDraw"),
        ("local function onTick() output.setBool(1, true) end", "onTick or onDraw"),
        ("debug.log('onTick')", "onTick or onDraw"),
        ("\nfunction ontick() output.setBool(1, true) end", "did you mean 'onTick' for 'ontick'"),
        ("function onDarw() screen.drawClear() end", "did you mean 'onDraw' for 'onDarw'"),
    ],
)
@pytest.mark.parametrize(
    "command",
    ["inject a.lua --into mc.xml", "build a.lua --into mc.xml", "export a.lua -o mc.xml --force"],
)
def test_a_script_that_does_nothing_replaces_no_other(saved, command, lua, hint):
    Path("a.lua").write_text(lua, "utf-8")
    Path("mc.xml").write_bytes(microcontroller())
    assert hint in stormgen(*command.split(), status=1).stderr
    assert Path("mc.xml").read_bytes() == microcontroller()
