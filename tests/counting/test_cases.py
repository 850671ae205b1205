import json

import plain
import pytest

import keypeg

# No reference counter finished this board. The pegs and halves methods agree on it in the benchmark.
UNLISTED = {"standard-16x10-8rows": "5232647"}


@pytest.mark.parametrize("case", plain.cases("textbook") + plain.cases("real") + plain.cases("ladder"))
def test_the_listed_count_and_solutions(case):
    board = keypeg.parse(json.dumps(case))
    assert keypeg.count(board).exact == int(case["count"] or UNLISTED[case["name"]])
    if "solutions" in case:
        assert list(keypeg.solve(board)) == sorted(map(board.rules.code, case["solutions"]))


@pytest.mark.parametrize("case", plain.cases("textbook") + plain.cases("real"))
def test_the_compiled_table_gives_the_small_counts_too(case):
    assert keypeg.count(keypeg.parse(json.dumps(case)), method="pegs").exact == int(case["count"])
