"""Showing where two images of a monitor differ, in words and in a file."""

from pathlib import Path

from PIL import Image, ImageChops

from stormgen.base.errors import counted
from stormgen.base.files import shown, write_together
from stormgen.monitor.images import enlarged, png_of

_MARGIN = 2  # pixels around the differences, in the sketch
_SKETCH_WIDTH, _SKETCH_HEIGHT = 96, 32  # at most
_BLACK, _MARK, _GAP = (0, 0, 0), (255, 0, 255), (64, 64, 64)
_LEGEND = "+ lit only here, - lit only in the expected picture, * another colour, # the same"


def describe(expected: Image.Image, actual: Image.Image) -> str:
    """How two RGB images differ, with a sketch of the place. Empty if they do not."""
    if expected.size != actual.size:
        sizes = *actual.size, *expected.size
        return "the picture has {}x{} pixels, and the expected one {}x{}".format(*sizes)
    mask = _differences(expected, actual)
    if not (box := mask.getbbox()):
        return ""
    left, top, right, bottom = box
    first = next((x, top) for x in range(left, right) if mask.getpixel((x, top)))
    count = counted(mask.histogram()[255], "pixel")
    columns = range(max(first[0] - _SKETCH_WIDTH // 2, left - _MARGIN, 0), right + _MARGIN)
    columns = range(columns.start, min(columns.stop, actual.width))[:_SKETCH_WIDTH]
    rows = range(max(top - _MARGIN, 0), min(bottom + _MARGIN, actual.height))[:_SKETCH_HEIGHT]
    sketch = [
        f"{y:>5} " + "".join(_symbol(expected, actual, (x, y)) for x in columns) for y in rows
    ]
    return "\n".join(
        [
            f"the picture differs in {count}, within x {left}..{right - 1}, y {top}..{bottom - 1}",
            f"the first is {first}: {actual.getpixel(first)}, not {expected.getpixel(first)}",
            f"    x {columns.start}",
            *sketch,
            _LEGEND,
        ]
    )


def with_file(path: Path, actual: Image.Image, scale: int) -> str:
    """`describe` against a saved image. What shows a failure is written beside it, or removed."""
    actual_path, diff_path = (path.with_suffix(f".{kind}.png") for kind in ("actual", "diff"))
    diff_path.unlink(missing_ok=True)
    files = {actual_path: actual}
    try:
        expected = _read(path, actual.size)
    except OSError as error:
        problem = f"cannot read the expected picture: {error.strerror or 'it is no image'}"
    else:
        problem = describe(expected, actual)
        if not problem:
            actual_path.unlink(missing_ok=True)
            return ""
        if expected.size == actual.size:
            files[diff_path] = _side_by_side(expected, actual)
            problem += f"\n{shown(diff_path)} shows the expected picture, this one, and the changes"
    write_together({file: png_of(enlarged(image, scale)) for file, image in files.items()})
    accept = f"if {shown(actual_path)} is right, rename it to {path.name}"
    return f"{shown(path)}: {problem}\n{accept}"


def _read(path: Path, size: tuple[int, int]) -> Image.Image:
    """The saved image, brought back to `size` if it is that enlarged."""
    with Image.open(path) as file:
        image = file.convert("RGB")
    scale = image.width // size[0]
    return image.reduce(scale) if image.size == (size[0] * scale, size[1] * scale) else image


def _differences(expected: Image.Image, actual: Image.Image) -> Image.Image:
    """A mask that is 255 where any channel differs."""
    return ImageChops.difference(expected, actual).point(_any).convert("L").point(_any)


def _any(value: int) -> int:
    return 255 if value else 0


def _symbol(expected: Image.Image, actual: Image.Image, at: tuple[int, int]) -> str:
    wanted, found = expected.getpixel(at), actual.getpixel(at)
    if wanted == found:
        return "." if found == _BLACK else "#"
    return "+" if wanted == _BLACK else "-" if found == _BLACK else "*"


def _side_by_side(expected: Image.Image, actual: Image.Image) -> Image.Image:
    marked = actual.point(lambda value: value // 3)
    marked.paste(_MARK, mask=_differences(expected, actual))
    step = actual.width + _MARGIN
    sheet = Image.new("RGB", (3 * step - _MARGIN, actual.height), _GAP)
    for position, image in enumerate((expected, actual, marked)):
        sheet.paste(image, (position * step, 0))
    return sheet
