"""List the ways to a single target by joining every sum of the first steps with every sum of the last.

It takes a few calls to NumPy in all, where a diagram takes dozens for each step. So it wins on small sums.
"""

import math
from itertools import accumulate
from operator import mul

import numpy as np

from keypeg.counting.tables.sums import Sums
from keypeg.native import Array

_MOST_HALVES = 40_000
_MOST_STEPS = 30  # NumPy unravels no more axes
_MULTIPLIER = 0x9E3779B97F4A7C15


def few_ways(sums: Sums, most: int) -> Array | None:
    """Return the options of every way as [way, step], in order, or None if halves or ways are many."""
    options = list(map(len, sums.steps))
    if not 0 < len(options) <= _MOST_STEPS or not 0 < (paths := math.prod(options)) <= _MOST_HALVES**2:
        return None
    before = list(accumulate(options, mul, initial=1))
    middle = min(range(len(before)), key=lambda layer: max(before[layer], paths // before[layer]))
    if max(before[middle], paths // before[middle]) > _MOST_HALVES:
        return None
    vectors, starts = sums.stacked
    hashing = np.full(sums.dimensions, _MULTIPLIER, np.uint64).cumprod().view(np.int64)
    hashes, left, right = vectors @ hashing, np.zeros(1, np.int64), sums.targets @ hashing
    for step, (start, size) in enumerate(zip(starts.tolist(), options, strict=True)):
        if step < middle:
            left = np.add.outer(left, hashes[start : start + size]).ravel()
        else:
            right = np.subtract.outer(right, hashes[start : start + size]).ravel()
    ones, others = perhaps_among(left, right, 40), perhaps_among(right, left, 20)
    others = others[right[others].argsort(kind="stable")]
    first, last = (right[others].searchsorted(left[ones], side) for side in ("left", "right"))
    if (count := int((partners := last - first).sum())) > most:
        return None
    places = np.arange(count) + np.repeat(last - partners.cumsum(), partners)
    ways = np.column_stack(np.unravel_index(ones.repeat(partners) * len(right) + others[places], options))
    # Unequal sums may have equal hashes.
    return np.asarray(ways[(vectors[ways + starts].sum(axis=1) == sums.targets).all(axis=1)], np.int32)


def perhaps_among(hashes: Array, others: Array, shift: int) -> Array:
    """Return the places of the hashes that are among the others, and of a few that are not."""
    marked = np.zeros(1 << (8 * len(others)).bit_length(), bool)
    marked[others.view(np.int64) >> shift & len(marked) - 1] = True
    return np.flatnonzero(marked[hashes.view(np.int64) >> shift & len(marked) - 1])
