"""The numbers of a script that `tune` may change, and how new values are put into it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from stormgen.base.connections import PidBlock
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.wiring import Wiring
from stormgen.project.script import Script
from stormgen.templating.manifest import Template
from stormgen.templating.params import has_effect

TERMS = ("kp", "ki", "kd")

_BLOCK_LIMITS = {"kp": 10.0, "ki": 0.3, "kd": 30.0}  # per tick, for a player's own blocks
_LARGEST = 1e6
_FIGURES = 3


class Gain(NamedTuple):
    """A template's parameter, a player's property, or a term of all a player's PID blocks."""

    name: str
    kind: Literal["parameter", "property", "block"]
    value: float
    low: float
    high: float
    whole: bool = False
    terms: tuple[tuple[int, str], ...] = ()  # the blocks that take it, by index, and as which term

    def moved(self, steps: float) -> float:
        """The value after a move on a log scale, made linear near zero so that it can leave it."""
        size = (abs(self.value) + self._knee) * math.exp(min(steps, 30)) - self._knee
        value = min(max(math.copysign(max(size, 0), self.value), self.low), self.high)
        rounded = round(value) if self.whole else round(float(f"{value:.{_FIGURES}g}"), 6)
        return min(max(rounded, self.low), self.high)

    def steps_to(self, value: float) -> float:
        """The shortest move that gives a value."""
        return math.log((abs(value) + self._knee) / (abs(self.value) + self._knee))

    @property
    def _knee(self) -> float:
        return 0.0 if self.low > 0 else min(0.03 * max(self.high, -self.low), 0.1) or 0.1


def gains_of(script: Script, names: Sequence[str] = ()) -> list[Gain]:
    """The named gains, or else all that the script offers for tuning."""
    template = script.template
    known = _of_template(script, template) if template else _of_player(script)
    for name in names:
        if name not in known:
            raise StormgenError(
                f"{script.name} has no number '{name}' to tune", hint=suggest(name, known)
            )
    usual = [name for name in known if not template or template.params[name].tune]
    if not (names or usual):
        raise StormgenError(
            f"{script.name} has no gains to tune",
            hint="name a parameter with --gain, or mark it with tune = true in the template"
            if template
            else "read each gain with property.getNumber and declare it in properties, "
            "or give its PID blocks with --pid",
        )
    return [known[name] for name in dict.fromkeys(names or usual)]


def _of_template(script: Script, template: Template) -> dict[str, Gain]:
    specs = {(spec.setpoint, spec.process): spec for spec in template.pid_blocks}
    terms = [
        (getattr(specs[block.setpoint, block.process], term), (index, term))
        for index, block in enumerate(script.wiring.pid_blocks)
        if (block.setpoint, block.process) in specs
        for term in TERMS
    ]
    return {
        name: Gain(
            name,
            "parameter",
            script.params[name],
            -_LARGEST if param.min is None else param.min,
            _LARGEST if param.max is None else param.max,
            param.type == "integer",
            tuple(term for taken, term in terms if taken == name),
        )
        for name, param in template.params.items()
        if param.type in ("number", "integer") and has_effect(template, name, script.params)
    }


def _of_player(script: Script) -> dict[str, Gain]:
    blocks = script.wiring.pid_blocks
    gains = {
        label: Gain(label, "property", value, -_LARGEST, _LARGEST)
        for label, value in script.properties.items()
        if not isinstance(value, bool | str)
    }
    # Blocks that were given the same gains are kept the same.
    alike = len({(block.kp, block.ki, block.kd) for block in blocks}) == 1
    for index, block in enumerate(blocks[:1] if alike else blocks):
        for term in TERMS:
            name = f"block_{term}" if alike else f"{block.drives.name}_block_{term}"
            value = getattr(block, term)
            limit = max(_BLOCK_LIMITS[term], abs(value))
            takers = tuple((each, term) for each in (range(len(blocks)) if alike else [index]))
            gains[name] = Gain(name, "block", value, -limit, limit, terms=takers)
    return gains


def rewired(wiring: Wiring, gains: Sequence[Gain], values: Mapping[str, float]) -> Wiring:
    """The wiring with new values in its property blocks and its PID blocks."""
    blocks: list[PidBlock] = list(wiring.pid_blocks)
    for gain in gains:
        for index, term in gain.terms:
            blocks[index] = replace(blocks[index], **{term: values[gain.name]})  # type: ignore[arg-type]
    properties = (
        replace(each, default=values.get(each.label, each.default)) for each in wiring.properties
    )
    return replace(wiring, properties=tuple(properties), pid_blocks=tuple(blocks))
