"""Running a Python file of the user's, a plant or a reference, so that an endless loop is stopped.

The loops count their own rounds. Tracing the file would make all of it ten times slower, and would
miss `while True: pass`, which starts no new line.
"""

import ast
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from stormgen.base.errors import StormgenError

LARGEST_FILE = 1_000_000  # bytes

_MOST_ROUNDS = 3_000_000  # of the file's loops, in one call
_COUNTER = "_stormgen_round"


class LoopCounter:
    """Stops a loop at the same point on any machine. Clear `rounds` before each call."""

    def __init__(self) -> None:
        self.rounds = 0

    def run(self, tree: ast.Module, path: Path, module: str, *, counts_for: bool) -> dict[str, Any]:
        """Run a file afresh as `module`, and give its names. `while` loops always count."""
        # Dataclasses look their module up by its name.
        sys.modules[module] = ModuleType(module)
        names = vars(sys.modules[module])
        names |= {"__file__": str(path), _COUNTER: self._count_round}
        exec(compile(_with_counted_loops(tree, counts_for), str(path), "exec"), names)
        return names

    def _count_round(self) -> bool:
        self.rounds += 1
        if self.rounds > _MOST_ROUNDS:
            message = f"one call went round a loop {_MOST_ROUNDS:,} times"
            raise StormgenError(message, hint="look for a loop that never ends")
        return True


def _with_counted_loops(tree: ast.Module, counts_for: bool) -> ast.Module:
    def count() -> ast.Call:
        return ast.Call(ast.Name(_COUNTER, ast.Load()), [], [])

    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.test = ast.copy_location(ast.BoolOp(ast.And(), [count(), node.test]), node.test)
        elif counts_for and isinstance(node, ast.For):
            node.body.insert(0, ast.Expr(count()))
        elif counts_for and isinstance(node, ast.comprehension):
            node.ifs.insert(0, count())
    return ast.fix_missing_locations(tree)
