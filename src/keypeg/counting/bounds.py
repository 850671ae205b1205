"""What can be proven, and what guessed, in the half second after exact counting has stopped."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from keypeg.counting.arrangements import selections, sequences
from keypeg.counting.results import Count, Estimate
from keypeg.game import Board, Feedback, LimitReached, Rating, Row, Rules
from keypeg.game.errors import StopReason
from keypeg.jobs import Job, Limit

_ESTIMATE_SECONDS = 0.4
_BOUND_SECONDS = 0.15
_MEMORY_MB = 100


def partial_count(
    board: Board, reason: StopReason, seed: int | None, found: int = 0, method: str = "none"
) -> Count:
    """`method` was at work when the stop came, and had `found` so many solutions."""
    evidence = _Evidence(board, found)
    _briefly(lambda job: evidence.estimate_count(seed, job), _ESTIMATE_SECONDS)
    _briefly(evidence.relax, _BOUND_SECONDS)
    lower, upper, estimate = evidence.lower, evidence.upper, evidence.estimate
    if estimate is not None:
        estimate = Estimate(*(min(max(number, lower), upper) for number in estimate))
    return Count(lower=lower, upper=upper, estimate=estimate, method=method, stopped_by=reason)


def _briefly(work: Callable[[Job], None], seconds: float) -> None:
    job = Job(Limit(seconds, memory_mb=_MEMORY_MB))
    with suppress(LimitReached):
        job.run(lambda: work(job))


class _Evidence:
    """Improved step by step, so that it holds something true whenever the time ends."""

    def __init__(self, board: Board, found: int) -> None:
        self._board = board
        self._rare_first = sorted(board.rows, key=lambda row: _log_codes_with(board.rules, row.rating.black))
        self.lower, self.upper = found, self._first_upper_bound()
        self.estimate: Estimate | None = None

    def _first_upper_bound(self) -> int:
        rules, colors = self._board.rules, len(self._board.rules.colors)
        if self._board.candidates is not None:
            return len(self._board.candidates)
        if not rules.feedback.tells_places:
            return selections(colors, rules.pegs, rules.repeats)
        blacks = [row.rating.black for row in self._rare_first[:1]]
        return min(
            [sequences(colors, rules.pegs, rules.repeats)]
            + [math.comb(rules.pegs, black) * (colors - 1) ** (rules.pegs - black) for black in blacks]
        )

    def estimate_count(self, seed: int | None, job: Job) -> None:
        """A small flight times a larger one. Only time decides which is kept, so the choice adds no bias."""
        from keypeg.counting.estimate import Estimator
        from keypeg.counting.model import Model

        if self._board.candidates is not None:
            return
        model = Model(self._board, job)
        estimator, particles = Estimator(model, seed, job), 16
        for _ in range(3):
            started = time.monotonic()
            self.estimate = estimator.fly(particles)
            self.lower = max(self.lower, len(model.found))
            growth = min(8.0, 0.8 * job.seconds_left / (time.monotonic() - started + 1e-6))
            if growth < 1.5:
                break
            particles = int(particles * growth)

    def relax(self, job: Job) -> None:
        """Dropping rows or white pegs can only add solutions. Count such boards while they stay cheap."""
        rules = self._board.rules
        if self._board.candidates is not None:
            return
        relaxations = [(rules, self._rare_first)]
        if rules.feedback.tells_places and (rules.feedback.tells_colors or not rules.repeats):
            blacks = [Row(guess, Rating(rating.black)) for guess, rating in self._rare_first]
            relaxations.insert(0, (Rules(rules.pegs, rules.colors, feedback=Feedback.BLACK), blacks))
        for relaxed, rows in relaxations:
            for kept in range(1, len(rows) + 1):
                if (count := _cheap_count(Board(relaxed, rows[:kept]), job)) is None:
                    break
                self.upper = min(self.upper, count)


def _cheap_count(board: Board, job: Job) -> int | None:
    """By the methods that need no compiling."""
    from keypeg.counting.methods import colors, columns
    from keypeg.counting.model import Model

    method = columns if board.rules.feedback.tells_places else colors
    model = Model(board, job)
    return method.census(model, job, False).total if method.cost(model) < job.seconds_left / 2 else None


def _log_codes_with(rules: Rules, black: int) -> float:
    """Up to a constant."""
    wrong = rules.pegs - black
    return wrong * math.log(max(1, len(rules.colors) - 1)) - math.lgamma(black + 1) - math.lgamma(wrong + 1)
