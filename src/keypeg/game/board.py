"""A board: the rules, and the guesses made so far with their ratings."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from keypeg.game.errors import InputError
from keypeg.game.rating import Code, Rating, rate
from keypeg.game.rules import Rules, check_code, check_rating
from keypeg.game.sizes import MAX_CANDIDATES, MAX_CELLS, MAX_ROWS, check_size


class Row(NamedTuple):
    guess: Code
    rating: Rating


@dataclass(frozen=True, init=False)
class Board:
    """`candidates`, where given, limits the secret to those codes."""

    rules: Rules
    rows: tuple[Row, ...]
    candidates: tuple[Code, ...] | None

    def __init__(
        self, rules: Rules, rows: Iterable[Row] = (), *, candidates: Iterable[Code] | None = None
    ) -> None:
        vars(self).update(
            rules=rules, rows=tuple(rows), candidates=None if candidates is None else tuple(candidates)
        )
        listed = self.candidates or ()
        check_size(len(self.rows), MAX_ROWS, "rows")
        check_size(len(listed), MAX_CANDIDATES, "candidates")
        check_size((len(self.rows) + len(listed)) * rules.pegs, MAX_CELLS, "pegs in all")
        for number, row in enumerate(self.rows, 1):
            try:
                check_code(rules, row.guess)
                check_rating(rules, row.rating)
            except InputError as error:
                raise error.at(f"row {number}") from None
        for number, code in enumerate(listed, 1):
            try:
                check_code(rules, code)
            except InputError as error:
                raise error.at(f"candidate {number}") from None

    def fits(self, secret: Code) -> bool:
        """Whether this code could be the secret."""
        check_code(self.rules, secret)
        return (
            (self.rules.repeats or len(set(secret)) == len(secret))
            and (self.candidates is None or secret in self._listed)
            and all(rate(secret, row.guess, self.rules.feedback) == row.rating for row in self.rows)
        )

    def wrong_rows(self, secret: Code) -> tuple[int, ...]:
        """The rows, numbered from 1, whose rating is not the one that this secret gives."""
        check_code(self.rules, secret)
        feedback = self.rules.feedback
        return tuple(
            n for n, row in enumerate(self.rows, 1) if rate(secret, row.guess, feedback) != row.rating
        )

    def without(self, numbers: Iterable[int]) -> "Board":
        """The board less these rows, numbered from 1."""
        dropped = set(numbers)
        if not dropped <= set(range(1, len(self.rows) + 1)):
            raise InputError(f"this board has no such row. Give row numbers from 1 to {len(self.rows)}.")
        smaller = copy.copy(self)  # what was checked once need not be again
        vars(smaller)["rows"] = tuple(row for n, row in enumerate(self.rows, 1) if n not in dropped)
        return smaller

    @cached_property
    def _listed(self) -> frozenset[Code]:
        return frozenset(self.candidates or ())
