"""The commands that need no search: score and convert."""

import sys
from typing import Annotated, Literal

import typer

from keypeg.cli.request import BoardWords, Request
from keypeg.game import rate
from keypeg.notation import read_codes, write_board


def score(request: Request, secret: str, guess: str) -> None:
    """Rate a guess against a secret."""
    rules, codes = read_codes([secret, guess], request.flags)
    rating = rate(codes[0], codes[1], rules.feedback)
    numbers = rules.feedback.numbers(rating)
    names = ["black"] * rules.feedback.tells_places + ["white"] * rules.feedback.tells_colors
    request.screen.describe(rules)
    request.screen.answer(
        {"rating": numbers}, [", ".join(f"{n} {name}" for n, name in zip(numbers, names, strict=True))]
    )


def convert(
    request: Request,
    words: BoardWords = None,
    form: Annotated[
        Literal["json", "text", "csv"], typer.Option("--to", "--format", help="What to write.")
    ] = "json",
) -> None:
    """Show how a board was read, as a file that reads back the same."""
    board = request.board(words)
    written = write_board(board, "json" if request.screen.as_json else form)
    request.screen.preamble_aside()
    sys.stdout.buffer.write(written.encode())
