"""One walk over a script: its expressions, the conditions they run under, and what it assigns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from stormgen.lua import nodes
from stormgen.lua.nodes import Call, Const, Expr, Function, Index, Loop, Name, Symbol
from stormgen.lua.queries import spreads, string_of

NIL = Const(None)
ANYTHING = Expr([])  # stands for a value that no expression spells out
COMPUTED_KEY = None  # stands for the name of a field whose key is worked out as the script runs

_USES = {"..": "concatenation of", "#": "the length of"}
_USES |= dict.fromkeys(("<", "<=", ">", ">="), "comparison of")


class Home(NamedTuple):
    """Where a value is first put: in a variable, or in a named field of `table`."""

    name: Symbol | bytes | None = None
    table: Expr | None = None


@dataclass(eq=False, slots=True)
class Branch:
    """Code that runs when its parent does and `condition` has the truth `wanted`.

    A function's body has no parent. With no condition and no loop, the terms are not known.
    """

    function: Function
    parent: "Branch | None" = None
    condition: Expr | None = None
    wanted: bool = True
    loop: Loop | None = None

    def loops(self) -> tuple[list[Loop], bool]:
        """The loops directly around this code, and whether they are all that it is inside."""
        loops, branch = [], self
        while branch.loop and branch.parent:
            loops.append(branch.loop)
            branch = branch.parent
        return loops, branch.parent is None


def nth(values: list[Expr], position: int) -> Expr:
    """What a list of expressions gives the variable or parameter at this position."""
    if position < len(values):
        return values[position]
    return ANYTHING if spreads(values) else NIL


def strict_operands(node: Expr) -> list[tuple[Expr, str]]:
    """The operands of an expression that Lua refuses to be nil, each with what is done to it."""
    if isinstance(node, Index):
        return [(node.args[0], "indexing of")]
    if isinstance(node, Call):
        return [(node.args[0], "a call of")]
    if isinstance(node, nodes.Binary | nodes.Unary) and node.op not in ("==", "~=", "not"):
        return [(operand, _USES.get(node.op, "arithmetic on")) for operand in node.args]
    return []


class ScriptIndex:
    """The facts about a chunk that need no reasoning."""

    def __init__(self, chunk: Function) -> None:
        self.chunk = chunk
        self.branches: list[Branch] = []  # parents first
        self.branch_of: dict[Expr, Branch] = {}  # of every expression that is evaluated
        self.written: list[Index] = []  # the fields that are assigned, which are not evaluated
        self.stores: dict[Symbol, list[Expr]] = {}
        self.initialized: set[Symbol] = set()  # assigned when declared, or as the script starts
        self.fields: dict[bytes | None, list[tuple[Expr, Expr]]] = {}  # name: (table, value)
        self.named_keys: list[tuple[Expr, Expr]] = []  # of constructors, each with its value
        self._homes: dict[Expr, Home] = {}  # of each value that is assigned
        self.reads: dict[Symbol, int] = {}
        self.calls: dict[Symbol, list[Call]] = {}  # those that name the variable itself
        self.parameters: dict[Symbol, tuple[Function, int]] = {}  # with the position
        self.returns: dict[Function, list[nodes.Return]] = {}
        self.left_early: set[Loop] = set()
        self._jumps = 0
        self._function(chunk)

    def home_of(self, value: Expr) -> Home:
        return self._homes.get(value, Home())

    def _function(self, function: Function) -> None:
        self.returns[function] = []
        for position, parameter in enumerate(function.params):
            self.parameters[parameter.symbol] = function, position
        jumps = self._jumps
        self.branches.append(Branch(function))
        self._block(function.body, self.branches[-1])
        self._jumps = jumps

    def _within(self, parent: Branch, **terms: Any) -> Branch:
        self.branches.append(Branch(parent.function, parent, **terms))
        return self.branches[-1]

    def _block(self, block: nodes.Block, entry: Branch) -> None:
        branch = entry
        for stmt in block:
            jumps = self._jumps
            self._statement(stmt, branch)
            if isinstance(stmt, nodes.Label):
                branch = self._within(entry)
            elif self._jumps != jumps:
                branch = self._after_jump(stmt, branch)

    def _after_jump(self, stmt: nodes.Stmt, branch: Branch) -> Branch:
        """The terms on which the code runs that follows a statement with a jump in it."""
        if isinstance(stmt, nodes.If):
            for wanted, block in zip((False, True), stmt.blocks, strict=True):
                if block and isinstance(block[-1], nodes.Return | nodes.Break | nodes.Goto):
                    return self._within(branch, condition=stmt.exprs[0], wanted=wanted)
        return self._within(branch)

    def _statement(self, stmt: nodes.Stmt, branch: Branch) -> None:
        for expr in stmt.exprs:
            self._expression(expr, branch)
        if isinstance(stmt, nodes.Assign | nodes.Local):
            for position, target in enumerate(stmt.targets):
                self._store(
                    target, nth(stmt.exprs, position), isinstance(stmt, nodes.Local), branch
                )
        elif isinstance(stmt, nodes.If):
            for wanted, block in zip((True, False), stmt.blocks, strict=True):
                if block:
                    self._block(block, self._within(branch, condition=stmt.exprs[0], wanted=wanted))
        elif isinstance(stmt, Loop):
            self._loop(stmt, branch)
        elif isinstance(stmt, nodes.Do):
            self._block(stmt.blocks[0], branch)
        elif isinstance(stmt, nodes.Return | nodes.Break | nodes.Goto):
            self._jumps += 1
            if isinstance(stmt, nodes.Return):
                self.returns[branch.function].append(stmt)

    def _loop(self, loop: Loop, branch: Branch) -> None:
        for variable in loop.targets:
            self._store(variable, ANYTHING, True, branch)
        jumps = self._jumps
        if isinstance(loop, nodes.While):
            branch = self._within(branch, condition=loop.exprs[0])
        elif not isinstance(loop, nodes.Repeat):
            branch = self._within(branch, loop=loop)
        self._block(loop.blocks[0], branch)
        if self._jumps != jumps:
            self.left_early.add(loop)

    def _store(self, target: Expr, value: Expr, declares: bool, branch: Branch) -> None:
        if isinstance(target, Name):
            symbol = target.symbol
            self.stores.setdefault(symbol, []).append(value)
            self._homes[value] = Home(symbol)
            if declares or branch is self.branches[0]:
                self.initialized.add(symbol)
        elif isinstance(target, Index):
            self.written.append(target)
            self._expression(target.args[0], branch)
            self._field(target.args[0], target.args[1], value, branch)

    def _field(self, table: Expr, key: Expr, value: Expr, branch: Branch) -> None:
        if name := string_of(key):
            self.fields.setdefault(name, []).append((table, value))
            self._homes[value] = Home(name, table)
        elif not isinstance(key, nodes.NoKey | Const):
            self._expression(key, branch)
            self.fields.setdefault(COMPUTED_KEY, []).append((table, value))

    def _expression(self, node: Expr, branch: Branch) -> None:
        self.branch_of[node] = branch
        if isinstance(node, Name):
            self.reads[node.symbol] = self.reads.get(node.symbol, 0) + 1
        elif isinstance(node, Function):
            self._function(node)
        elif isinstance(node, nodes.Logic):
            left, right = node.args
            self._expression(left, branch)
            self._expression(right, self._within(branch, condition=left, wanted=node.op == "and"))
        elif isinstance(node, nodes.Table):
            for key, value in zip(node.args[::2], node.args[1::2], strict=True):
                self._field(node, key, value, branch)
                if string_of(key):
                    self.named_keys.append((key, value))
                self._expression(value, branch)
        else:
            if isinstance(node, Call) and isinstance(node.args[0], Name):
                self.calls.setdefault(node.args[0].symbol, []).append(node)
            for operand in node.args:
                self._expression(operand, branch)
