"""Bring the README's minified script up to date: `python -m tests.readme_example`."""

import re
from pathlib import Path

from stormgen import minify_text

README = Path(__file__).parents[1] / "README.md"
SCRIPT = re.compile(r"(\d+) characters:\n\n```lua\n(.*?)\n```", re.S)


def refreshed(readme):
    """The README with its second script minified from its first, and the sizes of both."""
    before, _ = SCRIPT.finditer(readme)
    source = before[2]
    scripts = iter([source, minify_text(source).text])

    def shown(_):
        script = next(scripts)
        return f"{len(script)} characters:\n\n```lua\n{script}\n```"

    return SCRIPT.sub(shown, readme)


if __name__ == "__main__":
    README.write_text(refreshed(README.read_text("utf-8")), "utf-8", newline="\n")
