"""Where a valid Lua file calls `require`, and how it ends: what joining files needs to know."""

import re
from typing import NamedTuple

from stormgen.base.errors import StormgenError
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT, code_of, place_at

_TOKEN = re.compile(rb'\w+|"+|\.\.\.?|::|[=~<>]=|\S')
_ARGUMENTS = re.compile(rb'\s*(?:"+|\(\s*"[",\s]*\)|\{\s*"[",\s]*\}|\(\s*\{\s*"[",\s]*\}\s*\))')
_OPENERS = frozenset(b"( [ { function if do repeat".split())
_CLOSERS = frozenset(b") ] } end until".split())
# After any other token an expression is over, so a name must begin a new statement.
_BEFORE_EXPRESSION = frozenset(
    b"= , ( [ { + - * / % ^ # & | ~ < > == ~= <= >= .. "
    b"and or not return if elseif while until in".split()
)
_IN_NAME_LIST = (b"local", b"function")


class Call(NamedTuple):
    """One `require`, from offset `start` up to `end`."""

    start: int
    end: int
    names: list[str]  # a statement may name several modules, as in tumfl
    is_statement: bool
    is_top_level: bool  # outside every block and bracket
    assignment: int | None  # where `local x = require("x")` begins, if it is that simple


class Outline(NamedTuple):
    code: bytes  # see `code_of`
    calls: list[Call]
    final_return: int | None  # the offset of a `return` that is the file's last statement
    returns_early: bool
    uses_varargs: bool


def outline(source: Source) -> Outline:
    """Raises StormgenError for a `require` whose module is known only when the script runs."""
    code = code_of(source.text)
    found = list(_TOKEN.finditer(code))
    tokens = [token[0] for token in found] + [b";", b";"]  # also what index -1 finds
    calls = []
    computed = final_return = None
    returns_early = uses_varargs = own_require = False
    enclosing: list[bytes] = []
    for index, token in enumerate(tokens):
        if token in _OPENERS:
            enclosing.append(token)
        elif token in _CLOSERS:
            del enclosing[-1:]
        elif token == b"..." and b"function" not in enclosing:
            uses_varargs = True
        elif token == b"return" and not enclosing:
            final_return = found[index].start()
        elif token == b"return" and b"function" not in enclosing:
            returns_early = True
        elif token == b"require" and tokens[index - 1] not in (b".", b":"):
            in_table = enclosing[-1:] == [b"{"]
            start, end = found[index].span()
            if tokens[index - 1] in _IN_NAME_LIST or (tokens[index + 1] == b"=" and not in_table):
                own_require = True
            elif arguments := _ARGUMENTS.match(code, end):
                after = arguments.end()
                is_statement = not (
                    in_table
                    or tokens[index - 1] in _BEFORE_EXPRESSION
                    or _is_continued(code, source.text, after)
                )
                first = None if enclosing else _assignment_start(tokens, index)
                assignment = None if first is None else found[first].start()
                names = _strings(source.text[end:after])
                calls.append(Call(start, after, names, is_statement, not enclosing, assignment))
            elif tokens[index + 1] == b"(":
                computed = computed or place_at(source, start)
    if own_require:
        calls = []
    elif computed:
        hint = 'the game has no require, so stormgen joins the files: write require("a.b")'
        raise StormgenError("require needs the module's name as a plain string", computed, hint)
    return Outline(code, calls, final_return, returns_early, uses_varargs)


def _is_continued(code: bytes, text: bytes, end: int) -> bool:
    """Whether the call's value is indexed or called. A `(` on a later line starts a statement."""
    suffix = re.compile(rb'\s*([.\[{"(]|:(?!:))').match(code, end)
    return bool(suffix and not (suffix[1] == b"(" and b"\n" in text[end : suffix.end()]))


def _assignment_start(tokens: list[bytes], index: int) -> int | None:
    """The first token of `[local] a.b = `, if that is what stands before `tokens[index]`."""
    if tokens[index - 1] != b"=":
        return None
    first = index - 2
    while tokens[first - 1] == b".":
        first -= 2
    if tokens[first] in _CLOSERS or tokens[first - 1] in (b",", b"for"):
        return None
    return first - 1 if tokens[first - 1] == b"local" else first


def _strings(text: bytes) -> list[str]:
    return [
        re.sub(rb"""^(["']|\[=*\[)|(["']|\]=*\])$""", b"", found[0]).decode(errors="replace")
        for found in STRING_OR_COMMENT.finditer(text)
        if not found[0].startswith(b"--")
    ]
