"""What a shell does to arguments on other systems, and those of Windows leave to the program."""

import os
from collections.abc import Iterator, Sequence
from glob import glob

_TEXT_OPTIONS = ("--set", "--input", "--block", "--against")  # whose values are never paths


def expanded(arguments: Sequence[str]) -> Iterator[str]:
    """The arguments with ~, %NAME% and wildcards filled in, but for the values that are text."""
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before in _TEXT_OPTIONS or argument.partition("=")[0] in _TEXT_OPTIONS:
            yield argument
            continue
        path = argument
        if not os.path.lexists(path):
            path = os.path.expandvars(os.path.expanduser(path))
        files = glob(path.replace("[", "[[]"), recursive=True) if {"*", "?"} & {*path} else []
        yield from sorted(files) or [path]
