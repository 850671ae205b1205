"""Estimate a count that was stopped, from the parts of it that were done in random order.

This reaches boards whose solutions are too scarce for a random walk to meet.
"""

import math
from dataclasses import dataclass, field

from keypeg.counting.results import Estimate

RUNS = 24
"""An interval rests on at least so many independent figures."""
STUDENT_T = 2.069  # 95%, for 23 degrees of freedom
MOST_ERROR = 0.3  # beyond this relative standard error the figures are too skewed to trust the interval
_PRECISION = 10**9


@dataclass
class CountedParts:
    """The exact counts of some parts, drawn at random from so many."""

    among: int = 0
    counts: list[int] = field(default_factory=list)

    @property
    def estimate(self) -> Estimate | None:
        """The estimate of all parts together, or None while those drawn are too few or too unequal."""
        counts = self.counts[:]  # the work may still be adding to them
        drawn, total = len(counts), sum(counts)
        if drawn < RUNS or not total:
            return None
        variance = (drawn * sum(count**2 for count in counts) / total**2 - 1) / (drawn - 1)
        # However alike these parts are, solutions fall at random, and one part in so many may be unlike them.
        error = math.sqrt(max(variance, 1 / total, 1 / drawn**2))
        if error > MOST_ERROR:
            return None
        value, reach = total * self.among // drawn, math.ceil(_PRECISION * math.exp(STUDENT_T * error))
        return Estimate(value, value * _PRECISION // reach, -(-value * reach // _PRECISION))
