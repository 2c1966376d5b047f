"""Where a Lua file calls `require`, and how it ends: what joining files needs to know."""

from functools import lru_cache
from typing import NamedTuple

from stormgen.lua import nodes
from stormgen.lua.lexer import Token, tokenize
from stormgen.lua.nodes import Assign, Call, Expr, Function, Invoke, Local, Name, Return, Stmt
from stormgen.lua.parser import parse_tokens
from stormgen.lua.queries import string_of
from stormgen.lua.walk import expressions, functions, statements, subexpressions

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
    assignment: int | None  # where `local x = require("x")` begins, if it is that simple
    before_parenthesis: bool  # whatever replaces it must not be called by the next statement


class Scan(NamedTuple):
    """One file's requires in order, and what decides whether its text can be pasted."""

    requires: tuple[Require, ...]
    final_return: int | None  # the offset of a `return` that is the file's last statement
    returns_value: bool  # that `return` is not bare
    returns_early: bool
    uses_varargs: bool
    starts_with_parenthesis: bool


@lru_cache(maxsize=512)  # the scripts of a project share their modules
def scan(text: bytes) -> Scan:
    """The text must be valid Lua."""
    tokens = tokenize(text)
    # In this tree the `line` of a node is the index of its token.
    chunk = parse_tokens([Token(t.kind, t.text, t.value, n, t.start) for n, t in enumerate(tokens)])
    last = chunk.body[-1] if chunk.body else None
    final = last if isinstance(last, Return) else None
    return Scan(
        _requires(chunk, tokens) if b"require" in text else (),
        tokens[final.line].start if final else None,
        bool(final and final.exprs),
        any(isinstance(stmt, Return) and stmt is not final for stmt in statements(chunk.body)),
        any(isinstance(node, nodes.Vararg) for node in expressions(chunk.body)),
        tokens[0].kind == "(",
    )


def _requires(chunk: Function, tokens: list[Token]) -> tuple[Require, ...]:
    """Every call of the global `require`, unless the file defines that itself."""
    found = []
    top_level = set(chunk.body)
    for stmt in (stmt for function in functions(chunk) for stmt in statements(function.body)):
        if any(map(_is_require, stmt.targets)):
            return ()
        for node in subexpressions(stmt.targets + stmt.exprs):
            if isinstance(node, Call) and _is_require(node.args[0]):
                found.append(_require(node, stmt, stmt in top_level, tokens))
    return tuple(sorted(found))


def _is_require(node: Expr) -> bool:
    return isinstance(node, Name) and node.symbol.name == "require" and not node.symbol.local


def _require(call: Call, stmt: Stmt, is_top_level: bool, tokens: list[Token]) -> Require:
    """The call, which is part of `stmt`."""
    first, last = call.args[0].line, _last_token(call, tokens)
    first -= call.line - first - 1  # the parentheses in `(require)("a")`
    following = tokens[last + 1]
    before_parenthesis = following.kind == "(" and following.line > tokens[last].line
    starts_statement = isinstance(stmt, Invoke | Assign) and stmt.line == first
    is_statement = starts_statement and (before_parenthesis or following.kind not in _SUFFIXES)
    return Require(
        tokens[first].start,
        tokens[last].start + len(tokens[last].text),
        tokens[first].line,
        _names(call),
        is_statement,
        is_top_level,
        tokens[stmt.line].start if is_top_level and _is_assigned_first(call, stmt) else None,
        before_parenthesis,
    )


def _last_token(call: Call, tokens: list[Token]) -> int:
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
