"""The deeper search: it finds what single passes cannot, and the same on every computer."""

import pytest

from stormgen.optimize import DEFAULT_PLAN, optimize, search
from stormgen.optimize.passes import Changes
from stormgen.optimize.search import shortest_plan
from tests.programs.generator import generate
from tests.programs.strict_game import difference

# Each copy of `scale` is longer than its call, but the copies need no tables.
VECTORS = b"""
function scale(v, k) return {x = v.x * k, y = v.y * k, z = v.z * k} end
function onTick()
  local a = scale({x = input.getNumber(1), y = 2, z = 3}, input.getNumber(2))
  local b = scale({x = 1, y = input.getNumber(3), z = 5}, input.getNumber(4))
  output.setNumber(1, a.x + b.y)
  output.setNumber(2, scale(a, b.z).y * scale(b, a.z).x)
end
"""


def searched(text, plan=DEFAULT_PLAN, workers=1):
    return optimize(text, plan=shortest_plan(text, plan, lambda share: None, workers))


def test_it_inlines_a_function_whose_tables_then_go():
    usual, deepest = optimize(VECTORS).text, searched(VECTORS).text
    assert "{" in usual and "{" not in deepest
    assert len(deepest) < 0.8 * len(usual)
    assert difference(VECTORS.decode(), deepest) is None


def test_the_result_still_leads_back_to_the_lines_of_the_source():
    result = searched(VECTORS)
    assert {2, 6, 7} <= {line for row in result.lines for line in row} <= set(range(1, 9))
    assert "onTick" in [name for name, _, _ in result.functions]


def test_a_script_on_one_line_gets_the_same_result():
    assert searched(b" ".join(VECTORS.split())).text == searched(VECTORS).text


def test_the_number_of_processes_changes_nothing(monkeypatch):
    monkeypatch.setattr(search, "_WORTH_WORKERS", 0)
    assert searched(VECTORS, workers=3).text == searched(VECTORS).text


def test_a_script_whose_trials_take_much_memory_gets_one_process(monkeypatch):
    counts, workers = [], search.Workers
    monkeypatch.setattr(search, "Workers", lambda count, **_: counts.append(count) or workers(1))
    monkeypatch.setattr(search, "_WORTH_WORKERS", 0)
    searched(VECTORS, workers=3)
    monkeypatch.setattr(search, "_TOO_MUCH_FOR_WORKERS", 10)
    searched(VECTORS, workers=3)
    assert counts == [3, 1]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_program_does_the_same_and_is_no_longer(monkeypatch, seed):
    monkeypatch.setattr(search, "_MOST_WORK", 60_000)
    program = generate(seed)
    deepest = searched(program.encode()).text
    assert len(deepest) <= len(optimize(program.encode()).text)
    assert difference(program, deepest) is None


def test_it_stops_when_its_work_is_spent(monkeypatch):
    trials, trial = [], search._trial
    monkeypatch.setattr(search, "_trial", lambda job: trials.append(trial(job)) or trials[-1])
    searched(VECTORS)
    unlimited, budget = len(trials), 6 * trials[0].work
    trials.clear()
    monkeypatch.setattr(search, "_MOST_WORK", budget)
    searched(VECTORS)
    assert 1 < len(trials) < unlimited
    assert sum(each.work for each in trials) < 1.5 * budget


def test_progress_only_grows_and_ends_at_one():
    shares = []
    shortest_plan(VECTORS, DEFAULT_PLAN, shares.append, workers=1)
    assert len(set(shares)) > 3 and shares == sorted(shares)
    assert shares[0] > 0 and shares[-1] == 1


def test_a_pass_that_fails_in_some_trials_does_not_end_the_search():
    seen = []

    def fails_in_a_second_turn(facts):
        if facts.program in seen:
            raise IndexError("a bug")
        seen.append(facts.program)
        return Changes(tree=False)

    plan = DEFAULT_PLAN._replace(sharing=(*DEFAULT_PLAN.sharing, fails_in_a_second_turn))
    assert len(searched(VECTORS, plan).text) < len(optimize(VECTORS).text)


def test_a_pass_that_is_left_out_stays_out():
    result = searched(VECTORS, DEFAULT_PLAN.without(frozenset({"inline_functions"})))
    assert "inline_functions" not in result.used
