"""Keeping the locals of other files from a module that is required as an expression.

In the joined text such a module is a function, and would capture any local that is declared above
it. It may see only those of the files that it pastes itself. The others are renamed where needed.
"""

from collections.abc import Iterator, Mapping

from stormgen.base.source import Source
from stormgen.linker.join import loader_of
from stormgen.linker.modules import Modules
from stormgen.linker.scan import parse_by_token
from stormgen.lua.lexer import Token
from stormgen.lua.nodes import Expr, Function, Local, Name, Symbol
from stormgen.lua.queries import assigned, symbols_of
from stormgen.lua.walk import expressions, functions


def without_captures(program: Source, modules: Modules) -> Source:
    """The joined program, in which each module's names mean what they mean in Lua."""
    scans = [file.scan for file in modules.files.values()]
    local_names = set[str]().union(*(scan.locals for scan in scans))
    if not modules.valued or all(local_names.isdisjoint(scan.globals) for scan in scans):
        return program
    visible = {
        loader_of(modules.files[path]): {
            modules.files[each].source.place(0).file
            for each in modules.pasted_with([path], in_functions=True)
        }
        for path in modules.valued
    }
    # A renamed local may have hidden an earlier one of the same name, which is then captured.
    while renames := sorted(_renames(program, visible)):
        pieces: list[bytes] = []
        position = 0
        for offset, suffix in renames:
            pieces += program.text[position:offset], suffix.encode()
            position = offset
        program = program._replace(text=b"".join(pieces) + program.text[position:])
    return program


def _renames(program: Source, visible: Mapping[str, set[str]]) -> Iterator[tuple[int, str]]:
    """Where to add what to the names of captured locals, everywhere but in their captors.

    `visible` gives, by the name of a module's function, the files whose locals it may see.
    """
    chunk, tokens = parse_by_token(program.text)
    declared_at: dict[Symbol, Token] = {}
    captures: set[Name] = set()
    for stmt in chunk.body:
        if isinstance(stmt, Local):
            declared_at |= dict.fromkeys(symbols_of(stmt.targets), tokens[stmt.line])
        elif (loader := assigned(stmt)) and loader.name in visible:
            captures.update(
                name
                for name in _names_in(stmt.exprs[0])
                if name.symbol in declared_at
                and name.symbol.name != "_ENV"
                and program.place(declared_at[name.symbol].line).file not in visible[loader.name]
            )
    captured = set(symbols_of(captures))
    for name in _names_in(chunk):
        if name.symbol in captured and name not in captures:
            # In `function name() end` the node starts at the keyword.
            token = tokens[name.line + (tokens[name.line].kind == "function")]
            yield token.start + len(token.text), f"__{declared_at[name.symbol].start}"


def _names_in(function: Expr) -> Iterator[Name]:
    for each in functions(function) if isinstance(function, Function) else ():
        yield from (node for node in expressions(each.body) if isinstance(node, Name))
