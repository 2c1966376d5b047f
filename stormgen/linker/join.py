"""Writing a script and its modules as one program.

A `require` that is a statement is replaced by the file's text, as LifeBoatAPI does. One that is an
expression behaves as in Lua: the file becomes a function, which runs once and gives the value. So
does a statement where pasting would not do, as `_can_paste` says.
"""

from pathlib import Path
from typing import Literal, NamedTuple

from stormgen.base.source import Source
from stormgen.linker.modules import Module, Modules
from stormgen.linker.scan import Require
from stormgen.lua.literals import literal

_Lines = list[tuple[bytes, tuple[str, int]]]  # each with its origin


def join(modules: Modules) -> Source:
    """The whole program, with every line traced to its file."""
    return _Joiner(modules).program()


def loader_of(file: Module) -> str:
    """The name of the global function that holds the file's code, unless that is pasted."""
    return f"load{file.variable}"


class _Site(NamedTuple):
    """The place in the program where a file's text goes."""

    lines: _Lines
    runs_at_start: bool  # exactly once, as the script starts
    is_pasted: bool = False
    ends_block: bool = False  # no statement follows it in its block


class _Copier:
    """Copies a file's text to some lines, with other text put in on the way."""

    def __init__(self, source: Source, lines: _Lines) -> None:
        self.position = 0  # how much of the file is done
        self._source, self._lines = source, lines
        self._pending = bytearray()
        self._line = 0  # of the file, counted from 0, on which the pending text starts

    def copy_to(self, offset: int) -> None:
        self._pending += self._source.text[self.position : offset]
        self.position = offset

    def skip_to(self, offset: int) -> None:
        self.insert("\n" * self._source.text.count(b"\n", self.position, offset))
        self.position = offset

    def insert(self, lua: str) -> None:
        self._pending += lua.encode()

    def end_line(self) -> None:
        """Hand over the pending text, so that lines of another file can follow it."""
        texts = bytes(self._pending).split(b"\n")
        origins = self._source.origins[self._line : self._line + len(texts)]
        self._lines += zip(texts, origins, strict=True)
        self._line += len(texts) - 1
        self._pending.clear()


class _Joiner:
    """Writes the program, in the order of its text."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._files = modules.files
        self._loaded: dict[Path, Literal["pasted", "at start", "on demand"]] = {}
        self._program: _Lines = []
        # Modules' functions are defined here: ahead of the top-level statement being written.
        self._loaders_at = 0
        # The files that only statements inside functions require.
        varargs = (path for path, file in self._files.items() if file.scan.uses_varargs)
        others = modules.pasted_with([modules.main, *modules.valued, *varargs], in_functions=False)
        self._in_functions = self._files.keys() - others

    def program(self) -> Source:
        self._write(self._modules.main, _Site(self._program, runs_at_start=True))
        lines, origins = zip(*self._program, strict=True)
        return Source(b"\n".join(lines), origins)

    def _write(self, path: Path, site: _Site) -> None:
        """Add a file's text to the site's lines, with its requires replaced."""
        file = self._files[path]
        copier = _Copier(file.source, site.lines)
        if site.is_pasted and file.scan.starts_with_parenthesis:
            copier.insert(";")
        # What takes the place of the word `return` at the file's end, and what closes that.
        final_return = file.scan.final_return if site.is_pasted else None
        opening, closing = self._pasted_return(path, site)

        def copy_to(offset: int) -> None:
            if final_return is not None and copier.position <= final_return < offset:
                copier.copy_to(final_return)
                copier.insert(opening)
                copier.skip_to(final_return + len("return"))
            copier.copy_to(offset)

        is_top_level = site.lines is self._program and site.runs_at_start
        for call, paths in file.requires:
            if is_top_level and copier.position <= call.outermost_start:
                copy_to(call.outermost_start)
                copier.end_line()
                self._loaders_at = len(self._program)
            # After an early `return`, the rest of a module may never run.
            is_reached = site.runs_at_start and not (
                file.scan.returns_early and path != self._modules.main
            )
            if call.is_statement:
                copy_to(call.start)
                at_start = is_reached and call.is_top_level
                ends_block = call.ends_block and (site.ends_block or not call.is_top_level)
                self._statement(call, paths, copier, _Site(site.lines, at_start, True, ends_block))
            elif paths:
                at_start = is_reached and call.runs_first
                copy_to(call.outermost_start if at_start else call.start)
                copier.insert(self._load(paths[0], at_start))
                copy_to(call.start)
                copier.insert(self._value(paths[0]))
            else:
                continue  # its module is missing
            copier.skip_to(call.end)
        copy_to(len(file.source.text))
        copier.end_line()
        if final_return is not None and closing:
            site.lines.append((closing.encode(), file.source.origins[-1]))

    def _statement(self, call: Require, paths: list[Path], copier: _Copier, site: _Site) -> None:
        """Write what stands in for a `require` statement."""
        for path in paths:
            if self._can_paste(path, site):
                copier.end_line()
                self._loaded[path] = "pasted"
                self._write(path, site._replace(ends_block=site.ends_block and path == paths[-1]))
            else:
                copier.insert(self._load(path, site.runs_at_start))
                if self._loaded[path] == "on demand":
                    copier.insert(self._value(path))
        if call.before_parenthesis:
            copier.insert(";")

    def _can_paste(self, path: Path, site: _Site) -> bool:
        """Whether the file's text can stand at the site, for this require and any later ones."""
        scan = self._files[path].scan
        if path in self._loaded:
            return False
        if path in self._in_functions:
            return True
        if scan.returns_early or scan.uses_varargs:
            return False
        # Text that may never run could not serve another require of the same file.
        return site.runs_at_start or self._modules.uses[path] == 1

    def _pasted_return(self, path: Path, site: _Site) -> tuple[str, str]:
        """The Lua before and after the values of the `return` that ends a pasted file.

        In a function it leaves the function. Elsewhere it would end the whole script, and with a
        value and more statements to follow it would not be Lua, so the script carries on.
        """
        file = self._files[path]
        if path in self._in_functions and (site.ends_block or not file.scan.returns_value):
            return "do return", "end"
        if not file.scan.returns_value:
            return f"{file.variable} = true", ""
        return f"{file.variable} =", self._true_for_nil(path)

    def _load(self, path: Path, at_start: bool) -> str:
        """Define the module's function if it is new. Gives a statement that must follow, if any."""
        if path in self._loaded:
            return ""
        self._loaded[path] = "at start" if at_start else "on demand"
        file = self._files[path]
        variable, origins = file.variable, file.source.origins
        parameters, argument = ("...", literal(file.name)) if file.scan.uses_varargs else ("", "")
        run = f"{variable} = {loader_of(file)}({argument}) {self._true_for_nil(path)} "

        lines = [(f"function {loader_of(file)}({parameters})".encode(), origins[0])]
        self._write(path, _Site(lines, at_start))
        ending = "return true end" if file.scan.final_return is None else "end"
        if not at_start:
            ending += (
                f" function require{variable}() if not ran{variable} then"
                f" ran{variable} = true {run}end return {variable} end"
            )
        lines.append((ending.encode(), origins[-1]))
        self._program[self._loaders_at : self._loaders_at] = lines
        self._loaders_at += len(lines)
        return run if at_start else ""

    def _true_for_nil(self, path: Path) -> str:
        """As in Lua, the value of a module that returns nil is true."""
        file = self._files[path]
        is_needed = file.scan.may_return_nil and path in self._modules.valued
        return f"if {file.variable} == nil then {file.variable} = true end" if is_needed else ""

    def _value(self, path: Path) -> str:
        """An expression for the module's value."""
        file = self._files[path]
        if self._loaded[path] == "on demand":
            return f"require{file.variable}() "
        if self._loaded[path] == "pasted" and file.scan.final_return is None:
            return "(true)"
        return f"{file.variable} "
