"""Write many calls in a row with small whole arguments, such as a sprite, as a string.

Safe because a loop makes the same calls with the same integers in the same order. A function of
the script's may get more arguments than before, if it has no parameter for them.
"""

from collections import Counter, defaultdict
from itertools import groupby
from math import inf

from stormgen.lua.nodes import Call, Function, Invoke, Name, Stmt, Symbol
from stormgen.lua.parser import parse
from stormgen.lua.queries import number_of
from stormgen.lua.walk import expressions, statements
from stormgen.optimize.analysis.values import ANYTHING, BUILTINS, FUNCTION
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import assign, call_of, noted, read

_CHARACTERS = frozenset(range(32, 127)) - {ord('"'), ord("\\")}
_FEWEST = 12  # calls
_MOST_ARGUMENTS = _MOST_CALLEES = 8
_LEAST_GAIN = 20  # since the loop is slower than the calls


def pack_calls(facts: Facts) -> Changes:
    calls = {
        stmt: call
        for stmt in facts.statements()
        if isinstance(stmt, Invoke) and isinstance(call := stmt.exprs[0], Call) and _is_plain(call)
    }
    changed, looped = False, None
    while len(calls) >= _FEWEST and facts.intact("string.byte"):
        families: defaultdict[tuple[int, Symbol | None], dict[Stmt, Call]] = defaultdict(dict)
        for stmt, call in calls.items():
            count = len(call.args) - 1
            families[count, _callee(call)][stmt] = call
            for width in range(count, (_MOST_ARGUMENTS if _can_pad(call) else count) + 1):
                families[width, None][stmt] = call
        widths = {len(call.args) - 1 for call in calls.values()}
        packings = [
            _Packing(members, width, facts)
            for (width, _), members in families.items()
            if len(members) >= _FEWEST and width in widths
        ]
        best = max(packings, key=lambda each: each.gain, default=None)
        if not best or best.gain < _LEAST_GAIN:
            break
        if looped is None:  # only now is it worth finding out
            from stormgen.optimize.passes.data.rolling import sizes_in_loops

            looped = sizes_in_loops(facts)
            calls = {s: call for s, call in calls.items() if looped.get(s, inf) > len(call.args)}
            continue
        best.apply()
        calls = {stmt: call for stmt, call in calls.items() if stmt not in best.texts}
        changed = True
    return Changes(changed, facts=changed)


def _is_plain(call: Call) -> bool:
    callee, *given = call.args
    is_static = isinstance(callee, Name) and not callee.symbol.local
    is_whole = all(isinstance(number_of(each), int) for each in given)
    is_mixed = call.callees and callee.value & BUILTINS
    return is_static and is_whole and 2 <= len(given) <= _MOST_ARGUMENTS and not is_mixed


def _callee(call: Call) -> Symbol:
    assert isinstance(call.args[0], Name)
    return call.args[0].symbol


def _can_pad(call: Call) -> bool:
    full = all(len(each.params) < len(call.args) and not each.vararg for each in call.callees)
    return full and not call.args[0].value & BUILTINS


def _offset(numbers: Counter[int]) -> int:
    """What to add to bring most of them into one of the ranges of `_CHARACTERS`."""
    offsets = {edge - number for number, _ in numbers.most_common(100) for edge in b" #]"}
    return max(
        sorted(offsets | {0}),
        key=lambda offset: (
            sum([numbers.get(code - offset, 0) for code in _CHARACTERS]),
            -len(str(offset)),
        ),
    )


class _Packing:
    def __init__(self, calls: dict[Stmt, Call], width: int, facts: Facts) -> None:
        self.facts, self.calls = facts, calls
        counts = Counter(map(_callee, calls.values()))
        self.callees = [symbol for symbol, _ in counts.most_common(_MOST_CALLEES)]
        rows = {
            stmt: [int(number_of(each) or 0) for each in call.args[1:]]
            for stmt, call in calls.items()
            if _callee(call) in self.callees
        }
        self.offsets = [
            _offset(Counter(row[at] for row in rows.values() if at < len(row)))
            for at in range(width)
        ]
        self.texts: dict[Stmt, bytes] = {}
        for stmt, row in rows.items():
            codes = [number + offset for number, offset in zip(row, self.offsets, strict=False)]
            codes += [ord("0")] * (width - len(codes))
            if len(self.callees) > 1:
                codes.append(ord("1") + self.callees.index(_callee(calls[stmt])))
            if _CHARACTERS.issuperset(codes):
                self.texts[stmt] = bytes(codes)
        self.helper = self._helper()
        self.gain = -size(self.helper) - len("f= ")
        for block in facts.blocks():
            for is_packed, group in groupby(block, self.texts.__contains__):
                stmts = list(group)
                saved = sum(map(self._saving, stmts)) - len('f""') if is_packed else 0
                self.gain += max(saved, 0)
                for stmt in stmts if is_packed and saved <= 0 else ():
                    del self.texts[stmt]

    def _saving(self, stmt: Stmt) -> int:
        """Pooling would save about half of what the numbers take beyond one character each."""
        call = self.calls[stmt]
        return (size(call) + 2 * len(call.args)) // 2 - len(self.texts[stmt])

    def _helper(self) -> Function:
        names = [f"c{at}" for at in range(len(self.offsets) + (len(self.callees) > 1))]
        given = [
            f"c{at}{-offset:+}" if offset else f"c{at}" for at, offset in enumerate(self.offsets)
        ]
        callee = ",".join(f"f{at}" for at in range(len(self.callees)))
        if len(self.callees) > 1:
            callee = f"({{{callee}}})[{names[-1]}-48]"
        text = f"""return function(text) for at = 1, #text, {len(names)} do
            {",".join(names)} = text:byte(at, at + {len(names) - 1}); {callee}({",".join(given)})
        end end"""
        helper = parse(text.encode()).body[0].exprs[0]
        assert isinstance(helper, Function)
        callees = {f"f{at}": symbol for at, symbol in enumerate(self.callees)}
        line = next(iter(self.calls)).line
        for stmt in statements(helper.body):
            stmt.line = line
        for node in (helper, *helper.params, *expressions(helper.body)):
            node.line = line
            if isinstance(node, Name) and node.symbol.name in callees:
                node.symbol = callees[node.symbol.name]
            elif isinstance(node, Name):
                node.symbol.name = ""
        call = helper.body[0].blocks[0][-1].exprs[0]
        assert isinstance(call, Call)
        call.callees = tuple({each: None for made in self.calls.values() for each in made.callees})
        return noted(helper, FUNCTION)

    def apply(self) -> None:
        program, symbol = self.facts.program, Symbol("")
        for block in self.facts.blocks():
            kept: list[Stmt] = []
            for is_packed, group in groupby(block, self.texts.__contains__):
                stmts = list(group)
                if is_packed:
                    text = program.constant(
                        b"".join(map(self.texts.__getitem__, stmts)), stmts[0].line
                    )
                    call = call_of([read(symbol, self.helper), text], ANYTHING, (self.helper,))
                    stmts = [Invoke((), [call], (), text.line)]
                kept += stmts
            block[:] = kept
        program.chunk.body.insert(0, assign(symbol, self.helper))
