"""Turn `a:b(c)` into a plain call where it is known what `b` is, so that other passes see it.

Safe for a string, whose methods are the string library, and for a variable, which can be read
twice. A later pass restores the colon where that is shorter.
"""

from stormgen.lua.nodes import Call, Name
from stormgen.optimize.analysis.values import BUILTINS, STRING, only
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.tree import clone


def resolve_methods(facts: Facts) -> Changes:
    changed = False
    for node in facts.expressions():
        if not (isinstance(node, Call) and node.method):
            continue
        lookup = node.args[0]
        subject = lookup.args[0]
        name = facts.library_name(lookup.value)
        if name and only(subject.value, STRING):
            node.args[:1] = facts.program.builtin(name, node.line), subject
        elif isinstance(subject, Name) and node.callees and not lookup.value & BUILTINS:
            node.args.insert(1, clone(subject))
        else:
            continue
        node.method = False
        changed = True
    return Changes(changed)
