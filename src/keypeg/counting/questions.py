"""The questions that can be asked about a board's solutions."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from keypeg.counting.bounds import Evidence
from keypeg.counting.census import Census, no_odds
from keypeg.counting.listing import numbered, stream
from keypeg.counting.planner import Need, Plan
from keypeg.counting.results import Count, CountInterrupted, Odds, Uniqueness
from keypeg.game import Board, Code, InputError, LimitReached
from keypeg.game.rules import check_code
from keypeg.jobs import Job, Limit

MAX_ODDS_CELLS = 5_000_000
MAX_SAMPLE_CELLS = 50_000_000
_ESTIMATE_SECONDS = 20.0


def count(
    board: Board, limit: Limit | None = None, *, method: str | None = None, seed: int | None = None
) -> Count:
    """How many secrets fit. At a limit the result holds proven bounds, and an estimate drawn with `seed`."""
    plan = Plan(board, Job(limit), Need.TOTAL, method)
    evidence = Evidence(board, seed)

    def attempt() -> Count:
        left = plan.job.seconds_left
        if plan.fixed is None and plan.cost >= 3 * left and not plan.seems_listable:
            # An exact answer is unlikely, so the estimate gets more than the moment after the stop.
            hopeless = plan.cost == math.inf
            evidence.sample(plan.job.within(min(_ESTIMATE_SECONDS, left if hopeless else left / 3)))
            if hopeless and evidence.too_many_to_list:
                raise LimitReached("size")
        return _exact(plan, plan.census())

    try:
        return plan.run(attempt)
    except LimitReached as stop:
        reason = stop.reason
    except KeyboardInterrupt:
        reason = "interrupt"
    partial = evidence.conclude(reason, len(plan.found), plan.method)
    if reason == "interrupt":
        raise CountInterrupted(partial)
    return partial


def solve(
    board: Board, limit: Limit | None = None, *, other_than: Iterable[Code] = (), method: str | None = None
) -> Iterator[Code]:
    """Every solution once, as it is found. The iterator raises LimitReached at a limit."""
    known = set()
    for code in other_than:
        check_code(board.rules, code)
        known.add(code if board.rules.feedback.tells_places else tuple(sorted(code)))
    return (code for code in stream(Plan(board, Job(limit), Need.NUMBERS, method)) if code not in known)


def unique(board: Board, limit: Limit | None = None, *, method: str | None = None) -> Uniqueness:
    """Whether no secret fits, exactly one, or more."""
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
    """`n` uniform, independent solutions, or none if none fits. Raises LimitReached at a limit."""
    most = MAX_SAMPLE_CELLS // board.rules.pegs
    if not 0 <= n <= most:
        raise InputError(f"{n} is not a number of samples for this board. Ask for 0 to {most:,}.", "-n")
    plan, rng = Plan(board, Job(limit), Need.NUMBERS, method), Random(seed)

    def draw() -> list[Code]:
        if plan.fixed is None:
            from keypeg.counting import rejection

            if rejection.cost(plan.model, n) < plan.cost / 4:
                with suppress(LimitReached):  # a deadline is met again at the next check
                    if (drawn := rejection.sample(plan.model, n, rng, plan.job)) is not None:
                        return drawn
        total, code = numbered(plan)
        codes = []
        for number in range(n if total else 0):
            plan.job.report("Drawing codes", number / n)
            codes.append(code(rng.randrange(total)))
        return codes

    return plan.run(draw)


def odds(board: Board, limit: Limit | None = None, *, method: str | None = None) -> Odds:
    """How many solutions put each colour at each peg. Raises LimitReached at a limit."""
    rules = board.rules
    if rules.pegs * len(rules.colors) > MAX_ODDS_CELLS:
        raise InputError(f"the limit for odds is {MAX_ODDS_CELLS:,} pegs times colours. Use sample instead.")
    plan = Plan(board, Job(limit), Need.ODDS, method)

    def trace() -> Odds:
        census = plan.census()
        pegs = census.odds(plan.job) if census.total else no_odds(rules)
        return Odds(
            count=_exact(plan, census),
            positions=tuple(dict(zip(rules.colors, peg, strict=True)) for peg in pegs),
        )

    return plan.run(trace)


def _exact(plan: Plan, census: Census) -> Count:
    ordered = None if plan.board.rules.feedback.tells_places else census.ordered_total()
    return Count(lower=census.total, upper=census.total, method=plan.method, ordered=ordered)
