import os

import pytest

# No test may read or change the user's cache. Those of the cache give it a folder of their own.
os.environ["STORMGEN_CACHE"] = "off"


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty folder, which is the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
