"""Count the multisets that fit white feedback, colour by colour.

Only the pegs filled so far and each row's total so far matter to the remaining colours. Polynomial for a
fixed number of colours, and for a fixed number of rows.
"""

import math

from keypeg.counting.cases import is_linear
from keypeg.counting.histograms import Histograms
from keypeg.counting.methods.method import Method, Problem
from keypeg.counting.model import Model
from keypeg.counting.solutions import Numbered
from keypeg.game import Board, Code, Rules
from keypeg.jobs import Job

_MOST_PRICED_CELLS = 2_000_000
_MOST_ADDED_ONE_BY_ONE = 20_000  # histograms times pegs


class Colors(Method):
    """The table over the colours."""

    name = "colors"

    def supports(self, board: Board) -> bool:
        return is_linear(board) and not board.rules.feedback.ordered

    def cost(self, problem: Problem) -> float:
        return table_cost(problem.model)

    def solve(self, problem: Problem) -> Numbered:
        model = problem.model
        return _Multisets(model.clues.rules, model.pooled_histograms)


METHOD = Colors()


def table_cost(model: Model) -> float:
    """Return rough seconds for the table of the histograms that the totals allow."""
    clues = model.clues
    if (len(clues.shown) + 1) * (clues.rows + len(clues.weighings)) ** 2 > _MOST_PRICED_CELLS:
        return math.inf
    return model.pooled_histograms.cost


class _Multisets(Numbered):
    """The solutions as the paths of the diagram of histograms."""

    def __init__(self, rules: Rules, histograms: Histograms) -> None:
        self._rules, self._histograms = rules, histograms
        # Only a group of several colours gives a histogram more than one multiset.
        self._singles = all(len(group.colors) == 1 for group in histograms.groups)
        self.total = histograms.count if self._singles else histograms.multisets.total

    def ordered_total(self) -> int:
        if (
            self._singles
            and self.total * self._rules.pegs <= _MOST_ADDED_ONE_BY_ONE
            and self._histograms.few is not None
        ):
            orders = math.factorial(self._rules.pegs)
            return sum(
                orders // math.prod(map(math.factorial, each)) for each in self._histograms.few.tolist()
            )
        return self._histograms.orders.total

    def code(self, number: int) -> Code:
        return self._histograms.multiset(self._histograms.multisets.path(number))

    def odds(self, job: Job) -> list[list[int]]:
        """Return the odds, which are the same at every peg because order does not matter."""
        odds = [0] * len(self._rules.colors)
        for (colors, _), flows in zip(
            self._histograms.groups, self._histograms.orders.flows(job), strict=False
        ):
            filled = sum(flow * amount for amount, flow in flows.items())
            each = filled // (len(colors) * self._rules.pegs)
            for color in colors:
                odds[color] = each
        return [odds] * self._rules.pegs
