"""Write out the turns of a loop, where they are known and that lets other passes do more.

Safe for a `for` over constant integers, or over a list that is written in its head and has no
`nil`. Its block must not leave the loop by `break`, nor hold a function, a label or a `local`.
"""

from stormgen.lua.nodes import (
    Block, Break, Expr, Function, Labelled, Local, Loop, Stmt, Symbol,
)  # fmt: skip
from stormgen.lua.queries import number_of, symbols_of, turns_of
from stormgen.lua.walk import blocks_of, expressions, statements
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.lists import items_of
from stormgen.optimize.emit.pricing import block_size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import assign, clone_block, read

_MOST_TURNS = 32
_LARGEST = 700  # characters, of all the turns together
_DOUBT = _LARGEST // 3  # much of each turn may fold away


def unroll_loops(facts: Facts) -> Changes:
    changed = False
    for function in facts.functions:
        for block in blocks_of(function) if function not in facts.calls.recursive else ():
            for position in reversed(range(len(block))):
                if isinstance(block[position], Loop):
                    unrolled = _unrolled(block[position], facts)
                    if unrolled is not None:
                        block[position : position + 1] = unrolled
                        changed = True
    return Changes(changed, facts=changed)


def _unrolled(loop: Stmt, facts: Facts) -> Block | None:
    constant, body = facts.program.constant, loop.blocks[0]
    items = _listed(loop)
    turns = turns_of(loop) if items is None else len(items)
    if turns is None or turns > _MOST_TURNS or not _can_be_copied(body):
        return None
    length = turns * block_size(body)
    gain = block_size([loop]) - length
    if length > _LARGEST or not facts.wants("unroll", loop, gain, _DOUBT):
        return None
    result: Block = [assign(Symbol(""), each) for each in items] if items else []
    start, _, step = (*map(number_of, loop.exprs), 1)[:3] if items is None else (1, 0, 1)
    assert isinstance(start, int) and isinstance(step, int)
    inner = [each for stmt in statements(body) if isinstance(stmt, Loop) for each in stmt.targets]
    for turn in range(turns):
        values: list[Expr] = [constant(start + turn * step, loop.line)]
        values += [read(symbols_of(result[turn].targets)[0], items[turn])] if items else []
        values += [constant(None, loop.line) for _ in loop.targets[len(values) :]]
        variables = {symbol: Symbol("") for symbol in symbols_of(loop.targets)}
        result += map(assign, variables.values(), values)
        counters = {symbol: Symbol("", local=True) for symbol in symbols_of(inner)}
        result += clone_block(body, variables | counters)
    return result


def _listed(loop: Stmt) -> list[Expr] | None:
    """The items in `for i, item in ipairs{...}`, or `pairs`."""
    call = loop.exprs[0]
    if is_call_of(call, "ipairs", "pairs") and call.spread and len(call.args) == 2:
        return items_of(call.args[1])
    return None


def _can_be_copied(body: Block) -> bool:
    if any(isinstance(stmt, (Local, Labelled)) for stmt in statements(body)) or _breaks(body):
        return False
    return not any(isinstance(node, Function) for node in expressions(body))


def _breaks(block: Block) -> bool:
    inner = (each for stmt in block if not isinstance(stmt, Loop) for each in stmt.blocks)
    return any(isinstance(stmt, Break) for stmt in block) or any(map(_breaks, inner))
