"""Every method against brute force, and against the others where brute force cannot go."""

import itertools
import math
import random
from collections import Counter
from functools import cache

import numpy as np
import plain
import pytest

import keypeg
from keypeg import Between, Board, Comparison, InputError, Limit, Rating, Row, Rules
from keypeg.counting import histograms
from keypeg.counting.arrangements import growing, joining
from keypeg.counting.arrangements import tables as arrangements
from keypeg.counting.arrangements.layout import Layout, best_layout
from keypeg.counting.arrangements.truncation import LARGEST_ENTRY, Truncation
from keypeg.counting.cases import is_linear
from keypeg.counting.methods import dense_rooks, halves, method_named, method_names, pegs
from keypeg.counting.model import Model
from keypeg.counting.tables import joins, matching, product
from keypeg.counting.tables.paths import list_paths
from keypeg.jobs import Job

SEARCHING = [name for name in method_names() if name not in ("candidates", "permanent")]


@cache
def seeded(make, seeds):
    return list(map(make, range(seeds)))


@cache
def brute_force(board):
    """Worked out once for all of the methods."""
    return plain.solutions(board), plain.ordered_solutions(board)


def assert_like_brute_force(board, method):
    solutions, ordered = brute_force(board)
    if method in ("arrangements", "dense-rooks") and len(solutions) % 5 != 2:  # their odds take many counts
        assert keypeg.count(board, method=method).exact == len(solutions)
        return
    result = keypeg.odds(board, method=method)
    assert (result.count.exact, result.count.method) == (len(solutions), method)
    assert result.count.ordered == (len(ordered) if board.rules.feedback == "white" else None)
    assert keypeg.count(board, method=method).exact == len(solutions)
    for peg, odds in enumerate(result.positions):
        assert list(odds.values()) == [
            sum(code[peg] == color for code in ordered) for color in range(len(odds))
        ]
    if method_named(method).lists_solutions:
        assert sorted(keypeg.solve(board, method=method)) == solutions


@pytest.mark.parametrize("method", SEARCHING)
def test_small_boards_of_every_kind(method):
    boards = [board for board in seeded(plain.small_board, 300) if method_named(method).supports(board)]
    assert len(boards) > 50
    for board in boards[: 60 if method == "cp-sat" else 100]:
        assert_like_brute_force(board, method)


@pytest.mark.parametrize("method", [name for name in method_names() if name != "sparse"])
def test_small_boards_with_conditions_ranges_marks_and_lists(method):
    boards = list(filter(method_named(method).supports, seeded(plain.rich_board, 700)))[:90]
    assert len(boards) > 40
    for board in boards:
        assert_like_brute_force(board, method)


@pytest.mark.parametrize("method", SEARCHING)
@pytest.mark.parametrize(("size", "colors", "rows"), [(1, 1, 0), (1, 1, 2), (1, 5, 1), (5, 1, 1), (3, 3, 0)])
def test_the_smallest_games(method, size, colors, rows):
    boards = [plain.played(0, size, colors, rows, feedback) for feedback in plain.FEEDBACKS]
    supported = list(filter(method_named(method).supports, boards))
    assert supported
    for board in supported:
        assert_like_brute_force(board, method)


@pytest.mark.parametrize("method", SEARCHING)
def test_a_guess_with_two_ratings_has_no_solution(method):
    feedback = "white" if method == "colors" else "standard"
    rows = [Row((0, 1, 2), Rating(0, whites)) for whites in (1, 2)]
    assert keypeg.count(Board(Rules(3, 4, feedback=feedback), rows), method=method).exact == 0


@pytest.mark.parametrize("feedback", plain.FEEDBACKS)
def test_candidates_limit_the_secret(feedback):
    for seed in range(20):
        board = plain.played(seed, 4, 3, 1, feedback)
        candidates = random.Random(seed).choices(plain.secrets(board), k=40)
        assert_like_brute_force(Board(board.rules, board.rows, candidates=candidates), "candidates")


def test_tables_cut_into_tiny_slices_on_many_threads_count_the_same(monkeypatch):
    monkeypatch.setattr(pegs, "_MOST_INNER_NODES", 6)
    monkeypatch.setattr(product, "_BUDGET", 5)
    monkeypatch.setattr(product, "_WORTH_THREADS", 1)
    monkeypatch.setattr(matching, "_CLASS_SIZE", 4)
    monkeypatch.setattr(matching, "_BUCKET_SIZE", 1)
    monkeypatch.setattr(matching, "_SLICE", 8)
    for seed in range(12):
        board = plain.played(seed, *[(7, 3, 4), (11, 2, 4)][seed % 2], ["standard", "black"][seed // 2 % 2])
        for method in "pegs", "halves":
            assert_like_brute_force(board, method)
            assert keypeg.count(board, Limit(threads=5), method=method).exact == len(plain.solutions(board))


@pytest.mark.parametrize(
    ("shape", "methods"),
    [
        ((150, 3, 2, "black"), ["pegs", "columns"]),
        ((90, 2, 2, "standard"), ["pegs", "columns"]),
        ((40, 50, 2, "black"), ["pegs", "columns"]),
        ((8, 500, 2, "black"), ["columns", "rooks"]),
        ((24, 3, 2, "per-slot"), ["pegs", "columns"]),
        ((9, 40, 3, "standard"), ["pegs", "rooks"]),
        ((10, 13, 2, "black", False), ["pegs", "rooks"]),
        ((30, 2, 9, "black"), ["pegs", "halves", "cp-sat"]),
        ((12, 8, 9, "standard"), ["pegs", "halves", "cp-sat"]),
        ((20, 2, 6, "black"), ["pegs", "sparse"]),
        ((14, 9, 6, "white"), ["colors", "cp-sat"]),
    ],
)
def test_methods_agree_beyond_brute_force(shape, methods):
    board = plain.played(3, *shape)
    first, *others = (keypeg.odds(board, method=method) for method in methods)
    assert first.count.exact > 0
    assert {sum(peg.values()) for peg in first.positions} == {first.count.ordered or first.count.exact}
    for other in others:
        assert (other.count.exact, other.positions) == (first.count.exact, first.positions)


@cache
def by_pegs(board):
    return keypeg.count(board, method="pegs").exact


@pytest.mark.parametrize("truncates", [True, False])
@pytest.mark.parametrize(
    "layout", [Layout(0), Layout(0, side_by_side=2), Layout(0, True, 0, 3), Layout(0, True, fixed_rows=1)]
)
def test_arrangements_agree_in_every_layout(layout, truncates, monkeypatch):
    monkeypatch.setattr(growing, "_GROWN_AT_ONCE", 3000)
    monkeypatch.setattr(joining, "_JOINED_AT_ONCE", 3000)
    monkeypatch.setattr(joining, "_TALLEST_BAND", 9)
    monkeypatch.setattr(arrangements, "_NODES_A_BATCH", 7)
    shapes = [
        (9, 9, 3),
        (10, 7, 5),
        (7, 30, 2),
        (11, 3, 4),
        (8, 10, 3, "standard", False),
        (9, 9, 4, "per-slot"),
    ]
    for number, board in enumerate(plain.played(3, *shape) for shape in shapes):
        job, told = Job(Limit(threads=3)), []
        truncation = Truncation(model := Model(board, job), truncates, job)
        if number % 2:
            truncation.largest = LARGEST_ENTRY // 2  # which breaks every star into pairs
        total = arrangements.count_arrangements(model, truncation, layout, job, told.append)
        assert total == by_pegs(board) == told[-1] > 0
        assert told == sorted(told)


def test_swapping_colours_between_the_sides_makes_fewer_nodes_and_the_same_count():
    board, job = plain.played(3, 12, 12, 5), Job()
    model = Model(board, job)
    before = Truncation(model, True, job, np.arange(len(model.groups)) % 2 == 1)
    after = Truncation(model, True, job, before.better_sides())
    assert len(after.batches(1, math.inf)) < len(before.batches(1, math.inf))
    assert arrangements.count_arrangements(model, after, Layout(0), job, int) == by_pegs(board)


def test_slices_of_arrangements_add_up_over_several_rows_and_ranges():
    board = plain.played(1, 10, 5, 4)
    (guess, (black, white)), *others = board.rows
    ranged = Row(guess, Between(black=(black - 1, black + 1), total=(black + white - 1, black + white)))
    board, job = Board(board.rules, [ranged, *others]), Job()
    model = Model(board, job)
    truncation = Truncation(model, True, job)
    for rows in range(1 + sum(model.clues.blacks > 0)):
        assert arrangements.count_arrangements(model, truncation, Layout(0, True, rows), job, int) == by_pegs(
            board
        )


def test_no_truncated_histogram_has_more_codes_than_its_bound():
    for seed in range(6):
        model = Model(plain.played(seed, 10, 6, 1 + seed % 3), job := Job())
        truncation = Truncation(model, True, job)
        full = [truncation.most[truncation.order.index(group)] for group in range(len(model.groups))]
        groups = [number for number, group in enumerate(model.groups) for _ in group.colors]
        codes = Counter(
            tuple(min(code.count(group), most) for group, most in enumerate(full))
            for code in itertools.product(groups, repeat=5)
        )
        assert truncation.has_surplus
        assert truncation.largest / 4 < max(codes.values()) <= truncation.largest


def test_less_memory_means_a_slower_layout_and_at_last_none(monkeypatch):
    model = Model(plain.played(3, 20, 20, 5), job := Job())
    truncation, seconds = Truncation(model, True, job), []
    for room in 1e11, 1e9, 1e3:
        monkeypatch.setattr(job, "memory_left", lambda room=room: room)
        seconds.append(best_layout(model, truncation, job).seconds)
    assert seconds[0] < seconds[1] < seconds[2] == math.inf


@pytest.mark.parametrize("make", [plain.small_board, plain.rich_board])
def test_halves_matched_cut_by_cut_are_like_brute_force(make, monkeypatch):
    monkeypatch.setattr(halves, "_goes_by_cuts", lambda model: model.clues.binds_histogram)
    boards = [board for board in seeded(make, 300) if halves.METHOD.supports(board)]
    boards = [board for board in boards if board.rules.feedback != "black"][:50]
    assert len(boards) > 30
    for board in boards:
        assert_like_brute_force(board, "halves")


@pytest.mark.parametrize("shape", [(14, 14, 9), (13, 20, 9), (14, 18, 10, "standard", False)])
def test_halves_go_cut_by_cut_with_many_colours_and_agree(shape):
    board = plain.played(3, *shape)
    assert halves._goes_by_cuts(Model(board, Job()))
    assert keypeg.count(board, Limit(threads=3), method="halves").exact == by_pegs(board) > 0


@pytest.mark.parametrize(
    ("shape", "other"),
    [((13, 13, 2), "arrangements"), ((12, 13, 3), "arrangements"), ((12, 40, 2), "rooks")],
)
def test_dense_rooks_agree_over_several_primes_and_chunks(shape, other, monkeypatch):
    monkeypatch.setattr(dense_rooks, "_CHUNK", 1)
    board = plain.played(3, *shape)
    total = keypeg.count(board, Limit(threads=3), method="dense-rooks").exact
    assert total == keypeg.count(board, method=other).exact > 2**27


def test_colours_in_a_narrow_order_give_the_same_multisets(monkeypatch):
    board = plain.played(3, 16, 16, 5, "white")
    usual = keypeg.odds(board)
    monkeypatch.setattr(histograms, "_WORTH_ORDERING", 0)
    firsts = [group.colors[0] for group in Model(board, Job()).pooled_histograms.groups]
    assert firsts != sorted(firsts)
    assert keypeg.odds(board) == usual
    assert all(map(board.fits, keypeg.sample(board, 20, seed=0)))


@pytest.mark.parametrize("multiplier", [joins._MULTIPLIER, 1])  # with 1, many hashes collide
def test_a_join_lists_the_same_histograms_as_the_diagram(multiplier, monkeypatch):
    monkeypatch.setattr(joins, "_MULTIPLIER", multiplier)
    listed = 0
    for board in filter(is_linear, seeded(plain.small_board, 300)[:60] + seeded(plain.rich_board, 700)[:60]):
        allowed = Model(board, job := Job()).histograms
        if (ways := joins.few_ways(allowed.sums, 10**6)) is not None:
            assert ways.tolist() == sorted(list_paths(allowed.diagram, job).tolist())
            listed += len(ways) > 0
    assert listed > 60


def test_arrangements_decline_a_board_whose_entries_could_overflow():
    assert keypeg.count(plain.played(0, 12, 500, 1), method="arrangements").stopped_by == "size"


@pytest.mark.parametrize("seed", range(12))
def test_methods_agree_on_conditions_ranges_and_marks_beyond_brute_force(seed):
    board = plain.rich_board(seed, lists=False, size=(9, 6))
    methods = [
        name
        for name in ("bitset", "colors", "pegs", "permanent", "arrangements", "dense-rooks", "rooks")
        if method_named(name).supports(board)
    ]
    assert len(methods) > 1
    assert len({keypeg.count(board, method=method).exact for method in methods}) == 1


@pytest.mark.parametrize("method", ["pegs", "halves", "rooks", "cp-sat"])
def test_rows_of_which_only_the_white_pegs_are_known(method):
    for seed in range(8):
        board = plain.played(seed, 4, 4, 1 + seed % 2, ["standard", "per-slot"][seed // 4])
        rows = [Row(guess, Between(white=(white, white + seed // 2 % 2))) for guess, (_, white) in board.rows]
        assert_like_brute_force(Board(board.rules, rows), method)


def test_thirty_marks_a_row_are_counted_and_drawn_from():
    board = plain.played(5, 30, 26, 4, "positional")
    result = keypeg.count(board)
    assert (result.method, result.exact) == ("permanent", keypeg.count(board, method="rooks").exact)
    codes = [*keypeg.sample(board, 3, seed=0), *keypeg.unique(board).solutions]
    assert len(set(codes)) == 5
    assert all(plain.agrees(code, row, "positional") for code in codes for row in board.rows)


def test_a_condition_of_an_unknown_kind_is_left_to_the_general_method():
    class Palindrome(keypeg.Condition):
        words = check = lambda self, rules: ""

        def holds(self, secret, rules):
            return secret == secret[::-1]

    result = keypeg.count(Board(Rules(3, 4), conditions=[Palindrome()]))
    assert (result.exact, result.method) == (16, "enumeration")


def test_rooks_count_the_derangements_of_the_alphabet():
    fewer, derangements = 1, 0
    for letters in range(2, 27):
        fewer, derangements = derangements, (letters - 1) * (derangements + fewer)
    board = Board(Rules(26, 26, repeats=False), [Row(tuple(range(26)), Rating(0, 26))])
    assert keypeg.count(board, method="rooks").exact == derangements


@pytest.mark.parametrize("method", ["colors", "candidates", "magic"])
def test_a_method_that_does_not_apply_is_refused_with_those_that_do(method):
    with pytest.raises(InputError, match="Use one of bitset, halves, pegs"):
        keypeg.count(plain.played(0, 4, 6, 1), method=method)


@pytest.mark.parametrize(
    "shape", [(100, 10, 12, "black"), (20, 10, 12, "black"), (16, 10, 14), (16, 16, 8, "white")]
)
def test_random_rows_are_not_taken_for_sparse(shape):
    assert not Model(plain.played(0, *shape), Job()).is_sparse


def test_a_chain_of_comparisons_is_counted_from_left_to_right():
    def chained(relation):
        return Board(Rules(20, 10), conditions=[Comparison(peg, relation, peg + 1) for peg in range(1, 20)])

    assert keypeg.count(chained("<=")).exact == math.comb(29, 9)
    assert keypeg.count(chained("!=")).exact == 10 * 9**19
