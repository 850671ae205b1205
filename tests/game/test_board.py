import pickle

import pytest

from keypeg import Board, InputError, LimitReached, Rating, Row, Rules

CLASSIC = Rules(4, "RBGYOV")


def test_codes_are_spelled_as_they_are_read():
    assert CLASSIC.spell(CLASSIC.code("RRBV")) == "RRBV"
    names = Rules(2, ["red", "blue"])
    assert names.spell(names.code(["blue", "red"])) == "blue,red"


def test_a_code_fits_only_within_the_rules_rows_and_candidates():
    rows = [Row((0, 1), Rating(1, 0))]
    assert Board(Rules(2, 3), rows).fits((0, 0))
    assert not Board(Rules(2, 3), rows).fits((1, 0))
    assert not Board(Rules(2, 3, repeats=False), rows).fits((0, 0))
    assert not Board(Rules(2, 3), rows, candidates=[(0, 2)]).fits((0, 0))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rules(0, 6), "1 or more"),
        (lambda: Rules(4, 0), "needs colours"),
        (lambda: Rules(4, "RRB"), "listed twice"),
        (lambda: Rules(10**9, 6), "20,000 pegs"),
        (lambda: Rules(4, 10**12), "100,000 colours"),
        (lambda: Rules(4, 6, feedback="grey"), "not a kind of feedback"),
        (lambda: CLASSIC.code("RRBK"), "K is not one of the colours RBGYOV"),
        (lambda: CLASSIC.code("GGGYB"), "5 pegs"),
        (lambda: CLASSIC.code("RRB\x1b"), r"\\x1b is not"),
        (lambda: Board(CLASSIC, [Row((0, 0, 0, 6), Rating(0))]), "row 1: a colour index"),
        (lambda: Board(CLASSIC, [Row("RRBB", Rating(0))]), "rules.code"),
        (lambda: Board(CLASSIC, [Row((0, 0, 0, 0), Rating(2, 3))]), "--ratings exact,total"),
        (lambda: Board(CLASSIC, [Row((0, 0, 0, 0), Rating(-1))]), "from 0"),
        (lambda: Board(Rules(1, 2, feedback="black"), [Row((0,), Rating(0, 1))]), "no white pegs"),
        (lambda: Board(Rules(20_000, 2), [Row((0,) * 20_000, Rating(0))] * 2501), "pegs in all"),
    ],
)
def test_bad_values_are_refused_with_a_reason(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_boards_and_errors_cross_to_other_processes():
    board = Board(CLASSIC, [Row((0, 0, 1, 1), Rating(1, 1))])
    assert {board: 1}[pickle.loads(pickle.dumps(board))] == 1
    assert pickle.loads(pickle.dumps(LimitReached("time"))).reason == "time"
    assert pickle.loads(pickle.dumps(InputError("bad", "row 1"))).place == "row 1"
