import errno
import os
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from stormgen import __version__
from stormgen.cli import COMMANDS, cli
from tests.projects import MANIFEST, scale_project, write

ROOT = Path(__file__).parents[2]


def python(*arguments, cwd=ROOT, encoding="utf-8", stdout=subprocess.PIPE):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": encoding}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, stdout=stdout, stderr=subprocess.PIPE)


def test_help_lists_every_command_and_imports_none():
    result = python("-X", "importtime", "-m", "stormgen", "--help")
    imported = {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}
    own = {name for name in imported if "stormgen" in name} - {"stormgen.cli.windows"}
    assert own == {"stormgen", "stormgen.cli"}
    assert all(f"\n  {name} " in result.stdout.decode() for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(name):
    result = CliRunner().invoke(cli, [name, "--help"])
    assert result.exit_code == 0
    assert result.stdout.startswith(f"Usage: stormgen {name} ")


def test_version():
    assert CliRunner().invoke(cli, ["--version"]).stdout.split()[-1] == __version__


def test_an_unknown_command_is_a_wrong_call_with_a_suggestion():
    result = CliRunner().invoke(cli, ["biuld"])
    assert result.exit_code == 2
    assert "did you mean 'build'?" in result.stderr


@pytest.mark.parametrize("encoding", ["cp932", "cp1252"])
def test_a_console_that_lacks_a_character_still_works(tmp_path, encoding):
    scale_project(tmp_path, manifest=MANIFEST.replace("Scales", "Größe 誘導"))
    listing = python("-m", "stormgen", "templates", cwd=tmp_path, encoding=encoding)
    assert listing.returncode == 0
    assert {"cp932": "誘導", "cp1252": "Größe"}[encoding] in listing.stdout.decode(encoding)

    write(tmp_path, {"stormgen.toml": '"Größe 誘導" = 1'})
    failed = python("-m", "stormgen", "templates", cwd=tmp_path, encoding=encoding)
    assert (failed.returncode, failed.stdout) == (1, b"")
    assert failed.stderr.startswith(b"error: stormgen.toml:1: unknown key")


@pytest.mark.parametrize("encoding", ["cp932", "cp1252"])
def test_japanese_paths_go_from_a_source_to_a_saved_file_and_back(tmp_path, encoding):
    root = tmp_path / "私の boat"
    project = '[scripts."誘導 é"]\nsource = "ソース/表示 1.lua"'
    write(
        root, {"stormgen.toml": project, "ソース/表示 1.lua": "function onTick() debug.log(1) end"}
    )
    for arguments in (["export", "pid", "-o", "船 1.xml"], ["build", "--into", "船 1.xml"]):
        assert python("-m", "stormgen", *arguments, cwd=root, encoding=encoding).returncode == 0
    extracted = python(
        "-m", "stormgen", "extract", "船 1.xml", "-o", "-", cwd=root, encoding=encoding
    )
    assert extracted.stdout == (root / "out/誘導 é.lua").read_bytes()


def test_annotations_for_github_are_utf_8_in_any_code_page(tmp_path):
    write(tmp_path, {"表示.lua": "x = = 1"})
    arguments = ("check", "--format", "github", "表示.lua")
    result = python("-m", "stormgen", *arguments, cwd=tmp_path, encoding="cp1252")
    assert "表示.lua,line=1".encode() in result.stdout


@pytest.mark.parametrize(
    ("number", "said"), [(errno.ENOSPC, f"error: [Errno {errno.ENOSPC}] no\n"), (errno.EINVAL, "")]
)
def test_a_failure_of_the_system_has_no_traceback(monkeypatch, number, said):
    def fail():
        raise OSError(number, "no")

    monkeypatch.setattr("stormgen.cli.templates.load_project", fail)
    result = CliRunner().invoke(cli, ["templates"], catch_exceptions=False)
    assert (result.exit_code, result.stderr) == (1, said)


def test_a_closed_pipe_is_quiet(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert python("-m", "stormgen", "templates", cwd=tmp_path, stdout=pipe).stderr == b""


@pytest.mark.parametrize(
    ("typed", "value"),
    [("4", 4), (" .5", 0.5), ("True", True), ("true-pn", "true-pn"), ('"4"', "4"), ("a=b", "a=b")],
)
def test_set_reads_values_as_they_are_typed(typed, value):
    from stormgen.cli.options import set_option

    command = click.command()(set_option(lambda overrides: overrides))
    got = command.main(["--set", f"key={typed}"], standalone_mode=False)["key"]
    assert (got, type(got)) == (value, type(value))
