"""Count by growing partial secrets from both ends, peg by peg, and joining the halves.

Two prefixes with the same histogram and black counts have the same futures, so they share one entry. Only
histograms that fit under an allowed one are kept. Wins with up to a dozen rows or so; memory grows with the
number of half histograms times the product of (black + 1) over the rows.
"""

import math
from bisect import bisect_right
from typing import TYPE_CHECKING

import numpy as np

from keypeg.counting.census import Listed, Numbered, no_odds
from keypeg.counting.clues import Choices
from keypeg.counting.model import Model
from keypeg.counting.tables.diagram import Diagram, build_diagram, diagram_cost
from keypeg.counting.tables.ordering import narrow_order
from keypeg.counting.tables.sums import Sums
from keypeg.game import Code, Rules
from keypeg.jobs import Job

if TYPE_CHECKING:
    from keypeg.counting.tables.product import Product

_MOST_INNER_NODES = 2**16 - 1


def cost(model: Model) -> float:
    if not model.suits_tables:
        return math.inf
    if model.blacks.blocked or (model.clues.binds_histogram and not model.histograms.count):
        return 0.0
    clues, blacks = model.clues, model.blacks
    sizes = np.minimum(np.arange(clues.pegs + 1), np.arange(clues.pegs, -1, -1))
    forward, backward = blacks.forecast()
    entries = np.where(sizes == np.arange(clues.pegs + 1), forward, backward)
    options = sum(map(len, blacks.steps)) / clues.pegs
    outer = blacks.select(slice(_inner_rows(model, blacks), None))
    # The outer diagram has the most rows, and the forecast overrates how soon their bounds prune it.
    seconds = 5 * diagram_cost(outer) + clues.pegs * 5e-4
    if clues.binds_histogram:
        groups, lists, pairs = len(model.groups), _width(outer), _pairs(model)
        log_nodes = np.array([math.log(math.comb(size + groups - 1, size)) for size in sizes.tolist()])
        nodes = np.exp(np.minimum(log_nodes, math.log(pairs)))
        orders = np.exp(np.minimum(200, sizes * math.log(groups) - log_nodes)) * 0.85**clues.rows
        entries = np.minimum(entries, orders)
        seconds += pairs * (3e-8 + 2e-9 * lists + 5e-10 * entries.max())
        seconds += nodes.sum() * groups * (5e-8 + 2e-9 * lists)
        entries = nodes * entries / 2
    limbs = 1 + clues.pegs * math.log2(clues.colors) / 150
    return float(seconds + entries.sum() * options * limbs * 1e-9)


def census(model: Model, job: Job, keep: bool) -> Numbered:
    """Without `keep`, each table is dropped once the next exists, and only the total can be asked for."""
    from keypeg.counting.tables.product import Product
    from keypeg.counting.tables.steps import product_steps

    binds_histogram = model.clues.binds_histogram
    if model.blacks.blocked or (binds_histogram and not model.histograms.count):
        return Listed(model.clues.rules)
    order = narrow_order(model.blacks)
    choices = [model.choices[peg] for peg in order]
    blacks = Sums([model.blacks.steps[peg] for peg in order], model.blacks.targets)
    outer, inner = _row_diagrams(blacks, _inner_rows(model, blacks), job)
    if not outer.sizes[0] or not inner.sizes[0]:
        return Listed(model.clues.rules)
    steps = product_steps(
        outer,
        inner,
        [np.array(peg.weights) for peg in choices],
        _middle(blacks),
        model.histograms.listed if binds_histogram else None,
        [peg.groups for peg in choices],
        job,
    )
    return _Table(model.clues.rules, order, choices, Product(*steps, keep, job))


def _middle(blacks: Sums) -> int:
    """Where the two halves have the most nearly equal numbers of codes."""
    log_codes = np.cumsum([0.0, *(math.log(len(step) + 0.5) for step in blacks.steps)])
    return int(np.abs(2 * log_codes - log_codes[-1]).argmin())


def _pairs(model: Model) -> float:
    """Roughly how many ways there are to cut an allowed histogram in the middle."""
    if not model.clues.binds_histogram:
        return 1.0
    pegs, groups = model.clues.pegs, len(model.groups)
    log_parts = min(
        pegs * math.log(2), groups * (math.log1p(pegs / groups) - 0.08 * model.clues.rules.repeats)
    )
    log_cuts = max(0.0, log_parts - math.log1p(max(pegs, pegs * pegs / groups)) / 2)
    return math.exp(min(200, math.log(model.histograms.count) + log_cuts))


def _width(sums: Sums) -> float:
    return float(np.minimum(*sums.forecast()).max())


def _inner_rows(model: Model, blacks: Sums) -> int:
    """How many rows the inner diagram takes. Long inner lists are fast, but cost time to index."""
    widest = _width(blacks)
    wanted = min(_MOST_INNER_NODES / 2, max(4000.0, math.sqrt(widest * (4 + _pairs(model) / 2))))
    if widest <= wanted:
        return blacks.dimensions
    return bisect_right(
        range(1, blacks.dimensions), wanted, key=lambda rows: _width(blacks.select(slice(rows)))
    )


def _row_diagrams(blacks: Sums, rows: int, job: Job) -> tuple[Diagram, Diagram]:
    """Share the rows between an outer and an inner diagram, each far smaller than one for all rows."""
    while max((inner := build_diagram(blacks.select(slice(rows)), job)).sizes) > _MOST_INNER_NODES:
        rows -= 1
    return build_diagram(blacks.select(slice(rows, None)), job), inner


class _Table(Numbered):
    def __init__(self, rules: Rules, order: list[int], choices: list[Choices], product: "Product") -> None:
        self._rules, self._order, self._choices, self._product = rules, order, choices, product
        self.total = product.total

    def code(self, number: int) -> Code:
        code = [0] * self._rules.pegs
        for peg, choices, (option, way) in zip(
            self._order, self._choices, self._product.path(number), strict=True
        ):
            code[peg] = choices.colors[option][way]
        return tuple(code)

    def odds(self, job: Job) -> list[list[int]]:
        odds = no_odds(self._rules)
        for peg, choices, flows in zip(self._order, self._choices, self._product.flows(job), strict=True):
            for colors, flow in zip(choices.colors, flows, strict=True):
                for color in colors:
                    odds[peg][color] = flow
        return odds
