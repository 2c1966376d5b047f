"""A function's control-flow graph. Each basic block is a list of its reads, writes and calls."""

from enum import Enum, auto

from stormgen.lua.nodes import (
    Assign, Block, Break, Call, Const, Expr, Function, GenericFor, Goto, If, Label, Local, Logic,
    Loop, Name, Repeat, Return, Stmt, Symbol, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import symbols_of
from stormgen.optimize.analysis.program import Builtin, Program
from stormgen.optimize.analysis.values import BUILTINS, FALSY


class Action(Enum):
    READ = auto()
    WRITE = auto()
    CALL = auto()
    MAYBE_CALL = auto()  # such as one on the right of `and`
    KNOWN_TRUE = auto()  # a test has just shown that the variable is true


READ, WRITE, CALL, MAYBE_CALL, KNOWN_TRUE = Action
Event = tuple[Action, Name | Call]


class BasicBlock:
    __slots__ = ("events", "number", "successors")

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.successors: list[BasicBlock] = []
        self.number = 0


class Graph:
    """`blocks` are in source order: the first is the entry, and the last the exit."""

    def __init__(self, function: Function) -> None:
        self.blocks: list[BasicBlock] = []
        self.reads: list[Name] = []
        self.writes: list[Name] = []
        self.declared: list[Symbol] = []
        self.calls: list[Call] = []  # of the script's own functions
        self.flags: set[Symbol] = set()  # the statics of its KNOWN_TRUE events
        self._labels: dict[Symbol, BasicBlock] = {}
        self._exit = self._after_loop = self._current = BasicBlock()
        self._begin(BasicBlock())
        self._declare([*function.params])
        self._statements(function.body)
        self._go_on(self._exit)

    def _begin(self, block: BasicBlock) -> None:
        block.number = len(self.blocks)
        self.blocks.append(block)
        self._current = block

    def _go_on(self, block: BasicBlock) -> BasicBlock:
        self._current.successors.append(block)
        self._begin(block)
        return block

    def _jump(self, block: BasicBlock) -> None:
        self._current.successors.append(block)
        self._begin(BasicBlock())

    def _write(self, targets: list[Expr]) -> None:
        for target in reversed(targets):  # as Lua does, so that `a, a = 1, 2` leaves 1
            if isinstance(target, Name):
                self._current.events.append((WRITE, target))
                self.writes.append(target)

    def _declare(self, targets: list[Expr]) -> None:
        self.declared += symbols_of(targets)
        self._write(targets)

    def _evaluate(self, nodes: list[Expr], call: Action = CALL) -> None:
        for node in nodes:
            if isinstance(node, Name):
                if not isinstance(node.symbol, Builtin):
                    self._current.events.append((READ, node))
                    self.reads.append(node)
            elif not node.args:
                continue
            elif isinstance(node, Logic):
                self._evaluate(node.args[:1], call)
                self._evaluate(node.args[1:], MAYBE_CALL)
            else:
                self._evaluate(node.args, call)
                if isinstance(node, Call) and node.callees:
                    self._call(node, call)

    def _call(self, node: Call, kind: Action) -> None:
        self.calls.append(node)
        if node.args[0].value & BUILTINS:  # table.sort and string.gsub call back again and again
            again = self._go_on(BasicBlock())
            again.events.append((MAYBE_CALL, node))
            again.successors.append(again)
            self._go_on(BasicBlock())
        else:
            self._current.events.append((kind, node))

    def _statements(self, block: Block) -> None:
        for stmt in block:
            if isinstance(stmt, Assign):
                for target in stmt.targets:
                    self._evaluate(target.args)
                self._evaluate(stmt.exprs)
                self._write(stmt.targets)
            elif isinstance(stmt, If):
                self._evaluate(stmt.exprs)
                fork, after = self._current, BasicBlock()
                self._go_on(BasicBlock()).events += self._tested(stmt.exprs[0], True)
                self._statements(stmt.blocks[0])
                self._current.successors.append(after)
                self._current = fork
                if (tested := self._tested(stmt.exprs[0], False)) or stmt.blocks[1]:
                    self._go_on(BasicBlock()).events += tested
                    self._statements(stmt.blocks[1])
                self._go_on(after)
            elif isinstance(stmt, Loop):
                self._loop(stmt)
            else:
                self._evaluate(stmt.exprs)
                self._simple(stmt)

    def _tested(self, test: Expr, outcome: bool) -> list[Event]:
        """The statics that were true when read, if the test came out this way."""
        if isinstance(test, Name) and outcome and not test.symbol.local:
            self.flags.add(test.symbol)
            return [(KNOWN_TRUE, test)]
        if isinstance(test, Unary) and test.op == "not":
            return self._tested(test.args[0], not outcome)
        if isinstance(test, Logic) and outcome == (test.op == "and"):
            return self._tested(test.args[0], outcome) + self._tested(test.args[1], outcome)
        return []

    def _simple(self, stmt: Stmt) -> None:
        if isinstance(stmt, Local):
            self._declare(stmt.targets)
        elif isinstance(stmt, Return):
            self._jump(self._exit)
        elif isinstance(stmt, Break):
            self._jump(self._after_loop)
        elif isinstance(stmt, Goto):
            self._jump(self._labels.setdefault(stmt.label, BasicBlock()))
        elif isinstance(stmt, Label):
            self._go_on(self._labels.setdefault(stmt.label, BasicBlock()))
        elif stmt.blocks:
            self._statements(stmt.blocks[0])

    def _loop(self, loop: Loop) -> None:
        outer, after = self._after_loop, BasicBlock()
        self._after_loop = after
        if not isinstance(loop, (While, Repeat)):
            self._evaluate(loop.exprs)
        head = self._go_on(BasicBlock())
        if isinstance(loop, Repeat):
            self._statements(loop.blocks[0])
            self._evaluate(loop.exprs)
            self._current.successors.append(after)
        else:
            if isinstance(loop, While):
                self._evaluate(loop.exprs)
            elif isinstance(loop, GenericFor):
                self._evaluate([loop.step])
            first = loop.exprs[0]
            if not (isinstance(loop, While) and isinstance(first, Const)) or first.value & FALSY:
                self._current.successors.append(after)
            self._go_on(BasicBlock())
            self._declare(loop.targets)
            self._statements(loop.blocks[0])
        self._current.successors.append(head)
        self._begin(after)
        self._after_loop = outer


def graphs_of(program: Program) -> dict[Function, Graph]:
    """The graphs of the game and of every function that it may reach, by the calls' notes."""
    graphs = {program.game: Graph(program.game)}
    found = list(graphs.values())
    for graph in found:
        for call in graph.calls:
            for callee in call.callees:
                if callee not in graphs:
                    graphs[callee] = Graph(callee)
                    found.append(graphs[callee])
    return graphs
