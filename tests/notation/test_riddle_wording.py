import pytest

from keypeg import InputError
from keypeg.notation import read_text


@pytest.mark.parametrize(
    ("clue", "rating"),
    [
        ("Two digits are correct but they're in the wrong place", (0, 2)),
        ("Two digits are correct but they've been misplaced", (0, 2)),
        ("Two digits are correct but need to be switched", (0, 2)),
        ("Right number, wrong place", (0, 1)),
        ("Correct digit in the right position.", (1, 0)),
        ("Completely incorrect", (0, 0)),
        ("2 digits correct, 1 in correct position", (1, 1)),
        ("2 correct, 1 misplaced", (2, 1)),
    ],
)
def test_everyday_clues(clue, rating):
    assert (
        read_text(f"682: {clue}\n614: one digit is right but in the wrong place").board.rows[0].rating
        == rating
    )


@pytest.mark.parametrize(
    "clue",
    [
        "Two correct digits, one in the wrong place",
        "2 digits correct, 1 in the wrong position",
        "Two correct (one misplaced)",
    ],
)
def test_a_count_that_may_be_a_total_is_not_guessed_at(clue):
    with pytest.raises(InputError, match="--ratings total,misplaced"):
        read_text(f"682: {clue}")
    settled = read_text(f"682: {clue}\n614: 1 correct, 1 misplaced")
    assert settled.board.rows[0].rating == (2, 1)
    assert any("leaves out the misplaced" in note for note in settled.notes)
