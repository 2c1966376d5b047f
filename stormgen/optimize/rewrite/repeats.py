"""Pricing a helper function for pieces of code that have one shape and differ in their holes."""

from collections import Counter
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from typing import Generic, NamedTuple, TypeVar

from stormgen.lua.nodes import Expr, Stmt, Vararg
from stormgen.lua.queries import symbols_of
from stormgen.lua.walk import subexpressions
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.emit.pricing import FUNCTION_COST, size
from stormgen.optimize.rewrite.shapes import Hole
from stormgen.optimize.rewrite.tree import head

MOST_PIECES = 300  # expressions or statements that are looked at for one shape
_TRIES = 3  # ways to narrow a group that are priced at each step
_DOUBT = 14  # characters
_HOPELESS = -6  # a gain too low to be worth a search's time
_MOST_PASSED = 40  # arguments and results of one helper

Root = TypeVar("Root")  # where a piece stands


class Role(NamedTuple):
    """What a helper does with one of its variables."""

    takes: bool = True  # its old value, as an argument
    gives: bool = False  # its new value, as a result


class Filling(NamedTuple):
    """What a hole holds."""

    number: int  # equal for equal expressions
    size: int
    is_movable: bool  # into the helper: it mentions no local, and no `...`


class Fillings(dict[Expr, Filling]):
    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], Filling] = {}

    def __missing__(self, node: Expr) -> Filling:
        nodes = subexpressions([node])
        key = tuple(map(head, nodes))
        if key not in self._known:
            has_local = any(symbol.local for symbol in symbols_of(nodes))
            is_movable = not (has_local or any(isinstance(each, Vararg) for each in nodes))
            self._known[key] = Filling(len(self._known), size(node), is_movable)
        self[node] = self._known[key]
        return self[node]


class Piece(Generic[Root]):
    """An expression, or some statements in a row. `parts` is what no other piece may then use."""

    def __init__(self, root: Root, holes: list[Hole], roles: dict[int, Role]) -> None:
        self.root, self.holes, self.roles = root, holes, roles

    def measure(self, parts: Sequence[Expr | Stmt], fillings: Fillings) -> None:
        self.parts = parts
        self.fillings = [fillings[hole.node] for hole in self.holes]
        self.holes_size = sum(each.size for each in self.fillings)


class Group(NamedTuple, Generic[Root]):
    """Pieces of one shape."""

    pieces: list[Piece[Root]]
    skeleton: int  # the size of one, without its holes
    extra: int = 0  # what a helper's body needs besides


class Variable(NamedTuple):
    """Holes that hold the same as each other in every piece."""

    holes: list[int]
    role: Role


class Helper(NamedTuple, Generic[Root]):
    """A function that would replace some pieces."""

    gain: int
    pieces: list[Piece[Root]]
    variables: list[Variable]


def _price(group: Group[Root], pieces: list[Piece[Root]]) -> Helper[Root]:
    """The helper for these of the group's pieces. A hole that is alike in all stays in its body."""
    alike: dict[tuple[Filling, ...], list[int]] = {}
    body = group.skeleton + group.extra
    for index, fillings in enumerate(zip(*(piece.fillings for piece in pieces), strict=True)):
        if fillings[0].is_movable and fillings.count(fillings[0]) == len(fillings):
            body += fillings[0].size
        else:
            alike.setdefault(fillings, []).append(index)
            body += 1
    variables, calls, only_read = [], len("f()") * len(pieces), Role()
    for fillings, holes in alike.items():
        roles = [piece.roles.get(holes[0], only_read) for piece in pieces]
        role = Role(any(each.takes for each in roles), any(each.gives for each in roles))
        variables.append(Variable(holes, role))
        calls += role.takes * sum(each.size for each in fillings)
    taken, given = sum(v.role.takes for v in variables), sum(v.role.gives for v in variables)
    calls += len(pieces) * (max(taken - 1, 0) + len("n,") * given)
    definition = FUNCTION_COST + body + max(len("n,") * taken - 1, 0)
    definition += len("return") + len("n,") * (given - 1) if given else 0
    before = sum(group.skeleton + piece.holes_size for piece in pieces)
    gain = before - calls - definition if taken + given <= _MOST_PASSED else 0
    return Helper(gain, pieces, variables)


def _best_helper(group: Group[Root], pieces: list[Piece[Root]]) -> Helper[Root]:
    """For all these pieces, or for some that have more in common."""
    best = helper = _price(group, pieces)
    while True:
        options = []
        for index in (variable.holes[0] for variable in helper.variables):
            common, count = Counter(p.fillings[index] for p in helper.pieces).most_common(1)[0]
            if 1 < count < len(helper.pieces):
                options.append([each for each in helper.pieces if each.fillings[index] == common])
        if not options:
            return best
        options.sort(key=len, reverse=True)
        helper = max((_price(group, each) for each in options[:_TRIES]), key=lambda h: h.gain)
        best = max(best, helper, key=lambda each: each.gain)


def choose(groups: list[Group[Root]], least_gain: int, facts: Facts) -> list[Helper[Root]]:
    """The helpers that gain most, taken greedily so that no two replace the same code."""
    queue = [(-_best_helper(each, each.pieces).gain, number) for number, each in enumerate(groups)]
    heapify(queue)
    used: set[Expr | Stmt] = set()
    chosen = []
    while queue and -queue[0][0] > max(least_gain - _DOUBT, _HOPELESS):
        expected, number = heappop(queue)
        free = [piece for piece in groups[number].pieces if used.isdisjoint(piece.parts)]
        if len(free) < 2:
            continue
        helper = _best_helper(groups[number], free)
        if helper.gain >= -expected:
            first = helper.pieces[0].parts
            gain = helper.gain - least_gain + 1
            kind = f"extract {len(first)} {len(helper.variables)}"
            if not facts.wants(kind, first[0], gain, _DOUBT):
                continue
            chosen.append(helper)
            used.update(part for piece in helper.pieces for part in piece.parts)
        heappush(queue, (-helper.gain, number))
    return chosen
