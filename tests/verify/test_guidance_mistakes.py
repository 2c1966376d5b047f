"""The well-known mistakes of guidance scripts, made in a copy of the template, stop a build."""

import re
import shutil

import pytest
from click.testing import CliRunner

from stormgen.cli import cli
from stormgen.jobs.build import verification_runs
from stormgen.project.project import load_script
from stormgen.templating.catalog import BUILT_IN
from stormgen.verify.reference import compare_with_reference
from tests.projects import write

ROTATION = """require("quat")
Euler = {}
function Euler.toLocal(angles, v) return Quat.%s(Quat.fromEuler(angles), v) end
function Euler.rightAndUp(angles)
    local x, y, z = Vec3.new(1, 0, 0), Vec3.new(0, 1, 0), Vec3.new(0, 0, 1)
    x, y, z = Euler.toLocal(angles, x), Euler.toLocal(angles, y), Euler.toLocal(angles, z)
    return Vec3.new(x.x, y.x, z.x), Vec3.new(x.y, y.y, z.y)
end
"""
REPORT = re.compile(
    r"differs from its reference on tick \d+ of .*: on number channel (\d) \(\w+\) "
    r"the script gives (\S+) and the reference (\S+)"
)


@pytest.fixture(params=["guidance", "true-pn"])
def name(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(BUILT_IN / "guidance", tmp_path / "templates/guidance")
    write(tmp_path, {f"out/{request.param}.lua": "old"})
    return request.param


def edit(root, replacements):
    pattern, count = re.compile("|".join(map(re.escape, replacements))), 0
    for path in root.glob("templates/guidance/*.lua"):
        text, made = pattern.subn(lambda old: replacements[old[0]], path.read_text("utf-8"))
        path.write_text(text, "utf-8")
        count += made
    assert count, "the template no longer has the text to spoil"


def mismatch(root, name):
    """The channel, the script's value and the reference's, from a build that wrote nothing."""
    result = CliRunner().invoke(cli, ["build", name], catch_exceptions=False)
    assert (result.exit_code, (root / f"out/{name}.lua").read_bytes()) == (1, b"old")
    channel, got, wanted = REPORT.search(result.stderr).groups()
    return int(channel), float(got), float(wanted)


def test_a_flipped_sign(tmp_path, name):
    edit(tmp_path, {"turn.x": "(-turn.x)", "Vec3.dot(turn, right)": "-Vec3.dot(turn, right)"})
    channel, got, wanted = mismatch(tmp_path, name)
    assert got != wanted
    assert channel == 2 or name == "guidance"  # whose two axes share what they learn


def test_swapped_channels(tmp_path, name):
    edit(tmp_path, {".yaw}": ".pitch}", ".pitch}": ".yaw}"})
    assert mismatch(tmp_path, name)[0] == 1


def test_turns_taken_for_radians(tmp_path, name):
    edit(tmp_path, {"TURN = Angle.TURN": "TURN = 1"})
    channel, got, wanted = mismatch(tmp_path, name)
    assert channel in ((3, 4) if name == "true-pn" else (1, 2))
    assert got != wanted


def test_local_to_world_taken_for_world_to_local(tmp_path, name):
    write(tmp_path, {"templates/lib/euler.lua": ROTATION % "toWorld"})  # q v q*
    _, got, wanted = mismatch(tmp_path, name)
    assert got != wanted

    write(tmp_path, {"templates/lib/euler.lua": ROTATION % "toLocal"})  # q* v q
    script = load_script(name)
    assert compare_with_reference(script, verification_runs(script)).ticks > 1000
