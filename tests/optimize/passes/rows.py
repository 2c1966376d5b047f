"""Tables of Lua before and after one pass.

A row is a `-- name` line, the Lua, and after `-->` what the pass makes of it. A row with no `-->`
must come out as it went in. To keep rows short:

- one that names no callback is the body of `onTick`;
- `n(1)`, `b(1)`, `p("A")` and `log(x)` read a number, a boolean and a property, and show a value;
- `3: log(@)` between backticks stands for `log(1) log(2) log(3)`.

A name that ends in `(after PASS)` has that pass run first. One that ends in `(then PASS)` has it
run next, on the notes that the table's own pass has left. One that ends in `(overruled)` has every
doubtful rewrite made, as a search might.

In a result, two variables that had one name are `x` and `x2`, and new ones are `v`, `v2` and so on.
"""

import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from stormgen.base.game import CALLBACKS, GLOBALS
from stormgen.lua.nodes import (
    Call,
    GenericFor,
    Index,
    Invoke,
    Labelled,
    Many,
    Name,
    Return,
    Table,
    Unary,
)
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.lua.queries import free_locals, number_of, own_locals
from stormgen.lua.walk import (
    deep_recursion,
    expressions,
    functions,
    rewrite,
    statements,
    subexpressions,
)
from stormgen.optimize import DEFAULT_PLAN
from stormgen.optimize.analysis.choices import EVERYWHERE, Choices
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import KINDS
from stormgen.optimize.emit.environment import restore_globals
from stormgen.optimize.emit.read_order import restore_order_of_reads
from tests.programs.strict_game import difference

SHORT_NAMES = {
    "n": "input.getNumber",
    "b": "input.getBool",
    "p": "property.getNumber",
    "log": "debug.log",
}
PASSES = {each.__name__: each for each in DEFAULT_PLAN.passes()}


class _Everywhere(frozenset):
    def __contains__(self, choice):
        return choice.place == EVERYWHERE


class Outcome(NamedTuple):
    before: str  # as the pass was given it
    after: str
    says_changed: bool


class Row(NamedTuple):
    run: Callable[[str, str], Outcome]  # given the source and the name
    name: str
    source: str
    expected: str | None  # None where the pass must not fire

    def __str__(self):
        return self.name if self.expected is not None else f"must not fire: {self.name}"

    def check(self):
        before, after, says_changed = self.run(self.source, self.name)
        assert difference(self.source, after) is None, after
        assert after == (before if self.expected is None else _tidy(self.expected)), after
        assert (after != before) == says_changed == (self.expected is not None), after


def table(the_pass, fires, must_not_fire):
    """The rows of a pass's two tables."""

    def run(source, name):
        earlier, later = (
            [PASSES[each] for each in re.findall(rf"\({when} (\w+)\)$", name)]
            for when in ("after", "then")
        )
        with deep_recursion():
            return _run(source, earlier, [the_pass, *later], name.endswith("(overruled)"))

    rows = []
    for text, has_results in ((fires, True), (must_not_fire, False)):
        for name, body in re.findall(r"^-- (.*)\n((?:(?!-- ).*\n)*)", text, re.MULTILINE):
            source, arrow, expected = body.partition("-->")
            assert bool(arrow) == has_results, name
            rows.append(Row(run, name, _script(source), _script(expected) if arrow else None))
    return rows


def _script(text):
    def repeated(match):
        return " ".join(match[2].replace("@", str(at + 1)) for at in range(int(match[1])))

    text = re.sub(r"`(\d+): ([^`]*)`", repeated, text)
    text = re.sub(r"(?<![\w.:])(n|b|p|log)(?=\()", lambda name: SHORT_NAMES[name[0]], text)
    return text if re.search("|".join(CALLBACKS), text) else f"function onTick() {text} end"


def _tidy(text):
    return print_chunk(parse(text.encode()))


def _run(source, earlier, passes, is_overruled):
    """Run the passes as the pipeline would, but keep the source's names, for the rows' sake."""
    chunk = parse(source.encode())
    spellings = {node: node.symbol.name for node in _names(chunk)}
    program = Program(chunk)
    program.choices = Choices(_Everywhere() if is_overruled else frozenset())
    Facts(program, first=True)
    facts = Facts(program)
    _fold_leaves(facts)
    for step in earlier:
        step(facts)
        facts = Facts(program)
    hints = {node.symbol: spellings[node] for node in _names(chunk) if node in spellings}
    before, changed = _text(chunk, hints), False
    for step in passes:
        changes = step(facts)
        _check_tree(chunk)
        changed |= changes.tree
        if changes.facts and step is not passes[-1]:
            facts = Facts(program)
    restore_order_of_reads(chunk)
    if program.open and changed:
        restore_globals(chunk)
    after = _text(chunk, hints)
    if changed and not changes.facts and not program.open:
        _check_notes(program)
    return Outcome(before, after, changed)


def _check_notes(program):
    """The pass's note on each expression allows every kind of value that a new analysis does."""
    notes = {node: node.value for each in functions(program.chunk) for node in _operands(each)}
    for function in Facts(program).functions:
        for node in _operands(function):
            assert not node.value & KINDS & ~notes.get(node, KINDS), "a note is untrue"


def _operands(function):
    lists = [
        s.exprs[0].args if isinstance(s, Invoke) else s.exprs for s in statements(function.body)
    ]
    return subexpressions([node for nodes in lists for node in nodes])


def _check_tree(chunk):
    """What later passes rely on, though it does not show in the text."""
    nodes, ends = [], []
    for function in functions(chunk):
        nodes += expressions(function.body)
        for stmt in statements(function.body):
            nodes += [stmt.step] if isinstance(stmt, GenericFor) else []
            has_room = len(stmt.targets) > len(stmt.exprs) or isinstance(stmt, Return | GenericFor)
            ends += stmt.exprs[-1:] if has_room else []
    declared = [each for function in functions(chunk) for each in own_locals(function)]
    assert all(each.local for each in declared) and not free_locals(chunk), "a local is mismarked"
    assert len(set(nodes)) == len(nodes), "a node stands in two places"
    ends += [node.args[-1] for node in nodes if isinstance(node, Call | Table) and node.args]
    spreading = {node for node in nodes if isinstance(node, Many) and node.spread}
    assert spreading <= set(ends), "a call gives many values where there is room for one"


def _fold_leaves(facts):
    """Make one node of `math.sin` and of `-1`, as `fold_constants` does for the other passes."""
    program = facts.program

    def folded(node):
        if isinstance(node, Unary) and node.op == "-" and number_of(node.args[0]) is not None:
            return program.constant(program.constants.known[node.value], node.line)
        root = node.args[0] if isinstance(node, Index) else node
        is_library = isinstance(root, Name) and root.symbol.name in GLOBALS
        name = is_library and facts.effects.pure(node) and facts.library_name(node.value)
        return program.builtin(name, node.line) if name else None

    for function in facts.functions:
        rewrite(function.body, folded)


def _names(chunk):
    nodes = [node for each in functions(chunk) for node in (*each.params, *expressions(each.body))]
    return [node for node in nodes if isinstance(node, Name)]


def _text(chunk, hints):
    """The program, with a name of its own for each variable and label. `hints` are the source's."""
    symbols = dict.fromkeys(node.symbol for node in _names(chunk))
    unnamed = [symbol for symbol in symbols if not symbol.name]
    taken = {*GLOBALS, *CALLBACKS, *(symbol.name for symbol in symbols)}
    for symbol in unnamed:
        stem = hints.get(symbol, "v")
        choices = (f"{stem}{number}" if number > 1 else stem for number in count(1))
        symbol.name = next(name for name in choices if name not in taken)
        taken.add(symbol.name)
    for function in functions(chunk):
        labels = [stmt.label for stmt in statements(function.body) if isinstance(stmt, Labelled)]
        labels = list(dict.fromkeys(labels))
        for at, label in enumerate(labels):
            while any(label.name == other.name for other in labels[:at]):
                label.name += "_"
    text = print_chunk(chunk)
    for symbol in unnamed:
        symbol.name = ""
    return _tidy(text)
