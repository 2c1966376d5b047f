"""The literal keys of a program's tables, grouped by the tables that they may reach."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from stormgen.lua.nodes import Call, Const, Expr, Index, NoKey, Table
from stormgen.lua.queries import spreads
from stormgen.optimize.analysis.facts import Facts
from stormgen.optimize.analysis.heap import Key
from stormgen.optimize.rewrite.tree import noted

_MOST_ITEMS = 9  # past which an index takes two digits
_NEVER = 1000  # a cost that nothing makes up for: a method's key has to be a name


class Use(NamedTuple):
    """A key in an index or a constructor."""

    node: Expr
    position: int  # among the node's operands
    key: Key
    sites: int
    is_method: bool


def uses_of_keys(facts: Facts) -> list[Use]:
    heap, uses, lookups = facts.heap, [], set()
    for node in facts.expressions():
        if isinstance(node, Call) and node.method:
            lookups.add(node.args[0])
        elif isinstance(node, (Index, Table)):
            is_index = isinstance(node, Index)
            sites = heap.indexed(node.args[0].value) if is_index else node.value & heap.mask
            for position in range(is_index, len(node.args), 2):
                spelt = node.args[position]
                key = heap.key(spelt.value) if isinstance(spelt, (Const, NoKey)) else None
                if sites and key is not None:
                    uses.append(Use(node, position, key, sites, node in lookups))
    return uses


def connected(uses: Iterable[Use]) -> list[tuple[int, list[Use]]]:
    """The uses, in groups that share no site."""
    by_sites: defaultdict[int, list[Use]] = defaultdict(list)
    for use in uses:
        by_sites[use.sites].append(use)
    groups: list[tuple[int, list[Use]]] = []
    seen = 0
    for sites, members in by_sites.items():
        if sites & seen:
            for other, more in [group for group in groups if group[0] & sites]:
                groups.remove((other, more))
                more += members
                sites, members = sites | other, more
        groups.append((sites, members))
        seen |= sites
    return groups


class Family:
    """Tables that are reached by the same indexes, and only by literal keys."""

    def __init__(self, uses: list[Use]) -> None:
        self.uses = uses
        self.orders: dict[Expr, list[Key]] = {}  # of each constructor's keys
        # What a key saves as an item: `{1}` is two less than `{a=1}`, `t[1]` one more than `t.a`.
        self.gains: defaultdict[Key, int] = defaultdict(int)
        for use in sorted(uses, key=lambda each: each.position):
            if isinstance(use.node, Table):
                self.orders.setdefault(use.node, []).append(use.key)
            self.gains[use.key] += 2 if isinstance(use.node, Table) else -1 - _NEVER * use.is_method

    def listable(self, wanted: Iterable[Key]) -> list[Key]:
        """Those of the keys that can be items 1, 2, 3... of every constructor, in its own order."""
        listed: list[Key] = []
        for key in wanted:
            if len(listed) < _MOST_ITEMS and all(
                [each for each in order if each in listed or each == key] == [*listed, key]
                for order in self.orders.values()
                if key in order
            ):
                listed.append(key)
        return listed

    def make_items(self, listed: list[Key], facts: Facts) -> None:
        for node, position, key, _, _ in self.uses:
            if key in listed:
                number = facts.program.constant(listed.index(key) + 1, node.line)
                is_item = isinstance(node, Table)
                node.args[position] = noted(NoKey([]), number.value) if is_item else number


def families(uses: list[Use], facts: Facts) -> list[Family]:
    found = []
    for sites, members in connected(uses):
        if not any(site.computed or site.members for site in facts.heap.sites_of(sites)):
            orders = (family := Family(members)).orders.items()
            if all(len(set(keys)) == len(keys) and not spreads(each.args) for each, keys in orders):
                found.append(family)
    return found
