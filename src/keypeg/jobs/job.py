"""One piece of work under a limit.

The work runs on a worker thread and calls `check` between bounded slices. The caller's thread only waits,
so it sees the deadline or Ctrl-C at once, even while a kernel is compiling. In a browser, which has no
threads, the caller does the work itself.
"""

import copy
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from keypeg.game import LimitReached
from keypeg.game.errors import StopReason
from keypeg.jobs import machine
from keypeg.jobs.blas import one_blas_thread
from keypeg.jobs.clock import clock
from keypeg.jobs.limit import Limit, memory_bytes
from keypeg.jobs.progress import Progress, watchers
from keypeg.jobs.watchdog import Watchdog

R = TypeVar("R")

_TICK = 0.1
_MEMORY_POLL = 0.02
_TOO_SMALL_TO_RESERVE = 1 << 22


@dataclass
class _Shared:
    """What a job has in common with the shorter jobs made from it."""

    progress: Progress
    stopped_by: StopReason | None = None
    memory_ceiling: float = math.inf
    next_poll: float = 0.0


class Job:
    """A deadline, a memory ceiling and a number of threads, with the progress of the work under them."""

    def __init__(self, limit: Limit | None = None) -> None:
        self._limit = limit or Limit()
        self._deadline = clock.now() + (math.inf if self._limit.seconds is None else self._limit.seconds)
        self._shared = _Shared(Progress("Working"))
        self._stopped: Callable[[], bool] = lambda: False
        self.threads = self._limit.threads or machine.cores()

    def within(self, seconds: float) -> "Job":
        """Return the same job with a nearer deadline."""
        shorter = copy.copy(self)
        shorter._deadline = min(self._deadline, clock.now() + seconds)
        return shorter

    def on(self, threads: int) -> "Job":
        """Return the same job on at most so many threads."""
        narrower = copy.copy(self)
        narrower.threads = max(1, min(self.threads, threads))
        return narrower

    def for_task(self, stopped: Callable[[], bool]) -> "Job":
        """Return the same job on one thread, which also ends once `stopped` is true."""
        task = self.on(1)
        task._stopped = lambda: stopped() or self._stopped()
        return task

    @property
    def limit_left(self) -> Limit:
        """What another process may spend on this job from now."""
        seconds = None if self._deadline == math.inf else max(0.0, self.seconds_left)
        return replace(self._limit, seconds=seconds)

    @property
    def seconds_left(self) -> float:
        return self._deadline - clock.now()

    def report(self, doing: str, done: float | None = None) -> None:
        """Say what the work is doing and what share of it is done, then `check`."""
        self._shared.progress = Progress(doing, done)
        self.check()

    def check(self) -> None:
        """Raise LimitReached if the work must stop."""
        now = clock.now()
        if self._shared.stopped_by or self._stopped():
            raise LimitReached(self._shared.stopped_by or "interrupt")
        if now >= self._deadline:
            raise LimitReached("time")
        if now >= self._shared.next_poll and not clock.compiling:
            self._shared.next_poll = now + _MEMORY_POLL
            if self.memory_left() < 0:
                raise LimitReached("memory")

    def memory_left(self) -> float:
        """Return the bytes by which the process may still grow."""
        command = Watchdog.current
        own = self._shared.memory_ceiling + _compiler_bytes()
        ceiling = min(own, command.memory_ceiling if command else math.inf)
        return ceiling - machine.memory_in_use() if ceiling < math.inf else ceiling

    def reserve(self, size: float) -> None:
        """Stop before an allocation of this many bytes would pass the limit."""
        self.check()
        if size > _TOO_SMALL_TO_RESERVE and size >= self.memory_left():
            raise LimitReached("memory")

    def run(self, work: Callable[[], R]) -> R:
        """Do the work on another thread. At a limit this returns first; the work ends at its next check."""
        if machine.HAS_THREADS and self._shared.memory_ceiling == math.inf:
            self._shared.memory_ceiling = (
                machine.memory_in_use() - _compiler_bytes() + memory_bytes(self._limit)
            )
        worker = _Worker(work)
        try:
            self.check()
            if not machine.HAS_THREADS:
                worker.run()
            elif not self._wait_for(worker):
                raise LimitReached("time")
            return worker.result()
        except LimitReached:
            if Watchdog.current is not None:
                Watchdog.current.expects_partial_answer = True
            raise

    def _wait_for(self, worker: "_Worker[R]") -> bool:
        """Start the worker, show its progress, and return whether it finished in time."""
        try:
            worker.start()
            while not worker.finished.wait(_TICK if clock.stands_still else min(_TICK, self.seconds_left)):
                if self.seconds_left <= 0 and not clock.stands_still:
                    return False
                for watcher in watchers:
                    watcher.update(clock.compiling or self._shared.progress)
        except BaseException as stop:  # from Ctrl-C, another signal or the watchdog
            self._shared.stopped_by = stop.reason if isinstance(stop, LimitReached) else "interrupt"
            raise
        finally:
            for watcher in watchers:
                watcher.update(None)
        return True


def _compiler_bytes() -> int:
    """Return the memory that compiling has taken, which a command is not charged for."""
    return 0 if (command := Watchdog.current) is None else command.compiler_bytes


class _Worker(threading.Thread, Generic[R]):
    """A thread that keeps its result, or its error, for the thread that waits."""

    def __init__(self, work: Callable[[], R]) -> None:
        super().__init__(name="keypeg")
        self._work = work
        self._results: list[R] = []
        self._errors: list[BaseException] = []
        self.finished = threading.Event()

    def run(self) -> None:
        try:
            with one_blas_thread():
                self._results.append(self._work())
        except MemoryError:
            self._errors.append(LimitReached("memory"))
        except LimitReached as stop:
            self._errors.append(LimitReached(stop.reason))  # its traceback would keep the tables alive
        except BaseException as error:
            self._errors.append(error)
        finally:
            self.finished.set()

    def result(self) -> R:
        if self._errors:
            raise self._errors.pop()
        return self._results.pop()
