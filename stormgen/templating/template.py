"""Rendering a template's Lua files, with each line traced back to the line that made it.

A line that starts with `--%` is a Jinja statement, and `${...}` is a value. Neither is valid Lua
outside a comment or a string, so Lua's own `{{1,2}}` and `{#t}` need no escaping.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from io import StringIO
from traceback import walk_tb
from types import CodeType
from typing import Any

from jinja2 import Template, TemplateSyntaxError, Undefined, nodes

from stormgen.base.connections import Property
from stormgen.base.errors import Place, StormgenError
from stormgen.base.source import SOURCE_LIMIT, Source
from stormgen.base.wiring import Wiring
from stormgen.linker.text import as_lua
from stormgen.lua.literals import literal
from stormgen.templating.jinja import BLOCK_END, BLOCK_START, FAULTS, Environment, explain
from stormgen.templating.signals import Access, Channel, signal_names

_STATEMENT = re.compile(r"\s*--%\s*([a-z]+)\b.*")
_STATEMENTS = ("if", "elif", "else", "endif", "for", "endfor", "set", "raw", "endraw")
_LINE_NUMBER = "\ud803"  # ends each line of Lua, before its number; no decoded file holds it
_LONGEST_RENDERING = 8 * SOURCE_LIMIT  # characters, with those line numbers


class Renderer:
    """Renders the files of one script. `read` collects the tunable parameters that they use."""

    def __init__(
        self, params: Mapping[str, Any], tunable: Mapping[str, Property], wiring: Wiring
    ) -> None:
        self.read: set[str] = set()
        self._tunable = tunable
        self._functions: dict[str, str] = {}  # the definitions that this file needs, by name
        self._names = {**signal_names(wiring), **params, **tunable}

    def __call__(self, source: Source) -> Source:
        """One file, rendered."""
        if b"${" not in source.text and b"--%" not in source.text:
            return source
        self._functions.clear()
        try:
            rendering = self._render(source)
        except TemplateSyntaxError as error:
            raise _syntax_error(error, source) from None
        except FAULTS as error:
            raise explain(error, _place(source, _failed_line(error)), self._names) from None

        *marked, _ = re.split(f"{_LINE_NUMBER}(\\d+)\n", rendering)
        lines = [
            (line, source.origins[int(number) - 1])
            for text, number in zip(marked[::2], marked[1::2], strict=True)
            for line in text.split("\n")
        ]
        # A function that the renderer defines is traced to the line that first uses it.
        lines[:0] = [
            (definition, next(origin for line, origin in lines if re.search(rf"{name}\b", line)))
            for name, definition in self._functions.items()
        ]
        text = "\n".join(line for line, _ in lines).encode("utf-8", "surrogateescape")
        origins = tuple(origin for _, origin in lines) or source.origins[:1]
        return source._replace(text=text, origins=origins)

    def ignored_inversions(self) -> list[tuple[str, str]]:
        """The side and name of each inverted signal that no file has treated as such."""
        return [
            (side, name)
            for side in ("inputs", "outputs")
            for name, channel in vars(self._names[side]).items()
            if channel.is_inversion_ignored
        ]

    def _render(self, source: Source) -> str:
        """The file's Lua, each line followed by its number in the file."""
        tree, code = _compiled(_as_jinja(source))
        if self._tunable:
            self._refuse_tunable_in_logic(tree, source)
        environment = Environment(self._as_lua)
        template = Template.from_code(environment, code, environment.globals)
        text = StringIO()
        for piece in template.generate(self._names):
            if text.tell() + text.write(piece) > _LONGEST_RENDERING:
                raise OverflowError("this template makes too much text")
        return text.getvalue()

    def _as_lua(self, value: Any) -> str:
        if isinstance(value, Property):  # a tunable parameter
            self.read.add(value.label)
            return _read_property(value)
        if isinstance(value, Access):
            for channel in value.channels:
                channel.is_inversion_ignored = False
            if value.definition:
                self._functions[value.lua] = value.definition
            return value.lua
        return _literal(value)

    def _refuse_tunable_in_logic(self, tree: nodes.Template, source: Source) -> None:
        """A tunable parameter may stand only as a whole `${name}`."""
        printed = {id(node) for output in tree.find_all(nodes.Output) for node in output.nodes}
        for node in tree.find_all(nodes.Name):
            if node.name in self._tunable and id(node) not in printed:
                raise StormgenError(
                    f"{node.name} cannot be tunable: the template needs its value to make the code",
                    _place(source, node.lineno),
                    "take it out of tunable",
                )


def _read_property(block: Property) -> str:
    if isinstance(block.default, bool):
        return f"property.getBool({literal(block.label)})"
    if isinstance(block.default, str):
        return f"property.getText({literal(block.label)})"
    number = f"property.getNumber({literal(block.label)})"
    return f"math.floor({number} + 0.5)" if isinstance(block.default, int) else number


def _literal(value: Any) -> str:
    if isinstance(value, Undefined):
        return str(value)  # raises
    if isinstance(value, list | tuple):
        return f"({{{', '.join(map(_literal, value))}}})"  # so that ${list}[1] is Lua
    if isinstance(value, Channel):
        value = int(value)
    elif isinstance(value, float) and value.is_integer() and abs(value) < 1e5:
        value = int(value)  # shorter, and too small for a product to wrap around
    elif not isinstance(value, int | float | str):
        raise TypeError("this is not a number, a boolean, text or a list")
    text = as_lua(value)
    return f"({text})" if text.startswith("-") else text  # a-${b} must not become a comment


@lru_cache
def _compiled(jinja: str) -> tuple[nodes.Template, CodeType]:
    """Kept, because compiling costs ten times rendering, and scripts share their files."""
    environment = Environment(_literal)
    tree = environment.parse_counted(jinja)
    return tree, environment.compile(tree)


def _as_jinja(source: Source) -> str:
    """The file in Jinja's syntax, line for line."""
    lines = []
    for number, line in enumerate(source.text.decode("utf-8", "surrogateescape").split("\n"), 1):
        statement = _STATEMENT.fullmatch(line)
        if not statement:
            lines.append(f"{line}{_LINE_NUMBER}{number}\n")
        elif statement[1] == "set" and "=" not in line:
            raise StormgenError("write `set name = value` on one line", _place(source, number))
        elif statement[1] in _STATEMENTS:
            lines.append(f"{BLOCK_START}{line[statement.start(1) :]}\n{BLOCK_END}")
        else:
            hint = f"the statements are {', '.join(_STATEMENTS)}"
            if statement[1] in ("include", "import", "from", "extends"):
                hint = 'take in another file with require("name"); no file can take in itself'
            raise StormgenError(
                f"a template has no statement '{statement[1]}'", _place(source, number), hint
            )
    return "".join(lines)


def _place(source: Source, line: int) -> Place:
    lines = source.text.rstrip().split(b"\n")
    line = min(line, len(lines))
    text = lines[line - 1].decode("utf-8", "replace").strip()[:200] if line else ""
    return source.place(line)._replace(text=text)


def _failed_line(error: Exception) -> int:
    """Jinja rewrites a traceback so that its frames stand for the template's lines."""
    frames = reversed([*walk_tb(error.__traceback__)])
    return next((line for frame, line in frames if frame.f_code.co_filename == "<template>"), 0)


def _syntax_error(error: TemplateSyntaxError, source: Source) -> StormgenError:
    message, line = error.message or "", error.lineno
    hint = "correct this line of the template"
    if ascii(_LINE_NUMBER) in message:
        message, hint = "this ${ is not closed on its line", "add the }"
    elif "end of template" in message:
        message, line = "this statement is never closed", _last_unclosed(source) or line
        hint = "end each `--% if` with `--% endif`, and each `--% for` with `--% endfor`"
    elif re.search("(unexpected|got) 'end of statement", message):
        line -= 1  # Jinja found the fault at the statement's end, which is on the next line
    return StormgenError(message, _place(source, line), hint)


def _last_unclosed(source: Source) -> int:
    opened = []
    for number, line in enumerate(source.text.decode("latin-1").split("\n"), 1):
        statement = _STATEMENT.fullmatch(line)
        if statement and statement[1] in ("if", "for"):
            opened.append(number)
        elif statement and statement[1] in ("endif", "endfor") and opened:
            opened.pop()
    return opened[-1] if opened else 0
