"""What every static rule starts from."""

from stormgen.base.errors import Place
from stormgen.base.source import Source
from stormgen.lint.finding import Finding, Severity
from stormgen.lint.index import ScriptIndex, nth
from stormgen.lint.reach import Reach
from stormgen.lint.values import Value, Values
from stormgen.lua.nodes import Const, Expr, Symbol
from stormgen.lua.parser import parse

_MOST_CASES = 100  # of a helper's arguments; each is tried on every game call in the helper
_WHY_HARMLESS = {
    "unused": "while this code is in a function that is never used",
    "disabled": "while this code is switched off",
    "doubtful": "if only another class's method of this name is called",
}


class Analysis:
    """A parsed script, what is known about it, and the findings so far."""

    def __init__(self, source: Source) -> None:
        self.source = source
        chunk = parse(source.text)
        if b"_ENV" in source.text:
            from stormgen.lint.environment import spell_out_fields

            spell_out_fields(chunk)
        self.index = ScriptIndex(chunk)
        self.values = Values(self.index)
        self.reach = Reach(self.index, self.values)
        self.findings: list[Finding] = []
        self._passed: dict[tuple[Symbol, ...], list[tuple[dict[Symbol, Value], Place]]] = {}

    def passed_to(self, parameters: tuple[Symbol, ...]) -> list[tuple[dict[Symbol, Value], Place]]:
        """The different constants that live calls give these parameters of one function."""
        if parameters not in self._passed:
            positions = {each: self.index.parameters[each][1] for each in parameters}
            distinct = {}
            for call in self.values.callers(self.index.parameters[parameters[0]][0]) or ():
                passed = {
                    each: self.values.of(nth(call.args[1:], at)) for each, at in positions.items()
                }
                key = tuple(isinstance(v, Const) and (v.constant,) for v in passed.values())
                if any(key) and key not in distinct and self.reach.status(call) == "live":
                    distinct[key] = passed, self.source.place(call.line)
            self._passed[parameters] = [*distinct.values()][:_MOST_CASES]
        return self._passed[parameters]

    def matters(self, node: Expr) -> bool:
        """False for code that is guarded, and for the part of a library that never runs."""
        status = self.reach.status(node)
        is_own = self.source.place(node.line).file == self.source.place(0).file
        return status in ("live", "doubtful") or (status != "guarded" and is_own)

    def report(
        self,
        node: Expr,
        rule: str,
        message: str,
        hint: str,
        *,
        severity: Severity = "error",
        related: Place | None = None,
    ) -> None:
        """Add a finding at a node. In code that cannot run, it is at most a warning."""
        status = self.reach.status(node)
        if not self.matters(node) or (status != "live" and severity == "warning"):
            return
        if status != "live":
            severity = "warning"
            message += f" (harmless {_WHY_HARMLESS[status]})"
        place = self.source.place(node.line)
        self.findings.append(Finding(rule, severity, message, place, hint, related))
