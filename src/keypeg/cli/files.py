"""Read a command's input file and write its output."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from keypeg.game import InputError, quoted

output_option = click.option("-o", "--output", metavar="FILE", help="Write here instead of standard output.")


def read_bytes(path: str, most: int) -> bytes:
    """Up to one byte more than `most`, so that the reader can refuse it."""
    try:
        with click.open_file(path, "rb") as stream:
            return bytes(stream.read(most + 1))
    except OSError as error:
        raise InputError(f"cannot read this file ({error.strerror}). Check the path.") from None


def write_text(path: str | None, text: str) -> None:
    """A file is written under another name and renamed, so an interrupted run leaves the old one whole."""
    data = text.encode()
    if path in (None, "-"):
        sys.stdout.buffer.write(data)
        return
    target = Path(os.path.realpath(str(path)))
    draft = target.parent / f".keypeg-{os.getpid()}.part"
    try:
        if target.exists() and not target.is_file():  # such as a pipe, which a rename would replace
            target.write_bytes(data)
        else:
            draft.write_bytes(data)
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write this file ({error.strerror}). Check the path.", quoted(path, 200)
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
