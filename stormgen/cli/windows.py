"""What a shell does to paths on other systems, and those of Windows leave to the program."""

import os
import re
from collections.abc import Iterator, Sequence
from glob import glob
from itertools import islice

import click


def expanded(group: click.Group, arguments: Sequence[str]) -> list[str]:
    """The command line with ~, %NAME% and wildcards filled in, where the type is `click.Path`."""
    context = click.Context(group)
    name, *rest = arguments or [""]
    command = name in group.list_commands(context) and group.get_command(context, name)
    return [name, *_expanded_for(command.params, iter(rest))] if command else [*arguments]


def _expanded_for(parameters: list[click.Parameter], words: Iterator[str]) -> Iterator[str]:
    """Give each word to its parameter, as click will. Wrong calls are left for click to refuse."""
    positional = [each for each in parameters if isinstance(each, click.Argument)]
    with_values = {
        flag: option
        for option in parameters
        if isinstance(option, click.Option) and not (option.is_flag or option.count)
        for flag in option.opts
    }
    options_ended = False
    for word in words:
        if options_ended or word == "-" or not word.startswith("-"):
            yield from _files(word) if positional and _is_path(positional[0]) else [word]
            if positional and positional[0].nargs == 1:
                del positional[0]
            continue
        options_ended = word == "--"
        is_long = word.startswith("--")
        flag, equals, joined = word.partition("=") if is_long else (word[:2], "", word[2:])
        option = with_values.get(flag)
        if option and (equals or joined):  # --output=FILE or -oFILE
            yield flag + equals + _value(option, joined)
        else:
            yield word
        if option:
            still_due = option.nargs - bool(equals or joined)
            yield from (_value(option, each) for each in islice(words, still_due))


def _is_path(parameter: click.Parameter) -> bool:
    return isinstance(parameter.type, click.Path)


def _value(option: click.Option, word: str) -> str:
    """An option names one file, so a pattern that fits several stays, and is no valid name."""
    files = _files(word) if _is_path(option) else []
    return files[0] if len(files) == 1 else word


def _files(word: str) -> list[str]:
    """The paths that a word stands for: itself, if it is a file's name or a pattern fits none."""
    if os.path.lexists(word):
        return [word]
    # Of 'my folder\', which is how its Tab key completes a name, PowerShell 5 passes: my folder"
    path = word.removesuffix('"')
    path = re.sub(r"^~(?=$|[/\\])", lambda _: os.path.expanduser("~"), path)
    path = re.sub(r"%([^%]+)%", lambda name: os.environ.get(name[1], name[0]), path)
    files = glob(path.replace("[", "[[]"), recursive=True) if {"*", "?"} & {*path} else []
    # A file's name must not pass for an option.
    return [f"./{file}" if file.startswith("-") else file for file in sorted(files)] or [path]
