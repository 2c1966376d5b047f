"""What the pages are to show. Any thread posts to it, and each page reads what is new to it."""

import struct
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from threading import Lock
from typing import Any

from stormgen.monitor.picture import Picture

_KEPT_ENTRIES = 600  # of a stream: the ten seconds that a plot shows


class Board:
    """A topic holds only its latest news, and a stream only its last entries.

    So a page that is slow, or opened late, catches up in one step, and memory does not grow.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._serials = count(1)
        self._topics: dict[str, tuple[int, Any]] = {}
        self._streams: dict[str, deque[tuple[int, Any]]] = {}
        self._readers: list[Callable[[], object]] = []

    @property
    def has_readers(self) -> bool:
        return bool(self._readers)

    def post(self, **topics: Any) -> None:
        """Replace the news of these topics: bytes, or what JSON can hold. Old news is not sent."""
        with self._lock:
            for topic, news in topics.items():
                if topic not in self._topics or self._topics[topic][1] != news:
                    self._topics[topic] = next(self._serials), news
                    self._wake_readers()

    def post_frame(self, picture: Picture, brighten: bool) -> None:
        """A frame is its width and height, and then its pixels as a canvas takes them."""
        pixels = picture.image(brighten=brighten).convert("RGBA").tobytes()
        self.post(**{f"frame {picture.screen}": struct.pack(">HH", *picture.screen) + pixels})

    def append(self, stream: str, entries: Iterable[Any]) -> None:
        with self._lock:
            kept = self._streams.setdefault(stream, deque(maxlen=_KEPT_ENTRIES))
            kept.extend((next(self._serials), entry) for entry in entries)
            self._wake_readers()

    @contextmanager
    def reader(self, wake: Callable[[], object]) -> Iterator[None]:
        """Within this, `wake` is called whenever there may be news, on the thread that posted."""
        with self._lock:
            self._readers.append(wake)
        try:
            yield
        finally:
            with self._lock:
                self._readers.remove(wake)

    def news_since(self, serial: int) -> tuple[dict[str, Any], int]:
        """What was posted after `serial`, by topic or stream, and the serial to ask with next."""
        with self._lock:
            news = {topic: each for topic, (at, each) in self._topics.items() if at > serial}
            for stream, kept in self._streams.items():
                if fresh := [*takewhile(lambda entry: entry[0] > serial, reversed(kept))]:
                    news[stream] = [entry for _, entry in reversed(fresh)]
            return news, next(self._serials)

    def _wake_readers(self) -> None:
        for wake in self._readers:
            wake()
