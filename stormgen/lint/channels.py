"""Rules for a script that is wired up: channels that nothing writes, and inputs out of step."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Literal

from stormgen.base.errors import counted
from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.base.wiring import Slot, Surroundings
from stormgen.circuit.flow import EVERY_SLOT, slots_of
from stormgen.lint.analysis import Analysis
from stormgen.lint.game_calls import first_arguments
from stormgen.lint.values import UNKNOWN
from stormgen.lua.lexer import LuaSyntaxError
from stormgen.lua.nodes import Binary, Call, Const, Expr, Name
from stormgen.lua.queries import number_of
from stormgen.lua.walk import deep_recursion
from stormgen.monitor.touch import Channel

_Functions = Mapping[str, Literal["number", "boolean"]]  # of the game, with the kind of channel

_READERS: _Functions = {"input.getNumber": "number", "input.getBool": "boolean"}
_WRITERS: _Functions = {"output.setNumber": "number", "output.setBool": "boolean"}

UNWRITTEN_HINT = "write it with a composite write block, or read the channel that has the value"


def never_written(slot: Slot) -> str:
    kind, channel = slot
    rest = "off" if kind == "boolean" else "0"
    return f"{kind} {channel}, which nothing writes, so it is always {rest}"


@cache
def slots_it_may_write(script: bytes) -> frozenset[Slot]:
    """The channels of a script's output. Where there is any doubt, all of them."""
    if b"_ENV" in script:
        return EVERY_SLOT
    slots: set[Slot] = set()
    with deep_recursion():
        try:
            analysis = Analysis(Source.of(script))
        except LuaSyntaxError:
            return EVERY_SLOT
        for call in (node for node in analysis.index.branch_of if isinstance(node, Call)):
            callee = analysis.values.of(call.args[0])
            if callee is UNKNOWN and b"output" in script:
                return EVERY_SLOT
            if isinstance(callee, str) and callee in _WRITERS and call.args[1:]:
                kind, channel = _WRITERS[callee], number_of(analysis.values.of(call.args[1]))
                exact = {each for each in slots_of(kind) if each[1] == channel}
                slots |= exact or slots_of(kind)
    return frozenset(slots)


def channels_it_surely_uses(script: bytes) -> tuple[set[Channel], set[Channel]]:
    """Those that its text shows it to read, and to write, in whichever branch."""
    with deep_recursion():
        analysis = Analysis(Source.of(script))
        reads, writes = (
            {channel for _, channels in _uses(analysis, functions) for channel in channels}
            for functions in (_READERS, _WRITERS)
        )
    return reads, writes


def check_channels(analysis: Analysis, surroundings: Surroundings) -> None:
    reads: dict[Call, list[Slot]] = {call: [*each] for call, each in _uses(analysis, _READERS)}
    first_reads: dict[Slot, Call] = {}
    for call, slots in reads.items():
        for slot in slots:
            first_reads.setdefault(slot, call)
    for slot, call in first_reads.items():
        # A loop over many channels is content with a spare 0.
        if slot not in surroundings.written and not analysis.index.branch_of[call].loops()[0]:
            message = f"the script reads {never_written(slot)}"
            analysis.report(call, "unwritten-channel", message, UNWRITTEN_HINT, severity="warning")

    arrivals = {slot: each for slot, each in surroundings.arrivals.items() if slot in first_reads}
    families: dict[str, list[Slot]] = defaultdict(list)
    for slot, arrival in arrivals.items():
        families[arrival.family].append(slot)
    reported: set[frozenset[tuple[str, int]]] = set()
    for related in (*families.values(), *_differences(analysis, reads)):
        slots = sorted((s for s in related if s in arrivals), key=lambda slot: arrivals[slot].ticks)
        # One value that comes twice, at two ages, has been held back on purpose.
        names = [arrivals[slot].name for slot in slots]
        slots = [slot for slot, name in zip(slots, names, strict=True) if names.count(name) == 1]
        if not slots or (early := arrivals[slots[0]]).ticks == (late := arrivals[slots[-1]]).ticks:
            continue
        if (key := frozenset((each.family, each.ticks) for each in (early, late))) not in reported:
            reported.add(key)
            gap = counted(late.ticks - early.ticks, "tick")
            analysis.report(
                first_reads[slots[-1]],
                "input-skew",
                f"{' '.join(map(str, slots[-1]))} ({late.name}) reaches the script {gap} later "
                f"than {' '.join(map(str, slots[0]))} ({early.name})",
                "every block takes a tick: lead both through as many blocks",
                severity="warning",
            )


def _uses(analysis: Analysis, functions: _Functions) -> Iterator[tuple[Call, list[Channel]]]:
    """Each live call of one of these functions, with the channels that it is sure to be given."""
    for call in analysis.index.branch_of:
        if isinstance(call, Call) and not call.method and call.args[1:]:
            callee = analysis.values.of(call.args[0])
            if isinstance(callee, str) and callee in functions:
                channels = (number_of(value) for value, _ in first_arguments(analysis, call))
                slots = [
                    (functions[callee], int(at)) for at in channels if at and 1 <= at <= CHANNELS
                ]
                if analysis.reach.status(call) == "live":
                    yield call, slots


def _differences(analysis: Analysis, reads: dict[Call, list[Slot]]) -> Iterator[list[Slot]]:
    """The pairs of inputs of which the script takes one from the other."""

    def read_by(node: Expr) -> list[Slot]:
        stores = analysis.index.stores.get(node.symbol, []) if isinstance(node, Name) else [node]
        varying = [each for each in stores if not isinstance(each, Const)]
        only = varying[0] if len(varying) == 1 else None
        return reads.get(only, []) if isinstance(only, Call) else []

    for node in analysis.index.branch_of:
        if isinstance(node, Binary) and node.op == "-":
            first, second = map(read_by, node.args)
            if len(first) == len(second) == 1:
                yield first + second
