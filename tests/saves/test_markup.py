import random
from pathlib import Path
from xml.parsers import expat

import pytest
import sw_mc_lib

from stormgen.base.errors import StormgenError
from stormgen.circuit.record import find_changes
from stormgen.saves import markup
from stormgen.saves.format import number_element, read_number
from stormgen.saves.markup import dump, parse, quote, unquote
from stormgen.saves.scripts import parse_saved
from tests.saves.fixtures import AWKWARD, AWKWARD_AS_SAVED, boat, microcontroller, placed, vehicle


def find_blocks(content, file):
    return parse_saved(Path(file), content).blocks


@pytest.mark.parametrize(
    ("value", "saved"),
    [
        (b"plain 100%", b'"plain 100%"'),
        (b"it's", b'"it\'s"'),
        (b'say "hi"', b"'say \"hi\"'"),
        (b"a\n\tb", b'"a\n\tb"'),
        (AWKWARD.encode(), AWKWARD_AS_SAVED),
    ],
)
def test_values_are_quoted_as_the_game_does(value, saved):
    assert quote(value) == saved
    assert unquote(saved) == value


def test_escapes_that_other_tools_write_are_read():
    assert unquote(b'"&quot;a&#10;b&#x9;&nbsp; & c"') == b'"a\nb\t&nbsp; & c'


def test_a_file_in_the_games_layout_is_written_back_unchanged():
    content = microcontroller(b" script=" + AWKWARD_AS_SAVED)
    assert dump(parse(content, "mc.xml")) == content


@pytest.mark.parametrize(
    ("number", "saved"),
    [
        (0, {"text": "0"}),
        (-0.0, {"text": "0"}),
        (100, {"text": "100", "value": "100"}),
        (17.3, {"text": "17.3", "value": "17.299999"}),
        (-0.33333334, {"text": "-0.33333334", "value": "-0.333333"}),
        (1.5e-7, {"text": "0.00000015", "value": "0.00000015"}),
    ],
)
def test_numbers_are_written_as_the_game_does_but_small_ones_survive(number, saved):
    element = number_element("v", number)
    assert element.attributes == saved
    assert read_number(element) == number


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a saved file"),
        (b"function onTick() end", "not a saved file"),
        (b"\x1f\x8b\x08\x00", "not a saved file"),
        (b"<playlist/>", "not a saved file"),
        (b"</vehicle>", "not a saved file"),
        (microcontroller().decode().encode("utf-16"), "not a saved file"),
        (b"<vehicle><a></b></vehicle>", "</b> closes <a>"),
        (b"<vehicle><a x=1/></vehicle>", "a tag cannot be read"),
        (b"<vehicle>text</vehicle>", "a tag cannot be read"),
        (b"<vehicle><!-- </vehicle>", "a tag cannot be read"),
        (b"<vehicle/><vehicle/>", "something follows"),
        (boat() + b"\0\0\0", "something follows"),
        (b"<vehicle>" + b"<a>" * 5000, "nest too deeply"),
        (boat().replace(b'id="9"', b'id="4"'), "have the id 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unfamiliar_content_is_refused_with_its_cause(content, cause):
    with pytest.raises(StormgenError, match=cause):
        find_blocks(content, "x.xml")


@pytest.mark.parametrize("content", [microcontroller().rstrip(), boat()], ids=["mc", "vehicle"])
def test_a_file_cut_at_any_byte_is_refused(content):
    for length in range(len(content)):
        with pytest.raises(StormgenError, match=r"cut short|not a saved file"):
            find_blocks(content[:length], "x.xml")


def test_a_bom_crlf_and_comments_change_nothing():
    decoy = b'<!-- <c type="56"><object id="1" script="no"/></c> --><components>'
    content = microcontroller(b' script="x=1\ny=2"')
    edited = content.replace(b"<components>", decoy).replace(b"\n", b"\r\n")
    (block,) = find_blocks(b"\xef\xbb\xbf" + edited, "x.xml")
    assert (block.name, block.script, len(block.spans)) == ("Depth & trim#7", b"x=1\ny=2", 2)


def test_a_long_tag_is_not_read_again_for_each_of_its_children(monkeypatch):
    read, spans = [], markup.attribute_spans
    monkeypatch.setattr(markup, "attribute_spans", lambda tag: read.append(tag[0]) or spans(tag))
    block = b'<c type="1"%b>%b</c>' % (b' a="1"' * 100, b"<object/>" * 100)
    assert find_blocks(vehicle(block), "x.xml") == []
    assert sum(map(len, read)) <= len(block)


_PIECES = [
    *(bytes([byte]) for byte in b"<>/=\"'&;# \n\0\xff0a"),
    *(b"<!--", b"-->", b"<?", b"?>", b"&#55296;", b"&#xffff;", b"</c>", b"<c>", b"</group>"),
    *(b' script="s"', b' id="7"', b'<object id="7"/>', b'<c type="56">', b"<component_states>"),
]


def mutate(content, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice((0, 0, 1, chance.randrange(60)))
        elsewhere = chance.randrange(len(content) + 1)
        piece = chance.choice((b"", chance.choice(_PIECES), content[elsewhere : elsewhere + 40]))
        content = content[:start] + piece + content[end:]
    return content


def check_mutant(content):
    """Whether it is accepted. If so, replacing its scripts must work and be reversible."""
    try:
        blocks = find_blocks(content, "x.xml")
    except StormgenError:
        return False
    changed = parse_saved(Path(), content).with_scripts(
        {block.number: AWKWARD.encode() for block in blocks}
    )
    after = find_blocks(changed, "x.xml")
    assert [(b.name, b.script) for b in after] == [(b.name, AWKWARD.encode()) for b in blocks]
    empty = {block.number: b"" for block in blocks}
    blank = parse_saved(Path(), changed).with_scripts(empty)
    assert blank == parse_saved(Path(), content).with_scripts(empty)
    if b"<vehicle" not in content:
        assert find_changes(parse(content, "x.xml")) is None
    return True


def test_fuzzed_files_are_refused_or_handled_exactly():
    chance = random.Random(1)
    seeds = [microcontroller(), microcontroller(b""), boat(helm=AWKWARD_AS_SAVED)]
    accepted = sum(check_mutant(mutate(chance.choice(seeds), chance)) for _ in range(3000))
    assert 200 < accepted < 2000


def test_fuzzed_files_that_a_standard_parser_takes_give_the_same_scripts():
    chance = random.Random(2)
    seed = vehicle(placed("A", id1=b'"a=b&lt;c"', id2=b"'d=\"&amp;\"'"))
    compared = 0
    for _ in range(3000):
        content = mutate(seed, chance)
        try:
            ours = [block.script for block in find_blocks(content, "x.xml")]
            theirs = _standard_scripts(content)
        except (StormgenError, expat.ExpatError, LookupError):
            continue
        assert [script.replace(b"\n", b" ") for script in ours] == theirs
        compared += 1
    assert compared > 100


def _standard_scripts(content):
    scripts, path = [], []

    def start(name, attributes):
        path.append((name, attributes.get("type")))
        if len(path) > 3 and (path[-3][0], path[-2][1], name) == ("components", "56", "object"):
            scripts.append(attributes.get("script", "").encode())

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, lambda name: path.pop()
    parser.Parse(content, True)
    return scripts


def test_another_reader_of_the_games_files_gets_any_value_back():
    chance = random.Random(3)
    for _ in range(300):
        value = "".join(chance.choices(["&", "amp;", "lt;", *"<>\"'\n\t%#a "], k=8))
        element = sw_mc_lib.parse(f'<?xml version="1.0"?><a v={quote(value.encode()).decode()}/>')
        assert element.attributes["v"] == value
