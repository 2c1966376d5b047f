"""Copies of a script with one token changed, as a faulty optimizer might change it."""

import random
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.game import CALLBACKS, GLOBALS
from stormgen.lua.lexer import tokenize
from stormgen.sandbox import check_syntax

_SWAPS = [
    *("+ -", "* /", "< <=", "> >=", "< >", "== ~=", "and or", "true false", "// /", "% //"),
    *("& |", "<< >>", "^ *"),
]
_OTHERS = {"not": [""], "local": [""], "nil": ["false"], "break": [""], "elseif": ["end if"]}
for _left, _right in map(str.split, _SWAPS):
    _OTHERS.setdefault(_left, []).append(_right)
    _OTHERS.setdefault(_right, []).append(_left)


class Mutant(NamedTuple):
    text: bytes
    line: int
    change: str


def mutants(text: bytes, count: int, rng: random.Random) -> list[Mutant]:
    """Up to `count` that compile. Some of them will behave like the script."""
    tokens = tokenize(text)
    variables = [
        token
        for before, token in zip([tokens[-1], *tokens], tokens, strict=False)
        if token.kind == "<name>"
        and before.kind not in (".", ":", "function")
        and token.text not in (*GLOBALS, *CALLBACKS)
    ]
    sites = [(token, _OTHERS[token.kind]) for token in tokens if token.kind in _OTHERS]
    for token in tokens:
        if token.kind == "<number>":
            retyped = float(token.value) if isinstance(token.value, int) else token.value * 1.01
            sites.append((token, [repr(token.value + 1), repr(retyped)]))
        elif token.kind == "<string>":
            sites.append((token, ['"changed"']))
    for index, token in enumerate(variables):  # as when two values wrongly share a name
        nearby = {other.text for other in variables[max(index - 6, 0) : index]} - {token.text}
        sites += [(token, sorted(nearby))] if nearby else []
    rng.shuffle(sites)
    made = []
    for token, others in sites:
        other = rng.choice(others)
        changed = (
            text[: token.start] + f" {other} ".encode() + text[token.start + len(token.text) :]
        )
        try:
            check_syntax(changed)
        except StormgenError:
            continue
        made.append(Mutant(changed, token.line, f"{token.text} to {other or 'nothing'}"))
        if len(made) == count:
            break
    return made
