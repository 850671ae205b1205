"""The allowed histograms, with each amount truncated where more pegs of its colour would change no total.

A colour that no row guesses more than twice adds the same to every total whether the secret has two pegs of
it or five. Such a colour is *full* at two, and its other pegs are *surplus*. One truncated histogram may
stand for hundreds of whole ones.
"""

import math
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from keypeg.counting.caching import cached_property
from keypeg.counting.model import Model
from keypeg.counting.tables.diagram import Diagram, build_diagram
from keypeg.counting.tables.paths import list_paths, rough_total
from keypeg.counting.tables.sums import Sums, narrow_half, step_spreads
from keypeg.jobs import Job
from keypeg.native import Array

NEVER_FULL = -1
LARGEST_ENTRY = math.isqrt(2**63 - 1)
"""An entry fits a word, and the product of two a long."""
_TRIED_SIDES = 64
_MOST_LISTED, _SAMPLED = 500_000, 6000  # histograms
_FEW_CUTS = 100_000


class SideHistograms(NamedTuple):
    """Some truncated histograms of one side of the colours."""

    amounts: Array  # [histogram, group]
    nodes: Array  # in rising order, from 0
    most: Array  # the pegs that the smallest histogram of the other side leaves for it
    cuts: Array  # roughly the ways to share it between two halves

    def among(self, start: int, stop: int) -> "SideHistograms":
        """Return those of some nodes, which are numbered afresh."""
        some = slice(*self.nodes.searchsorted([start, stop]))
        return SideHistograms(self.amounts[some], self.nodes[some] - start, self.most[some], self.cuts[some])


class Batch(NamedTuple):
    """The histograms of some nodes. Any two of different sides and the same node make an allowed one."""

    first: SideHistograms
    second: SideHistograms
    surplus: int  # the most pegs by which two fall short of a whole code


class Truncation:
    """The truncated histograms as a sum, with a step for the surplus between the two sides of the colours."""

    def __init__(self, model: Model, truncates: bool, job: Job, first: Array | None = None) -> None:
        """Unless it `truncates`, no colour is ever full. `first` may mark the groups of the first side."""
        clues, whole = model.clues, model.histograms.sums
        self._job, self._pegs = job, clues.pegs
        steps, groups = list(whole.steps), len(model.groups)
        full = np.full(groups, NEVER_FULL)
        for index, group in enumerate(model.groups if truncates and clues.rules.repeats else ()):
            shared = clues.shared(group, np.arange(clues.pegs + 1))
            amount = int(np.flatnonzero((shared != shared[-1]).any(axis=1)).max(initial=-1)) + 1
            if amount < len(steps[index]) - 1:
                full[index], steps[index] = amount, steps[index][: amount + 1]
        # Colours that the same rows guess belong on the same side, which makes the nodes few and large.
        if first is None:
            first = narrow_half(step_spreads([step[:, 1:] for step in steps[:groups]]), _TRIED_SIDES)
        self.order, self.middle = np.argsort(~first, kind="stable").tolist(), groups // 2
        """The model's groups in the order that all here follows, and how many are on the first side."""
        steps[:groups] = [steps[group] for group in self.order]
        self._colors = [len(model.groups[group].colors) for group in self.order]
        self.full = full[self.order]
        """The amount at which each group is full."""
        self.most = [len(step) - 1 for step in steps[:groups]]
        """The largest truncated amount of each group."""
        self.has_surplus = bool((self.full != NEVER_FULL).any())
        surplus = np.arange(1 + clues.pegs * self.has_surplus)
        steps.insert(self.middle, surplus[:, None] * (np.arange(whole.dimensions) == 0))
        self._sums = Sums(steps, whole.targets)

    def better_sides(self) -> Array:
        """Return the groups of a first side with no more nodes, found by swaps on a sample of histograms."""
        first = np.arange(len(self.order)) < self.middle
        if rough_total(self.diagram, self._job) < _MOST_LISTED:
            rng = np.random.default_rng(0)
            paths = rng.permutation(list_paths(self.diagram, self._job))[:_SAMPLED]
            hashing = rng.integers(1 << 40, size=self._sums.dimensions - 1)
            added = [
                (step[:, 1:] @ hashing)[taken] for step, taken in zip(self._sums.steps, paths.T, strict=True)
            ]
            hashes = np.delete(added, self.middle, axis=0)[: len(first)]
            while True:
                self._job.check()
                swaps = [(0, 0), *product(np.flatnonzero(first).tolist(), np.flatnonzero(~first).tolist())]
                sums = hashes[first].sum(axis=0)
                nodes = [np.count_nonzero(np.diff(np.sort(sums - hashes[a] + hashes[b]))) for a, b in swaps]
                if not (best := int(np.argmin(nodes))):
                    break
                first[list(swaps[best])] = False, True
        return np.asarray(first[np.argsort(self.order)])

    @cached_property
    def diagram(self) -> Diagram:
        return build_diagram(self._sums, self._job)

    @cached_property
    def largest(self) -> int:
        """A bound on the codes that one truncated histogram has on half of the pegs, or on fewer."""
        sizes = range((self._pegs + 1) // 2 + 1)
        codes = [int(size == 0) for size in sizes]
        for colors, most, full in zip(self._colors, self.most, self.full.tolist(), strict=True):
            for size in reversed(sizes):
                ways = [math.comb(size, pegs) * colors**pegs * codes[size - pegs] for pegs in range(size + 1)]
                codes[size] = max(
                    ways[: most + 1] if full == NEVER_FULL else [*ways[:full], sum(ways[full:])]
                )
        return max(codes)

    @property
    def most_surplus(self) -> int:
        return int(self.diagram.edges[self.middle].option.max())

    def by_size(self, groups: range, surplus: int) -> list[float]:
        """Count the histograms over some groups that can fill each number of pegs, up to a half."""
        counts: Array = np.ones(surplus + 1)
        for group in groups:
            counts = np.convolve(counts, np.ones(self.most[group] + 1))[: (self._pegs + 1) // 2 + 1]
        return list(counts.tolist())

    def batches(self, most_nodes: int, most_cuts: float) -> list[Batch]:
        """Return the allowed histograms, in batches of at most so many nodes and roughly so many cuts."""
        sizes, edges, middle = self.diagram.sizes, self.diagram.edges, self.middle
        first = list_paths(Diagram(sizes[: middle + 1], edges[:middle]), self._job)
        second = list_paths(Diagram(sizes[middle + 1 :], edges[middle + 1 :]), self._job)
        sums = np.concatenate([self._added(first, 0), self._sums.targets - self._added(second, middle + 1)])
        # Surplus pegs make up any shortfall, so with them the pegs so far need not tell nodes apart.
        nodes = np.unique(sums[:, int(self.has_surplus) :], axis=0, return_inverse=True)[1].ravel()
        sides = (first, nodes[: len(first)]), (second[:, : len(self.most) - middle], nodes[len(first) :])
        least = np.full((2, nodes.max() + 1), self._pegs)
        for fewest, (amounts, numbers) in zip(least, sides, strict=True):
            np.minimum.at(fewest, numbers, amounts.sum(axis=1))
        ones, others = map(_sorted, sides, self._pegs - least[::-1], np.split(self.full, [middle]))
        cuts = np.bincount(ones.nodes, ones.cuts) + np.bincount(others.nodes, others.cuts)
        if self._job.threads > 1:  # enough batches to keep them all busy
            most_cuts = min(most_cuts, max(_FEW_CUTS, cuts.sum() / 4 / self._job.threads))
        batch = cuts.cumsum() // most_cuts + np.arange(len(cuts)) // most_nodes
        starts, surplus = np.flatnonzero(np.diff(batch, prepend=-1)).tolist(), self._pegs - least.sum(axis=0)
        return [
            Batch(ones.among(start, stop), others.among(start, stop), int(surplus[start:stop].max()))
            for start, stop in pairwise([*starts, len(cuts)])
        ]

    def _added(self, paths: Array, start: int) -> Array:
        """Return the sum of each path through the steps from `start` on."""
        sums = np.zeros((len(paths), self._sums.dimensions), np.int64)
        for step, options in zip(self._sums.steps[start:], paths.T, strict=False):
            sums += step[options]
        return sums


def _sorted(side: tuple[Array, Array], most: Array, full: Array) -> SideHistograms:
    """Sort a side's amounts by their nodes. `most` has the pegs that each node leaves for this side."""
    order = np.argsort(side[1], kind="stable")
    amounts, nodes = side[0][order], side[1][order]
    # The two parts of a full group may overlap, as far as the surplus allows.
    overlaps = np.where(amounts == full, amounts / 2 + 1, 1).prod(axis=1)
    cuts = (amounts + 1.0).prod(axis=1) * np.minimum(
        overlaps, (1.0 + most[nodes] - amounts.sum(axis=1)) ** 1.5
    )
    return SideHistograms(amounts, nodes, most[nodes], cuts)
