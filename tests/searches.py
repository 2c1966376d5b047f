"""A stand-in for the deeper search, which takes no time, and a script that it shortens."""

from stormgen.lua.nodes import If, Invoke
from stormgen.lua.walk import functions
from stormgen.optimize import search
from stormgen.optimize.passes import Changes
from tests.running import noise

# No input takes the branch, which the optimizer cannot know.
SCRIPT = f"""\
function onTick()
  local level = input.getNumber(1)
  if math.abs(math.sin(level)) > 2 then
    debug.log("never")
  end
  debug.log("{noise(350)}")
  output.setNumber(1, level * 2)
end
"""


def _drop(kind, facts):
    for function in functions(facts.program.chunk):
        function.body[:] = [stmt for stmt in function.body if not isinstance(stmt, kind)]
    return Changes(True, True)


def drop_branches(facts):
    return _drop(If, facts)


def drop_calls(facts):
    return _drop(Invoke, facts)


def crash(facts):
    raise IndexError("a bug")


def search_adding(monkeypatch, *passes):
    """Make the search find a plan that begins with these. It gives a list of the searches."""
    searches = []

    def shortest_plan(text, plan, progress, workers=None):
        searches.append(workers)
        progress(0.5)
        return plan._replace(start=(*passes, *plan.start))

    monkeypatch.setattr(search, "shortest_plan", shortest_plan)
    return searches
