"""Eliminate variables that a few short clauses determine.

The clauses around such a variable are read as one truth table. Without the variable the table has as many
true rows as before, so the number of models stays the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache, lru_cache
from typing import NamedTuple

from keypeg.counting.sparse.system import Clause
from keypeg.jobs import Job

WIDEST = 6
_MOST_CLAUSES = 64  # a variable in more of them has too many neighbours


class Definition(NamedTuple):
    variable: int
    inputs: tuple[int, ...]
    table: int

    def value(self, values: list[bool]) -> bool:
        return bool(self.table >> sum(values[each] << place for place, each in enumerate(self.inputs)) & 1)


def eliminate(clauses: Iterable[Clause], kept: Set[int], job: Job) -> tuple[list[Clause], list[Definition]]:
    """The clauses that remain, and each eliminated variable in terms of those that outlasted it."""
    around: dict[int, set[Clause]] = defaultdict(set)
    for clause in clauses:
        for literal in clause:
            around[abs(literal)].add(clause)
    definitions = []
    waiting = set(around)
    while waiting:
        candidates, waiting = sorted(waiting - kept, key=lambda each: (len(around[each]), each)), set()
        for variable in candidates:
            job.check()
            if not 0 < len(around[variable]) <= _MOST_CLAUSES:
                continue
            scope = {abs(literal) for clause in around[variable] for literal in clause}
            if len(scope) > WIDEST:
                continue
            inputs = tuple(sorted(scope - {variable}))
            within = scope | {-each for each in scope}
            local = {clause for each in scope for clause in around[each] if within.issuperset(clause)}
            if_true, if_false = divmod(_table(local, (*inputs, variable)), 1 << (1 << len(inputs)))
            if if_true & if_false:
                continue
            if not if_true | if_false:
                return [()], []
            definitions.append(Definition(variable, inputs, if_true))
            for clause in local:
                for literal in clause:
                    around[abs(literal)].discard(clause)
            for signs in _cover(if_true | if_false, len(inputs)):
                clause = tuple(sorted(sign * inputs[place] for place, sign in signs))
                for literal in clause:
                    around[abs(literal)].add(clause)
            waiting.update(inputs)
    return sorted(set[Clause]().union(*around.values())), definitions


@cache
def _columns(width: int) -> list[int]:
    """For each variable, the rows of a truth table in which it is true."""
    return [sum(1 << row for row in range(1 << width) if row >> place & 1) for place in range(width)]


def _table(clauses: Iterable[Clause], variables: tuple[int, ...]) -> int:
    rows = dict(zip(variables, _columns(len(variables)), strict=True))
    table = (1 << (1 << len(variables))) - 1
    for clause in clauses:
        satisfied = 0
        for literal in clause:
            satisfied |= rows[literal] if literal > 0 else ~rows[-literal]
        table &= satisfied
    return table


@lru_cache(1 << 14)
def _cover(table: int, width: int) -> list[list[tuple[int, int]]]:
    """Short clauses, as pairs of place and sign, that rule out exactly the false rows of a table."""
    every_row, columns = (1 << (1 << width)) - 1, _columns(width)

    def ruled_out(clause: list[tuple[int, int]]) -> int:
        rows = every_row
        for place, sign in clause:
            rows &= ~columns[place] if sign > 0 else columns[place]
        return rows

    clauses, left = [], every_row & ~table
    while left:
        row = left.bit_length() - 1
        clause = [(place, -1 if row >> place & 1 else 1) for place in range(width)]
        for literal in list(clause):
            if not ruled_out(shorter := [other for other in clause if other != literal]) & table:
                clause = shorter
        clauses.append(clause)
        left &= ~ruled_out(clause)
    return clauses
