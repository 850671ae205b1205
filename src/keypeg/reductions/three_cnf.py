"""Turn any formula into one whose clauses have three different variables, with the same number of models.

The usual way to split a long clause leaves its helper free, which changes the count. Here every helper
variable is determined by the variables before it.
"""

from collections import defaultdict
from itertools import product

from keypeg.reductions.formula import Assignment, Clause, Formula


def proper(formula: Formula, least_size: int = 0) -> Formula:
    """A proper 3-CNF comes back as it is, unless variables + 3 * clauses falls short of `least_size`."""
    clauses = [tuple(dict.fromkeys(clause)) for clause in formula.clauses]
    clauses = [clause for clause in clauses if len(set(map(abs, clause))) == len(clause)]  # not tautologies
    if all(len(clause) == 3 for clause in clauses) and formula.variables + 3 * len(clauses) >= least_size:
        return Formula(formula.variables, clauses)
    # Seven clauses force three helpers to be false, and those fill the short clauses.
    variables = formula.variables + 3
    false = tuple(range(variables - 2, variables + 1))
    result: list[Clause] = [
        signed for signed in product(*((each, -each) for each in false)) if signed != false
    ]
    for clause in clauses:
        if len(clause) > 3:
            either = clause[0]
            for literal in clause[1:-2]:
                variables += 1
                result += [
                    (-variables, either, literal),
                    (variables, -either, false[0]),
                    (variables, -literal, false[0]),
                ]
                either = variables
            clause = (either, *clause[-2:])
        result.append((*clause, *false)[:3])
    return Formula(variables, result)


def with_helpers(converted: Formula, assignment: Assignment) -> Assignment:
    """Extend an assignment to the helpers: each is false unless a clause that ends with it needs it true."""
    ending_with = defaultdict(list)
    for clause in converted.clauses:
        ending_with[max(clause, key=abs)].append(clause)
    true = set(assignment)
    for helper in range(len(assignment) + 1, converted.variables + 1):
        true.add(helper if any(map(true.isdisjoint, ending_with[helper])) else -helper)
    return tuple(sorted(true, key=abs))
