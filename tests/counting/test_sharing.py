import threading

import plain
import pytest
from terminal import answer, saved

import keypeg
from keypeg.counting.caching import cached_property
from keypeg.counting.methods import halves, pegs
from keypeg.counting.model import Model
from keypeg.counting.tables.sums import Share
from keypeg.jobs import Job, Limit
from keypeg.jobs.executor import on_threads


def shares(method, board, among):
    if method == "halves":
        by_cuts = among % 2 == 1 and Model(board, Job()).clues.binds_histogram
        return [halves.count_share(Job(), board, by_cuts, share) for share in Share.all(among)]
    layout = pegs.lay_out(Model(board, Job()))
    return [pegs.count_share(Job(), board, layout, share) for share in Share.all(among) if layout]


@pytest.mark.parametrize("method", ["pegs", "halves"])
def test_shares_add_up(method):
    for seed in range(60):
        if (board := plain.small_board(seed)).rules.feedback != "white":
            assert sum(shares(method, board, 2 + seed % 4)) == len(plain.solutions(board)), seed


@pytest.mark.parametrize(
    ("method", "board"),
    [
        ("pegs", plain.played(1, 8, 8, 3)),
        ("pegs", plain.played(1, 14, 3, 3, "black")),
        ("pegs", plain.played(1, 22, 3, 11, "black")),
        ("halves", plain.played(1, 30, 2, 10, "black")),
    ],
)
def test_no_share_takes_all_of_the_work(method, board):
    counts = shares(method, board, 3)
    assert sum(counts) == keypeg.count(board).exact
    assert max(counts) < sum(counts)


def test_a_cluster_gives_the_same_counts(cluster_address, tmp_path):
    questions = [
        (plain.played(1, 7, 7, 3), {"method": "pegs"}),
        (plain.played(1, 30, 2, 14, "black"), {"method": "halves"}),
        (plain.played(1, 3, 4, 1, "white"), {}),
        (plain.played(1, 20, 30, 0, repeats=False), {}),
        (plain.played(1, 4, 6, 3), {"wrong_rows": 1}),
        (plain.played(1, 5, 4, 3, "white"), {"wrong_rows": 2, "method": "colors"}),
    ]
    for board, options in questions:
        assert keypeg.count(board, scheduler=cluster_address, **options) == keypeg.count(board, **options)
    board = plain.played(2, 4, 6, 2)
    result = answer("count", saved(board, tmp_path), "--scheduler", cluster_address)
    assert result["count"] == str(keypeg.count(board).exact)


def test_one_instance_does_not_wait_for_anothers_value():
    both_inside = threading.Barrier(2, timeout=60)

    class Table:
        @cached_property
        def rows(self):
            return both_inside.wait()

    tables = [Table(), Table()]
    assert sorted(on_threads(Job(Limit(threads=2)), lambda table: table.rows, tables)) == [0, 1]
    assert sorted(table.rows for table in tables) == [0, 1]
