"""The examples on the pages of the library and of the templates that point and track."""

import pytest

from tests.test_manual import follow


@pytest.mark.parametrize("page", ["library.md", "aim.md", "radar-tracker.md"])
def test_every_command_works(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    assert follow(page, tmp_path) == (3, 0)
