"""The truncated histograms over one side of the colours, numbered so that a table can be indexed by them."""

from typing import NamedTuple

import numpy as np

from keypeg.counting.arrangements.truncation import SideHistograms, Truncation
from keypeg.game import LimitReached
from keypeg.jobs import Job
from keypeg.native import Array
from keypeg.native.routines import bare_kernel

PLACE_BITS = 24
"""The number of a side's histogram has at most so many bits."""


class Links(NamedTuple):
    """Some histograms of one side in order of size, each linked to those that one more peg turns into it.

    The links to smaller histograms come first. Then each full group links a histogram to itself.
    """

    starts: Array  # [size], and the end
    sizes: Array  # [histogram]
    counts: Array  # [histogram, 0 or 1]: how many links it has, without and with those to itself
    sources: Array  # [histogram, link]
    groups: Array  # [histogram, link]: the group of the peg


class Cuts(NamedTuple):
    """The ways to share some histograms of one side between the halves, and the links among the parts."""

    links: Links
    parts: Array  # [left or right, cut]
    nodes: Array  # [cut], in rising order
    left_is_larger: Array  # [cut]


class Side:
    """Every histogram of up to half of the pegs over some groups, by size and then by the last amount."""

    def __init__(self, groups: range, truncation: Truncation, pegs: int, job: Job) -> None:
        self._pegs, self._job = pegs, job
        self._full = truncation.full[groups.start : groups.stop]
        self._offsets = np.zeros((len(groups), pegs + 1, pegs + 1), np.int64)
        """[group, size so far, amount]: what the amount adds to a histogram's place within its size."""
        by_size = [np.zeros((int(size == 0), 0), np.int8) for size in range((pegs + 1) // 2 + 1)]
        for index, group in enumerate(groups):
            job.reserve(sum(map(len, by_size)) * (1 + truncation.most[group]) * len(groups) * 24)
            for size in reversed(range(len(by_size))):
                amounts = range(min(size, truncation.most[group]) + 1)
                counts = [len(by_size[size - amount]) for amount in amounts]
                self._offsets[index, size, amounts] = np.cumsum([0, *counts[:-1]])
                earlier = np.concatenate([by_size[size - amount] for amount in amounts])
                by_size[size] = np.column_stack([earlier, np.repeat(amounts, counts).astype(np.int8)])
            if sum(map(len, by_size)) >> PLACE_BITS:
                raise LimitReached("size")
        starts = np.cumsum([0, *map(len, by_size)])
        self.links = self._linked(
            np.concatenate(by_size), starts, truncation.order[groups.start : groups.stop]
        )

    def halve(self, histograms: SideHistograms, alone: bool) -> Cuts:
        """Cut histograms in every way. If `alone`, number only the histograms under their parts."""
        links, count, room = self.links, -1, int(1.7 * histograms.cuts.sum()) + 1024
        while count < 0:
            self._job.reserve(room * 50)
            cuts = np.empty((room, 5), np.int32)
            count = cut(*histograms[:3], self._full, self._offsets, links.starts, self._pegs, cuts)
            room *= 2
        left, right, *_, nodes = columns = cuts[:count].T.copy()
        parts = columns[2:4]
        if alone:
            marked = np.zeros(len(links.sizes), bool)
            marked[parts] = True
            mark_smaller(links, marked)
            members = np.flatnonzero(marked)
            places = np.empty(len(marked), np.int32)
            places[members] = np.arange(len(members))
            links = Links(members.searchsorted(links.starts), *(each.take(members, 0) for each in links[1:]))
            links, parts = links._replace(sources=places.take(links.sources)), places.take(parts)
        return Cuts(links, parts, nodes, left > right)

    def _linked(self, amounts: Array, starts: Array, groups: list[int]) -> Links:
        every, sizes = np.arange(len(groups)), amounts.sum(axis=1, dtype=np.int32)
        most_links = int(((amounts > 0).sum(axis=1) + (amounts == self._full).sum(axis=1)).max())
        counts = np.zeros(len(amounts), np.int32)
        sources, linked = np.zeros((2, len(amounts), most_links), np.int32)

        def link(histograms: Array, others: Array, group: int) -> None:
            self._job.check()
            sources[histograms, counts[histograms]], linked[histograms, counts[histograms]] = others, group
            counts[histograms] += 1

        for index, group in enumerate(groups):
            having = np.flatnonzero(amounts[:, index])
            fewer = amounts[having] - (every == index).astype(np.int8)
            places = self._offsets[every, fewer.cumsum(axis=1), fewer].sum(axis=1)
            link(having, starts[sizes[having] - 1] + places, group)
        to_smaller = counts.copy()
        for index, group in enumerate(groups):
            link(full := np.flatnonzero(amounts[:, index] == self._full[index]), full, group)
        return Links(starts, sizes, np.column_stack([to_smaller, counts]), sources, linked)


@bare_kernel
def cut(
    amounts: Array,
    nodes: Array,
    room: Array,
    full: Array,
    offsets: Array,
    starts: Array,
    pegs: int,
    cuts: Array,
) -> int:
    """List the ways to share these histograms between the halves. Returns how many, or -1 for want of room.

    Each has `room` for so many pegs. A cut is the sizes of its two parts, their numbers, and its node.
    """
    end, left, right = 0, (pegs + 1) // 2, pegs // 2
    for number, histogram in enumerate(amounts):
        first, rest, most = end, 0, room[number]
        for amount in histogram:
            rest += amount
        if end == len(cuts):
            return -1
        cuts[end, 0] = cuts[end, 1] = cuts[end, 2] = cuts[end, 3] = 0
        end += 1
        for group, amount in enumerate(histogram):
            if not amount:
                continue
            last = end
            rest -= amount
            for row in range(first, last):
                one, other = cuts[row, 0], cuts[row, 1]
                if end + (amount + 1) * (amount + 1) > len(cuts):
                    return -1
                for taken in range(min(amount, left - one) + 1):
                    # The parts of a full group need only add up to its amount at least.
                    top = amount if amount == full[group] else amount - taken
                    for given in range(
                        amount - taken, min(top, min(right, most - rest - one - taken) - other) + 1
                    ):
                        cuts[end, 0], cuts[end, 1] = one + taken, other + given
                        cuts[end, 2] = cuts[row, 2] + offsets[group, one + taken, taken]
                        cuts[end, 3] = cuts[row, 3] + offsets[group, other + given, given]
                        end += 1
            end -= last - first
            for row in range(first, end):
                for column in range(4):
                    cuts[row, column] = cuts[row + last - first, column]
        for row in range(first, end):
            cuts[row, 4] = nodes[number]
    for row in range(end):
        cuts[row, 2] += starts[cuts[row, 0]]
        cuts[row, 3] += starts[cuts[row, 1]]
    return end


@bare_kernel
def mark_smaller(whole: Links, marked: Array) -> None:
    """Mark every histogram that lies under a marked one."""
    for histogram in range(len(marked) - 1, 0, -1):
        if marked[histogram]:
            for link in range(whole.counts[histogram, 0]):
                marked[whole.sources[histogram, link]] = True
