"""Rules for drawing: arguments of the wrong kind, and text that runs off the monitor.

Both are tried on the constants of every call, and then on one frame at rest.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stormgen.base.game import API, TICKS_PER_SECOND
from stormgen.lint.analysis import Analysis
from stormgen.lint.explain import Explainer
from stormgen.lint.finding import Finding
from stormgen.lua.literals import literal
from stormgen.lua.nodes import Binary, Call, Const, Expr, Function, Table
from stormgen.lua.queries import number_of, string_of
from stormgen.monitor.arguments import PARAMETERS, number_in
from stormgen.monitor.screens import DEFAULT_SCREEN, Screen
from stormgen.sandbox import Sandbox, ScriptError
from stormgen.sandbox.events import AT_REST
from stormgen.sandbox.runtime import Opaque

_UNKNOWN = object()  # an argument that only a run can tell
_NAN = "NaN"
_MOST_STEPS = 500_000  # instructions, after which a slow script draws its frame at once
_MOST_CALLS = 5_000  # of that frame
_QUOTED = 24  # characters of a text in a message


class _Mistake(NamedTuple):
    rule: str
    message: str
    hint: str


def check_drawing(analysis: Analysis, screen: Screen | None) -> None:
    """Read every drawing call. `screen` is the monitor that the project declares, if any."""
    calls = {
        node: name
        for node in analysis.index.branch_of
        if isinstance(node, Call) and isinstance(name := analysis.values.of(node.args[0]), str)
    }
    # A script that asks for the size may keep some of its calls for a larger monitor.
    asks_size = not {"screen.getWidth", "screen.getHeight"}.isdisjoint(calls.values())
    for call, name in calls.items():
        given = call.args[1:]
        if name in PARAMETERS and not call.method and len(given) in API[name].counts:
            values = [_constant(analysis, each) for each in given]
            is_always_drawn = not asks_size or analysis.reach.is_unconditional(call)
            for mistake in _mistakes(name, values, screen if is_always_drawn else None):
                analysis.report(call, *mistake, severity="warning")


def drawing_at_rest(
    explainer: Explainer, screen: Screen | None, known: Sequence[Finding]
) -> Iterator[Finding]:
    """What is wrong with the frame after a second at rest, on lines with nothing `known`."""
    source = explainer.source
    if b"onDraw" not in source.text or any(finding.rule == "runaway" for finding in known):
        return
    size = screen or DEFAULT_SCREEN
    try:
        sandbox = Sandbox(source, explainer.properties, watch=True)
        settled = explainer.surroundings.settled.items() if explainer.surroundings else ()
        sandbox.tick(
            {channel: value for (kind, channel), value in settled if kind == "number"},
            {channel: True for (kind, channel), _ in settled if kind == "boolean"},
        )
        sandbox.draw(*size, record=False)  # a script may set itself up in its first frame
        while sandbox.ticks <= TICKS_PER_SECOND and sandbox.steps < _MOST_STEPS:
            sandbox.tick()
        earlier = len(sandbox.calls)
        calls = sandbox.draw(*size)[:_MOST_CALLS]
    except ScriptError:
        return  # another rule reports it

    # Arithmetic on a property that nobody declared is often 0/0 here, and never in the game.
    lacks_property = any(fault.kind == "property" for fault in sandbox.faults)
    reported = {str(finding.place) for finding in known}
    for (name, values), line in zip(calls, sandbox.call_lines[earlier:], strict=False):
        if name not in PARAMETERS or str(place := source.place(line)) in reported:
            continue
        if lacks_property:
            values = tuple(_UNKNOWN if value != value else value for value in values)
        for rule, message, hint in _mistakes(name, values, screen):
            reported.add(str(place))
            yield Finding(rule, "warning", f"{message}, {AT_REST}", place, hint)


def _constant(analysis: Analysis, node: Expr) -> object:
    """An argument as the sandbox would record it, if that is certain."""
    value = analysis.values.of(node)
    if isinstance(value, Const):
        text = string_of(value)
        return value.constant if text is None else text.decode("utf-8", "surrogateescape")
    if isinstance(value, Table | Function):
        return Opaque("<table>" if isinstance(value, Table) else "<function>")
    if isinstance(node, Binary) and node.op == "/":
        operands = [number_of(analysis.values.of(each)) for each in node.args]
        return math.nan if operands == [0, 0] else _UNKNOWN
    return _UNKNOWN


def _mistakes(name: str, values: Sequence[object], screen: Screen | None) -> Iterator[_Mistake]:
    wrong = {
        parameter: kind
        for parameter, value in zip(PARAMETERS[name], values, strict=False)
        if (kind := _wrong_kind(value, wants_text=parameter == "text"))
    }
    if wrong:
        listed = ", ".join(f"{kind} for {parameter}" for parameter, kind in wrong.items())
        yield _Mistake("draw-argument", f"{name} is given {listed}", _argument_hint(wrong))
    elif screen and _UNKNOWN not in values:
        yield from _text_off_screen(name, values, screen)


def _wrong_kind(value: object, wants_text: bool) -> str:
    """What the value is, if the game cannot use it here; else nothing."""
    if value is None or isinstance(value, bool):
        return literal(value)
    if isinstance(value, Opaque):
        return f"a {value.strip('<>')}"
    if isinstance(value, str) and not wants_text and number_in(value) is None:
        return f"the text {value[:_QUOTED]!a}"
    return _NAN if value != value else ""


def _argument_hint(wrong: dict[str, str]) -> str:
    if _NAN in wrong.values():
        return "guard the division, root or logarithm, as in `x / math.max(y, 0.01)`"
    if "text" in wrong:
        return "give a string or a number, or use tostring: anything else draws nothing"
    return "give a number: the game takes anything else as 0"


def _text_off_screen(name: str, values: Sequence[object], screen: Screen) -> Iterator[_Mistake]:
    """The first line of the text, if any, that loses a lit pixel."""
    from stormgen.monitor.render import text_lines
    from stormgen.monitor.text import ADVANCE, GLYPH_HEIGHT, glyphs, text_pixels, text_width

    for line in text_lines(name, values):
        if len(text_pixels(screen, [line])) < sum(len(glyphs()[each]) for each in line.text):
            right, bottom = line.x + text_width(line.text) - 1, line.y + GLYPH_HEIGHT - 1
            message = (
                f"the text {line.text[:_QUOTED]!r} covers x {line.x}..{right}, y {line.y}..{bottom}"
                f", and so runs off the {screen} monitor of {screen.width}x{screen.height} pixels"
            )
            hint = f"move it or shorten it: a character takes {ADVANCE} pixels"
            yield _Mistake("text-off-screen", message, hint)
            return
