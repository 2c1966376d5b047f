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
from stormgen.saves import folder
from tests import readme_example
from tests.circuit.logic import load
from tests.projects import write
from tests.running import as_json, commit, stormgen
from tests.saves.fixtures import placed, vehicle

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def blocks(page):
    """Each fenced block's language and text, and the last path quoted in the paragraph above."""
    text = (DOCS / page).read_text("utf-8")
    for found in re.finditer(r"^((?:[^\n]+\n)+)\n```(\w+)\n(.*?)^```", text, re.M | re.S):
        paths = re.findall(r"`([\w/-]+\.(?:toml|lua|py))`", found[1])
        yield found[2], found[3], paths[-1] if paths else None


def stormgen_commands(text):
    """The arguments of each command in a shell block, but for installing and running the tests."""
    for command in text.splitlines():
        match shlex.split(command):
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


def test_the_readme_shows_what_minify_makes_today():
    readme = readme_example.README.read_text("utf-8")
    assert readme == readme_example.refreshed(readme), readme_example.__doc__


def test_the_readme_lists_every_page():
    readme = readme_example.README.read_text("utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_a_players_commands_mean_the_same_in_cmd_and_powershell():
    for_players, _ = readme_example.README.read_text("utf-8").split("## Pages for contributors")
    pages = {"../README.md", *re.findall(r"\(docs/([\w-]+\.md)\)", for_players)}
    for page in pages - {"measurements.md", "testing.md"}:
        commands = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)
        unquoted = re.sub(r'"[^"$`]*"', "", "".join(commands))
        assert re.findall(r"[#&|;,'$`<>(){}\[\]\\]", unquoted) == [], page


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in map(str.lower, anchors), (page.name, name, anchor)


@pytest.fixture
def game(root, monkeypatch):
    """The game's folder of saved files, where `--game` looks."""
    write(root, {"game/data/vehicles/other.xml": ""})
    monkeypatch.setattr(folder, "_candidates", lambda system: [root / "game"])
    return root / "game/data"


def test_the_touch_screen_reaches_a_saved_vehicle_and_works_there(root, game):
    boat = vehicle(placed("Bridge", id4=b'"a=1"'), placed("panel", id4=b'"b=2"'))
    (game / "vehicles/Boat.xml").write_bytes(boat)
    assert follow("touch-screen.md", root) == (3, 0)

    exported = game / "microprocessors/panel.xml"
    wired = {node.label for node in load(exported).nodes} - {"Video in"}
    page = (DOCS / "touch-screen.md").read_text("utf-8")
    assert len(wired) == 4 and all(f"| `{label}` |" in page for label in wired)
    for touch, lit in ("16,16@10", True), ("16,5@10", False):
        assert as_json("run", exported, "--touch", touch)["outputs"]["Lights"] is lit
    assert "LIGHT" in stormgen("extract", "--game", "Boat", "--block", "panel").stdout


def test_the_heading_hold_passes_with_the_tuned_gains_only(root, game):
    shorter = {"sim": ["--shots=10"], "tune": ["--generations=1", "--shots=2", "--workers=1"]}
    printed = []
    for language, text, path in blocks("heading-hold.md"):
        if language != "sh":
            write(root, {path: text})
            continue
        for words in stormgen_commands(text):
            printed.append(stormgen(*words, *shorter.get(words[0], ())).stdout)
    guessed, _, tuned, _ = printed
    assert float(re.search(r"Hit ([\d.]+)%", guessed)[1]) <= 20 and "Hit 100.0%" in tuned
    page = (DOCS / "heading-hold.md").read_text("utf-8")
    nodes = load(game / "microprocessors/heading.xml").nodes
    assert len(nodes) == 3 and all(f"| `{node.label}` |" in page for node in nodes)


def test_an_existing_repository_passes_ci(root):
    write(root, {"Bridge/hud.lua": "function onDraw() screen.drawClear() end"})
    commit()
    assert follow("ci.md", root) == (4, 0)
    assert (root / "out/hud.lua").exists() and (root / ".github/workflows/stormgen.yml").exists()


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

    write(root, {"stormgen.toml": [*blocks("settings.md")][-1][1]})
    assert Project(root).script("rocket").wiring.pid_blocks[0].kp == 0.4
