"""The instances of a player's class, one a shot: calling them, and checking their answers."""

import inspect
import random
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from stormgen.base.connections import Signal
from stormgen.base.errors import StormgenError, nearest
from stormgen.sim.engine.lockstep import Array, Lockstep
from stormgen.sim.own.code import PlantCode

_NOT_A_NUMBER = (TypeError, OverflowError)


class Instances(Lockstep):
    """After each `tick`, `readings` has a row for each channel of `inputs`."""

    def __init__(
        self,
        code: PlantCode,
        inputs: Sequence[Signal],
        params: Sequence[dict[str, float]],
        seeds: Array,
    ) -> None:
        self._code, self._inputs, self._seeds = code, inputs, seeds
        self._has_done = callable(getattr(code.kind, "done", None))
        self._models = np.empty(len(params), object)
        with code.blamed("__init__"), self._own_chance():
            takes_params = bool(inspect.signature(code.kind).parameters)
            for shot, values in enumerate(params):
                self._begin_call(shot)
                self._models[shot] = code.kind(values) if takes_params else code.kind()
        self.readings = np.zeros((sum(signal.count for signal in inputs), len(params)))
        self.error = np.zeros(len(params))
        self.done = np.zeros(len(params), bool)

    def tick(self, shots: Array, outputs: Sequence[Mapping[str, float | bool]]) -> None:
        """Step the shots at these places, each with its script's outputs."""
        code, numbers, errors, done = self._code, array("d"), [], []
        self._seeds = self._seeds + 1
        with code.blamed("tick"), self._own_chance():
            for shot, model, given in zip(
                shots.tolist(), self._models[shots], outputs, strict=True
            ):
                self._begin_call(shot)
                self._take(model.tick(given), numbers)
                errors.append(model.error())
                if self._has_done:
                    done.append(bool(model.done()))
        self.readings[:, shots] = np.reshape(numbers, (len(shots), len(self.readings))).T
        self.done[shots] = done or False
        try:
            self.error[shots] = array("d", errors)
        except _NOT_A_NUMBER:
            wrong = next(each for each in errors if not _is_number(each))
            hint = "return how far it is from its goal; math.hypot joins several distances"
            message = f"the plant's error() gave {wrong!r:.60}, not a number"
            raise StormgenError(message, code.place("error"), hint) from None

    def _begin_call(self, shot: int) -> None:
        self._code.loops.rounds = 0
        if self._code.imports_random:  # so that no shot depends on those flown beside it
            random.seed(self._seeds.item(shot))

    @contextmanager
    def _own_chance(self) -> Iterator[None]:
        """Leaves the caller's `random` as it was."""
        state = random.getstate() if self._code.imports_random else None
        try:
            yield
        finally:
            if state:
                random.setstate(state)

    def _take(self, answer: Any, numbers: "array[float]") -> None:
        """Append the script's inputs, from what one `tick` returned."""
        for signal in self._inputs:
            try:
                value = answer[signal.name]
                if signal.count == 1:
                    numbers.append(value)
                elif len(value) == signal.count:
                    numbers.extend(map(float, value))
                else:
                    raise ValueError
            except (*_NOT_A_NUMBER, LookupError, ValueError):
                raise _wrong_answer(answer, signal) from None


def _is_number(value: Any) -> bool:
    try:
        array("d", [value])
    except _NOT_A_NUMBER:
        return False
    return True


def _wrong_answer(answer: Any, signal: Signal) -> StormgenError:
    name = signal.name
    if not isinstance(answer, Mapping):
        hint = f'return the script\'s inputs by name: {{"{name}": ...}}'
        return StormgenError(f"tick returned {answer!r:.60}, not a dict", hint=hint)
    if name not in answer:
        match = nearest(name, map(str, answer))
        hint = "return it too, or make it a constant with a `value` in stormgen.toml"
        return StormgenError(
            f"tick returned nothing for the script's input '{name}'",
            hint=f"is '{match}' meant to be it?" if match else hint,
        )
    wanted = "a number, True or False" if signal.count == 1 else f"a list of {signal.count} numbers"
    return StormgenError(f"tick returned {answer[name]!r:.60} for '{name}'", hint=f"give {wanted}")
