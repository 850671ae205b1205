"""Count the solutions by matching every left half of a code against every right half.

Takes about the square root of the time of listing every code, whatever the number of rows, and little
memory. Wins with many rows and few colours, where few halves would share a table entry.
"""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from keypeg.counting.extrapolation import CountedParts
from keypeg.counting.methods.method import Need, Problem, TableMethod
from keypeg.counting.model import Model
from keypeg.counting.solutions import Listed, Numbered, SolutionSet
from keypeg.counting.tables.sums import WHOLE, Share, Sums, weigh
from keypeg.counting.ways import Ways, step_weights
from keypeg.game import Board
from keypeg.jobs import Job
from keypeg.jobs.executor import on_threads
from keypeg.jobs.pool import Pool
from keypeg.native import Array

_WORTH_SAMPLING, _MOST_CUT_TARGETS, _SAMPLES = 1e6, 2000, 128
_WORTH_CUTTING = 0.025  # seconds
_MOST_KEPT = 1 << 18  # ways
_SHARES_A_WORKER = 4  # they repeat almost no work, and small shares even out unequal workers


class Halves(TableMethod):
    """The meet-in-the-middle search over hashed halves."""

    name = "halves"

    def case_cost(self, problem: Problem) -> float:
        model = problem.model
        if not model.suits_tables:
            return math.inf
        if model.blacks.blocked:
            return 0.0
        seconds, clues = _forecast(model).seconds, model.clues
        overflows = clues.pegs * math.log2(clues.colors) >= 63 and any(
            max(peg.weights) > 1 for peg in model.choices
        )
        if seconds < math.inf and (problem.need is Need.ODDS or overflows):  # every match is visited
            seconds += math.exp(model.log_solutions) * clues.pegs * 2e-8
        return seconds

    def solve_case(self, problem: Problem) -> SolutionSet:
        return problem.counted_before_loading() or _match(problem, _goes_by_cuts(problem.model), WHOLE)

    def count_in_shares(self, problem: Problem, pool: Pool) -> int:
        by_cuts = _goes_by_cuts(problem.model)  # chosen once, as machines may round a forecast differently
        calls = [(problem.board, by_cuts, share) for share in Share.all(_SHARES_A_WORKER * pool.workers)]
        return sum(pool.map(count_share, calls, "Counting in shares"))


METHOD = Halves()


class _Forecast(NamedTuple):
    seconds: float
    by_cuts: bool


def _goes_by_cuts(model: Model) -> bool:
    return model.clues.binds_histogram and not model.blacks.blocked and _forecast(model).by_cuts


def _forecast(model: Model) -> _Forecast:
    """Price classes by a hash of the whole sum, and by the cuts of the histograms, and return the better."""
    log_half = sum(math.log(len(step)) for step in model.blacks.steps) / 2
    targets = model.histograms.count if model.clues.binds_histogram else 1
    if max(log_half, model.log_solutions) > 100 or targets > 2**40:
        return _Forecast(math.inf, False)
    ways, solutions = math.exp(log_half), math.exp(model.log_solutions)

    def matching(sums: float) -> float:
        return sums * 5e-9 + min(sums / 2, solutions) * 5e-8 + targets * 5e-6 + 2e-3

    sums = targets * ways
    if sums < _WORTH_SAMPLING or targets > _MOST_CUT_TARGETS or model.whole.blocked:
        return _Forecast(matching(sums), False)
    within = _share_within_bounds(model.whole)
    hashed = _Forecast(matching(sums * within), False)
    if not model.clues.binds_histogram or hashed.seconds < _WORTH_CUTTING:
        return hashed
    cuts, share = _under_a_histogram(model)
    lists = math.sqrt(ways * within * targets * cuts) * 4e-8
    return min(hashed, _Forecast(matching(sums * share) + targets * cuts * 3e-6 + lists + 2e-3, True))


def _under_a_histogram(model: Model) -> tuple[float, float]:
    """Return how many cuts a typical allowed histogram has, and the share of half codes that are one."""
    half, groups = (model.clues.pegs + 1) // 2, len(model.groups)
    offered = np.bincount(np.concatenate([peg.groups for peg in model.choices]), minlength=groups)
    cuts, chances = np.ones(1), np.ones(1)
    histogram = model.histograms.listed[model.histograms.count // 2]
    for amount, chance in zip(histogram.tolist(), (half * offered / offered.sum()).tolist(), strict=True):
        if amount:
            cuts = np.convolve(cuts, np.ones(amount + 1))
            chances = np.convolve(chances, np.cumprod([1, *(chance / np.arange(1, amount + 1))]))
    return cuts[half], chances[half] * math.exp(math.lgamma(half + 1) - half * math.log(half))


def _share_within_bounds(sums: Sums) -> float:
    """Return roughly the share of a half's sums that pruning leaves. Its long list has most of its steps."""
    (vectors, starts), rng, inside = sums.stacked, np.random.default_rng(0), 0
    ends, (least, most) = np.append(starts[1:], len(vectors)), sums.extremes
    for half in sums.halves:
        steps = half[: 2 * len(half) // 3]
        drawn = vectors[rng.integers(starts[steps], ends[steps], (_SAMPLES // 2, len(steps)))].sum(axis=1)
        low = sums.targets.min(axis=0) - np.delete(most, steps, axis=0).sum(axis=0)
        high = sums.targets.max(axis=0) - np.delete(least, steps, axis=0).sum(axis=0)
        inside += int(((low <= drawn) & (drawn <= high)).all(axis=1).sum())
    return float(((1 + inside) / (1 + _SAMPLES)) ** 1.25)


def count_share(job: Job, board: Board, by_cuts: bool, share: Share) -> int:
    """Count one share of the solutions, as a task for a pool."""
    return _match(Problem(board, job, Need.TOTAL), by_cuts, share).total


def _match(problem: Problem, by_cuts: bool, share: Share) -> Numbered:
    from keypeg.counting.tables.matching import Matching

    model, job = problem.model, problem.job
    if model.whole.blocked:
        return Listed(model.clues.rules)
    weights = step_weights(model)
    matching = Matching(model.whole, weights, model.histograms.listed if by_cuts else None, share, job)
    kept: dict[int, Array] = {}
    counted = 0
    problem.parts = parts = CountedParts(len(matching.slices))

    def count(classes: range) -> list[tuple[int, int]]:
        """Return batches of solutions: one for all these classes if they are few and wanted, or one each."""
        nonlocal counted
        job.report("Matching the halves", len(parts.counts) / parts.among)
        ways = (
            None
            if problem.need is Need.TOTAL
            else matching.few_ways(classes, 1 + _MOST_KEPT * len(classes) // matching.classes)
        )
        if ways is None:
            batches = list(zip(classes, matching.totals(classes).tolist(), strict=True))
        else:
            kept[classes.start] = ways
            batches = [(classes.start, int(weigh(ways, weights).sum()))]
        parts.counts.append(more := sum(total for _, total in batches))
        counted += more  # an update lost to a thread weakens the bound
        problem.counted = max(problem.counted, counted)  # an earlier attempt may have met the same solutions
        return [(batch, total) for batch, total in batches if total]

    shuffled = Random(0).sample(matching.slices, parts.among)  # so that a stop leaves a fair sample
    batches = sorted(
        batch for some in on_threads(job.on(matching.threads), count, shuffled) for batch in some
    )
    return Ways(model, batches, lambda batch: kept[batch] if batch in kept else matching.ways(batch))
