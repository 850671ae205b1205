"""The grammar of one guess: every way in which the start of a line could spell a code."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from keypeg.notation.characters import folded, plain
from keypeg.notation.palette import HUES, Labels

_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
QUOTED_LIST = re.compile(rf"\[ *{_STRING}(?: *, *{_STRING})*+ *\]")
_BRACKETED = re.compile(r"[\[({<]([^\[\](){}<>]++)[\])}>]")
_BOXES = re.compile(r"(?:\[\w\] ?){3,}+")
_OPENING = re.compile(r"""[\s|,;"'`*\[({<]*+""")
_KEY_PEGS = "⚫⚪⬛⬜"
_EMOJI = f"[{_KEY_PEGS}❤⭐\U0001f300-\U0001faff]"
_GAP = r"""(?:["']?+ *+[,;|/\t-] *+["']?+|["']?+ ++["']?+|\.)"""

# How clearly a guess ends where it was cut.
JOINED, EVEN, SPACED, MARKED = range(4)


class Cut(NamedTuple):
    pegs: str | list[str]
    rest: str
    clarity: int
    is_among_pegs: bool = False


class GuessGrammar:
    """`labels` are the stated colours, if any. `pegs` is the code's length, where known."""

    def __init__(self, labels: Labels = (), pegs: int | None = None) -> None:
        self.pegs = pegs
        self.labels = frozenset(map(folded, labels))
        signs = "".join(sorted({plain(label) for label in labels if len(label) == 1 and not label.isalnum()}))
        self._peg = rf"(?:[^\W_]|{_EMOJI}{f'|[{re.escape(signs)}]' if signs.strip() else ''})"
        self._run = re.compile(f"(?:[0-9A-Za-z]++|{self._peg})++")
        self._numeral = r"[0-9]{1,5}" if "100" in self.labels else r"[0-9]{1,2}"

    def cuts(self, text: str) -> Iterator[Cut]:
        text = text.lstrip(" \t|,;")
        if literal := QUOTED_LIST.match(text):
            labels = json.loads(literal[0])
            yield Cut(labels if len(labels) > 1 else self._lone(labels[0]), text[literal.end() :], MARKED)
            return
        if boxes := _BOXES.match(text):
            yield Cut(re.findall(r"\w", boxes[0]), text[boxes.end() :], MARKED)
            return
        if (inside := _BRACKETED.match(text)) and (pegs := self.whole(inside[1])):
            yield Cut(pegs, text[inside.end() :], MARKED)
            return
        if not self._run.match(text):
            opening = _OPENING.match(text)
            start = opening.end() if opening else 0
            inner = max(text.rfind("[", 0, start), text.rfind("(", 0, start))
            if inner > 0 and _BRACKETED.match(text, inner):
                yield from self.cuts(text[inner:])
                return
            text = text[start:]
        if run := self._run.match(text):
            yield from self._spaced(text, run[0])
            yield from self._joined(text, run[0])

    def whole(self, text: str) -> str | list[str] | None:
        """The code that is all of `text`."""
        text = text.strip()
        if folded(text) in self.labels:
            return [text]
        for cut in self.cuts(text):
            if not cut.rest.strip(" \t\"'`*:,;|])}>=-"):
                return cut.pegs
        # With nothing else in the text, the pegs may be any words, parted in any way.
        words = re.findall(r"[^\s,\"']+", text)
        is_list = len(words) > 1 and all(map(self._run.fullmatch, words))
        return words if is_list and ("," in text or all(len(word) == 1 for word in words)) else None

    def _lone(self, label: str) -> str | list[str]:
        return [label] if folded(label) in self.labels or not label else label

    def _joined(self, text: str, run: str) -> Iterator[Cut]:
        """`RRBB`, perhaps with its rating joined on: `RRBB12`, `04121A2B`, `🔴🔴🔵🔵⚫⚪`."""
        if len(run) > 1 and folded(run) in self.labels:
            yield Cut([run], text[len(run) :], JOINED)
            return
        first = re.match(rf"[0-9]++|[^\W\d_]++|(?:(?![{_KEY_PEGS}]*+(?!{_EMOJI})){_EMOJI}){{1,64}}", run)
        head = first[0] if first else run
        is_mixed = head != run and head.isalnum() and not set(folded(run)) <= self.labels
        yield Cut(run, text[len(run) :], JOINED - 1 if is_mixed else SPACED)
        ends = {len(head)}
        if self.pegs and not run.isalpha() and not (run.isdigit() and text[len(run) :].strip()):
            ends.add(self.pegs)
        yield from (Cut(run[:end], text[end:], JOINED) for end in sorted(ends) if end < len(run))

    def _spaced(self, text: str, first: str) -> Iterator[Cut]:
        """`4 0 7 1` or `red, blue`: pegs of one kind with one gap. The rating may go on in the same way."""
        for peg in self._kinds(text, first):
            item = rf"(?:{peg})(?!{self._peg})"
            if not (start := re.match(rf"{item}({_GAP}){item}", text, re.IGNORECASE)):
                continue
            gap = self._gap_like(start[1], first)
            if span := re.match(rf"{item}(?:{gap}{item})++", text, re.IGNORECASE):
                yield from self._endings(text, span[0], gap, start[1])

    def _kinds(self, text: str, first: str) -> Iterator[str]:
        if self.labels and len(self.labels) <= 200:
            yield "|".join(map(re.escape, sorted(self.labels, key=lambda label: (-len(label), label))))
        if first.isdigit():
            yield self._numeral
        elif len(first) == 1:
            yield r"[^\W\d_]" if first.isalpha() else _EMOJI
        elif folded(first) in self.labels or folded(first) in HUES:
            if len(self.labels) > 200:
                yield r"[^\W_]++"
            yield "|".join(name for name in HUES if len(name) > 1)
            if text[len(first) :].startswith(","):
                # In a list with commas, a word that we do not know is a colour too.
                yield r"[^\W\d_]{2,}+"

    def _gap_like(self, gap: str, first: str) -> str:
        if gap.strip(" "):
            return rf" *+{re.escape(gap.strip(' '))} *+"
        # Between digits, a wider space may be all that shows where the guess ends.
        return gap if first.isdigit() and not self.pegs and "10" not in self.labels else " ++"

    def _endings(self, text: str, span: str, gap: str, first_gap: str) -> Iterator[Cut]:
        """The guess is all of the span, or leaves its last numbers or key pegs to the rating."""
        pegs = _split(span, gap, first_gap)
        colored = len("".join(pegs).rstrip(_KEY_PEGS)) if pegs[-1] in _KEY_PEGS else len(pegs)
        sizes = {len(pegs), len(pegs) - 1, len(pegs) - 2, colored, self.pegs or 0}
        for size in sorted((size for size in sizes if 2 <= size <= len(pegs)), reverse=True):
            end = len(span)
            for peg in reversed(pegs[size - 1 :]):
                end = span.rindex(peg, 0, end)
            rest = text[end + len(pegs[size - 1]) :]
            is_among_pegs = size not in (len(pegs), colored, self.pegs) and not pegs[size].isdigit()
            yield Cut(pegs[:size], rest, _clarity(rest, first_gap), is_among_pegs)


def _split(span: str, gap: str, first_gap: str) -> list[str]:
    """Long codes are nearly always evenly written, and str.split is far faster than a pattern."""
    if first_gap.isspace() and "\t" not in first_gap:
        return span.split()
    return re.split(gap, span) if " " in span else span.split(first_gap)


def _clarity(rest: str, inner: str) -> int:
    gap = re.match(r"[^\w⚫⚪]*+", rest)
    outer = gap[0] if gap else ""
    if outer == inner or (inner == " " and outer.strip() in (",", "/", "-") and " " in outer):
        return EVEN
    # The comma in `4 0 7 1 1,2` binds the rating's two numbers.
    is_tight = outer in (",", "/", "-") or (inner == " " and outer in (":", ";"))
    return JOINED if is_tight else MARKED
