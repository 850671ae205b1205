"""Count, list and sample the secrets that fit a board."""

from keypeg.counting.questions import count, odds, sample, solve, unique
from keypeg.counting.results import Count, Estimate, Odds, Uniqueness

__all__ = ["Count", "Estimate", "Odds", "Uniqueness", "count", "odds", "sample", "solve", "unique"]
