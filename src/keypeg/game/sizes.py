"""The largest boards that Keypeg accepts."""

from keypeg.game.errors import InputError

MAX_PEGS = 20_000
MAX_COLORS = 100_000
MAX_ROWS = 100_000
MAX_CANDIDATES = 1_000_000
MAX_CELLS = 50_000_000
MAX_LABEL = 100


def check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise InputError(f"the limit is {most:,} {what}, and this board has more. Use a smaller board.")
