"""The ways in: text, a file, a stream, arguments and single codes."""

import os
from collections.abc import Sequence
from typing import BinaryIO

from keypeg.game import Code, Feedback, InputError, Rules, quoted
from keypeg.notation.board_file import looks_like_json, transcribe_json
from keypeg.notation.characters import decode
from keypeg.notation.flags import Flags, overlay
from keypeg.notation.limits import MAX_BYTES, check_limit
from keypeg.notation.palette import inferred_colors, own_labels
from keypeg.notation.transcript import (
    Reading,
    Transcript,
    Written,
    located,
    pegs_seen,
    spell_codes,
    to_reading,
)

_NO_FLAGS = Flags()


def read_text(text: str, flags: Flags = _NO_FLAGS, name: str = "") -> Reading:
    """A board file's JSON, or any typed notation. `name` opens the place in an error."""
    with located(quoted(name, 200)):
        check_limit(len(text), MAX_BYTES, "characters")
        text = text.lstrip("\ufeff")
        if looks_like_json(text):
            return to_reading(transcribe_json(text, flags))
        return read_arguments([line for line in text.splitlines() if line.strip()], flags)


def read_file(path: str | os.PathLike[str], flags: Flags = _NO_FLAGS) -> Reading:
    name = os.fspath(path)
    try:
        with open(path, "rb") as stream:
            with located(quoted(name, 200)):
                check_limit(os.fstat(stream.fileno()).st_size, MAX_BYTES, "bytes")
            return read_stream(stream, flags, name)
    except OSError as error:
        raise InputError(
            f"cannot read this file ({error.strerror}). Check the path.", quoted(name, 200)
        ) from None


def read_stream(stream: BinaryIO, flags: Flags = _NO_FLAGS, name: str = "") -> Reading:
    with located(quoted(name, 200)):
        data = stream.read(MAX_BYTES + 1)
        check_limit(len(data), MAX_BYTES, "bytes")
        return read_text(decode(data), flags)


def read_arguments(args: Sequence[str], flags: Flags = _NO_FLAGS) -> Reading:
    """Rows given inline. With none, the empty board."""
    import json

    cells = [arg.replace("=", " ").replace(",", " ").split() for arg in args]
    rows = [{"guess": guess, "rating": [int(n) for n in numbers]} for guess, *numbers in cells]
    return to_reading(transcribe_json(json.dumps({"rows": rows}), flags))


def read_code(text: str, rules: Rules) -> Code:
    codes = [Written(quoted(text), text)]
    return spell_codes(rules, codes, pegs_seen(codes))[0]


def read_codes(texts: Sequence[str], flags: Flags = _NO_FLAGS) -> tuple[Rules, list[Code]]:
    stated = overlay(flags, Flags())
    codes = [Written(quoted(text), text) for text in texts]
    seen = {str(peg) for peg in pegs_seen(codes)}
    if stated.colors is None and inferred_colors(seen, False) is None:
        stated = overlay(Flags(colors=own_labels(seen)), stated)
    board = to_reading(
        Transcript(stated, [], [], Feedback(stated.feedback or "standard"), candidates=codes)
    ).board
    return board.rules, list(board.candidates or ())
