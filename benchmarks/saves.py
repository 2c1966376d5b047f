"""Inject into and extract from real saved files, and time a large vehicle.

    python benchmarks/saves.py FOLDER...

The folders are searched for .xml files, which are only read. Clones of
doc-quadub/stormworks-backups, PieKing1215/sw-rs and tomshackell/stormworks on GitHub have plenty.
Exits with 1 on a fault.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from meter import PYTHON, measure, print_table

from stormgen.base.errors import StormgenError
from stormgen.jobs.extract import extract
from stormgen.jobs.inject import Placement, inject
from stormgen.saves.markup import dump, parse
from stormgen.saves.scripts import LuaBlock, SavedFile, read_saved

PROBE = 'a="it\'s"\nif b<c and c>d&1 then\n\te="&amp;%"end'
PROBE_AS_SAVED = b' script=\'a="it&apos;s"\nif b&lt;c and c&gt;d&amp;1 then\n\te="&amp;amp;%"end\''

INJECT = """
import pathlib
from stormgen.jobs.inject import Placement, inject
inject([Placement("x=1", "1")], pathlib.Path("boat.xml"))
"""


def round_trip(saved: SavedFile, block: LuaBlock) -> list[str]:
    """What went wrong in injecting a script into a copy of the file, if anything."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy.xml")
        copy.write_bytes(saved.content)
        backup = inject([Placement(PROBE, str(block.number))], copy).backup
        changed = copy.read_bytes()
        after = read_saved(copy).blocks[block.number - 1]
        (extracted,) = extract([after], Path(scratch, "script.lua"))

        # Judged without stormgen's reader: the pieces around the probe must be the original's,
        # with nothing but one script attribute, or none, in each gap.
        first, *pieces = changed.split(PROBE_AS_SAVED)
        gap = re.compile(rb"""(?: script=(?:"[^"]*"|'[^']*'))?""")
        position, same = len(first), saved.content.startswith(first)
        for piece in pieces:
            position = found.end() if (found := gap.match(saved.content, position)) else position
            same &= saved.content.startswith(piece, position)
            position += len(piece)

        inject([Placement(block.script.decode(), str(block.number))], copy)
        checks = {
            "the script comes back": extracted.read_bytes() == PROBE.encode(),
            "the rest is the same": same and position == len(saved.content),
            "the state copy is updated": len(pieces) == 1 + (b"<component_states>" in changed),
            "the backup is the original": backup and backup.read_bytes() == saved.content,
            "the old script gives the old file": copy.read_bytes() == saved.content
            or not block.script,
        }
    return [check for check, passed in checks.items() if not passed]


def time_injection(vehicle: SavedFile, times: int) -> tuple[str, str]:
    """A row for a whole process that injects into the vehicle, with its bodies repeated."""
    before, _, rest = vehicle.content.partition(b"<bodies>")
    bodies, _, after = rest.rpartition(b"</bodies>")
    content = b"%b<bodies>%b</bodies>%b" % (before, bodies * times, after)
    with tempfile.TemporaryDirectory() as scratch:

        def reset() -> None:
            Path(scratch, "boat.xml.1.bak").unlink(missing_ok=True)
            Path(scratch, "boat.xml").write_bytes(content)

        run = measure([PYTHON, "-c", INJECT], cwd=Path(scratch), repeats=5, before=reset)
    label = f"inject without the build, {len(content) / 1e6:.1f} MB vehicle"
    return label, f"{run.seconds:.2f} s, {run.megabytes:.0f} MB"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    files = sorted(path for folder in parser.parse_args().folders for path in folder.rglob("*.xml"))
    counts: Counter[str] = Counter()
    largest = None
    for path in files:
        try:
            saved = read_saved(path)
        except StormgenError as error:
            damaged = "damaged" in error.message or b'<c type="56">' in path.read_bytes()
            counts["faults" if damaged else "files of other kinds, refused"] += 1
            if damaged:
                print(error)
            continue
        is_vehicle = b"<vehicle" in saved.content[:100]
        kind = "vehicles" if is_vehicle else "microcontrollers"
        counts[f"{kind} read"] += 1
        counts[f"{kind} with a Lua block"] += bool(saved.blocks)
        if not is_vehicle:
            same = dump(parse(saved.content, path.name)) == saved.content
            counts["microcontrollers that export's writer gives back byte for byte"] += same
        elif saved.blocks and len(saved.content) > len(largest.content if largest else b""):
            largest = saved
        for block in saved.blocks:
            faults = round_trip(saved, block)
            counts["faults" if faults else "Lua blocks that passed the round trip"] += 1
            for fault in faults:
                print(f"{path}: block {block.number}: not true that {fault}")

    rows: list[tuple[str, object]] = sorted({"faults": 0, **counts}.items())
    rows += [time_injection(largest, times) for times in (1, 10)] if largest else []
    print_table(("Check", "Result"), rows)
    return bool(counts["faults"])


if __name__ == "__main__":
    sys.exit(main())
