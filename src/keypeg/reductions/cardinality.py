"""Write "exactly k of these literals" as clauses, with every new variable determined by the old ones."""

from collections import deque
from itertools import combinations, product

from keypeg.counting.sparse.system import FALSE, TRUE, Exactly, System

_MOST_PAIRWISE = 8
_MOST_UNARY = 16  # a unary counter propagates better, but grows with the count


def add_as_clauses(system: System, equation: Exactly) -> None:
    literals, count = equation
    if 2 * count > len(literals):
        literals, count = tuple(-literal for literal in literals), len(literals) - count
    if count < 0:
        system.clauses.append((FALSE,))
    elif count == 0:
        system.clauses += [(-literal,) for literal in literals]
    elif count == 1 and len(literals) <= _MOST_PAIRWISE:
        system.clauses += [literals, *((-one, -other) for one, other in combinations(literals, 2))]
    elif count <= _MOST_UNARY:
        _count_in_unary(system, literals, count)
    else:
        _count_in_binary(system, literals, count)


def _count_in_unary(system: System, literals: tuple[int, ...], count: int) -> None:
    at_least = [TRUE] + [FALSE] * (count + 1)
    for seen, literal in enumerate(literals, 1):
        for amount in range(min(seen, count + 1), 0, -1):
            already, one_short, now = at_least[amount], at_least[amount - 1], system.new()
            system.clauses += [
                (-already, now),
                (-one_short, -literal, now),
                (-now, already, literal),
                (-now, one_short),
            ]
            at_least[amount] = now
    system.clauses += [(at_least[count],), (-at_least[count + 1],)]


def _count_in_binary(system: System, literals: tuple[int, ...], count: int) -> None:
    """Adders turn the bits of one weight into a single bit of that weight, and carries of twice it."""
    column = deque(literals)
    while column:
        carries: deque[int] = deque()
        while len(column) > 1:
            inputs = [column.popleft() for _ in range(min(3, len(column)))]
            column.append(system.new())
            carries.append(system.new())
            for signs in product((1, -1), repeat=len(inputs)):
                unless = tuple(-sign * literal for sign, literal in zip(signs, inputs, strict=True))
                carry, odd = divmod(signs.count(1), 2)
                system.clauses.append((*unless, column[-1] if odd else -column[-1]))
                system.clauses.append((*unless, carries[-1] if carry else -carries[-1]))
        count, odd = divmod(count, 2)
        system.clauses.append((column[0] if odd else -column[0],))
        column = carries
