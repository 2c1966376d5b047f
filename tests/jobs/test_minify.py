"""What happens when passes are at fault. A stand-in optimizer has the faults."""

import pytest

from stormgen import optimize
from stormgen.base.errors import StormgenError
from stormgen.base.game import Composite
from stormgen.base.source import Source
from stormgen.jobs.minify import require_fit
from stormgen.sandbox import Sandbox
from stormgen.verify.minify import minify_source

SCRIPT = b"function onTick()\n  output.setNumber(1, input.getNumber(1) + 2) -- sum\nend"

PASSES = {
    "comments": lambda text: text.replace(" -- sum", ""),
    "indents": lambda text: text.replace("\n  ", "\n"),
    "idle": lambda text: text,
    "padding": lambda text: text + " ",
    "wrong": lambda text: text.replace("+", "-"),
    "invalid": lambda text: text.replace("end", "en"),
    "crashing": lambda text: text[len(text)],
    "stalling": lambda text: text + " while true do end",
    "late": lambda text: text.replace("2)", "(input.getNumber(1) == 0 and 2 or 3))"),
    "rare": lambda text: text.replace("2)", "(input.getNumber(9) == 123456 and 3 or 2))"),
}


@pytest.fixture
def with_passes(monkeypatch):
    def install(*names):
        attempts = []

        def run(text, skip=frozenset()):
            attempts.append(skip)
            text, used = text.decode(), []
            for name in names:
                if name not in skip and text != (changed := PASSES[name.split()[0]](text)):
                    text = changed
                    used.append(name)
            return optimize.Optimized(text, (), (), tuple(used))

        monkeypatch.setattr(optimize, "optimize", run)
        monkeypatch.setattr(optimize, "PASS_NAMES", names)
        return attempts

    return install


def test_a_sound_result_has_no_warning():
    result = minify_source(Source.of(SCRIPT))
    assert Sandbox(result.text).tick([3]).numbers[0] == 5
    assert (result.reached, result.left_out, result.warning) == (1, (), "")
    assert len(result.text) < len(SCRIPT)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (("wrong",), "output number 1 is 2 in the source and -2 in the result"),
        (("invalid",), "does not compile"),
        (("crashing",), "IndexError"),
        (("stalling",), "only the result fails"),
        (("crashing", "wrong"), "IndexError"),
    ],
)
def test_only_the_passes_at_fault_are_left_out(with_passes, faulty, cause):
    with_passes("comments", *faulty, "indents")
    result = minify_source(Source.of(SCRIPT))
    assert result.text == "function onTick()\noutput.setNumber(1, input.getNumber(1) + 2)\nend"
    assert result.left_out == faulty
    assert result.warning.startswith(f"left out {', '.join(faulty)}, because")
    assert cause in result.warning


@pytest.mark.parametrize(("others", "most"), [("idle", 3), ("padding", 7)])
def test_the_faulty_pass_is_found_in_few_attempts(with_passes, others, most):
    names = [f"{others} {number}" for number in range(30)]
    attempts = with_passes(*names[:20], "wrong", *names[20:])
    assert minify_source(Source.of(SCRIPT)).left_out == ("wrong",)
    assert len(attempts) <= most


@pytest.mark.parametrize("faulty", [(), ("wrong",), ("invalid",), ("stalling",), ("late",)])
def test_other_work_meanwhile_changes_nothing(with_passes, faulty):
    with_passes("comments", *faulty)
    done = []
    result = minify_source(Source.of(SCRIPT), meanwhile=lambda: done.append(1))
    assert (result, result.left_out, bool(done)) == (minify_source(Source.of(SCRIPT)), faulty, True)


def test_the_callers_runs_are_compared_too(with_passes):
    with_passes("rare")
    run = [Composite((123456.0,) * 32)]
    assert minify_source(Source.of(SCRIPT), runs=[run]).left_out == ("rare",)


def test_nothing_unverified_is_ever_given(monkeypatch):
    wrong = optimize.Optimized("function onTick() end", (), (), ())
    monkeypatch.setattr(optimize, "optimize", lambda text, skip: wrong)
    with pytest.raises(StormgenError, match="no result could be verified"):
        minify_source(Source.of(SCRIPT))


def test_a_budget_may_be_met_exactly_but_not_passed():
    source = Source.of(SCRIPT, "sum.lua")
    result = minify_source(source)
    require_fit(result, source, len(result.text))
    with pytest.raises(StormgenError, match=r"sum\.lua: 1 character over its budget"):
        require_fit(result, source, len(result.text) - 1)
