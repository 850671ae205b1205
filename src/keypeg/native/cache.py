"""Numba's cache of compiled kernels, made to treat a damaged file as a missing one.

Numba would unpickle whatever it finds, and run it. Here each file ends with a checksum, which pickle ignores.
"""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.runtime.nrt import rtsys

from keypeg.game import InputError
from keypeg.jobs.saving import saving

_numba: Any = caching
_runtime: Any = rtsys
_CHECKSUM_BYTES = 4


def keep_compiled(dispatcher: Any) -> None:
    """Have a kernel's machine code kept for later runs, if any folder is writable."""
    with suppress(RuntimeError):
        dispatcher.enable_caching()
        dispatcher._cache.__class__ = _QuickCache
        dispatcher._cache._cache_file.__class__ = _CheckedFiles


def will_compile_and_keep(dispatcher: Any) -> bool:
    """Whether a kernel has never been compiled here, and has a cache that another process could fill."""
    files = getattr(dispatcher._cache, "_cache_file", None)
    return not dispatcher.signatures and files is not None and not files._load_index()


class _QuickCache(caching.FunctionCache):
    """Loads machine code without first importing all that the compiler knows, which takes far longer."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        cache: Any = self
        _runtime.initialize(target_context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(sig, target_context)


class _CheckedFiles(caching.IndexDataCacheFile):
    """One kernel's index, and its data file for each signature."""

    def load(self, key: Any) -> Any:
        # Two processes that compile different signatures at once can give them the same file.
        stored_key, data = _numba.IndexDataCacheFile.load(self, key) or (None, None)
        return data if stored_key == key else None

    def save(self, key: Any, data: Any) -> None:
        with suppress(InputError):  # with a full disk the kernel still runs
            _numba.IndexDataCacheFile.save(self, key, (key, data))

    def _load_index(self) -> Any:
        return _numba.IndexDataCacheFile._load_index(self) if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        is_whole = _is_whole(Path(self._cache_path, name))
        return _numba.IndexDataCacheFile._load_data(self, name) if is_whole else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with saving(filepath) as stream:
            stream.write(content.getvalue() + _checksum(content.getvalue()))


def _is_whole(path: str | Path) -> bool:
    try:
        data = Path(path).read_bytes()
    except OSError:
        return False
    return data[-_CHECKSUM_BYTES:] == _checksum(data[:-_CHECKSUM_BYTES])


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(_CHECKSUM_BYTES)  # from 0, a file of four zeros would pass
