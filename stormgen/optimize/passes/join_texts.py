"""Put text that is joined to a formatted string into the format: `"ID "..("%d"):format(n)` becomes
`("ID %d"):format(n)`. In such a join, `tostring(n)` is just `n`.

Safe where the format is a whole one, and where `n` is surely a number or a string.
"""

import re
from collections import Counter

from stormgen.lua.nodes import Binary, Expr
from stormgen.lua.queries import spreads, string_of
from stormgen.optimize.analysis.library import is_call_of
from stormgen.optimize.analysis.values import NUMBER, STRING, only
from stormgen.optimize.passes import Changes, Facts

_WHOLE_FORMAT = rb"(?:[^%]|%[-+ #0-9.]*[a-zA-Z%])*"
_MOST_USES = 2  # of a format; one that has more is shorter by its name


def join_texts(facts: Facts) -> Changes:
    nodes = facts.expressions()
    if not any(isinstance(node, Binary) and node.op == ".." for node in nodes):
        return Changes(tree=False)
    uses = Counter(filter(None, map(_format_of, nodes)))

    def joined(node: Expr) -> Expr | None:
        if not (isinstance(node, Binary) and node.op == ".."):
            return None
        plain = [_without_tostring(each) for each in node.args]
        is_changed, node.args[:] = plain != node.args, plain
        left, right = plain
        is_chain = isinstance(right, Binary) and right.op == ".."
        second = right.args[0] if is_chain else right
        for call, other in ((left, second), (second, left)):
            pattern, text = _format_of(call), string_of(other)
            if pattern is None or text is None or uses[pattern] > _MOST_USES:
                continue
            text = text.replace(b"%", b"%%")
            both = pattern + text if call is left else text + pattern
            call.args[1] = facts.program.constant(both, call.line)
            if not is_chain:
                return call
            node.args[:] = call, right.args[1]
            return joined(node) or node
        return node if is_changed else None

    return Changes(facts.rewrite(joined))


def _format_of(node: Expr) -> bytes | None:
    is_format = is_call_of(node, "string.format") and len(node.args) > 1
    pattern = string_of(node.args[1]) if is_format else None
    return pattern if pattern and re.fullmatch(_WHOLE_FORMAT, pattern) else None


def _without_tostring(node: Expr) -> Expr:
    is_one = is_call_of(node, "tostring") and len(node.args) == 2 and not spreads(node.args)
    return node.args[1] if is_one and only(node.args[1].value, NUMBER | STRING) else node
