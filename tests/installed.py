"""Fixtures for the programs that some tests need, beside Python's packages.

Without its program a test is skipped, but under `.ci/run`, which installs them, it fails.
"""

import os
import shutil

import pytest

# Keeps Chromium from calling home, which only slows it down where there is no network.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("STORMGEN_REQUIRE_PROGRAMS") else pytest.skip
        give_up(f"needs {names[0]} on the PATH")
    return path


@pytest.fixture(scope="session")
def chromium():
    return program("chromium", "chromium-browser", "chrome", "google-chrome", "Google Chrome")


@pytest.fixture(scope="session")
def actionlint():
    return program("actionlint")
