"""What a template.toml declares: parameters, signals, PID blocks, rules and presets."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from stormgen.base.conversion import convert
from stormgen.base.errors import StormgenError
from stormgen.base.outputs import require_file_name
from stormgen.base.toml_file import TomlFile

MANIFEST = "template.toml"
MAIN = "main.lua"

Item = int | float | bool | str
Entries = list[Item | list[Item]]
Value = Item | Entries  # of a parameter


class UndeclaredError(StormgenError):
    """A setting names a parameter or a signal that the script does not have."""


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    """A table of a TOML file, in which an unknown key is an error."""


class Param(Table, kw_only=True):
    """A value that the player may set."""

    type: Literal["number", "integer", "boolean", "choice", "text", "list"] = "number"
    default: Any
    items: Literal["number", "integer", "boolean", "choice", "text"] | None = None  # of a list
    columns: Annotated[int, Meta(ge=1, le=32)] | None = None  # items in each entry of a list
    min: float | None = None
    max: float | None = None
    choices: list[str] = []
    unit: str = ""
    help: str = ""
    when: str = ""  # an expression over the parameters; where it is false, this has no effect
    tune: bool = False  # `stormgen tune` searches it


class SignalSpec(Table, kw_only=True):
    """A `wiring.Signal` as it is declared. Text in place of a number is an expression."""

    name: str = ""  # only where no key names it
    channel: int | str
    kind: Literal["number", "boolean"] = "number"
    count: int | str = 1
    inverted: bool = False
    unit: str = ""
    help: str = ""
    node: str = ""
    node_channel: int | str = 0
    value: float | bool | None = None
    when: str = ""


class PidBlockSpec(Table, kw_only=True):
    """A `wiring.PidBlock` as it is declared. A gain is a number or a parameter's name."""

    setpoint: str
    process: str
    drives: SignalSpec
    kp: float | str = 0.0
    ki: float | str = 0.0
    kd: float | str = 0.0
    when: str = ""


class Rule(Table):
    """A combination of parameters that is refused with `error`, or built with a `note`."""

    when: str
    error: str = ""
    note: str = ""


class Preset(Table):
    """A named set of parameters."""

    description: str = ""
    params: dict[str, Any] = {}


class Manifest(Table):
    """The whole of a template.toml."""

    description: str = ""
    reference: str | None = None
    plant: str | None = None
    tolerance: Annotated[float, Meta(ge=0, le=1)] = 1e-4
    params: dict[str, Param] = {}
    inputs: dict[str, SignalSpec] = {}
    outputs: dict[str, SignalSpec] = {}
    pid_blocks: list[PidBlockSpec] = []
    rules: list[Rule] = []
    presets: dict[str, Preset] = {}


class Template(Manifest, kw_only=True):
    """A manifest, and where it is."""

    name: str
    folder: Path
    file: TomlFile


def load_template(folder: Path) -> Template:
    """Read the template in `folder`."""
    file = TomlFile(folder / MANIFEST)
    manifest = convert(file.data, Manifest, file.place)
    for preset in manifest.presets:
        require_file_name(preset, partial(file.place, "presets", preset))
    for index, rule in enumerate(manifest.rules):
        if bool(rule.error) == bool(rule.note):
            message = "a rule needs either an error or a note, and not both"
            hint = "an error refuses these parameters, and a note only warns of them"
            raise StormgenError(message, file.place("rules", index), hint)
    return Template(**structs.asdict(manifest), name=folder.name, folder=folder, file=file)
