"""Showing how far a long run over many scripts has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

_LOG_INTERVAL = 5  # seconds between lines, where standard error is a file or a pipe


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
