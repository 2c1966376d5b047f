"""A function's body, made fit to stand in the place of a call."""

from collections.abc import Callable

from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Const, Expr, Function, Goto, If, Label, Local, Loop, Name, Return,
    Stmt, Symbol, Table, Vararg,
)  # fmt: skip
from stormgen.lua.queries import declares, falls_through, own_locals, spreads, symbols_of
from stormgen.lua.walk import expressions, rewrite, statements
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.rewrite.discarding import discarding
from stormgen.optimize.rewrite.sinking import Sinker
from stormgen.optimize.rewrite.tree import as_items, assign, clone, clone_block, read, scoped


def copy_of(function: Function, facts: Facts) -> Function:
    """A copy with its own locals and temporaries. The function must hold no other.

    A temporary is whatever it assigns without its callers' knowing. That takes in those which
    passes have put in it since the analysis, such as the parameters of a function inlined there.
    """
    effects, known = facts.effects, facts.effects.summaries[function]
    written = symbols_of(each for stmt in statements(function.body) for each in stmt.targets)
    own = [*own_locals(function), *(each for each in written if not effects.assigns(known, each))]
    symbols = {symbol: Symbol("", symbol.local) for symbol in own}
    params = [clone(param, symbols) for param in function.params]
    return Function(params, function.vararg, clone_block(function.body, symbols), function.line)


def binding(function: Function, call: Call, facts: Facts) -> Block:
    """Statements that give the parameters their arguments. They become static if they can."""
    names: list[Expr] = [*function.params]
    given = call.args[1:]
    if function.vararg:
        extra = [read(Symbol(""), each) for each in given[len(names) :]]
        _replace_varargs(function.body, extra, facts)
        names += extra
    symbols = symbols_of(names)
    if not facts.variables.shared.isdisjoint(symbols):
        for symbol in symbols:
            symbol.local = True
        return [Local(names, given, (), call.line)]
    for symbol in symbols:
        symbol.local = False
    if spreads(given) and len(names) > len(given):
        last = Assign(names[len(given) - 1 :], given[-1:], (), call.line)
        return [*map(assign, symbols, given[:-1]), last]
    given += [facts.program.constant(None, call.line) for _ in names[len(given) :]]
    surplus = discarding(given)[len(names) :]  # which also cuts each argument to one value
    return [*map(assign, symbols, given), *surplus]


def _replace_varargs(body: Block, extra: list[Name], facts: Facts) -> None:
    for node in expressions(body):
        if spreads(node.args) and isinstance(node.args[-1], Vararg):
            if isinstance(node, Table):
                node.args[-2:] = as_items(map(clone, extra))
            else:
                node.args[-1:] = map(clone, extra)
    for stmt in statements(body):
        if spreads(stmt.exprs) and isinstance(stmt.exprs[-1], Vararg):
            nothing = [] if isinstance(stmt, Return) else [facts.program.constant(None)]
            stmt.exprs[-1:] = [*map(clone, extra)] or nothing
    first = extra[0] if extra else facts.program.constant(None)
    rewrite(body, lambda node: clone(first) if isinstance(node, Vararg) else None)


def as_expression(function: Function, call: Call, facts: Facts) -> Expr | None:
    """The call as one expression, for a copy of a function that is `return value`."""
    given = call.args[1:]
    if function.vararg or spreads(given) or len(given) > len(function.params):
        return None
    given += [facts.program.constant(None, call.line) for _ in function.params[len(given) :]]
    sinker, body = Sinker(facts.effects), function.body
    for param, value in zip(function.params[::-1], given[::-1], strict=True):
        reads = symbols_of(expressions(body)).count(param.symbol)
        slots = sinker.find(body, 0, param.symbol, value, reads) if reads else []
        if not (slots or (not reads and facts.effects.pure(value))):
            return None
        if slots:
            sinker.move(value, slots)
    result = body[0].exprs[0]
    if isinstance(result, Call):
        result.spread &= call.spread
    return result


def without_returns(body: Block, results: list[Name], facts: Facts) -> Block:
    """The body, assigning `results` where it returned, and then going on after its end."""
    end = Symbol("done", local=True)
    jumps: list[Stmt] = []

    def lower(block: Block, is_last: bool) -> None:
        for position, stmt in enumerate(block):
            rest = block[position + 1 :]
            if isinstance(stmt, Return):
                if not any(isinstance(each, Label) for each in rest):
                    rest = []  # nothing can reach it
                jump = [Goto(end, stmt.line)] if rest or not is_last else []
                jumps.extend(jump)
                lower(rest, is_last)
                block[position:] = [*deliver(stmt.exprs, stmt.line), *jump, *rest]
                return
            if isinstance(stmt, Loop) and is_last and _can_break(stmt, rest):
                _break_at_returns(stmt.blocks[0], deliver)
                block[position:] = [*deliver(rest[0].exprs if rest else [], stmt.line), stmt]
                return
            if isinstance(stmt, If) and is_last and rest and not declares(block):
                open_ends = [inner for inner in stmt.blocks if falls_through(inner)]
                if len(open_ends) < 2 and not any(map(declares, open_ends)):
                    del block[position + 1 :]
                    for inner in open_ends:
                        inner += rest
            for inner in stmt.blocks:
                lower(inner, is_last and stmt is block[-1] and not isinstance(stmt, Loop))

    def deliver(values: list[Expr], line: int) -> Block:
        if not results:
            return discarding(values)
        if len(values) >= len(results):
            discarding(values)
        values = values or [facts.program.constant(None, line)]
        return [Assign([*map(clone, results)], values, (), line)]

    if results and falls_through(body):
        body = [*scoped(body), Return()]
    lower(body, True)
    return [*scoped(body), Label(end)] if jumps else body


def _can_break(loop: Stmt, rest: Block) -> bool:
    """Whether `break` can stand for the returns in a search, with the usual result set first."""
    inner: Block = [stmt for stmt in statements(loop.blocks[0]) if isinstance(stmt, Loop)]
    if not _has_return([loop]) or _has_return(inner):
        return False
    are_returns = all(isinstance(stmt, Return) for stmt in rest)
    return are_returns and all(isinstance(node, Const) for node in expressions(rest))


def _has_return(block: Block) -> bool:
    return any(isinstance(stmt, Return) for stmt in statements(block))


def _break_at_returns(block: Block, deliver: Callable[[list[Expr], int], Block]) -> None:
    for position, stmt in reversed(list(enumerate(block))):
        if isinstance(stmt, Return):
            leave = Break(line=stmt.line)
            block[position : position + 1] = [*deliver(stmt.exprs, stmt.line), leave]
        for inner in stmt.blocks:
            _break_at_returns(inner, deliver)
