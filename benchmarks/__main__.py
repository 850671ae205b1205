"""Print the benchmark's tables as Markdown. Exit with 1 if a target is missed."""

import argparse
import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one thread each means one, and NumPy reads this on import

from benchmarks import analysis, counting, formulas

PARTS = {
    "processes": counting.processes,
    "unlisted": counting.unlisted,
    "analysis": analysis.answers,
    "formulas": formulas.through_boards,
    "peers": counting.peers,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--peer-seconds", type=float, default=60.0)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3], help="for more ladders")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    met = [PARTS[part](options) for part in options.only]
    sys.exit(0 if all(met) else 1)
