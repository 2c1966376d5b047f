"""Linting, minifying and verifying each version of the script, in a process of its own.

That takes up to some seconds, in which the monitor must go on at full speed.
"""

from concurrent.futures import Future
from functools import partial
from threading import RLock
from typing import Any

from stormgen.base.errors import StormgenError
from stormgen.base.game import SCRIPT_LIMIT
from stormgen.base.workers import process_pool
from stormgen.preview.board import Board
from stormgen.project.script import Script

_MOST_FINDINGS = 100
_NOT_BUILT: dict[str, Any] = {
    "working": False,
    "size": None,
    "budget": SCRIPT_LIMIT,
    "text": None,  # what the button copies
    "note": "There is nothing to copy until the errors are fixed",
    "findings": [],
}


class BackgroundBuilder:
    """Posts the topic `build`, and only ever for the latest script."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._lock = RLock()
        self._pool: Any = None
        self._job: Future[dict[str, Any]] | None = None
        self._is_closed = False

    def build(self, script: Script | None, note: str = _NOT_BUILT["note"]) -> None:
        """Give up the build that is under way, and start this one. `note` says why none is."""
        with self._lock:
            unfinished, self._job = self._job, None
            news = {"working": True, "note": "Building"} if script else {"note": note}
            self._board.post(build=_NOT_BUILT | news)
        if unfinished:
            self._end_pool()
        with self._lock:
            if script and not self._is_closed:
                self._pool = self._pool or process_pool(1, "stormgen.jobs.build")
                self._job = job = self._pool.submit(build_report, script)
                job.add_done_callback(partial(self._finish, script))

    def close(self) -> None:
        with self._lock:
            self._is_closed, self._job = True, None
        self._end_pool()

    def _end_pool(self) -> None:
        """Not under the lock: the pool's own thread calls `_finish` as it ends."""
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)

    def _finish(self, script: Script, job: Future[dict[str, Any]]) -> None:
        with self._lock:
            if job is not self._job:
                return
            if crash := job.exception():  # the job stays, so that the next one gets a new pool
                note = f"The build failed: {crash!r}. Run `stormgen build` for the details"
                self._board.post(build=_NOT_BUILT | {"note": note, "budget": script.budget})
            else:
                self._job = None
                self._board.post(build=job.result())


def build_report(script: Script) -> dict[str, Any]:
    """The script's findings and size, and its text if `stormgen build` would write it."""
    from stormgen.jobs.build import build_script, lint_findings
    from stormgen.jobs.minify import require_fit
    from stormgen.lint import Finding
    from stormgen.lint.finding import errors_in

    report = _NOT_BUILT | {"budget": script.budget}
    findings: list[Finding] = []
    rule = "build"  # that of the next fault
    try:
        findings += lint_findings(script)
        minified = build_script(script, lint=False, fit=False).minified
        report["size"], rule = len(minified.text), "budget"
        warnings = minified.warnings_under(script.severities)
        findings += [Finding(each, "warning", text, None) for each, text in warnings.items()]
        require_fit(minified, script.source, script.budget)
    except StormgenError as error:
        if rule == "budget" or not errors_in(findings):
            findings.append(Finding.of(rule, error))
    if not errors_in(findings):
        report |= {"text": minified.text, "note": minified.verdict.capitalize()}
    findings.sort(key=lambda finding: finding.severity != "error")
    report["findings"] = [
        {**finding._asdict(), "place": str(finding.place or ""), "related": None}
        for finding in findings[:_MOST_FINDINGS]
    ]
    return report
