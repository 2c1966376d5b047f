"""Give fields the shortest keys: one letter, or a place in the list where that is shorter.

Safe for a field of tables that are only ever indexed by literals: never by a computed key of the
same kind, and never by `pairs`, `next`, `#` or the table library.
"""

from collections import defaultdict

from stormgen.optimize.analysis.heap import group_of
from stormgen.optimize.analysis.values import BIT, ENVIRONMENT, UNKNOWN, bits
from stormgen.optimize.emit.naming import short_names
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.records import Family, Use, connected, families, uses_of_keys


def rename_fields(facts: Facts) -> Changes:
    uses = uses_of_keys(facts)
    reshaped = any([_reshape(family, facts) for family in families(uses, facts)])  # noqa: C419
    changed = _rename(uses_of_keys(facts) if reshaped else uses, facts) or reshaped
    return Changes(changed, facts=changed)


def _reshape(family: Family, facts: Facts) -> bool:
    named = [isinstance(key, bytes) for key in family.gains]
    if all(named):
        order = max(family.orders.values(), key=len, default=[])
        listed = family.listable(key for key in order if family.gains[key] > 0)
        family.make_items(listed, facts)
        return bool(listed)
    if any(named) or sum(family.gains.values()) >= 0:
        return False
    for node, position, key, _, _ in family.uses:  # any name will do, as all are about to change
        node.args[position] = facts.program.constant(b"%r" % float(key), node.line)
    return True


def _rename(uses: list[Use], facts: Facts) -> bool:
    heap = facts.heap
    by_key: defaultdict[bytes, list[Use]] = defaultdict(list)
    for use in uses:
        if isinstance(use.key, bytes):
            by_key[use.key].append(use)
    taken: defaultdict[int, set[bytes]] = defaultdict(set)
    free = []
    for key, keyed in by_key.items():
        for sites, members in connected(keyed):
            is_open = any(
                site.computed & group_of(key) or key in site.members
                for site in heap.sites_of(sites)
            )
            is_unknown = any(use.node.value & BIT[UNKNOWN] for use in members)
            if is_open or is_unknown or sites & BIT[ENVIRONMENT]:
                for bit in bits(sites):
                    taken[bit].add(key)
            else:
                free.append((sites, members))
    for sites, members in sorted(free, key=lambda group: -len(group[1])):
        used = set().union(*(taken[bit] for bit in bits(sites)))
        name = next(each for each in map(str.encode, short_names()) if each not in used)
        for bit in bits(sites):
            taken[bit].add(name)
        for use in members:
            use.node.args[use.position] = facts.program.constant(name, use.node.line)
    return bool(free)
