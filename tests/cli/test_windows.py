"""Filling in ~, %NAME% and wildcards, which the shells of Windows leave to the program."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from stormgen.cli import COMMANDS, cli
from stormgen.cli.windows import expanded
from tests.projects import write
from tests.running import logging

TYPED = ["%GAME%/Boat.xml", "~/Boat.xml", "a.*"]


@pytest.fixture(autouse=True)
def files_and_variables(root, monkeypatch):
    for name, value in {"GAME": "saves", "HOME": "home", "USERPROFILE": "home"}.items():
        monkeypatch.setenv(name, value)
    write(root, {"[b].lua": logging("b"), "a.lua": logging("a")})


def spellings(parameter, value):
    """Each way to give the value to the parameter."""
    more = [value] * (parameter.nargs - 1)
    for flag in parameter.opts:
        yield [flag, value, *more]
        yield [f"{flag}={value}" if flag.startswith("--") else flag + value, *more]


@pytest.mark.parametrize("name", COMMANDS)
def test_on_windows_paths_are_expanded_and_values_are_not(name):
    """Which parameters take a path is read from --help, so one of the wrong type fails here."""
    parameters = cli.get_command(None, name).params
    for typed, path in zip(TYPED, ["saves/Boat.xml", "home/Boat.xml", "a.lua"], strict=True):
        given, wanted = [name], [name]
        for parameter in parameters:
            is_path = re.search("FILE|FOLDER", parameter.metavar or parameter.name.upper())
            value = path if is_path else typed
            if isinstance(parameter, click.Argument):
                given.append(typed)
                wanted.append(value)
                continue
            if parameter.is_flag:
                forms = [([flag], [flag]) for flag in parameter.opts + parameter.secondary_opts]
            else:
                forms = zip(spellings(parameter, typed), spellings(parameter, value), strict=True)
            for before, after in forms:  # in front, where a word too many or few shifts the rest
                given[1:1], wanted[1:1] = before, after
        assert expanded(cli, given) == wanted


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("*.lua", ["[b].lua", "a.lua"]),
        ("[b]*", ["[b].lua"]),
        ("~", ["home"]),
        ("Bob's/%GAME%", ["Bob's/saves"]),
        ('my folder"', ["my folder"]),
    ],
)
def test_what_a_path_stands_for(typed, wanted):
    assert expanded(cli, ["check", typed, typed]) == ["check", *wanted, *wanted]


@pytest.mark.parametrize("path", ["*.none", "%UNSET%", "~old.lua", "100%%.lua", "$GAME", "$$", "-"])
def test_other_signs_in_a_path_stay(path):
    assert expanded(cli, ["minify", path, "-o", path]) == ["minify", path, "-o", path]


def test_the_name_of_a_file_that_exists_stays():
    Path("%GAME%.lua").touch()
    assert expanded(cli, ["check", "%GAME%.lua"]) == ["check", "%GAME%.lua"]


def test_a_pattern_does_not_choose_which_of_several_files_to_overwrite():
    assert expanded(cli, ["minify", "-o", "*.lua"]) == ["minify", "-o", "*.lua"]


def test_no_file_passes_for_an_option():
    Path("-oa.txt").touch()
    assert expanded(cli, ["minify", "*.txt"]) == ["minify", "./-oa.txt"]
    assert expanded(cli, ["minify", "--", "--set", "a.*"]) == ["minify", "--", "--set", "a.lua"]


@pytest.mark.parametrize(
    "call", [[], ["--help"], ["bild", "*"], ["build", "-o"], ["libraries", "*"], ["run", "--what"]]
)
def test_a_wrong_call_is_left_for_click_to_refuse(call):
    assert expanded(cli, call) == call


def test_the_command_itself_expands_on_windows_alone(root):
    folder = "saves" if os.name == "nt" else "%GAME%"
    write(root, {f"{folder}/text.lua": logging("$$TEXT")})
    arguments = ["minify", "--set", "TEXT=%GAME%*", "%GAME%/text.lua", "-o", "%GAME%/small.lua"]
    subprocess.run([sys.executable, "-m", "stormgen", *arguments], capture_output=True, check=True)
    assert '"%GAME%*"' in Path(folder, "small.lua").read_text("ascii")
