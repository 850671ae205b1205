"""CountedParts without counting: draw a code that fits the totals, and keep it if the black pegs fit too.

Exactly uniform, and quick where the black pegs are likely, as they are with many colours and few rows.
"""

import math
from random import Random

import numpy as np

from keypeg.counting.clues import Clues
from keypeg.counting.forecast import log_chance_of_places
from keypeg.counting.methods import colors
from keypeg.counting.model import Model
from keypeg.game import Code
from keypeg.jobs import Job

_PATIENCE = 100  # times the draws that a solution should take


def cost(model: Model, samples: int) -> float:
    """Return rough seconds for drawing so many solutions."""
    clues = model.clues
    if not clues.feedback.tells_places or (log_chance := _log_chance(clues)) < -30:
        return math.inf
    draws = samples * math.exp(-log_chance)
    return colors.table_cost(model) + draws * (2e-5 + 1e-6 * (clues.pegs + 2 * len(clues.groups)))


def sample(model: Model, samples: int, rng: Random, job: Job) -> list[Code] | None:
    """Draw solutions, or return None where the first is overdue, since there may be none."""
    clues, histograms = model.clues, model.pooled_histograms
    orders = histograms.orders_around(clues.fixed)
    if not orders.total:
        return []
    codes: list[Code] = []
    patience = _PATIENCE * (1 + math.exp(-_log_chance(clues)))
    while len(codes) < samples:
        job.report("Drawing codes", len(codes) / samples)
        if not codes and (patience := patience - 1) < 0:
            return None
        code: list[int] = []
        for (group, _), amount in zip(histograms.groups, orders.draw(rng), strict=False):
            amount -= clues.fixed[group[0]]
            if clues.rules.repeats:
                code += (rng.choice(group) for _ in range(amount))
            else:
                code += (group[index] for index in rng.sample(range(len(group)), amount))
        rng.shuffle(code)
        for peg, color in sorted(clues.fixed_pegs.items()):
            code.insert(peg, color)
        short = clues.blacks - (clues.guesses == np.array(code)).sum(axis=1)
        if ((short >= 0) & (short <= clues.black_slack)).all() and clues.board.fits(tuple(code)):
            codes.append(tuple(code))
    return codes


def _log_chance(clues: Clues) -> float:
    """Return roughly how likely a draw is to be kept. The fixed pegs are put in place, and not drawn."""
    return min(0.0, log_chance_of_places(clues) + len(clues.fixed_pegs) * math.log(clues.colors))
