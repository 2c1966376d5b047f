"""Lua sets no limit on a chain, and a stack that overflows ends Python without a message."""

import subprocess
import sys
from pathlib import Path

import pytest

LINKS = 700
CHAINS = {
    "sum": "z = x" + " + x" * LINKS,
    "or": "z = x < 0" + " or x > 1" * LINKS,
    "and": "if x < 9" + " and x > 1" * LINKS + " then z = 1 end",
    "elseif": "if x < 0 then " + "elseif x > 1 then z = x " * LINKS + "end",
    "parameters": "function f0(a) z = a end "
    + "".join(f"function f{n + 1}(a) f{n}(a) end " for n in range(LINKS))
    + f"f{LINKS}(x)",
}
# The stack is too small for any recursion through C, as in `map`, to reach the end of a chain.
ON_A_SMALL_STACK = """
import sys, threading
from stormgen.lint import read_for_faults
from stormgen.optimize import optimize
from stormgen.base.source import Source

def run(text):
    print(read_for_faults(Source.of(text)), "onTick" in optimize(text).text)

threading.stack_size(128 * 1024)
threading.Thread(target=run, args=[sys.stdin.buffer.read()]).start()
"""


@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_takes_no_room_on_the_systems_stack(chain):
    lua = f"function onTick() x = input.getNumber(1) {CHAINS[chain]} output.setNumber(1, z) end"
    done = subprocess.run(
        [sys.executable, "-c", ON_A_SMALL_STACK],
        input=lua.encode(),
        capture_output=True,
        cwd=Path(__file__).parents[2],
    )
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"[] True", b"")
