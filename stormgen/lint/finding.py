"""One thing that is wrong with a script, and the comment that silences it."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.rules import Level
from stormgen.base.source import Source
from stormgen.verify.ignores import Ignores

Severity = Literal["error", "warning"]


class Finding(NamedTuple):
    """A fault or a suspicion: the rule that found it, its cause, its place and its fix."""

    rule: str
    severity: Severity
    message: str
    place: Place | None
    hint: str = ""
    related: Place | None = None  # a second place that the message names

    @classmethod
    def of(cls, rule: str, error: StormgenError) -> "Finding":
        return cls(rule, "error", error.message, error.place, error.hint)

    def as_warning(self) -> "Finding":
        return self._replace(severity="warning")

    def __str__(self) -> str:
        headline = f"{self.severity}: {self.message} [{self.rule}]"
        return str(StormgenError(headline, self.place, self.hint))


class LintError(StormgenError):
    """The errors that stop a build. Its message, place and hint are those of the first."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(findings[0].message, findings[0].place, findings[0].hint)
        self.args = (findings,)
        self.findings = findings

    def __str__(self) -> str:
        silencing = (
            f"To accept one, set its rule under [rules] in stormgen.toml, or end its line with: "
            f"-- stormgen: ignore[{self.findings[0].rule}]"
        )
        return "\n".join(["the script has faults", *map(str, self.findings), silencing])


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def require_clean(findings: Iterable[Finding]) -> None:
    """Raise a LintError that lists every error among the findings, if there is one."""
    if errors := errors_in(findings):
        raise LintError(errors)


def with_severities(findings: Iterable[Finding], severities: Mapping[str, Level]) -> list[Finding]:
    """The findings at the severities that a project sets, without those of rules that are off."""
    levels = ((each, severities.get(each.rule, each.severity)) for each in findings)
    return [each._replace(severity=level) for each, level in levels if level != "off"]


def unsilenced(findings: Iterable[Finding], source: Source) -> list[Finding]:
    """The findings that no `-- stormgen: ignore[RULE]` comment covers, once each and in order."""
    ignores = Ignores(source)
    distinct = dict.fromkeys(findings)
    kept = (
        each for each in distinct if not ignores.silencing(each.rule, (each.place, each.related))
    )
    return sorted(kept, key=lambda finding: finding.place[:2] if finding.place else ("", 0))
