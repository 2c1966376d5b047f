"""Tracing a NaN on an output back to the operation that made it.

A NaN has spare bits, which arithmetic carries along. In a copy of the script, each operation that
makes a new NaN writes its own number there, and `output.setNumber` reads it back.
"""

from contextlib import suppress

from stormgen.base.errors import Place, StormgenError
from stormgen.base.source import Source
from stormgen.lint.finding import Finding
from stormgen.lint.program import Program
from stormgen.lint.trial import Event, Trial
from stormgen.lint.values import Values
from stormgen.lua.nodes import Binary, Call, Const, Expr, Invoke, Name, Symbol
from stormgen.lua.parser import parse
from stormgen.lua.printer import print_chunk
from stormgen.lua.walk import deep_recursion, statements

_OPERATORS = {
    "/": "a division of 0 by 0, or of two infinities",
    "//": "a division of 0 by 0, or of two infinities",
    "%": "a remainder by 0, or of infinity",
    "^": "a fractional power of a negative number",
    "*": "infinity times 0",
    "+": "a sum of opposite infinities",
    "-": "infinity minus infinity",
}

_TRACING = """
do
  local pack, unpack, set, text = string.pack, string.unpack, output.setNumber, tostring
  local function mark_of(nan) return unpack("i8", pack("d", nan)) & 0xffffff end
  stormgen_marks = {}
  function stormgen_mark(value, mark)
    if value == value or mark_of(value) ~= 0 then return value end
    return (unpack("d", pack("i8", 0x7ff8 << 48 | mark)))
  end
  function output.setNumber(...)
    local channel, value = ...
    if value ~= value then
      channel = text(channel // 1 | 0)
      stormgen_marks[channel] = stormgen_marks[channel] or mark_of(value)
    end
    set(...)
  end
end;
"""


class NanTracer:
    """Adds the cause to findings of NaN in one script."""

    def __init__(self, source: Source) -> None:
        with deep_recursion():
            text, self._operations = _marked(source)
        self._marked = Source.of((_TRACING + text).encode())

    def traced(self, finding: Finding, channel: str, trial: Trial, events: list[Event]) -> Finding:
        """The finding with the operation that made the NaN which these events put on a channel."""
        mark = 0
        with suppress(StormgenError):  # the copy may nest too deeply for Lua
            _, sandbox = trial._replace(source=self._marked).play_and_keep(events)
            mark = (sandbox.variable("stormgen_marks") or {}).get(channel, 0)
        if not 1 <= mark <= len(self._operations):
            return finding
        cause, place = self._operations[mark - 1]
        message = f"{finding.message}: it comes from {cause}, at {place}"
        return finding._replace(message=message, related=place)


def _marked(source: Source) -> tuple[str, list[tuple[str, Place]]]:
    """The script with each operation wrapped in a call that marks it, and what each one is."""
    program = Program(parse(source.text))
    values = Values(program)
    causes: dict[Expr, str] = {}
    for node in program.branch_of:
        callee = values.of(node.args[0]) if isinstance(node, Call) else None
        if isinstance(node, Binary) and node.op in _OPERATORS:
            causes[node] = _OPERATORS[node.op]
        elif isinstance(callee, str) and callee.startswith("math.") and callee != "math.modf":
            causes[node] = f"{callee} of a number outside its range"
    marks = {node: mark for mark, node in enumerate(causes, 1)}

    lists = [node.args for node in (*program.branch_of, *program.written)]
    for function in program.returns:
        lists += [stmt.exprs for stmt in statements(function.body) if not isinstance(stmt, Invoke)]
    marker = Symbol("stormgen_mark")
    for exprs in lists:
        for position, node in enumerate(exprs):
            if node in marks:
                if isinstance(node, Call):
                    node.spread = False
                exprs[position] = Call([Name(marker), node, Const(marks[node])])
    operations = [(cause, source.place(node.line)) for node, cause in causes.items()]
    return print_chunk(program.chunk), operations
