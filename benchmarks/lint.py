"""The lint's errors in other people's scripts, and the CPU time of the lint and the comparison.

    python benchmarks/lint.py FOLDER...

Each folder is a clone, such as CLONES/MumenR/Stormworks-Microcontrollers. Scripts that do not
load, as for want of a library, are counted and left out.
"""

import sys
import time
from pathlib import Path

from stormgen.base.errors import StormgenError
from stormgen.lint import errors_in, lint_script
from stormgen.project.discovery import defines_a_callback
from stormgen.project.patterns import lua_files
from stormgen.project.project import load_project
from stormgen.sandbox import check_syntax
from stormgen.verify.side_by_side import compare


def measure(folder: Path) -> None:
    linting = comparing = 0.0
    loaded = refused = 0
    files = [file for file in lua_files(folder.absolute()) if defines_a_callback(file.read_bytes())]
    for file in files:
        try:
            script = load_project(file.parent).script(file)
            check_syntax(script.source)
        except StormgenError:
            continue
        start = time.process_time()
        errors = errors_in(lint_script(script))
        middle = time.process_time()
        compare(script.source, script.source.text, may_run_away=True)
        linting, comparing = linting + middle - start, comparing + time.process_time() - middle
        loaded, refused = loaded + 1, refused + bool(errors)
        for error in errors:
            print(f"{error.place}: {error.message} [{error.rule}]")
    print(f"{folder.name}: {loaded} of {len(files)} scripts load, and {refused} have errors")
    each = max(loaded, 1)
    print(f"  CPU seconds a script: lint {linting / each:.3f}, comparison {comparing / each:.3f}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(Path(name))
