"""Chained Lin-Kernighan (Applegate, Cook and Rohe 2003): kick the tour, repair it, and repeat."""

from smartcas.tours.budget import Budget
from smartcas.tours.problem import Outcome, Problem
from smartcas.tours.search.chained import ChainedSearch

_ASCENT_ROUNDS = 100
_KICKS_A_NODE = 10


def solve(problem: Problem, budget: Budget) -> Outcome:
    """Kick."""
    search = ChainedSearch(problem, budget, _ASCENT_ROUNDS)
    search.tighten_bound()
    search.kick(min(30000, _KICKS_A_NODE * search.weights.size))
    return search.outcome()
