"""The forms of a board that several methods share. Each is built once, when first needed."""

import math
from collections.abc import Iterator

import numpy as np

from keypeg.counting.caching import cached_property
from keypeg.counting.clues import Choices, Clues, Group
from keypeg.counting.forecast import log_solutions
from keypeg.counting.histograms import Histograms
from keypeg.counting.sparse.encoding import Encoding
from keypeg.counting.sparse.simplifying import Simplified
from keypeg.counting.tables.sums import Sums, slack_steps
from keypeg.game import Board, Code, LimitReached, is_plain
from keypeg.jobs import Job

_MOST_PLANNED_ROWS = 64
_MOST_PLANNED_CELLS = 5_000_000
_FEWEST_SPARSE_ROWS = 8


class Model:
    """One board, stated as sums of vectors and as Boolean constraints."""

    def __init__(self, board: Board, job: Job) -> None:
        self.clues = Clues(board, job)
        self._job = job

    @cached_property
    def log_solutions(self) -> float:
        """A rough logarithm of the count, for planning."""
        return log_solutions(self.clues)

    @cached_property
    def suits_tables(self) -> bool:
        """Whether a table over the pegs is worth pricing. Each row is a dimension of it."""
        clues = self.clues
        if (
            np.count_nonzero(clues.blacks) + len(clues.weighings) + len(clues.comparisons)
            > _MOST_PLANNED_ROWS
        ):
            return False
        if not clues.binds_histogram:
            sums = len(clues.histogram_conditions) + len(clues.comparisons)
            options = len(clues.groups) + clues.rows if sums else min(clues.rows, clues.colors)
            return clues.pegs * options * (clues.rows + sums) <= _MOST_PLANNED_CELLS
        return self.lists_histograms

    @cached_property
    def lists_histograms(self) -> bool:
        """Whether the histograms can be found in the time that planning may take."""
        clues = self.clues
        groups = len(clues.shown) + 1 if clues.rules.repeats else clues.colors
        groups = max(groups, len(clues.groups)) if clues.board.conditions else groups
        return clues.pegs * groups * (clues.rows + groups) <= _MOST_PLANNED_CELLS and self.histograms.is_quick

    @cached_property
    def groups(self) -> list[Group]:
        """The groups that a peg can choose from. Never none, so that there is a first step to fail at."""
        groups = self.clues.free_groups
        needed = {color for color, (low, _) in self.clues.amounts.items() if low}  # even if it has no room
        return [group for group in groups if self.clues.most(group) or group.colors[0] in needed] or groups[
            :1
        ]

    @cached_property
    def histograms(self) -> Histograms:
        return Histograms(self.clues, self.groups, self._job)

    @cached_property
    def pooled_histograms(self) -> Histograms:
        """The histograms with all unguessed colours as one group, even where colours cannot repeat."""
        clues = self.clues
        pooled = self.histograms if clues.rules.repeats else Histograms(clues, clues.groups, self._job)
        # Without places, no other table depends on the order of the groups.
        return pooled if clues.feedback.tells_places else pooled.narrowed()

    @cached_property
    def choices(self) -> list[Choices]:
        return self.clues.choices(self.groups if self.clues.binds_histogram else None)

    @cached_property
    def blacks(self) -> Sums:
        """What binds places, as a sum: a step for each peg and then the slack steps of the ranges.

        It has a dimension for each row's black pegs, and for each of the clues' `peg_sums`.
        """
        clues = self.clues
        rows = np.flatnonzero(clues.blacks)  # the other rows have already struck out their options
        self._job.reserve(sum(len(peg.colors) for peg in self.choices) * len(rows) * 32)
        steps = [peg.matches[:, rows].astype(np.int64) for peg in self.choices]
        target = clues.blacks[rows].tolist()
        shortfalls = [np.arange(slack + 1) for slack in clues.black_slack[rows].tolist()]
        for added, allowed in clues.peg_sums(self.choices):
            steps = list(map(np.column_stack, zip(steps, added, strict=True)))
            target.append(allowed.max() if len(allowed) else 0)
            shortfalls.append(target[-1] - allowed)
        return _without_parity(Sums(steps + slack_steps(shortfalls), np.array([target], np.int64)))

    @cached_property
    def whole(self) -> Sums:
        """The whole board as a sum: `blacks`, with each group's amount, and a target for each histogram."""
        if not self.clues.binds_histogram:
            return self.blacks
        histograms = self.histograms.listed
        blacks, units = self.blacks, np.eye(len(self.groups), dtype=np.int64)[:, :-1]
        steps = [
            np.hstack([step, units[peg.groups]])
            for step, peg in zip(blacks.steps, self.choices, strict=False)
        ]
        steps += [np.pad(slack, [(0, 0), (0, units.shape[1])]) for slack in blacks.steps[len(steps) :]]
        return Sums(steps, np.hstack([blacks.targets.repeat(len(histograms), axis=0), histograms[:, :-1]]))

    @cached_property
    def is_sparse(self) -> bool:
        """Whether nearly every row is a short constraint. The test gives up after a few literals a row."""
        clues = self.clues
        if clues.rows < _FEWEST_SPARSE_ROWS or not is_plain(clues.board, "allowed_guesses"):
            return False
        places = clues.pegs * min(clues.colors, 8) if clues.feedback.tells_places else 0
        try:
            most = 16 * clues.rows + 4 * clues.pegs + 3 * places + 2 * clues.colors
            vars(self)["encoding"] = encoding = Encoding(clues, self._job, most)
        except LimitReached as stop:
            if stop.reason != "size":
                raise
            return False
        short = sum(width <= min(10, clues.pegs // 2) for width in encoding.row_widths)
        return short >= max(_FEWEST_SPARSE_ROWS, 0.75 * len(encoding.row_widths))

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.clues, self._job, math.inf)

    @cached_property
    def simplified(self) -> Simplified:
        return Simplified(self.encoding.system, self._job)

    def codes(self, options: list[int]) -> Iterator[Code]:
        """Yield the codes that take these options. `itertools.product` would copy every peg's colours."""
        colors = [peg.colors[option] for peg, option in zip(self.choices, options, strict=False)]
        code, turned = [some[0] for some in colors], [0] * len(colors)
        wheels = [peg for peg, some in enumerate(colors) if len(some) > 1]
        while True:
            yield tuple(code)
            for peg in reversed(wheels):
                turned[peg] = (turned[peg] + 1) % len(colors[peg])
                code[peg] = colors[peg][turned[peg]]
                if turned[peg]:
                    break
            else:
                return


def _without_parity(sums: Sums) -> Sums:
    """Replace each row that always has the first row's parity by half of their difference.

    With two colours that is every row, and the sums then fill their box instead of one point in 2 ** rows.
    """
    if sums.blocked or sums.dimensions < 2:
        return sums
    steps = [step - step[0] for step in sums.steps]
    target = sums.targets - sum(step[0] for step in sums.steps)
    vectors = np.concatenate([*steps, target])
    apart = vectors[:, :1] - vectors
    tied = (apart % 2 == 0).all(axis=0)
    tied[0] = False
    if not tied.any():
        return sums
    vectors[:, tied] = apart[:, tied] // 2
    *steps, target = np.split(vectors, np.cumsum([len(step) for step in steps]))
    return Sums(steps, target)
