"""Jinja as templates use it: sandboxed, and with errors that name a file and line."""

import errno
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined, UndefinedError, nodes
from jinja2.runtime import Context
from jinja2.sandbox import MAX_RANGE, ImmutableSandboxedEnvironment, safe_range

from stormgen.base.errors import Place, StormgenError, suggest

# Delimiters that no decoded file can hold: lone surrogates that stand for no byte.
BLOCK_START, BLOCK_END, _COMMENT = "\ud800", "\ud801", "\ud802"

# Jinja's other filters can make a huge value from a small one, as `center(10 ** 9)` does.
_FILTERS = ("abs", "first", "float", "int", "last", "length", "lower", "max", "min", "sum", "upper")
_COUNTED = "stormgen_counted"  # the filter that each loop's items pass
_MOST_STEPS = 100_000  # of all the loops of one file

# What compiling a template, or evaluating its expressions, can raise.
FAULTS = (
    TemplateError,
    ArithmeticError,
    TypeError,
    ValueError,
    LookupError,
    AttributeError,
    RecursionError,
    MemoryError,
    SyntaxError,
)


class _Missing(StrictUndefined):
    """An unknown name. Using it is an error that carries a suggestion, where there is one."""

    __slots__ = ()

    @property
    def _undefined_message(self) -> str:
        name = str(self._undefined_name)
        if isinstance(self._undefined_obj, SimpleNamespace):
            known = vars(self._undefined_obj)
            return f"no signal '{name}' is in use with these parameters\n{suggest(name, known)}"
        return super()._undefined_message


class Environment(ImmutableSandboxedEnvironment):
    """Jinja's sandbox with our delimiters. `finalize` turns each `${value}` into text."""

    intercepted_binops = frozenset(("*", "**", "%"))

    def __init__(self, finalize: Callable[[Any], str] | None = None) -> None:
        super().__init__(
            block_start_string=BLOCK_START,
            block_end_string=BLOCK_END,
            variable_start_string="${",
            variable_end_string="}",
            comment_start_string=_COMMENT,
            comment_end_string=_COMMENT,
            keep_trailing_newline=True,
            undefined=_Missing,
            finalize=finalize,
            optimized=False,
        )
        self.globals = {"range": safe_range}
        self.filters = {name: self.filters[name] for name in _FILTERS}
        self.filters["round"] = lambda number, digits=0: round(float(number), digits)
        self.filters[_COUNTED] = self._counted
        self._steps = 0

    def parse_counted(self, text: str) -> nodes.Template:
        """As `parse`, but each loop counts its steps: Jinja's own limit is for one range alone."""
        tree = self.parse(text)
        for loop in [*tree.find_all(nodes.For)]:
            loop.iter = nodes.Filter(loop.iter, _COUNTED, [], [], None, None, lineno=loop.lineno)
        return tree

    def _counted(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._steps += 1
            if self._steps > _MOST_STEPS:
                message = f"the loops of this file take over {_MOST_STEPS:,} steps"
                raise OverflowError(f"{message}\nwrite the loop in Lua")
            yield item

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """No method may be called: those of text can pad it to any length."""
        if function is not safe_range:
            raise TypeError("a template can call only range()\nuse a filter, as in `gain | abs`")
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """As in Lua, these take only numbers, and a power is a float. So none can fill memory."""
        if isinstance(left, str | list | tuple) or isinstance(right, str | list | tuple):
            raise TypeError(f"'{operator}' takes numbers")
        return self.binop_table[operator](float(left) if operator == "**" else left, right)


def explain(error: Exception, place: Place | None, names: Mapping[str, Any]) -> StormgenError:
    """One of `FAULTS` as the template's author should read it."""
    message, _, hint = str(getattr(error, "message", None) or error).partition("\n")
    if isinstance(error, OverflowError) and errno.ERANGE in error.args:  # worded by the system
        message = "this number is out of range"
    if isinstance(error, RecursionError | SyntaxError):  # Python's limits on the compiled template
        message, hint = "this template nests too deeply", "use fewer statements inside one another"
    elif message.startswith("Range too big"):
        message, hint = f"this range has over {MAX_RANGE:,} steps", "write the loop in Lua"
    elif isinstance(error, UndefinedError) and message.endswith("' is undefined"):
        hint = suggest(message.split("'")[1], names)
    return StormgenError(
        message or type(error).__name__, place, hint or "correct this line of the template"
    )


@lru_cache
def _compiled(expression: str) -> Callable[..., Any]:
    return Environment().compile_expression(expression, undefined_to_none=False)


def names_in(expression: str) -> set[str]:
    """The variables of an expression that `evaluate` has accepted."""
    return {name.name for name in Environment().parse(f"${{{expression}}}").find_all(nodes.Name)}


def evaluate(expression: str, values: Mapping[str, Any], where: Callable[[], Place | None]) -> Any:
    """The value of an expression of a manifest, over the parameters."""
    try:
        value = _compiled(expression)(values)
        return bool(value) if isinstance(value, Undefined) else value  # bool() makes it raise
    except FAULTS as error:
        raise explain(error, where(), values) from None
