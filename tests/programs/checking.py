"""Whether the optimizer keeps a program's behaviour, and the least program for which it fails."""

import re
import traceback
import zlib
from pathlib import Path
from typing import NamedTuple

from stormgen import optimize
from stormgen.base.errors import StormgenError
from stormgen.sandbox import check_syntax
from tests.programs.strict_game import difference

_LONGEST_CUT = 12  # lines


class Verdict(NamedTuple):
    fault: str | None
    text: str = ""
    used: tuple[str, ...] = ()


class _CoinTosses(frozenset):
    """Stands for the choices that a search has overruled: the same two in five on every run."""

    def __contains__(self, choice):
        return zlib.crc32(repr((*self, choice.rewrite, choice.place)).encode()) % 5 < 2


def plan_for(seed: int) -> optimize.Plan:
    """The default plan for even seeds, and for odd ones a plan that a search might try."""
    if seed % 2 == 0:
        return optimize.DEFAULT_PLAN
    return optimize.DEFAULT_PLAN._replace(turns=1 + seed // 2 % 2, overruled=_CoinTosses({seed}))


def verdict(program: str, skip=frozenset(), plan=optimize.DEFAULT_PLAN) -> Verdict:
    """Optimize and compare. Unlike a build, this leaves no faulty pass out."""
    try:
        optimized = optimize.optimize(program.encode(), skip, plan)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return Verdict(f"crash at {Path(frame.filename).name}:{frame.lineno}: {error!r}")
    return Verdict(difference(program, optimized.text), optimized.text, optimized.used)


def culprits(program: str, plan=optimize.DEFAULT_PLAN) -> list[str]:
    """The passes without any one of which the program is optimized correctly."""
    names = optimize.PASS_NAMES
    return [name for name in names if not verdict(program, frozenset([name]), plan).fault]


def still_fails(program: str, plan=optimize.DEFAULT_PLAN) -> bool:
    try:
        check_syntax(program)
        return verdict(program, plan=plan).fault is not None
    except StormgenError:  # no longer Lua, or it never ends
        return False


def shrink(program: str, fails=still_fails) -> str:
    """Cut lines and simplify expressions for as long as the program still `fails`."""
    while True:
        before = program
        for smaller_at in (_without_lines, _with_simpler_brackets):
            position = 0
            while candidates := smaller_at(program, position):
                if smaller := next((c for c in candidates if c != program and fails(c)), None):
                    program = smaller
                else:
                    position += 1
        if program == before:
            return program


def _without_lines(program, at):
    """The program without a run of lines from this one, or without only the run's two ends."""
    lines = program.split("\n")
    ends = range(at + 1, min(len(lines), at + _LONGEST_CUT) + 1)
    cuts = [lines[:at] + lines[end:] for end in reversed(ends)]
    ends = [end for end in range(at + 1, len(lines)) if lines[end].strip() == "end"]
    cuts += [lines[:at] + lines[at + 1 : end] + lines[end + 1 :] for end in ends]
    return ["\n".join(cut) for cut in cuts]


def _with_simpler_brackets(program, at):
    """The program with its `at`th call or bracketed expression replaced by something shorter."""
    openings = list(re.finditer(r"[\w.:]*\(", program))
    if at >= len(openings):
        return []
    start, inside = openings[at].span()
    end, depth = inside, 1
    while depth and end < len(program):
        depth += {"(": 1, ")": -1}.get(program[end], 0)
        end += 1
    content = program[inside : end - 1]
    shorter = ["1", "true", content, *re.split(r" (?:[-+*/]|and|or|\.\.) |, ", content)]
    shorter += [program[start:inside] + "1)"] if len(content) > 1 else []
    return [program[:start] + each + program[end:] for each in dict.fromkeys(shorter)]
