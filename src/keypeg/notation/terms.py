"""Add up the terms of a labelled rating, where one count may include another.

"Two are right" is a total before "one of them in place", but the exact pegs in "2 correct, 1 misplaced".
"""

from collections import Counter
from collections.abc import Sequence

from keypeg.game import InputError, quoted
from keypeg.notation import vocabulary as v
from keypeg.notation.clauses import Term
from keypeg.notation.flags import EXACT, MISPLACED, TOTAL
from keypeg.notation.marks import EMPTY
from keypeg.notation.row_grammar import TypedRow
from keypeg.notation.tally import Form

Counts = dict[str, int]
"""A number for each role. A rating of one number, whose meaning the feedback gives, is {ALONE: n}."""

ALONE = "alone"
_WHOLES = (TOTAL, v.CORRECT, v.COLORED, v.UNNAMED)


class TermReader:
    """`roles` gives the role of each word and mark; `order` is that of --ratings."""

    def __init__(
        self,
        rows: Sequence[TypedRow],
        roles: dict[str, str],
        order: tuple[str, ...],
        one_number: bool,
        notes: list[str],
    ) -> None:
        self.roles, self.order, self.one_number, self.notes = roles, order, one_number, notes
        self.correct_is_exact = any(map(self._shows_correct_is_exact, rows))

    def _shows_correct_is_exact(self, row: TypedRow) -> bool:
        terms = {self.roles.get(term.label, term.label): term for term in row.tally.terms}
        if terms.keys() != {v.CORRECT, MISPLACED} or terms[MISPLACED].within:
            return False
        return terms[v.CORRECT].within is False or 0 <= terms[v.CORRECT].number < terms[MISPLACED].number

    def counts(self, row: TypedRow, written: Sequence[Term]) -> Counts:
        terms = [term._replace(label=self.roles.get(term.label, term.label)) for term in written]
        if row.tally.form is Form.MARKS and sum(term.number for term in terms) > len(row.pegs) + 1:
            raise InputError(
                f"'{quoted(row.tally.text)}' is more marks than the {len(row.pegs)} pegs. Check it."
            )
        terms = [term for term in terms if term.label != EMPTY]
        if row.tally.form is Form.COUNTED and _repeats_a_mark(written):
            raise _unclear(row)
        wholes = [term for term in terms if term.label in _WHOLES]
        if len(wholes) == 2 and wholes[0].label != wholes[1].label:
            # Beside a total or a count of colours, "correct" is the exact pegs.
            terms = [term._replace(label=EXACT) if term.label == v.CORRECT else term for term in terms]
            wholes = [term for term in terms if term.label in _WHOLES]
        if len(wholes) > 1:
            raise _unclear(row)
        if not wholes:
            return self._without_whole(row, _parts(terms, len(row.pegs)))
        whole = wholes[0]._replace(number=_size(wholes[0].number, len(row.pegs)))
        return self._with_whole(row, whole, terms)

    def _without_whole(self, row: TypedRow, parts: Counts) -> Counts:
        absent = parts.pop(v.ABSENT, None)
        if absent is not None and not parts:
            if absent != len(row.pegs):
                raise _unclear(row)
            return {}
        is_prose = len(row.tally.text.split()) > 3
        if len(parts) == 1 and not any(parts.values()) and is_prose and not self.one_number:
            raise incomplete(row)
        if TOTAL in self.order and row.tally.form is Form.COUNTED and len(parts) == 2:
            self.notes.append("As --ratings says, one of the labelled numbers is read as a total.")
            return {role if role in self.order else TOTAL: number for role, number in parts.items()}
        if self.order:
            self.notes.append("Labelled ratings keep their meaning; --ratings names only bare numbers.")
        return parts

    def _with_whole(self, row: TypedRow, whole: Term, terms: list[Term]) -> Counts:
        """`whole` is a count such as "two are right", which the other terms may divide or add to."""
        others = [term for term in terms if term.label not in _WHOLES]
        parts = _parts(others, whole.number)
        absent = parts.pop(v.ABSENT, None)
        if parts:
            return {
                self._role_of_whole(row, whole, others, leads=whole.label == terms[0].label): whole.number,
                **parts,
            }
        # In "1 correct, 2 wrong", the wrong pegs are absent only if they are all the others.
        if absent is not None and others[0].number >= 0 and absent + whole.number != len(row.pegs):
            raise _unclear(row)
        if not whole.number and not any(map(str.isdigit, row.tally.text)):
            return {}
        return {TOTAL if whole.label == TOTAL else ALONE: whole.number}

    def _role_of_whole(self, row: TypedRow, whole: Term, others: list[Term], leads: bool) -> str:
        parts = {term.label: term for term in others if term.label != v.ABSENT}
        if (
            whole.label in (TOTAL, v.UNNAMED)
            or len(parts) == 2
            or (leads and any(t.within for t in parts.values()))
        ):
            return TOTAL
        [part] = parts.values()
        apart = MISPLACED if part.label == EXACT else EXACT
        if self.order:
            return TOTAL if TOTAL in self.order else apart
        if part.number == 0 and part.label == MISPLACED:
            return EXACT
        if part.label == MISPLACED and (whole.within is False or part.within is False):
            return EXACT
        if part.label == MISPLACED and self.correct_is_exact:
            self.notes.append(
                "One rating shows that 'correct' leaves out the misplaced pegs, so all are read so."
            )
            return EXACT
        is_plain = whole.label == v.CORRECT and (leads or part.within is False)
        if part.label == EXACT and (is_plain or (leads and part.within is None)):
            return TOTAL
        raise InputError(
            f"in '{quoted(row.tally.text)}', the {whole.number} may be a total that includes the "
            f"{part.label} pegs, or count the {apart} pegs alone. "
            f"Use --ratings total,{part.label} or --ratings exact,misplaced."
        )


def _size(number: int, whole: int) -> int:
    return {v.ALL: whole, v.REST: whole, v.BOTH: min(whole, 2)}.get(number, number)


def _parts(terms: Sequence[Term], whole: int) -> Counts:
    """The number for each role, where `all` and `the rest` are of `whole`."""
    counts: Counter[str] = Counter()
    for label, number, _ in terms:
        counts[label] += max(whole - counts.total(), 0) if number == v.REST else _size(number, whole)
    return dict(counts)


def _repeats_a_mark(terms: Sequence[Term]) -> bool:
    """`1 black 2 black` is a slip, though a riddle may name two well placed digits one by one."""
    named = [term.label for term in terms if term.label not in (EXACT, MISPLACED, v.ABSENT)]
    return len(set(named)) < len(named)


def _unclear(row: TypedRow) -> InputError:
    return InputError(
        f"'{quoted(row.tally.text)}' does not say how many pegs are exact and how many misplaced. "
        "Write it like '1 exact, 2 misplaced'."
    )


def incomplete(row: TypedRow) -> InputError:
    return InputError(
        f"'{quoted(row.tally.text)}' gives one number, where this board needs exact and misplaced. "
        "Give both, or one on every row with --feedback black or --feedback white."
    )
