"""Give a number, or else one letter, to a string that only names a case: `state="opening"`.

Safe for what `analysis/tags.py` finds, where the script cannot tell what the strings say.
"""

from collections import Counter
from itertools import count

from stormgen.lua.literals import literal
from stormgen.lua.nodes import Binary, Constant
from stormgen.optimize.analysis.values import STRING
from stormgen.optimize.emit.naming import short_names
from stormgen.optimize.passes import Changes, Facts


def shorten_tags(facts: Facts) -> Changes:
    if not _may_have_tags(facts):
        return Changes(tree=False)
    from stormgen.optimize.analysis.tags import tag_families

    changed = False
    for literals, may_be_numbers in tag_families(facts):
        texts = [text for text, _ in Counter(node.constant for node in literals).most_common()]
        codes = count(1) if may_be_numbers else map(str.encode, short_names())
        code_of: dict[Constant, Constant] = dict(zip(texts, codes, strict=False))
        if sum(len(literal(n.constant)) - len(literal(code_of[n.constant])) for n in literals) > 0:
            for node in literals:
                node.constant = code_of[node.constant]
                node.value = facts.program.constants.value(node.constant)
            changed = True
    return Changes(changed, facts=changed)


def _may_have_tags(facts: Facts) -> bool:
    """Whether it compares strings, or looks one up."""
    if any(site.computed & STRING for site in facts.heap.sites.values() if site.fields):
        return True
    compared = [
        node.args for node in facts.expressions() if isinstance(node, Binary) and "=" in node.op
    ]
    return any(left.value & right.value & STRING for left, right in compared)
