"""Long runs of simple statements, such as a converted image, as a parcel of rows and a loop.

Each row has the number of its statement's *form*, and the constants that the form leaves open.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from stormgen.lua.literals import literal
from stormgen.lua.nodes import (
    Assign, Block, Call, Constant, Function, Invoke, Name, Stmt, Symbol, Table,
)  # fmt: skip
from stormgen.lua.queries import number_of, symbols_of
from stormgen.lua.walk import blocks_of, expressions
from stormgen.optimize.emit.pricing import POOLED_SIZE, block_size
from stormgen.optimize.passes import Facts
from stormgen.optimize.passes.data.parcels import Parcel
from stormgen.optimize.passes.data.patterns import constants_in, pattern_of
from stormgen.optimize.passes.data.rolling import sizes_in_loops
from stormgen.optimize.passes.data.snippets import build, on_grid
from stormgen.optimize.passes.data.values import Value, list_of, pooled_sizes
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import assign, merge_notes

_MOST_FORMS, _MOST_CONSTANTS = 12, 16
_LONGEST_LIST = 5  # longer ones are packed as tables, which may differ in length
_PACKED_CONSTANT, _PACKED_FORM = 11 / 16, 5 / 16  # a guess at their characters in the stream
_COST_OF_A_FORM, _COST_OF_A_FIELD = len("elseif k<2then k<2 and{1}or "), len("r(99),")
_COST_OF_A_RUN = len("f(10)") + 1
_COST_OF_UNPACKING = len("local k=table.unpack(t)")
_COST_OF_PACK_CALLS = 85


class _Line(NamedTuple):
    """A statement that could be a row."""

    stmt: Stmt
    function: Function
    form: object
    holes: list[Hole]
    constants: list[Constant]
    texts: list[str]


class _Run(NamedTuple):
    block: Block
    lines: list[_Line]


def replay_parcels(facts: Facts) -> tuple[list[Parcel], set[Stmt]]:
    """A parcel if one may pay, and the statements that it replaces."""
    runs = [
        _Run(block, [line for line in lines if line])
        for function in facts.functions
        for block in blocks_of(function)
        for is_fit, lines in groupby((_line(stmt, function, facts) for stmt in block), bool)
        if is_fit
    ]
    prices = _prices(runs)
    if sum(_savings(runs, prices).values()) < 3 * _COST_OF_PACK_CALLS:
        return [], set()
    for stmt, share in sizes_in_loops(facts).items():
        prices[stmt] = min(prices.get(stmt, 0), share)
    for _ in range(2):
        runs = list(_worthwhile(runs, prices))
    if not runs:
        return [], set()
    lines = [line for run in runs for line in run.lines]
    replay = _Replay(runs, facts)
    saves = min(sum(prices[line.stmt] for line in lines), _as_packed_calls(lines, prices))
    parcel = Parcel(replay.rows, saves - replay.size, replay.use, lines[0].stmt.line)
    return [parcel], {line.stmt for line in lines}


def _line(stmt: Stmt, function: Function, facts: Facts) -> _Line | None:
    """The only locals that it may mention are parameters that it reads and no closure has."""
    pattern = pattern_of(stmt) if type(stmt) in (Invoke, Assign) else None
    if not pattern or len(pattern.constants) > _MOST_CONSTANTS:
        return None
    nodes = expressions([stmt])
    if any(isinstance(each, Table) and len(each.args) > 2 * _LONGEST_LIST for each in nodes):
        return None
    names, params = symbols_of(hole.node for hole in pattern.names), symbols_of(function.params)
    mentioned = [each for each in symbols_of(nodes) if each.local]
    passed = [each for each in names if each in params and each not in facts.variables.shared]
    if len(passed) < len(mentioned) or any(each.local for each in symbols_of(stmt.targets)):
        return None
    form = pattern.key, tuple(params.index(each) if each.local else each for each in names)
    constants = constants_in(pattern.constants)
    return _Line(stmt, function, form, pattern.constants, constants, list(map(literal, constants)))


def _forms(runs: list[_Run]) -> list[list[_Line]]:
    """The lines of each form, commonest first."""
    forms = defaultdict(list)
    for run in runs:
        for line in run.lines:
            forms[line.form].append(line)
    return sorted(forms.values(), key=lambda lines: -len(lines))


def _open_places(lines: list[_Line]) -> dict[int, list[int]]:
    """The first place of each column of constants that differ, and all the places that have it."""
    places = defaultdict(list)
    for at, column in enumerate(zip(*(line.texts for line in lines), strict=True)):
        if len(set(column)) > 1:
            places[column].append(at)
    return {each[0]: each for each in places.values()}


def _prices(runs: list[_Run]) -> dict[Stmt, float]:
    """What each statement is likely to cost if it is not packed: itself, or a helper's call."""
    sizes = pooled_sizes(text for run in runs for line in run.lines for text in line.texts)
    prices = {}
    for lines in _forms(runs):
        first, places = lines[0], _open_places(lines)
        fixed = block_size([first.stmt]) - sum(min(len(each), POOLED_SIZE) for each in first.texts)
        for line in lines:
            as_it_is = fixed + sum(sizes[text] for text in line.texts)
            as_a_call = len("f(") + sum(sizes[line.texts[at]] + 1 for at in places)
            prices[line.stmt] = min(as_it_is, as_a_call + on_grid(2 * as_it_is / len(lines)))
    return prices


def _savings(runs: list[_Run], prices: dict[Stmt, float]) -> dict[Stmt, float]:
    """A guess at what packing saves on each statement of the forms that are worth their code."""
    savings: dict[Stmt, float] = {}
    for lines in _forms(runs)[:_MOST_FORMS]:
        places = _open_places(lines)
        saved = [
            prices[line.stmt] - _PACKED_FORM - _PACKED_CONSTANT * sum(
                len(text) if isinstance(text := line.constants[at], bytes) else 1 for at in places
            )
            for line in lines
        ]  # fmt: skip
        cost = block_size([lines[0].stmt]) + _COST_OF_A_FORM + _COST_OF_A_FIELD * len(places)
        if sum(max(each, 0) for each in saved) > cost:
            savings |= {a.stmt: b for a, b in zip(lines, saved, strict=True)}
    return savings


def _worthwhile(runs: list[_Run], prices: dict[Stmt, float]) -> Iterator[_Run]:
    """The parts of the runs that pay. They end at a stretch that is much shorter as a loop."""
    savings = _savings(runs, prices)
    for block, lines in runs:
        kept: list[_Line | None] = []
        for _, group in groupby(lines, lambda line: prices[line.stmt]):
            stretch = list(group)
            saved = sum(savings.get(line.stmt, 0) for line in stretch)
            is_kept = saved > -_COST_OF_A_RUN
            kept += [line if is_kept and line.stmt in savings else None for line in stretch]
        for _, parts in groupby(kept, bool):
            part = [line for line in parts if line]
            if sum(savings[line.stmt] for line in part) > _COST_OF_A_RUN:
                yield _Run(block, part)


def _as_packed_calls(lines: list[_Line], prices: dict[Stmt, float]) -> float:
    """A guess at what `pack_calls` would make of them."""
    total: float = _COST_OF_PACK_CALLS
    for line in lines:
        call = line.stmt.exprs[0]
        given = map(number_of, call.args[1:])
        is_plain = isinstance(line.stmt, Invoke) and all(
            type(n) is int and 0 <= n < 99 for n in given
        )
        total += min(prices[line.stmt], len(call.args)) if is_plain else prices[line.stmt]
    return total


class _Replay:
    """One run becomes a loop where it stands. Several share a function, which is given the number
    of the run, and the parameters of the function that the run was in."""

    def __init__(self, runs: list[_Run], facts: Facts) -> None:
        self._runs, self._program = runs, facts.program
        self._forms = forms = _forms(runs)
        self._places = [_open_places(lines) for lines in forms]
        numbers = {lines[0].form: number for number, lines in enumerate(forms)}
        self._is_mixed = len(forms) > 1

        def row(line: _Line) -> Value:
            number = numbers[line.form]
            constants = [line.constants[at] for at in self._places[number]]
            return list_of([number, *constants] if self._is_mixed else constants, kind=number)

        lists = [list_of(map(row, run.lines)) for run in runs]
        self.rows = lists[0] if len(runs) == 1 else list_of(lists)
        self._width = self._is_mixed + max(map(len, self._places))
        uses = len(forms) - 1 + sum(len(each) for form in self._places for each in form.values())
        by_index, by_name = uses * len("[1]"), _COST_OF_UNPACKING + self._width * len(",n")
        self._is_unpacked = by_name < by_index
        self.size = len("for i,t in ipairs(t)do end ") + min(by_index, by_name)
        self.size += block_size([lines[0].stmt for lines in forms]) - uses
        self.size += (len(forms) - 1) * len("elseif k<2then ")
        if len(runs) > 1:
            self.size += len("f=function(n)[n]end ") + len(runs) * len("f(10)")

    def use(self, rows: Symbol) -> None:
        program, line = self._program, self._runs[0].lines[0].stmt.line
        counts = [_parameters_used(run.lines) for run in self._runs]
        replacements: dict[Stmt, Block] = {s.stmt: [] for run in self._runs for s in run.lines}
        if len(self._runs) == 1:
            replacements[self._runs[0].lines[0].stmt] = [self._loop("t1", {"t1": rows}, [])]
        else:
            name, params = Symbol(""), [Symbol("", local=True) for _ in range(max(counts) + 1)]
            loop = self._loop("t1[n1]", {"t1": rows, "n1": params[0]}, params[1:])
            player = Function([Name(each, line) for each in params], False, [loop], line)
            program.chunk.body.insert(0, assign(name, player))
            for number, (run, count) in enumerate(zip(self._runs, counts, strict=True), 1):
                stmt, function, line = (first := run.lines[0]).stmt, first.function, first.stmt.line
                given = [Name(each, line) for each in symbols_of(function.params[:count])]
                call = Call([Name(name, line), program.constant(number, line), *given], line)
                call.callees = (player,)
                replacements[stmt] = [Invoke((), [call], (), line)]
        for block in {id(run.block): run.block for run in self._runs}.values():
            block[:] = [new for stmt in block for new in replacements.get(stmt, [stmt])]

    def _loop(self, rows: str, meanings: dict[str, Symbol], params: list[Symbol]) -> Stmt:
        """It is made of the first statement of each form. Its own variables are locals, since a
        statement may call a function that plays another run."""
        fields = [f"k{at}" if self._is_unpacked else f"r1[{at + 1}]" for at in range(self._width)]
        meanings |= {each: Symbol("", local=True) for each in ("r1", *fields)}

        def built(text: str, line: int) -> Stmt:
            return build(text, self._program, line, meanings)[0]

        body: Block = []
        for number, (first, *others) in reversed(list(enumerate(self._forms))):
            stmt, opened = first.stmt, self._places[number].values()
            for other in others:
                merge_notes([stmt], [other.stmt])
            passed = dict(zip(symbols_of(first.function.params), params, strict=False))
            for node in expressions([stmt]):
                if isinstance(node, Name):
                    node.symbol = passed.get(node.symbol, node.symbol)
            for places, field in zip(opened, fields[self._is_mixed :], strict=False):
                for nodes, at in (first.holes[each] for each in places):
                    nodes[at] = built(f"return {field}", stmt.line).exprs[0]
            if body:
                stmt = built(f"if {fields[0]}<{number + 1} then end", stmt.line)
                stmt.blocks = [[first.stmt], body]
            body = [stmt]
        unpacking = f"local {','.join(fields)}=table_unpack(r1)" * self._is_unpacked
        loop = built(f"for i1,r1 in ipairs({rows})do {unpacking} end", body[0].line)
        loop.blocks[0] += body
        return loop


def _parameters_used(lines: list[_Line]) -> int:
    params = symbols_of(lines[0].function.params)
    mentioned = set(symbols_of(expressions([line.stmt for line in lines])))
    return max((at for at, each in enumerate(params, 1) if each in mentioned), default=0)
