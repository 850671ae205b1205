"""Grow the tables of the two halves, a peg at a time.

A state of the black pegs is what the left half earns on each row, so the right half runs back from the
ratings. Where the last tables would be too large, they are made in slices: each fixes what the left half
earns on the last few rows.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from keypeg.counting.arrangements.entries import Table, add_four, aligned, store_four
from keypeg.counting.arrangements.sides import Links
from keypeg.counting.model import Model
from keypeg.jobs import Job
from keypeg.jobs.executor import on_threads
from keypeg.native import Array
from keypeg.native.routines import bare_kernel, small_routine
from keypeg.native.simd import WORDS, add_word_products, add_words, broadcast, end_stream, load, store, stream

_GROWN_AT_ONCE = 1 << 22  # words
_CACHED = 1 << 20  # words; a larger table would have left the cache before it is read


class Peg(NamedTuple):
    """What one more peg does to an entry. Each array is indexed by the group that the peg takes."""

    factors: Array  # [group, word]: 0 wherever the word would come from outside the entry
    shifts: Array  # each word comes from so many places before
    plain: Array  # whether every factor is 1
    weighted: Array  # whether the factors are needed. A group that is neither is forbidden.


class Half(NamedTuple):
    """The entry for no pegs, and what each peg of a half does to an entry."""

    start: Array
    pegs: list[Peg]


def slices(model: Model, fixed_rows: int, job: Job) -> Iterator[list[Half]]:
    """Yield the two halves of each slice. The rows with the fewest black pegs are the ones to be fixed."""
    clues = model.clues
    rows = np.argsort(-clues.blacks, kind="stable")[: np.count_nonzero(clues.blacks)]
    blacks, free, left = clues.blacks[rows], len(rows) - fixed_rows, (clues.pegs + 1) // 2
    kept = math.prod((blacks[:free] + 1).tolist())
    for fixed in product(*map(range, blacks[free:] + 1)):
        low, high = np.zeros_like(blacks), blacks.copy()
        low[free:] = high[free:] = fixed
        yield [
            _half(model, rows, range(left), 0 * low, high, kept, job),
            _half(model, rows, range(left, clues.pegs), low, blacks, kept, job),
        ]


def _half(model: Model, rows: Array, pegs: range, low: Array, high: Array, kept: int, job: Job) -> Half:
    """Return a half over the states from `low` to `high`, of which its last peg keeps only so many."""
    clues, groups, forward = model.clues, len(model.groups), pegs.start == 0
    states, strides = math.prod((high - low + 1).tolist()), np.cumprod([1, *(high - low + 1)])[:-1]
    job.reserve((states + WORDS) * (4 * len(pegs) * groups + 16 * len(rows)))
    earned = low[:, None] + np.arange(states) // strides[:, None] % (high - low + 1)[:, None]
    start = _zeros(1, states)[0]
    if forward:
        start[0], room = 1, earned > 0
    else:
        start[:states] = (earned >= (clues.blacks - clues.black_slack)[rows, None]).all(axis=0)
        room = earned < high[:, None]
    steps, options = [], model.choices if clues.binds_histogram else clues.choices(model.groups)
    for peg in pegs:
        job.check()
        size, choices = kept if peg == pegs[-1] else states, options[peg]
        first = states - size if forward else 0
        factors, shifts = _zeros(groups, size), np.zeros(groups, np.int64)
        for group, weight, matches in zip(
            choices.groups, choices.weights, choices.matches[:, rows], strict=True
        ):
            factors[group, :size] = weight * room[matches > 0, first : first + size].all(axis=0)
            shifts[group] = (1 if forward else -1) * (strides @ matches) - first
        plain = (factors[:, :size] == 1).all(axis=1) & (size == states)
        steps.append(Peg(factors, shifts, plain, factors.any(axis=1) & ~plain))
    return Half(start, steps)


class Builder:
    """Builds pairs of tables in three buffers, since fresh memory costs as much as filling it."""

    def __init__(self, job: Job) -> None:
        self._job, self._buffers = job, [np.empty(0, np.uint32)] * 3

    def build(self, halves: Sequence[Half], first: Links, second: Links, surplus: int) -> list[Table]:
        """Return the tables over these histograms, with so much surplus. They last until the next call."""
        self._job.reserve(len(first.starts) * len(first.sizes) * 40)
        largest = np.arange(len(first.starts) - 1)[:, None] - first.sizes  # [pegs, row]: of a second side
        begins, ends = (second.starts[np.maximum(0, size)] for size in (largest - surplus, largest + 1))
        filled = (ends - begins).cumsum(axis=1)
        entries, tables = filled[:, -1].tolist(), []
        for number, (start, pegs) in enumerate(halves):
            # An entry is left free at each end, for the shifted loads that a factor of 0 then cancels.
            widths, rows = [len(start), *(peg.factors.shape[1] for peg in pegs)], 1 + filled - ends
            turns = [*(2 - left % 2 for left in reversed(range(len(pegs)))), number]
            for words, turn in sorted(
                ((2 + n) * w, t) for n, w, t in zip(entries, widths, turns, strict=False)
            )[::-1]:
                self._make_room(turn, words)
            layers = [
                Table(self._buffers[turn], widths[size], rows[size], size, second.starts, surplus)
                for size, turn in enumerate(turns)
            ]
            layers[0].words[len(start) : 2 * len(start)] = start
            for (old, new), peg in zip(pairwise(layers), pegs, strict=True):
                self._grow(
                    partial(grow, old, new, first, second, peg, new is layers[-1]), filled[new.pegs], peg
                )
            tables.append(layers[-1])
        return tables

    def _make_room(self, turn: int, words: int) -> None:
        if len(self._buffers[turn]) < words:
            self._buffers[turn] = np.empty(0, np.uint32)
            self._job.reserve(4 * words)
            self._buffers[turn] = aligned(words)

    def _grow(self, fill: Callable[[bool, int, int, Array], None], filled: Array, peg: Peg) -> None:
        """Grow a table a few rows at a time. `filled` has the entries up to the end of each row."""

        def grow_rows(bounds: tuple[int, int]) -> None:
            self._job.check()
            fill(int(filled[-1]) * width > _CACHED, *bounds, np.empty((3, 2 * groups + 1), np.int64))

        groups, width = peg.factors.shape
        at_once = 1 + _GROWN_AT_ONCE // width
        starts = filled.searchsorted(range(at_once, filled[-1], at_once)).tolist()
        on_threads(self._job, grow_rows, list(pairwise([0, *starts, len(filled)])))


def _zeros(entries: int, states: int) -> Array:
    """Return so many entries, each padded to whole vectors."""
    zeros = aligned(entries * -(-states // WORDS) * WORDS).reshape(entries, -1)
    zeros[:] = 0
    return zeros


@bare_kernel
def grow(
    old: Table,
    new: Table,
    first: Links,
    second: Links,
    peg: Peg,
    last: bool,
    streams: bool,
    start: int,
    stop: int,
    work: Array,
) -> None:
    """Fill the new table's rows from `start` to `stop`. `work` has three rows for an entry's links.

    An entry with surplus pegs but no full group is empty. It is never read here, and written only in the
    `last` table, since the time goes into moving words to and from memory.
    """
    for one in range(start, stop):
        largest, our_full = new.pegs - first.sizes[one], _is_full(first, one)
        for other in range(second.starts[max(0, largest - new.surplus)], second.starts[max(0, largest + 1)]):
            loops, their_full = int(second.sizes[other] < largest), _is_full(second, other)
            plain = weighted = 0
            if our_full or their_full or not loops:
                for link in range(first.counts[one, loops]):
                    source, group = first.sources[one, link], first.groups[one, link]
                    filled = 1 - loops | their_full | _is_full(first, source)
                    place = (old.rows[source] + other) * old.width
                    plain, weighted = _note(peg, group, place, filled, plain, weighted, work)
                for link in range(second.counts[other, loops]):
                    source, group = second.sources[other, link], second.groups[other, link]
                    filled = 1 - loops | our_full | _is_full(second, source)
                    place = (old.rows[one] + source) * old.width
                    plain, weighted = _note(peg, group, place, filled, plain, weighted, work)
            elif not last:
                continue
            entry = (new.rows[one] + other) * new.width
            _add_up(old.words, peg.factors, work, plain, weighted, new.words, entry, streams)
    end_stream(new.words)


@small_routine
def _is_full(side: Links, histogram: int) -> int:
    """Return 1 if some group of the histogram is full, and otherwise 0."""
    return int(side.counts[histogram, 1] > side.counts[histogram, 0])


@small_routine
def _note(
    peg: Peg, group: int, source: int, filled: int, plain: int, weighted: int, work: Array
) -> tuple[int, int]:
    """Add a link from a `filled` entry to the list for its kind, with no branch that is hard to predict."""
    work[0, plain] = work[1, weighted] = source - peg.shifts[group]
    work[2, weighted] = group * peg.factors.shape[1]
    return plain + filled * peg.plain[group], weighted + filled * peg.weighted[group]


@small_routine
def _add_up(
    old: Array, factors: Array, work: Array, plain: int, weighted: int, new: Array, entry: int, streams: bool
) -> None:
    """Write one entry, from the sources and the factors whose places `work` holds."""
    width, word = factors.shape[1], 0
    while word + 4 * WORDS <= width:  # four sums at once share the work of finding their sources
        a = b = c = d = broadcast(0)
        for link in range(plain):
            a, b, c, d = add_four(a, b, c, d, old, work[0, link] + word)
        for link in range(weighted):
            source, factor = work[1, link] + word, work[2, link] + word
            a = add_word_products(a, load(old, source), load(factors, factor))
            b = add_word_products(b, load(old, source + WORDS), load(factors, factor + WORDS))
            c = add_word_products(c, load(old, source + 2 * WORDS), load(factors, factor + 2 * WORDS))
            d = add_word_products(d, load(old, source + 3 * WORDS), load(factors, factor + 3 * WORDS))
        if streams:
            stream(new, entry + word, a)
            stream(new, entry + word + WORDS, b)
            stream(new, entry + word + 2 * WORDS, c)
            stream(new, entry + word + 3 * WORDS, d)
        else:
            store_four(new, entry + word, a, b, c, d)
        word += 4 * WORDS
    while word < width:
        a = broadcast(0)
        for link in range(plain):
            a = add_words(a, load(old, work[0, link] + word))
        for link in range(weighted):
            source, factor = work[1, link] + word, work[2, link] + word
            a = add_word_products(a, load(old, source), load(factors, factor))
        if streams:
            stream(new, entry + word, a)
        else:
            store(new, entry + word, a)
        word += WORDS
