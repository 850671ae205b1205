"""Random 3-CNF formulas counted through their boards, beside Ganak on the formula itself."""

import json
import random
import time
from argparse import Namespace
from collections.abc import Iterator
from itertools import count, islice

import pyganak

import keypeg
from benchmarks.measuring import command, cpu_seconds, header, row, target
from keypeg import Board, Formula, Row
from keypeg.notation import board_json

_SECONDS = {(20, 91): 3, (50, 218): 20}


def through_boards(options: Namespace) -> bool:
    header(
        "Variables, clauses", "Board", "Slowest process", "Slowest count", "Ganak on that formula", "Ratio"
    )
    met = True
    for (variables, clauses), most in _SECONDS.items():
        formulas = list(islice(_satisfiable(variables, clauses), len(options.seeds)))
        ganak = list(map(_ganak, formulas))
        for to in "standard", "black", "white":
            processes, counts = [], []
            for formula, (models, theirs) in zip(formulas, ganak, strict=True):
                board = keypeg.reduce(formula, to).board
                for each in board, _shuffled(board):
                    run = command("count", "-", text=json.dumps(board_json(each)))
                    if run.answer["count"] != str(models):
                        raise SystemExit(f"Ganak counts {models}, and the {to} board {run.answer['count']}")
                    processes.append(run.seconds)
                counts.append((cpu_seconds(lambda each=each: keypeg.count(each), 1), theirs))
            ours, theirs = max(counts)
            row(f"{variables}, {clauses}", to, max(processes), ours, theirs, f"{theirs / ours:.2f}")
            met &= max(processes) < most
    header("Variables, clauses", "Pegs in the board", "Seconds to reduce", "Nanoseconds a peg")
    rates = []
    for variables in 25, 50, 100, 200:
        formula = _random_formula(variables, variables * 4, 0)
        board, seconds = (
            keypeg.reduce(formula).board,
            cpu_seconds(lambda formula=formula: keypeg.reduce(formula), 1),
        )
        rates.append(seconds / (pegs := board.rules.pegs * len(board.rows)) * 1e9)
        row(f"{variables}, {variables * 4}", f"{pegs:,}", seconds, round(rates[-1]))
    print()
    return target(met, "every board, shuffled or not, is counted within 3 s and 20 s.") & target(
        rates[-1] < 2 * rates[0], "reduce takes time in proportion to its output."
    )


def _satisfiable(variables: int, clauses: int) -> Iterator[Formula]:
    formulas = (_random_formula(variables, clauses, seed) for seed in count())
    return (formula for formula in formulas if keypeg.unique(keypeg.reduce(formula).board).solutions)


def _random_formula(variables: int, clauses: int, seed: int) -> Formula:
    rng = random.Random(seed)
    triples = [rng.sample(range(1, variables + 1), 3) for _ in range(clauses)]
    return Formula(variables, [[rng.choice((each, -each)) for each in triple] for triple in triples])


def _ganak(formula: Formula) -> tuple[int, float]:
    counter = pyganak.Counter()
    counter.new_vars(formula.variables)
    counter.add_clauses(formula.clauses)
    started = time.process_time()
    return counter.count(), time.process_time() - started


def _shuffled(board: Board) -> Board:
    rng = random.Random(0)
    pegs, colors = (rng.sample(range(size), size) for size in (board.rules.pegs, len(board.rules.colors)))
    rows = [Row(tuple(colors[guess[peg]] for peg in pegs), rating) for guess, rating in board.rows]
    return Board(board.rules, rng.sample(rows, len(rows)))
