"""How a codemaker rates a guess."""

from collections import Counter
from enum import StrEnum
from typing import NamedTuple

Code = tuple[int, ...]
"""One colour a peg, each an index into `Rules.colors`."""


class Rating(NamedTuple):
    """The key pegs shown. Black feedback shows no white pegs; white feedback shows every match as white."""

    black: int
    white: int = 0

    @property
    def total(self) -> int:
        return self.black + self.white


class Feedback(StrEnum):
    """What the codemaker tells."""

    STANDARD = "standard"
    BLACK = "black"
    WHITE = "white"
    PER_SLOT = "per-slot"

    @property
    def tells_places(self) -> bool:
        """Whether a rating says how many pegs match in place."""
        return self is not Feedback.WHITE

    @property
    def tells_colors(self) -> bool:
        """Whether a rating says how many pegs match in colour, wherever they stand."""
        return self is not Feedback.BLACK

    def numbers(self, rating: Rating) -> tuple[int, ...]:
        """A rating as files write it: (black, white), (black,) or (total,)."""
        return rating[:] if self.tells_places and self.tells_colors else (rating.total,)


def rate(secret: Code, guess: Code, feedback: Feedback | str = Feedback.STANDARD) -> Rating:
    """Black pegs match in place; white pegs are the matches that reordering would add."""
    feedback = Feedback(feedback)
    black = sum(s == g for s, g in zip(secret, guess, strict=True)) if feedback.tells_places else 0
    if feedback is Feedback.BLACK:
        return Rating(black)
    if feedback is Feedback.PER_SLOT:
        present = set(secret)
        return Rating(black, sum(color in present for color in guess) - black)
    return Rating(black, (Counter(secret) & Counter(guess)).total() - black)
