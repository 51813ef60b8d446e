"""The greedy tour: the cheapest edges that leave each place with two and close no short cycle."""

from smartcas.tours.budget import Budget
from smartcas.tours.problem import Outcome, Problem
from smartcas.tours.search.fragments import first_tour
from smartcas.tours.search.graph import best_arcs, whole_graph
from smartcas.tours.search.samples import sample_problem
from smartcas.tours.search.weights import costs, places_of

_NEIGHBOURS = 5


def solve(problem: Problem, budget: Budget) -> Outcome:
    """Build one tour, in about n log n time for points."""
    _, _, order, bound = first_tour(problem, _NEIGHBOURS, budget)
    return problem.outcome(places_of(problem, order), bound)


def warm_up() -> None:
    """Run each kernel once."""
    problem = sample_problem()
    w = first_tour(problem, _NEIGHBOURS, Budget())[0]
    graph = whole_graph(problem, w)
    best_arcs(graph, costs(w, graph.tails(), graph.heads), _NEIGHBOURS)
