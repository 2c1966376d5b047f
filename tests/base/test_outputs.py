"""An output never replaces a source, however its path is spelt."""

import os
from pathlib import Path

import pytest

from stormgen.base.outputs import require_separate
from tests.projects import failure


@pytest.mark.parametrize(
    "output", ["SRC/\N{KATAKANA LETTER GA}.LUA", "src/\N{KATAKANA LETTER KA}\u3099.lua"]
)
def test_letter_case_and_unicode_form_make_no_other_file(root, output):
    source = Path("src/\N{KATAKANA LETTER GA}.lua")
    assert "overwrite a source" in failure(require_separate, [Path(output)], [source]).message


def test_a_second_path_to_the_folder_makes_no_other_file(root, monkeypatch):
    """Windows has such a path for every folder. Elsewhere a link stands in for a second mount."""
    for folder in ("src", "out"):
        (root / folder).mkdir()
    if os.name == "nt":
        second = Path(rf"\\?\{root}\src")
    else:
        second = root / "mount"
        second.symlink_to("src")
        monkeypatch.setattr("os.path.realpath", os.path.abspath)
    sources = [root / "src/a.lua"]
    assert "overwrite a source" in failure(require_separate, [second / "a.lua"], sources).message
    require_separate([second / "b.lua", root / "out/a.lua"], sources)
