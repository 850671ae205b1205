"""How a codemaker comes to give a wrong rating, and how readily.

The weights are judgements, not measurements. They only put the repairs in order.
"""

from fractions import Fraction
from typing import NamedTuple

from keypeg.game import Feedback, Rating


class Slip(NamedTuple):
    name: str
    weight: Fraction


_ONE_PEG = {
    (0, 1): Slip("one white too many", Fraction(1)),
    (0, -1): Slip("one white too few", Fraction(4, 5)),
    (1, -1): Slip("a white given as black", Fraction(3, 5)),
    (-1, 1): Slip("a black given as white", Fraction(3, 5)),
    (1, 0): Slip("one black too many", Fraction(1, 2)),
    (-1, 0): Slip("one black too few", Fraction(1, 2)),
}


def slip(written: Rating, true: Rating, feedback: Feedback) -> Slip:
    blacks, whites = written.black - true.black, written.white - true.white
    if (blacks, whites) in _ONE_PEG:
        return _ONE_PEG[blacks, whites]
    if feedback.tells_places and feedback.tells_colors:
        if written == true[::-1]:
            return Slip("black and white swapped", Fraction(2, 5))
        if written == (true.black, true.total):
            return Slip("blacks counted again as whites", Fraction(3, 10))
    pegs = max(abs(blacks), abs(whites), abs(blacks + whites))
    return Slip(f"{pegs} key pegs wrong", Fraction(1, 2 * 10 ** (pegs - 1)))
