"""The deductions that a person makes from no, one or a few rows, without trying anything out."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import NamedTuple

from keypeg.analysis.knowledge import Knowledge
from keypeg.analysis.wording import Wording, number
from keypeg.game import Board, Feedback
from keypeg.jobs import Job

_MOST_ROWS_TOGETHER = {2: 40, 3: 12}  # on boards with more rows, nobody tries every pair or triple


class Finding(NamedTuple):
    reason: str
    new: Knowledge | None
    """None for a contradiction."""
    conclusion: str = ""
    """Where there is a shorter way to say it than claim by claim."""


class Rule(NamedTuple):
    rows: tuple[int, ...]
    apply: Callable[[Knowledge], Finding | None]


class _Tally(NamedTuple):
    """Exactly `wanted` of some claims are true. Per-slot feedback counts some in several layers."""

    row: int
    layers: list[int]
    wanted: int
    how: str

    def size(self, claims: int) -> int:
        return sum((layer & claims).bit_count() for layer in self.layers)

    def open(self, known: Knowledge) -> int:
        return self.layers[0] & ~known.settled

    def owed(self, known: Knowledge) -> int:
        return self.wanted - self.size(known.true)


class Deductions:
    def __init__(self, board: Board, words: Wording, job: Job) -> None:
        self._board, self._words, self._claims, self._job = board, words, words.claims, job
        feedback = board.rules.feedback
        # A row that is repeated has nothing to add.
        rows = sorted({row: n for n, row in reversed(list(enumerate(board.rows, 1)))}.values())
        totals = [self._total(row) for row in rows if feedback.tells_colors]
        blacks = [self._blacks(row) for row in rows if feedback.tells_places]
        totals.sort(key=lambda tally: tally.wanted > 0)
        self.simple = [Rule((), self._full), *([Rule((), self._room)] if feedback.tells_places else [])]
        """Easiest first."""
        self.simple += [Rule((t.row,), partial(self._all_or_none, t)) for t in totals + blacks]
        if feedback is Feedback.STANDARD:
            self.simple += [Rule((row,), partial(self._misplaced, row)) for row in rows]
        plain = [tally for tally in totals if len(tally.layers) == 1]
        self.simple += [Rule((t.row,), partial(self._crowd, [t])) for t in plain + blacks]
        self.simple += [
            Rule((t.row,), partial(self._shares, t)) for t in plain if feedback is not Feedback.PER_SLOT
        ]
        self.joint: list[Rule] = []
        for size, most_rows in _MOST_ROWS_TOGETHER.items():
            for tallies in (plain, blacks) if len(rows) <= most_rows else ():
                for some in combinations(sorted(tallies), size):
                    numbers = tuple(tally.row for tally in some)
                    if size == 2:
                        self.joint.append(Rule(numbers, partial(self._compare, some[0], some[1])))
                    self.joint.append(Rule(numbers, partial(self._crowd, list(some))))

    def _total(self, row: int) -> _Tally:
        self._job.check()
        guess, rating = self._board.rows[row - 1]
        copies = Counter(guess)
        if self._board.rules.feedback is Feedback.PER_SLOT:
            layers = [
                sum(self._claims.up_to(color, 1) for color in copies if copies[color] > layer)
                for layer in range(max(copies.values()))
            ]
        else:
            layers = [sum(self._claims.up_to(*entry) for entry in copies.items())]
        return _Tally(row, layers, rating.total, "right")

    def _blacks(self, row: int) -> _Tally:
        self._job.check()
        guess, rating = self._board.rows[row - 1]
        return _Tally(row, [self._claims.of_code(guess) & self._claims.all_places], rating.black, "in place")

    def _says(self, row: int, amount: int, how: str) -> str:
        return f"{self._words.row(row)} has {self._words.pegs(amount) if amount else 'nothing'} {how}"

    def _all_or_none(self, tally: _Tally, known: Knowledge) -> Finding | None:
        """A row whose marks are all accounted for, or that needs every claim that is left."""
        unknown, owed = tally.open(known), tally.owed(known)
        room = tally.size(unknown)
        if 0 < owed < room or (owed == room == 0):
            return self._one_color(tally, known) if owed else None
        says, things = self._says(tally.row, tally.wanted, tally.how), self._words.things
        sure, possible = tally.layers[0] & known.true, tally.layers[0] & ~known.false
        if owed < 0:
            return Finding(f"{says}, yet {things(sure)} would count", None)
        if owed == 0:
            reason = f"{says}, already explained by {things(sure)}" if sure else says
            return Finding(reason, Knowledge(0, unknown))
        left = f"{'only ' + things(possible) if possible else 'nothing'} can count"
        if owed > room:
            return Finding(f"{says}, yet {left}", None)
        return Finding(says if possible == tally.layers[0] else f"{says}, and {left}", Knowledge(unknown, 0))

    def _one_color(self, tally: _Tally, known: Knowledge) -> Finding | None:
        """Where a single colour is in doubt, the total gives its amount."""
        unknown = tally.open(known)
        if not unknown & self._claims.all_amounts or len(tally.layers) > 1:
            return None
        color, first = self._claims.amounts(unknown & -unknown)[0]
        if unknown & ~self._claims.amounts_of[color]:
            return None
        true = unknown & self._claims.up_to(color, first - 1 + tally.owed(known))
        says = self._says(tally.row, tally.wanted, tally.how)
        if others := tally.layers[0] & ~self._claims.amounts_of[color]:
            sure = others & known.true
            rest = f"only {self._words.things(sure)}" if sure else "nothing"
            says += f", and besides {self._words.colors([color])}, {rest} can count"
        return Finding(says, Knowledge(true, unknown ^ true))

    def _shares(self, tally: _Tally, known: Knowledge) -> Finding | None:
        """No colour can supply more than is owed, or less than the others leave."""
        unknown, owed = tally.open(known), tally.owed(known)
        if not 0 < owed < unknown.bit_count():
            return None
        claims, words = self._claims, self._words
        for color in dict.fromkeys(self._board.rows[tally.row - 1].guess):
            own, least = unknown & claims.amounts_of[color], claims.least(known, color)
            short = owed - (unknown ^ own).bit_count()
            if own and short > 0:
                others = number(tally.size(~known.false & ~claims.amounts_of[color]))
                reason = (
                    f", and at most {others} can come from other {words.noun}s than {words.colors([color])}"
                )
                new = Knowledge(own & claims.up_to(color, least + short), 0)
            elif own.bit_count() > owed:
                sure = tally.layers[0] & known.true
                reason = f", counting {words.things(sure)}" if sure else ""
                new = Knowledge(0, own & claims.above(color, least + owed))
            else:
                continue
            return Finding(self._says(tally.row, tally.wanted, tally.how) + reason, new)
        return None

    def _misplaced(self, row: int, known: Knowledge) -> Finding | None:
        """Once the white pegs are accounted for, any other colour of the guess is in place or not there."""
        claims, (guess, rating) = self._claims, self._board.rows[row - 1]
        guessed = claims.of_code(guess)
        displaced, sure, true, false = [], 0, 0, 0
        for color in dict.fromkeys(guess):
            amounts = guessed & claims.amounts_of[color]
            places = guessed & claims.places_of[color] & ~known.false
            shared = (amounts & known.true).bit_count()
            if shared > places.bit_count():
                displaced.append(color)
                sure += shared - places.bit_count()
            elif claims.most(known, color) <= amounts.bit_count() or places.bit_count() < amounts.bit_count():
                false |= claims.places_of[color] & ~places  # no copy is spare, so each would earn a peg
            if shared >= places.bit_count():
                true |= places
            false |= amounts & claims.above(color, max(shared, places.bit_count()))
        new = Knowledge(true & ~known.true, false & ~known.false)
        if sure < rating.white or (sure == rating.white and not new.settled):
            return None
        says = self._says(row, rating.white, "misplaced")
        if sure > rating.white:
            return Finding(f"{says}, yet {self._words.colors(displaced)} would make {number(sure)}", None)
        if displaced:
            says += f", already explained by {self._words.colors(displaced)}"
        whatever = "anything else" if displaced else "whatever"
        reason = f"{says}, which puts {whatever} it shares with the code right where it stands"
        absent = sum(claims.places_of[color] for color, _ in claims.amounts(new.false & claims.firsts))
        if absent:
            reason += f", and that is ruled out for {self._words.things(new.false & claims.firsts)}"
        return Finding(reason, Knowledge(new.true, new.false & ~absent))

    def _room(self, known: Knowledge) -> Finding | None:
        """A colour that has just enough positions left."""
        claims = self._claims
        for color, places in enumerate(claims.places_of):
            least = claims.least(known, color)
            if places & ~known.settled and (places & ~known.false).bit_count() == least:
                needs = self._words.things(claims.up_to(color, least))
                reason = f"the code contains {needs}, and every other position is ruled out for it"
                return Finding(reason, Knowledge(places & ~known.settled, 0))
        return None

    def _full(self, known: Knowledge) -> Finding | None:
        """The amounts add up to the length of the code."""
        claims, words = self._claims, self._words
        sure, unknown = known.true & claims.all_amounts, claims.all_amounts & ~known.settled
        free = claims.pegs - sure.bit_count()
        if free < 0:
            return Finding(f"{words.things(sure)} do not fit in {words.some(claims.pegs, 'position')}", None)
        if free > unknown.bit_count():
            return Finding(
                f"too few {words.noun}s are left to fill {words.some(claims.pegs, 'position')}", None
            )
        if not unknown:
            return None
        if free == 0:
            return Finding(
                f"every position is needed for {words.things(sure)}",
                Knowledge(0, unknown),
                "the code contains nothing else",
            )
        color, first = claims.amounts(unknown & -unknown)[0]
        if free == unknown.bit_count():
            true = unknown
        elif not unknown & ~claims.amounts_of[color]:
            true = unknown & claims.up_to(color, first - 1 + free)
        else:
            return None
        reason = f"{words.some(free, 'position')} must still be filled, and nothing else is left"
        return Finding(reason, Knowledge(true, unknown ^ true))

    def _crowd(self, tallies: list[_Tally], known: Knowledge) -> Finding | None:
        """Rows with no open claim in common, whose marks use up every position that is left."""
        kind = (
            self._claims.all_places
            if tallies[0].layers[0] & self._claims.all_places
            else self._claims.all_amounts
        )
        unknown = owed = 0
        for tally in tallies:
            if tally.open(known) & unknown or tally.owed(known) <= 0:
                return None
            unknown, owed = unknown | tally.open(known), owed + tally.owed(known)
        free, rest = self._claims.pegs - (known.true & kind).bit_count(), kind & ~known.settled & ~unknown
        if owed < free or (owed == free and not rest):
            return None
        needs = "; ".join(self._needs(tally, known) for tally in tallies)
        left = self._words.some(free, "position")
        if owed > free:
            return Finding(f"{needs}; that is {number(owed)}, with only {left} to spare", None)
        return Finding(f"{needs}; that takes the {left} to spare", Knowledge(0, rest))

    def _compare(self, one: _Tally, other: _Tally, known: Knowledge) -> Finding | None:
        """Two rows differ in their marks only by the claims that they do not share."""
        if not one.open(known) & other.open(known) or min(one.owed(known), other.owed(known)) <= 0:
            return None
        for more, fewer in (one, other), (other, one):
            gains, losses = more.open(known) & ~fewer.layers[0], fewer.open(known) & ~more.layers[0]
            lead = more.owed(known) - fewer.owed(known)
            if lead > gains.bit_count() or (lead == gains.bit_count() and gains | losses):
                reason = f"{self._needs(more, known)}, while {self._needs(fewer, known)}"
                if lead > gains.bit_count():
                    return Finding(f"{reason}, and these lists differ too little for that", None)
                return Finding(f"{reason}. What both lists hold counts alike", Knowledge(gains, losses))
        return None

    def _needs(self, tally: _Tally, known: Knowledge) -> str:
        still, things = "still " * bool(tally.size(known.true)), self._words.things(tally.open(known))
        return f"{self._words.row(tally.row)} {still}needs {number(tally.owed(known))} out of {things}"
