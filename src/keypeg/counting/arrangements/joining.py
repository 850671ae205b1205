"""Add up the products of the halves' entries, over each cut of one side with each of the other in its node.

Call one half near and the other far. The first side's cuts with the same near part form a star, which stands
for a sum of the far table's rows. The second side's cuts with the same far part stand for a sum of the near
table's columns. Two stars then take one product, however many cuts they have.

The near rows are taken in bands that stay in the cache while every node is joined on them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keypeg.counting.arrangements.entries import Table, add_four, aligned, store_four
from keypeg.counting.arrangements.sides import PLACE_BITS, Cuts
from keypeg.counting.arrangements.truncation import LARGEST_ENTRY
from keypeg.jobs import Job
from keypeg.native import Array
from keypeg.native.routines import bare_kernel, small_routine
from keypeg.native.simd import WORDS, add_long_products, add_words, broadcast, load, store, sum_longs

_JOINED_AT_ONCE = 1 << 26  # words
_BAND = 1 << 20  # words
_TALLEST_BAND, _LONGEST_BAND = 128, 24  # rows, and columns
_TURNED_AT_ONCE = 64  # columns
_PLACE = (1 << PLACE_BITS) - 1


class Stars(NamedTuple):
    """Cuts of one side, in runs that have the same node and the same leading part."""

    leads: Array  # [star]
    nodes: Array  # [star]
    begins: Array  # [star]: its first cut
    counts: Array  # [star, size]: how many of its other parts have at most that size
    others: Array  # [cut]: the other part, smallest first; of the first side, its row's place in the table


class Bands(NamedTuple):
    """The stars of one side, sorted into bands of neighbouring leads of one size."""

    stars: Stars
    starts: Array  # [band]: its first lead, and the end
    sizes: Array  # [band]
    firsts: Array  # [band, node]: its first star, and each row's end
    least: Array  # [band, node]: the size of its smallest other part; large if it has none


class Scratch(NamedTuple):
    """Room for the work on two bands."""

    turned: Array
    rows: Array  # a sum of far rows for each star
    places: Array  # where each of those stars leads in `column`
    column: Array  # a sum of near columns


def join(tables: Sequence[Table], first: Cuts, second: Cuts, largest: int, job: Job) -> int:
    """Return the codes with these cuts. No entry's words add up to more than `largest`."""
    longest, width, total = min(255, LARGEST_ENTRY // largest), tables[0].width, 0
    row_lengths = second.links.starts[:0:-1].tolist()  # at most, for each size of row
    heights = [min(_TALLEST_BAND, max(1, _BAND // width // max(1, length) & -8)) for length in row_lengths]
    length = _LONGEST_BAND
    if not first.nodes[-1]:  # a single node reads too little twice to pay for turning rows
        heights, length = [1] * len(heights), 1 + _BAND // width
    for half in 0, 1:
        # Small parts are few, so they lead the longest stars.
        near, far, chosen = tables[half], tables[1 - half], first.left_is_larger == half
        rows = _bands(first, _stars(first, half, chosen, longest), heights)
        rows = rows._replace(stars=rows.stars._replace(others=far.rows.take(rows.stars.others)))
        columns = _bands(second, _stars(second, 1 - half, slice(None), longest), [length] * len(heights))
        scratch, at = _scratch(rows, columns, width, job), 0
        while at < len(rows.sizes) * len(columns.sizes):
            job.check()
            at, high, low = join_from(near, far, rows, columns, scratch, at, _JOINED_AT_ONCE)
            total += (high << 32) + low
    return total


def _stars(cuts: Cuts, half: int, chosen: Array | slice, longest: int) -> Stars:
    """Return some cuts as stars of at most `longest`, led by their parts in this half."""
    nodes, sizes = int(cuts.nodes[-1]) + 1, len(cuts.links.starts) - 1
    keys = (cuts.parts[half, chosen] * np.int64(nodes) + cuts.nodes[chosen]) << PLACE_BITS
    keys |= cuts.parts[1 - half, chosen]
    keys.sort()
    leads, numbers, begins, others = np.empty((4, len(keys)), np.int32)
    stars = Stars(leads, numbers, begins, np.empty((len(keys), sizes), np.uint8), others)
    found = find_stars(keys, nodes, cuts.links.sizes, longest, stars)
    return Stars(leads[:found], numbers[:found], begins[:found], stars.counts[:found], others)


def _bands(cuts: Cuts, stars: Stars, widths: Sequence[int]) -> Bands:
    """Sort stars into bands. `widths` has, for each size, the most leads in a band."""
    ends, nodes = cuts.links.starts.tolist(), int(cuts.nodes[-1]) + 2
    starts = np.concatenate([*map(np.arange, ends, ends[1:], widths), ends[-1:]])
    places = (starts.searchsorted(stars.leads, "right") - 1) * nodes + stars.nodes
    order, size = np.argsort(places, kind="stable"), (len(starts) - 1) * nodes
    least = np.full(size, len(ends), np.int32)
    np.minimum.at(least, places, cuts.links.sizes.take(stars.others.take(stars.begins)))
    return Bands(
        Stars._make([*(each.take(order, 0) for each in stars[:-1]), stars.others]),
        starts,
        cuts.links.sizes.take(starts[:-1]),
        places.take(order).searchsorted(np.arange(size)).reshape(-1, nodes),
        least.reshape(-1, nodes),
    )


def _scratch(rows: Bands, columns: Bands, width: int, job: Job) -> Scratch:
    stars, height, length = (int(np.diff(each).max()) for each in (rows.firsts, rows.starts, columns.starts))
    job.reserve(4 * width * stars * length)
    turned, sums, column = map(aligned, (_BAND * (height > 1), stars * length * width, height * width))
    return Scratch(turned, sums, np.empty(stars, np.int64), column)


@bare_kernel
def find_stars(keys: Array, nodes: int, sizes: Array, longest: int, stars: Stars) -> int:
    """Gather sorted cuts into stars of at most `longest` cuts, and return how many there are.

    A key is a cut's leading part, its node and its other part.
    """
    found = at = 0
    while at < len(keys):
        begin, star = at, keys[at] >> PLACE_BITS
        stars.leads[found], stars.nodes[found], stars.begins[found] = star // nodes, star % nodes, begin
        for size in range(stars.counts.shape[1]):
            while at < min(len(keys), begin + longest) and keys[at] >> PLACE_BITS == star:
                if sizes[keys[at] & _PLACE] > size:
                    break
                stars.others[at] = keys[at] & _PLACE
                at += 1
            stars.counts[found, size] = at - begin
        found += 1
    return found


@bare_kernel
def join_from(
    near: Table, far: Table, rows: Bands, columns: Bands, scratch: Scratch, at: int, budget: int
) -> tuple[int, int, int]:
    """Join from the pair of bands numbered `at`, and pause after about `budget` words.

    Returns the next pair, and the sums of the products' high and of their low 32 bits.
    """
    high = low = 0
    down, across = at // len(columns.sizes), at % len(columns.sizes)
    while down < len(rows.sizes) and budget > 0:
        size, top, height = rows.sizes[down], rows.starts[down], rows.starts[down + 1] - rows.starts[down]
        turned, origin = near.words, near.rows[top] * near.width
        if size <= near.pegs and height > 1:
            first, last = (
                near.starts[max(0, near.pegs - size - near.surplus)],
                near.starts[near.pegs - size + 1],
            )
            turned, origin = scratch.turned, -first * height * near.width
            _turn(near, top, height, first, last, turned)
        while across < len(columns.sizes) and budget > 0:
            if size <= min(near.pegs, far.pegs - columns.sizes[across]):
                more = _join_bands(
                    turned, origin, near.pegs - size, far, rows, down, columns, across, scratch
                )
                high, low, budget = high + more[0], low + more[1], budget - more[2]
            across += 1
        if across == len(columns.sizes):
            down, across = down + 1, 0
    return down * len(columns.sizes) + across, high, low


@small_routine
def _join_bands(
    turned: Array,
    origin: int,
    near_room: int,
    far: Table,
    rows: Bands,
    down: int,
    columns: Bands,
    across: int,
    scratch: Scratch,
) -> tuple[int, int, int]:
    """Return the high and the low bits of the products within two bands, and the words read."""
    top, left, width = rows.starts[down], columns.starts[across], far.width
    height, length = (rows.starts[down + 1] - top) * width, (columns.starts[across + 1] - left) * width
    high = low = words = 0
    far_room = far.pegs - columns.sizes[across]
    for node in range(rows.least.shape[1]):
        if rows.least[down, node] > far_room or columns.least[across, node] > near_room:
            continue
        ones = 0
        for star in range(rows.firsts[down, node], rows.firsts[down, node + 1]):
            cuts = rows.stars.begins[star], rows.stars.counts[star, far_room]
            if cuts[1]:
                _add_runs(
                    far.words,
                    left * width,
                    rows.stars.others,
                    cuts,
                    width,
                    length,
                    scratch.rows,
                    ones * length,
                )
                scratch.places[ones] = (rows.stars.leads[star] - top) * width
                ones, words = ones + 1, words + cuts[1] * length
        for star in range(columns.firsts[across, node], columns.firsts[across, node + 1]):
            cuts = columns.stars.begins[star], columns.stars.counts[star, near_room]
            if cuts[1]:
                _add_runs(turned, origin, columns.stars.others, cuts, height, height, scratch.column, 0)
                place, words = (columns.stars.leads[star] - left) * width, words + cuts[1] * height
                more = _products(scratch.column, scratch.places, ones, scratch.rows, place, length, width)
                high, low = high + more[0], low + more[1]
    return high, low, words + rows.least.shape[1]


@small_routine
def _turn(table: Table, top: int, height: int, first: int, last: int, turned: Array) -> None:
    """Copy some rows, column by column, so that a column's words are side by side."""
    width = table.width
    for start in range(first, last, _TURNED_AT_ONCE):
        for row in range(height):
            for column in range(start, min(last, start + _TURNED_AT_ONCE)):
                source, target = (
                    (table.rows[top + row] + column) * width,
                    ((column - first) * height + row) * width,
                )
                for word in range(0, width, WORDS):
                    store(turned, target + word, load(table.words, source + word))


@small_routine
def _add_runs(
    words: Array,
    origin: int,
    others: Array,
    cuts: tuple[int, int],
    step: int,
    length: int,
    sums: Array,
    place: int,
) -> None:
    """Write the sum of runs of `length` words, one at `origin + other * step` for each cut of a star."""
    others, word = others[cuts[0] : cuts[0] + cuts[1]], 0
    while word + 8 * WORDS <= length:
        a = b = c = d = e = f = g = h = broadcast(0)
        for other in others:
            a, b, c, d = add_four(a, b, c, d, words, origin + other * step + word)
            e, f, g, h = add_four(e, f, g, h, words, origin + other * step + word + 4 * WORDS)
        store_four(sums, place + word, a, b, c, d)
        store_four(sums, place + word + 4 * WORDS, e, f, g, h)
        word += 8 * WORDS
    while word < length:
        a = broadcast(0)
        for other in others:
            a = add_words(a, load(words, origin + other * step + word))
        store(sums, place + word, a)
        word += WORDS


@small_routine
def _products(
    column: Array, places: Array, ones: int, rows: Array, place: int, length: int, width: int
) -> tuple[int, int]:
    """Multiply a sum of near columns by each of so many sums of far rows, where they cross."""
    high = low = 0
    for one in range(ones):
        total, near, far = broadcast(0), places[one], one * length + place
        for word in range(0, width, WORDS):
            total = add_long_products(total, load(column, near + word), load(rows, far + word))
        high, low = high + (sum_longs(total) >> 32), low + (sum_longs(total) & 0xFFFFFFFF)
    return high, low
