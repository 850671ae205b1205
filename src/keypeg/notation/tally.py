"""The grammar of one rating. It records what was written; what that means may depend on the other rows."""

import re
from collections import Counter
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from keypeg.notation.clauses import Term, read_clauses
from keypeg.notation.vocabulary import (
    ALL,
    EMPTY_MARKS,
    LEAD_INS,
    MAYBE_EMPTY_MARKS,
    NOTHING,
    PEG_MARKS,
    ROLES,
    WINS,
)


class Form(Enum):
    BLANK = auto()
    NUMBERS = auto()
    MARKS = auto()
    COUNTED = auto()


class Tally(NamedTuple):
    """Bare `numbers` as typed, with the `names` that a header gave them, or else labelled `terms`."""

    form: Form
    text: str = ""
    numbers: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()

    @property
    def parts(self) -> int:
        return len(self.numbers or self.terms)


STAND_INS = "●○"
"""These replace the marks of --marks where the grammar would lose them: `Bb`, or punctuation."""

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+|\S")
_OPENING = re.compile(r"""(?:[\s:;=|,>→⇒⟶➡➔➜"'`)\]}]|-++>|\*\*(?=\w))*+""")
_PUNCTUATION = frozenset("()[]{}<>,;:=|/\"'`!")


def read_tally(text: str, marks: tuple[str, ...] = ()) -> Tally | None:
    """The rating that is the whole of `text`, if it is one. `marks` are those named by --marks."""
    if len(text) < 200:
        return _read_cached(text, marks)
    # Only one mark a peg runs this long; with a digit in it, this is the tail of a long guess.
    return None if len(text.strip()) > 2000 and re.search("[0-9]", text) else _read(text, marks)


def _read(text: str, marks: tuple[str, ...]) -> Tally | None:
    if marks and (marks[0].casefold() == marks[1].casefold() or set(marks) & (EMPTY_MARKS | _PUNCTUATION)):
        text, marks = text.translate(str.maketrans("".join(marks), STAND_INS)), ()
    marks = tuple(mark.casefold() for mark in marks)
    shown = _without_separator(text)
    if shown is None:
        return None
    tokens = _TOKEN.findall(shown.casefold())
    core = _core(tokens)
    if not core:
        return None if any(map(str.isalpha, tokens)) else Tally(Form.BLANK)
    if any(token.isdigit() and (len(token) > 6 or not token.isascii()) for token in core):
        return None
    if numbers := _numbers(core, text):
        return Tally(Form.NUMBERS, shown, numbers)
    if terms := _marks(core, shown, marks):
        return Tally(Form.MARKS, shown, terms=terms)
    terms = _signed(core) or _verdict(core) or read_clauses(tokens, marks)
    return Tally(Form.COUNTED, shown, terms=terms) if terms else None


_read_cached = lru_cache(maxsize=1024)(_read)


def _without_separator(text: str) -> str | None:
    """A dash may part the guess from its rating, or be a mark. None where it could be either."""
    text = _OPENING.sub("", text, count=1).rstrip(" \t,;|")
    if re.fullmatch(r"-(?: [-+])++", text):
        return None if "+" in text else text
    if re.match(r"(?:-|\.\.\.) +\S|-- +\w", text):
        text = _OPENING.sub("", text.split(" ", 1)[1], count=1)
    # Spreadsheets and data frames write whole numbers as 1.0.
    return re.sub(r"^(\d+)\.0+([\s,;|]+\d+)\.0+$", r"\1\2", text)


def _core(tokens: list[str]) -> list[str]:
    """Without punctuation, an opening such as `score:` or a closing `win!`."""
    core = [token for token in tokens if token not in _PUNCTUATION]
    start = next((at for at, token in enumerate(core) if token not in LEAD_INS), len(core))
    is_cheered = len(core) - start > 1 and core[-1] in WINS
    return core[start : len(core) - is_cheered]


def _numbers(core: list[str], text: str) -> tuple[str, ...]:
    numbers = [token for token in (core[:-1] if core[-1] == "." else core) if token not in ("-", "and")]
    is_negative = re.search(r"[^\w-]-\d", text) or (len(numbers) == 1 and core[-1] == "-")
    return tuple(numbers) if len(numbers) <= 2 and all(map(str.isdigit, numbers)) and not is_negative else ()


def _marks(core: list[str], shown: str, marks: tuple[str, ...]) -> tuple[Term, ...]:
    """One mark a peg: `BW..`, `● ○` or `Fermi Pico Pico`."""
    words = Counter(token for token in core if token not in ("and", ".", "-"))
    if words and all(word in ROLES for word in words):
        return tuple(Term(word, times) for word, times in words.items())
    signs = Counter("".join(core))
    if any(sign.upper() in shown and sign in shown for sign in signs if sign.isalpha() and len(core) == 1):
        return ()
    telling = signs.keys() - EMPTY_MARKS - MAYBE_EMPTY_MARKS
    if not any(telling <= set(pair) for pair in (marks, *PEG_MARKS)):
        return ()
    return tuple(Term(sign, times) for sign, times in signs.items())


def _signed(core: list[str]) -> tuple[Term, ...]:
    """`+1 -2`."""
    signs, numbers = core[::2], core[1::2]
    if signs in (["+"], ["-"], ["+", "-"], ["-", "+"]) and len(signs) == len(numbers):
        return tuple(
            Term(s, int(n)) for s, n in zip(signs, numbers, strict=True) if "".join(numbers).isdigit()
        )
    return ()


def _verdict(core: list[str]) -> tuple[Term, ...]:
    word = " ".join(core).removesuffix(" .")
    if word in NOTHING or word in WINS:
        return Term("exact", ALL if word in WINS else 0), Term("misplaced", 0)
    return ()
