"""Finding that a file in out/ was built with --effort max or --keep-lines, and building so again.

The file holds nothing but the script, so the proof is that such a build gives the same bytes.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from stormgen.base.errors import StormgenError
from stormgen.base.files import shown
from stormgen.project.out_folder import read_output
from stormgen.project.script import Script
from stormgen.verify.side_by_side import compare

_Result = TypeVar("_Result")


def as_in_output(
    script: Script, build: Callable[[Script], _Result], text_of: Callable[[_Result], str]
) -> tuple[Script, _Result]:
    """The script with the options that give its `built_as` file, and a note of them; and its build.

    Where no options do, they are the script's own. Only those are tried that add to its settings.
    """
    result, path = build(script), script.built_as
    if not path or script.keep_lines:
        return script, result
    try:
        found = read_output(path)
    except StormgenError:
        return script, result
    text = text_of(result).encode()
    if found == text or len(found) > script.budget or not _behaves_like(script, found):
        return script, result
    others = {"--keep-lines": script.using(keep_lines=True)}
    if len(found) < len(text) and script.effort != "max":
        others["--effort max"] = script.using(effort="max")
    for option, other in others.items():
        if text_of(candidate := build(other)).encode() == found:
            note = f"using {option}, as {shown(path)} was built with it"
            return replace(other, notes=(*other.notes, note)), candidate
    return script, result


def _behaves_like(script: Script, text: bytes) -> bool:
    """Most stale files fail this at once, which spares the search."""
    options = {"properties": script.properties, "may_run_away": True}
    return not compare(script.source, text, **options).difference
