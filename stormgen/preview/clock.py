"""Keeping a session at the game's pace, on a thread of its own."""

import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event

from stormgen.base.errors import StormgenError
from stormgen.base.game import TICKS_PER_SECOND
from stormgen.jobs.run.subject import Subject
from stormgen.monitor.screens import Screen
from stormgen.preview.board import Board
from stormgen.preview.commands import Command
from stormgen.preview.session import Session

_TICK = 1 / TICKS_PER_SECOND  # seconds
_MOST_BEHIND = 0.1  # seconds that are caught up with; a slower script runs in slow motion
_SLOW_LATELY = 3  # times in `_SLOW_WINDOW` seconds that it fell further behind, to count as slow
_SLOW_WINDOW = 5.0
_IDLE = 0.05  # seconds between looks at whether a page has come


class Clock:
    """Other threads hand it scripts and commands. It ticks only while a page is open."""

    def __init__(self, board: Board, screens: list[Screen]) -> None:
        self._board = board
        self._inbox: SimpleQueue[Command | None] = SimpleQueue()  # None only wakes the thread
        self._scripts: SimpleQueue[Subject | StormgenError] = SimpleQueue()
        self._due = 0.0  # the time of the next tick
        self._setbacks: list[float] = []  # the last times at which it gave up catching up
        self._is_loading = False
        self.session = Session(board, screens, self._is_outdated)

    def expect_script(self) -> None:
        """Stand still until `load`: a busy script would slow the thread that reads the new one."""
        self._is_loading = True

    def load(self, script: Subject | StormgenError) -> None:
        self._scripts.put(script)
        self._is_loading = False
        self._inbox.put(None)

    def submit(self, command: Command) -> None:
        self._inbox.put(command)

    def run(self, stop: Event) -> None:
        session = self.session
        while not stop.is_set():
            is_watched = self._board.has_readers and not self._is_loading
            is_ticking = is_watched and session.state == "running"
            self._take_commands(self._due - time.perf_counter() if is_ticking else _IDLE)
            while not self._scripts.empty():
                script = self._scripts.get()
                if self._scripts.empty():
                    session.load(script)
                    self._setbacks.clear()
                    is_ticking = False
            if not is_ticking:
                self._due = time.perf_counter() + _TICK
            elif session.state == "running" and time.perf_counter() >= self._due:
                self._tick()
            is_slow = session.state == "running" and self._is_slow()
            self._board.post(state="slow" if is_slow else session.state)

    def _is_outdated(self) -> bool:
        return self._is_loading or not self._scripts.empty()

    def _take_commands(self, patience: float) -> None:
        """Obey all that are waiting, after waiting at most that many seconds for the first."""
        with suppress(Empty):
            batch = [self._inbox.get(timeout=max(patience, 0))]
            batch += [self._inbox.get() for _ in range(self._inbox.qsize())]
            self.session.obey(*(command for command in batch if command is not None))

    def _tick(self) -> None:
        """While it is catching up, only the last tick makes a picture."""
        now = time.perf_counter()
        if now - self._due > _MOST_BEHIND:
            self._due = now
            self._setbacks = [*self._setbacks, now][-_SLOW_LATELY:]
        self._due += _TICK
        self.session.tick(draw=now < self._due)

    def _is_slow(self) -> bool:
        setbacks = self._setbacks
        return len(setbacks) == _SLOW_LATELY and setbacks[0] > time.perf_counter() - _SLOW_WINDOW
