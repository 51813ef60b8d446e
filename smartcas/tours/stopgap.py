"""A tour for when time runs out before one of OR-Tools' solvers has any. It needs no kernel."""

import numpy as np

from smartcas.tours.problem import MISSING, Outcome, Problem


def stopgap(problem: Problem) -> Outcome:
    """Go to the nearest unvisited place each time. Among missing edges that would seldom work."""
    if not problem.complete:
        return Outcome(None)
    order = [int(problem.fixed[-1, 0]) if len(problem.fixed) else 0]
    costs, barred = problem.matrix(), np.zeros(problem.size, np.int64)
    for _ in range(problem.size - 1):
        barred[order[-1]] = 3 * MISSING
        order.append(int((costs[order[-1]] + barred).argmin()))
    return problem.outcome(np.array(order))
