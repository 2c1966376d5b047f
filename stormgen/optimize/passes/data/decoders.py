"""Decoders, and the ways to put them together.

A decoder is Lua that gives the next value of a *column* each time that it runs: all the `x` of a
table's rows, say. It comes with the numbers that it must read from the stream for each value.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, count
from typing import NamedTuple, TypeVar

from stormgen.lua.nodes import Function, Symbol
from stormgen.optimize.passes.data.snippets import price
from stormgen.optimize.passes.data.stream import READ, Reader

_WORK_OF_A_READING, _NUMBERS_A_NODE = 6, 8  # as measured
T = TypeVar("T")
ATOM, PRODUCT, SUM, LOGIC = range(4)  # how loosely an expression binds


class Reading(NamedTuple):
    """One call of the reader in a decoder. It passes `limit`, plus a context below `contexts`.

    The text has `name` for the limit, which is raised at the end so that calls share no counts.
    """

    name: str
    limit: int
    contexts: int = 1


Read = tuple[Reading, int, int]  # with its context, and the number that it gives
Source = Callable[[int], Iterable[Read]]  # what is read for the value at a place in the column


class Decoder(NamedTuple):
    """`setup` runs once. Then for each value `steps` run, and `value` is evaluated, once."""

    value: str
    binds: int = ATOM
    steps: str = ""
    setup: str = ""
    early: tuple[Source, ...] = ()  # what the steps read
    late: tuple[Source, ...] = ()  # and what the value reads
    characters: float = 0  # of the stream

    def size(self) -> float:
        return price(self.setup + self.steps + self.value) + self.characters

    def operand(self, loosest: int) -> str:
        return self.value if self.binds <= loosest else f"({self.value})"

    def reads(self, at: int) -> Iterator[Read]:
        for source in self.early + self.late:
            yield from source(at)

    def then(self, statement: str, value: str = "", setup: str = "") -> "Decoder":
        """Go on with a statement in which this one's value stands."""
        steps, early = f"{self.steps}{statement} ", self.early + self.late
        return Decoder(value, ATOM, steps, self.setup + setup, early, (), self.characters)


def joined(value: str, binds: int, *parts: Decoder) -> Decoder:
    """An expression in which the values of `parts` stand, in their order."""
    return Decoder(
        value,
        binds,
        "".join(part.steps for part in parts),
        "".join(part.setup for part in parts),
        tuple(source for part in parts for source in part.early),
        tuple(source for part in parts for source in part.late),
        sum(part.characters for part in parts),
    )


def smallest(options: Iterable[Decoder]) -> Decoder:
    return min(options, key=Decoder.size)


def repeated(start: Decoder, header: str, body: Decoder, turns: Sequence[int]) -> Decoder:
    """A loop, with the value of `start` in its `header`. It runs the steps of `body` so many
    times for each value."""
    firsts = [0, *accumulate(turns)]

    def source(at: int) -> Iterator[Read]:
        for turn in range(firsts[at], firsts[at + 1]):
            yield from body.reads(turn)

    loop = start.then(f"for {header} do {body.steps}end", setup=body.setup)
    return loop._replace(early=(*loop.early, source), characters=loop.characters + body.characters)


class Kit:
    """What the decoders for one stream share: its reader, and their names."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.variables: dict[Symbol, str] = {}  # of the script's
        self.makers: list[tuple[Symbol, tuple[Function, ...]]] = []  # those that are called
        self.work = 0  # in the units of `Program.work`
        self._numbers = count(2)

    def name(self) -> str:
        return f"v{next(self._numbers)}"

    def name_of(self, symbol: Symbol) -> str:
        return self.variables.get(symbol) or self.variables.setdefault(symbol, self.name())

    def held(self, decoder: Decoder) -> Decoder:
        """With its value in a variable, so that it may be used twice."""
        if decoder.value.isidentifier():
            return decoder
        name = self.name()
        return decoder.then(f"{name}={decoder.value}", name)

    def read(self, numbers: list[int], limit: int) -> Decoder:
        reading = Reading(self.name(), limit)
        self.work += _WORK_OF_A_READING + len(numbers) // _NUMBERS_A_NODE
        characters = self.reader.characters(limit, numbers) + len(str(limit)) - 1
        late = (lambda at: [(reading, 0, numbers[at])],)
        return Decoder(f"{READ}({reading.name})", late=late, characters=characters)

    def read_after_last(self, numbers: list[int], limit: int) -> Decoder:
        """The adaptive reader then keeps counts for what follows each number."""
        reading, last = Reading(self.name(), limit, contexts=limit), self.name()
        contexts = [0, *numbers]
        following = parted(numbers, contexts[:-1], limit)
        characters = sum(
            self.reader.characters(limit + n, each) for n, each in enumerate(following)
        )
        late = (lambda at: [(reading, contexts[at], numbers[at])],)
        call = Decoder("", late=late, characters=characters)
        return call.then(f"{last}={READ}({reading.name}+{last})", last, f"{last}=0 ")

    def choice(
        self, classes: list[int], selector: Decoder, branches: list[Decoder], all_true: bool
    ) -> Decoder:
        """Each value comes from the branch of its class, which `selector` gives."""
        seen: Counter[int] = Counter()
        places = []
        for each in classes:
            places.append(seen[each])
            seen[each] += 1

        def source(at: int) -> Iterator[Read]:
            return branches[classes[at]].reads(places[at])

        selector = self.held(selector) if len(branches) > 2 else selector
        *tested, last = branches
        tests = [(f"{selector.operand(SUM)}<{n}", each) for n, each in enumerate(tested, 1)]
        inner = joined("", ATOM, *branches)._replace(steps="", early=(), late=(source,))
        if all_true and not any(each.steps for each in branches):
            text = "".join(f"{test} and {each.operand(SUM)} or " for test, each in tests)
            return joined(text + last.value, LOGIC, selector, inner)
        name = self.name()
        text = "else".join(f"if {test} then {b.steps}{name}={b.value} " for test, b in tests)
        text += f"else {last.steps}{name}={last.value} end"
        return joined("", ATOM, selector, inner).then(text, name)


def parted(values: Sequence[T], classes: Sequence[int], count: int) -> list[list[T]]:
    """The values of each class."""
    parts: list[list[T]] = [[] for _ in range(count)]
    for value, each in zip(values, classes, strict=True):
        parts[each].append(value)
    return parts
