"""Compile kernels with Numba. Only kernel files import this, because Numba is slow to load.

Numba's cache is keyed on a kernel's own file and crashes on recursion. So a kernel calls only functions in
its own file, never itself, and returns after a bounded slice instead of watching a stop flag.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from keypeg.jobs.progress import watchers

F = TypeVar("F", bound=Callable[..., Any])

_kernels: list[object] = []
_njit: Any = numba.njit


def kernel(function: F) -> F:
    """A compiled function that Python calls, and that runs without the interpreter lock."""
    try:
        compiled = _njit(nogil=True, cache=True, error_model="numpy")(function)
    except RuntimeError:  # no folder is writable, so every process compiles for itself
        compiled = _njit(nogil=True, error_model="numpy")(function)
    _kernels.append(compiled)
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A part of a kernel in the same file."""
    return cast(F, _njit(inline="always")(function))


class _Announcer(event.Listener):
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in _kernels:
            for watcher in watchers:
                watcher.notice("Compiling the fast methods for this processor: a few seconds, on first use.")

    def on_end(self, compilation: Any) -> None:
        """The answer follows, so there is nothing to add."""


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
