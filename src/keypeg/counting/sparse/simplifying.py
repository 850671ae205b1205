"""Shrink a system without changing its number of models.

Equations that force literals, or tie two together, are substituted everywhere. Then variables that a few
short constraints determine are eliminated. A board made from a formula comes out as about that formula again.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from keypeg.counting.sparse.eliminating import WIDEST, Definition, eliminate
from keypeg.counting.sparse.system import FALSE, TRUE, Clause, Exactly, System
from keypeg.jobs import Job


class Simplified:
    """Each model of `clauses` and `equations`, over `variables`, extends to one model of the system."""

    def __init__(self, system: System, job: Job) -> None:
        self._same_as = list(range(system.variables + 1))
        self.clauses: list[Clause] = []
        self.equations: list[Exactly] = []
        self._definitions: list[Definition] = []
        self.variables: list[int] = []
        try:
            constraints = self._substitute([*system.clauses, *system.equations], job)
        except _Contradiction:
            self.clauses = [()]
            return
        for constraint in constraints:
            if not isinstance(constraint, Exactly):
                self.clauses.append(constraint)
            elif len(constraint.literals) <= WIDEST:
                self.clauses += _as_clauses(constraint)
            else:
                self.equations.append(constraint)
        in_equations = {abs(literal) for equation in self.equations for literal in equation.literals}
        self.clauses, self._definitions = eliminate(self.clauses, in_equations, job)
        defined = {definition.variable for definition in self._definitions}
        self.variables = [v for v, same in enumerate(self._same_as) if v == same > TRUE and v not in defined]

    def extend(self, true: Iterable[int]) -> list[bool]:
        """Every variable's value, by number, in the model where these of `variables` are true."""
        values = [False] * len(self._same_as)
        for variable in TRUE, *true:
            values[variable] = True
        for definition in reversed(self._definitions):
            values[definition.variable] = definition.value(values)
        return [values[abs(same)] == (same > 0) for same in map(self._find, range(len(values)))]

    def _find(self, literal: int) -> int:
        """The literal that this one is known to equal."""
        same = literal
        while self._same_as[abs(same)] != abs(same):
            same = self._same_as[abs(same)] * (1 if same > 0 else -1)
        self._same_as[abs(literal)] = same if literal > 0 else -same
        return same

    def _substitute(self, constraints: list[Clause | Exactly], job: Job) -> list[Clause | Exactly]:
        """Rewrite in rounds, so that a long equation is rewritten once for many substitutions."""
        alive = dict(enumerate(constraints))
        users: dict[int, set[int]] = defaultdict(set)
        stale = set(alive)
        while stale:
            waiting, stale = sorted(stale & alive.keys()), set()
            for index in waiting:
                job.report("Simplifying the rows")
                rewritten, ties = self._rewrite(alive.pop(index))
                if rewritten is not None:
                    alive[index] = rewritten
                    for literal in rewritten.literals if isinstance(rewritten, Exactly) else rewritten:
                        users[abs(literal)].add(index)
                for one, other in ties:
                    kept, dropped = sorted((self._find(one), self._find(other)), key=abs)
                    if kept == -dropped:
                        raise _Contradiction
                    if kept != dropped:
                        self._same_as[abs(dropped)] = kept if dropped > 0 else -kept
                        stale |= users.pop(abs(dropped), set())
        return list(dict.fromkeys(alive.values()))

    def _rewrite(self, constraint: Clause | Exactly) -> tuple[Clause | Exactly | None, list[tuple[int, int]]]:
        """What is left of a constraint, and the pairs of literals that it makes equal."""
        if not isinstance(constraint, Exactly):
            literals = set(map(self._find, constraint)) - {FALSE}
            if TRUE in literals or any(-literal in literals for literal in literals):
                return None, []
            return (
                (tuple(sorted(literals)), [])
                if len(literals) > 1
                else (None, [(max(literals, default=FALSE), TRUE)])
            )
        weights = Counter(map(self._find, constraint.literals))
        count = constraint.wanted - weights.pop(TRUE, 0)
        weights.pop(FALSE, 0)
        both = Counter({literal: min(weight, weights[-literal]) for literal, weight in weights.items()})
        weights, count = weights - both, count - both.total() // 2
        divisor = math.gcd(*weights.values()) or 1
        if not 0 <= count <= weights.total() or count % divisor:
            raise _Contradiction
        spare = weights.total() - count
        ties = [(literal, FALSE) for literal, weight in weights.items() if weight > count]
        ties += [(literal, TRUE) for literal, weight in weights.items() if weight > spare]
        if not ties and len(weights) == 2:
            ties = [(min(weights), -max(weights))]
        literals_left = tuple(
            sorted(Counter({k: weight // divisor for k, weight in weights.items()}).elements())
        )
        return Exactly(literals_left, count // divisor) if weights else None, ties


class _Contradiction(Exception):
    """The system has no model."""


def _as_clauses(equation: Exactly) -> set[Clause]:
    """No `count` + 1 of the literals are all true, and too many are not all false."""
    literals, count = equation
    not_all = combinations([-literal for literal in literals], count + 1)
    not_none = combinations(literals, len(literals) - count + 1)
    return {tuple(sorted(set(clause))) for clause in (*not_all, *not_none)}
