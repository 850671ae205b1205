"""Read a rating in words as clauses, each a quantity and what it counts.

`1b2w`, `cows: 2, bulls: 1` and `three digits fit, one of them in its spot` all take this one path. A word
that is not in the vocabulary fails the whole rating, because it might have reversed the meaning.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from keypeg.notation import vocabulary as v
from keypeg.notation.flags import EXACT, MISPLACED, TOTAL

_MAX_TOKENS = 100
_PUNCTUATION = frozenset(")[]{}<>:=|/\"'`!-*+_")
_MEANINGFUL = v.RIGHT | v.COLOR | v.WRONG | v.PLACE | v.ROLES.keys()
_IDLE = (v.FILLERS | v.CONJUNCTIONS | v.WITHIN | v.BESIDES | _PUNCTUATION) - _MEANINGFUL
_MARKS = frozenset("".join(v.COUNTED_MARKS)) - {"+", "-", "?"}
_OPPOSITE = {EXACT: MISPLACED, MISPLACED: EXACT}


class Term(NamedTuple):
    """`label` is a role, a word for one, or a mark.

    `within` says whether the count is part of the one before ("two are right, one of them misplaced") or
    apart from it ("2 correct, 1 misplaced"); None where the sentence allows both.
    """

    label: str
    number: int
    within: bool | None = False


def is_known(word: str) -> bool:
    return word in _MEANINGFUL or word in _IDLE or word in v.QUANTITIES


def read_clauses(tokens: Sequence[str], marks: Sequence[str]) -> tuple[Term, ...]:
    if len(tokens) > _MAX_TOKENS:
        return ()
    words = _without_idioms(tokens)
    spans = _quantity_spans(words)
    if not spans:
        return ()
    between = [words[a:b] for (_, a), (b, _) in pairwise([(0, 0), *spans, (len(words), 0)])]
    labels_lead = label_of(between[0], marks) != v.UNNAMED
    if labels_lead and label_of(between[-1], marks) != v.UNNAMED:
        return ()
    terms: list[Term] = []
    for at, (start, end) in enumerate(spans):
        clause, number = between[at + (not labels_lead)], _quantity(words[start:end])
        label = _elided(clause, terms) or label_of(clause, marks, number)
        if label is None:
            return ()
        within = _is_within(between[at], words[start:end], clause) if at and not labels_lead else False
        terms.append(Term(label, number, within))
    if len(terms) == 1 and label == EXACT and number == 0 and {"or", "nor"} & set(words):
        return (Term(v.UNNAMED, 0),)
    if terms[0].label == v.CORRECT and v.RIDDLING & set(between[1]):
        terms[0] = terms[0]._replace(within=None)
    return tuple(terms) if _is_complete(terms) else ()


def _is_complete(terms: list[Term]) -> bool:
    """Each number says what it counts, bar `none` and the first in `two digits, both misplaced`."""
    first, *others = terms
    if any(term.label == v.UNNAMED for term in others):
        return False
    return first.label != v.UNNAMED or (others[0].number < 0 if others else first.number == 0)


def _without_idioms(tokens: Sequence[str]) -> list[str]:
    text = " ".join(tokens).replace(" ' s ", " is ")
    # The short forms such as 1b2w, which are most ratings, need not pay for these patterns.
    if max(map(len, tokens)) > 1:
        for idiom, meaning in v.IDIOMS:
            text = re.sub(idiom, meaning, text)
    return text.split()


def _quantity_spans(words: list[str]) -> list[tuple[int, int]]:
    """Words such as `the other two` or `all 3` make one quantity; two numerals never do."""
    spans: list[tuple[int, int]] = []
    for at, word in enumerate(words):
        if not (word.isdigit() or word in v.QUANTITIES or _is_article(words, at)):
            continue
        if spans and spans[-1][1] == at and not (words[at - 1].isdigit() and word.isdigit()):
            spans[-1] = (spans[-1][0], at + 1)
        else:
            spans.append((at, at + 1))
    return spans


def _is_article(words: list[str], at: int) -> bool:
    """`a cow` counts one, but `in a wrong place` and `1A2B` do not."""
    before, after = words[at - 1] if at else ",", words[at + 1] if at + 1 < len(words) else ""
    opens = before in v.CONJUNCTIONS or before in v.LEAD_INS or before in v.WITHIN
    return words[at] in ("a", "an") and opens and len(after) > 1 and after.isalpha()


def _quantity(words: list[str]) -> int:
    numbers = [int(word) if word.isdigit() else v.QUANTITIES.get(word, 1) for word in words]
    if numbers[0] == 0 or words[-1] == "other" or (words[0] in ("each", "every") and numbers[-1] == 1):
        return numbers[0]
    return numbers[-1]


def _is_within(before: list[str], quantity: list[str], clause: list[str]) -> bool | None:
    link = {*before[-2:], *quantity, *clause[:2]}
    if link & v.BESIDES:
        return False
    if "thereof" in link or v.WITHIN & set(before[-2:]) or _quantity(quantity) < 0:
        return True
    return False if v.RIGHT & set(clause) and "not" not in clause else None


def _elided(clause: list[str], earlier: list[Term]) -> str | None:
    """In `two are right, one is in place and one is not`, the last is misplaced, not absent."""
    if len(earlier) < 2 or [word for word in clause if word not in _IDLE] != ["not"]:
        return None
    return _OPPOSITE.get(v.ROLES.get(earlier[-1].label, earlier[-1].label))


def label_of(words: Sequence[str], marks: Sequence[str] = (), number: int = 1) -> str | None:
    """What these words say is counted; None where they are unknown or contradict each other."""
    telling = [word for word in words if word not in _IDLE]
    signs = [word for word in words if word in _MARKS or word in marks]
    if len(signs) > 1:
        signs = [sign for sign in signs if sign != "x"]
    if len(signs) == 1 and set(telling) <= set(signs):
        return signs[0]
    if not set(telling) <= _MEANINGFUL:
        return None
    if len(telling) == 1 and telling[0] in v.ROLES:
        return telling[0]
    phrases = [
        list(phrase) for is_joint, phrase in groupby(words, v.CONJUNCTIONS.__contains__) if not is_joint
    ]
    roles = {_role(phrase) for phrase in phrases} - {v.UNNAMED}
    if number == 0 and {EXACT, MISPLACED} <= {v.ROLES.get(word) for word in words}:
        return v.UNNAMED
    return _most_telling(roles)


def _role(phrase: list[str]) -> str | None:
    negated = sum(word in v.WRONG for word in phrase) % 2 == 1
    named = {v.ROLES[word] for word in phrase if word in v.ROLES}
    if len(named) > 1:
        return None
    if named and not (negated and v.PLACE & set(phrase)):
        return _OPPOSITE.get(named.pop()) if negated else named.pop()
    if v.PLACE & set(phrase):
        return MISPLACED if negated else EXACT
    if negated:
        return v.ABSENT
    if v.COLOR & set(phrase):
        return v.COLORED
    return v.CORRECT if v.RIGHT & set(phrase) else v.UNNAMED


def _most_telling(roles: set[str | None]) -> str | None:
    """`right` says less than `in the wrong place`, and gives way to it."""
    for vague in (v.CORRECT, v.COLORED):
        if len(roles) > 1 and roles & {EXACT, MISPLACED, TOTAL, v.COLORED} - {vague}:
            roles = roles - {vague}
    if not roles:
        return v.UNNAMED
    return roles.pop() if len(roles) == 1 else None
