"""Plant errors in other people's scripts, and count how often the game's line leads to them.

    python benchmarks/error_lines.py CLONES [--each N] [--seed N]

Each trial spoils one operand of a script, builds it with and without its lines kept, and runs the
results in the sandbox. The line that Lua reports is then traced as `stormgen where` traces it.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from corpus import corpus_parser, read_corpus
from meter import print_table

from stormgen.base.errors import StormgenError
from stormgen.base.game import CHANNELS
from stormgen.lua.lexer import tokenize
from stormgen.optimize import Optimized, optimize, optimize_by_line
from stormgen.sandbox import RunawayError, Sandbox, ScriptError

# What an operand becomes. Each fails in a way of its own, on a variable that is nil.
FAULTS = ("planted()+{}", "planted.x+{}", "{}+planted", "{}+#planted", "planted:x()+{}")
FAULTS += ("({}<planted and 1 or 0)", "math.floor(planted)+{}", "(planted..{})")
BEFORE_AN_OPERAND = frozenset(("=", "(", ",", "+", "-", "*", "/", "<", ">", "return", "and", "or"))
AFTER_AN_OPERAND = frozenset((")", "+", "-", "*", "/", "}", "]", "then", "do", "end", "and", "or"))
PREFIX = b"planted=({0,tostring,{},''})[math.random(9,9)] "  # nil, unknown to the optimizer
TICKS = 20


def spoilt(text: bytes, chance: Random) -> Iterator[tuple[bytes, int]]:
    """The script with one fault, and its line, for each number and variable in random order."""
    tokens = tokenize(text)
    operands = [
        token
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if before.kind in BEFORE_AN_OPERAND
        and (
            token.kind == "<number>" or (token.kind == "<name>" and after.kind in AFTER_AN_OPERAND)
        )
    ]
    for token in chance.sample(operands, len(operands)):
        fault = f" {chance.choice(FAULTS).format(f'({token.text})')} ".encode()
        fault = fault.replace(b"planted", chance.choice((b"planted", b"misspelt")))
        yield (
            PREFIX + text[: token.start] + fault + text[token.start + len(token.text) :],
            token.line,
        )


def error_in(script: bytes | str) -> tuple[int, str] | None:
    """The line and the message with which a short run on random inputs stops, if it does."""
    chance = Random(0)
    try:
        sandbox = Sandbox(script)
        for _ in range(TICKS):
            numbers = [chance.choice((0, 1, chance.uniform(-99, 99))) for _ in range(CHANNELS)]
            sandbox.tick(numbers, [chance.random() < 0.6 for _ in range(CHANNELS)])
            sandbox.draw(record=False)
    except RunawayError:
        return None
    except ScriptError as error:
        return error.place.line, error.message
    return None


def traced(result: Optimized) -> tuple[int, ...]:
    error = error_in(result.text)
    return result.lines[error[0] - 1] if error else ()


def by_line(text: bytes) -> Optimized:
    return optimize_by_line(text, numbers=range(1, text.count(b"\n") + 2))


def trials(text: bytes, count: int, chance: Random) -> Iterator[tuple[bytes, int, int]]:
    """Spoilt scripts whose fault is reached, with its line and the one that Lua gives for it."""
    before = error_in(text)
    for faulty, line in islice(spoilt(text, chance), 4 * count):
        try:
            error = error_in(faulty)
        except StormgenError:  # it was no operand, but a parameter
            continue
        if error and error != before and count:
            count -= 1
            yield faulty, line, error[0]


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--each", type=int, default=8, help="the most faults for one script")
    parser.add_argument("--seed", type=int, default=0, help="for other faults")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        entries = read_corpus(options.list, options.clones, options.only, Path(scratch))
    builds = {
        "default": optimize,
        "`--keep-lines`": by_line,
        "`--keep-lines`, short of room": partial(optimize_by_line, room=0),
    }
    answers: dict[str, list[tuple[int, tuple[int, ...]]]] = {"the source itself": []}
    for entry in entries:
        chance = Random(f"{options.seed} {entry.name}")
        for faulty, line, reported in trials(entry.source.text, options.each, chance):
            answers["the source itself"].append((line, (reported,)))
            for label, build in builds.items():
                answers.setdefault(label, []).append((line, traced(build(faulty))))
    sizes = {
        label: f"{sum(len(build(entry.source.text).text) for entry in entries):,}"
        for label, build in builds.items()
    }
    rows = [
        (
            *(label, len(found), sum(lines == (line,) for line, lines in found)),
            sum(line in lines for line, lines in found),
            f"{median(len(lines) for _, lines in found):g}",
            max(len(lines) for _, lines in found),
            sizes.get(label, ""),
        )
        for label, found in answers.items()
    ]
    headers = ("Build", "Errors", "Just the right line", "Among the lines", "Median lines")
    print_table((*headers, "Most lines", "Characters"), rows)
    aligned = sum(by_line(entry.source.text).is_aligned for entry in entries)
    print(f"{aligned} of {len(entries)} scripts keep their line numbers too.")


if __name__ == "__main__":
    main()
