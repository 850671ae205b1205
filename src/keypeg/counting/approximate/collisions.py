"""Draw paths to a target that a random walk would almost never reach, by the birthday paradox.

A few hundred walks through each quarter of the steps combine into a hundred thousand halves, and those into
ten billion paths, of which a hash join finds the ones that end at the target. Their share is an unbiased
estimate of the walk's chance, and each is a fair draw from the paths to the target.
"""

import math
from typing import NamedTuple

import numpy as np

from keypeg.counting.approximate.tilting import Tilted
from keypeg.counting.tables.joins import perhaps_among
from keypeg.jobs import Job
from keypeg.native import Array

_ENOUGH = 12  # paths to the target, in one join
_FEWEST_WALKS, _MOST_WALKS = 160, 1280  # through each quarter
_SECONDS_A_HALF = 2e-8


class Drawn(NamedTuple):
    """The outcome of one join."""

    log_weight: float  # an unbiased estimate of the weight of all paths to the target; -inf if none was met
    options: Array  # [path, step]


def join_seconds(walk: Tilted) -> float:
    """Return rough seconds for a join that meets enough paths."""
    halves = math.exp(min(200, (math.log(_ENOUGH) - walk.log_chance) / 2))
    return 2 * _SECONDS_A_HALF * max(halves, _FEWEST_WALKS**2)


class Collisions:
    """Independent joins of random halves of one walk."""

    def __init__(self, walk: Tilted, rng: np.random.Generator, job: Job) -> None:
        self._walk, self._job = walk, job
        sums = walk.sums
        hashing = rng.integers(0, 2**64, sums.dimensions, np.uint64)
        self._hashes = (sums.stacked[0].astype(np.uint64) * hashing).sum(axis=1)
        self._target = (sums.targets.astype(np.uint64) * hashing).sum(axis=1)
        self._ends = [np.cumsum(chances)[:-1] for chances in walk.chances]
        # A quarter takes every fourth step by spread, so that the four are alike.
        self._order = np.argsort(np.trace(walk.covariances, axis1=1, axis2=2))
        self._walks = _FEWEST_WALKS
        # The size is settled by joins that are then dropped, since choosing by a kept one would bias it.
        while self._walks < _MOST_WALKS and any(self._join(0, rng)[0] < _ENOUGH for _ in range(3)):
            self._walks = min(_MOST_WALKS, self._walks * 7 // 5)

    @property
    def seconds(self) -> float:
        """Rough seconds for one join."""
        return 2 * _SECONDS_A_HALF * self._walks**2

    def draw(self, paths: int, rng: np.random.Generator) -> Drawn:
        """Join once, and return so many of the paths met, drawn with replacement."""
        met, options = self._join(paths, rng)
        vectors, starts = self._walk.sums.stacked
        if not met or (vectors[options + starts].sum(axis=1) != self._walk.sums.targets).any():
            return Drawn(-math.inf, options[:0])  # equal hashes of unequal sums are too rare to bias this
        return Drawn(self._walk.log_scale + math.log(met) - 4 * math.log(self._walks), options)

    def _join(self, paths: int, rng: np.random.Generator) -> tuple[int, Array]:
        """Return how many paths end at the target, and the options of some."""
        walks, starts = self._walks, self._walk.sums.stacked[1]
        self._job.reserve(walks * (48 * walks + 24 * len(starts)))
        taken = np.column_stack([np.searchsorted(ends, rng.random(walks)) for ends in self._ends])
        quarters = [self._order[quarter::4] for quarter in range(4)]
        a, b, c, d = (self._hashes[taken[:, steps] + starts[steps]].sum(axis=1) for steps in quarters)
        left, right = (a[:, None] + d).ravel(), (self._target - b[:, None] - c).ravel()
        on_right = perhaps_among(right, left, 0)
        self._job.check()
        on_left = perhaps_among(left, right[on_right], 32)
        on_left = on_left[np.argsort(left[on_left])]
        on_right = on_right[perhaps_among(right[on_right], left[on_left], 16)]
        first, last = (np.searchsorted(left[on_left], right[on_right], side) for side in ("left", "right"))
        before = np.cumsum(np.append(0, last - first))
        numbers = rng.integers(before[-1], size=paths) if before[-1] else before[:0]
        which = np.searchsorted(before, numbers, "right") - 1
        ones, fours = np.divmod(on_left[first[which] + numbers - before[which]], walks)
        twos, threes = np.divmod(on_right[which], walks)
        options = np.empty((len(numbers), len(starts)), np.int64)
        for steps, rows in zip(quarters, (ones, twos, threes, fours), strict=True):
            options[:, steps] = taken[np.ix_(rows, steps)]
        return int(before[-1]), options
