"""Count the arrangements of each allowed histogram in dense tables, one for each half of the pegs.

An entry holds a vector over every state of the black pegs, so a peg costs a few vector operations and no
look-up. Wins with about as many colours as pegs, up to some twenty, where rows have few black pegs. It cannot
list solutions.
"""

import math

from keypeg.counting.arrangements.layout import best_layout
from keypeg.counting.arrangements.truncation import LARGEST_ENTRY, Truncation
from keypeg.counting.methods.method import Need, Problem, TableMethod
from keypeg.counting.model import Model
from keypeg.counting.recounting import Recounted
from keypeg.counting.solutions import SolutionSet
from keypeg.game import Board, Comparison, LimitReached
from keypeg.jobs import Job

_MOST_PEGS = 64
_WORTH_SWAPPING = 5.0  # seconds


class Arrangements(TableMethod):
    """The dense tables over the halves of the pegs."""

    name = "arrangements"
    lists_solutions = False

    def supports(self, board: Board) -> bool:
        return (
            super().supports(board)
            and board.rules.pegs <= _MOST_PEGS
            and not any(isinstance(each, Comparison) for each in board.conditions)
        )

    def is_slow_to_price(self, problem: Problem) -> bool:
        return True

    def case_cost(self, problem: Problem) -> float:
        model = problem.model
        if not model.clues.binds_histogram or not model.suits_tables:
            return math.inf
        if not model.histograms.count:
            return 0.0
        if (truncation := _truncation(model, problem.job)) is None:
            return math.inf
        counts = Recounted.counts(model.clues) if problem.need is Need.ODDS else 1
        return counts * best_layout(model, truncation, problem.job).seconds

    def solve_case(self, problem: Problem) -> SolutionSet:
        return Recounted(
            problem.model.clues, _count(problem), lambda board, job: _count(Problem(board, job, Need.TOTAL))
        )


METHOD = Arrangements()


def _count(problem: Problem) -> int:
    from keypeg.counting.arrangements.tables import count_arrangements

    model, job = problem.model, problem.job
    if not model.histograms.count:
        return 0
    if (truncation := _truncation(model, job)) is None:
        raise LimitReached("size")

    def tell(counted: int) -> None:
        problem.counted = max(problem.counted, counted)

    layout = best_layout(model, truncation, job)
    if layout.seconds > _WORTH_SWAPPING:
        swapped = Truncation(model, truncation.has_surplus, job, truncation.better_sides())
        if swapped.largest <= LARGEST_ENTRY:
            truncation, layout = swapped, best_layout(model, swapped, job)
    return count_arrangements(model, truncation, layout, job, tell)


def _truncation(model: Model, job: Job) -> Truncation | None:
    """Return the histograms, truncated unless that makes an entry too large, or None if it is so anyway."""
    both = (Truncation(model, truncates, job) for truncates in (True, False))
    return next((each for each in both if each.largest <= LARGEST_ENTRY), None)
