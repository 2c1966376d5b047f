import pickle

import pytest

from stormgen.base.errors import Place
from stormgen.lint import Finding, LintError, require_clean
from stormgen.lint.report import as_annotation
from tests.lint.helpers import brief, read, run


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("-- stormgen: ignore", []),
        ("--Stormgen:Ignore because it is only a test", []),
        ("--[[ stormgen: ignore ]]", []),
        ("-- stormgen: ignore[missing-function]", ["undefined-global"]),
        ("-- stormgen: ignore [undefined-global, missing-function]", []),
        ("-- stormgen: ignore[nan-output]", ["missing-function", "undefined-global"]),
        ("x = '-- stormgen: ignore'", ["missing-function", "undefined-global"]),
    ],
)
def test_a_comment_silences_its_own_line_only(comment, left):
    findings = read(f"print(gain + 1) {comment}\nprint(2)")
    assert sorted(each.rule for each in findings if each.place.line == 1) == left
    assert brief(findings)[-1] == ("error", "missing-function", 2)


def test_silencing_a_static_finding_covers_the_error_that_it_causes():
    assert run("print(1) -- stormgen: ignore[missing-function]") == []


@pytest.mark.parametrize("line", [1, 2])
def test_a_finding_with_two_places_is_silenced_at_either(line):
    lines = ["function onTick()", "x = 0 / 0", "output.setNumber(1, x)", "end"]
    assert run("\n".join(lines))
    lines[line] += " -- stormgen: ignore[nan-output]"
    assert run("\n".join(lines)) == []


def test_only_errors_stop_a_build_and_all_are_listed():
    findings = read("print(1)\nerror(2)\nfunction ontick() end")
    require_clean(findings[2:])
    with pytest.raises(LintError) as caught:
        require_clean(findings)
    _, *listed, advice = str(caught.value).splitlines()
    assert [line[:7] for line in listed[::2]] == ["a.lua:1", "a.lua:2"]
    assert advice.endswith("-- stormgen: ignore[missing-function]")
    assert pickle.loads(pickle.dumps(caught.value)).findings == findings[:2]


def test_an_annotation_is_one_escaped_line_with_a_path_from_the_workspace(tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    monkeypatch.chdir(tmp_path / "sub")
    finding = Finding("rule", "warning", "100%\r\n::error::x", Place("a,b%.lua", 3), "do: this")
    assert as_annotation(finding, tmp_path) == (
        "::warning file=sub/a%2Cb%25.lua,line=3,title=stormgen rule"
        "::sub/a,b%25.lua:3: 100%25%0D%0A::error::x%0Afix: do: this"
    )
