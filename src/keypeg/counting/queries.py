"""The queries about a board's solutions: the public ones, then those for use inside a larger job."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from keypeg.counting.approximate.bounds import Evidence
from keypeg.counting.cases import is_linear
from keypeg.counting.listing import numbered, stream
from keypeg.counting.methods.method import Need
from keypeg.counting.planner import FEW, Plan
from keypeg.counting.results import Count, Odds, Uniqueness
from keypeg.counting.solutions import no_odds
from keypeg.counting.wrong_rows import count_with_wrong_rows, count_with_wrong_rows_on, stream_with_wrong_rows
from keypeg.game import Board, Code, InputError, LimitReached, key_pegs, quoted
from keypeg.game.errors import Interrupted, StopReason
from keypeg.jobs import Job, Limit

if TYPE_CHECKING:
    from keypeg.counting.sparse.encoding import Encoding

MAX_ODDS_CELLS = 5_000_000
MAX_SAMPLE_CELLS = 50_000_000
_ESTIMATE_SECONDS = 20.0
_GOOD_ENOUGH = 1.2  # the ratio of an interval's ends, while the time may still bring an exact count


def count(
    board: Board,
    limit: Limit | None = None,
    *,
    wrong_rows: int = 0,
    method: str | None = None,
    seed: int | None = None,
    scheduler: str | None = None,
) -> Count:
    """Count the secrets that fit, or that disagree with exactly `wrong_rows` rows.

    At a limit the result holds proven bounds and, where it can, an estimate drawn with `seed`.
    `scheduler` is the address of a Dask cluster to work on, or `local` to start one.
    """
    plan = _plan(board, limit, Need.TOTAL, method, wrong_rows)
    evidence = Evidence(board, seed, wrong_rows)
    row_by_row = wrong_rows and not plan.tallies_wrong_rows

    def estimate_if_unlikely() -> None:
        left = plan.job.seconds_left
        if plan.fixed is None and plan.cost >= left / 2 and not plan.seems_listable:
            # An exact answer is in doubt, so the estimate gets more than the moment after the stop.
            hopeless, likely = plan.cost == math.inf, plan.cost < 3 * left
            seconds = min(_ESTIMATE_SECONDS, left if hopeless else left / 8 if likely else left / 2)
            evidence.refine(plan.job.within(seconds), plan.problem.model, _GOOD_ENOUGH if likely else 1)
            if hopeless and evidence.too_many_to_list:
                raise LimitReached("size")

    def attempt() -> Count:
        estimate_if_unlikely()
        return plan.summary(plan.solve())

    def attempt_on_cluster() -> Count:
        from keypeg.jobs.executor import executor

        with executor(plan.job, scheduler) as pool:
            if row_by_row:
                return count_with_wrong_rows_on(pool, board, wrong_rows, method)
            estimate_if_unlikely()
            return plan.count_on(pool)

    try:
        if scheduler is not None:
            return plan.job.run(attempt_on_cluster)
        if row_by_row:
            return count_with_wrong_rows(board, wrong_rows, plan.job, method)
        return plan.run(attempt)
    except LimitReached as stop:
        reason = stop.reason
    except KeyboardInterrupt:
        reason = "interrupt"
    partial = evidence.conclude(reason, plan.problem, plan.method)
    if reason == "interrupt":
        raise Interrupted(partial)
    if partial.lower == partial.upper and board.rules.feedback.ordered:
        return Count(lower=partial.lower, upper=partial.upper, method="bounds")
    return partial


def solve(
    board: Board,
    limit: Limit | None = None,
    *,
    other_than: Iterable[Code] = (),
    wrong_rows: int = 0,
    method: str | None = None,
) -> Iterator[Code]:
    """Yield each solution once, as it is found, leaving out those in `other_than`.

    The codes in `other_than` must be solutions. The iterator raises LimitReached at a limit.
    """
    known = {_checked_solution(board, code, wrong_rows) for code in other_than}
    plan = _plan(board, limit, Need.NUMBERS, method, wrong_rows)
    directly = plan.tallies_wrong_rows or not wrong_rows
    codes = stream(plan) if directly else stream_with_wrong_rows(board, wrong_rows, plan.job, method)
    return (code for code in codes if code not in known)


def unique(board: Board, limit: Limit | None = None, *, method: str | None = None) -> Uniqueness:
    """Say whether no secret fits, exactly one, or more."""
    found: list[Code] = []
    try:
        for code in islice(solve(board, limit, method=method), 2):
            found.append(code)
    except LimitReached as stop:
        return Uniqueness(verdict="unknown", solutions=tuple(found), stopped_by=stop.reason)
    return Uniqueness(verdict="many" if found[1:] else "unique" if found else "none", solutions=tuple(found))


def sample(
    board: Board,
    n: int = 1,
    limit: Limit | None = None,
    *,
    method: str | None = None,
    seed: int | None = None,
) -> list[Code]:
    """Draw `n` uniform, independent solutions, or none if none fits. Raises LimitReached at a limit."""
    most = MAX_SAMPLE_CELLS // board.rules.pegs
    if not 0 <= n <= most:
        raise InputError(f"{n} is not a number of samples for this board. Ask for 0 to {most:,}.", "-n")
    plan, rng = Plan(board, Job(limit), Need.NUMBERS, method), Random(seed)

    def draw() -> list[Code]:
        if plan.fixed is None:
            from keypeg.counting import rejection

            if rejection.cost(plan.problem.model, n) < plan.cost / 4:
                with suppress(LimitReached):  # a deadline is met again at the next check
                    if (drawn := rejection.sample(plan.problem.model, n, rng, plan.job)) is not None:
                        return drawn
        total, code = numbered(plan)
        plan.job.reserve(8 * n if total else 0)
        codes = []
        for number in range(n if total else 0):
            plan.job.report("Drawing codes", number / n)
            codes.append(code(rng.randrange(total)))
        return codes

    return plan.job.run(draw) if n > FEW else plan.run(draw)


def odds(board: Board, limit: Limit | None = None, *, method: str | None = None) -> Odds:
    """Count the solutions that put each colour at each peg. Raises LimitReached at a limit."""
    rules = board.rules
    if rules.pegs * len(rules.colors) > MAX_ODDS_CELLS:
        raise InputError(f"the limit for odds is {MAX_ODDS_CELLS:,} pegs times colours. Use sample instead.")
    plan = Plan(board, Job(limit), Need.ODDS, method)

    def trace() -> Odds:
        solutions = plan.solve()
        pegs = solutions.odds(plan.job) if solutions.total else no_odds(rules)
        return Odds(
            count=plan.summary(solutions),
            positions=tuple(dict(zip(rules.colors, peg, strict=True)) for peg in pegs),
        )

    return plan.run(trace)


def _checked_solution(board: Board, code: Code, wrong_rows: int) -> Code:
    """Return the code as `solve` would yield it, or refuse it if it is no solution."""
    wrong, rules = board.wrong_rows(code), board.rules
    orders = [code]
    if not rules.feedback.ordered:
        code = tuple(sorted(code))
        orders += [other for other in board.candidates or () if tuple(sorted(other)) == code]
    if len(wrong) != wrong_rows:
        problem = (
            f"it disagrees with row {wrong[0]}" if wrong and not wrong_rows else f"{len(wrong)} rows disagree"
        )
    elif not any(map(board.without(wrong).fits, orders)):
        false = board.wrong_conditions(code)
        problem = f"it breaks condition {false[0]}" if false else "the rules do not allow it"
    else:
        return code
    shown = quoted(rules.spell(orders[0]))
    raise InputError(f"{shown} is not a solution: {problem}. Give only known solutions.", "--other-than")


def _plan(board: Board, limit: Limit | None, need: Need, method: str | None, wrong_rows: int) -> Plan:
    if wrong_rows < 0:
        raise InputError(f"{wrong_rows} is not a number of rows. Give 0 or more.", "--wrong-rows")
    return Plan(board, Job(limit), need, method, wrong_rows)


def exact_count(board: Board, job: Job, most_seconds: float = math.inf) -> int:
    """Return the count as part of a larger job.

    Raises LimitReached, for size, if the planner expects it to take more than `most_seconds`.
    """
    return _quick_plan(board, job, Need.TOTAL, most_seconds).count().exact


def _quick_plan(board: Board, job: Job, need: Need, most_seconds: float) -> Plan:
    plan = Plan(board, job, need)
    if most_seconds < math.inf and plan.fixed is None and plan.run(lambda: plan.cost) > most_seconds:
        raise LimitReached("size")
    return plan


def each_solution(board: Board, job: Job, most: float = math.inf) -> Iterator[Code]:
    """Yield each solution once, as part of a larger job.

    Raises LimitReached, for size, at once if a count shows that there are more than `most`.
    """
    plan = Plan(board, job, Need.NUMBERS)
    if most < math.inf and (plan.fixed or not plan.seems_listable) and plan.count().exact > most:
        raise LimitReached("size")
    return stream(plan)


def searched_solutions(board: Board, job: Job) -> Iterator[Code]:
    """Yield each solution once by a search where there is one, without waiting for any table."""
    plan = Plan(board, job, Need.NUMBERS)
    return stream(Plan(board, job, Need.NUMBERS, plan.searcher.name) if plan.searcher else plan)


def numbered_solutions(
    board: Board, job: Job, most_seconds: float = math.inf
) -> tuple[int, Callable[[int], Code]]:
    """Return the number of solutions, and a function that gives each by its number from 0.

    Raises LimitReached, for size, if the planner expects it to take more than `most_seconds`.
    """
    return numbered(_quick_plan(board, job, Need.NUMBERS, most_seconds))


def seconds_to_number(board: Board, job: Job) -> float:
    """Return roughly how long `numbered_solutions` takes, or 0 where there is nothing to plan."""
    plan = Plan(board, job, Need.NUMBERS)
    return 0.0 if plan.fixed else plan.cost


def peg_odds(board: Board, job: Job) -> list[list[int]]:
    """Return, for each peg and colour, the number of ordered solutions with that colour there."""
    plan = Plan(board, job, Need.ODDS)
    return plan.run(lambda: plan.solve().odds(job))


def bounds(board: Board, reason: StopReason, seed: int | None = None) -> Count:
    """Return what a moment's work can prove and estimate, after a query has stopped for this reason."""
    return Evidence(board, seed).conclude(reason)


def encode(board: Board, job: Job, most_literals: float) -> "Encoding":
    """Return the board as Boolean constraints with one model for each solution, or refuse it."""
    from keypeg.counting.clues import Clues
    from keypeg.counting.sparse.encoding import Encoding

    if board.rules.feedback.implies is None:
        key_pegs(board.rules, "a formula for a board")
    if not is_linear(replace(board, candidates=None)):
        raise InputError("a condition here is too large or too unusual for a formula. Use count or solve.")
    return Encoding(Clues(board, job), job, most_literals)
