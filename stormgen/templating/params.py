"""Parameters: from defaults, a preset and the player's settings to checked values."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import structs

from stormgen.base.connections import Property
from stormgen.base.conversion import Where, convert
from stormgen.base.errors import StormgenError, suggest
from stormgen.base.toml_file import spelt
from stormgen.base.wiring import LARGEST_NUMBER
from stormgen.templating.jinja import evaluate, names_in
from stormgen.templating.manifest import Entries, Param, Template, UndeclaredError

_RESERVED = ("inputs", "outputs", "budget", "tunable", "params", "properties")
_NEVER_TUNABLE = {
    "choice": "it selects the code that is built",
    "list": "no property block holds a list",
}


def allowed(param: Param) -> str:
    """The values that a parameter takes, in words."""
    if param.type == "list":
        shape = f"a list of lists of {param.columns}" if param.columns else "a list"
        return f"{shape}, each {allowed(_item_of(param))}" if param.items else shape
    if param.type == "choice":
        return "one of " + ", ".join(param.choices)
    if param.type == "boolean":
        return "true or false"
    if param.type == "text":
        return "text"
    words = ["a number" if param.type == "number" else "a whole number"]
    if param.min is not None:
        words.append(f"from {param.min:g}")
    if param.max is not None:
        words.append(f"{'up to' if param.min is None else 'to'} {param.max:g}")
    return " ".join([*words, param.unit]).strip()


def _item_of(param: Param) -> Param:
    return structs.replace(param, type=param.items or "number")


def _checked(name: str, param: Param, value: Any, where: Where) -> Any:
    """`value` in the parameter's own type."""
    hint = f"the default is {spelt(param.default)}"
    if param.type == "list":
        if isinstance(value, list):
            entries = enumerate(convert(value, Entries, where, name), 1)
            return [_entry(f"entry {n} of {name}", param, each, where) for n, each in entries]
        hint = f"write it in square brackets; {hint}"
    elif isinstance(value, list):
        hint = f"it takes one value, and got a list; {hint}"
    elif param.type == "text":
        if isinstance(value, str):
            return value
        hint = f"""put it in quotes: "{spelt(value)}", or after --set '"{spelt(value)}"'"""
    elif param.type == "choice":
        for choice in param.choices:
            if choice.casefold() == str(value).casefold():
                return choice
        hint = suggest(str(value), param.choices)
    elif isinstance(value, str):
        hint += ", written with no quotes and no unit"
    elif param.type == "boolean":
        if isinstance(value, bool):
            return value
    elif isinstance(value, int | float) and not isinstance(value, bool):
        low = -LARGEST_NUMBER if param.min is None else param.min
        high = LARGEST_NUMBER if param.max is None else param.max
        if low <= value <= high and (param.type == "number" or value % 1 == 0):
            return float(value) if param.type == "number" else int(value)
    raise StormgenError(f"{name} must be {allowed(param)}, not {spelt(value)}", where(), hint)


def _entry(name: str, param: Param, entry: Any, where: Where) -> Any:
    """One entry of a list: an item, or a row of them."""

    def item(value: Any) -> Any:
        if not param.items and isinstance(value, str | bool):
            return value
        return _checked(name, _item_of(param), value, where)

    is_row = isinstance(entry, list)
    if param.columns and not (is_row and len(entry) == param.columns):
        message = f"{name} must be a list of {param.columns} values, not {spelt(entry)}"
        example = [[*range(row * param.columns, (row + 1) * param.columns)] for row in (0, 1)]
        raise StormgenError(message, where(), f"give each entry its own brackets: {example}")
    return [*map(item, entry)] if is_row and (param.columns or not param.items) else item(entry)


def _declared(template: Template, name: str, where: Where) -> Param:
    if name not in template.params:
        hint = suggest(name, template.params)
        for side, signals in (("inputs", template.inputs), ("outputs", template.outputs)):
            if name in signals:
                hint = f"it is a signal: did you mean '{side}.{name}'?"
        raise UndeclaredError(f"{template.name} has no parameter '{name}'", where(), hint)
    return template.params[name]


def resolve_params(
    template: Template, preset: str | None, given: Mapping[str, Any], where: Where
) -> dict[str, Any]:
    """Every parameter's value. `where` places a name in `given`."""
    in_manifest: Where = template.file.place
    values = {}
    for name, param in template.params.items():
        at = partial(in_manifest, "params", name)
        if name in _RESERVED or not name.isidentifier():
            hint = f"use letters, digits and _, and none of: {', '.join(_RESERVED)}"
            raise StormgenError(f"'{name}' cannot name a parameter", at(), hint)
        values[name] = _checked(name, param, param.default, partial(at, "default"))

    layers = [(given, where)]
    if preset:
        at = partial(in_manifest, "presets", preset, "params")
        layers.insert(0, (template.presets[preset].params, at))
    for layer, at_layer in layers:
        for name, value in layer.items():
            at = partial(at_layer, name)
            values[name] = _checked(name, _declared(template, name, at), value, at)

    for index, rule in enumerate(template.rules):
        at = partial(in_manifest, "rules", index, "when")
        if rule.error and evaluate(rule.when, values, at):
            names = sorted(names_in(rule.when) & values.keys())
            culprit = next((name for name in reversed([*given]) if name in names), None)
            now = ", ".join(f"{name} = {spelt(values[name])}" for name in names)
            place = where(culprit) if culprit else at()
            raise StormgenError(rule.error, place, f"change one of: {now}")
    return values


def rule_notes(template: Template, values: Mapping[str, Any]) -> list[str]:
    """The notes of the template's rules that hold for these values."""
    return [
        rule.note
        for index, rule in enumerate(template.rules)
        if rule.note
        and evaluate(rule.when, values, partial(template.file.place, "rules", index, "when"))
    ]


def has_effect(template: Template, name: str, values: Mapping[str, Any]) -> bool:
    """Whether the parameter's `when` holds for these values."""
    when = template.params[name].when
    where = partial(template.file.place, "params", name, "when")
    return not when or bool(evaluate(when, values, where))


def tunable_properties(
    template: Template,
    names: Sequence[str],
    values: Mapping[str, Any],
    wiring_expressions: Iterable[str],
    where: Where,
) -> dict[str, Property]:
    """A property block for each of the named parameters that has an effect."""
    blocks = {}
    fixed = {name for text in wiring_expressions for name in names_in(text)} if names else set()
    for name in names:
        param = _declared(template, name, where)
        if param.type in _NEVER_TUNABLE or name in fixed:
            reason = _NEVER_TUNABLE.get(param.type, "it decides the wiring")
            message = f"{name} cannot be tunable: {reason}"
            raise StormgenError(message, where(), "take it out of tunable")
        if has_effect(template, name, values):
            blocks[name] = Property(name, values[name], param.unit, param.help)
    return blocks
