"""Count the arrangements of the allowed histograms that earn the right black pegs.

The colours are cut into two sides, and the truncated histograms are sorted into nodes by what the first side
adds to the totals. Either one pair of tables serves all of the nodes, or each node gets a small pair of its
own.
"""

import math
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Lock

from keypeg.counting.arrangements.entries import Table
from keypeg.counting.arrangements.growing import Builder, Half, slices
from keypeg.counting.arrangements.joining import join
from keypeg.counting.arrangements.layout import Layout
from keypeg.counting.arrangements.sides import Side
from keypeg.counting.arrangements.truncation import Batch, Truncation
from keypeg.counting.model import Model
from keypeg.jobs import Job
from keypeg.jobs.executor import on_threads

_NODES_A_BATCH, _CUTS_A_BATCH = 256, 4_000_000
_BYTES_A_CUT = 80


def count_arrangements(
    model: Model, truncation: Truncation, layout: Layout, job: Job, tell: Callable[[int], None]
) -> int:
    """Return the count, and give it to `tell` as it grows."""
    pegs, groups, middle = model.clues.pegs, len(model.groups), truncation.middle
    sides = [Side(some, truncation, pegs, job) for some in (range(middle), range(middle, groups))]
    alone = not layout.shared
    parts = math.prod(
        sorted(black + 1 for black in model.clues.blacks.tolist() if black)[: layout.fixed_rows]
    )
    cuts = min(_CUTS_A_BATCH, max(1, job.memory_left() / 8 / job.threads / _BYTES_A_CUT))
    batches = truncation.batches(1 if alone else _NODES_A_BATCH, cuts)
    together = layout.side_by_side > 1 and len(batches) > 1
    surplus, done, counted, lock = max(batch.surplus for batch in batches), 0, 0, Lock()
    builder, idle = Builder(job), SimpleQueue[Builder]()
    for _ in range(layout.side_by_side):
        idle.put(Builder(job.on(1)) if together else builder)

    def count(halves: list[Half], shared: list[Table], batch: Batch) -> None:
        nonlocal done, counted
        job.report("Arranging the histograms", done / len(batches) / parts)
        first, second = sides[0].halve(batch.first, alone), sides[1].halve(batch.second, alone)
        own = idle.get()
        try:
            tables = shared or own.build(halves, first.links, second.links, batch.surplus)
            more = join(tables, first, second, truncation.largest, job)
        finally:
            idle.put(own)
        with lock:
            done += 1
            tell(counted := counted + more)

    for halves in slices(model, layout.fixed_rows, job):
        shared = [] if alone else builder.build(halves, sides[0].links, sides[1].links, surplus)
        on_threads(job.on(layout.side_by_side), partial(count, halves, shared), batches)
    return counted
