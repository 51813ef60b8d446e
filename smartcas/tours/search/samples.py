"""A problem on which to compile and load the kernels."""

import numpy as np

from smartcas.tours.distances import Points
from smartcas.tours.encoding import encode
from smartcas.tours.metrics import METRICS
from smartcas.tours.problem import Problem
from smartcas.tours.request import Places, Request


def sample_problem() -> Problem:
    """Return points that are just too many to be treated as a small problem."""
    points = Points(np.random.default_rng(0).random((70, 2)), METRICS["euclidean"])
    return encode(Request(Places(range(points.size), points))).problem
