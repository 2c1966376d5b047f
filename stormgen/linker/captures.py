"""Keeping the locals of other files from a module that is required as an expression.

In the joined text such a module would capture any local that is declared above it. It may see only
those of the files that it pastes itself. The others are renamed where needed.
"""

from collections.abc import Iterator, Mapping

from stormgen.base.source import Source
from stormgen.linker.join import loader_of
from stormgen.linker.modules import Modules
from stormgen.linker.scan import parse_by_token
from stormgen.lua.nodes import Expr, Function, Local, Name
from stormgen.lua.queries import assigned, symbols_of
from stormgen.lua.walk import expressions, functions


def without_captures(program: Source, modules: Modules) -> Source:
    """The joined program, in which each module's names mean what they mean in Lua."""
    scans = [file.scan for file in modules.files.values()]
    local_names = set[str]().union(*(scan.locals for scan in scans))
    if not modules.valued or all(local_names.isdisjoint(scan.globals) for scan in scans):
        return program
    visible = {}
    for path in modules.valued:
        pasted = (modules.files[each] for each in modules.pasted_with([path], in_functions=True))
        visible[modules.files[path].source.place(0).file] = {
            file.source.place(0).file for file in pasted
        }
    loaders = {loader_of(file) for file in modules.files.values()}
    # A renamed local may have hidden an earlier one of the same name, which is then captured.
    while renames := sorted(_renames(program, visible, loaders)):
        pieces: list[bytes] = []
        position = 0
        for offset, suffix in renames:
            pieces += program.text[position:offset], suffix.encode()
            position = offset
        program = program._replace(text=b"".join(pieces) + program.text[position:])
    return program


def _renames(
    program: Source, visible: Mapping[str, set[str]], loaders: set[str]
) -> Iterator[tuple[int, str]]:
    """Where to add what to the names of captured locals, everywhere but in their captors.

    `visible` gives, for the file of each such module, the files whose locals it may see. `loaders`
    are the names of the functions that hold modules.
    """
    chunk, tokens = parse_by_token(program.text)
    declared_at = {
        symbol: tokens[stmt.line]
        for function in functions(chunk)
        for stmt in function.body
        if isinstance(stmt, Local)
        for symbol in symbols_of(stmt.targets)
    }

    def is_hidden(name: Name, user: Expr) -> bool:
        """Whether the file that has `user` in it may not see this name's local."""
        declaration = declared_at.get(name.symbol)
        files = visible.get(program.place(tokens[user.line].line).file)
        if not declaration or not files or name.symbol.name == "_ENV":
            return False
        return program.place(declaration.line).file not in files

    captures = {name for name in _names_in(chunk) if is_hidden(name, name)}
    # What a module pastes is part of it.
    for stmt in chunk.body:
        if (variable := assigned(stmt)) and variable.name in loaders:
            [loader] = stmt.exprs
            captures.update(name for name in _names_in(loader) if is_hidden(name, loader))
    captured = set(symbols_of(captures))
    for name in _names_in(chunk):
        if name.symbol in captured and name not in captures:
            # In `function name() end` the node starts at the keyword.
            token = tokens[name.line + (tokens[name.line].kind == "function")]
            yield token.start + len(token.text), f"__{declared_at[name.symbol].start}"


def _names_in(function: Expr) -> Iterator[Name]:
    for each in functions(function) if isinstance(function, Function) else ():
        yield from (node for node in expressions(each.body) if isinstance(node, Name))
