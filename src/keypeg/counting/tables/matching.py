"""Count or list the ways to a target by matching every sum of one half against the other, in little memory.

A linear hash sends sums to sums. One such hash cuts each half into classes that fit the cache, and a class is
made on demand from two short lists (after Schroeppel and Shamir). A second hash sifts out the sums that have
no partner. The few that remain are compared on exact keys.

Where the targets are histograms, the first hash may read only the histogram. A class is then one way to cut a
target in two, and the sums that fit under no target are never made.
"""

import math
from collections.abc import Sequence
from hashlib import shake_128
from typing import NamedTuple

import numpy as np

from keypeg.counting.tables.packing import Packing
from keypeg.counting.tables.sums import Share, Sums, weigh
from keypeg.jobs import Job
from keypeg.native import Array
from keypeg.native.compiling import kernel, small_routine

_CLASS_SIZE = 1 << 16
_BUCKET_SIZE = 32
_ROOMY = 1 << 22  # sums in a list; beyond it, buckets get shorter and slower instead
_SLICE = 1 << 23  # sums that one call of the kernel makes
_WORTH_PRUNING = 1 << 19  # sums in a half, over all targets
_LEAST_WORK = 1 << 11  # what an empty class costs, in sums
_MADE_AS_READ = 200  # a short list's sums that are read in the time of making one of a long list's
_BYTES_A_WANTED_SUM = 2000  # the last step may make a list ten times as long as was wanted
_MOST_RESIDUES = 1 << 20
_BURST = 64  # a bucket is read in whole bursts, which take only vector instructions and few branches
_RESIDUE, _HASH, _KEY = range(3)  # the columns of a sum's image; a key may take several


class Matching:
    """The ways to the targets, in numbered classes. Each target has a run of classes to itself."""

    def __init__(
        self, sums: Sums, weights: Sequence[Sequence[int]], histograms: Array | None, share: Share, job: Job
    ) -> None:
        """A way weighs the product of its options' `weights`.

        With `histograms`, the classes are their cuts. Each target then ends in its histogram's amounts
        but for the last, and the first steps each add one peg.
        """
        self._weights, self._job = weights, job
        matrix = _hashes_and_keys(sums)
        first, second = sums.halves
        cuts = None
        if histograms is not None:
            places = sums.dimensions - histograms.shape[1] + 1
            matrix[:places, _RESIDUE] = 0
            pegs = sum(step < histograms[0].sum() for step in first)
            cuts = _cuts(histograms, int(pegs), np.append(matrix[places:, _RESIDUE], np.uint64(0)), job)
        images = [matrix.T @ step.T.astype(np.uint64) for step in sums.steps]
        self._targets = sums.targets.astype(np.uint64) @ matrix
        prunes = _ways(sums, first) * len(sums.targets) > _WORTH_PRUNING
        left, right = (
            [_List(sums, steps, side, weights, prunes, job) for steps in _few_and_many(sums, half, cuts, job)]
            for half, side in ((first, images), (second, [-step for step in images]))
        )
        larger = max(few.size * many.size for few, many in (left, right))
        residues = 1 << max(larger // _CLASS_SIZE, (share.among - 1) // len(sums.targets)).bit_length()
        if cuts is not None:
            residues = min(_MOST_RESIDUES, 1 << (64 * len(cuts.targets)).bit_length())
        job.reserve(residues * (64 if cuts is None else 24))
        self._left, self._right = _Half(left, residues), _Half(right, residues)
        self._numbers: range | Array = range(residues * len(sums.targets))
        """For each class, its target times the residues, plus its residue."""
        work = larger // residues + _LEAST_WORK
        if cuts is not None:
            self._numbers = np.unique(
                cuts.targets * residues + (cuts.hashes % np.uint64(residues)).astype(int)
            )
            targets, wanted = np.divmod(self._numbers, residues)
            work = self._left.narrow(wanted, job) + left[0].size + _LEAST_WORK
            self._right.narrow(wanted - self._targets[targets, _RESIDUE].astype(np.int64), job)
        job.reserve(each := 1 + (self._left.room + self._right.room) * (24 + 8 * matrix.shape[1]))
        self.threads = int(min(job.threads, job.memory_left() / each))
        """How many threads have room for a class each."""
        self._fits_a_word = (
            math.prod(map(sum, weights)) < 2**63
            or (1 + self._left.room) * (1 + self._right.room) * math.prod(map(max, weights)) < 2**63
        )
        self.classes = len(self._numbers)
        mine = range(self.classes)[share.of(self.classes)]
        at_once = max(1, min(_SLICE, max(_SLICE // 16, len(mine) * work // job.threads + work)) // work)
        job.reserve(len(mine) // at_once * 100)
        self.slices = [mine[start : start + at_once] for start in range(0, len(mine), at_once)]
        """The classes of the share, in runs that each take a moment."""

    def totals(self, classes: range) -> Array:
        """Return the weight of all the ways in each of these classes."""
        totals = np.zeros(len(classes), np.int64)
        self._match(classes, totals, np.empty((0, 4), np.int64))
        if self._fits_a_word:
            return totals
        exact = np.zeros(len(classes), object)
        for place in np.flatnonzero(totals).tolist():
            exact[place] = int(weigh(self.ways(classes[place]), self._weights).sum())
        return exact

    def ways(self, number: int) -> Array:
        """Return the options of every way in one class, as [way, step]."""
        most = 1024
        while (ways := self.few_ways(range(number, number + 1), most)) is None:
            most *= 8
        return ways

    def few_ways(self, classes: range, most: int) -> Array | None:
        """Return the options of every way in these classes, or None if there are more than `most`."""
        self._job.reserve(most * 16 * (len(self._weights) + 4))
        found = np.empty((most, 4), np.int64)
        if (count := self._match(classes, np.zeros(len(classes), np.int64), found)) > most:
            return None
        options = np.empty((len(self._weights), count), np.int32)
        self._left.decode(found[:count, :2], options)
        self._right.decode(found[:count, 2:], options)
        return options.T

    def _match(self, classes: range, totals: Array, found: Array) -> int:
        self._job.check()
        halves = self._left.lists, self._right.lists, _empty_class(self._left), _empty_class(self._right)
        numbers = np.array(self._numbers[classes.start : classes.stop], np.int64)
        return match(*halves, self._targets, numbers, self._fits_a_word, totals, found)


def _hashes_and_keys(sums: Sums) -> Array:
    """Return the linear map from a sum to its two hashes and its key, modulo 2 ** 64.

    A word of the key has a digit for each of some dimensions. The digit's base exceeds any distance between a
    whole sum and a target, so their keys are equal only if they are.
    """
    least, most = (each.sum(axis=0) for each in sums.extremes)
    bases = np.maximum(most - sums.targets.min(axis=0), sums.targets.max(axis=0) - least) + 1
    # Every machine must hash alike for shares to add up, and a random generator may change between versions.
    columns = list(np.frombuffer(shake_128(b"halves").digest(16 * len(bases)), "<u8").reshape(2, len(bases)))
    stride = 2**64
    for dimension, base in enumerate(bases.tolist()):
        if stride * max(2, base) > 2**64:
            columns.append(np.zeros(len(bases), np.uint64))
            stride = 1
        columns[-1][dimension], stride = stride, stride * base
    return np.column_stack(columns)


class _Cuts(NamedTuple):
    """The left parts of the targets' histograms."""

    targets: Array
    hashes: Array


def _cuts(histograms: Array, pegs: int, hashes: Array, job: Job) -> _Cuts:
    """Return every part of so many pegs of each histogram, given the hash of one peg of each group."""
    targets, later = np.arange(len(histograms)), histograms.sum(axis=1)
    owed, sums = np.full(len(targets), pegs), np.zeros(len(targets), np.uint64)
    for amounts, each in zip(histograms.T, hashes, strict=True):
        later = later - amounts
        least = np.maximum(0, owed - later[targets])
        options = np.minimum(owed, amounts[targets]) - least + 1
        job.reserve(int(options.sum()) * 96)
        part = np.repeat(np.arange(len(options)), options)
        taken = np.arange(len(part)) - (options.cumsum() - options - least)[part]
        targets, owed, sums = targets[part], owed[part] - taken, sums[part] + taken.astype(np.uint64) * each
    return _Cuts(targets, sums)


def _ways(sums: Sums, steps: list[int]) -> int:
    return math.prod(len(sums.steps[step]) for step in steps)


def _few_and_many(sums: Sums, steps: list[int], cuts: _Cuts | None, job: Job) -> tuple[list[int], list[int]]:
    """Share a half's steps between a short list, and one that is long enough to fill its buckets."""
    ways, many = _ways(sums, steps), 1
    wanted = max(_BUCKET_SIZE, min(ways * _BUCKET_SIZE // _CLASS_SIZE, max(_ROOMY, math.isqrt(ways))))
    if cuts is not None:  # the short list is read for every cut, and the long one is made once
        wanted = min(_ROOMY // 4, math.isqrt(ways * len(cuts.targets) // _MADE_AS_READ))
        wanted = int(min(wanted, job.memory_left() / _BYTES_A_WANTED_SUM))
    for taken, step in enumerate(steps):
        if many >= wanted:
            return steps[taken:], steps[:taken]
        many *= len(sums.steps[step])
    return [], steps


class _List:
    """The sums of some steps. If it `prunes`, it lacks those from which no target is within bounds."""

    def __init__(
        self,
        sums: Sums,
        steps: list[int],
        images: list[Array],
        weights: Sequence[Sequence[int]],
        prunes: bool,
        job: Job,
    ) -> None:
        self._options = {step: len(sums.steps[step]) for step in steps}
        job.reserve(min(_ways(sums, steps), 2**80) * (16 * len(images[0]) + 80))
        self.table = np.zeros((len(images[0]) + 1, 1), np.uint64)
        """[column, sum]: its image, and last its weight."""
        self.table[-1], self.numbers = 1, np.zeros(1, np.int64)
        if prunes:
            order = [*steps, *(step for step in range(len(sums.steps)) if step not in self._options)]
            packing = Packing(Sums([sums.steps[step] for step in order], sums.targets), 0)
            packed = packing.packed(np.zeros_like(sums.targets[:1]))
        for layer, (step, options) in enumerate(self._options.items(), 1):
            if prunes:
                moves = packing.packed(sums.steps[step])
                source, option = packing.landings(packed, moves, layer, job)
                packed = packed.take(source, 1) + moves.take(option, 1)
            else:
                option, source = np.divmod(np.arange(options * self.size), self.size)
            self.table, self.numbers = (
                self.table.take(source, 1),
                self.numbers.take(source) * options + option,
            )
            self.table[:-1] += images[step].take(option, 1)
            if max(weights[step]) > 1:
                self.table[-1] *= np.array(weights[step], np.uint64).take(option)

    @property
    def size(self) -> int:
        return len(self.numbers)

    def decode(self, entries: Array, options: Array) -> None:
        """Write the options that these sums take, as [step, sum]."""
        numbers = self.numbers.take(entries)
        for step in reversed(self._options):
            numbers, options[step] = np.divmod(numbers, self._options[step])


class Lists(NamedTuple):
    """A half's sums are every `few` plus every `many`. Each is a row: its image, and last its weight."""

    few: Array
    many: Array  # sorted by residue
    starts: Array  # where each residue begins in `many`
    hashes: Array  # those of `many` again, close together, and padded for a burst


class _Half:
    """The sums of half of the steps, as every sum of a short list with every sum of a long one."""

    def __init__(self, lists: list[_List], residues: int) -> None:
        self._few, self._many = few, many = lists
        buckets = (many.table[_RESIDUE] & np.uint64(residues - 1)).astype(np.min_scalar_type(residues - 1))
        self._order = np.argsort(buckets, kind="stable")
        sizes = np.bincount(buckets, minlength=residues)
        rows = np.ascontiguousarray(many.table.take(self._order, 1).T)
        hashes = np.concatenate([rows[:, _HASH].astype(np.uint32), np.zeros(_BURST, np.uint32)])
        starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.uint32)
        self.lists = Lists(few.table.T.copy(), rows, starts, hashes)
        self.room = few.size * int(sizes.max())
        """No class has more sums."""

    def narrow(self, residues: Array, job: Job) -> int:
        """Lower the `room` to what the classes of these residues need, and return their mean size."""
        sizes = np.diff(self.lists.starts)
        mask = len(sizes) - 1
        few, times = np.unique(self.lists.few[:, _RESIDUE].astype(np.int64) & mask, return_counts=True)
        sums = np.zeros(len(residues), np.int64)
        for residue, often in zip(few.tolist(), times, strict=True):
            job.check()
            sums += often * sizes.take(residues - residue & mask)
        self.room = int(sums.max())
        return int(sums.sum()) // len(sums)

    def decode(self, entries: Array, options: Array) -> None:
        """Write the options that these pairs of a `few` and a `many` take, as [step, pair]."""
        self._few.decode(entries[:, 0], options)
        self._many.decode(self._order[entries[:, 1]], options)


class _Class(NamedTuple):
    """Room for the sums of one half in one class."""

    hashes: Array
    owners: Array  # each sum's `few`
    offsets: Array  # for each `few`, from a sum's place here to its place in `many`
    kept: Array  # the places of the sums that may still have a partner
    entries: Array  # for each of those: its `few`, its `many`, its key and its weight


def _empty_class(half: _Half) -> _Class:
    hashes, owners, kept = np.empty((3, half.room + _BURST), np.uint32)
    rows, columns = half.lists.few.shape
    return _Class(hashes, owners, np.empty(rows, np.int64), kept, np.empty((half.room, columns), np.uint64))


_ONE = np.uint64(1)
_MOST_MARK_BITS = 20
_MIXERS = 0x9E3779B1, 0x85EBCA6B


@small_routine
def _expand(half: Lists, shift: Array, residue: int, sums: _Class) -> int:
    """Write the hashes of the sums that have this residue once `shift` is added, and return how many."""
    mask, size = np.uint64(len(half.starts) - 2), 0
    for few in range(len(half.few)):
        bucket = (np.uint64(residue) - half.few[few, _RESIDUE] - shift[_RESIDUE]) & mask
        first, last = np.int64(half.starts[bucket]), np.int64(half.starts[bucket + _ONE])
        added = np.uint32(half.few[few, _HASH] + shift[_HASH])
        for lane in range(np.uint64(last - first + _BURST - 1 & -_BURST)):
            sums.hashes[np.uint64(size) + lane] = half.hashes[np.uint64(first) + lane] + added
            sums.owners[np.uint64(size) + lane] = few
        sums.offsets[few] = first - size
        size += int(last - first)
    return size


@small_routine
def _mixed(hashed: int, mixer: int, bits: int) -> int:
    return (hashed * mixer & 0xFFFFFFFF) >> 32 - bits


@small_routine
def _mark(marks: Array, place: int) -> None:
    marks[np.uint64(place >> 6)] |= _ONE << np.uint64(place & 63)


@small_routine
def _sift(sums: _Class, size: int, marks: Array, mixer: int, bits: int) -> int:
    """Keep the sums whose hashes are marked, and return how many."""
    kept = 0
    for at in range(size):
        sums.kept[np.uint64(kept)] = at
        place = _mixed(sums.hashes[np.uint64(at)], mixer, bits)
        kept += int(np.int64(marks[np.uint64(place >> 6)] >> np.uint64(place & 63) & _ONE))
    return kept


@small_routine
def _look_up(half: Lists, shift: Array, sums: _Class, kept: int, weighted: bool) -> None:
    """Write the entries of the kept sums. With no branch in the way, their cache misses overlap."""
    for entry in range(kept):
        few = sums.owners[sums.kept[entry]]
        many = np.uint64(sums.offsets[few] + sums.kept[entry])
        sums.entries[entry, 0], sums.entries[entry, 1] = few, many
        sums.entries[entry, -1] = half.few[few, -1] * half.many[many, -1] if weighted else _ONE
        for column in range(_KEY, len(shift)):
            sums.entries[entry, column] = half.few[few, column] + half.many[many, column] + shift[column]


@small_routine
def _next_equal(entries: Array, links: Array, link: int, others: Array, other: int) -> int:
    """Return the first entry of a chain that has the key of `others[other]`, or -1."""
    column = _KEY
    while link >= 0 and column < entries.shape[1] - 1:
        if entries[link, column] == others[other, column]:
            column += 1
        else:
            link, column = links[link], _KEY
    return link


@kernel
def match(
    left: Lists,
    right: Lists,
    ours: _Class,
    theirs: _Class,
    targets: Array,
    numbers: Array,
    weighted: bool,
    totals: Array,
    found: Array,
) -> int:
    """Match the classes that have these `numbers`, and return the number of matches listed.

    If `found` has rows, they receive (left few, left many, right few, right many), and the work ends at the
    first match too many. Otherwise `totals` receives the matches, by their weights if `weighted`.
    """
    residues, bits, row = len(left.starts) - 1, 10, 0
    while bits < _MOST_MARK_BITS and 1 << bits < 16 * len(ours.hashes):
        bits += 1
    marks, heads = np.empty(1 << bits - 6, np.uint64), np.full(1 << bits - 4, -1, np.int32)
    links, nothing = np.empty(len(ours.entries), np.int32), np.zeros(targets.shape[1], np.uint64)
    for number in range(len(totals)):
        target, residue = targets[numbers[number] // residues], numbers[number] % residues
        our_size, their_size = _expand(left, nothing, residue, ours), _expand(right, target, residue, theirs)

        # Each side in turn marks its hashes, and the other drops those that miss every mark.
        marks[:] = 0
        for at in range(our_size):
            _mark(marks, _mixed(ours.hashes[np.uint64(at)], 1, bits))
        asking = _sift(theirs, their_size, marks, 1, bits)
        marks[:] = 0
        for at in theirs.kept[:asking]:
            _mark(marks, _mixed(theirs.hashes[at], _MIXERS[0], bits))
        keeping = _sift(ours, our_size, marks, _MIXERS[0], bits)

        _look_up(left, nothing, ours, keeping, weighted)
        for entry in range(keeping):
            chain = _mixed(ours.hashes[ours.kept[entry]], _MIXERS[1], bits - 4)
            link = -1 if len(found) else _next_equal(ours.entries, links, heads[chain], ours.entries, entry)
            if link < 0:
                links[entry], heads[chain] = heads[chain], entry
            else:
                ours.entries[link, -1] += ours.entries[entry, -1]

        asked, asking = theirs.kept[:asking], 0
        for at in asked:
            theirs.kept[asking] = at
            asking += heads[_mixed(theirs.hashes[at], _MIXERS[1], bits - 4)] >= 0
        _look_up(right, target, theirs, asking, weighted)
        for entry in range(asking):
            chain = _mixed(theirs.hashes[theirs.kept[entry]], _MIXERS[1], bits - 4)
            link = _next_equal(ours.entries, links, heads[chain], theirs.entries, entry)
            if link >= 0 and not len(found):
                totals[number] += np.int64(ours.entries[link, -1] * theirs.entries[entry, -1])
                continue
            while link >= 0:
                if row == len(found):
                    return row + 1
                found[row, 0], found[row, 1] = ours.entries[link, 0], ours.entries[link, 1]
                found[row, 2], found[row, 3] = theirs.entries[entry, 0], theirs.entries[entry, 1]
                row += 1
                link = _next_equal(ours.entries, links, links[link], theirs.entries, entry)
        for at in ours.kept[:keeping]:
            heads[_mixed(ours.hashes[at], _MIXERS[1], bits - 4)] = -1
    return row
