"""Ask many questions about one board and its variants, all under one limit."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from keypeg.analysis.clues import rows_and_conditions, wrong_clues
from keypeg.counting import each_solution, exact_count, numbered_solutions, seconds_to_number
from keypeg.game import Board, Code, LimitReached
from keypeg.jobs import Job
from keypeg.jobs.executor import on_threads

_SURVEYED_TOGETHER = 3  # clues; each one more multiplies the secrets to list
_MOST_CLUES_SURVEYED = 40  # with more, a conflict is usually a small part of them
_MOST_SURVEYED = 6000  # secrets
_WORTH_SURVEYING = 0.02  # seconds for a question


class Oracle:
    """Counts and solves boards, and remembers which sets of its own board's clues some secret fits.

    The `clues` are the rows and, with `doubt_conditions`, the conditions. Otherwise those always hold.
    """

    def __init__(self, board: Board, job: Job, *, doubt_conditions: bool = False) -> None:
        self.board, self.job = board, job
        self.rows = frozenset(range(1, len(board.rows) + 1))
        self.clues = frozenset(range(1, len(board.rows) + doubt_conditions * len(board.conditions) + 1))
        self._agreeing: list[frozenset[int]] = []
        self._clashing: list[frozenset[int]] = []
        self._surveys: dict[frozenset[int], list[tuple[Code, frozenset[int]]]] = {}
        self._survey_seconds = 0.0
        """What one survey may take; 0 where none is worth making."""
        # Each new board has its lists of codes checked again, which takes longer than most questions.
        self._without_conditions = lru_cache(64)(self._drop_conditions)

    def count(self, board: Board) -> int:
        return exact_count(board, self.job)

    def solutions(self, board: Board, most: int) -> list[Code]:
        return list(islice(each_solution(board, self.job), most))

    def survey(self) -> None:
        """Prepare for questions about the board without any one clue, where each would be slow.

        One listing of the secrets without a few clues answers for each of them, in about the same time.
        """
        clues = sorted(self.clues)
        if not 1 < len(clues) <= _MOST_CLUES_SURVEYED or not self.board.rules.feedback.ordered:
            return
        if _WORTH_SURVEYING < (seconds := seconds_to_number(self.without(clues[:1]), self.job)) < math.inf:
            self._survey_seconds = _SURVEYED_TOGETHER * seconds
            groups = max(2, round(len(clues) / _SURVEYED_TOGETHER))
            rests = [self.clues.difference(clues[group::groups]) for group in range(groups)]
            listing = partial(self._list, self.job.on(1))
            self.job.run(lambda: on_threads(self.job, listing, rests))

    def look_ahead(self, clues: frozenset[int], doubted: Sequence[int]) -> None:
        """Prepare to be asked about these clues without the first of the doubted, and then the next few."""
        if self._survey_seconds and not self._knows(clues - {doubted[0]}):
            unknown = (clue for clue in doubted if not self._knows(clues - {clue}))
            rest = clues.difference(islice(unknown, _SURVEYED_TOGETHER + 1))
            self.job.run(lambda: self._list(self.job, rest))

    def _knows(self, clues: frozenset[int]) -> bool:
        return any(map(clues.issubset, self._agreeing)) or any(
            map(clues.issuperset, [*self._clashing, *self._surveys])
        )

    def _list(self, job: Job, clues: frozenset[int]) -> None:
        """Survey the secrets that fit these clues. Once they prove too many, surveys end."""
        if not self._survey_seconds:
            return
        others = sorted(self.clues - clues)
        try:
            total, secret = numbered_solutions(self.without(others), job, self._survey_seconds)
        except LimitReached as stop:
            if stop.reason not in ("size", "memory"):
                raise
            return
        if total > _MOST_SURVEYED:
            self._survey_seconds = 0.0
            return
        doubted, found = self.without(clues), []
        for code in map(secret, range(total)):
            job.check()
            found.append((code, self.clues.difference(others[n - 1] for n in wrong_clues(doubted, code))))
        self._surveys[clues] = found
        self._agreeing += dict.fromkeys(fitted for _, fitted in found)

    def surveyed(self, clues: frozenset[int]) -> list[Code] | None:
        """Return every secret that fits these clues, if a survey has listed them."""
        for rest, secrets in self._surveys.items():
            if rest <= clues:
                return [secret for secret, fitted in secrets if clues <= fitted]
        return None

    def without(self, clues: Collection[int]) -> Board:
        """Return the board without these clues."""
        rows, conditions = rows_and_conditions(self.board, clues)
        return (self._without_conditions(frozenset(conditions)) if conditions else self.board).without(rows)

    def agree(self, clues: Collection[int]) -> bool:
        """Whether some secret fits these clues."""
        return self.agreeing_with(frozenset(clues)) is not None

    def agreeing_with(self, clues: frozenset[int]) -> frozenset[int] | None:
        """Find a secret that fits these clues, and return every clue that it fits; None if there is none."""
        self.job.check()
        for known in self._agreeing:
            if clues <= known:
                return known
        if not any(clues >= known for known in self._clashing):
            secrets = self.surveyed(clues)
            for secret in self.solutions(self.without(self.clues - clues), 1) if secrets is None else secrets:
                self._agreeing.append(self.clues.difference(wrong_clues(self.board, secret)))
                return self._agreeing[-1]
            self._clashing.append(clues)
        return None

    def _drop_conditions(self, numbers: frozenset[int]) -> Board:
        kept = tuple(each for n, each in enumerate(self.board.conditions, 1) if n not in numbers)
        return replace(self.board, conditions=kept, allowed_guesses=None)
