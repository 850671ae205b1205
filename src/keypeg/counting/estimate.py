"""A quick statistical estimate of a count, and real solutions found on the way."""

import math
from functools import cached_property
from random import Random

import numpy as np

from keypeg.counting.arrangements import selections
from keypeg.counting.model import Model
from keypeg.counting.results import Estimate
from keypeg.counting.tables import Array
from keypeg.counting.tables.diagram import diagram_cost
from keypeg.counting.tables.particles import Stock, Swarms
from keypeg.game import Code
from keypeg.jobs import Job

_SWARMS = 24
_STUDENT_T = 2.069  # 95%, for 23 degrees of freedom
_MOST_ERROR = 0.3  # beyond this relative standard error the swarms are too skewed to trust the interval
_HISTOGRAM_SECONDS = 0.1
_HISTOGRAMS_A_SWARM = 48
_MOST_CELLS = 4_000_000


class Estimator:
    """Each flight estimates the count anew, and adds the solutions that it meets to the model's."""

    def __init__(self, model: Model, seed: int | None, job: Job) -> None:
        self._model, self._job = model, job
        self._random = Random(seed)
        self._rng = np.random.default_rng(self._random.getrandbits(128))
        clues = model.clues
        self._ordered = clues.rules.feedback.tells_places
        # Codes start from a histogram that fits where those can be drawn; if not, they are rated at the end.
        self._stocked = (
            self._ordered
            and clues.binds_histogram
            and diagram_cost(model.histograms.sums) < _HISTOGRAM_SECONDS
        )
        self._sums = sums = model.blacks if self._ordered else model.pooled_histograms.sums
        self._swarms = None
        if sums.blocked or (self._stocked and not model.histograms.orders.total):
            return
        if len(sums.stacked[0]) * sums.dimensions**2 <= _MOST_CELLS:
            self._swarms = Swarms(sums, self._log_weights(), job)

    def fly(self, particles: int) -> Estimate | None:
        """None where the flight gives no estimate worth stating."""
        if self._swarms is None:
            return None
        model = self._model
        width = max(model.clues.pegs, len(self._sums.steps), *map(len, self._sums.steps))
        particles = max(1, min(particles, _MOST_CELLS // (4 * _SWARMS * width)))
        stock = self._stock(particles) if self._stocked else None
        log_weights, options = self._swarms.fly(_SWARMS, particles, self._rng, self._job, stock)
        if self._stocked:
            log_weights += math.log(model.histograms.orders.total)
        for swarm in np.flatnonzero(np.isfinite(log_weights)):
            self._job.check()
            codes = self._ordered_codes(options[swarm]) if self._ordered else self._multisets(options[swarm])
            log_weights[swarm] += math.log(len(codes) / particles) if codes else -math.inf
            model.found.update(codes)
        return _summarise(log_weights)

    def _log_weights(self) -> list[Array]:
        if self._ordered:
            return [np.log(peg.weights) for peg in self._model.choices]
        weigh = self._model.pooled_histograms.weigh(selections)
        return [
            np.array([math.log(weigh(step, option)) for option in range(len(vectors))])
            for step, vectors in enumerate(self._sums.steps)
        ]

    def _stock(self, particles: int) -> Stock:
        histograms, different = self._model.histograms, min(particles, _HISTOGRAMS_A_SWARM)
        drawn = np.array([histograms.orders.draw(self._random) for _ in range(_SWARMS * different)])
        left = histograms.amounts_of(drawn).reshape(_SWARMS, different, -1)[
            :, np.arange(particles) % different
        ]
        return Stock(left, [peg.groups for peg in self._model.choices])

    def _ordered_codes(self, options: Array) -> list[Code]:
        """The first code of each particle's options, less those whose totals are wrong."""
        clues, choices = self._model.clues, self._model.choices
        kept = np.ones(len(options), bool)
        if clues.binds_histogram and not self._stocked:
            filled = np.column_stack(
                [peg.groups[taken] for peg, taken in zip(choices, options.T, strict=True)]
            )
            totals = np.zeros((len(options), len(clues.total_targets)), np.int64)
            for index in np.unique(filled).tolist():
                amounts = (filled == index).sum(axis=1)
                totals += clues.shared(self._model.groups[index], amounts)
                kept &= (amounts <= 1) | clues.rules.repeats
            kept &= (totals == clues.total_targets).all(axis=1)
        return list(map(tuple, self._first_colors[options[kept] + self._sums.stacked[1]].tolist()))

    @cached_property
    def _first_colors(self) -> Array:
        return np.array([colors[0] for peg in self._model.choices for colors in peg.colors])

    def _multisets(self, options: Array) -> list[Code]:
        """The first multiset of each particle's histogram."""
        histograms, repeats = self._model.pooled_histograms, self._model.clues.rules.repeats
        amounts = histograms.amounts_of(options)
        *guessed, last = histograms.groups
        rest = [last.colors[0 if repeats else index] for index in range(amounts[:, -1].max())]
        colors = np.array([group.colors[0] for group in guessed], np.int64)
        return [tuple(sorted(colors.repeat(row[:-1]).tolist() + rest[: row[-1]])) for row in amounts]


def _summarise(log_weights: Array) -> Estimate | None:
    top = float(log_weights.max())
    if top == -math.inf:
        return None
    weights = np.exp(log_weights - top)
    error = float(weights.std(ddof=1) / math.sqrt(len(weights)) / weights.mean())
    if error > _MOST_ERROR:
        return None
    # The swarms are skewed to the right, so the interval is taken on the logarithm.
    centre, reach = top + math.log(weights.mean()), _STUDENT_T * error + 1e-9 * (1 + abs(top))
    return Estimate(_exp(centre), _exp(centre - reach), _exp(centre + reach))


def _exp(logarithm: float) -> int:
    shift = max(0, int(logarithm / math.log(2)) - 60)
    return round(math.exp(logarithm - shift * math.log(2))) << shift
