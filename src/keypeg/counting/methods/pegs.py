"""Count by growing partial secrets from both ends, peg by peg, and joining the halves.

Two prefixes with the same histogram and black counts have the same futures, so they share one entry. Only
histograms that fit under an allowed one are kept. Wins with up to a dozen rows or so; memory grows with the
number of half histograms times the product of (black + 1) over the rows.
"""

import math
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from keypeg.counting.clues import Choices
from keypeg.counting.methods.method import Need, Problem, TableMethod
from keypeg.counting.model import Model
from keypeg.counting.solutions import Listed, Numbered, SolutionSet, no_odds
from keypeg.counting.tables.diagram import Diagram, build_diagram, diagram_cost, through
from keypeg.counting.tables.sums import WHOLE, Share, Sums, narrow_order
from keypeg.game import Board, Code, Rules
from keypeg.jobs import Job
from keypeg.jobs.pool import Pool
from keypeg.native import Array

if TYPE_CHECKING:
    from keypeg.counting.tables.product import Product

_MOST_INNER_NODES = 2**16 - 1


class Pegs(TableMethod):
    """The table over the pegs, grown from both ends."""

    name = "pegs"
    coupled_rows = 1
    least_seconds = 0.025  # with the pricing itself

    def case_cost(self, problem: Problem) -> float:
        model = problem.model
        if not model.suits_tables:
            return math.inf
        if model.blacks.blocked or (model.clues.binds_histogram and not model.histograms.count):
            return 0.0
        clues, blacks = model.clues, _in_order(model.blacks, _reading_order(model))
        layers = np.arange(len(blacks.steps) + 1)
        sizes = np.minimum(layers, layers[::-1])
        forward, backward = blacks.forecast()
        entries = np.where(sizes == layers, forward, backward)
        options = sum(map(len, blacks.steps)) / clues.pegs
        outer = blacks.select(slice(_inner_rows(model, blacks), None))
        # The outer diagram has the most rows, and the forecast overrates how soon their bounds prune it.
        seconds = clues.pegs * 8e-4 + (5 * diagram_cost(outer) if outer.dimensions else 0)
        if clues.binds_histogram:
            groups, lists, pairs = len(model.groups), outer.width, _pairs(model)
            log_nodes = np.array([math.log(math.comb(size + groups - 1, size)) for size in sizes.tolist()])
            nodes = np.exp(np.minimum(log_nodes, math.log(pairs)))
            orders = np.exp(np.minimum(200, sizes * math.log(groups) - log_nodes)) * 0.85**clues.rows
            entries = np.minimum(entries, orders)
            seconds += pairs * (3e-8 + 2e-9 * lists + 5e-10 * entries.max())
            seconds += nodes.sum() * groups * (5e-8 + 2e-9 * lists)
            entries = nodes * entries / 2
        limbs = 1 + clues.pegs * math.log2(clues.colors) / 150
        return float(seconds + entries.sum() * options * limbs * 1e-9)

    def solve_case(self, problem: Problem) -> SolutionSet:
        if counted := problem.counted_before_loading():
            return counted
        model, job = problem.model, problem.job
        layout, keep = lay_out(model), problem.need is not Need.TOTAL
        return Listed(model.clues.rules) if layout is None else _tabulate(model, layout, WHOLE, keep, job)

    def count_in_shares(self, problem: Problem, pool: Pool) -> int:
        """Shares repeat some of each other's tables, so there are no more of them than workers."""
        if (layout := lay_out(problem.model)) is None:
            return 0
        calls = [(problem.board, layout, share) for share in Share.all(pool.workers)]
        return sum(pool.map(count_share, calls, "Counting in shares"))


METHOD = Pegs()


class Layout(NamedTuple):
    """The order of the pegs, how many rows the inner diagram takes, and where the halves meet.

    It is chosen by estimates, which machines may round differently, so every share is given the same one.
    """

    order: list[int]
    inner_rows: int
    middle: int


def lay_out(model: Model) -> Layout | None:
    """Choose the layout, or return None where it is plain already that no secret fits."""
    if model.blacks.blocked or (model.clues.binds_histogram and not model.histograms.count):
        return None
    clues = model.clues
    # A coupled row's slack step joins the halves, since only there is the histogram, and so the total, known.
    joining = [clues.pegs + int(np.count_nonzero(clues.black_slack[:row])) for row, _, _ in clues.coupled]
    order = narrow_order(model.blacks)
    if clues.comparisons:  # a chain of them is narrow from left to right, which covariances do not show
        order = min(order, _reading_order(model), key=lambda order: _in_order(model.blacks, order).width)
    order = [step for step in order if step not in joining]
    middle = _middle(_in_order(model.blacks, order))
    order[middle:middle] = joining
    return Layout(order, _inner_rows(model, _in_order(model.blacks, order)), middle)


def count_share(job: Job, board: Board, layout: Layout, share: Share) -> int:
    """Count one share of the solutions, as a task for a pool."""
    return _tabulate(Model(board, job), layout, share, False, job).total


def _tabulate(model: Model, layout: Layout, share: Share, keep: bool, job: Job) -> Numbered:
    """Build the tables. Without `keep`, each is dropped once the next exists, and only the total is known."""
    from keypeg.counting.tables.product import Product, product_steps

    outer, inner = _row_diagrams(_in_order(model.blacks, layout.order), layout.inner_rows, job)
    if not outer.sizes[0] or not inner.sizes[0]:
        return Listed(model.clues.rules)
    histograms = model.histograms.listed if model.clues.binds_histogram else None
    # A share takes some of the histograms or, where those are few, some black counts of the first half.
    if histograms is not None and len(histograms) >= share.among:
        histograms = histograms[share.of(len(histograms))]
    elif share != WHOLE:
        outer, inner = _share_of_rows(outer, inner, layout.middle, share, job)
        if not outer.sizes[0] or not inner.sizes[0]:
            return Listed(model.clues.rules)
    joins = _slack_allowed(model, histograms) if model.clues.coupled and histograms is not None else None
    if histograms is not None and model.clues.fixed:  # only the free pegs need cutting in halves
        histograms = histograms - [model.clues.fixed[group.colors[0]] for group in model.groups]
        possible = (histograms >= 0).all(axis=1)
        if not possible.any():
            return Listed(model.clues.rules)
        histograms, joins = histograms[possible].astype(np.int32), None if joins is None else joins[possible]
    weights = [np.array(peg.weights) for peg in model.choices]
    weights += [np.ones(len(slack), np.int64) for slack in model.blacks.steps[len(weights) :]]
    free = set(range(model.clues.pegs)) - model.clues.fixed_pegs.keys()
    groups = [model.choices[step].groups if step in free else None for step in layout.order]
    weights = [weights[step] for step in layout.order]
    steps = product_steps(outer, inner, weights, layout.middle, histograms, groups, joins, job)
    order = layout.order[: layout.middle] + layout.order[layout.middle + len(model.clues.coupled) :]
    return _Table(model.clues.rules, order, model.choices, Product(*steps, keep, job))


def _slack_allowed(model: Model, histograms: Array) -> Array:
    """Return whether the coupled row has its white pegs, for each histogram and option of its slack."""
    clues = model.clues
    [(black_row, total_row, (low, high))] = clues.coupled
    amounts = zip(model.groups, histograms.T, strict=True)
    totals = np.sum([clues.shared(group, pegs)[:, total_row] for group, pegs in amounts], axis=0)
    whites = totals[:, None] - clues.blacks[black_row] + np.arange(clues.black_slack[black_row] + 1)
    return np.asarray((low <= whites) & (whites <= min(high, clues.pegs)))


def _share_of_rows(outer: Diagram, inner: Diagram, middle: int, share: Share, job: Job) -> list[Diagram]:
    def part(diagram: Diagram) -> Diagram:
        size = diagram.sizes[middle]
        return through(diagram, middle, np.arange(size)[share.of(size)], job)

    return [part(outer), inner] if outer.sizes[middle] >= share.among else [outer, part(inner)]


def _reading_order(model: Model) -> list[int]:
    """Return the pegs from left to right, with each slack step after the last peg that adds to its sum."""
    pegs, steps = model.clues.pegs, model.blacks.steps
    places = list(range(len(steps)))
    if model.clues.comparisons:
        varies = np.array([np.ptp(step, axis=0) > 0 for step in steps])
        places[pegs:] = [np.flatnonzero(varies[:pegs] @ slack).max(initial=0) for slack in varies[pegs:]]
    return sorted(range(len(steps)), key=places.__getitem__)


def _in_order(blacks: Sums, order: list[int]) -> Sums:
    return (
        blacks
        if order == sorted(order) and len(order) == len(blacks.steps)
        else Sums([blacks.steps[peg] for peg in order], blacks.targets)
    )


def _middle(blacks: Sums) -> int:
    """Where the two halves have the most nearly equal numbers of codes."""
    log_codes = np.cumsum([0.0, *(math.log(len(step) + 0.5) for step in blacks.steps)])
    return int(np.abs(2 * log_codes - log_codes[-1]).argmin())


def _pairs(model: Model) -> float:
    """Roughly how many ways there are to cut an allowed histogram in the middle."""
    if not model.clues.binds_histogram:
        return 1.0
    pegs, groups = model.clues.pegs - len(model.clues.fixed_pegs), len(model.groups)
    log_parts = min(
        pegs * math.log(2), groups * (math.log1p(pegs / groups) - 0.08 * model.clues.rules.repeats)
    )
    log_cuts = max(0.0, log_parts - math.log1p(max(pegs, pegs * pegs / groups)) / 2)
    return math.exp(min(200, math.log(model.histograms.count) + log_cuts))


def _inner_rows(model: Model, blacks: Sums) -> int:
    """How many rows the inner diagram takes. Long inner lists are fast, but cost time to index."""
    widest = blacks.width
    wanted = min(_MOST_INNER_NODES / 2, max(4000.0, math.sqrt(widest * (4 + _pairs(model) / 2))))
    if widest <= wanted:
        return blacks.dimensions
    return bisect_right(
        range(1, blacks.dimensions), wanted, key=lambda rows: blacks.select(slice(rows)).width
    )


def _row_diagrams(blacks: Sums, rows: int, job: Job) -> tuple[Diagram, Diagram]:
    """Share the rows between an outer and an inner diagram, each far smaller than one for all rows."""
    while max((inner := build_diagram(blacks.select(slice(rows)), job)).sizes) > _MOST_INNER_NODES:
        rows -= 1
    return build_diagram(blacks.select(slice(rows, None)), job), inner


class _Table(Numbered):
    """The solutions as the paths of a product table."""

    def __init__(self, rules: Rules, order: list[int], choices: list[Choices], product: "Product") -> None:
        self._rules, self._order, self._choices, self._product = rules, order, choices, product
        self.total = product.total

    def code(self, number: int) -> Code:
        code = [0] * self._rules.pegs
        for peg, (option, way) in zip(self._order, self._product.path(number), strict=True):
            if peg < len(code):  # the later steps are slack
                code[peg] = self._choices[peg].colors[option][way]
        return tuple(code)

    def odds(self, job: Job) -> list[list[int]]:
        odds = no_odds(self._rules)
        by_step = dict(zip(self._order, self._product.flows(job), strict=True))
        for peg, choices in enumerate(self._choices):
            for colors, flow in zip(choices.colors, by_step[peg], strict=True):
                for color in colors:
                    odds[peg][color] = flow
        return odds
