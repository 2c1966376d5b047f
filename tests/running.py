"""Running stormgen and git in the current folder, for the tests of the CI commands."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

from click.testing import CliRunner

from stormgen.cli import cli
from tests.installed import program


def stormgen(*arguments, status=0):
    result = CliRunner().invoke(cli, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(*arguments, status=0):
    return json.loads(stormgen(*arguments, "--format", "json", status=status).stdout)


def git(*arguments):
    alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    player = ["-c", "user.name=Player", "-c", "user.email=player@example.com"]
    command = [program("git"), *player, *arguments]
    return subprocess.run(command, env=os.environ | alone, check=True, capture_output=True).stdout


def commit():
    git("init", "--quiet")
    git("add", "--all")
    git("commit", "--quiet", "--message", "Save")


def snapshot():
    """Every file below the current folder, git's own included."""
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def logging(text):
    """A script that no optimizer can shorten by more than a constant: it logs this text."""
    return f'function onTick() debug.log("{text}") end'


def noise(length):
    """Text for a Lua string that packing cannot shorten: it has too many different characters."""
    alphabet = [chr(code) for code in range(32, 127) if chr(code) not in "\"'\\%$"]
    return "".join(Random(0).choices(alphabet, k=length))
