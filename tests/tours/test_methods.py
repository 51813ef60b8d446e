"""Every method against brute force, and the exact ones against each other."""

import math

import networkx as nx
import numpy as np
import pytest

from smartcas import NoTourError, shortest_tour
from tours.tour_cases import (
    EXACT,
    HEURISTICS,
    KINDS,
    NAMES,
    brute_force,
    check,
    close,
    euclidean,
    matrix_of,
)

SHAPES = [
    {},
    {"cycle": False},
    {"cycle": False, "start": 2},
    {"cycle": False, "end": 1},
    {"cycle": False, "start": 2, "end": 1},
]


def check_method(method, matrix, best, shape, **given):
    given = given or {"distances": matrix}
    try:
        tour = shortest_tour(method=method, **given, **shape)
    except NoTourError:
        assert best == math.inf
    except RuntimeError:
        assert method in HEURISTICS
        assert np.isinf(matrix).any()
    else:
        check(tour, matrix, best, **shape)
        assert tour.optimal or method in HEURISTICS


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_method_against_brute_force(kind, directed):
    rng = np.random.default_rng(len(kind))
    for shape in SHAPES:
        for size in (3, 4, 5, 7):
            matrix = matrix_of(kind, rng, size, directed)
            best = brute_force(matrix, **shape)
            for method in ["auto", "meta", *NAMES]:
                check_method(method, matrix, best, shape)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_method_against_the_dynamic_programme(kind, directed):
    rng = np.random.default_rng(len(kind))
    for shape in SHAPES:
        matrix = matrix_of(kind, rng, 14, directed)
        best = shortest_tour(distances=matrix, method="dynamic", **shape).length
        for method in NAMES:
            check_method(method, matrix, best, shape)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_branching_methods_agree_with_cp_sat(kind, directed):
    rng = np.random.default_rng(len(kind))
    matrix, shape = matrix_of(kind, rng, 26, directed), SHAPES[len(kind) % len(SHAPES)]
    best = shortest_tour(distances=matrix, method="ilp", **shape).length
    check_method("branch_and_cut", matrix, best, shape)
    assert close(shortest_tour(distances=matrix, gamma=1, **shape).length, best)
    check(
        shortest_tour(distances=matrix, method="one_tree", time_limit=0.3, **shape),
        matrix,
        best,
        **shape,
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_points_without_a_matrix_give_what_their_matrix_gives(shape):
    points = np.random.default_rng(1).random((110, 2))
    points[100:] = points[:10]
    points = np.concatenate((points, points[:10] + 0.01))
    matrix = euclidean(points)
    best = shortest_tour(distances=matrix, method="branch_and_cut", **shape).length
    for method in ["branch_and_cut", *(name for name in HEURISTICS if name != "routing")]:
        check_method(method, matrix, best, shape, places=points)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_sparse_graphs_give_what_their_matrix_gives(kind, shape):
    rng = np.random.default_rng(2)
    graph = kind(nx.gnm_random_graph(120, 600, seed=2, directed=kind is nx.DiGraph))
    nx.add_cycle(graph, [2, *range(3, 120), 0, 1])
    for _, _, record in graph.edges(data=True):
        record["weight"] = int(rng.integers(1, 100))
    matrix = nx.to_numpy_array(graph, nonedge=np.inf)
    best = shortest_tour(distances=matrix, method="branch_and_cut", **shape).length
    for method in ("auto", "branch_and_cut", "chained_lk", "or_opt"):
        check_method(method, matrix, best, shape, places=graph)


@pytest.mark.parametrize(
    ("method", "excess"),
    [
        ("greedy", 0.3),
        ("greedy_cycle", 0.3),
        ("two_opt", 0.1),
        ("or_opt", 0.08),
        ("annealing", 0.04),
        ("routing", 0.1),
        ("lin_kernighan", 0.03),
        ("chained_lk", 0.01),
        ("genetic", 0.001),
    ],
)
def test_heuristics_are_as_good_as_they_are_known_to_be(method, excess):
    points = np.random.default_rng(3).random((120, 2))
    best = shortest_tour(points, method="branch_and_cut").length
    assert shortest_tour(points, method=method).length <= best * (1 + excess)


@pytest.mark.parametrize("method", EXACT)
def test_potentials_shift_every_tour_alike(method):
    rng = np.random.default_rng(4)
    matrix, potentials = matrix_of("integers", rng, 15, False), rng.integers(-999, 999, 15)
    shifted = shortest_tour(distances=matrix + potentials + potentials[:, None], method=method)
    plain = shortest_tour(distances=matrix, method=method)
    assert shifted.length == plain.length + 2 * potentials.sum()


@pytest.mark.parametrize("method", ["auto", *EXACT])
@pytest.mark.parametrize(
    "graph",
    [nx.petersen_graph(), nx.grid_2d_graph(3, 5), nx.barbell_graph(6, 0), nx.star_graph(12)],
)
def test_graphs_without_a_tour(graph, method):
    with pytest.raises(NoTourError, match="no tour exists"):
        shortest_tour(graph, method=method)


@pytest.mark.parametrize("gamma", [None, 0, 1])
@pytest.mark.parametrize(
    "graph",
    [
        nx.tutte_graph(),
        nx.grid_2d_graph(21, 21),
        nx.disjoint_union(nx.complete_graph(60), nx.complete_graph(60)),
        nx.windmill_graph(2, 40),
    ],
)
def test_larger_graphs_without_a_tour(graph, gamma):
    with pytest.raises(NoTourError):
        shortest_tour(graph, gamma=gamma)


def test_a_heuristic_that_fails_proves_nothing_and_auto_goes_on():
    graph = nx.random_regular_graph(3, 200, seed=1)
    with pytest.raises(RuntimeError, match="one may exist"):
        shortest_tour(graph, method="greedy")
    tour = shortest_tour(graph, gamma=0)
    assert nx.is_path(graph, tour.route)
    assert (tour.length, tour.optimal) == (200, True)
