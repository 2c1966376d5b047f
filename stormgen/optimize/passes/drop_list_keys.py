"""Write `{[1] = a, [2] = b}` as `{a, b}`.

That moves the items from the table's hash part to its array. Safe where the script uses neither
its length nor its order, or where the table never changes and both stay the same.
"""

from stormgen.lua.nodes import Const, Expr, NoKey, Table
from stormgen.lua.queries import string_of
from stormgen.optimize.analysis.values import NIL
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import noted


def drop_list_keys(facts: Facts) -> Changes:
    changed = False
    for table in facts.expressions():
        if not isinstance(table, Table):
            continue
        places = _list_keys(table.args)
        if places and _hides_layout(table, places, facts):
            for at in places:
                table.args[at] = noted(NoKey([]), table.args[at].value)
            changed = True
    return Changes(changed)


def _list_keys(fields: list[Expr]) -> list[int]:
    """The places of the keys 1, 2, 3 and so on, if each other key is 0 or a string."""
    places: list[int] = []
    for at in range(0, len(fields), 2):
        key = fields[at]
        spelling = repr(key.constant) if isinstance(key, Const) else ""
        if spelling == str(len(places) + 1):
            places.append(at)
        elif spelling != "0" and string_of(key) is None:
            return []
    return places


def _hides_layout(table: Table, places: list[int], facts: Facts) -> bool:
    """A list without holes has only one length. Lua keeps the key `n` in slot `n` of a hash part,
    modulo its size, which is a power of two. So `next` goes in order unless that is full."""
    sites = list(facts.heap.sites_of(table.value))
    if not any(site.is_measured or site.is_traversed for site in sites):
        return True
    is_fixed = not any(site.is_changed for site in sites)
    is_whole = not any(table.args[at + 1].value & NIL for at in places)
    is_in_order = len(places) * 2 == len(table.args) and len(places).bit_count() > 1
    return is_fixed and is_whole and (is_in_order or not any(s.is_traversed for s in sites))
