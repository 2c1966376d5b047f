"""One thing that is wrong with a script, and the comment that silences it."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from stormgen.base.errors import Place, StormgenError
from stormgen.base.source import Source
from stormgen.linker.text import STRING_OR_COMMENT

Severity = Literal["error", "warning"]

_IGNORE = rb"(?i)stormgen:[ \t]*ignore\b(?:[ \t]*\[([^\]\n]*)\])?"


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
            f"To accept one, end its line with: -- stormgen: ignore[{self.findings[0].rule}]"
        )
        return "\n".join(["the script has faults", *map(str, self.findings), silencing])


def errors_in(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def require_clean(findings: Iterable[Finding]) -> None:
    """Raise a LintError that lists every error among the findings, if there is one."""
    if errors := errors_in(findings):
        raise LintError(errors)


def unsilenced(findings: Iterable[Finding], source: Source) -> list[Finding]:
    """The findings that no `-- stormgen: ignore[RULE]` comment covers, once each and in order."""
    ignored: dict[tuple[str, int], set[str]] = {}
    if b"stormgen:" in source.text.lower():
        line, counted = 1, 0
        for piece in STRING_OR_COMMENT.finditer(source.text):
            if piece[0].startswith(b"--") and (match := re.search(_IGNORE, piece[0])):
                line += source.text.count(b"\n", counted, piece.start())
                counted = piece.start()
                rules = (match[1] or b"*").decode("latin-1").lower().replace(",", " ")
                ignored.setdefault(source.place(line)[:2], set()).update(rules.split())

    def is_silenced(finding: Finding) -> bool:
        return any(
            not ignored.get(place[:2], set()).isdisjoint(("*", finding.rule))
            for place in (finding.place, finding.related)
            if place
        )

    kept = (finding for finding in dict.fromkeys(findings) if not is_silenced(finding))
    return sorted(kept, key=lambda finding: finding.place[:2] if finding.place else ("", 0))
