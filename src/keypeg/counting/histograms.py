"""The histograms that the totals and conditions allow: how many pegs each group of colours fills."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from random import Random

import numpy as np

from keypeg.counting.caching import cached_property
from keypeg.counting.clues import Clues, Group
from keypeg.counting.tables.diagram import Diagram, build_diagram, diagram_cost
from keypeg.counting.tables.joins import few_ways
from keypeg.counting.tables.paths import Paths, Weigh, list_paths, rough_total
from keypeg.counting.tables.sums import Sums, narrow_order, slack_steps
from keypeg.game import Code, LimitReached
from keypeg.game.codes import selection, selections, sequences
from keypeg.jobs import Job
from keypeg.native import Array

_WORTH_ORDERING, _QUICK, _WORTH_TRYING = 0.1, 2.0, 100.0  # seconds, by the forecast
_MOST_NODES_TRIED = 3_000_000
_FEW = 2000
_MOST_ORDERED_GROUPS = 200


class Histograms:
    """The allowed histograms as a sum of vectors: a step for each group and an option for each amount.

    After the groups comes a slack step for each sum that may lie anywhere in a range.
    """

    def __init__(self, clues: Clues, groups: Sequence[Group], job: Job) -> None:
        self.groups, self._clues, self._rules, self._job = groups, clues, clues.rules, job
        most = [clues.most(group) for group in groups]
        most_sums, slack = clues.histogram_ranges
        job.reserve((sum(most) + len(most) + int(slack.sum())) * (len(most_sums) + 1) * 64)
        steps = []
        for group, pegs in zip(groups, most, strict=True):
            job.check()
            steps.append(np.column_stack([amounts := np.arange(pegs + 1), clues.shared(group, amounts)]))
        steps += slack_steps([np.arange(spare + 1) for spare in (0, *slack.tolist())])
        self.sums = Sums(steps, np.array([[clues.pegs, *most_sums]]))

    @cached_property
    def few(self) -> Array | None:
        """The `listed` histograms, if they are so few that they are found without the diagram."""
        ways = few_ways(self.sums, _FEW)
        return None if ways is None else np.ascontiguousarray(ways[:, : len(self.groups)])

    @cached_property
    def cost(self) -> float:
        """Rough seconds to build the diagram."""
        return diagram_cost(self.sums) if self.few is None else len(self.sums.steps) * 3e-4

    def narrowed(self) -> "Histograms":
        """Return these histograms with the groups in an order that narrows the diagram, if that pays."""
        if len(self.groups) > _MOST_ORDERED_GROUPS or self.cost < _WORTH_ORDERING:
            return self
        order = (step for step in narrow_order(self.sums) if step < len(self.groups))
        return Histograms(self._clues, [self.groups[step] for step in order], self._job)

    @cached_property
    def diagram(self) -> Diagram:
        return build_diagram(self.sums, self._job)

    @property
    def has_diagram(self) -> bool:
        """Whether the diagram is built already."""
        return "diagram" in vars(self)

    @cached_property
    def is_quick(self) -> bool:
        """Whether the diagram is quick to build. A forecast that is not far too high is put to the test."""
        if _QUICK <= self.cost < _WORTH_TRYING and not self.has_diagram:
            try:
                self.diagram = build_diagram(self.sums, self._job, _MOST_NODES_TRIED)
            except LimitReached as stop:
                if stop.reason not in ("size", "memory"):
                    raise
        return self.cost < _QUICK or self.has_diagram

    @cached_property
    def count(self) -> int:
        if self.few is not None:
            return len(self.few)
        if (ways := rough_total(self.diagram, self._job)) < 2**53:
            return int(ways)  # every node lies on a path, so no sum on the way was rounded
        return Paths(self.diagram, lambda step, option: 1, self._job).total

    @cached_property
    def listed(self) -> Array:
        """Every allowed histogram, as [histogram, group]."""
        if self.few is not None:
            return self.few
        self._job.reserve(min(self.count, 2**80) * len(self.groups) * 16)
        return np.ascontiguousarray(list_paths(self.diagram, self._job)[:, : len(self.groups)])

    @cached_property
    def multisets(self) -> Paths:
        """The paths of the diagram, each weighted by the multisets of colours that have its histogram."""
        return Paths(self.diagram, self.weigh(selections), self._job)

    @cached_property
    def orders(self) -> Paths:
        """The paths of the diagram, each weighted by the ordered codes that have its histogram."""
        return self.orders_around(Counter())

    def orders_around(self, fixed: Counter[int]) -> Paths:
        """Return `orders` for codes in which so many given pegs are known to have each colour."""
        factorial, ways = cache(math.factorial), self.weigh(sequences)
        placed = [fixed[group.colors[0]] for group in self.groups]

        def free(step: int, option: int) -> int:
            return option - placed[step] if step < len(placed) else 0

        return Paths(
            self.diagram,
            lambda step, option: ways(step, option) * (free(step, option) >= 0),
            self._job,
            lambda step, option: factorial(max(0, free(step, option))),
            factorial(self._rules.pegs),
        )

    def weigh(self, ways: Callable[[int, int, bool], int]) -> Weigh:
        """Return the weight of an option, where `ways` counts what so many pegs of a group can be."""
        sizes, repeats = [len(group.colors) for group in self.groups], self._rules.repeats
        return lambda step, option: ways(sizes[step], option, repeats) if step < len(sizes) else 1

    def draw(self, rng: Random) -> list[int]:
        """Return the amount of each group in a uniformly drawn ordered code."""
        return self.orders.draw(rng)[: len(self.groups)]

    def multiset(self, path: list[tuple[int, int]]) -> Code:
        """The multiset that a path of `multisets` stands for."""
        code: list[int] = []
        for (colors, _), (amount, way) in zip(self.groups, path, strict=False):
            code += (colors[index] for index in selection(len(colors), amount, self._rules.repeats, way))
        return tuple(sorted(code))
