"""Rules for calls of the game's API: the callback, the argument count, channels and labels."""

from collections.abc import Collection, Iterator
from itertools import product

from stormgen.base.errors import Place, nearest
from stormgen.base.game import API, CHANNELS
from stormgen.lint.analysis import Analysis
from stormgen.lint.counts import ValueCounts
from stormgen.lint.finding import Severity
from stormgen.lint.values import Value
from stormgen.lua.nodes import Call, Const, Expr, Logic, Loop, Name, NumericFor, Symbol
from stormgen.lua.queries import arguments, number_of
from stormgen.lua.walk import subexpressions

CHANNEL_HINT = f"a composite has channels 1 to {CHANNELS}"
COUNT_HINT = "give it that many: with any other count, the game skips the call"
MOVE_HINTS = {
    "input": "read it in onTick, and keep the value in a variable",
    "output": "keep the value in a variable, and write it in onTick",
    "screen": "call it in onDraw, from variables that onTick sets",
}
_MOST_VARIABLES = 4  # of loops, in one channel number; each doubles the cases to try


def check_game_calls(analysis: Analysis, labels: Collection[str], is_saved: bool) -> None:
    """`labels` are the script's properties. With none, any label passes, but in a saved file."""
    calls = {
        node: name
        for node in analysis.index.branch_of
        if isinstance(node, Call)
        and isinstance(name := analysis.values.of(node.args[0]), str)
        and name in API
    }
    counts = ValueCounts(analysis.index, analysis.values)
    for call, name in list(calls.items()):
        if _check_count(analysis, call, name, counts):
            del calls[call]  # the game skips it, in any callback
            continue
        if call.method or len(call.args) < 2:
            continue
        if name.startswith(("input.", "output.")):
            _check_channel(analysis, call, name)
        elif name.startswith("property.") and (labels or is_saved):
            _check_label(analysis, call, name, labels, is_saved)
    _check_callbacks(analysis, calls)


def label_hint(label: str, labels: Collection[str], is_saved: bool) -> str:
    match = nearest(label, labels)
    hint = "add it to the script's properties in stormgen.toml"
    if is_saved:
        hint = "add a property block with this label to the microcontroller"
    return f"did you mean {match!r}? Otherwise {hint}" if match else hint


def _check_callbacks(analysis: Analysis, calls: dict[Call, str]) -> None:
    """A helper that both callbacks use may choose by a flag, so only its sure calls count."""
    reach = analysis.reach
    for right in ("onTick", "onDraw"):
        restricted = [call for call, name in calls.items() if API[name].callback == right]
        shared = reach.reached_from(right) if restricted else {}
        for wrong in (root for root in reach.roots if root != right and restricted):
            reached = reach.reached_from(wrong, shared)
            for call in restricted:
                function = analysis.index.branch_of[call].function
                if function in reached and (function not in shared or reach.is_unconditional(call)):
                    name, entry = calls[call], reached[function]
                    through = analysis.source.place(entry.line) if entry else None
                    route = f"through the call at {through}" if through else "directly"
                    message = f"{name} is used outside {right}: {wrong} calls it {route}"
                    hint = MOVE_HINTS[name.partition(".")[0]]
                    analysis.report(call, "wrong-callback", message, hint, related=through)


def _check_count(analysis: Analysis, call: Call, name: str, counts: ValueCounts) -> bool:
    """Report a call that is sure to have a count that the game skips, and say whether it has."""
    given, taken = arguments(call), API[name].counts
    possible = counts.of_list(given)
    if API[name].ignores_arguments:
        return False
    if possible is None and len(given) - 1 <= max(taken):
        return False
    if possible is not None and not possible.isdisjoint(taken):
        return False
    count = " or ".join(map(str, sorted(possible))) if possible else f"{len(given) - 1} or more"
    noun = "argument" if taken == (1,) else "arguments"
    message = f"{name} takes {' or '.join(map(str, taken))} {noun} but is given {count}"
    hint = COUNT_HINT
    if call.method:
        hint = "call it with a dot: a colon adds an argument"
    elif len(given) in taken and possible and min(possible) > len(given):
        hint = "the last argument gives several values: put it in parentheses to keep the first"
    # With `or` and a default after it, the script works whatever the game makes of the call.
    tests = (node for node in analysis.index.branch_of if isinstance(node, Logic))
    has_default = any(test.op == "or" and test.args[0] is call for test in tests)
    severity: Severity = "warning" if has_default else "error"
    analysis.report(call, "argument-count", message, hint, severity=severity)
    return True


def _check_channel(analysis: Analysis, call: Call, name: str) -> None:
    """A loop that reads too far only gets a spare 0 or false, so that is a warning."""
    is_in_loop = bool(analysis.index.branch_of[call].loops()[0])
    is_spare = name.startswith("input.") and is_in_loop and not analysis.values.of(call.args[1])
    severity: Severity = "warning" if is_spare else "error"
    for value, caller in first_arguments(analysis, call):
        channel = number_of(value)
        if channel is not None and not 1 <= channel < CHANNELS + 1:  # a fraction is cut off
            message = f"{name} is given channel {channel:g}, outside 1..{CHANNELS}{_by(caller)}"
            analysis.report(
                call, "channel-range", message, CHANNEL_HINT, severity=severity, related=caller
            )
            if not caller:
                return


def _check_label(
    analysis: Analysis, call: Call, name: str, labels: Collection[str], is_saved: bool
) -> None:
    for value, caller in first_arguments(analysis, call):
        if isinstance(value, Const) and isinstance(value.constant, bytes):
            label = value.constant.decode(errors="replace")
            if label not in labels:
                message = f"{name} finds no property labelled {label!r}{_by(caller)}"
                hint = label_hint(label, labels, is_saved)
                analysis.report(call, "unknown-property", message, hint, related=caller)


def _by(caller: Place | None) -> str:
    return f", for the call at {caller}" if caller else ""


def first_arguments(analysis: Analysis, call: Call) -> Iterator[tuple[Value, Place | None]]:
    """Values that the first argument is sure to take, each with the helper's call that gives it.

    These come from constants, the ends of the loops around the call, and a helper's callers.
    """
    index, values, argument = analysis.index, analysis.values, call.args[1]
    names = {node.symbol for node in subexpressions([argument]) if isinstance(node, Name)}
    branch = index.branch_of[call]
    loops, is_unconditional = branch.loops()
    ends = [_ends(analysis, loop, names) for loop in loops]
    corners = list(product(*[each for each in ends if each][:_MOST_VARIABLES]))

    parameters = tuple(
        parameter.symbol
        for parameter in branch.function.params
        if parameter.symbol in names and parameter.symbol not in index.stores
    )
    if not parameters:
        yield from ((values.given(argument, dict(corner)), None) for corner in corners)
    elif is_unconditional:
        for passed, place in analysis.passed_to(parameters):
            yield from ((values.given(argument, passed | dict(c)), place) for c in corners)


def _ends(analysis: Analysis, loop: Loop, names: set[Symbol]) -> list[tuple[Symbol, Value]]:
    """The first and the last value of a counting loop's variable, as far as they are certain."""
    variable: Expr = loop.targets[0]
    if not (isinstance(loop, NumericFor) and isinstance(variable, Name)):
        return []
    symbol = variable.symbol
    if symbol not in names or len(analysis.index.stores[symbol]) > 1:
        return []
    first, limit, step = [*(number_of(analysis.values.of(each)) for each in loop.exprs), 1][:3]
    if first is None or not step:
        return []
    if limit is not None and (limit - first) * step < 0:
        return []
    if limit is None or loop in analysis.index.left_early:
        return [(symbol, Const(first))]
    return [(symbol, Const(first)), (symbol, Const(first + (limit - first) // step * step))]
