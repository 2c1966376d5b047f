"""Saved microcontrollers for the tests, written as text and not by stormgen's own writer."""

from pathlib import Path

from stormgen import spawn
from stormgen.saves.markup import quote

KINDS = {"boolean": (0, 0), "number": (1, 2), "composite": (5, 4), "video": (6, 6)}


def wire(pin, source):
    """A source is a block's id, an id with an output counted from 0, or "off" for disabled."""
    if source == "off":
        return f'<{pin} disabled="true"/>'
    id, output = source if isinstance(source, tuple) else (source, 0)
    return f'<{pin} component_id="{id}" node_index="{output}"/>' if id else ""


def block(id, type, *sources, numbers=None, extra="", inc=None, inoff=None, **attributes):
    texts = "".join(f" {k}={quote(str(v).encode()).decode()}" for k, v in attributes.items())
    pins = {"inc": inc, "inoff": inoff} | {f"in{at}": each for at, each in enumerate(sources, 1)}
    children = [wire(pin, source) for pin, source in pins.items()]
    children += [f'<{k} text="{v}" value="{v}"/>' for k, v in (numbers or {}).items()]
    return f'<c type="{type}"><object id="{id}"{texts}>{"".join(children)}{extra}</object></c>'


def microcontroller(inputs, blocks, outputs, name="Test", tag="microprocessor"):
    """Inputs are (id, label, kind), and outputs (label, kind, source)."""
    ends = [(id, label, kind, True, None) for id, label, kind in inputs]
    ends += [(9000 + at, *each[:2], False, each[2]) for at, each in enumerate(outputs)]
    nodes = "".join(
        f'<n id="{id}" component_id="{id}"><node label={quote(label.encode()).decode()} '
        f'mode="{is_input:d}" type="{KINDS[kind][0]}"/></n>'
        for id, label, kind, is_input, _ in ends
    )
    bridges = "".join(
        block(id, KINDS[kind][1] + (not is_input), source) for id, _, kind, is_input, source in ends
    )
    return (
        f'<{tag} name="{name}"><nodes>{nodes}</nodes><group><components>{"".join(blocks)}'
        f"</components><components_bridge>{bridges}</components_bridge><groups/></group></{tag}>"
    )


def save(*parts, file="Test.xml", **keywords):
    Path(file).write_text(microcontroller(*parts, **keywords), "utf-8", newline="")
    return file


def save_vehicle(**controllers):
    tag = "microprocessor_definition"
    parts = "".join(
        f'<c d="microprocessor"><o>{microcontroller(*each, name=name.strip("_"), tag=tag)}'
        f'<vp x="{at}"/></o></c>'
        for at, (name, each) in enumerate(controllers.items())
    )
    text = f"<vehicle><bodies><body><components>{parts}</components></body></bodies></vehicle>"
    Path("Boat.xml").write_text(text, "utf-8", newline="")
    return "Boat.xml"


def answers(type, *columns, output=0, **settings):
    """One block's output on each tick. A column is a list of numbers, or booleans as in "0110"."""
    kinds = ["boolean" if isinstance(column, str) else "number" for column in columns]
    inputs = [(at, f"in{at}", kind) for at, kind in enumerate(kinds, 1)]
    running = spawn(save(inputs, [block(50, type, *(id for id, *_ in inputs), **settings)], []))
    values = running.trace(50, output + 1)
    for row in zip(*columns, strict=True):
        running.tick(**{f"in{at}": value for at, value in enumerate(row, 1)})
    return "".join(str(int(each)) for each in values) if type_of(values) is bool else values


def type_of(values):
    (kind,) = {type(each) for each in values}
    return kind
