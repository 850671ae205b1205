"""Rows that cannot all be right, and the fewest rows whose removal leaves a solution."""

import math
from collections.abc import Iterator
from itertools import combinations, count

from keypeg.analysis.oracle import Oracle
from keypeg.counting.methods import bitset

_TALLY_SECONDS = 1.0
_SEARCH_SECONDS = 0.3
_FEW_ROWS = 40


def minimal_conflict(oracle: Oracle, rows: frozenset[int]) -> tuple[int, ...]:
    """Among rows that disagree, some that still do but would not without any one of them.

    Where codes are few, small sets are tried first, since they are the easiest to check by eye.
    """
    if len(rows) > _FEW_ROWS:
        rows = _some_conflict(oracle, rows)
    seconds = _SEARCH_SECONDS
    for size in range(len(rows)):
        seconds -= math.comb(len(rows), size) * (bitset.cost(oracle.board) / 2 + 2e-4)
        if seconds < 0:
            break
        for some in combinations(sorted(rows), size):
            if not oracle.agree(some):
                return some
    for row in sorted(rows, reverse=True):
        if not oracle.agree(rows - {row}):
            rows -= {row}
    return tuple(sorted(rows))


def _some_conflict(oracle: Oracle, rows: frozenset[int]) -> frozenset[int]:
    """Add rows that refute the secret in hand until none is left."""
    chosen: frozenset[int] = frozenset()
    while (agreeing := oracle.agreeing_with(chosen)) is not None:
        chosen |= {min(rows - agreeing)}
    return chosen


def smallest_repairs(oracle: Oracle, conflict: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Every smallest set of rows without which a secret fits. The rules alone must allow one."""
    if oracle.board.candidates is None and bitset.cost(oracle.board) < _TALLY_SECONDS:
        return _by_tally(oracle)
    conflicts = [conflict]
    for size in count(1):
        # A repair takes a row from every conflict. One that fails reveals a conflict that it missed.
        repairs = []
        for dropped in _hitting_sets(conflicts, size, frozenset(), frozenset()):
            if oracle.agree(oracle.rows - dropped):
                repairs.append(tuple(sorted(dropped)))
            elif size > 1:
                conflicts.append(minimal_conflict(oracle, oracle.rows - dropped))
        if repairs:
            break
    return sorted(repairs)


def _by_tally(oracle: Oracle) -> list[tuple[int, ...]]:
    """Find the codes that disagree with the fewest rows, and sort them by which rows those are."""
    space = bitset.CodeSpace(oracle.board.rules, oracle.job)
    wrong = list(space.disagreeing(oracle.board.rows))
    nearest = next(codes for size in count(1) if (codes := space.allowed() & space.exactly(wrong, size)))
    groups: dict[tuple[int, ...], int] = {(): nearest}
    for number, codes in enumerate(wrong, 1):
        oracle.job.check()
        parts = [((*rows, number), group & codes) for rows, group in groups.items()]
        parts += [(rows, group & ~codes) for rows, group in groups.items()]
        groups = {rows: group for rows, group in parts if group}
    return sorted(groups)


def _hitting_sets(
    conflicts: list[tuple[int, ...]], size: int, dropped: frozenset[int], spared: frozenset[int]
) -> Iterator[frozenset[int]]:
    """Each set once, for as long as the caller adds a conflict whenever it rejects one short of `size`."""
    missed = [conflict for conflict in conflicts if dropped.isdisjoint(conflict)]
    if not missed:
        known = len(conflicts)
        yield dropped
        missed = conflicts[known:]
    if missed and len(dropped) < size:
        for row in min(missed, key=len):
            if row not in spared:
                yield from _hitting_sets(conflicts, size, dropped | {row}, spared)
                spared |= {row}
