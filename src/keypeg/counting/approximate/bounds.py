"""What can be proven, and what estimated, about a count that was not finished."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from keypeg.counting.caching import cached_property
from keypeg.counting.cases import is_linear
from keypeg.counting.methods import UNCOMPILED, method_named
from keypeg.counting.methods.method import Need, Problem
from keypeg.counting.results import Count, Estimate
from keypeg.game import (
    Between,
    Board,
    Code,
    Feedback,
    LimitReached,
    Rating,
    Row,
    Rules,
    code_count,
    without_rows,
)
from keypeg.game.errors import StopReason
from keypeg.jobs import Job, Limit

if TYPE_CHECKING:
    from keypeg.counting.approximate.walks import Walks
    from keypeg.counting.model import Model

_ESTIMATE_SECONDS = 0.45
_BOUND_SECONDS = 0.1
_MEMORY_MB = 100
_MOST_LISTABLE = 10**8


class Evidence:
    """The best bounds and estimate so far. It is improved in steps, so it is true whenever the time ends."""

    def __init__(self, board: Board, seed: int | None, wrong_rows: int = 0) -> None:
        # Where rows may be wrong, none of them bounds the count, and their solutions are not the ones wanted.
        self._board = without_rows(board) if wrong_rows else board
        self._seed, self._can_refine = seed, is_linear(board) and not wrong_rows
        self._lower, self._uppers = 0, list[int]()
        self._estimate: Estimate | None = None
        self._example: list[int] | None = None

    @property
    def too_many_to_list(self) -> bool:
        return max(self._lower, self._estimate.low if self._estimate else 0) > _MOST_LISTABLE

    def refine(self, job: Job, model: "Model | None" = None, enough: float = 1.0) -> None:
        """Share the job's time between the estimate and the bounds. `model` may have tables to reuse.

        The estimate stops early once its interval's ends are within a factor of `enough`.
        """
        from keypeg.counting.approximate.relaxation import upper_bounds
        from keypeg.counting.approximate.sub_boards import lower_bounds
        from keypeg.counting.approximate.walks import Walks
        from keypeg.counting.model import Model

        if not self._can_refine:
            return
        walks, seconds = Walks(model or Model(self._board, job), job), job.seconds_left
        with suppress(LimitReached):
            self._sample(walks, job.within(0.8 * seconds), enough)
        seconds = min(job.seconds_left, 0.3 * seconds)
        with suppress(LimitReached):
            for bound in upper_bounds(walks, job.within(seconds / 2)):
                self._uppers.append(bound)
        with suppress(LimitReached):
            for bound in lower_bounds(walks, self._example, job.within(seconds / 2)) if self._example else ():
                self._lower = max(self._lower, bound)

    def _sample(self, walks: "Walks", job: Job, enough: float) -> None:
        """Estimate the count and collect solutions, with ever more particles."""
        from keypeg.counting.approximate.estimate import Estimator

        estimator, particles = Estimator(walks, self._seed, job), 16
        while estimator.can_fly:
            started = time.monotonic()
            estimator.fly(particles)
            self._estimate, self._example = estimator.estimate, estimator.example
            self._lower = max(self._lower, estimator.proven)
            if self._estimate and self._estimate.high * 1000 < self._estimate.low * int(enough * 1000):
                return
            growth = min(4.0, 0.7 * job.seconds_left / (time.monotonic() - started + 1e-6))
            particles = max(16, min(int(particles * growth), estimator.most_particles))

    def conclude(self, reason: StopReason, problem: Problem | None = None, method: str = "none") -> Count:
        """Return the bounds and the estimate. `method` was at work on the `problem` at the stop."""
        found = 0 if problem is None else max(len(problem.found), problem.counted)
        if self._can_refine:
            if self._estimate is None:
                _briefly(self.refine, _ESTIMATE_SECONDS)
            _briefly(self._relax, _BOUND_SECONDS)
            both = filter(None, [self._estimate, problem.parts.estimate if problem else None])
            self._estimate = min(both, key=lambda each: each.high / max(1, each.low), default=None)
        lower, upper = max(self._lower, found), min([self._first_upper_bound(), *self._uppers])
        estimate = self._estimate and Estimate(*(min(max(guess, lower), upper) for guess in self._estimate))
        return Count(lower=lower, upper=upper, estimate=estimate, method=method, stopped_by=reason)

    @cached_property
    def _rare_first(self) -> list[tuple[Code, Rating]]:
        """The rows that are known exactly, with those whose black pegs the fewest codes earn first."""
        rules = self._board.rules
        exact = [(guess, rating) for guess, rating in self._board.rows if not isinstance(rating, Between)]
        return sorted(exact, key=lambda row: _log_codes_with(rules, row[1].black))

    def _first_upper_bound(self) -> int:
        rules, colors = self._board.rules, len(self._board.rules.colors)
        if self._board.candidates is not None:
            return len(self._board.candidates)
        tells_places = rules.feedback.implies is not None and rules.feedback.implies.tells_places
        blacks = [rating.black for _, rating in self._rare_first[:1]] if tells_places else []
        return min(
            [code_count(rules, rules.repeats)]
            + [math.comb(rules.pegs, black) * (colors - 1) ** (rules.pegs - black) for black in blacks]
        )

    def _relax(self, job: Job) -> None:
        """Dropping clues or white pegs can only add solutions. Count such boards while that is cheap."""
        rules = self._board.rules
        relaxations = [(rules, [Row(*row) for row in self._rare_first])]
        if rules.feedback.ordered and (len(rules.feedback.marks) != 1 or not rules.repeats):
            blacks = [Row(guess, Rating(rating.black)) for guess, rating in self._rare_first]
            relaxations.insert(0, (Rules(rules.pegs, rules.colors, feedback=Feedback.BLACK), blacks))
        for relaxed, rows in relaxations:
            for kept in range(1, len(rows) + 1):
                if (count := _cheap_count(Board(relaxed, rows[:kept]), job)) is None:
                    break
                self._uppers.append(count)


def _briefly(work: Callable[[Job], None], seconds: float) -> None:
    """Do as much of the work as fits into these seconds."""
    job = Job(Limit(seconds, memory_mb=_MEMORY_MB))
    with suppress(LimitReached):
        job.run(lambda: work(job))


def _cheap_count(board: Board, job: Job) -> int | None:
    """Return the count if a method that needs no compiling can make it in half of the time left."""
    problem = Problem(board, job, Need.TOTAL)
    for method in map(method_named, UNCOMPILED):
        if method.supports(board) and method.cost(problem) < job.seconds_left / 2:
            return method.solve(problem).total
    return None


def _log_codes_with(rules: Rules, black: int) -> float:
    """Return the logarithm of the number of codes that earn so many black pegs, up to a constant."""
    wrong = rules.pegs - black
    return wrong * math.log(max(1, len(rules.colors) - 1)) - math.lgamma(black + 1) - math.lgamma(wrong + 1)
