"""Which values every expression may have, and so which code can run and what each call calls.

Everything starts empty and grows until nothing changes. A function has one set of values for each
parameter, whoever calls it. The results are noted on the nodes.
"""

from collections import defaultdict
from functools import reduce

from stormgen.base.game import API, CALLBACKS
from stormgen.lua.nodes import (
    Assign, Binary, Block, Call, Const, Expr, Function, GenericFor, If, Index, Invoke, Local, Logic,
    Many, Name, NoKey, NumericFor, Return, Stmt, Symbol, Table, Unary, While,
)  # fmt: skip
from stormgen.lua.queries import falls_through, is_long
from stormgen.optimize.analysis import game_calls, library
from stormgen.optimize.analysis.heap import Heap
from stormgen.optimize.analysis.operators import binary_value, unary_value
from stormgen.optimize.analysis.program import Builtin, Program
from stormgen.optimize.analysis.values import (
    ANY_FLOAT, ANY_INT, ANY_UNKNOWN, ANYTHING, BUILTINS, FALSY, FLOAT, FUNCTION, INT, LIBRARY,
    NAME_OF_BIT, NIL, NONE, OBJECTS, STRING, TABLE, TABLE_STEPS, TRUTHY, Row, bits, item,
)  # fmt: skip
from stormgen.optimize.analysis.worklist import RowSet, ValueSet, Worklist, joined


def initial_value(symbol: Symbol) -> int:
    if symbol.local:
        return 0
    is_of_the_game = symbol.name and symbol.name not in CALLBACKS
    return LIBRARY.get(symbol.name, ANY_UNKNOWN) if is_of_the_game else NIL


class Inference(Worklist):
    """`sources` gives the set that each read of a variable sees, and `sinks` the sets that each
    assignment feeds. A name that is in neither has one set for its symbol. `callbacks` gives those
    that each function may run in, where that is known."""

    def __init__(
        self, program: Program, sources: dict[Name, ValueSet], sinks: dict[Name, list[ValueSet]],
        callbacks: dict[Function, int],
    ) -> None:  # fmt: skip
        Worklist.__init__(self)
        self.constants = program.constants
        self.sources, self.sinks, self.callbacks = sources, sinks, callbacks
        self.sets: dict[Symbol, ValueSet] = {}
        self.heap = Heap(program, self)
        self.functions: dict[int, Function] = {}
        self.function_mask = 0
        self.owner: dict[Stmt, Function] = {}  # of every statement that can run
        self.calls: dict[Function, dict[Call, None]] = {}  # of every function that can
        self.results: defaultdict[Function, RowSet] = defaultdict(RowSet)
        self.varargs: defaultdict[Function, RowSet] = defaultdict(RowSet)
        self.rows: dict[Many, Row] = {}
        self.controls: dict[Stmt, Symbol] = {}  # the hidden variable of each generic `for`
        self.long_ends: set[Expr] = set()  # the last items of long constructors
        self.steps = 0  # statements evaluated and functions called, as a measure of the work
        self.enter(program.game, [NONE])
        while self.waiting:
            batch, self.waiting = self.waiting, {}
            for self.current in batch:
                self.waiting.pop(self.current, None)
                self.statement(self.current)
        for node, row in self.rows.items():
            node.single = len(row) == 2 and row[1] == NONE and not row[0] & NONE
            node.spread = node.spread and (not node.single or node in self.long_ends)

    def set_of(self, symbol: Symbol) -> ValueSet:
        if symbol not in self.sets:
            self.sets[symbol] = ValueSet(initial_value(symbol))
        return self.sets[symbol]

    def assign(self, name: Expr, value: int) -> None:
        assert isinstance(name, Name)
        name.value = value
        sets = self.sinks.get(name)
        for values in [self.set_of(name.symbol)] if sets is None else sets:
            self.put(values, value)

    def enter(self, function: Function, given: Row) -> Row:
        for position, param in enumerate(function.params):
            self.assign(param, item(given, position))
        if function.vararg:
            self.put_row(self.varargs[function], given[len(function.params) :] or given[-1:])
        if function not in self.calls:
            self.calls[function] = {}
            if falls_through(function.body):
                self.put_row(self.results[function], [NONE])
            self.reach(function.body, function)
        return self.get_row(self.results[function])

    def reach(self, block: Block, function: Function) -> None:
        if block and block[0] not in self.owner:
            outer = self.current
            for stmt in block:
                self.current = stmt
                self.owner[stmt] = function
                self.statement(stmt)
            self.current = outer

    def statement(self, stmt: Stmt) -> None:
        """Evaluate it again, and for the first time any block in it that has become reachable."""
        targets, exprs = stmt.targets, stmt.exprs
        self.steps += 1
        if isinstance(stmt, (Assign, Local)):
            row = self.row(exprs)
            for position, target in enumerate(targets):
                if isinstance(target, Index):
                    table, key = target.args
                    literal = isinstance(key, Const)
                    target.value = item(row, position)
                    self.heap.store(self.value(table), self.value(key), target.value, literal)
                else:
                    self.assign(target, item(row, position))
            return
        if isinstance(stmt, Invoke):
            self.value(exprs[0])
            return
        function = self.owner[stmt]
        if isinstance(stmt, (If, While)):
            condition = self.value(exprs[0])
            if condition & TRUTHY:
                self.reach(stmt.blocks[0], function)
            if condition & FALSY and isinstance(stmt, If):
                self.reach(stmt.blocks[1], function)
            return
        row = self.row(exprs)
        if isinstance(stmt, Return):
            self.put_row(self.results[function], row)
        elif isinstance(stmt, NumericFor):
            start, step = row[0], row[2] if len(exprs) == 3 else INT
            whole = ANY_INT if start & step & INT else 0
            self.assign(targets[0], whole | (ANY_FLOAT if (start | step) & (FLOAT | STRING) else 0))
        elif isinstance(stmt, GenericFor):
            self.iterate(stmt, row)
        if stmt.blocks:
            self.reach(stmt.blocks[0], function)

    def iterate(self, loop: GenericFor, row: Row) -> None:
        iterator = loop.step.args[0].value = item(row, 0)
        loop.step.value = state = item(row, 1)
        control = self.set_of(self.controls.setdefault(loop, Symbol("", local=True)))
        yielded = self.call(loop.step, iterator, [state, item(row, 2) | self.get(control), NONE])
        if not iterator & ~TABLE_STEPS and len(yielded) > 2:  # with a key, these give a value
            yielded = [yielded[0], yielded[1] & ~NONE, NONE]
        self.put(control, item(yielded, 0) & ~NIL)
        for position, target in enumerate(loop.targets):
            self.assign(target, item(yielded, position) if position else control.value)

    def row(self, nodes: list[Expr]) -> Row:
        row = [self.value(node) for node in nodes]
        if nodes and isinstance(last := nodes[-1], Many) and last.spread:
            row[-1:] = self.rows[last]
        else:
            row.append(NONE)
        return row

    def value(self, node: Expr) -> int:
        """What an expression may give as things stand. Notes it, and acts on the heap."""
        args = node.args
        if isinstance(node, Name):
            symbol = node.symbol
            if isinstance(symbol, Builtin):
                value = symbol.value
            else:
                values = self.sources.get(node) or self.set_of(symbol)
                values.readers[self.current] = None
                value = values.value
        elif isinstance(node, Const):
            value = node.value if node.value > 0 else self.constants.value(node.constant)
        elif isinstance(node, Binary):
            left, right = self.value(args[0]), self.value(args[1])
            if left & right & (TABLE | FUNCTION):
                self.heap.compared |= (left | right) & OBJECTS
                self.heap.tell_apart(left & right)
            if node.op == ".." and (left | right) & FLOAT:
                self.heap.shows_floats = True
            value = binary_value(node.op, left, right, self.constants)
        elif isinstance(node, Call):
            callee, given = self.value(args[0]), self.row(args[1:])
            if node.method:
                given.insert(0, args[0].args[0].value & ~FALSY)
            row = self.rows[node] = self.call(node, callee, given)
            value = item(row, 0)
        elif isinstance(node, Index):
            literal = isinstance(args[1], Const)
            value = self.heap.load(self.value(args[0]), self.value(args[1]), literal)
        elif isinstance(node, Logic):
            left = self.value(args[0])
            if node.op == "and":
                value = left & FALSY | (self.value(args[1]) if left & TRUTHY else 0)
            else:
                value = left & ~FALSY | (self.value(args[1]) if left & FALSY else 0)
        elif isinstance(node, Unary):
            operand = self.value(args[0])
            if node.op == "#" and operand & TABLE:
                self.heap.measure(operand)
            value = unary_value(node.op, operand, self.constants)
        elif isinstance(node, Table):
            value = self.table(node)
        elif isinstance(node, Function):
            bit = self.heap.bit(node)
            self.functions[bit] = node
            self.function_mask |= bit
            value = bit | FUNCTION
        else:
            assert isinstance(node, Many)
            row = self.rows[node] = self.get_row(self.varargs[self.owner[self.current]])
            value = item(row, 0)
        node.value = value
        return value

    def table(self, node: Table) -> int:
        heap = self.heap
        table = heap.new_table(node)
        site = heap.sites[table ^ TABLE]
        count = 0
        for key, field in zip(node.args[::2], node.args[1::2], strict=True):
            if isinstance(key, NoKey):
                count += 1
                key_value = key.value = self.constants.value(count)
            else:
                key_value = self.value(key)
            literal, value = isinstance(key, (Const, NoKey)), self.value(field)
            dense = isinstance(key, NoKey) and not value & NIL
            heap.store(table, key_value, value, literal, new=True, dense=dense)
            if literal and not site.is_mixed and (known := heap.key(key_value)) is not None:
                site.given.add(known)
            if isinstance(field, Many) and field.spread:
                rest = self.rows[field]
                self.long_ends.update([field] if is_long(node) else ())
                for position in range(1, len(rest) - 1):
                    key_value, value = self.constants.value(count + position), item(rest, position)
                    heap.store(table, key_value, value, dense=not value & NIL)
                if rest[-1] != NONE:
                    heap.store(table, ANY_INT, item(rest, len(rest)))
        return table

    def call(self, node: Call, callee: int, given: Row) -> Row:
        """What a call gives. Notes the script's functions that it runs, through the library too."""
        callees: dict[Function, None] = {}

        def dispatch(target: int, arguments: Row) -> Row:
            rows = []
            for bit in bits(target & (BUILTINS | self.function_mask)):
                self.steps += 1
                if not bit & BUILTINS:
                    callees[self.functions[bit]] = None
                    rows.append(self.enter(self.functions[bit], arguments))
                elif (bit, *arguments) not in made:
                    made.add((bit, *arguments))
                    name = NAME_OF_BIT[bit]
                    if name in API:
                        callbacks = self.callbacks.get(self.owner[self.current], ANYTHING)
                        rows.append(game_calls.results(name, arguments, callbacks, self.heap))
                    else:
                        rows.append(library.results(name, arguments, node, self.heap, dispatch))
            if len(rows) > 1:  # most of the library gives one of a few rows
                return reduce(joined, {tuple(row): row for row in rows}.values())
            return rows[0] if rows else [0]

        made: set[tuple[int, ...]] = set()  # table.sort may be told to call itself
        row = dispatch(callee, given)
        node.callees = tuple(callees)
        self.calls[self.owner[self.current]][node] = None
        return row
