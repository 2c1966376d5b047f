"""Starting and ending the preview's parts: the watcher, the clock, the builder and the server."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

import uvicorn

from stormgen.base.errors import StormgenError
from stormgen.base.watch import Dependencies, watch
from stormgen.jobs.build import dependencies
from stormgen.jobs.run.subject import Hookup, load_subject, rig_for
from stormgen.monitor.screens import Screen
from stormgen.preview.board import Board
from stormgen.preview.builder import BackgroundBuilder
from stormgen.preview.clock import Clock
from stormgen.preview.server import LOOPBACK, application, listen
from stormgen.project.lookup import is_saved_file, project_for
from stormgen.project.project import PROJECT_FILE, Project
from stormgen.sandbox import check_syntax

_LARGEST_MESSAGE = 1 << 20  # bytes, from a page
_PATIENCE = 2.0  # seconds to wait for each thread's end; a runaway script may take that long
_POLL = 0.1  # seconds; Windows holds back Ctrl-C in a wait with no limit
_NOTHING_TO_BUILD = "A saved file runs as it is. `stormgen check` lists its faults"


class Preview:
    """One script's preview, which serves at `url` within `running`."""

    def __init__(
        self,
        name: str,
        overrides: Mapping[str, Any],
        screens: list[Screen],
        port: int,
        hookup: Hookup | None = None,
    ) -> None:
        """Raises StormgenError if nothing has this name. A fault in the script is for the page."""
        self._name, self._overrides = name, overrides
        self._hookup = hookup or Hookup()
        self._root = project_for(name).root
        try:
            rig_for(load_subject(name, overrides, self._hookup))
        except StormgenError as error:
            if not (error.place and error.place.line):
                raise
        self._board = Board()
        self._clock = Clock(self._board, screens)
        self._builder = BackgroundBuilder(self._board)
        self._stop = Event()
        self._failure: Exception | None = None
        self._socket = listen(port)
        self.url = f"http://{LOOPBACK}:{self._socket.getsockname()[1]}/"

    @contextmanager
    def running(self) -> Iterator[None]:
        settings = uvicorn.Config(
            application(self._board, self._clock),
            lifespan="off",
            log_config=None,
            log_level="error",
            proxy_headers=False,
            ws="websockets-sansio",
            ws_max_size=_LARGEST_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(settings)
        threads = [
            self._start(lambda: watch(self._reload, self._root, self._show_fault, self._stop)),
            self._start(lambda: self._clock.run(self._stop)),
            self._start(lambda: self._serve(server)),
        ]
        try:
            yield
        finally:
            self._stop.set()
            server.should_exit = True
            self._builder.close()
            for thread in threads:
                thread.join(_PATIENCE)
            self._socket.close()

    def wait(self) -> None:
        """Until Ctrl-C. If a part fails, such as the watcher, this raises its error."""
        while not self._stop.wait(_POLL):
            pass
        if self._failure:
            raise self._failure

    def _serve(self, server: uvicorn.Server) -> None:
        # Windows' default loop prints a traceback whenever a browser drops a connection.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([self._socket]))

    def _start(self, part: Callable[[], object]) -> Thread:
        def run() -> None:
            try:
                part()
            except Exception as error:  # it is raised again on the main thread
                self._failure = error
            self._stop.set()

        thread = Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _reload(self, used: Dependencies) -> None:
        self._clock.expect_script()
        if is_saved_file(self._name):
            used.read([Path(self._name).absolute()])
            subject = load_subject(self._name, self._overrides, self._hookup)
            rig_for(subject)  # a node or a block that was asked for may have gone
            self._clock.load(subject)
            self._builder.build(None, _NOTHING_TO_BUILD)
            return
        used.read([self._root / PROJECT_FILE])
        project = Project(self._root)
        script = project.script(self._name, self._overrides)
        used.read([*dependencies(script), *project.library_paths])
        check_syntax(script.source)
        self._clock.load(script)
        self._builder.build(script)

    def _show_fault(self, error: StormgenError) -> None:
        self._clock.load(error)
        self._builder.build(None)
