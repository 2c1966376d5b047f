"""A file's text as it is read: its encoding, its line ends and its placeholders."""

import codecs

import pytest

from tests.linker.loading import logs, refusal


def test_placeholders_become_values_in_every_file(load):
    files = {
        "main.lua": "require '$$law' debug.log('$$n'^2) debug.log'$$on' debug.log(\"$$text\")"
        'debug.log("$$") debug.log("in $$n") -- "$$unset"',
        "pn.lua": 'debug.log(1-"$$n")',
    }
    text = 'end"]] \n\\ 日本 $$n'
    source = load(files, params={"law": "pn", "n": -3, "on": False, "text": text})
    assert logs(source) == [4, 9, False, text, "$$", "in $$n"]


def test_a_placeholder_needs_a_value(load):
    error = refusal(load, {"main.lua": '\nx = "$$gian"'}, params={"gain": 1})
    assert str(error.place) == "main.lua:2"
    assert "did you mean 'gain'" in error.hint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc-jp", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(load, encoding, newline):
    texts = {
        "main.lua": '-- 表示 能\nrequire("m") --[[ 十 ]]\ndebug.log(s)',
        "m.lua": "s = [[a\nb]] -- 表",
    }
    files = {name: text.replace("\n", newline).encode(encoding) for name, text in texts.items()}
    assert logs(load(files)) == ["a\nb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x = 1".encode("utf-16"), "UTF-16"),
        (codecs.BOM_UTF16_BE + "x = 1".encode("utf-16-be"), "UTF-16"),
        ("x = 1".encode("utf-16-le"), "UTF-16"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"-" * 1_000_001, "over the limit of 1,000,000 bytes"),
    ],
    ids=range(5),
)
def test_files_that_cannot_be_lua(load, content, cause):
    error = refusal(load, {"main.lua": 'require("m")', "m.lua": content})
    assert cause in str(error)
    assert error.place.file == "m.lua"
