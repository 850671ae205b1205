"""The game's nouns and its scoring rule: immutable, plain Python."""

from keypeg.game.board import Board, Row
from keypeg.game.errors import InputError, KeypegError, LimitReached, quoted
from keypeg.game.rating import Code, Feedback, Rating, rate
from keypeg.game.rules import Rules

__all__ = [
    "Board",
    "Code",
    "Feedback",
    "InputError",
    "KeypegError",
    "LimitReached",
    "Rating",
    "Row",
    "Rules",
    "quoted",
    "rate",
]
