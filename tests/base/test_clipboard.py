import pyperclip
import pytest

from stormgen.base import clipboard


def test_the_text_reaches_the_clipboard(monkeypatch):
    held = []
    monkeypatch.setattr(pyperclip, "copy", held.append)
    monkeypatch.setattr(pyperclip, "paste", lambda: held[-1])
    clipboard.copy("a=1\nb=2")
    assert held == ["a=1\nb=2"]


def refuse(text):
    raise pyperclip.PyperclipException


@pytest.mark.parametrize("copy", [refuse, lambda text: None], ids=["absent", "silently failing"])
def test_a_copy_that_did_not_happen_is_reported(monkeypatch, copy):
    monkeypatch.setattr(pyperclip, "copy", copy)
    monkeypatch.setattr(pyperclip, "paste", lambda: "older text")
    with pytest.raises(clipboard.NoClipboardError, match="not copied"):
        clipboard.copy("a=1")
