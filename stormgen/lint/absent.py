"""Rules for names that are not there: what the game lacks, and globals that nothing assigns."""

from collections.abc import Iterator
from typing import NamedTuple

from stormgen.base.errors import nearest
from stormgen.base.game import API, CALLBACKS, GLOBALS
from stormgen.lint.analysis import Analysis
from stormgen.lint.finding import Finding, Severity
from stormgen.lint.index import strict_operands
from stormgen.lint.replacements import OF_ADDONS, REPLACEMENTS
from stormgen.lint.values import PROVIDED, Absent, Value
from stormgen.lua.nodes import Call, Expr, Function, Name, NoKey, NumericFor, Symbol, Table
from stormgen.lua.queries import arguments

_NEED_A_FIRST_ARGUMENT = ("math.", "string.", "table.", "pairs", "ipairs", "next")
_NEED_EVERY_ARGUMENT = ("math.max", "math.min", "math.fmod", "math.random", "string.char")
_MOST_SEARCHES = 30  # for a near name; each looks at every name in the script


class _Use(NamedTuple):
    """An operand that must not be nil."""

    node: Expr
    action: str  # as in "arithmetic on"
    stops_script: bool = True


def find_absent_names(analysis: Analysis) -> None:
    """Report each use that a nil cannot stand, and as a warning each nil that may do harm later."""
    hints = _Hints(analysis)
    uses = _traced_to_callers(analysis, [*_uses(analysis)])
    used = {analysis.values.of(use.node) for use in uses}
    is_addon = False
    for node, action, stops_script in (*uses, *_handed_on(analysis, used)):
        value = analysis.values.of(node)
        if not isinstance(value, Absent) or not analysis.matters(node):
            continue
        name = value.name
        if name in OF_ADDONS and analysis.reach.status(node) == "live" and stops_script:
            if is_addon:
                continue  # one finding says it all
            is_addon = True
        subject = f"'{name}'"
        if isinstance(node, Name) and node.symbol.name != name:
            subject += f" (here named '{node.symbol.name}')"
        rule, hint = "undefined-global", hints.for_name(name)
        if _is_of_lua(value):
            rule, message = "missing-function", f"{subject} does not exist in the game"
        elif name in hints.assigned_globals:
            message = f"{action} {subject}, a global that nothing gives a first value"
            hint = f"start it at the top of the script, as in `{name} = 0`"
        else:
            message = f"{action} {subject}, a global that nothing assigns"
        severity: Severity = "error" if stops_script else "warning"
        analysis.report(node, rule, message, hint, severity=severity)


def _is_of_lua(absent: Absent) -> bool:
    return absent.name in REPLACEMENTS or "." in absent.name


def find_unused_callbacks(analysis: Analysis) -> None:
    """Warn of a function that the game will never call, though it is named as if it should."""
    for callback, functions in analysis.reach.replaced.items():
        for function in functions:
            message = f"this {callback} never runs, because a later one replaces it"
            hint = "join the two functions, or delete this one"
            place = analysis.source.place(function.line)
            analysis.findings.append(Finding("unused-callback", "warning", message, place, hint))
    wanted = {name.lower(): name for name in CALLBACKS if name not in analysis.reach.roots}
    for symbol, stores in analysis.index.stores.items():
        meant = wanted.get(symbol.name.lower().replace("_", ""))
        if meant and isinstance(stores[0], Function) and not analysis.reach.is_read(stores[0]):
            message = f"the game never calls '{symbol.name}'"
            hint = f"write `function {meant}`, in this letter case and without `local`"
            analysis.report(stores[0], "unused-callback", message, hint, severity="warning")


def _uses(analysis: Analysis) -> Iterator[_Use]:
    index = analysis.index
    for target in index.written:
        yield _Use(target.args[0], "indexing of")
        if target.args[1] in index.branch_of:
            yield _Use(target.args[1], "a field is assigned under the key")
    for branch in index.branches:
        if isinstance(branch.loop, NumericFor):
            yield from (_Use(bound, "a loop up to") for bound in branch.loop.exprs)
    for node in index.branch_of:
        yield from (_Use(*operand) for operand in strict_operands(node))
        if isinstance(node, Call) and isinstance(callee := analysis.values.of(node.args[0]), str):
            given, action = arguments(node), f"{callee} is given"
            if callee.startswith(_NEED_A_FIRST_ARGUMENT):
                needed = given if callee in _NEED_EVERY_ARGUMENT else given[:1]
                yield from (_Use(each, action) for each in needed)
            elif callee in API and callee != "output.setBool":
                yield from (_Use(each, action, stops_script=False) for each in given)


def _traced_to_callers(analysis: Analysis, uses: list[_Use]) -> list[_Use]:
    """Where a helper is sure to use a parameter so, the use is that of each caller's argument."""
    index = analysis.index
    calls: dict[object, list[Call]] = {}
    for node in index.branch_of:
        if isinstance(node, Call):
            calls.setdefault(analysis.values.of(node.args[0]), []).append(node)

    kept: list[_Use] = []
    traced: dict[Symbol, bool] = {}  # whether it stops the script
    for use in uses:
        symbol = use.node.symbol if isinstance(use.node, Name) else None
        if symbol not in index.parameters or symbol in index.stores:
            kept.append(use)
            continue
        function, position = index.parameters[symbol]
        is_sure = index.branch_of[use.node].function is function
        if not (is_sure and analysis.reach.is_unconditional(use.node)):
            kept.append(use)
        elif symbol not in traced or use.stops_script > traced[symbol]:
            traced[symbol] = use.stops_script
            passed = (arguments(call)[position : position + 1] for call in calls.get(function, ()))
            uses += [use._replace(node=node) for each in passed for node in each]
    return kept


def _handed_on(analysis: Analysis, used: set[Value]) -> Iterator[_Use]:
    """Each function that the game lacks and that goes where it cannot be followed."""
    for node in analysis.index.branch_of:
        given = []
        if isinstance(node, Call) and analysis.values.of(node.args[0]) not in ("type", "tostring"):
            given = node.args[1:]
        elif isinstance(node, Table):
            pairs = zip(node.args[::2], node.args[1::2], strict=True)
            given = [value for key, value in pairs if isinstance(key, NoKey)]
        for each in given:
            value = analysis.values.of(each)
            if isinstance(value, Absent) and _is_of_lua(value) and value not in used:
                yield _Use(each, "", stops_script=False)


class _Hints:
    """The fix for each absent name: its replacement, or else the nearest name that exists."""

    def __init__(self, analysis: Analysis) -> None:
        self._index = analysis.index
        self._made: dict[str, str] = {}
        self.assigned_globals = {each.name for each in self._index.stores if not each.local}

    def for_name(self, name: str) -> str:
        if name not in self._made:
            self._made[name] = REPLACEMENTS.get(name) or self._make(name)
        return self._made[name]

    def _make(self, name: str) -> str:
        library, dot, member = name.rpartition(".")
        homes = sorted(each for each in PROVIDED if each.endswith(f".{member}"))
        if dot:
            members = [
                each.partition(".")[2] for each in PROVIDED if each.startswith(library + dot)
            ]
            match = nearest(member, members)
            meant = homes[0] if homes else match and library + dot + match
            return f"did you mean '{meant}'?" if meant else "define it, or do without it"
        if len(self._made) < _MOST_SEARCHES:
            symbols = (*self._index.stores, *self._index.parameters)
            names = {symbol.name for symbol in symbols}
            if name in names:
                return f"a local '{name}' is declared, but not in scope here: declare it earlier"
            match = homes[0] if homes else nearest(name, sorted(names | GLOBALS))
            if match and (len(name) > 2 or match.lower() == name.lower()):
                return f"did you mean '{match}'?"
        return "assign it first, or require the file that does"
