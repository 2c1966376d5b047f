"""This repository's own GitHub workflow."""

import subprocess


def test_it_passes_actionlint(actionlint, pytestconfig):
    workflow = pytestconfig.rootpath / ".github/workflows/tests.yml"
    done = subprocess.run([actionlint, workflow], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
