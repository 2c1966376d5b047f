import json
import re
import runpy
import subprocess
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

from stormgen.jobs import init
from tests.projects import write
from tests.running import as_json, commit, git, noise, snapshot, stormgen

DOCS = Path(__file__).parents[2] / "docs"
WORKFLOW = Path(init.WORKFLOW)

pytestmark = pytest.mark.usefixtures("root")


def add_workflow(*arguments, folder=".", status=0):
    """Only the workflow, which spares building the example."""
    write(Path(folder), {"stormgen.toml": ""})
    return stormgen("init", folder, *arguments, status=status)


def test_a_new_project_passes_as_the_manual_says_until_a_script_grows():
    stormgen("init")
    commit()
    assert as_json("check", "--strict")["findings"] == []
    for page in ("check.md", "game-errors.md", "size.md", "ci.md"):
        text = (DOCS / page).read_text("utf-8")
        for command in re.findall(r"^stormgen ((?:check|size|where) .*)", text, re.M):
            stormgen(*command.replace("interceptor", "altimeter").split())  # which is quicker
    example = runpy.run_path("tests/test_scripts.py")
    tests = [test for name, test in example.items() if name.startswith("test_")]
    assert len([test() for test in tests]) == 3

    longer = noise(700)
    script = Path("src/altimeter.lua")
    script.write_bytes(script.read_bytes().replace(b'"%.0f m"', f'"%.0f m{longer}"'.encode()))
    findings = as_json("check", "altimeter", status=1)["findings"]
    assert [(each["rule"], each["file"]) for each in findings] == [
        ("budget", "stormgen.toml"),
        ("stale-output", "out/altimeter.lua"),
    ]
    summary = stormgen("size", "--against", "HEAD", "--format", "markdown").stdout
    assert re.search(rf"^\| altimeter \|.*\(over\).*\| \+{len(longer)} \|$", summary, re.M)
    assert re.search(r"^\| interceptor \|.*\| 0 \|$", summary, re.M)
    assert "over its budget" in stormgen("build", "altimeter", status=1).stderr
    assert git("status", "--porcelain") == b" M src/altimeter.lua\n"


def test_nothing_is_overwritten(root):
    write(root, {"src/altimeter.lua": "mine", ".gitignore": "mine"})
    before = snapshot()
    assert "src/altimeter.lua" in stormgen("init", status=1).stderr
    assert snapshot() == before

    Path("src/altimeter.lua").unlink()
    assert "kept  .gitignore" in stormgen("init").stdout
    assert Path(".gitignore").read_bytes() == b"mine"
    before = snapshot()
    assert "a project already" in stormgen("init", status=1).stderr
    assert snapshot() == before


def test_a_project_gets_only_the_workflow():
    add_workflow()
    assert set(snapshot()) == {Path("stormgen.toml"), WORKFLOW}


def test_stormgen_is_never_installed_by_name():
    assert "STORMGEN_SOURCE" in add_workflow().stderr
    installs = re.findall(r"pip install.*", WORKFLOW.read_text("utf-8"))
    assert installs == ['pip install pytest -- "$STORMGEN_SOURCE"']


@pytest.mark.parametrize(
    "source",
    ["stormgen", "stormgen==1", "https://me:secret@example.com/a", "./a' }} b", "https://[x"],
)
def test_a_source_that_is_a_name_or_unsafe_to_commit_is_refused(source):
    assert "not on PyPI" in add_workflow("--install-from", source, status=1).stderr
    assert not WORKFLOW.exists()


def test_the_source_is_the_commit_that_this_copy_came_from_less_credentials(monkeypatch):
    url, checkout = "https://me:secret@example.com/a/b", {"vcs": "git", "commit_id": "abc"}
    record = json.dumps({"url": url, "vcs_info": checkout})
    monkeypatch.setattr(
        metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: record)
    )
    add_workflow()
    assert "|| 'git+https://example.com/a/b@abc' }}" in WORKFLOW.read_text("utf-8")


def test_a_source_can_be_given_later_unless_the_workflow_has_been_edited():
    add_workflow()
    without_source = WORKFLOW.read_bytes()
    add_workflow("--install-from", "./a.whl")
    assert "|| './a.whl' }}" in WORKFLOW.read_text("utf-8")
    WORKFLOW.write_bytes(edited := without_source + b"# mine")
    assert "delete .github" in add_workflow("--install-from", "./a.whl", status=1).stderr
    assert WORKFLOW.read_bytes() == edited


def test_the_next_step_is_named():
    settings = {"lifeboatapi.stormworks.libs.gitLibraries": [{"name": "Lib", "gitUrl": "../lib"}]}
    script = {"a.lua": "function onTick() end"}
    write(Path("boat"), script | {".vscode/settings.json": json.dumps(settings)})
    told = stormgen("init", "boat").stderr
    assert "go into the folder boat. There, run `stormgen libraries`, and then" in told
    write(Path(), script)
    assert "Next: run `stormgen build`" in stormgen("init").stderr
    assert "commit the workflow" in add_workflow(folder="other").stderr


def test_a_project_below_the_top_of_its_repository():
    git("init", "--quiet")
    assert "move this one to .github" in add_workflow(folder="my boat").stderr
    assert 'working-directory: "my boat"' in ("my boat" / WORKFLOW).read_text("utf-8")


@pytest.mark.parametrize(
    "arguments", [[], ["--install-from", "./tools/stormgen-1-py3-none-any.whl"]]
)
def test_the_workflow_passes_actionlint(arguments, actionlint):
    add_workflow(*arguments)
    done = subprocess.run([actionlint, WORKFLOW], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
