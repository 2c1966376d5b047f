"""One analysis of the whole program, which is what a pass is given."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property

from stormgen.lua.nodes import Block, Expr, Function, Local, Stmt, Symbol
from stormgen.lua.queries import free_locals, run_once, symbols_of
from stormgen.lua.walk import blocks_of, expressions, rewrite, statements
from stormgen.optimize.analysis.calls import CallGraph
from stormgen.optimize.analysis.effects import Effects
from stormgen.optimize.analysis.heat import heat
from stormgen.optimize.analysis.inference import Inference
from stormgen.optimize.analysis.late_reads import mark_late_reads
from stormgen.optimize.analysis.program import Program
from stormgen.optimize.analysis.values import BIT, ENVIRONMENT, FLOAT, LIBRARY_NAME
from stormgen.optimize.analysis.variables import Variables


class Facts:
    """The flow of variables needs a call graph, which needs their values. So the first analysis
    gives each variable one set of values, and each later one starts from the calls noted before.

    Code that cannot run is deleted on the way, so that no node is left without notes.
    """

    def __init__(self, program: Program, first: bool = False) -> None:
        self.program = program
        self.wants = program.choices.wants
        if first:
            inference = Inference(program, {}, {}, {})
        else:
            self.variables = variables = Variables(program)
            inference = Inference(program, variables.sources, variables.sinks, variables.callbacks)
        self.heap = inference.heap
        self.calls = CallGraph(program, inference.calls)
        self.functions = self.calls.order  # those that can run, callees first
        self.rows, self.steps = inference.rows, inference.steps
        # Lua 5.3 reuses a closure that captures the same variables as the last one made. So where
        # the script can tell, what each closure captures has to stay exactly as it is.
        self.compares_closures = first and any(
            bit & self.heap.told_apart and _captures_anew(function, program.chunk)
            for bit, function in inference.functions.items()
        )
        if not self.compares_closures:
            self._prune(inference)
        if first or program.read_late:
            program.read_late = mark_late_reads(program.chunk, first)

    def _prune(self, inference: Inference) -> None:
        for function in inference.functions.values():
            if function not in inference.calls:
                function.params, function.body, function.vararg = [], [], False
        for stmt in self.statements():
            for block in stmt.blocks:
                if block and block[0] not in inference.owner:
                    block.clear()

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.heap, self.calls, self.variables.private)

    @cached_property
    def heat(self) -> Counter[Symbol]:
        return heat(self.program, self.functions)

    def blocks(self) -> list[Block]:
        """Every block that can run, inner ones first."""
        return [block for function in self.functions for block in blocks_of(function)]

    def statements(self) -> list[Stmt]:
        return [stmt for function in self.functions for stmt in statements(function.body)]

    def expressions(self) -> list[Expr]:
        return [node for function in self.functions for node in expressions(function.body)]

    def rewrite(self, change: Callable[[Expr], Expr | None]) -> bool:
        return sum(rewrite(function.body, change) for function in self.functions) > 0

    def replace(self, replacements: Mapping[Expr, Expr]) -> bool:
        return bool(replacements) and self.rewrite(replacements.get)

    def once(self, function: Function) -> set[Stmt]:
        """The function's statements that run at most once in the script's life."""
        return run_once(function.body) if function is self.program.chunk else set()

    def can_swap(self, op: str, left: Expr, right: Expr) -> bool:
        """Whether the operands of a symmetrical operator can change places.

        Of two NaNs, `+` and `*` give one by its place, and text shows its sign.
        """
        known, effects = self.program.constants.known, self.effects
        may_be_nan = all(each.value & FLOAT and each.value not in known for each in (left, right))
        if op in ("+", "*") and may_be_nan and self.heap.shows_floats:
            return False
        return not effects.conflict(effects.of(left), effects.of(right))

    def intact(self, name: str) -> bool:
        """Whether a library table or member is always there under its own name."""
        library, _, member = name.partition(".")
        if name == ENVIRONMENT:
            return True
        if self.heap.sites[BIT[ENVIRONMENT]].is_written(library.encode()):
            return False
        if library in self.variables.assigned or " " in name:
            return False
        return not (member and self.heap.sites[BIT[library]].is_written(member.encode()))

    def library_name(self, value: int) -> str | None:
        """The name of the one library table or function that the value is, if it is intact."""
        name = LIBRARY_NAME.get(value)
        return name if name and self.intact(name) else None


def _captures_anew(function: Function, chunk: Function) -> bool:
    """Whether it mentions an outer local that is declared more than once in the script's life."""
    declared = [each for s in run_once(chunk.body) if isinstance(s, Local) for each in s.targets]
    return bool(free_locals(function).difference(symbols_of(declared)))
