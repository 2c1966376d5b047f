"""A batch does what as many single sandboxes would."""

import random
from array import array

import pytest

from stormgen.sandbox import RunawayError, Sandbox, SandboxBatch, runtime

SCRIPT = """
local total = property.getNumber("Start")
math.own = (math.own or 0) + 1
function onTick()
  total = total + input.getNumber(5) * math.random() + math.own
  if input.getBool(2) then output.setNumber(3, total) end
  output.setBool(32, input.getNumber(1) > 0)
end
"""


def floats(*values):
    return array("f", values).tobytes()


def test_instances_are_independent_and_match_single_sandboxes():
    rng, properties = random.Random(0), [{"Start": n} for n in range(3)]
    batch = SandboxBatch(SCRIPT, 3, properties, inputs=[5, 1], outputs=[3], seed=[0, 1, 2])
    singles = [Sandbox(SCRIPT, properties[n], n) for n in range(3)]
    for _ in range(20):
        numbers = [rng.uniform(-1, 1) for _ in range(6)]
        flags, active = ([rng.random() < 0.7 for _ in singles] for _ in range(2))
        masks = array("I", [2 * flag for flag in flags]).tobytes()
        rows, bits = batch.tick(floats(*numbers), masks, bytes(active))
        for n, single in enumerate(singles):
            if active[n]:
                single.tick({5: numbers[2 * n], 1: numbers[2 * n + 1]}, {2: flags[n]})
        assert list(array("f", rows)) == [single.number(3) for single in singles]
        assert list(array("I", bits)) == [single.boolean(32) << 31 for single in singles]


def test_an_error_stops_only_its_instance():
    script = "function onTick() output.setNumber(1, input.getNumber(1) | 0) end"
    batch = SandboxBatch(script, 3, inputs=[1], outputs=[1])
    for numbers in ((1, 2, 3), (4, 5.5, 6), (7, 8, 9)):
        rows, _ = batch.tick(floats(*numbers))
    assert list(array("f", rows)) == [7, 2, 9]
    assert {index: error.tick for index, error in batch.errors.items()} == {1: 2}


def test_a_runaway_ends_the_whole_batch(monkeypatch):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 100_000)
    with pytest.raises(RunawayError):
        SandboxBatch("function onTick() while true do end end", 50, inputs=[]).tick(b"")


def test_a_buffer_of_the_wrong_size_is_refused():
    with pytest.raises(ValueError, match="numbers must be 8 bytes"):
        SandboxBatch(SCRIPT, 2, inputs=[1]).tick(floats(1))


@pytest.mark.parametrize(
    ("change", "read"),
    [
        ("math.pi = math.pi // 1 + 1", "math.pi - 3"),
        ("local m = table m.n = (m.n or 0) + 1", "table.n"),
        ("string.n = (string.n or 0) + 1", "('').n"),
        ("t = _ENV['str' .. 'ing'] t.n = (t.n or 0) + 1", "('').n"),
        ("", "('a'):len()"),
    ],
)
def test_a_change_to_a_library_stays_in_its_instance(change, read):
    script = f"{change} function onTick() output.setNumber(1, {read}) end"
    rows, _ = SandboxBatch(script, 3, inputs=[], outputs=[1]).tick(b"")
    assert list(array("f", rows)) == [1, 1, 1]


def test_slow_instructions_are_stopped_in_a_batch(monkeypatch):
    monkeypatch.setattr(runtime, "STEP_LIMIT", 1_000_000)
    script = "function onTick() local s = ('x'):rep(1e4) while true do s:upper() end end"
    with pytest.raises(RunawayError, match="onTick runs for too long"):
        SandboxBatch(script, 50, inputs=[]).tick(b"")
