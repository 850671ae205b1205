"""The grammar of one row: a turn number perhaps, a guess, and a rating."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keypeg.notation import vocabulary as v
from keypeg.notation.characters import folded
from keypeg.notation.clauses import is_known
from keypeg.notation.guesses import EVEN, MARKED, Cut, GuessGrammar
from keypeg.notation.palette import Labels, inferred_colors
from keypeg.notation.tally import Form, Tally, read_tally


class TypedRow(NamedTuple):
    """One way to read a line. `turn` is a bare number before the guess, which the other rows must confirm."""

    place: str
    pegs: str | list[str]
    tally: Tally
    clarity: int = MARKED
    turn: int | None = None

    @property
    def is_rated(self) -> bool:
        return self.tally.form is not Form.BLANK

    @property
    def is_clear(self) -> bool:
        """Whether the line shows where its guess ends, so that no other length need be tried."""
        return self.is_rated and self.clarity > EVEN and len(self.pegs) > 1


_BULLET = re.compile(r"[\s|,;]*+(?:[-*•>+] ++)?")
_WORD = re.compile(r"""["']?([^\W\d_]++|\d++(?:st|nd|rd|th))\b["']?[\s:=.]*+""", re.IGNORECASE)
_MARKED_TURN = re.compile(
    r"(?:#\s*+\d{1,6}|\(\d{1,3}\)|\[\d{1,3}\]|\(?(?:\d{1,6}|[a-zA-Z]|[ivx]++)[.):])[\s.):,;|-]*+"
)
_BARE_TURN = re.compile(r"""["']?(\d{1,6})(?:\.0)?["']?(?: ++- |[\s,;|])[\s,;|]*+""")
_NAMED_TURN = re.compile(r"#?\s*+(\d{1,3})(?!\w)[\s.):,;|=-]*+")


def openings(text: str) -> Iterator[tuple[str, int | None]]:
    """The text from each place where the guess could begin, with the bare number passed over, if any."""
    text = _after(_BULLET, text)
    yield text, None
    if turn := _BARE_TURN.match(text):
        yield _after_words(text[turn.end() :]), int(turn[1])
    numbered = _after(_MARKED_TURN, text)
    worded = _after_words(numbered)
    if worded != text:
        yield worded, None
    if worded != numbered and (turn := _NAMED_TURN.match(worded)):
        # In `Guess 1 2 3 4` the 1 may be a peg, and in `Guess: 1 2 3 4` it is.
        if numbered[: -len(worded)].rstrip().endswith((":", "=")):
            return
        is_bare = turn[0].strip(" ,").isdigit()
        yield _after_words(worded[turn.end() :]), int(turn[1]) if is_bare else None


def _after(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return text[found.end() :] if found else text


def _after_words(text: str) -> str:
    """Past an opening such as `My second guess:`."""
    for _ in range(5):
        found = _WORD.match(text)
        word = found[1].casefold() if found else ""
        if not found or not (word in v.TURN_WORDS | v.ORDINALS | v.GUESS_LEAD_INS or word[0].isdigit()):
            break
        text = text[found.end() :]
    return text


class RowGrammar:
    def __init__(self, labels: Labels, pegs: int | None, marks: tuple[str, ...], one_number: bool) -> None:
        self.guesses = GuessGrammar(labels, pegs)
        self.pegs, self.marks, self.one_number = pegs, marks, one_number

    def readings(self, place: str, text: str) -> list[TypedRow]:
        """Every way to read the line as a guess and what follows it, likeliest first."""
        rows = []
        for start, turn in openings(text):
            for cut in self.guesses.cuts(start):
                tally = read_tally(cut.rest, self.marks)
                if tally and not self._is_prose(cut, tally) and not self._splits_pegs(cut, tally):
                    rows.append(TypedRow(place, cut.pegs, tally, cut.clarity, turn))
        if not any(row.is_rated for row in rows):
            rows.extend(self._rating_first(place, text))
        return sorted(rows, key=self._likelihood, reverse=True)

    def _rating_first(self, place: str, text: str) -> Iterator[TypedRow]:
        """`Nothing is right: 738`. Only a rating in words can come first without a header."""
        if len(parts := re.split(r":|[-=]>|→|\t| - ", text[:1000])) == 2 and len(text) < 1000:
            tally, pegs = read_tally(parts[0], self.marks), self.guesses.whole(parts[1])
            if tally and tally.form is Form.COUNTED and pegs and len(pegs) > 2 and self.is_in_palette(pegs):
                yield TypedRow(place, pegs, tally)

    def _is_prose(self, cut: Cut, tally: Tally) -> bool:
        """`Game 3` and `white: 1` have the shape of a row."""
        if len(cut.pegs) == 1 and self.pegs != 1 and tally.terms:
            return True
        if not isinstance(cut.pegs, str) or not cut.pegs.isalpha() or self.is_in_palette(cut.pegs):
            return False
        word = cut.pegs.casefold()
        if (
            word in v.ROLES
            or word in v.TURN_WORDS
            or (is_known(word) and len(word) > 1 and not cut.pegs.isupper())
        ):
            return True
        return (word in v.TITLE_WORDS or (cut.pegs.istitle() and len(word) > 1)) and len(tally.numbers) < 2

    @staticmethod
    def _splits_pegs(cut: Cut, tally: Tally) -> bool:
        """`R R B B W` is five pegs, unless the game is known to have four or a full rating follows."""
        return cut.is_among_pegs and (tally.form is not Form.COUNTED or tally.parts < 2)

    def is_in_palette(self, pegs: str | list[str]) -> bool:
        if self.guesses.labels:
            return set(map(folded, set(pegs))) <= self.guesses.labels
        return inferred_colors(set(pegs), False) is not None

    def _likelihood(self, row: TypedRow) -> tuple[int, ...]:
        size, numbers = len(row.pegs), row.tally.numbers
        is_odd = len(numbers) == 2 and any(len(n) > 1 and (n[0] == "0" or int(n) > size) for n in numbers)
        fits_feedback = len(numbers) != (2 if self.one_number else 1)
        # In `4 0 7 1 3 cows` the 3 counts the cows, and is no fifth peg.
        is_counted = row.tally.form is not Form.MARKS
        fit = (row.is_rated, size == self.pegs, size > 1, not is_odd)
        return (*fit, row.clarity, fits_feedback, is_counted, size)
