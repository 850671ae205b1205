"""The "cnf" key of a board file, which ties the board's codes to a formula's assignments."""

from collections.abc import Mapping
from typing import Any

from keypeg.game import Board, InputError
from keypeg.notation.limits import check_format
from keypeg.notation.transcript import located
from keypeg.reductions.formula import Formula
from keypeg.reductions.lemmas import Reduction


def carried_by(reduction: Reduction) -> dict[str, Any]:
    formula = reduction.three_cnf
    helpers = formula.variables - reduction.variables
    return {
        "cnf": {"format": 1, "variables": reduction.variables, "helpers": helpers, "clauses": formula.clauses}
    }


def stored_reduction(board: Board, carried: Mapping[str, Any]) -> Reduction:
    if "cnf" not in carried:
        raise InputError('this board has no formula under "cnf". Use a board file that reduce wrote.')
    with located('"cnf"'):
        match carried["cnf"]:
            case {"format": version, **rest}:
                check_format(version)
                match rest:
                    case {"variables": int(variables), "helpers": int(helpers), "clauses": list(clauses)} if (
                        min(variables, helpers) >= 0
                        and all(isinstance(c, list) and len(c) == 3 for c in clauses)
                    ):
                        return Reduction(
                            board=board, variables=variables, three_cnf=Formula(variables + helpers, clauses)
                        )
        raise InputError("this is not as reduce wrote it. Run reduce again.")
