"""The plain twin of the engine: it lists every code, and shares no code with what it checks."""

import itertools
import json
import random
from pathlib import Path

import pytest

from keypeg.game import Board, Rating, Row, Rules

FEEDBACKS = ["standard", "black", "white", "per-slot"]
CASES = Path(__file__).parent / "cases"
REAL = Path(__file__).parents[2] / "shared" / "cases" / "real.json"


def rating(secret, guess, feedback):
    black = sum(s == g for s, g in zip(secret, guess, strict=True))
    unused = list(secret)
    for color in guess:
        if color in unused:
            unused.remove(color)
    shared = len(secret) - len(unused)
    slots = sum(s != g and g in secret for s, g in zip(secret, guess, strict=True))
    return {
        "standard": (black, shared - black),
        "black": (black, 0),
        "white": (0, shared),
        "per-slot": (black, slots),
    }[feedback]


def secrets(board):
    """Every ordered code that the rules allow."""
    rules = board.rules
    codes = itertools.product(range(len(rules.colors)), repeat=rules.pegs)
    if board.candidates is not None:
        codes = sorted(set(board.candidates))
    return [code for code in codes if rules.repeats or len(set(code)) == rules.pegs]


def ordered_solutions(board):
    feedback = board.rules.feedback
    return [s for s in secrets(board) if all(rating(s, guess, feedback) == r for guess, r in board.rows)]


def solutions(board):
    """In order; under white feedback, each multiset once."""
    codes = ordered_solutions(board)
    return sorted({tuple(sorted(code)) for code in codes}) if board.rules.feedback == "white" else codes


def played(seed, pegs, colors, rows, feedback="standard", repeats=True):
    """Random guesses, rated against a random secret."""
    rng = random.Random(seed)
    secret = rng.choices(range(colors), k=pegs) if repeats else rng.sample(range(colors), pegs)
    guesses = [tuple(rng.choices(range(colors), k=pegs)) for _ in range(rows)]
    rules = Rules(pegs, colors, feedback=feedback, repeats=repeats)
    return Board(rules, [Row(guess, Rating(*rating(secret, guess, feedback))) for guess in guesses])


def small_board(seed):
    """Any kind of small board: 1 peg, 1 colour, no rows, rows that repeat and rows that contradict."""
    rng = random.Random(seed)
    pegs = rng.randint(1, 6)
    colors = rng.randint(1, [9, 9, 8, 6, 4, 3][pegs - 1])
    repeats = colors < pegs or rng.random() < 0.6
    board = played(seed, pegs, colors, rng.choice([0, 1, 1, 2, 2, 3, 5]), rng.choice(FEEDBACKS), repeats)
    rows = list(board.rows)
    if rows and rng.random() < 0.2:
        rows.append(rng.choice(rows))
    if rng.random() < 0.2:
        rows += played(seed + 1, pegs, colors, 1, board.rules.feedback).rows
    if rng.random() < 0.05:
        return Board(Rules(pegs, colors, feedback=board.rules.feedback, repeats=False), rows)
    return Board(board.rules, rows)


def cases(name):
    """The entries of a case file, as pytest parameters. The published boards are not ours to ship."""
    path = REAL if name == "real" else CASES / f"{name}.json"
    if not path.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"{path.name} is not here"))]
    return [pytest.param(case, id=case["name"]) for case in json.loads(path.read_text(encoding="utf-8"))]


def models(variables, clauses):
    """Every assignment that satisfies the clauses, in order."""
    assignments = itertools.product(*((-variable, variable) for variable in range(1, variables + 1)))
    return [each for each in assignments if all(set(each) & set(clause) for clause in clauses)]


def small_formula(seed):
    """Empty, unit, long and tautological clauses, repeated literals, unused variables, and no clauses."""
    rng = random.Random(seed)
    variables = rng.randint(0, 7)
    lengths = rng.choices(range(8), [1, 4, 8, 14, 6, 4, 2, 2], k=rng.choice([0, 1, 2, 3, 5, 8]))
    literals = [sign * variable for variable in range(1, variables + 1) for sign in (1, -1)]
    return variables, [rng.choices(literals, k=length if literals else 0) for length in lengths]


def shuffled(board, seed):
    """The same board with its pegs, colours and rows in another order."""
    rng = random.Random(seed)
    pegs, colors = (rng.sample(range(size), size) for size in (board.rules.pegs, len(board.rules.colors)))
    rows = [Row(tuple(colors[guess[peg]] for peg in pegs), rating) for guess, rating in board.rows]
    return Board(board.rules, rng.sample(rows, len(rows)))
