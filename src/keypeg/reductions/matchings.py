"""Corollary 2: a graph's matchings as the models of a formula, and so as the solutions of a board."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations

from keypeg.game import InputError, quoted
from keypeg.notation.transcript import located
from keypeg.reductions.dimacs import lines_of, whole_number
from keypeg.reductions.formula import Formula, check_formula_size

Edge = tuple[Hashable, Hashable]

_GRAPH_HEADERS = ("edge", "edges", "col")
_COLUMN_TITLES = (("source", "target"), ("from", "to"))


def matching_formula(edges: Iterable[Edge]) -> Formula:
    """Variable i says that the i-th of the `distinct_edges` is in the matching. The empty matching counts."""
    edges = distinct_edges(edges)
    meeting = defaultdict(list)
    for variable, edge in enumerate(edges, 1):
        for vertex in edge:
            meeting[vertex].append(-variable)
    check_formula_size(len(edges), sum(math.comb(len(some), 2) for some in meeting.values()))
    return Formula(len(edges), (pair for some in meeting.values() for pair in combinations(some, 2)))


def distinct_edges(edges: Iterable[Edge]) -> list[Edge]:
    """Each edge once, whichever way round it is given. A loop is in no matching."""
    first: dict[frozenset[Hashable], Edge] = {}
    for edge in edges:
        first.setdefault(frozenset(edge), edge)
    return [edge for ends, edge in first.items() if len(ends) == 2]


def is_graph(text: str) -> bool:
    """By a header or, with none, by mostly holding pairs that do not all end as clauses do."""
    pairs = closed = others = 0
    for _, words in lines_of(text):
        ends = _ends(words)
        if words[0].lower() == "p" and len(words) > 2:
            return words[1].lower() in _GRAPH_HEADERS
        if words[0] != "c" and _columns(ends):
            return True
        if len(ends) == 2:
            pairs, closed = pairs + 1, closed + (ends[1] == "0")
        elif ends and words[0] != "c":
            others += 1
    return max(closed, others) < pairs


def parse_graph(text: str) -> list[Edge]:
    """A DIMACS graph, a table with source and target columns, or one edge a line as the names of its ends."""
    lines = list(lines_of(text))
    if any(words[0].lower() == "p" and len(words) > 2 for _, words in lines):
        return _dimacs_edges(lines)
    width, columns = 2, (0, 1)
    for index, (_, words) in enumerate(lines):
        if words[0] != "c" and (titled := _columns(_ends(words))):
            width, columns, lines = len(_ends(words)), titled, lines[index + 1 :]
            break
    edges: dict[str, tuple[str, str]] = {}
    for place, words in lines:
        if len(ends := _ends(words)) == width:
            edges[place] = ends[columns[0]], ends[columns[1]]
        elif ends and words[0] != "c":
            raise InputError(
                f"'{quoted(' '.join(words))}' is not an edge. Write {width} entries a line.", place
            )
    named = [place for place, edge in edges.items() if not "".join(edge).isdigit()]
    if 0 < 2 * len(named) < len(edges):  # most likely a title or a slip, which would count as an edge
        raise InputError(
            "the other lines number their vertices, and this one does not. Correct it, or put # before it.",
            named[0],
        )
    return list(edges.values())


def _columns(titles: list[str]) -> tuple[int, int] | None:
    titles = [title.lower() for title in titles]
    for one, other in _COLUMN_TITLES:
        if one in titles and other in titles:
            return titles.index(one), titles.index(other)
    return None


def _ends(words: list[str]) -> list[str]:
    line = re.split("^[%#]|^```| #(?= )", " ".join(words))[0]
    return [end for end in re.split(r'[\s,;"]+', line) if end not in ("", "{}", "--")]


def _dimacs_edges(lines: list[tuple[str, list[str]]]) -> list[Edge]:
    edges: list[Edge] = []
    header_place, vertices, declared = "", 0, 0
    for place, (kind, *words) in lines:
        with located(place):
            if (
                kind.lower() == "p"
                and not header_place
                and len(words) == 3
                and words[0].lower() in _GRAPH_HEADERS
            ):
                header_place, (vertices, declared) = place, map(whole_number, words[1:])
            elif kind.lower() == "e" and header_place and len(words) == 2:
                one, other = map(whole_number, words)
                if not (1 <= one <= vertices and 1 <= other <= vertices):
                    raise InputError(f"a vertex is beyond the header's {vertices}. Use 1 to {vertices}.")
                edges.append((one, other))
            elif kind[0] not in "cC#%n":
                raise InputError(
                    "this is not a line of a graph. Write 'p edge VERTICES EDGES', then 'e U V'."
                )
    # Some published files list or count each edge in both directions.
    if declared not in (len(edges), 2 * len(edges), len(distinct_edges(edges))):
        raise InputError(
            f"the header declares {declared} edges, and the file has {len(edges)}. Correct it.", header_place
        )
    return edges
