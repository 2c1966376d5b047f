"""Compute a repeated expression once, into a variable, where that is shorter.

This is inlining a value in reverse, and safe in just the same cases: `sinking.py` decides.
"""

from collections import defaultdict
from heapq import heapify, heappop, heappush

from stormgen.lua.nodes import Binary, Block, Call, Expr, Function, If, Invoke, Name, Stmt, Symbol
from stormgen.lua.queries import spreads
from stormgen.lua.walk import subexpressions
from stormgen.optimize.emit.pricing import size
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.sinking import Sinker, Slot
from stormgen.optimize.rewrite.tree import Census, assign, head, merge_expression_notes, read, same

_DOUBT = 2  # characters
_WINDOW = 40  # occurrences tried together


def share_subexpressions(facts: Facts) -> Changes:
    plain = [each for each in facts.functions if each not in facts.calls.recursive]
    # What is known of these holds behind a flag's test, and perhaps not before it.
    latched = sum(map(facts.effects.variable, facts.variables.latched))
    census = Census(facts.functions)
    changed = any([_Sharer(function, facts, census, latched).run() for function in plain])  # noqa: C419
    return Changes(changed, facts=changed)


class _Sharer:
    def __init__(self, function: Function, facts: Facts, census: Census, latched: int) -> None:
        self.census = census
        self.latched, self.wants = latched, facts.wants
        self.effects = facts.effects
        self.sinker = Sinker(facts.effects)
        self.numbers: dict[object, int] = {}
        self.groups: defaultdict[int, list[Expr]] = defaultdict(list)  # each in running order
        self.slots: dict[Expr, Slot] = {}
        self.owners: dict[Expr, Stmt] = {}
        self.places: dict[Stmt, tuple[Block, Stmt | None]] = {}
        self.survey(function.body, None)

    def survey(self, block: Block, parent: Stmt | None) -> None:
        for stmt in block:
            self.places[stmt] = block, parent
            for target in stmt.targets:
                self.number(target.args, target, stmt)
            if isinstance(stmt, Invoke):
                self.number(stmt.exprs[0].args, stmt.exprs[0], stmt)
            else:
                self.number(stmt.exprs, None, stmt)
            for inner in stmt.blocks:
                self.survey(inner, stmt)

    def number(self, nodes: list[Expr], parent: Expr | None, stmt: Stmt) -> list[int]:
        """Give equal expressions equal numbers."""
        numbers = []
        for position, node in enumerate(nodes):
            if not node.args:
                numbers.append(self.numbers.setdefault(head(node), len(self.numbers)))
                continue
            operands = self.number(node.args, node, stmt)
            numbers.append(self.numbers.setdefault((head(node), *operands), len(self.numbers)))
            is_lookup = isinstance(parent, Call) and parent.method and not position
            if not is_lookup and not spreads([node]):
                self.groups[numbers[-1]].append(node)
                self.slots[node], self.owners[node] = Slot(nodes, position, parent), stmt
        return numbers

    def gain(self, nodes: list[Expr]) -> int:
        length = size(nodes[0])
        saved = sum(length - 1 + self.slots[node].parentheses(node) for node in nodes)
        saved += self.census.alias_cost(nodes[0], len(nodes))
        last = nodes[0].args[-1]
        return saved - length - 2 - (isinstance(nodes[0], Binary) and isinstance(last, Name))

    def run(self) -> bool:
        queue = []
        for number, nodes in self.groups.items():
            if len(nodes) > 1 and (gain := self.gain(nodes)) >= 0:
                queue.append((-gain, number))
        heapify(queue)
        changed = False
        while queue:
            expected, number = heappop(queue)
            nodes = [node for node in self.groups[number] if node in self.slots]
            gain = self.gain(nodes) if len(nodes) > 1 else -1
            if 0 <= gain < -expected:
                heappush(queue, (-gain, number))
            elif gain >= 0:
                nodes = [each for each in nodes if self.effects.repeatable(self.effects.of(each))]
                while len(nodes) > 1:
                    # Their own operands may since have been shared, and not all alike.
                    alike = [node for node in nodes[:_WINDOW] if same(node, nodes[0])]
                    taken = self.share(alike) if len(alike) > 1 else []
                    changed |= bool(taken)
                    nodes = [node for node in nodes[1:] if node not in taken]
        return changed

    def path(self, node: Expr) -> list[Stmt]:
        """The statements around a node, outermost first."""
        path = [self.owners[node]]
        while parent := self.places[path[-1]][1]:
            path.append(parent)
        return path[::-1]

    def share(self, nodes: list[Expr]) -> list[Expr]:
        """Share the first with as many as can be, from the best place, and give those."""
        symbol, value = Symbol(""), nodes[0]
        bit = self.effects.variable(symbol)
        stand_ins: dict[Expr, Expr] = {}
        for node in nodes:
            holder, position, _ = self.slots[node]
            holder[position] = read(symbol, node)
            stand_ins[holder[position]] = node
            for stmt in self.path(node):
                self.sinker.note(stmt, bit | self.effects.of(node))
        taken: list[Expr] = []
        anchor = self.owners[value]
        for stmt in reversed(self.path(value)):
            block = self.places[stmt][0]
            slots = self.sinker.reach(
                block, block.index(stmt), symbol, value, len(nodes), True, self.latched
            )
            found = [stand_ins[slot.nodes[slot.position]] for slot in slots]
            if value not in found:
                break
            if len(found) > len(taken):
                taken, anchor = found, stmt
            if len(found) == len(nodes):
                break
        cost = len(" end") * self.breaks_chain(anchor)
        if len(taken) < 2 or not self.wants("share", value, self.gain(taken) - cost, _DOUBT):
            taken = []
        for node in nodes:
            if node not in taken:
                holder, position, _ = self.slots[node]
                holder[position] = node
        if taken:
            self.define(symbol, taken, anchor)
        return taken

    def breaks_chain(self, anchor: Stmt) -> bool:
        """Whether a statement before this one would turn an `elseif` into `else` and `if`."""
        block, parent = self.places[anchor]
        is_else = isinstance(parent, If) and block is parent.blocks[1]
        return is_else and len(block) == 1 and isinstance(anchor, If)

    def define(self, symbol: Symbol, taken: list[Expr], anchor: Stmt) -> None:
        value = taken[0]
        stmt = assign(symbol, value)
        block, _ = self.places[stmt] = self.places[anchor]
        block.insert(block.index(anchor), stmt)
        for other in taken[1:]:
            merge_expression_notes([value], [other])
            for node in subexpressions([other]):
                self.slots.pop(node, None)
        del self.slots[value]
        self.owners.update(dict.fromkeys(subexpressions([value]), stmt))
