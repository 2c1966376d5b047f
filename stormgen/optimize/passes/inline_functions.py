"""Put a function's body where it is called, if that is once, or if the copies are shorter.

Safe for a function that is not recursive, is only ever called through one variable, and mentions
no local that is out of scope at the call. Statements go before the statement that holds the call,
so the call must be certain to be made, and must not conflict with what is evaluated before it.
"""

from collections import Counter, defaultdict

from stormgen.lua.nodes import (
    Block, Call, Expr, Function, Invoke, Logic, Name, Repeat, Return, Stmt, Symbol, Table,
    While,
)  # fmt: skip
from stormgen.lua.queries import assigned, falls_through, free_locals, is_long, spreads, symbols_of
from stormgen.lua.walk import expressions, statements, subexpressions
from stormgen.optimize.analysis.values import ANYTHING, count_of, item
from stormgen.optimize.emit.pricing import FUNCTION_COST, block_size, size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.expansion import as_expression, binding, copy_of, without_returns
from stormgen.optimize.rewrite.tree import Census, as_items, noted, scoped

_LONGEST = 400  # statements; the limits keep the work linear, and the result within Lua's nesting
_DEEPEST = 60
_LARGEST_COPY = 150  # nodes
_DOUBT = 400  # characters: the copies may do without tables, and be joined again in other ways
_RETURN_SAVES = len("return") - len("n=")


def inline_functions(facts: Facts) -> Changes:
    return Changes(_Inliner(facts).run())


def _height(block: Block) -> int:
    return 1 + max([_height(inner) for stmt in block for inner in stmt.blocks], default=0)


class _Inliner:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.changed = False
        self.chosen: dict[Call, Function] = {}
        self.moved: set[Function] = set()  # those with one call, which need no copy
        self.caller = facts.program.chunk

    def run(self) -> bool:
        facts = self.facts
        census = Census(facts.functions)
        sites: defaultdict[Function, list[tuple[Call, Function]]] = defaultdict(list)
        for caller in facts.functions:
            for node in expressions(caller.body):
                if isinstance(node, Call) and len(node.callees) == 1:
                    sites[node.callees[0]].append((node, caller))
        callers: set[Function] = set()
        for function in facts.functions:
            if function in callers:
                self.caller = function
                self.expand(function.body, 0)
            calls = [call for call, _ in sites[function]]
            is_direct = calls and self.is_direct(function, sites[function], census)
            if is_direct and self.pays(function, calls):
                self.chosen.update(dict.fromkeys(calls, function))
                callers.update(caller for _, caller in sites[function])
                if len(calls) == 1:
                    self.moved.add(function)
        return self.changed

    def is_direct(
        self, function: Function, sites: list[tuple[Call, Function]], census: Census
    ) -> bool:
        """Whether these are all its calls, each surely of it, and its body is valid at each."""
        if function in self.facts.calls.recursive:
            return False
        if any(function.vararg and spreads(call.args) for call, _ in sites):
            return False
        for node in expressions(function.body) if function.vararg else ():
            if any(self.must_spread(node, len(call.args)) for call, _ in sites):
                return False
        callees = [call.args[0] for call, _ in sites]
        if callees == [function]:
            return True
        symbols = {each.symbol if isinstance(each, Name) else None for each in callees}
        symbol = symbols.pop()
        if symbols or not symbol or symbol.name or symbol in self.facts.variables.unset:
            return False
        makers = census.writes.get(symbol, [])
        if len(makers) != 1 or not assigned(makers[0]) or makers[0].exprs[0] is not function:
            return False
        if census.reads[symbol] != len(sites) or symbol.local:
            return False
        free = free_locals(function) if self.facts.variables.shared else set()
        if free and symbol in self.facts.variables.latched:
            return False  # they may be those of an earlier call
        return all(free <= {param.symbol for param in caller.params} for _, caller in sites)

    def must_spread(self, table: Expr | None, values: int) -> bool:
        """Whether a constructor's last item has to go on spreading its values: see `is_long`."""
        if not (isinstance(table, Table) and spreads(table.args) and is_long(table, values)):
            return False
        return self.facts.heap.shows_layout(table.value)

    def pays(self, function: Function, calls: list[Call]) -> bool:
        if len(calls) == 1:
            return len(statements(function.body)) <= _LONGEST
        nodes = expressions(function.body)
        if len(nodes) > _LARGEST_COPY or any(isinstance(node, Function) for node in nodes):
            return False
        reads = Counter(symbols_of(nodes))
        body, params = function.body, function.params
        whole = block_size(body)
        returns = sum(isinstance(stmt, Return) and bool(stmt.exprs) for stmt in statements(body))
        each_time = (
            size(body[0].exprs[0]) + 1 if _is_formula(function) else whole - _RETURN_SAVES * returns
        )
        added = 0
        for call in calls:
            added += each_time - size(call)
            for param, given in zip(params, call.args[1:], strict=False):
                length = size(given)
                added += min(reads[param.symbol] * (length - 1), length + len("n= "))
        gain = FUNCTION_COST + whole + max(2 * len(params) - 1, 0) - added
        if gain > 0 and not function.vararg:  # whose other arguments have not been counted
            return True
        return self.facts.wants("copy function", function, min(gain, 0), _DOUBT)

    def expand(self, block: Block, depth: int) -> None:
        result: Block = []
        for stmt in block:
            for inner in stmt.blocks:
                self.expand(inner, depth + 1)
            result += self.statement(stmt, depth)
        block[:] = result

    def statement(self, stmt: Stmt, depth: int) -> Block:
        """The statement, after whatever is hoisted out of it."""
        if self.chosen.keys().isdisjoint(subexpressions(stmt.targets + stmt.exprs)):
            return [stmt]
        self.stmt, self.depth = stmt, depth
        self.hoisted: Block = []
        self.is_replaced = False
        is_recursive = self.caller in self.facts.calls.recursive
        certain = not (isinstance(stmt, (While, Repeat)) or is_recursive)
        before = 0
        for target in stmt.targets:
            before = self.operands(target.args, target, before, certain)
        self.operands(stmt.exprs, None, before, certain)
        return self.hoisted if self.is_replaced else [*self.hoisted, stmt]

    def operands(self, nodes: list[Expr], parent: Expr | None, before: int, certain: bool) -> int:
        """Expand the calls among these, and give the effect of all that stays to be evaluated."""
        effects = self.facts.effects
        for position, node in enumerate(list(nodes)):
            if position and isinstance(parent, Logic):
                certain = False
            after = self.operands(node.args, node, before, certain) | effects.own(node)
            if isinstance(node, Call) and node in self.chosen and not self.stays(node, parent):
                if certain and not effects.conflict(before, effects.of(node)):
                    results = self.hoist(node, parent)
                    if results is not None:
                        if isinstance(parent, Table) and node.spread:
                            nodes[-2:] = as_items(results)
                        else:
                            nodes[position : position + 1] = results
                        continue
                function = self.chosen[node]
                if _is_formula(function) and not (parent is None and isinstance(self.stmt, Invoke)):
                    formula = as_expression(copy_of(function, self.facts), node, self.facts)
                    nodes[position] = formula or node
                    self.changed |= bool(formula)
            before = after
        return before

    def stays(self, call: Call, parent: Expr | None) -> bool:
        return call.spread and self.must_spread(parent, len(self.facts.rows.get(call, ())))

    def hoist(self, call: Call, parent: Expr | None) -> list[Name] | None:
        """Add the call's work to `hoisted`, and give the names that then hold its results."""
        facts, stmt, function = self.facts, self.stmt, self.chosen[call]
        row = facts.rows.get(call, [ANYTHING])
        is_whole = stmt.exprs == [call]
        is_tail = is_whole and isinstance(stmt, Return) and (call.spread or call.single)
        count: int | None = 1
        if is_tail or (is_whole and isinstance(stmt, Invoke)):
            count = 0
        elif call.spread and parent is None and stmt.targets and not stmt.blocks:
            count = len(stmt.targets) - len(stmt.exprs) + 1
        elif call.spread:
            count = count_of(row) or None
        if count is None or self.depth + _height(function.body) > _DEEPEST:
            return None
        taken = function if function in self.moved else copy_of(function, facts)
        results = [noted(Name(Symbol(""), call.line), item(row, each)) for each in range(count)]
        start, body = binding(taken, call, facts), taken.body
        taken.params, taken.body, taken.vararg = [], [], False
        if not is_tail:
            body = without_returns(body, results, facts)
        elif falls_through(body):
            body = [*scoped(body), Return()]
        self.hoisted += scoped(start + body)
        self.is_replaced = count == 0
        self.changed = True
        return results


def _is_formula(function: Function) -> bool:
    body = function.body
    if len(body) != 1 or not isinstance(body[0], Return) or len(body[0].exprs) != 1:
        return False
    return not any(isinstance(node, Function) for node in expressions(body))
