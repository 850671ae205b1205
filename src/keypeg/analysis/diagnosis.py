"""Find out why no secret fits a board."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from keypeg.analysis.conflicts import minimal_conflict, smallest_repairs
from keypeg.analysis.impossible import why_impossible
from keypeg.analysis.oracle import Oracle
from keypeg.analysis.other_rules import RuleChange, rules_that_fit
from keypeg.analysis.repairs import Repair, ranked_repairs
from keypeg.game import Board, LimitReached
from keypeg.game.errors import Interrupted, StopReason
from keypeg.jobs import Job, Limit


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """Rows are numbered from 1. A part that a limit kept from being worked out is None."""

    consistent: bool | None = None
    impossible: dict[int, str] | None = None
    """The rows that no secret gives even alone, each with the reason."""
    conflict: tuple[int, ...] | None = None
    """Rows that cannot all be right, though any fewer of them can. Empty where the rules allow no code."""
    repairs: tuple[Repair, ...] | None = None
    """Every smallest set of rows without which a secret fits, likeliest first."""
    recheck: int | None = None
    """The row to look at first."""
    rules_that_fit: tuple[RuleChange, ...] | None = None
    stopped_by: StopReason | None = None


def check(board: Board, limit: Limit | None = None) -> Diagnosis:
    """Whether any secret fits and, if none does, which rows or rules are to blame."""
    known = Diagnosis()
    try:
        for known in _findings(Oracle(board, Job(limit))):  # noqa: B007
            pass
    except LimitReached as stop:
        return replace(known, stopped_by=stop.reason)
    except KeyboardInterrupt:
        raise Interrupted(replace(known, stopped_by="interrupt")) from None
    return known


def _findings(oracle: Oracle) -> Iterator[Diagnosis]:
    """Ever more complete diagnoses."""
    if oracle.agree(oracle.rows):
        yield Diagnosis(consistent=True, impossible={}, conflict=(), repairs=(), rules_that_fit=())
        return
    yield (known := Diagnosis(consistent=False))
    if oracle.agree(()):
        impossible = {
            number: why_impossible(oracle, row)
            for number, row in enumerate(oracle.board.rows, 1)
            if not oracle.agree([number])
        }
        yield (known := replace(known, impossible=impossible))
        conflict = tuple(impossible)[:1] or minimal_conflict(oracle, oracle.rows)
        yield (known := replace(known, conflict=conflict))
        repairs, recheck = ranked_repairs(oracle, smallest_repairs(oracle, conflict))
        yield (known := replace(known, repairs=repairs, recheck=recheck))
    else:
        yield (known := replace(known, impossible={}, conflict=(), repairs=()))
    yield replace(known, rules_that_fit=rules_that_fit(oracle))
