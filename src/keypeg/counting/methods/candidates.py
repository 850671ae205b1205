"""Count by rating every listed candidate. The only method for a board with `candidates`."""

from keypeg.counting.census import Listed
from keypeg.game import Board
from keypeg.jobs import Job


def census(board: Board, job: Job) -> Listed:
    candidates = set(board.candidates or ())
    fitting = []
    for number, code in enumerate(candidates):
        job.report("Rating the candidates", number / len(candidates))
        if board.fits(code):
            fitting.append(code)
    return Listed(board.rules, fitting)
