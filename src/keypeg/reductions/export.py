"""Write a board for outside solvers, with exactly one model for each solution."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from keypeg.counting.sparse.system import TRUE, System
from keypeg.game import Board, InputError, LimitReached, quoted
from keypeg.jobs import Job, Limit
from keypeg.reductions.cardinality import add_as_clauses

if TYPE_CHECKING:
    from keypeg.counting.sparse.encoding import Encoding

MAX_EXPORTED_LITERALS = 500_000


def export(board: Board, form: str = "dimacs", limit: Limit | None = None) -> str:
    """The board in the DIMACS CNF or the OPB format. Comments say what the variables mean."""
    from keypeg.counting.clues import Clues
    from keypeg.counting.sparse.encoding import Encoding

    writers = {"dimacs": _dimacs, "opb": _opb}
    if form not in writers:
        raise InputError(f"{quoted(form)} is not a format for solvers. Use dimacs or opb.", "--format")
    job = Job(limit)

    def write() -> str:
        encoding = Encoding(Clues(board, job), job, MAX_EXPORTED_LITERALS)
        return "\n".join([*writers[form](encoding.system, _legend(board, encoding), job), ""])

    try:
        return job.run(write)
    except LimitReached as stop:
        if stop.reason != "size":
            raise
    raise InputError(f"the limit for an export is {MAX_EXPORTED_LITERALS:,} literals. Use a smaller board.")


def _legend(board: Board, encoding: "Encoding") -> Iterator[str]:
    labels = list(map(json.dumps, board.rules.colors))
    yield f"Keypeg export, format 1. One model for each solution. Variable {TRUE} is true."
    for peg, literals in enumerate(encoding.places.tolist(), 1):
        yield from (
            f"literal {literal}: peg {peg} is {label}"
            for label, literal in zip(labels, literals, strict=True)
        )
    for label, literals in zip(labels, encoding.at_least, strict=False):
        for amount, literal in enumerate(literals, 1):
            yield f"literal {literal}: at least {amount} of {label}"


def _dimacs(system: System, legend: Iterable[str], job: Job) -> Iterator[str]:
    for equation in system.equations:
        job.check()
        add_as_clauses(system, equation)
    clauses = [
        clause for clause in map(dict.fromkeys, system.clauses) if not any(-each in clause for each in clause)
    ]
    yield from (f"c {line}" for line in legend)
    yield f"p cnf {system.variables} {len(clauses)}"
    for clause in clauses:
        job.check()
        yield " ".join(map(str, [*clause, 0]))


def _opb(system: System, legend: Iterable[str], job: Job) -> Iterator[str]:
    constraints = [(clause, ">=", 1) for clause in system.clauses]
    constraints += [(literals, "=", count) for literals, count in system.equations]
    lines, unused = [], set(range(1, system.variables + 1))
    for literals, relation, bound in constraints:
        job.check()
        weights: Counter[int] = Counter()
        for literal in literals:  # not x is 1 - x
            weights[abs(literal)] += 1 if literal > 0 else -1
            bound -= literal < 0
        terms = {variable: weight for variable, weight in weights.items() if weight}
        if not terms:
            terms, bound = {TRUE: 1}, bound + 1
        unused.difference_update(terms)
        lines.append(
            " ".join(f"{weight:+} x{variable}" for variable, weight in terms.items())
            + f" {relation} {bound} ;"
        )
    # A solver counts only the variables that it has seen.
    lines += [f"+1 x{variable} >= 0 ;" for variable in sorted(unused)]
    yield f"* #variable= {system.variables} #constraint= {len(lines)}"
    yield from (f"* {line}" for line in legend)
    yield from lines
