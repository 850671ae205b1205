"""The flags that every command shares, and the exit status that every command ends with."""

import inspect
import os
import re
import sys
import time
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Option

from keypeg.cli.screen import Screen
from keypeg.game import Board, Code, InputError, LimitReached, Rules, quoted
from keypeg.game.errors import StopReason
from keypeg.jobs import Limit
from keypeg.jobs.progress import watched_by
from keypeg.notation import GAMES, Flags, read_arguments, read_code, read_file, read_stream

BoardWords = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[BOARD]", help="A file, - for standard input, or rows such as RRBB=1,1 GYRB=0,3."
    ),
]

_FILE_NAME = re.compile(r"[^=]*\.[A-Za-z]{2,5}|\.{0,2}[/\\].*")


class Request:
    def __init__(
        self,
        pegs: Annotated[int | None, Option(metavar="N", help="Pegs in a code.")] = None,
        colors: Annotated[
            str | None, Option("--colors", "--colours", help="6, 1-6, A-F, RBGYOV or red,blue,...")
        ] = None,
        feedback: Annotated[str | None, Option(help="standard, black, white or per-slot.")] = None,
        repeats: Annotated[bool | None, Option(help="Whether the secret may repeat a colour.")] = None,
        guess_repeats: Annotated[bool | None, Option(help="Whether proposed guesses may.")] = None,
        game: Annotated[str | None, Option(help=", ".join(GAMES) + ".")] = None,
        ratings: Annotated[
            str | None, Option(help="What two numbers mean: a pair of exact, misplaced and total.")
        ] = None,
        marks: Annotated[str | None, Option(help="The marks for exact, then misplaced, such as XO.")] = None,
        as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
        time_limit: Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")] = None,
        memory_limit: Annotated[
            float | None, Option(metavar="MB", help="By default, half of the free memory.")
        ] = None,
        threads: Annotated[int | None, Option(metavar="N", help="By default, every core.")] = None,
        seed: Annotated[int | None, Option(metavar="N", help="Makes random choices repeatable.")] = None,
    ) -> None:
        self._started = time.monotonic()
        self._limit = Limit(time_limit, memory_mb=memory_limit, threads=threads)
        self.flags = Flags(
            pegs=pegs,
            colors=colors,
            feedback=feedback,
            repeats=repeats,
            guess_repeats=guess_repeats,
            game=game,
            ratings=ratings,
            marks=marks,
        )
        self.screen, self.seed = Screen(as_json), seed

    @property
    def limit(self) -> Limit:
        """What is left of the limit."""
        if self._limit.seconds is None:
            return self._limit
        seconds = max(0.0, self._limit.seconds - (time.monotonic() - self._started))
        return Limit(seconds, memory_mb=self._limit.memory_mb, threads=self._limit.threads)

    def board(self, words: list[str] | None) -> Board:
        words = words or []
        files = [word for word in words if word == "-" or os.path.exists(word) or _FILE_NAME.fullmatch(word)]
        if files and len(words) > 1:
            raise InputError(
                "a file cannot be mixed with other boards. Give one file, or rows.", quoted(files[0])
            )
        if not files:
            reading = read_arguments(words, self.flags)
        elif files == ["-"]:
            reading = read_stream(sys.stdin.buffer, self.flags, "standard input")
        else:
            reading = read_file(files[0], self.flags)
        self.screen.describe(reading.board.rules, reading.notes)
        return reading.board

    @staticmethod
    def code(text: str, rules: Rules, flag: str) -> Code:
        try:
            return read_code(text, rules)
        except InputError as error:
            raise error.at(flag) from None


def as_command(command: Callable[..., StopReason | None]) -> Callable[..., None]:
    """Give a command the shared flags. It takes a Request first, and returns what stopped it, if anything."""
    shared = inspect.signature(Request).parameters
    _, *own = inspect.signature(command).parameters.values()

    def run(**arguments: Any) -> None:
        try:
            request = Request(**{name: arguments.pop(name) for name in shared})
            with watched_by(request.screen):
                stopped_by = command(request, **arguments)
            sys.stdout.flush()
        except InputError as error:
            Screen.warn(str(error))
            raise typer.Exit(2) from None
        except LimitReached as stop:
            stopped_by = stop.reason
        except MemoryError:
            stopped_by = "memory"
        except KeyboardInterrupt:
            stopped_by = "interrupt"
        except BrokenPipeError:  # the reader has all that it wants, as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
        if stopped_by is not None:
            Screen.warn(str(LimitReached(stopped_by)))
            raise typer.Exit(130 if stopped_by == "interrupt" else 3)

    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in (*own, *shared.values())]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = command.__doc__
    return run
