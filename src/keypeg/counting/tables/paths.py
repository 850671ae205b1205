"""Weigh, number and list the paths of a diagram, in integers of any size."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from random import Random

import numpy as np

from keypeg.counting.tables.diagram import Diagram, Edges
from keypeg.jobs import Job
from keypeg.native import Array

Weigh = Callable[[int, int], int]
"""The factor that an option brings to a path, from the step and the option."""

_WORDS_PER_SLICE = 1 << 15


class Paths:
    """The weighted paths of a diagram, added up so that each can be found by its number.

    A path weighs `scale` times its weights, over its divisors, whose product must divide `scale`.
    """

    def __init__(
        self,
        diagram: Diagram,
        weight: Weigh,
        job: Job,
        divisor: Weigh = lambda step, option: 1,
        scale: int = 1,
    ) -> None:
        self._diagram = diagram
        self._scale = scale
        self._weights: list[Array] = []
        self._divisors: list[int] = []
        for step, edges in enumerate(diagram.edges):
            # Weights can be long, so only the options on some path get one, over a divisor that all share.
            uses = np.bincount(edges.option)
            used = uses.nonzero()[0]
            divisors = {option: divisor(step, option) for option in _checked(used, job)}
            self._divisors.append(math.lcm(*divisors.values()))
            self._weights.append(np.zeros(len(uses), object))
            for option in _checked(used, job):
                self._weights[-1][option] = weight(step, option) * (self._divisors[-1] // divisors[option])
        self._ahead = [np.full(diagram.sizes[-1], scale, object)]
        for step in reversed(range(len(diagram.edges))):
            job.report("Adding up a table", 1 - step / len(diagram.edges))
            backward = diagram.edges[step].reversed()
            self._ahead.append(self._advance(step, backward, self._ahead[-1], diagram.sizes[step], job))
        self._ahead.reverse()
        self.total = int(self._ahead[0].sum())
        self._by_source = cache(self._sort_by_source)
        self._branches = lru_cache(1 << 16)(self._find_branches)

    def flows(self, job: Job) -> Iterator[dict[int, int]]:
        """For each step, the weight of all paths through each option that some path takes."""
        behind = np.full(self._diagram.sizes[0], self._scale, object)
        for step, edges in enumerate(self._diagram.edges):
            job.report("Tracing the odds", step / len(self._diagram.edges))
            through = np.zeros(len(self._weights[step]), object)
            ahead = self._ahead[step + 1].astype(object)
            bits = _largest(behind).bit_length() + _largest(self._weights[step]).bit_length()
            for part, arriving in self._arrivals(step, edges, behind.astype(object), bits, job):
                np.add.at(through, edges.option[part], arriving * ahead[edges.target[part]])
            unit = self._scale * self._divisors[step]
            yield {int(option): through[option] // unit for option in np.flatnonzero(through)}
            behind = self._advance(step, edges, behind, self._diagram.sizes[step + 1], job)

    def path(self, number: int) -> list[tuple[int, int]]:
        """For each step, the option taken and a number below its weight. For weights without divisors."""
        node, taken = 0, []
        for step in range(len(self._diagram.edges)):
            before, branches = self._branches(step, node)
            index = bisect_right(before, number) - 1
            option, weight, node = branches[index]
            number, way = divmod(number - before[index], weight)
            taken.append((option, way))
        return taken

    def draw(self, rng: Random) -> list[int]:
        """The options of a path, chosen with a probability exactly in proportion to its weight."""
        node, taken = 0, []
        for step in range(len(self._diagram.edges)):
            before, branches = self._branches(step, node)
            option, _, node = branches[bisect_right(before, rng.randrange(before[-1])) - 1]
            taken.append(option)
        return taken

    def _advance(self, step: int, edges: Edges, values: Array, size: int, job: Job) -> Array:
        most = _largest(values) * max(1, sum(map(abs, self._weights[step])))
        divisor = self._divisors[step]
        values = values.astype(np.int64 if max(most, divisor) < 2**63 else object)
        sums = np.zeros(size, values.dtype)
        for part, arriving in self._arrivals(step, edges, values, most.bit_length(), job):
            np.add.at(sums, edges.target[part], arriving)
        if divisor > 1:
            for part in _slices(size, most.bit_length(), job):
                sums[part] //= divisor
        return sums

    def _arrivals(
        self, step: int, edges: Edges, values: Array, bits: int, job: Job
    ) -> Iterator[tuple[slice, Array]]:
        """What each edge carries, a slice at a time."""
        weights = self._weights[step].astype(values.dtype)
        for part in _slices(len(edges.source), bits, job):
            yield part, values.take(edges.source[part]) * weights.take(edges.option[part])

    def _sort_by_source(self, step: int) -> tuple[Array, Array]:
        source = self._diagram.edges[step].source
        order = np.argsort(source, kind="stable")
        return order, np.searchsorted(source[order], np.arange(self._diagram.sizes[step] + 1))

    def _find_branches(self, step: int, node: int) -> tuple[list[int], list[tuple[int, int, int]]]:
        order, starts = self._by_source(step)
        leaving = order[starts[node] : starts[node + 1]]
        option, target = self._diagram.edges[step].option[leaving], self._diagram.edges[step].target[leaving]
        weight = self._weights[step][option]
        paths = weight * self._ahead[step + 1][target].astype(object)
        return list(accumulate(paths, initial=0)), list(
            zip(option.tolist(), weight, target.tolist(), strict=True)
        )


def rough_total(diagram: Diagram, job: Job, weights: Callable[[int, Array], Array] | None = None) -> float:
    """Return the paths' weight in floating point. `weights` gives those of some options of a step."""
    ways: Array = np.ones(diagram.sizes[0])
    for step, (edges, size) in enumerate(zip(diagram.edges, diagram.sizes[1:], strict=True)):
        job.check()
        ways = ways.take(edges.source)
        ways = np.bincount(
            edges.target, ways if weights is None else ways * weights(step, edges.option), size
        )
    return float(ways.sum())


def list_paths(diagram: Diagram, job: Job) -> Array:
    """The options of every path, as [path, step]."""
    nodes = np.arange(diagram.sizes[0])
    taken = np.empty((len(nodes), 0), np.int32)
    for step, edges in enumerate(diagram.edges):
        order = np.argsort(edges.source, kind="stable")
        starts = np.searchsorted(edges.source[order], np.arange(diagram.sizes[step] + 1))
        fan = np.diff(starts)[nodes]
        job.reserve(int(fan.sum()) * (8 * step + 48))
        parent = np.repeat(np.arange(len(nodes)), fan)
        chosen = order[(starts[nodes] - (np.cumsum(fan) - fan))[parent] + np.arange(len(parent))]
        taken, nodes = np.column_stack([taken[parent], edges.option[chosen]]), edges.target[chosen]
    return taken


def _checked(options: Array, job: Job) -> Iterator[int]:
    for option in options.tolist():
        job.check()
        yield option


def _slices(numbers: int, bits: int, job: Job) -> Iterator[slice]:
    """Python's integers hold the interpreter lock, so long ones are worked on a few at a time."""
    at_once = 1 + _WORDS_PER_SLICE // (1 + bits // 256) ** 2
    for start in range(0, numbers, at_once):
        job.check()
        yield slice(start, start + at_once)


def _largest(values: Array) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)), 1)
