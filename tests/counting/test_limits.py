"""What is said when an exact count is not reached."""

import itertools
import math
import random

import plain
import pytest

import keypeg
from keypeg import Board, Limit, LimitReached
from keypeg.counting import planner, queries
from keypeg.counting.approximate import bounds, collisions, estimate
from keypeg.counting.approximate.estimate import Estimator
from keypeg.counting.approximate.relaxation import upper_bounds
from keypeg.counting.approximate.sub_boards import lower_bounds
from keypeg.counting.approximate.walks import Walks
from keypeg.counting.arrangements.layout import best_layout
from keypeg.counting.arrangements.truncation import Truncation
from keypeg.counting.extrapolation import CountedParts
from keypeg.counting.histograms import Histograms
from keypeg.counting.methods import halves, pegs
from keypeg.counting.methods.method import Need, Problem
from keypeg.counting.model import Model
from keypeg.counting.tables import matching
from keypeg.counting.tables.sums import WHOLE
from keypeg.counting.ways import step_weights
from keypeg.jobs import Job

SHAPES = [
    (30, 8, 5, "black"),
    (40, 2, 5, "black"),
    (12, 9, 4),
    (10, 14, 3, "standard", False),
    (24, 14, 3, "white"),
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_stopped_count_is_labelled_and_its_bounds_hold(shape, monkeypatch):
    # A quick machine would count the whole board as one sub-board, and the bounds would meet.
    monkeypatch.setattr("keypeg.counting.approximate.sub_boards.lower_bounds", lambda *_: ())
    board = plain.played(0, *shape)
    result = keypeg.count(board, Limit(0), seed=1)
    assert result.status in ("estimate", "bounds")
    assert result.lower <= keypeg.count(board).exact <= result.upper
    with pytest.raises(LimitReached, match="time limit"):
        _ = result.exact


def test_bounds_hold_on_small_boards_of_every_kind(monkeypatch):
    monkeypatch.setattr(bounds, "_ESTIMATE_SECONDS", 0.03)
    for board in map(plain.small_board, range(150)):
        result = keypeg.count(board, Limit(0), seed=1)
        assert result.lower <= len(plain.solutions(board)) <= result.upper


def test_candidates_bound_a_stopped_count():
    board = plain.played(0, 4, 6, 0)
    result = keypeg.count(Board(board.rules, candidates=plain.secrets(board)[:50]), Limit(0))
    assert (result.status, result.upper) == ("bounds", 50)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_confidence_intervals_cover_the_count_and_found_codes_fit(shape):
    board, covered = plain.played(0, *shape), 0
    exact, model = keypeg.count(board).exact, Model(board, Job())
    for seed in range(20):
        estimator = Estimator(Walks(model, Job()), seed, Job())
        estimator.fly(96)
        _, low, high = estimator.estimate
        covered += low <= exact <= high
        assert high < 3 * low
    assert covered >= 17
    assert 0 < estimator.proven <= exact
    assert all(map(board.fits, estimator.found))


def test_histograms_are_drawn_by_joins_where_their_diagram_is_too_large(monkeypatch):
    monkeypatch.setattr(Histograms, "cost", 1e9)
    board = plain.played(0, 8, 30, 2, "standard", False)
    estimator = Estimator(Walks(Model(board, Job()), Job()), 0, Job())
    estimator.fly(600)
    assert estimator.estimate.value == pytest.approx(keypeg.count(board).exact, rel=0.25)
    assert all(map(board.fits, estimator.found))


@pytest.mark.parametrize("shape", [(12, 9, 4), (26, 2, 7, "black"), (24, 14, 3, "white")], ids=str)
def test_intervals_from_joins_cover_the_count(shape, monkeypatch):
    board, covered = plain.played(0, *shape), 0
    exact = keypeg.count(board).exact
    monkeypatch.setattr(Histograms, "cost", 1e9)
    monkeypatch.setattr(estimate, "_FAIR_TRIAL", 0)
    monkeypatch.setattr(estimate, "_SECONDS_A_MOVE", 1)
    monkeypatch.setattr(Estimator, "estimate", None)  # as if the swarms had missed
    monkeypatch.setattr(collisions, "_FEWEST_WALKS", 80)
    walks = Walks(Model(board, Job()), Job())
    estimators = [Estimator(walks, seed, Job()) for seed in range(20)]
    for estimator in estimators:
        estimator.fly(160)
        assert estimator._collisions is not None
        assert all(map(board.fits, estimator.found))
    monkeypatch.undo()
    for _, low, high in (estimator.estimate for estimator in estimators):
        covered += low <= exact <= high
        assert high < 2 * low
    assert covered >= 17


def proven_bounds(board):
    walks = Walks(Model(board, Job()), Job())
    estimator = Estimator(walks, 0, Job())
    if estimator.can_fly:
        estimator.fly(32)
    lowers = lower_bounds(walks, estimator.example, Job()) if estimator.example else [0]
    return max(lowers), min(upper_bounds(walks, Job(Limit(60))), default=math.inf)


def test_relaxations_and_sub_boards_bound_small_boards_of_every_kind():
    rich = (plain.rich_board(seed, lists=False, size=(7, 3)) for seed in range(30))
    for board in [*map(plain.small_board, range(50)), *rich]:
        lower, upper = proven_bounds(board)
        assert lower <= len(plain.solutions(board)) <= upper


@pytest.mark.parametrize("shape", [(30, 8, 3, "black"), (24, 14, 3, "white")], ids=str)
def test_bounds_with_time_for_every_row_meet_at_the_count(shape):
    board = plain.played(0, *shape)
    lower, upper = proven_bounds(board)
    assert lower == keypeg.count(board).exact <= upper == pytest.approx(lower, rel=1e-4)


def test_the_bound_on_a_permanent_is_near_for_derangements():
    board = Board(keypeg.Rules(12, 12, repeats=False), [keypeg.Row(tuple(range(12)), keypeg.Rating(0, 12))])
    upper = min(upper_bounds(Walks(Model(board, Job()), Job()), Job(Limit(60))))
    assert 176_214_841 <= upper == pytest.approx(math.factorial(11) ** (12 / 11), rel=1e-4)


@pytest.mark.parametrize(("method", "shape"), [("pegs", (36, 4, 7)), ("bitset", (30, 30, 1))])
def test_a_table_that_outgrows_the_memory_limit_stops(method, shape):
    assert keypeg.count(plain.played(0, *shape), Limit(memory_mb=100), method=method).stopped_by == "memory"


def test_the_planner_tries_another_method_when_one_runs_out_of_memory(monkeypatch):
    def exhausted(problem):
        raise LimitReached("memory")

    board = plain.played(0, 10, 10, 7)
    expected = keypeg.count(board, method="pegs").exact
    monkeypatch.setattr(pegs.METHOD, "cost", lambda problem: 0.0)
    monkeypatch.setattr(pegs.METHOD, "solve", exhausted)
    result = keypeg.count(board)
    assert result.exact == expected
    assert result.method != "pegs"


def test_a_board_beyond_every_method_ends_by_itself(monkeypatch):
    monkeypatch.setattr(queries, "_ESTIMATE_SECONDS", 1.0)
    monkeypatch.setattr(planner, "_LAST_TRY", 0.2)
    board = plain.played(0, 100, 10, 12, "black")
    assert keypeg.count(board).stopped_by == "size"
    with pytest.raises(LimitReached, match="beyond every exact method"):
        keypeg.odds(board)


def test_bounds_that_meet_are_an_exact_count():
    result = keypeg.count(Board(keypeg.Rules(3, 1), [keypeg.Row((0, 0, 0), keypeg.Rating(1))]), Limit(0))
    assert (result.exact, result.method) == (0, "bounds")


def test_many_samples_of_a_small_board_keep_to_the_memory_limit():
    with pytest.raises(LimitReached, match="memory"):
        keypeg.sample(plain.played(0, 4, 6, 0), 12_000_000, Limit(memory_mb=5))


def test_unguessed_colours_are_not_copied_for_every_peg():
    board = plain.played(0, 1000, 100_000, 2, "black")
    assert keypeg.unique(board, Limit(memory_mb=400), method="cp-sat").verdict == "many"


def test_bounds_and_estimates_hold_on_boards_that_say_more(monkeypatch):
    monkeypatch.setattr(bounds, "_ESTIMATE_SECONDS", 0.01)
    near = flown = 0
    for board in (plain.rich_board(seed, lists=False, size=(6, 4)) for seed in range(40)):
        exact, result = len(plain.solutions(board)), keypeg.count(board, Limit(0), seed=1)
        assert result.lower <= exact <= result.upper
        estimator = Estimator(Walks(Model(board, Job()), Job()), 0, Job())
        if estimator.can_fly and exact:
            estimator.fly(100)
            assert estimator.proven <= exact
            assert all(map(board.fits, estimator.found))
            flown += 1
            near += estimator.estimate is not None and estimator.estimate.value == pytest.approx(
                exact, rel=0.2
            )
    assert near > 0.9 * flown > 15


def test_conditions_do_not_copy_the_colours_for_every_peg():
    conditions = [keypeg.PegCondition(peg, [peg], negated=True) for peg in range(1, 301)]
    board = Board(keypeg.Rules(300, 100_000), conditions=conditions)
    assert keypeg.count(board, Limit(memory_mb=200)).exact == 99_999**300


def test_a_board_that_no_method_can_price_gets_one_bounded_search(monkeypatch):
    budgets = []
    monkeypatch.setattr("keypeg.counting.planner.Plan._offers", [])
    monkeypatch.setattr(
        "keypeg.counting.planner.Plan._list", lambda _, seconds, most: budgets.append(seconds)
    )
    with pytest.raises(LimitReached):
        keypeg.odds(plain.played(0, 30, 8, 2, "black"))
    assert budgets == [20]


def test_a_stopped_match_of_halves_is_extrapolated(monkeypatch):
    board = plain.played(3, 14, 14, 9)
    exact, calls, totals = keypeg.count(board).exact, itertools.count(), matching.Matching.totals

    def for_a_while(self, classes):
        if next(calls) == 400:
            raise LimitReached("time")
        return totals(self, classes)

    monkeypatch.setattr(matching, "_SLICE", 1)
    monkeypatch.setattr(matching.Matching, "totals", for_a_while)
    monkeypatch.setattr(bounds.Evidence, "refine", lambda self, job: None)
    result = keypeg.count(board, Limit(threads=1), method="halves")
    assert (result.status, result.stopped_by) == ("estimate", "time")
    assert result.lower < result.estimate.low <= exact <= result.estimate.high < 3 * result.estimate.low


@pytest.mark.parametrize(
    "part",
    [lambda rng: rng.random() < 0.3, lambda rng: int(rng.expovariate(1e-3)) * 10**400, lambda rng: 999],
)
def test_intervals_from_a_sample_of_parts_mostly_hold(part):
    rng = random.Random(0)
    parts = [0, *(int(part(rng)) for _ in range(500))]
    estimates = [
        each for _ in range(300) if (each := CountedParts(len(parts), rng.sample(parts, 80)).estimate)
    ]
    assert sum(low <= sum(parts) <= high < 4 * low for _, low, high in estimates) > 275


def test_few_or_very_unequal_parts_give_no_estimate():
    assert [CountedParts(99, counts).estimate for counts in ([5] * 23, [0] * 50, [1] * 49 + [999])] == [
        None
    ] * 3


def test_a_method_that_takes_over_does_not_add_to_what_another_had_counted():
    problem = Problem(plain.played(3, 12, 8, 9), Job(), Need.TOTAL, forced=True, counted=1)
    assert halves.METHOD.solve(problem).total == problem.counted > 1


def test_threads_are_only_as_many_as_have_room(monkeypatch):
    model, job = Model(plain.played(3, 18, 18, 8), Job()), Job(Limit(threads=64))
    monkeypatch.setattr(job, "memory_left", lambda: 2e8)
    layout = best_layout(model, Truncation(model, True, job), job)
    assert layout.seconds < math.inf
    assert layout.side_by_side < 10
    model = Model(plain.played(3, 48, 2, 14, "black"), job)
    assert 1 < matching.Matching(model.whole, step_weights(model), None, WHOLE, job).threads < 64
