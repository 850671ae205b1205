"""Clocks, and the tables that their readings go into."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

_KEYPEG = str(Path(sys.executable).with_name("keypeg"))


class Run(NamedTuple):
    answer: dict[str, Any]
    seconds: float
    megabytes: float


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The median of a few runs."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return statistics.median(times)


def command(*arguments: str, text: str = "", **environment: str) -> Run:
    """A whole `keypeg` process: its JSON, wall time and peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(
        [_KEYPEG, *arguments, "--json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    ) as process:
        process.stdin.write(text)
        process.stdin.close()
        answer = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return Run(answer, time.perf_counter() - started, usage.ru_maxrss / 1024)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |")


def target(met: bool, text: str) -> bool:
    print(f"- {'Met' if met else 'MISSED'}: {text}")
    return met
