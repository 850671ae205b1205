"""What a user says about a board, on the command line or in the file, and which of the two wins."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from keypeg.game import Feedback, InputError, Rules, quoted


@dataclass(frozen=True)
class Flags:
    """None leaves a rule to the file, and then to inference. A `colors` string is the text of --colors."""

    pegs: int | None = None
    colors: str | int | Sequence[str] | None = None
    feedback: str | None = None
    repeats: bool | None = None
    guess_repeats: bool | None = None
    game: str | None = None
    ratings: str | None = None
    marks: str | None = None


GAMES: Mapping[str, Flags] = MappingProxyType(
    {
        "classic": Flags(pegs=4, colors="RBGYOV", repeats=True),
        "super": Flags(pegs=5, colors=8, repeats=True),
        "bulls-and-cows": Flags(pegs=4, colors="0-9", repeats=False),
        "lock": Flags(pegs=3, colors="0-9", repeats=True),
    }
)

EXACT, MISPLACED, TOTAL = "exact", "misplaced", "total"
_NUMBER_NAMES = {"black": EXACT, "white": MISPLACED, EXACT: EXACT, MISPLACED: MISPLACED, TOTAL: TOTAL}


def overlay(flags: Flags, file: Flags) -> Flags:
    """The flags, completed from the file. On each side a named game fills only the gaps."""
    flags, file = _with_game(flags), _with_game(file)
    if flags.repeats is not None and file.guess_repeats == file.repeats:
        # The file's guesses follow its secret, so they follow the flag too.
        file = replace(file, guess_repeats=None)
    stated = _completed(flags, file)
    _check(stated)
    return stated


def _completed(first: Flags, second: Flags) -> Flags:
    return replace(second, **{name: value for name, value in vars(first).items() if value is not None})


def _with_game(flags: Flags) -> Flags:
    if flags.game is None:
        return flags
    if flags.game not in GAMES:
        raise InputError(f"{quoted(flags.game)} is not a known game. Use {', '.join(GAMES)}.", "--game")
    return _completed(flags, GAMES[flags.game])


def _check(stated: Flags) -> None:
    feedback = Feedback.STANDARD if stated.feedback is None else stated.feedback
    Rules(1 if stated.pegs is None else stated.pegs, 1, feedback=feedback)
    rating_order(stated)
    mark_pair(stated)


def rating_order(flags: Flags) -> tuple[str, ...]:
    """What --ratings calls the two numbers; empty without it."""
    if flags.ratings is None:
        return ()
    order = tuple(_NUMBER_NAMES.get(word, "") for word in re.split(r"[\s,/]+", flags.ratings.strip().lower()))
    if len(order) != 2 or "" in order or order[0] == order[1]:
        raise InputError(
            f"'{quoted(flags.ratings)}' does not name two numbers. "
            "Give two of exact, misplaced and total, such as exact,misplaced.",
            "--ratings",
        )
    return order


def mark_pair(flags: Flags) -> tuple[str, ...]:
    """The exact mark and the misplaced mark that --marks names; empty without it."""
    if flags.marks is None:
        return ()
    pair = tuple(_visible(flags.marks))
    if len(pair) != 2 or pair[0] == pair[1] or any(map(str.isdigit, pair)):
        raise InputError(
            f"'{quoted(flags.marks)}' is not two marks. "
            "Give the letter or sign for exact, then the one for misplaced, such as XO.",
            "--marks",
        )
    return pair


def _visible(marks: str) -> Iterable[str]:
    return (mark for mark in marks if mark not in " ,\ufe0e\ufe0f")
