"""What is sure of the game's own functions. `docs/optimizer.md` lists every such fact.

A call is known only as the game's help describes it. With another number of arguments, arguments
of another type, or outside its callback, it may give anything or nothing.
"""

from stormgen.base.game import API
from stormgen.optimize.analysis.heap import Heap
from stormgen.optimize.analysis.program import CALLBACK_BIT
from stormgen.optimize.analysis.values import (
    ANY_FLOAT, ANY_NUMBER, ANY_PLAIN, ANY_STRING, BOOLEAN, FLOAT, KINDS, NIL, NONE, NUMBER, OBJECTS,
    STRING, Row, count_of, only, union,
)  # fmt: skip

# Those that only tell the script something, and the same until the callback ends.
_QUERIES = frozenset(name for name in API if ".get" in name)
_KINDS = {"number": ANY_NUMBER, "boolean": BOOLEAN, "string": ANY_STRING}
_FIRST_RESULTS = {
    "input.getNumber": ANY_FLOAT,  # no other number's subtype is sure
    "property.getBool": BOOLEAN | NIL,  # what a missing one gives is not
    "property.getText": ANY_STRING | NIL,
}
_ARGUMENTS = {"input": NUMBER, "property": STRING}  # a channel, and a label
# Where each argument that becomes text stands.
_TEXTS = {"screen.drawText": 2, "screen.drawTextBox": 4, "async.httpGet": 1, "debug.log": 0}
_TICK_AND_DRAW = CALLBACK_BIT["onTick"] | CALLBACK_BIT["onDraw"]


def results(name: str, given: Row, callbacks: int, heap: Heap) -> Row:
    """What a call gives, if it is made in these callbacks."""
    if not given[-1]:
        return [0]  # the last argument has no values yet
    is_usual = count_of(given) in API[name].counts
    if name in _TEXTS or not is_usual:
        shown = given[_TEXTS[name]] if is_usual else union(given)
        heap.shows_floats |= bool(shown & FLOAT)
        heap.compared |= shown & OBJECTS
    # In the other of onTick and onDraw it surely fails, and so gives nothing that could differ.
    is_elsewhere = API[name].callback and callbacks & ~_TICK_AND_DRAW
    if not is_usual or is_elsewhere or not _takes(name, given):
        return [ANY_PLAIN | NONE]
    return [*(_FIRST_RESULTS.get(name, _KINDS[kind]) for kind in API[name].results), NONE]


def is_query(name: str, given: Row) -> bool:
    """Whether the game cannot tell if, or how often, the call is made."""
    return name in _QUERIES and count_of(given) in API[name].counts


def may_fail(name: str, given: Row, callbacks: int) -> bool:
    callback = API[name].callback
    return bool(callback and callbacks & ~CALLBACK_BIT[callback]) or not _takes(name, given)


def _takes(name: str, given: Row) -> bool:
    return only(given[0], _ARGUMENTS.get(name.partition(".")[0], KINDS))
