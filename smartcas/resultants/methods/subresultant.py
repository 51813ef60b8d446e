"""FLINT's own resultant: Ducos' subresultant algorithm, or its choice for one variable."""

from typing import Any

from smartcas.resultants.problem import Problem


def solve(problem: Problem) -> Any:
    """Return the resultant."""
    if problem.parameters:
        return problem.f.resultant(problem.g, 0)
    value = problem.f.resultant(problem.g)
    return int(value) if problem.modulus else value
