"""Keypeg: exact analysis of Mastermind, Bulls and Cows and lock riddles.

The names listed here are the public API. Every module below is private.
"""

from keypeg.api import load, parse
from keypeg.counting import Count, Estimate, Odds, Uniqueness, count, odds, sample, solve, unique
from keypeg.game import Board, Code, Feedback, InputError, KeypegError, LimitReached, Rating, Row, Rules, rate
from keypeg.jobs import Limit

__version__ = "0.1.0"

__all__ = [
    "Board",
    "Code",
    "Count",
    "Estimate",
    "Feedback",
    "InputError",
    "KeypegError",
    "Limit",
    "LimitReached",
    "Odds",
    "Rating",
    "Row",
    "Rules",
    "Uniqueness",
    "count",
    "load",
    "odds",
    "parse",
    "rate",
    "sample",
    "solve",
    "unique",
]
