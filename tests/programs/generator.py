"""Random Lua programs, made by filling in the patterns of the files beside this one.

A pattern is Lua with these marks in it:

    $num            a random expression of that type; also $block, $stat, $show, $local, $channel
    $num>a          the same, remembered as @a, so that it can be repeated
    $(a|b|c)        one of these
    ?num            a variable of that type      !num    one that may be assigned
    @a              a fresh name, the same throughout the pattern
    @@a             a name for a local, which may shadow another
    +a:num          from here on @a is a variable of that type; +a:num! may also be assigned
    {<  >}          the start and end of a scope

The types are what keep most programs from raising errors: int, num, bool, str, any (a scalar or
nil), odd (a value that breaks algebra), rec (a table with numbers x and y), list (numbers, never
empty), fn (number to number),
fn2 (two numbers to one), multi (returns a number and then anything), proc (takes a number, may
return nothing), make (two numbers to a rec) and object (has the methods get and add).
A function can only call those made before it, so every program ends.
"""

import random
import re
from typing import NamedTuple

from tests.programs.corners import CORNERS, UNSURE_IN_CALLBACK
from tests.programs.data import random_data, row_of_outputs
from tests.programs.expressions import EXPRESSIONS, LEAVES
from tests.programs.idioms import CALLBACK_IDIOMS, IDIOMS
from tests.programs.placed_data import keyed_list, placed_drawing
from tests.programs.statements import (
    DECLARATIONS,
    FAULTS,
    FUNCTIONS,
    IN_CALLBACK,
    PROLOGUES,
    PUZZLES,
    SHOWS,
    STATEMENTS,
)

_MARK = re.compile(
    r"\$\((?P<choice>[^()]*)\)|\$(?P<hole>[a-z]+2?)(?:>(?P<kept>\w)\b)?|(?P<use>[?!][a-z]+2?)"
    r"|(?P<name>@@?\w)|\+(?P<new>\w):(?P<type>\w+!?)|(?P<scope>\{<|>\})"
)
# One-letter names collide with those that the optimizer picks.
_STEMS = ["a", "b", "e", "i", "n", "t", "x", "_", "A", "speed", "gain", "total", "helper"]
_DATA_CHANCE = 0.02  # that a statement is a table or a long run, which are slow to optimize
_WIDER = {"num": ("int",), "any": ("int", "num", "bool", "str"), "proc": ("fn", "multi")}


class _Variable(NamedTuple):
    type: str
    assignable: bool


def generate(seed: int) -> str:
    """The same valid Lua program for the same seed."""
    return _Generator(seed).program()


class _Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.data = random.Random(-seed - 1)  # apart, so that the rest of a program stays the same
        self.scopes = [{}]
        self.taken = set()
        self.callback = None  # the one whose game functions may be called here
        self.depth = 0  # of expressions
        self.nesting = 0  # of statements
        self.fuel = 0  # statements left before blocks stop growing
        # Each program favours a few patterns, so that they meet one another and repeat.
        self.favourites = {}

    def program(self):
        chance, between = self.random.random, self.random.randint
        parts = [self.fill(self.random.choice(PROLOGUES))] if chance() < 0.15 else []
        for _ in range(between(1, 4)):
            self.fuel = 2
            groups = [DECLARATIONS, FUNCTIONS, IDIOMS, PUZZLES, self.random.choice(CORNERS)]
            group = self.random.choices(groups, [5, 5, 3, 1, 3])[0]
            parts.append(self.fill(self.pick(group)))
        callbacks = [("onTick", "", between(2, 4))]
        if chance() < 0.25:
            callbacks.append(("onDraw", "", between(1, 2)))
        if chance() < 0.1:
            callbacks.append(("httpReply", "port, request, reply", 1))
        self.random.shuffle(callbacks)
        parts += [self.define(*callback) for callback in callbacks]
        if chance() < 0.15:  # runs before any callback, though it is written after them
            parts.append(self.fill("$stat"))
        return re.sub(r" *\n\s*", "\n", "\n".join(parts))

    def define(self, callback, parameters, count):
        self.callback, self.fuel = callback, count + 1
        self.scopes.append({"reply": _Variable("str", False)} if parameters else {})
        body = [self.statement() for _ in range(count)] + [self.fill("$show")]
        if callback == "onTick":
            body.append(self.fill("async.httpGet(80, $str)" if self.random.random() < 0.1 else ""))
        self.scopes.pop()
        self.callback = None
        head = self.random.choice(["function {}({})"] * 5 + ["{} = function({})"])
        return "\n".join([head.format(callback, parameters), *body, "end"])

    def pick(self, patterns):
        """One of the patterns whose variables exist here."""
        favourites = self.favourites.setdefault(id(patterns), [])
        while True:
            again = favourites and self.random.random() < 0.15
            pattern = self.random.choice(favourites if again else patterns)
            if all(self.variables(use) for use in re.findall(r"[?!][a-z]+2?", pattern)):
                favourites.append(pattern)
                return pattern

    def visible(self):
        return {name: variable for scope in self.scopes for name, variable in scope.items()}

    def variables(self, use):
        wanted = use[1:]
        if use[0] == "!":
            return [name for name, it in self.visible().items() if it == (wanted, True)]
        types = (wanted, *_WIDER.get(wanted, ()))
        return [name for name, it in self.visible().items() if it.type in types]

    def fresh_name(self):
        name = self.random.choice(_STEMS)
        while name in self.taken:
            name += self.random.choice("abcxyz0123")
        self.taken.add(name)
        return name

    def fill(self, pattern):
        names = {}

        def replacement(mark):
            if mark["choice"] is not None:
                return _MARK.sub(replacement, self.random.choice(mark["choice"].split("|")))
            if mark["hole"]:
                names[mark["kept"]] = self.hole(mark["hole"])
                return names[mark["kept"]]
            if mark["use"]:
                return self.random.choice(self.variables(mark["use"])[-6:])
            if mark["name"]:
                key = mark["name"][-1]
                if key not in names:
                    others = [name for name in self.visible() if name not in names.values()]
                    shadows = mark["name"][1] == "@" and others and self.random.random() < 0.25
                    names[key] = self.random.choice(others) if shadows else self.fresh_name()
                return names[key]
            if mark["new"]:
                kind = mark["type"]
                self.scopes[-1][names[mark["new"]]] = _Variable(kind.rstrip("!"), "!" in kind)
            elif mark["scope"] == "{<":
                self.scopes.append({})
            else:
                self.scopes.pop()
            return ""

        return _MARK.sub(replacement, pattern)

    def hole(self, kind):
        match kind:
            case "local":
                return self.random.choice(["local", ""])
            case "channel":
                return str(self.random.randint(1, 4))
            case "stat":
                return self.statement()
            case "block":
                count = self.random.randint(1, 2) if self.fuel > 0 else 1
                return "\n" + self.fill("{<" + "$stat\n" * count + ">}")
            case "show":
                own = self.callback in IN_CALLBACK and self.random.random() < 0.6
                return self.fill(self.pick(IN_CALLBACK[self.callback] if own else SHOWS))
        return self.expression(kind)

    def statement(self):
        self.fuel -= 1
        if self.data.random() < _DATA_CHANCE:
            is_a_row = self.callback == "onTick" and self.data.random() < 0.25
            return (row_of_outputs if is_a_row else random_data)(self.data, self.variables("?num"))
        if self.data.random() < _DATA_CHANCE / 2:
            return self.data.choice([placed_drawing, keyed_list])(self.data)
        if self.fuel < 0 or self.nesting > 1:
            simple = self.variables("!num") and self.random.random() < 0.5
            return self.fill("!num = $num" if simple else "$show")
        groups = [STATEMENTS, DECLARATIONS, PUZZLES, FUNCTIONS, IDIOMS, ["$show"], FAULTS]
        weights = [45, 20, 17, 5, 2, 12, 1 if self.callback else 0.1]
        groups.append(self.random.choice(CORNERS))
        weights.append(14)
        if self.callback in CALLBACK_IDIOMS:
            groups += CALLBACK_IDIOMS[self.callback], UNSURE_IN_CALLBACK[self.callback]
            weights += 12, 6
        group = self.random.choices(groups, weights)[0]
        self.nesting += 1
        depth, self.depth = self.depth, 0
        text = self.fill(self.pick(group) if len(group) > 1 else group[0])
        self.nesting -= 1
        self.depth = depth
        return text

    def expression(self, kind):
        chance = self.random.random
        if chance() < (0.35, 0.7, 1)[min(self.depth, 2)]:
            if self.callback == "onTick" and kind in ("num", "bool") and chance() < 0.35:
                return self.fill(f"input.get{'Number' if kind == 'num' else 'Bool'}($channel)")
            if self.variables("?" + kind) and chance() < 0.7:
                return self.fill("?" + kind)
            return self.fill(self.random.choice(LEAVES[kind]))
        self.depth += 1
        # What has been declared is used more often than chance would have it.
        uses = [each for each in EXPRESSIONS[kind] if self.mentions_variable(each)]
        pattern = self.random.choice(uses) if uses and chance() < 0.5 else None
        text = self.fill(pattern or self.pick(EXPRESSIONS[kind]))
        self.depth -= 1
        return text

    def mentions_variable(self, pattern):
        first = re.search(r"\?(fn2?|multi|make|object|rec|list|proc)", pattern)
        return first and all(self.variables(use) for use in re.findall(r"\?[a-z]+2?", pattern))
