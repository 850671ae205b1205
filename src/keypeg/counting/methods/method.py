"""What the planner asks of a method, and what it hands to one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib.util import find_spec
from random import Random
from typing import TYPE_CHECKING

from keypeg.counting.caching import cached_property
from keypeg.counting.cases import Cases, is_linear
from keypeg.counting.extrapolation import CountedParts
from keypeg.counting.solutions import SolutionSet, Union, of_solutions
from keypeg.game import Board, Code, LimitReached
from keypeg.jobs import Job

if TYPE_CHECKING:
    from keypeg.counting.model import Model
    from keypeg.jobs.pool import Pool

_MOST_CASES = 10**6
_MOST_PRICED_CASES = 24
_SLOW = 10.0  # seconds
_SECONDS_A_CASE = 3e-3


class Need(Enum):
    """How much of the solutions a query wants. A method can drop its tables if only the total is wanted."""

    TOTAL = auto()
    ODDS = auto()
    NUMBERS = auto()


@dataclass
class Problem:
    """One query about one board, with the work that the methods tried on it can share."""

    board: Board
    job: Job
    need: Need
    wrong_rows: int = 0
    """Only a method that `tallies_wrong_rows` is given a number other than 0."""
    forced: bool = False
    """Whether the user named the method, which must then do the work itself."""
    found: set[Code] = field(default_factory=set)
    """The solutions that searches have met so far. They are a lower bound if the work is stopped."""
    counted: int = 0
    """How many solutions a method has counted so far without listing them: another lower bound."""
    parts: CountedParts = field(default_factory=CountedParts)
    """Those solutions part by part, if the method takes its parts in random order."""

    @cached_property
    def model(self) -> "Model":
        """The board as arrays, for the methods that use NumPy."""
        from keypeg.counting.model import Model

        return Model(self.board, self.job)

    def counted_before_loading(self) -> SolutionSet | None:
        """Return the count of a small table without the compiler, if that is all that is wanted."""
        from keypeg.counting.uncompiled import count_before_loading

        if self.forced or self.need is not Need.TOTAL:
            return None
        return count_before_loading(self.model, self.job)


class Method(ABC):
    """An exact way to find the solutions of a board."""

    name: str
    lists_solutions = True
    """Whether `solve` returns a set whose solutions are numbered."""
    tallies_wrong_rows = False
    """Whether `solve` can take the codes that disagree with exactly `Problem.wrong_rows` rows."""
    least_seconds = 0.0
    """What the method's set-up takes. It is not priced once another is known to take less."""
    library: str | None = None
    """A module that the method needs and an installation may lack."""
    package: str | None = None
    """The name under which that module is installed."""

    @cached_property
    def is_installed(self) -> bool:
        return self.library is None or find_spec(self.library) is not None

    @property
    def remedy(self) -> str:
        """What to tell a user who lacks the method's library."""
        return f"{self.name} needs a package that is missing. Run: pip install {self.package}"

    @abstractmethod
    def supports(self, board: Board) -> bool:
        """Whether the method was written for all that this board says. False for anything unforeseen."""

    def is_obvious(self, problem: Problem) -> bool:
        """Whether no other method is worth a look."""
        return False

    def is_instant(self, problem: Problem) -> bool:
        """Whether the work is too short to be worth a thread."""
        return False

    def is_slow_to_price(self, problem: Problem) -> bool:
        """Whether `cost` is slow enough to be skipped once another method is known to be quick."""
        return False

    def cost(self, problem: Problem) -> float:
        """Return rough seconds on one core, or infinity where the method has no chance."""
        return math.inf

    @abstractmethod
    def solve(self, problem: Problem) -> SolutionSet:
        """Return the solutions. Raises LimitReached at a limit."""

    def count_in_shares(self, problem: Problem, pool: "Pool") -> int | None:
        """Return the count, made by workers that share no memory, or None if the work cannot be cut up."""
        return None


class TableMethod(Method):
    """A method for ordered codes that takes a row as ranges, and so takes coupled rows case by case."""

    coupled_rows = 0
    """How many coupled rows a single case may have."""

    def supports(self, board: Board) -> bool:
        return is_linear(board) and board.rules.feedback.ordered

    @abstractmethod
    def case_cost(self, problem: Problem) -> float:
        """Return the `cost` of a board that is a single case."""

    @abstractmethod
    def solve_case(self, problem: Problem) -> SolutionSet:
        """Return the solutions of a board that is a single case."""

    def is_slow_to_price(self, problem: Problem) -> bool:
        return Cases(problem.board, self.coupled_rows).number > 1

    def cost(self, problem: Problem) -> float:
        if (cases := Cases(problem.board, self.coupled_rows)).number == 1:
            return self.case_cost(problem)
        if cases.number > _MOST_CASES:
            return math.inf
        # Cases differ greatly, so a fair sample is priced, until it is plain that they are slow.
        numbers = Random(0).sample(range(cases.number), min(cases.number, _MOST_PRICED_CASES))
        costs: list[float] = []
        while numbers and sum(costs) < _SLOW:
            costs.append(
                _SECONDS_A_CASE + self.case_cost(Problem(cases[numbers.pop()], problem.job, problem.need))
            )
        return cases.number * sum(costs) / len(costs)

    def solve(self, problem: Problem) -> SolutionSet:
        if (cases := Cases(problem.board, self.coupled_rows)).number == 1:
            return self.solve_case(problem)
        parts = (
            self.solve_case(Problem(case, problem.job, problem.need, forced=problem.forced))
            for case in map(cases.__getitem__, range(cases.number))
        )
        return Union(problem.board.rules, parts, keep=problem.need is not Need.TOTAL)


class SearchMethod(Method):
    """A method that finds the solutions one at a time, and so pays for each."""

    @abstractmethod
    def search(self, problem: Problem, job: Job) -> Generator[Code, None, None]:
        """Yield each solution once, in no set order."""

    def solve(self, problem: Problem) -> SolutionSet:
        return self.list_solutions(problem, problem.job, math.inf)

    def list_solutions(self, problem: Problem, job: Job, most: float) -> SolutionSet:
        """Return the solutions, or raise LimitReached once there are more than `most`."""
        with closing(self.search(problem, job)) as codes:
            for code in codes:
                problem.found.add(code)
                job.report(f"Listing solutions, {len(problem.found):,} so far")
                if len(problem.found) > most:
                    raise LimitReached("memory")
        return of_solutions(problem.board.rules, problem.found)
