"""Keypeg: exact analysis of Mastermind, Bulls and Cows and lock riddles.

The names listed here are the public API. Every module below is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from keypeg.api import load, parse
from keypeg.counting import Count, Estimate, Odds, Uniqueness, count, odds, sample, solve, unique
from keypeg.game import Board, Code, Feedback, InputError, KeypegError, LimitReached, Rating, Row, Rules, rate
from keypeg.jobs import Limit

if TYPE_CHECKING:
    from keypeg.analysis import Diagnosis, Explanation, Fact, Fix, Repair, RuleChange, Step, check, explain
    from keypeg.reductions import (
        Formula,
        Isolation,
        Reduction,
        add_colors,
        add_pegs,
        export,
        isolate,
        matching_formula,
        parse_formula,
        reduce,
    )
else:

    def __getattr__(name: str) -> object:
        """Counting is the common case, so the layers above it load on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'keypeg' has no attribute {name!r}")
        layers = (import_module(f"keypeg.{layer}") for layer in ("analysis", "reductions"))
        return next(getattr(layer, name) for layer in layers if name in layer.__all__)

    def __dir__() -> list[str]:
        return __all__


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
    "Formula",
    "InputError",
    "Isolation",
    "KeypegError",
    "Limit",
    "LimitReached",
    "Odds",
    "Rating",
    "Reduction",
    "Repair",
    "Row",
    "RuleChange",
    "Rules",
    "Step",
    "Uniqueness",
    "add_colors",
    "add_pegs",
    "check",
    "count",
    "explain",
    "export",
    "isolate",
    "load",
    "matching_formula",
    "odds",
    "parse",
    "parse_formula",
    "rate",
    "reduce",
    "sample",
    "solve",
    "unique",
]
