"""The public way to read a board: the command's rule and reading flags, as keywords."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from keypeg.game import Board
from keypeg.notation import Flags, read_file, read_text


class ReadingOptions(TypedDict, total=False):
    pegs: int
    colors: int | str | Sequence[str]
    feedback: str
    repeats: bool
    guess_repeats: bool
    game: str
    ratings: str
    marks: str


def parse(text: str, **options: Unpack[ReadingOptions]) -> Board:
    """Read a board as people write it, or a board file's JSON."""
    return read_text(text, Flags(**options)).board


def load(path: str | PathLike[str], **options: Unpack[ReadingOptions]) -> Board:
    """Read a board from a JSON, text or spreadsheet file."""
    return read_file(Path(path), Flags(**options)).board
