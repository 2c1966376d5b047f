"""Giving settings their types, with an error in plain words at the key that is wrong."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec

from stormgen.base.errors import Place, StormgenError, nearest, suggest

T = TypeVar("T")

# Gives the place of a setting from the keys that lead to it: where("params", "law").
Where = Callable[..., Place | None]

_PLAIN_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "object": "a table",
    "array": "a list",
}


def convert(value: Any, kind: type[T], where: Where, name: str = "") -> T:
    """`value` as the type `kind`. An error is about the innermost key that is at fault."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause = str(error).partition(" - at `")[0]
    for key, part, part_kind in _parts(value, kind, where):
        convert(part, part_kind, partial(where, key), f"{name}.{key}".lstrip("."))
    name = name or "this table"
    cause = re.sub(r"`([^`]*)`", _in_plain_words, cause)
    if cause != (key := cause.removeprefix("Object missing required field ")):
        raise StormgenError(f"{name} lacks the key {key}", where(), "add it")
    if isinstance(value, dict) and (key := cause.partition(" ")[0]) in value:  # __post_init__'s
        raise StormgenError(f"{name}: {cause}", where(key))
    raise StormgenError(f"{name}: {cause[:1].lower()}{cause[1:]}", where(), _hint(value, kind))


def _alternatives(kind: Any) -> Iterator[Any]:
    """The members of a union, without their annotations."""
    if get_origin(kind) is Annotated:
        yield from _alternatives(get_args(kind)[0])
    elif get_origin(kind) in (Union, UnionType):
        for member in get_args(kind):
            yield from _alternatives(member)
    else:
        yield kind


def _parts(value: Any, kind: Any, where: Where) -> Iterator[tuple[str | int, Any, Any]]:
    """Each item of a table or list, with its key and the type that it should have."""
    for member in _alternatives(kind):
        if isinstance(value, list) and get_origin(member) is list:
            yield from ((index, item, get_args(member)[0]) for index, item in enumerate(value))
        elif isinstance(value, dict) and get_origin(member) is dict:
            yield from ((key, item, get_args(member)[1]) for key, item in value.items())
        elif isinstance(value, dict) and hasattr(member, "__struct_fields__"):
            fields = {field.encode_name: field.type for field in msgspec.structs.fields(member)}
            for key, item in value.items():
                if key not in fields:
                    advice = "" if nearest(key, fields) else getattr(member, "ADVICE", "")
                    hint = advice + suggest(key, fields)
                    raise StormgenError(f"unknown key '{key}'", where(key), hint)
                yield key, item, fields[key]


def _in_plain_words(types: re.Match[str]) -> str:
    names = (name for name in types[1].split(" | ") if name != "null")
    return " or ".join(_PLAIN_WORDS.get(name, f"'{name}'") for name in names)


def _hint(value: Any, kind: Any) -> str:
    """The description that the type is annotated with, or else its choices."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?[\d.]+|true|false", value):
        return f"write {value} without quotes"
    for member in (kind, *get_args(kind)):
        for meta in getattr(member, "__metadata__", ()):
            if meta.description:
                return str(meta.description)
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "write [table.NAME], with single brackets, for each of them"
    choices = [arg for member in _alternatives(kind) for arg in get_args(member)]
    if choices and all(isinstance(choice, str) for choice in choices):
        return suggest(str(value), choices)
    return "correct this value; text goes in quotes, and numbers do not"
