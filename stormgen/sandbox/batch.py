"""Many instances of one script, stepped together: the hot path of a batch of flights."""

from collections.abc import Mapping, Sequence
from typing import Any

from stormgen.base.game import CHANNELS
from stormgen.base.source import Source
from stormgen.sandbox.runtime import Properties, RunawayError, Runtime, ScriptError, script_error
from stormgen.sandbox.single import checked_channel
from stormgen.sandbox.text import as_source

_ALL_CHANNELS = range(1, CHANNELS + 1)
_MEMORY_EACH = 128 << 10  # bytes for each instance, beyond what one script may use


class SandboxBatch:
    """`count` independent instances of a script. Making one runs each instance's top level.

    `inputs` and `outputs` list the number channels that the buffers carry, in their order; other
    inputs read 0. `properties` and `seed` are for all instances, or a sequence with one for each.
    An instance that raises an error stops, keeps the outputs of its last whole tick and appears
    in `errors`. A runaway would cost a second in every instance, so it raises RunawayError.
    """

    def __init__(
        self,
        script: Source | str | bytes,
        count: int,
        properties: Properties | Sequence[Properties] | None = None,
        *,
        inputs: Sequence[int] = _ALL_CHANNELS,
        outputs: Sequence[int] = _ALL_CHANNELS,
        seed: int | Sequence[int] = 0,
    ) -> None:
        from stormgen.sandbox.termination import always_terminates  # it needs the optimizer

        self.source = as_source(script)
        self.count = count
        self.ticks = 0
        self.errors: dict[int, ScriptError] = {}  # by instance, counted from 0
        self._row_bytes = 4 * len(inputs)
        runtime = Runtime(count * _MEMORY_EACH)
        program = runtime.compile(self.source)
        host = runtime.module("batch")
        channels = (runtime.to_lua([*map(checked_channel, each)]) for each in (inputs, outputs))
        host[b"wire"](self.source.text, always_terminates(self.source.text), *channels)
        self._tick = host[b"tick"]
        if properties is None or isinstance(properties, Mapping):
            tables = [runtime.properties(properties or {})] * count
        else:
            tables = [runtime.properties(each) for each in properties]
        seeds = [seed] * count if isinstance(seed, int) else seed
        for index, table, own_seed in zip(range(count), tables, seeds, strict=True):
            if failure := host[b"add"](program, table, int(own_seed)):
                self._fail(index, failure, "")

    def tick(
        self, numbers: bytes, booleans: bytes | None = None, active: bytes | None = None
    ) -> tuple[bytes, bytes]:
        """Run `onTick` in every active instance, and give all instances' numbers and booleans.

        Numbers are float32, a row of channels for each instance. Booleans are a uint32 for each
        instance, channel 1 in the lowest bit. Both are in the machine's byte order. `active` is
        a byte for each instance: 0 skips it, and its outputs hold.
        """
        for name, buffer, size in (
            ("numbers", numbers, self._row_bytes),
            ("booleans", booleans, 4),
            ("active", active, 1),
        ):
            if buffer is not None and not (
                isinstance(buffer, bytes) and len(buffer) == size * self.count
            ):
                raise ValueError(f"{name} must be {size * self.count} bytes")
        self.ticks += 1
        rows, masks, failures = self._tick(numbers, booleans, active)
        if failures:
            for index in sorted(failures):
                self._fail(index - 1, failures[index], "onTick")
        return rows, masks

    def _fail(self, index: int, failure: Any, callback: str) -> None:
        error = self.errors[index] = script_error(self.source, failure, callback, self.ticks)
        if isinstance(error, RunawayError):
            raise error
