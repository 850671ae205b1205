"""Choose how to lay out the tables, by a forecast of their time and memory.

The powers below are fitted to random boards from 12x12 to 20x20, where they hold within a factor of two.
"""

import math
from typing import NamedTuple

from keypeg.counting.arrangements.truncation import Truncation
from keypeg.counting.model import Model
from keypeg.counting.tables.paths import rough_total
from keypeg.jobs import Job
from keypeg.native import Array

_MOST_ON_A_SIDE = 1e7  # histograms
_MOST_FIXED_ROWS = 6
_BYTES_A_THREAD = 4e7
_VECTOR_WORDS, _VECTOR_BYTES = 8, 32


class Layout(NamedTuple):
    """One way to lay out the tables, and rough seconds for it."""

    seconds: float
    shared: bool = False  # whether one pair of tables serves all the nodes, or each has its own
    fixed_rows: int = 0  # by each slice of the last tables
    side_by_side: int = 1  # how many threads take nodes of their own; with 1, all grow one node's tables


def best_layout(model: Model, truncation: Truncation, job: Job) -> Layout:
    """Return the quickest layout that fits the memory. If none does, it takes for ever."""
    diagram, middle, groups = truncation.diagram, truncation.middle, len(model.groups)
    if (side := sum(truncation.by_size(range(middle, groups), 0))) > _MOST_ON_A_SIDE:
        return Layout(math.inf)

    def under(power: float) -> float:
        """Return the histograms under the allowed ones, weighted by a power of their surplus."""

        def weights(step: int, options: Array) -> Array:
            return (options + 1.0) ** (power if step == middle else step <= groups)

        return rough_total(diagram, job, weights)

    nodes, room, pairs = diagram.sizes[middle], job.memory_left(), under(1.7)
    each = rough_total(diagram, job) / nodes
    setup, cutting = 0.008 + side * groups**2 * 8e-9, 1.2e-6 * math.sqrt(nodes * pairs)
    rows = sorted(black + 1 for black in model.clues.blacks.tolist() if black)
    most_fixed = min(len(rows), model.clues.pegs // 2, _MOST_FIXED_ROWS)
    states = [min(2**200, math.prod(rows[fixed:])) for fixed in range(most_fixed + 1)]
    vectors = [-(-some // _VECTOR_WORDS) for some in states]

    grown = under(0.65) / each**0.28 * vectors[0]
    seconds = setup + cutting + nodes * 1e-3 + grown * 1.6e-8
    size = 0.45 * _VECTOR_BYTES * grown / nodes * min(4, nodes**0.3, 1.3 * each**0.7)
    spare = room / (2.5 * size + _BYTES_A_THREAD)
    layouts = [
        Layout(seconds if size < room else math.inf, side_by_side=int(max(1, min(job.threads, spare))))
    ]

    layers = truncation.by_size(range(groups), truncation.most_surplus)
    *_, third, second, last = 0.0, 0.0, *layers
    for fixed, kept in enumerate(vectors):
        size = _VECTOR_BYTES * (last * kept + max(last * kept, third * vectors[0]) + second * vectors[0])
        if size < 0.85 * room:
            growing = 2 * sum(layers) * (2e-8 + 4e-9 * (kept + vectors[0]))
            joining = cutting + pairs / each**0.33 * kept * 2.5e-9
            slices = states[0] / states[fixed]
            layouts.append(
                Layout(setup + size * 1e-9 + slices * (growing + joining), True, fixed, job.threads)
            )
    return min(layouts)
