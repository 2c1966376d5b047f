"""Where a Lua file calls `require`, and how it ends: what joining files needs to know."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from stormgen.lua import nodes
from stormgen.lua.lexer import Token, tokenize
from stormgen.lua.nodes import Assign, Block, Call, Expr, Function, Local, Name, Return, Stmt
from stormgen.lua.parser import parse_tokens
from stormgen.lua.queries import string_of, symbols_of
from stormgen.lua.walk import blocks_of, expressions, functions, statements, subexpressions

_SUFFIXES = (".", ":", "[", "{", "(", "<string>")  # index or call the value before them
_DEPTH_CHANGE = {"(": 1, "{": 1, ")": -1, "}": -1}


class Require(NamedTuple):
    """One call of `require`, from offset `start` up to `end`."""

    start: int
    end: int
    line: int
    names: tuple[str, ...]  # several, as in tumfl; none if the script computes the name
    is_statement: bool
    is_top_level: bool  # outside every block and function
    in_function: bool
    ends_block: bool  # no statement follows it in its block
    outermost_start: int  # the offset of the top-level statement that it is part of
    runs_first: bool  # that statement is an assignment, and this is the first call that it makes
    before_parenthesis: bool  # whatever replaces it must not be called by the next statement


class Scan(NamedTuple):
    """One file's requires in order, and what decides whether its text can be pasted."""

    requires: tuple[Require, ...]
    final_return: int | None  # the offset of a `return` that is the file's last statement
    returns_value: bool  # that `return` is not bare
    returns_early: bool
    uses_varargs: bool
    may_return_nil: bool  # as far as its `return` statements show
    starts_with_parenthesis: bool
    locals: frozenset[str]  # those of its top level
    globals: frozenset[str]  # those that it mentions


def parse_by_token(text: bytes) -> tuple[Function, Sequence[Token]]:
    """A valid text's tree and tokens. The `line` of each node is the index of its token."""
    tokens = tokenize(text)
    numbered = [Token(t.kind, t.text, t.value, index, t.start) for index, t in enumerate(tokens)]
    return parse_tokens(numbered), tokens


@lru_cache(maxsize=512)  # the scripts of a project share their modules
def scan(text: bytes) -> Scan:
    """The text must be valid Lua."""
    chunk, tokens = parse_by_token(text)
    returns = [stmt for stmt in statements(chunk.body) if isinstance(stmt, Return)]
    final = chunk.body[-1] if returns and chunk.body[-1] in returns else None
    every = functions(chunk)
    symbols = symbols_of(node for function in every for node in expressions(function.body))
    global_names = frozenset(symbol.name for symbol in symbols if not symbol.local)
    declared = (target for stmt in chunk.body if isinstance(stmt, Local) for target in stmt.targets)
    return Scan(
        _requires(every, tokens) if "require" in global_names else (),
        tokens[final.line].start if final else None,
        bool(final and final.exprs),
        any(stmt is not final for stmt in returns),
        any(isinstance(node, nodes.Vararg) for node in expressions(chunk.body)),
        any(map(_may_return_nil, returns)),
        tokens[0].kind == "(",
        frozenset(symbol.name for symbol in symbols_of(declared)),
        global_names,
    )


def _may_return_nil(stmt: Return) -> bool:
    """A variable, as in `return M`, is taken to hold something."""
    match stmt.exprs:
        case [nodes.Const(constant=constant), *_]:
            return constant is None
        case [Name() | nodes.Table() | Function(), *_]:
            return False
    return True


def _requires(every: list[Function], tokens: Sequence[Token]) -> tuple[Require, ...]:
    """Each call of the global `require` in these functions, of which the first is the file.

    There are none if the file defines `require` itself.
    """
    found = []
    chunk = every[0]
    for function, block in ((each, block) for each in every for block in blocks_of(each)):
        for stmt in block:
            if any(map(_is_require, stmt.targets)):
                return ()
            for node in subexpressions(stmt.targets + stmt.exprs):
                if isinstance(node, Call) and _is_require(node.args[0]):
                    found.append(_require(node, stmt, block, function, chunk, tokens))
    return tuple(sorted(found))


def _is_require(node: Expr) -> bool:
    return isinstance(node, Name) and node.symbol.name == "require" and not node.symbol.local


def _require(
    call: Call,
    stmt: Stmt,
    block: Block,
    function: Function,
    chunk: Function,
    tokens: Sequence[Token],
) -> Require:
    """The call, given everything that it is part of from the inside out."""
    first, last = call.args[0].line, _last_token(call, tokens)
    first -= call.line - first - 1  # the parentheses in `(require)("a")`
    following = tokens[last + 1]
    before_parenthesis = following.kind == "(" and following.line > tokens[last].line
    starts_statement = isinstance(stmt, nodes.Invoke | Assign) and stmt.line == first
    is_statement = starts_statement and (before_parenthesis or following.kind not in _SUFFIXES)
    outermost = chunk.body[bisect_right(chunk.body, first, key=attrgetter("line")) - 1]
    return Require(
        start=tokens[first].start,
        end=tokens[last].start + len(tokens[last].text),
        line=tokens[first].line,
        names=_names(call),
        is_statement=is_statement,
        is_top_level=block is chunk.body,
        in_function=function is not chunk,
        ends_block=stmt is block[-1] and not before_parenthesis,
        outermost_start=tokens[outermost.line].start,
        runs_first=stmt is outermost and _is_assigned_first(call, stmt),
        before_parenthesis=before_parenthesis,
    )


def _last_token(call: Call, tokens: Sequence[Token]) -> int:
    index, depth = call.line, 0
    while depth := depth + _DEPTH_CHANGE.get(tokens[index].kind, 0):
        index += 1
    return index


def _names(call: Call) -> tuple[str, ...]:
    """The strings in `require("a", "b")` or `require{"a", "b"}`, if there is nothing else."""
    given = call.args[1:]
    if len(given) == 1 and isinstance(given[0], nodes.Table):
        given = [node for node in given[0].args if not isinstance(node, nodes.NoKey)]
    names = [name for name in map(string_of, given) if name is not None]
    return tuple(name.decode(errors="replace") for name in names if len(names) == len(given))


def _is_assigned_first(call: Call, stmt: Stmt) -> bool:
    """Whether the statement is an assignment that runs this call before any other code."""
    if not isinstance(stmt, Assign | Local) or len(stmt.targets) > 1:
        return False
    node = stmt.exprs[0] if stmt.exprs else call.args[0]
    while node is not call and node.args:
        node = node.args[0]
    return node is call and not any(isinstance(n, Call) for n in subexpressions(stmt.targets))
