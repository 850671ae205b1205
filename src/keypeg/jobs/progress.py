"""How long work tells a watcher what it is doing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol


class Progress(NamedTuple):
    doing: str
    done: float | None = None  # from 0 to 1, where known


class Watcher(Protocol):
    def update(self, progress: Progress | None) -> None:
        """Called about ten times a second while work runs, then once with None."""

    def notice(self, text: str) -> None:
        """Something that the user should read once. May be called on any thread."""


watchers: list[Watcher] = []


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    watchers.append(watcher)
    try:
        yield
    finally:
        watchers.remove(watcher)
