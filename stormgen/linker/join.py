"""Writing a script and its modules as one program.

A `require` that is a statement is replaced by the file's text, as LifeBoatAPI does. One that is an
expression behaves as in Lua: the file becomes a function, which runs once and gives the value.
"""

from pathlib import Path
from typing import Literal

from stormgen.base.source import Source
from stormgen.linker.modules import Module, Modules
from stormgen.lua.literals import literal

_Lines = list[tuple[bytes, tuple[str, int]]]  # each with its origin


def join(modules: Modules, main: Path) -> Source:
    """The program that starts in `main`, with every line traced to its file."""
    return _Joiner(modules).program(main)


def _traced(text: bytes, source: Source, line: int) -> _Lines:
    """The lines of text that starts at this line of `source`, counted from 0."""
    lines = text.split(b"\n")
    return list(zip(lines, source.origins[line : line + len(lines)], strict=True))


class _Joiner:
    """Writes the program. Code is `certain` if it runs exactly once, as the script starts."""

    def __init__(self, files: Modules) -> None:
        self._files = files.read
        self._uses = files.uses
        self._loaded: dict[Path, Literal["pasted", "at start", "on demand"]] = {}
        self._program: _Lines = []
        # Modules' functions go ahead of the script's own locals, which they must not capture,
        # but after pasted files, whose locals are for all later code to see.
        self._functions_at = 0

    def program(self, main: Path) -> Source:
        self._write(self._files[main], self._program, certain=True)
        lines, origins = zip(*self._program, strict=True)
        return Source(b"\n".join(lines), origins)

    def _write(self, file: Module, out: _Lines, certain: bool, pasted: bool = False) -> None:
        text = file.source.text
        pending = [b";" if pasted and file.scan.starts_with_parenthesis else b""]
        position = line = 0

        def copy_to(end: int) -> None:
            nonlocal position
            final = file.scan.final_return
            if pasted and final is not None and position <= final < end:
                # Pasted as it is, a `return` would end the whole script.
                value = "" if file.scan.returns_value else " true"
                pending.extend((text[position:final], f"{file.variable} ={value}".encode()))
                position = final + len("return")
            pending.append(text[position:end])
            position = end

        def flush() -> None:
            nonlocal line
            piece = b"".join(pending)
            out.extend(_traced(piece, file.source, line))
            line += piece.count(b"\n")
            pending.clear()

        for call, paths in zip(file.scan.requires, file.modules, strict=True):
            at_start = certain and call.is_top_level
            if call.is_statement:
                copy_to(call.start)
                for path in paths:
                    if self._can_paste(path, at_start):
                        flush()
                        self._paste(path, out, at_start)
                    else:
                        pending.append(self._load(path, at_start))
                pending.append(b";" if call.before_parenthesis else b"")
            else:
                at_start = certain and call.assignment is not None
                copy_to(call.start if call.assignment is None else call.assignment)
                load = self._load(paths[0], at_start)
                pending.append(load if at_start and self._loaded[paths[0]] == "at start" else b"")
                copy_to(call.start)
                pending.append(self._value(paths[0]))
            pending.append(b"\n" * text.count(b"\n", call.start, call.end))
            position = call.end
        copy_to(len(text))
        flush()

    def _can_paste(self, path: Path, certain: bool) -> bool:
        """Text pasted where it may never run could not serve another require of the same file."""
        shape = self._files[path].scan
        needs_function = shape.returns_early or shape.uses_varargs
        return not (path in self._loaded or needs_function) and (certain or self._uses[path] == 1)

    def _paste(self, path: Path, out: _Lines, certain: bool) -> None:
        self._loaded[path] = "pasted"
        self._write(self._files[path], out, certain, pasted=True)
        if certain and out is self._program:
            self._functions_at = len(out)

    def _load(self, path: Path, certain: bool) -> bytes:
        """A statement after which the module has run, if one is needed."""
        file = self._files[path]
        argument = literal(file.name) if file.scan.uses_varargs else ""
        run = f"{file.variable} = load{file.variable}({argument})"
        if path not in self._loaded:
            self._loaded[path] = "at start" if certain else "on demand"
            self._define(file, None if certain else run)
            if certain:
                return f"{run} ".encode()
        return self._value(path) if self._loaded[path] == "on demand" else b""

    def _define(self, file: Module, run_on_demand: str | None) -> None:
        variable, last = file.variable, len(file.source.origins) - 1
        parameters = "..." if file.scan.uses_varargs else ""
        lines = _traced(f"function load{variable}({parameters})".encode(), file.source, 0)
        self._write(file, lines, certain=run_on_demand is None)
        ending = "return true end" if file.scan.final_return is None else "end"
        if run_on_demand:
            ending += (
                f" function require{variable}() if not ran{variable} then"
                f" ran{variable} = true {run_on_demand} end return {variable} end"
            )
        lines += _traced(ending.encode(), file.source, last)
        self._program[self._functions_at : self._functions_at] = lines
        self._functions_at += len(lines)

    def _value(self, path: Path) -> bytes:
        """An expression for the module's value."""
        file = self._files[path]
        if self._loaded[path] == "on demand":
            return f"require{file.variable}() ".encode()
        if self._loaded[path] == "pasted" and file.scan.final_return is None:
            return b"(true)"
        return f"{file.variable} ".encode()
