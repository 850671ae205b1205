"""The boards that are timed."""

import json
import random
from pathlib import Path

import keypeg
from keypeg import Board, Code, Row, Rules

_LADDER = Path(__file__).parents[1] / "tests" / "cases" / "ladder.json"


def ladder() -> list[tuple[str, Board, int | None]]:
    """Each board's name, the board, and its listed count."""
    return [
        (case["name"], keypeg.parse(json.dumps(case)), case["count"] and int(case["count"]))
        for case in json.loads(_LADDER.read_text())
    ]


def played(rules: Rules, rows: int, seed: str) -> Board:
    """Random guesses against a random secret."""
    rng, colors = random.Random(seed), range(len(rules.colors))

    def draw() -> Code:
        return tuple(rng.choices(colors, k=rules.pegs) if rules.repeats else rng.sample(colors, rules.pegs))

    secret, guesses = draw(), [draw() for _ in range(rows)]
    return Board(rules, [Row(guess, keypeg.rate(secret, guess, rules.feedback)) for guess in guesses])
