"""Showing how far a long run has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click

_LOG_INTERVAL = 5  # seconds between lines, where standard error is a file or a pipe
_SEARCH_STEPS = 1000


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """A function that advances a bar on standard error. Only a console gets to see the bar."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        yield partial(progress.advance, progress.add_task(label, total=total))


@contextmanager
def show_search(name: str) -> Iterator[Callable[[float], None]]:
    """A `base.effort.search_watcher`: a bar on standard error, if that is a console."""
    from rich.markup import escape

    shown = 0
    with progress_bar(f"searching for a smaller {escape(name)}", _SEARCH_STEPS) as advance:

        def show(share: float) -> None:
            nonlocal shown
            before, shown = shown, round(share * _SEARCH_STEPS)
            advance(shown - before)

        yield show


class ShowProgress:
    """A `jobs.incremental.Progress`. A console gets one line, wiped before each result prints."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._logged = time.monotonic()

    @contextmanager
    def __call__(self, done: int, total: int) -> Iterator[None]:
        line = f"{self._label}: {done:,} of {total:,} done"
        in_place = total > 1 and sys.stderr.isatty()
        if in_place:
            click.echo(line + "\r", nl=False, err=True)
        elif done and time.monotonic() > self._logged + _LOG_INTERVAL:
            click.echo(line, err=True)
            self._logged = time.monotonic()
        try:
            yield
        finally:
            if in_place:
                click.echo(" " * len(line) + "\r", nl=False, err=True)
