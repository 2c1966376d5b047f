"""Loading a program whose files are given as text."""

import pytest

from stormgen.linker.require import load_source


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Write the files, by relative path, and load the first."""
    monkeypatch.chdir(tmp_path)

    def write_and_load(files, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_source(tmp_path / next(iter(files)), **options)

    return write_and_load
