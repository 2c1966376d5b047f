"""Every optimizer pass on random programs, and tests of the tools that make and check them."""

import pytest

from stormgen import optimize
from stormgen.sandbox import Sandbox, ScriptError
from tests.programs.checking import plan_for, shrink, verdict
from tests.programs.generator import generate

SEEDS = range(250)
MOST_SEEDS = 1000


def test_optimized_programs_behave_like_their_sources():
    """To see a failure shrunk, run `python benchmarks/fuzz.py SEED SEED+1`."""
    idle = set(optimize.PASS_NAMES)
    for seed in range(MOST_SEEDS):  # until every pass has changed a program
        if idle or seed in SEEDS:
            result = verdict(generate(seed), plan=plan_for(seed))
            assert result.fault is None, seed
            idle -= set(result.used)
    assert not idle


def test_programs_are_repeatable_and_mostly_run_without_error():
    failures = 0
    for seed in SEEDS:
        assert generate(seed) == generate(seed)
        try:
            sandbox = Sandbox(generate(seed))
            sandbox.tick([1, 2.5, -3, 0], [True, False], times=8)
            sandbox.draw()
        except ScriptError:
            failures += 1
    assert 0 < failures < len(SEEDS) / 10


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("local ", ""),
        (".0", ""),
        ("(not (", "(not not ("),
        ("(-0.0)", "(0.0)"),
        (" * 1.0", ""),
        (" + 0)", ")"),
        ("ipairs", "(function() return next, {} end)"),
        (", a = 1, b = 2, c = 3}", "}"),
        ("if property.getColor then", "if false then"),
        ("setBool(1, true)", "setBool(1, 1)"),
    ],
)
def test_careless_rewrites_are_caught(monkeypatch, right, wrong):
    def rewrite(text, skip, plan):
        return optimize.Optimized(text.decode().replace(right, wrong), (), (), ())

    monkeypatch.setattr(optimize, "optimize", rewrite)
    programs = (program for program in map(generate, range(3000)) if right in program)
    assert any(verdict(program).fault for program in programs)


def test_a_crash_is_a_fault_and_is_shrunk_to_its_cause(monkeypatch):
    def crash_on_goto(text, skip, plan):
        return optimize.Optimized(text.decode(), (), (), ()) if b"goto" not in text else 1 / 0

    monkeypatch.setattr(optimize, "optimize", crash_on_goto)
    program = next(program for program in map(generate, SEEDS) if "goto" in program)
    assert "ZeroDivisionError" in verdict(program).fault
    assert sorted(line[:2] for line in shrink(program).splitlines()) == ["::", "go"]
