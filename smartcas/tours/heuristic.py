"""The choices that need no model."""

from smartcas.tours.problem import Problem

_TINY = 10  # up to here the dynamic programme ends before a model could choose
_SMALL = 50
_QUICKLY_PROVED = 150


def shortcut(problem: Problem) -> str | None:
    """Name the method for a problem that is too small to be worth a decision."""
    return "dynamic" if problem.size <= _TINY else None


def exact_method(problem: Problem) -> str:
    """Name the exact method that is usually fastest at this size."""
    return "one_tree" if problem.size <= _SMALL else "branch_and_cut"


def rule_of_thumb(problem: Problem, gamma: float | None) -> str:
    """Name a method for a value of gamma, in even steps from the fastest to the best."""
    if gamma is None or 0.75 <= gamma < 1:
        return exact_method(problem) if problem.size <= _QUICKLY_PROVED else "chained_lk"
    if gamma == 1:
        return exact_method(problem)
    return ("greedy", "or_opt", "lin_kernighan")[int(4 * gamma)]
