"""Decide whether a bare number before each guess is its turn. Only rows that count up or down say so."""

from collections.abc import Sequence
from itertools import pairwise

from keypeg.game import InputError
from keypeg.notation.lines import Entry


def settle_turns(entries: Sequence[Entry], pegs: int | None) -> None:
    """Leave each entry only the readings that agree with the board on this."""
    is_numbered = _is_numbered([entry for entry in entries if entry.is_rated], pegs)
    for entry in entries:
        with_turn = [row for row in entry.readings if row.turn is not None]
        without = [row for row in entry.readings if row.turn is None]
        entry.readings = with_turn if is_numbered and with_turn else without


def _is_numbered(rated: Sequence[Entry], pegs: int | None) -> bool:
    turns = [turn for entry in rated if (turn := _turn(entry)) is not None]
    steps = {after - before for before, after in pairwise(turns)}
    if not turns or len(turns) < len(rated) or not (min(steps, default=1) > 0 or steps == {-1}):
        return False
    sizes = [_size_without_turn(entry, pegs) for entry in rated]
    if not all(sizes):
        # With the length given, a guess one peg too long must not pass for a numbered one.
        return not pegs or turns[0] <= 1 or len(turns) > 1 or not _size_without_turn(rated[0], None)
    if not pegs and turns[0] == 1 and steps == {1}:
        raise InputError(
            f"the first numbers count 1, 2, ..., so they may be turns (--pegs {sizes[0] - 1}) "
            f"or the first peg of each guess (--pegs {sizes[0]}). Choose with --pegs.",
            rated[0].line.place,
        )
    return False


def _turn(entry: Entry) -> int | None:
    return next((row.turn for row in entry.readings if row.turn is not None), None)


def _size_without_turn(entry: Entry, pegs: int | None) -> int:
    """The guess's length if the line has no turn number; 0 if it cannot be read so."""
    sizes = (len(row.pegs) for row in entry.readings if row.turn is None and row.is_rated)
    return next((size for size in sizes if (size == pegs if pegs else size > 1)), 0)
