"""Channel maps: from what a template declares and what the player moves to checked wiring."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from stormgen.base.connections import PidBlock, Signal
from stormgen.base.conversion import Where, convert
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.game import CHANNELS
from stormgen.base.wiring import LARGEST_NUMBER, Wiring
from stormgen.templating.manifest import PidBlockSpec, SignalSpec, Template, UndeclaredError

# The player's settings for one side, by signal: a channel, or any fields of SignalSpec.
Moves = Mapping[str, int | dict[str, Any]]


class ChannelMap:
    """Resolves one script's wiring. `notes` collects the settings that have no effect."""

    def __init__(self, template: Template | None, params: Mapping[str, Any], where: Where) -> None:
        self.notes: list[str] = []
        self.expressions: set[str] = set()  # those that the wiring depends on
        self._template = template
        self._params = params
        self._where = where  # places the script's settings
        self._in_manifest = template.file.place if template else where

    def wiring(self, inputs: Moves, outputs: Moves, blocks: Sequence[PidBlockSpec]) -> Wiring:
        """The signals and PID blocks in use. The player's `blocks` replace the template's."""
        _, ins = self._side("inputs", inputs)
        before, outs = self._side("outputs", outputs)
        where = self._where if blocks else self._in_manifest
        specs = blocks or (self._template.pid_blocks if self._template else ())
        pid_blocks = [
            self._pid_block(spec, outs, partial(where, "pid_blocks", index))
            for index, spec in enumerate(specs)
            if self._holds(spec.when, partial(where, "pid_blocks", index))
        ]

        # A swap must reach the part, and so the node that feeds it.
        traded = _traded({name: s.channel for name, s in before.items()}, outs)
        drives = {block.setpoint: block.drives for block in pid_blocks}
        for name, other in traded.items():
            node = before[name].node
            if node and node == before[other].node and not _sets(outputs, name):
                outs[name] = replace(outs[name], node_channel=before[other].node_channel)
        for index, block in enumerate(pid_blocks):
            taken = drives.get(traded.get(block.setpoint, ""))
            if taken and not blocks:
                moved = replace(block.drives, channel=taken.channel)
                moved = replace(moved, node=taken.node, node_channel=taken.node_channel)
                pid_blocks[index] = replace(block, drives=moved)
            # Negating a set point alone would make the block run away.
            if outs[block.setpoint].inverted:
                outs[block.process] = replace(outs[block.process], inverted=True)
        return Wiring(tuple(ins.values()), tuple(outs.values()), (), tuple(pid_blocks))

    def _side(self, side: str, moves: Moves) -> tuple[dict[str, Signal], dict[str, Signal]]:
        """The signals in use as the template declares them, and as the player leaves them."""
        declared: Mapping[str, SignalSpec] = getattr(self._template, side, {})
        before = {}
        for name, spec in declared.items():
            at = partial(self._in_manifest, side, name)
            if self._holds(spec.when, at):
                before[name] = self._signal(side, name, spec, at)
        after = dict(before)
        for name, move in moves.items():
            at = partial(self._where, side, name)
            fields = move if isinstance(move, dict) else {"channel": move}
            if self._template:
                if name not in declared:
                    message = f"{self._template.name} has no {side[:-1]} '{name}'"
                    raise UndeclaredError(message, at(), suggest(name, declared))
                for fixed in sorted({"kind", "count", "when"} & set(fields)):
                    message = f"the template decides the '{fixed}' of {name}"
                    raise StormgenError(message, at(fixed), "remove this key")
                if name not in before:
                    self.notes.append(f"{side}.{name} has no effect unless {declared[name].when}")
                    continue
                fields = structs.asdict(declared[name]) | fields
            elif isinstance(fields.get("value"), bool):
                fields = {"kind": "boolean"} | fields
            after[name] = self._signal(side, name, convert(fields, SignalSpec, at, name), at)
        self._refuse_clashes(side, after, moves)
        return before, after

    def _signal(self, side: str, name: str, spec: SignalSpec, where: Where) -> Signal:
        fields: dict[str, Any] = structs.asdict(spec) | {"name": name}
        del fields["when"]
        for key in ("channel", "count", "node_channel"):
            fields[key] = convert(self._value(fields[key], partial(where, key)), int, where, name)
        signal = Signal(**fields)
        if signal.value is not None:
            _check_constant(side, signal, partial(where, "value"))
        if signal.count < 1:
            raise StormgenError(f"the count of {name} is under 1", where("count"), "raise it")
        for key in ("channel", "node_channel") if signal.node_channel else ("channel",):
            first, highest = fields[key], CHANNELS - signal.count + 1
            if not 1 <= first <= highest:
                span = f"{first}" if signal.count == 1 else f"{first}..{first + signal.count - 1}"
                raise StormgenError(
                    f"{name} is on {key.replace('_', ' ')} {span}, outside 1..{CHANNELS}",
                    where(key),
                    f"choose a channel from 1 to {highest}" if highest > 0 else "lower its count",
                )
        return signal

    def _refuse_clashes(self, side: str, signals: Mapping[str, Signal], moves: Moves) -> None:
        owners: dict[tuple[str, int], str] = {}
        for name, signal in signals.items():
            for channel in signal.channels:
                other = owners.setdefault((signal.kind, channel), name)
                if other == name:
                    continue
                moved = next((each for each in (name, other) if each in moves), None)
                raise StormgenError(
                    f"{side} {other} and {name} are both on {signal.kind} channel {channel}",
                    self._where(side, moved) if moved else self._in_manifest(side, name),
                    f"move one of them; {_free_channels(signals, signal.kind)}",
                )

    def _pid_block(self, spec: PidBlockSpec, outs: Mapping[str, Signal], where: Where) -> PidBlock:
        for key, name in (("setpoint", spec.setpoint), ("process", spec.process)):
            if name not in outs:
                message = f"this PID block's {key}, '{name}', is not an output of the script"
                raise StormgenError(message, where(key), suggest(name, outs))
        drives = self._signal(
            "outputs", spec.drives.name or spec.setpoint, spec.drives, partial(where, "drives")
        )
        kp, ki, kd = (
            convert(self._value(gain, partial(where, key)), float, partial(where, key), key)
            for key, gain in (("kp", spec.kp), ("ki", spec.ki), ("kd", spec.kd))
        )
        inverted = drives.inverted or outs[spec.setpoint].inverted
        return PidBlock(spec.setpoint, spec.process, replace(drives, inverted=inverted), kp, ki, kd)

    def _holds(self, condition: str, where: Where) -> bool:
        return not condition or bool(self._value(condition, partial(where, "when")))

    def _value(self, value: float | str, where: Where) -> Any:
        if not isinstance(value, str):
            return value
        from stormgen.templating.jinja import evaluate

        self.expressions.add(value)
        return evaluate(value, self._params, where)


def _check_constant(side: str, signal: Signal, where: Where) -> None:
    is_boolean = signal.kind == "boolean"
    if side != "inputs":
        message, hint = "only an input can have a constant value", "remove this key"
    elif isinstance(signal.value, bool) != is_boolean:
        message = f"{signal.name} is a {signal.kind}, and its value is not"
        hint = "write true or false" if is_boolean else "write a number"
    elif not abs(signal.value or 0) <= LARGEST_NUMBER:
        message = f"a channel cannot hold the value of {signal.name}"
        hint = f"give a number from {-LARGEST_NUMBER:g} to {LARGEST_NUMBER:g}"
    else:
        return
    raise StormgenError(message, where(), hint)


def _traded(before: Mapping[str, int], after: Mapping[str, Signal]) -> dict[str, str]:
    """The signals that swapped channels, each with its partner."""
    return {
        name: other
        for name in before
        for other in before
        if name != other
        and after[name].kind == after[other].kind
        and (after[name].channel, after[other].channel) == (before[other], before[name])
    }


def _sets(moves: Moves, name: str) -> bool:
    """Whether the player has said where on its node the signal goes."""
    move = moves[name]
    return isinstance(move, dict) and ("node" in move or "node_channel" in move)


def _free_channels(signals: Mapping[str, Signal], kind: str) -> str:
    used = {channel for s in signals.values() if s.kind == kind for channel in s.channels}
    free = [str(channel) for channel in range(1, CHANNELS + 1) if channel not in used]
    return f"free {kind} channels: {', '.join(free[:8]) or 'none'}{'...' * (len(free) > 8)}"
