"""Scripts and vehicles of any size, made from a seed, for timing."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from stormgen.optimize import optimize

_STATE = 24  # numbers that a script keeps between ticks
_SURE_GROWTH = 3  # bytes of source that give less than one character of the result
_LEAST_STEP = 300  # bytes; about one piece of a script


def _expression(chance: Random, names: list[str], depth: int = 2) -> str:
    if not depth:
        number = str(round(chance.uniform(0.1, 9), chance.randint(1, 3)))
        channel = f"input.getNumber({chance.randint(1, 32)})"
        return chance.choice([number, channel, *chance.choices(names, k=4)])
    forms = (
        "{} + {}",
        "({} - {}) / 2",
        "math.min({}, {})",
        "math.sin({} * {})",
        "math.atan({}, {})",
    )
    operands = (_expression(chance, names, chance.randrange(depth)) for _ in range(2))
    return chance.choice(forms).format(*operands)


def _statement(chance: Random, names: list[str], number: int) -> str:
    """A few lines that change one of `names` by a bounded amount, so that nothing overflows."""
    target = chance.choice(names)
    a, b, c = (_expression(chance, names) for _ in range(3))
    forms = (
        f"{target} = clamp({target} * 0.5 + {a})",
        f"if {a} > {b} then\n        {target} = clamp({target} + {c})\n    end",
        f"for index = 1, {chance.randint(2, 3)} do\n"
        f"        {target} = clamp({target} + ({a}) / index)\n    end",
        f"do\n        local point{number} = {{ east = {a}, north = {b} }}\n"
        f"        {target} = clamp({target} + point{number}.east * point{number}.north)\n    end",
        f"-- step {number}\n    state{number % _STATE} = clamp(state{number % _STATE} - {target})",
    )
    return f"    {chance.choice(forms)}\n"


def _script(size: int, piece: Callable[[list[str], int], tuple[str, str]]) -> str:
    """`piece` gives text for the top level and for onTick, until there are `size` bytes."""
    state = [f"state{index}" for index in range(_STATE)]
    top = "".join(f"local {name} = 0\n" for name in state)
    top += "local function clamp(value)\n    return math.max(-100, math.min(100, value))\nend\n"
    last = "".join(f"    output.setNumber({n}, {name})\n" for n, name in enumerate(state, 1))
    tick, number = "", 0
    while len(top) + len(tick) + len(last) < size:
        number += 1
        more_top, more_tick = piece(state, number)
        top, tick = top + more_top, tick + more_tick
    return f"{top}function onTick()\n{tick}{last}end\n"


def one_function(size: int, seed: int) -> str:
    """A script whose work is all in onTick."""
    chance = Random(seed)
    return _script(size, lambda state, number: ("", _statement(chance, state, number)))


def many_functions(size: int, seed: int) -> str:
    """A script of short functions, each called once or twice."""
    chance = Random(seed)

    def piece(state: list[str], number: int) -> tuple[str, str]:
        body = "".join(_statement(chance, ["value", "rate"], number) for _ in range(2))
        calls = (
            f"    {name} = clamp(filter{number}({name}, {chance.choice(state)}))\n"
            for name in chance.sample(state, chance.randint(1, 2))
        )
        function = f"function filter{number}(value, rate)\n{body}    return value + rate\nend\n"
        return function, "".join(calls)

    return _script(size, piece)


def minifying_to(least: int, make: Callable[[int, int], str], seed: int) -> str:
    """A script of this shape whose default result has `least` characters, or a few more."""
    size = least
    while (missing := least - len(optimize((script := make(size, seed)).encode()).text)) > 0:
        size += max(_SURE_GROWTH * missing, _LEAST_STEP)
    return script


def table(rows: int, seed: int) -> str:
    """Inputs for `run`, a row a tick."""
    chance = Random(seed)
    cells = (f"{chance.random():.3f},{chance.randint(0, 99)},{n % 2}\n" for n in range(rows))
    return "n1,n2,b1\n" + "".join(cells)


def own_plant() -> dict[str, str]:
    """The files of the example in docs/plants.md, by name."""
    page = (Path(__file__).parents[1] / "docs/plants.md").read_text("utf-8")
    names = {"lua": "src/hover.lua", "python": "plant.py", "toml": "stormgen.toml"}
    return {name: page.split(f"```{kind}\n")[1].split("```")[0] for kind, name in names.items()}


def vehicle(size: int, seed: int) -> str:
    """A saved vehicle with a Lua block every 200 kB, and a tag every 19 bytes as in real ones."""
    chance = Random(seed)
    controller = (
        '<c d="microprocessor"><o><microprocessor_definition name="Helm"><nodes/><group>'
        '<components><c type="56"><object id="1" script="x=1"/></c></components></group>'
        "</microprocessor_definition></o></c>"
    )
    parts: list[str] = []
    while size > 0:
        x, y, z = (chance.randint(-99, 99) for _ in range(3))
        hull = (
            f'<c d="02_wedge"><o r="1,0,0,0,1,0,0,0,1" sc="6"><vp x="{x}" y="{y}" z="{z}"/></o></c>'
        )
        parts.append(hull if len(parts) % 2300 else controller)
        size -= len(parts[-1])
    return (
        '<?xml version="1.0" encoding="UTF-8"?><vehicle data_version="3"><bodies><body>'
        f"<components>{''.join(parts)}</components></body></bodies></vehicle>"
    )
