"""The rule that decides without a model."""

from smartcas.resultants.problem import Problem

# Maple does not publish its threshold. This one gives its rule the least total time on the shipped
# timings; tests/training/test_learning.py checks that it still does.
MODULAR_FROM_DEGREE = 3


def maples_rule(problem: Problem, threshold: int = MODULAR_FROM_DEGREE) -> str:
    """Maple's documented rule, over our methods.

    In one or two variables over the rationals: the modular method at high degree, subresultants at
    low degree. Otherwise Bezout's determinant.
    """
    if problem.modulus or len(problem.parameters) > 1:
        return "bezout"
    return "modular" if max(problem.m, problem.n) >= threshold else "subresultant"
