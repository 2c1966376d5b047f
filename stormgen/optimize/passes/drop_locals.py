"""Make locals static, so that they need no `local` and can move anywhere.

Safe where one variable can serve every run of the declaration: no recursive call is made in its
scope, and no closure that mentions it outlives the scope. A local that Lua reads late also stays:
in `a[f()]`, a local or upvalue `a` is read after `f` has run, and a global before.
"""

from stormgen.lua.nodes import (
    Assign, Block, Call, Do, Expr, Function, GenericFor, Label, Local, Name, Repeat, Symbol,
)  # fmt: skip
from stormgen.lua.queries import own_locals, symbols_of
from stormgen.lua.walk import blocks_of, expressions, statements
from stormgen.optimize.passes import Changes, Facts


def drop_locals(facts: Facts) -> Changes:
    declaring = [
        function
        for function in facts.functions
        if any(isinstance(stmt, (Local, Do)) for stmt in statements(function.body))
    ]
    if not declaring:
        return Changes(tree=False)
    closures = _Closures(facts.program.chunk)
    changed = False
    for function in declaring:
        once = facts.once(function)
        recursive = function in facts.calls.recursive
        repeats = {id(s.blocks[0]): s for s in statements(function.body) if isinstance(s, Repeat)}
        for block in blocks_of(function):
            tail = repeats.get(id(block))
            recurses = recursive and bool(tail and _recurses([tail], facts))
            kept: Block = []
            for stmt in reversed(block):
                symbols = symbols_of(stmt.targets)
                new = [stmt]
                if isinstance(stmt, Do) and _is_needless(stmt, block, has_until=bool(tail)):
                    new = stmt.blocks[0][::-1]
                elif (
                    isinstance(stmt, Local)
                    and len(symbols) <= facts.program.room
                    and not recurses
                    and facts.program.read_late.isdisjoint(symbols)
                    and (stmt in once or closures.escaping.isdisjoint(symbols))
                ):
                    facts.program.room -= len(symbols)
                    for symbol in symbols:
                        symbol.local = False
                    values = stmt.exprs or [facts.program.constant(None, stmt.line)]
                    new = [Assign(stmt.targets, values, (), stmt.line)]
                changed |= new != [stmt]
                recurses = recursive and (recurses or _recurses([stmt], facts))
                kept += new
            block[:] = reversed(kept)
    return Changes(changed)


def _is_needless(do: Do, block: Block, has_until: bool) -> bool:
    """Whether the locals in `do ... end` would have the same scope without it."""
    is_last = do is block[-1] and not has_until and not any(isinstance(s, Label) for s in block)
    return is_last or not any(isinstance(stmt, Local) for stmt in do.blocks[0])


def _recurses(block: Block, facts: Facts) -> bool:
    """Any call may lead back, unless to a function that is not in a cycle at all."""
    steps: list[Expr] = [each.step for each in statements(block) if isinstance(each, GenericFor)]
    return any(
        not facts.calls.recursive.isdisjoint(node.callees)
        for node in expressions(block) + steps
        if isinstance(node, Call)
    )


class _Closures:
    def __init__(self, chunk: Function) -> None:
        self.escaping: set[Symbol] = set()  # locals that a closure may hold past their scope
        self._free: dict[Function, set[Symbol]] = {}
        self._passed: set[Symbol] = set()  # locals that are read other than to be called
        self._holders: dict[Function, Symbol | None] = {}  # None where it is called on the spot
        self._survey(chunk)
        waiting = dict(self._free)
        while gone := [each for each in waiting if self._escapes(each)]:
            for function in gone:
                self.escaping |= waiting.pop(function)

    def _escapes(self, function: Function) -> bool:
        holder = self._holders.get(function, Symbol(""))
        return holder is not None and (
            not holder.local or holder in self._passed or holder in self.escaping
        )

    def _survey(self, function: Function) -> set[Symbol]:
        """Note how it and the functions in it use locals, and give the outer ones they mention."""
        exempt = set[Expr]()
        for stmt in statements(function.body):
            symbols = symbols_of(stmt.targets)
            exempt.update(stmt.targets)
            if isinstance(stmt, Local):
                for symbol, value in zip(symbols, stmt.exprs, strict=False):
                    if isinstance(value, Function):
                        self._holders[value] = symbol
        mentioned = set()
        for node in expressions(function.body):
            if isinstance(node, Call):
                exempt.add(node.args[0])
            elif isinstance(node, Function):
                mentioned |= self._survey(node)
                if node in exempt:
                    self._holders[node] = None
            elif isinstance(node, Name) and node.symbol.local:
                mentioned.add(node.symbol)
                if node not in exempt:
                    self._passed.add(node.symbol)
        self._free[function] = mentioned.difference(own_locals(function))
        return self._free[function]
