"""The list of commands, and how a run ends."""

import io
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import keypeg
from keypeg.cli.request import as_command

COMMANDS = {
    "count": "counting",
    "solve": "counting",
    "unique": "counting",
    "sample": "counting",
    "odds": "counting",
    "score": "boards",
    "convert": "boards",
}
"""Each command, with the module that holds it."""


def build_app(arguments: list[str]) -> typer.Typer:
    """Only the command that is asked for gets loaded: start-up is most of a small board's time."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(as_command(getattr(import_module(f"keypeg.cli.{COMMANDS[name]}"), name)))
    return app


def main() -> NoReturn:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Nothing here gains from BLAS threads, and they would spin beside --threads 1.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build_app(sys.argv[1:])(prog_name="keypeg")
    except SystemExit as end:
        if threading.active_count() == 1:
            raise
        # A stopped worker may still be compiling or sorting, and Python would wait for it.
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(end.code if isinstance(end.code, int) else 0)
    sys.exit()


def _show_version(asked: bool) -> None:
    if asked:
        print(f"keypeg {keypeg.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Exact analysis of Mastermind, Bulls and Cows and lock riddles.

    Try: keypeg count RRBB=1,1 GYRB=0,3
    """
