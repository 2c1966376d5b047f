"""The examples of the README and the manual, run as a player would, and their links."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from stormgen.base import clipboard
from stormgen.cli import cli
from stormgen.project.project import Project
from tests.projects import write

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page):
    """Each fenced block's language and text, and the last path quoted in the paragraph above."""
    text = (DOCS / page).read_text("utf-8")
    for found in re.finditer(r"^((?:[^\n]+\n)+)\n```(\w+)\n(.*?)^```", text, re.M | re.S):
        paths = re.findall(r"`([\w/-]+\.(?:toml|lua|py))`", found[1])
        yield found[2], found[3], paths[-1] if paths else None


def stormgen_commands(text):
    """The arguments of each command in a shell block, but for installing and running the tests."""
    for command in re.split(r"\n| && ", text.strip()):
        match shlex.split(command, comments=True):
            case ["stormgen", *words] | ["python", "-m", "stormgen", *words]:
                yield words
            case other:
                assert other[:3] in (["python", "-m", "pip"], ["python", "-m", "pytest"])


def follow(page, root):
    """Write the page's files, run its commands and its tests, and say how many of each ran."""
    commands = tests = 0
    for number, (language, text, path) in enumerate(blocks(page)):
        if language == "sh":
            for words in stormgen_commands(text):
                result = CliRunner().invoke(cli, words, catch_exceptions=False)
                assert result.exit_code == 0, result.output
                commands += 1
            continue
        path = path or f"example_{number}.txt"
        write(root, {path: text})
        if "def test_" in text:
            for name, test in runpy.run_path(str(root / path)).items():
                if name.startswith("test_"):
                    test()
                    tests += 1
    return commands, tests


pytestmark = pytest.mark.usefixtures("root")


def test_the_readme(root, monkeypatch):
    copied = []
    monkeypatch.setattr(clipboard, "copy", copied.append)
    commands, _ = follow("../README.md", root)
    assert commands >= 9
    assert "(20" in copied[0]  # the channel that it moves the target to
    assert "(20" not in (root / "out/interceptor.lua").read_text("ascii")


def test_every_link_leads_to_a_file_and_a_heading():
    for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in map(str.lower, anchors), (page.name, name, anchor)


def test_the_altitude_hold_template(root):
    assert follow("templates.md", root) == (2, 1)
    assert b'"gain"' in (root / "out/hover.lua").read_bytes()


def test_the_python_examples(root):
    assert follow("python.md", root) == (0, 8)


def test_the_project_examples(root):
    write(root, {"src/hud.lua": "function onDraw() screen.drawClear() end", "src/rocket.lua": ""})
    assert follow("project.md", root) == (4, 0)
    assert {path.name for path in root.glob("out/*")} == {
        "interceptor.lua",
        "hud.lua",
        "true-pn.lua",
    }

    write(root, {"stormgen.toml": [*blocks("project.md")][-1][1]})
    assert Project(root).script("rocket").wiring.pid_blocks[0].kp == 0.4
