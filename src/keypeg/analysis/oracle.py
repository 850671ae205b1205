"""Many questions about one board and its neighbours, under one limit."""

from collections.abc import Collection
from itertools import islice

from keypeg.counting.listing import stream
from keypeg.counting.planner import Need, Plan
from keypeg.game import Board, Code
from keypeg.jobs import Job


class Oracle:
    def __init__(self, board: Board, job: Job) -> None:
        self.board, self.job = board, job
        self.rows = frozenset(range(1, len(board.rows) + 1))
        self._agreeing: list[frozenset[int]] = []
        self._clashing: list[frozenset[int]] = []

    def count(self, board: Board) -> int:
        return Plan(board, self.job, Need.TOTAL).count().exact

    def solutions(self, board: Board, most: int) -> list[Code]:
        return list(islice(stream(Plan(board, self.job, Need.NUMBERS)), most))

    def agree(self, rows: Collection[int]) -> bool:
        """Whether some secret fits these rows. An answer also settles every subset or superset."""
        self.job.check()
        rows = frozenset(rows)
        if any(rows <= known for known in self._agreeing):
            return True
        if any(rows >= known for known in self._clashing):
            return False
        if found := self.solutions(self.board.without(self.rows - rows), 1):
            self._agreeing.append(self.rows.difference(self.board.wrong_rows(found[0])))
        else:
            self._clashing.append(rows)
        return bool(found)
