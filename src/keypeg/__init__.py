"""Keypeg: exact analysis of Mastermind, Bulls and Cows and lock riddles.

The names listed here are the public API. Every module below is private.
"""

from keypeg.analysis import Diagnosis, Explanation, Fact, Fix, Repair, RuleChange, Step, check, explain
from keypeg.api import load, parse
from keypeg.counting import Count, Estimate, Odds, Uniqueness, count, odds, sample, solve, unique
from keypeg.game import Board, Code, Feedback, InputError, KeypegError, LimitReached, Rating, Row, Rules, rate
from keypeg.jobs import Limit

__version__ = "0.1.0"

__all__ = [
    "Board",
    "Code",
    "Count",
    "Diagnosis",
    "Estimate",
    "Explanation",
    "Fact",
    "Feedback",
    "Fix",
    "InputError",
    "KeypegError",
    "Limit",
    "LimitReached",
    "Odds",
    "Rating",
    "Repair",
    "Row",
    "RuleChange",
    "Rules",
    "Step",
    "Uniqueness",
    "check",
    "count",
    "explain",
    "load",
    "odds",
    "parse",
    "rate",
    "sample",
    "solve",
    "unique",
]
