"""Find the clues that cannot all be right, and the fewest clues whose removal leaves a solution."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, count

from keypeg.analysis.oracle import Oracle
from keypeg.counting import CodeSpace

_TALLY_SECONDS = 1.0
_SEARCH_SECONDS = 0.3
_FEW_CLUES = 40


def minimal_conflict(oracle: Oracle, clues: frozenset[int]) -> tuple[int, ...]:
    """Given clues that no secret fits, return a subset that none fits and that has no clue to spare.

    Where codes are few, small sets are tried first, since they are the easiest to check by eye.
    """
    if len(clues) > _FEW_CLUES:
        clues = _some_conflict(oracle, clues)
    unlisted = replace(oracle.board, candidates=None, allowed_guesses=None)
    seconds, seconds_each = _SEARCH_SECONDS, CodeSpace.seconds(unlisted) / 2
    for size in range(len(clues)):
        seconds -= math.comb(len(clues), size) * (seconds_each + 2e-4)
        if seconds < 0:
            break
        for some in combinations(sorted(clues), size):
            if not oracle.agree(some):
                return some
    order = sorted(clues, reverse=True)
    for place, clue in enumerate(order):
        oracle.look_ahead(clues, order[place:])
        if not oracle.agree(clues - {clue}):
            clues -= {clue}
    return tuple(sorted(clues))


def _some_conflict(oracle: Oracle, clues: frozenset[int]) -> frozenset[int]:
    """Return a small conflict: solve the chosen clues, add a clue that the solution breaks, and repeat."""
    chosen: frozenset[int] = frozenset()
    while (agreeing := oracle.agreeing_with(chosen)) is not None:
        chosen |= {min(clues - agreeing)}
    return chosen


def smallest_repairs(oracle: Oracle, conflict: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Return every smallest set of clues without which a secret fits. The rules alone must allow one."""
    if CodeSpace.seconds(oracle.board) < _TALLY_SECONDS:
        return _by_tally(oracle)
    conflicts = [conflict]
    for size in count(1):
        # A repair takes a clue from every conflict. One that fails reveals a conflict that it missed.
        repairs = []
        for dropped in _hitting_sets(conflicts, size, frozenset(), frozenset()):
            if oracle.agree(oracle.clues - dropped):
                repairs.append(tuple(sorted(dropped)))
            elif size > 1:
                conflicts.append(minimal_conflict(oracle, oracle.clues - dropped))
        if repairs:
            break
    return sorted(repairs)


def _by_tally(oracle: Oracle) -> list[tuple[int, ...]]:
    """Find the codes that disagree with the fewest clues, and return each set of clues that one breaks."""
    space = CodeSpace(oracle.without(oracle.clues), oracle.job)
    allowed, board = space.allowed(), oracle.board
    doubted = board.conditions[: len(oracle.clues - oracle.rows)]
    wrong = [*space.disagreeing(board.rows), *(allowed & ~space.meeting(each) for each in doubted)]
    nearest = next(codes for size in count(1) if (codes := allowed & space.exactly(wrong, size)))
    groups: dict[tuple[int, ...], int] = {(): nearest}
    for clue, codes in enumerate(wrong, 1):
        oracle.job.check()
        parts = [((*clues, clue), group & codes) for clues, group in groups.items()]
        parts += [(clues, group & ~codes) for clues, group in groups.items()]
        groups = {clues: group for clues, group in parts if group}
    return sorted(groups)


def _hitting_sets(
    conflicts: list[tuple[int, ...]], size: int, dropped: frozenset[int], spared: frozenset[int]
) -> Iterator[frozenset[int]]:
    """Yield, once each, the sets of at most `size` clues that take a clue from every conflict.

    A caller that rejects a set of fewer clues must append a conflict that the set misses.
    """
    missed = [conflict for conflict in conflicts if dropped.isdisjoint(conflict)]
    if not missed:
        known = len(conflicts)
        yield dropped
        missed = conflicts[known:]
    if missed and len(dropped) < size:
        for clue in min(missed, key=len):
            if clue not in spared:
                yield from _hitting_sets(conflicts, size, dropped | {clue}, spared)
                spared |= {clue}
