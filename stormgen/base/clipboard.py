"""The system's clipboard."""

from stormgen.base.errors import StormgenError


class NoClipboardError(StormgenError):
    """There is no clipboard to copy to. Commands say so and carry on."""


def copy(text: str) -> None:
    """Put `text` on the clipboard, or raise NoClipboardError."""
    import pyperclip

    try:
        pyperclip.copy(text)
        # The programs that pyperclip runs on Linux and macOS fail without telling it.
        copied = pyperclip.paste() == text
    except (pyperclip.PyperclipException, OSError):
        copied = False
    if not copied:
        raise NoClipboardError(
            "not copied: no clipboard is available",
            hint="copy the script from its file; on Linux, install wl-clipboard or xclip",
        )
