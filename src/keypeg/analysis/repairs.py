"""What the rows of a repair should have said, and how likely that makes it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from keypeg.analysis.oracle import Oracle
from keypeg.analysis.slips import slip
from keypeg.counting.planner import FEW
from keypeg.game import Board, Rating, Row, Rules, rate


@dataclass(frozen=True, kw_only=True)
class Fix:
    ratings: tuple[Rating, ...]
    """One for each row of the repair."""
    slips: tuple[str, ...]
    count: int


@dataclass(frozen=True, kw_only=True)
class Repair:
    rows: tuple[int, ...]
    count: int
    """The secrets that fit the other rows."""
    fixes: tuple[Fix, ...]
    """Every way to rate these rows so that a secret fits, likeliest first."""


def ranked_repairs(oracle: Oracle, row_sets: list[tuple[int, ...]]) -> tuple[tuple[Repair, ...], int]:
    """The repairs, likeliest first, and the row that is likeliest to be wrong.

    Every secret was equally likely, so a fix weighs its secrets times the readiness of its slips.
    """
    board = oracle.board
    repairs: list[tuple[Fraction, Repair]] = []
    suspicion: dict[int, Fraction] = {}
    for rows in row_sets:
        fixes: list[tuple[Fraction, Fix]] = []
        for ratings, secrets in _ratings_that_fit(oracle, rows):
            written = (board.rows[row - 1].rating for row in rows)
            slips = [slip(*pair, board.rules.feedback) for pair in zip(written, ratings, strict=True)]
            fix = Fix(ratings=ratings, slips=tuple(each.name for each in slips), count=secrets)
            fixes.append((math.prod((each.weight for each in slips), start=Fraction(secrets)), fix))
        fixes.sort(key=lambda entry: (-entry[0], entry[1].ratings))
        weight = sum((weight for weight, _ in fixes), Fraction(0))
        ranked = tuple(fix for _, fix in fixes)
        repairs.append((weight, Repair(rows=rows, count=sum(fix.count for fix in ranked), fixes=ranked)))
        for row in rows:
            suspicion[row] = suspicion.get(row, 0) + weight
    repairs.sort(key=lambda entry: -entry[0])
    return tuple(repair for _, repair in repairs), max(repairs[0][1].rows, key=suspicion.__getitem__)


def _ratings_that_fit(oracle: Oracle, rows: tuple[int, ...]) -> Iterator[tuple[tuple[Rating, ...], int]]:
    guesses = [oracle.board.rows[row - 1].guess for row in rows]

    def share_out(board: Board, given: tuple[Rating, ...]) -> Iterator[tuple[tuple[Rating, ...], int]]:
        """Rate the secrets where they are few; otherwise count them under each rating of the next row."""
        rules, rest = board.rules, guesses[len(given) :]
        if len(secrets := oracle.solutions(board, FEW + 1)) <= FEW:
            yield from Counter(
                (*given, *(rate(secret, guess, rules.feedback) for guess in rest)) for secret in secrets
            ).items()
            return
        for rating in ratings(rules):
            narrower = Board(rules, [*board.rows, Row(rest[0], rating)], candidates=board.candidates)
            if rest[1:]:
                yield from share_out(narrower, (*given, rating))
            elif fitting := oracle.count(narrower):
                yield (*given, rating), fitting

    return share_out(oracle.board.without(rows), ())


def ratings(rules: Rules) -> Iterator[Rating]:
    """Every rating that the key pegs can show."""
    for black in range(rules.pegs + 1 if rules.feedback.tells_places else 1):
        for white in range(rules.pegs - black + 1 if rules.feedback.tells_colors else 1):
            yield Rating(black, white)
