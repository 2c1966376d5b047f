"""Name a library table, some of its members, both or neither, whichever is shortest.

Safe for what the script never replaces. A member of the string library is looked up in `""`.
"""

from collections import defaultdict

from stormgen.lua.nodes import Expr, Index, Name
from stormgen.optimize.analysis.program import Builtin, Program
from stormgen.optimize.analysis.values import ENVIRONMENT
from stormgen.optimize.passes import Changes, Facts
from stormgen.optimize.rewrite.pooling import Pool
from stormgen.optimize.rewrite.tree import clone, noted, read


def alias_library(facts: Facts) -> Changes:
    libraries: defaultdict[str, dict[str, list[Expr]]] = defaultdict(dict)
    for node in facts.expressions():
        if isinstance(node, Name) and isinstance(node.symbol, Builtin):
            library, _, member = node.symbol.name.partition(".")
            libraries[library].setdefault(member, []).append(node)
    libraries.pop(ENVIRONMENT, None)
    pool = Pool(facts)
    for library, members in libraries.items():
        _alias(library, members.pop("", []), members, pool, facts.program)
    return Changes(pool.apply())


def _alias(
    library: str, whole: list[Expr], members: dict[str, list[Expr]], pool: Pool, program: Program
) -> None:
    """`whole` are the uses of the library itself, or of a function such as `pairs`."""

    def member_gain(member: str, prefix: int) -> int:
        length = prefix + 1 + len(member)
        return len(members[member]) * (length - 1) - length - len("n= ")

    def total(prefix: int) -> int:
        direct = sum(len(uses) * (prefix + 1 + len(member)) for member, uses in members.items())
        return len(whole) * prefix + direct - sum(max(member_gain(m, prefix), 0) for m in members)

    def lookup(member: str, like: Expr) -> Expr:
        holder, key = clone(table), program.constant(member.encode(), like.line)
        holder.line = like.line
        return noted(Index([holder, key], like.line), like.value)

    line = (whole or next(iter(members.values())))[0].line
    table: Expr = program.builtin(library, line)
    prefix, definition = len(library), len(f"n={library} ")
    if library == "string" and not whole:
        table, prefix, definition = program.constant(b"", line), len('("")'), len('n=""')
    if pool.pays(total(prefix) - total(1) - definition, len(whole) + len(members)):
        symbol = pool.define(table)
        table, prefix = read(symbol, table), 1
        pool.replacements |= {node: read(symbol, node) for node in whole}
    for member, uses in members.items():
        if pool.pays(member_gain(member, prefix), len(uses)):
            symbol = pool.define(lookup(member, uses[0]))
            pool.replacements |= {node: read(symbol, node) for node in uses}
        elif prefix != len(library):
            pool.replacements |= {node: lookup(member, node) for node in uses}
