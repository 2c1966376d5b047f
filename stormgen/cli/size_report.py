"""Sizes as text, as Markdown for a pull request, and as JSON."""

import json
import re
from collections.abc import Sequence

from stormgen.base.errors import Place, counted
from stormgen.base.files import shown
from stormgen.base.toml_file import spelt
from stormgen.cli.tables import table
from stormgen.jobs.size import FeatureSize, Size
from stormgen.linker.library import BUILT_IN

_FUNCTIONS_SHOWN = 10
_SCRIPTS_IN_DETAIL = 10  # a longer report has only its summary
_COST_HEADERS = ("Characters", "Function or feature", "")


def as_text(sizes: list[Size], against: str | None, in_full: bool) -> str:
    """The summary, then each script's costs; unless `in_full`, its largest functions only.

    With a ref, it leads with the total, and unless `in_full` lists only what changed.
    """
    listed = [size for size in sizes if _is_notable(size) or in_full]
    parts = [_total(sizes, against)] if against else []
    if listed:
        headers, summary = _summary(_in_order(listed))
        parts.append(table(headers, summary, right=range(1, len(headers))))
    parts += [f"note: {size.name}: {size.note}" for size in listed if size.note]
    if len(listed) > _SCRIPTS_IN_DETAIL and not in_full:
        return "\n\n".join([*parts, "Name a script to see what its functions cost."])
    for size in listed:
        if rows := _costs(size, None if in_full else _FUNCTIONS_SHOWN):
            parts.append(f"{size.name}:\n{table(_COST_HEADERS, rows, right=[0])}")
    return "\n\n".join(parts)


def _is_notable(size: Size) -> bool:
    """All are, but for one that has its size of the ref and is within its budget."""
    return size.status != "kept" or bool(size.change) or (size.headroom or 0) < 0


def _in_order(sizes: list[Size]) -> list[Size]:
    """The largest change first."""
    return sorted(sizes, key=lambda size: -abs(size.change or 0))


def _total(sizes: list[Size], against: str) -> str:
    used, change = sum(size.used or 0 for size in sizes), sum(size.change or 0 for size in sizes)
    changed = sum(bool(size.change) for size in sizes)
    return (
        f"Total: {used:,} characters, {f'{change:+,}' if change else 'the same'} since {against}. "
        f"{changed:,} of {counted(len(sizes), 'script')} changed in size."
    )


def as_markdown(sizes: list[Size], against: str | None) -> str:
    """The same, with the costs and the unchanged scripts folded away."""
    listed = _in_order([*filter(_is_notable, sizes)])
    parts = ["### Script sizes" + (f" against {_escaped(against)}" if against else "")]
    parts += [_escaped(_total(sizes, against))] if against else []
    parts += [_markdown_summary(listed)] if listed else []
    parts += [_escaped(f"Note on {size.name}: {size.note}") for size in listed if size.note]
    costs = [(size.name, *row) for size in listed for row in _costs(size, _FUNCTIONS_SHOWN)]
    if costs and len(listed) <= _SCRIPTS_IN_DETAIL:
        details = _markdown_table(("Script", *_COST_HEADERS), costs, ["---", "---:", "---", "---"])
        parts += _folded("Functions and features", details)
    unchanged = [size for size in sizes if not _is_notable(size)]
    if 0 < len(unchanged) <= _SCRIPTS_IN_DETAIL:
        parts += _folded("Unchanged", _markdown_summary(unchanged))
    return "\n\n".join(parts)


def _markdown_summary(sizes: list[Size]) -> str:
    headers, rows = _summary(sizes)
    return _markdown_table(headers, rows, ["---"] + ["---:"] * (len(headers) - 1))


def _folded(title: str, content: str) -> list[str]:
    return [f"<details><summary>{title}</summary>", content, "</details>"]


def as_json(sizes: list[Size], against: str | None) -> str:
    keys = ("name", "used", "budget", "headroom", "percent", "status", "before", "change", "note")
    scripts = [
        {
            **{key: getattr(size, key) for key in keys},
            "functions": [
                {"name": name, "file": place.file, "line": place.line, "characters": characters}
                for name, place, characters in size.functions
            ],
            "features": [feature._asdict() for feature in size.features],
        }
        for size in sizes
    ]
    return json.dumps({"against": against, "scripts": scripts}, indent=2)


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"


def _summary(sizes: list[Size]) -> tuple[list[str], list[list[str]]]:
    headers = ["Script", "Used", "Budget", "Headroom", "Of budget"]
    rows = []
    for size in sizes:
        share = "" if size.percent is None else f"{size.percent:.1f}%"
        share += " (over)" if (size.headroom or 0) < 0 else ""
        rows.append([size.name, *map(_number, (size.used, size.budget, size.headroom)), share])
    if any(size.status for size in sizes):
        headers += ["Before", "Change"]
        for row, size in zip(rows, sizes, strict=True):
            change = f"{size.change:+,}" if size.change else "0" if size.status == "kept" else ""
            remark = "" if size.status == "kept" else f" ({size.status})"
            row += [_number(size.before), (change + remark).strip()]
    return headers, rows


def _costs(size: Size, most: int | None) -> list[tuple[str, str, str]]:
    rows = [(f"{count:,}", name, _shortened(place)) for name, place, count in size.functions[:most]]
    if rest := size.functions[len(rows) :]:
        total = sum(function.characters for function in rest)
        rows.append((f"{total:,}", f"{len(rest)} more", "name the script to list them"))
    return [*rows, *map(_feature, size.features)]


def _shortened(place: Place) -> str:
    """A place without the folder that stormgen is installed in."""
    built_in, text = f"{shown(BUILT_IN)}/", str(place)
    return f"templates/{text.removeprefix(built_in)}" if text.startswith(built_in) else text


def _feature(feature: FeatureSize) -> tuple[str, str, str]:
    name, value, other, change = feature
    if value is True:
        return f"{-change:,}", name, "is on, and costs this"
    remark = "is off, and would add this" if value is False else f"in place of {spelt(value)}"
    return f"{change:+,}", name if value is False else f"{name} = {spelt(other)}", remark


def _escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|\b_|_\b", r"\\\g<0>", " ".join(text.splitlines()))


def _markdown_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], alignments: Sequence[str]
) -> str:
    lines = [headers, alignments, *([*map(_escaped, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
