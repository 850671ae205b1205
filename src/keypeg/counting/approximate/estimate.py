"""A quick statistical estimate of a count, and real solutions found on the way."""

import math
from collections.abc import Callable
from random import Random
from typing import TypeVar

import numpy as np

from keypeg.counting.approximate.collisions import Collisions, Drawn, join_seconds
from keypeg.counting.approximate.particles import Flight, Stock, Swarms
from keypeg.counting.approximate.tilting import Tilted, whole_exp
from keypeg.counting.approximate.walks import MOST_CELLS, Walks
from keypeg.counting.extrapolation import MOST_ERROR, RUNS, STUDENT_T
from keypeg.counting.results import Estimate
from keypeg.game import Code
from keypeg.game.codes import selections
from keypeg.jobs import Job
from keypeg.jobs.executor import on_threads
from keypeg.native import Array

R = TypeVar("R")

_QUICK = 0.2  # seconds
_SECONDS_A_MOVE = 5e-8
_FAIR_TRIAL = 250  # particles
_KEPT_A_SWARM = 4
_PARTICLES_A_HISTOGRAM = 8


class Estimator:
    """Independent runs of sequential Monte Carlo over one board, which also keep some solutions they meet."""

    def __init__(self, walks: Walks, seed: int | None, job: Job) -> None:
        self._model, self._job, self._ordered = walks.model, job, walks.ordered
        self._walks, self._random = walks, Random(seed)
        self._rng = np.random.default_rng(self._random.getrandbits(128))
        self._flown, self._log_weights_flown = 0, np.full(RUNS, -np.inf)
        self.found: dict[Code, int] = {}
        """Solutions, each with the number of those that differ from it only by interchangeable colours."""
        self.example: list[int] | None = None
        """The options of the solution that stands for the most."""
        self._most_found = 0
        self._stocked = self._ordered and self._model.clues.binds_histogram
        """Whether each particle starts from a histogram that fits, and takes its colours out of that."""
        self._collisions: Collisions | None = None
        """What draws the histograms in place of their diagram or, with no stock, replaces the swarms."""
        self._fewest_particles = 1
        self.can_fly = walks.solutions is not None
        if (walk := walks.solutions) is not None:
            self._walk, self._swarms = walk, Swarms(walk)
            steps = max(self._model.clues.pegs, len(walk.sums.steps))
            self._width = max(steps, 4 * max(map(len, walk.sums.steps)))
            self.most_particles = max(1, MOST_CELLS // max(RUNS * steps, 8 * self._width))
            self.can_fly = not self._stocked or self._can_draw(walks.histograms)

    @property
    def proven(self) -> int:
        """The number of distinct solutions met so far, which is a lower bound."""
        return sum(self.found.values())

    @property
    def estimate(self) -> Estimate | None:
        """The estimate so far, or None while the runs disagree too much for one."""
        return _summarise(self._log_weights_flown - math.log(self._flown))

    def fly(self, particles: int) -> None:
        """Run each swarm once more with so many particles, which sharpens the estimate."""
        self._job.report("Estimating, as an exact count is out of reach")
        if not self._stocked and not self._collisions:
            self._change_to_joins()
        particles = min(max(particles, self._fewest_particles), self.most_particles)
        if self._collisions and not self._stocked:
            runs, particles = self._joined(self._collisions, _KEPT_A_SWARM), 1
        else:
            runs = self._swarm(particles)
        for _, solutions in runs:
            self._job.check()
            if len(self.found) * self._model.clues.pegs < MOST_CELLS / 4:
                for options in solutions[:: max(1, len(solutions) // _KEPT_A_SWARM)].tolist():
                    self._keep(options)
        self._flown += particles
        log_weights = [log_weight + math.log(particles) for log_weight, _ in runs]
        self._log_weights_flown = np.logaddexp(self._log_weights_flown, log_weights)

    def _swarm(self, particles: int) -> list[Drawn]:
        """Return each swarm's estimate and solutions."""
        log_codes, stock = self._stock(particles) if self._stocked else (np.zeros(RUNS), None)
        swarms = max(1, min(RUNS, MOST_CELLS // (16 * particles * self._width)))  # in one task

        def fly_some(first: int, rng: np.random.Generator) -> Flight:
            own = stock and stock._replace(left=stock.left[first : first + swarms])
            return self._swarms.fly(min(swarms, RUNS - first), particles, rng, self._job, own)

        log_shares, options = map(
            np.concatenate, zip(*self._each(fly_some, range(0, RUNS, swarms)), strict=True)
        )
        runs = []
        for log_share, taken in zip((log_shares + log_codes).tolist(), options, strict=True):
            fitting = self._fitting(taken) if log_share > -math.inf else taken[:0]
            runs.append(
                Drawn(log_share + math.log(len(fitting) / particles) if len(fitting) else -math.inf, fitting)
            )
        return runs

    def _joined(self, collisions: Collisions, paths: int) -> list[Drawn]:
        return self._each(lambda _, rng: collisions.draw(paths, rng), range(RUNS))

    def _each(self, work: Callable[[int, np.random.Generator], R], parts: range) -> list[R]:
        """Work on the job's threads. Each part has a generator of its own, so their order does not matter."""
        seeded = [(part, np.random.default_rng(self._random.getrandbits(128))) for part in parts]
        return on_threads(self._job, lambda arguments: work(*arguments), seeded)

    def _change_to_joins(self) -> None:
        """Start afresh with joins, where the swarms keep missing the target and joins can hit it in time."""
        missing = self._flown >= _FAIR_TRIAL and self.estimate is None
        if missing and RUNS * join_seconds(self._walk) < self._job.seconds_left:
            self._collisions = Collisions(self._walk, self._rng, self._job)
            self._flown, self._log_weights_flown = 0, np.full(RUNS, -np.inf)

    def _can_draw(self, walk: Tilted | None) -> bool:
        """Choose how to draw histograms, from their diagram or by joins, and say whether any can be drawn."""
        histograms, left = self._model.histograms, self._job.seconds_left
        joins = math.inf if walk is None else RUNS * join_seconds(walk)
        # The diagram is built once, in less than its forecast, while every flight needs new joins.
        tables = 0.0 if histograms.has_diagram else histograms.cost / 2
        if walk is not None and tables > max(joins, min(left / 4, _QUICK + 4 * joins)):
            self._collisions = Collisions(walk, self._rng, self._job)
            moves = RUNS * len(self._walk.sums.stacked[0])
            self._fewest_particles = round(
                min(RUNS * self._collisions.seconds, left / 4) / moves / _SECONDS_A_MOVE
            )
            return True
        return tables < left and histograms.orders.total > 0

    def _stock(self, particles: int) -> tuple[Array, Stock]:
        """Return the logarithm of the codes with an allowed histogram, by each swarm's count, and some."""
        histograms, different = self._model.histograms, 1 + particles // _PARTICLES_A_HISTOGRAM
        log_codes, drawn = np.empty(RUNS), np.zeros((RUNS, different, len(histograms.groups)), np.int64)
        joined = self._joined(self._collisions, different) if self._collisions else None
        for swarm in range(RUNS):
            if joined is None:
                self._job.check()
                log_codes[swarm] = math.log(histograms.orders.total)
                drawn[swarm] = [histograms.draw(self._random) for _ in range(different)]
            else:
                log_weight, options = joined[swarm]
                log_codes[swarm] = log_weight + math.lgamma(self._model.clues.pegs + 1)
                drawn[swarm, : len(options)] = options[:, : len(histograms.groups)]
        left = drawn[:, np.arange(particles) % different]
        ahead = np.cumsum(self._walks.chances(self._walk)[::-1], axis=0)[::-1]
        log_ease = np.log(ahead / [len(group.colors) for group in histograms.groups])
        return log_codes, Stock(left, [peg.groups for peg in self._model.choices], log_ease)

    def _fitting(self, options: Array) -> Array:
        """Return the particles that have the right white pegs on each row that tells a range of those."""
        clues, choices = self._model.clues, self._model.choices
        if not clues.coupled:
            return options
        taken = (options + self._walk.sums.stacked[1])[:, : clues.pegs]
        blacks = np.concatenate([peg.matches for peg in choices])[taken].sum(axis=1)
        filled = np.concatenate([peg.groups for peg in choices])[taken]
        totals = np.sum(
            [
                clues.shared(self._model.groups[each], (filled == each).sum(axis=1))
                for each in np.unique(filled)
            ],
            axis=0,
        )
        kept = np.ones(len(options), bool)
        for black_row, total_row, (low, high) in clues.coupled:
            whites = totals[:, total_row] - blacks[:, black_row]
            kept &= (low <= whites) & (whites <= min(high, clues.pegs))
        return np.asarray(options[kept])

    def _keep(self, options: list[int]) -> None:
        if self._ordered:
            colors = [peg.colors[option] for peg, option in zip(self._model.choices, options, strict=False)]
            code, ways = tuple(some[0] for some in colors), math.prod(map(len, colors))
        else:
            histograms = self._model.pooled_histograms
            ways = math.prod(map(histograms.weigh(selections), range(len(options)), options))
            code = histograms.multiset([(option, 0) for option in options])
        self.found[code] = ways
        if ways > self._most_found:
            self.example, self._most_found = options, ways


def _summarise(log_weights: Array) -> Estimate | None:
    top = float(log_weights.max())
    if top == -math.inf:
        return None
    weights = np.exp(log_weights - top)
    error = float(weights.std(ddof=1) / math.sqrt(len(weights)) / weights.mean())
    if error > MOST_ERROR:
        return None
    # The swarms are skewed to the right, so the interval is taken on the logarithm.
    centre, reach = top + math.log(weights.mean()), STUDENT_T * error + 1e-9 * (1 + abs(top))
    return Estimate(whole_exp(centre), whole_exp(centre - reach), whole_exp(centre + reach))
