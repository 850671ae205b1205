"""How a half's table lies in memory.

It has a row for each truncated histogram of the first side of the colours. A row has an entry for each
histogram of the second side that is neither too large to go with it nor too small. An entry has a word for
each state of the black pegs, and is padded to whole vectors.
"""

from typing import NamedTuple

import numpy as np

from keypeg.native import Array
from keypeg.native.routines import small_routine
from keypeg.native.simd import WORDS, Vector, add_words, load, store


class Table(NamedTuple):
    """The arrangements on some pegs."""

    words: Array
    width: int  # words in an entry
    rows: Array  # [histogram of the first side]: its entry for the second side's histogram 0, had it one
    pegs: int
    starts: Array  # [size]: the second side's first histogram of that size
    surplus: int  # a row has the histograms that leave at most so many of the pegs over


def aligned(words: int) -> Array:
    """Return room for so many words that starts a cache line, so that no vector straddles two."""
    room = np.empty(words + 16, np.uint32)
    return room[-room.ctypes.data % 64 // 4 :][:words]


@small_routine
def add_four(a: Vector, b: Vector, c: Vector, d: Vector, words: Array, place: int) -> tuple[Vector, ...]:
    """Add four vectors in a row to four sums, which so share the work of finding their place."""
    a, b = add_words(a, load(words, place)), add_words(b, load(words, place + WORDS))
    return a, b, add_words(c, load(words, place + 2 * WORDS)), add_words(d, load(words, place + 3 * WORDS))


@small_routine
def store_four(words: Array, place: int, a: Vector, b: Vector, c: Vector, d: Vector) -> None:
    """Write four vectors in a row. A loop over them would compile to a table of jumps."""
    store(words, place, a)
    store(words, place + WORDS, b)
    store(words, place + 2 * WORDS, c)
    store(words, place + 3 * WORDS, d)
