"""Determinants of matrices of polynomials, within the memory limit."""

from collections.abc import Iterable, Iterator
from typing import Any

from flint import fmpz_mat, fmpz_mod_ctx, fmpz_mod_mat

from smartcas.polynomials import limits
from smartcas.polynomials.rings import Polynomial
from smartcas.resultants.problem import Problem

Matrix = list[list[Any]]

# Elimination multiplies two large minors where expansion multiplies one by a small entry. This is
# how many of expansion's products one of its steps is worth, by the number of parameters.
_STEP_WORTH = (1, 3, 40, 400, 4000)
_MOST_PRODUCTS = 3_000_000


def _extensions(subset: int, support: int, closed: int) -> Iterator[int]:
    """Yield each column, as a bit, that the next row may add to a subset of columns.

    No later row has an entry in the closed columns, so the subset must come to hold them all.
    """
    free, owed = support & ~subset, closed & ~subset
    if owed:
        free &= 0 if owed & (owed - 1) else owed
    while free:
        yield (bit := free & -free)
        free ^= bit


def _patterns(rows: Matrix) -> list[tuple[int, int]]:
    """Return each row's nonzero columns, and the columns that are closed after it."""
    patterns, closed = [], (1 << len(rows)) - 1
    for row in reversed(rows):
        support = sum(1 << column for column, entry in enumerate(row) if entry)
        patterns.append((support, closed))
        closed &= ~support
    return patterns[::-1]


def _expansion_is_within(patterns: Iterable[tuple[int, int]], products: float) -> bool:
    """Say whether expansion by minors needs no more than this many products."""
    subsets = {0}
    for support, closed in patterns:
        larger = set()
        for subset in subsets:
            for bit in _extensions(subset, support, closed):
                larger.add(subset | bit)
                products -= 1
            if products < 0:
                return False
        subsets = larger
    return True


def _by_minors(rows: Matrix, patterns: list[tuple[int, int]], problem: Problem) -> Polynomial:
    """Expand row by row, computing each minor once (Gentleman and Johnson, 1976)."""
    ring, term_bytes = problem.f.context(), problem.term_bytes
    minors = {0: ring.constant(1)}
    for row, (support, closed) in zip(rows, patterns, strict=True):
        larger: dict[int, Polynomial] = {}
        held = sum(map(len, minors.values()))
        widest = max(map(len, row))
        while minors:
            subset, minor = minors.popitem()
            if not minor:
                continue
            limits.check_memory(
                (held + 2 * min(widest * len(minor), problem.terms)) * term_bytes, "the minors"
            )
            for bit in _extensions(subset, support, closed):
                column = bit.bit_length() - 1
                term = row[column] * minor
                if (total := larger.get(subset | bit)) is None:
                    total = larger[subset | bit] = ring.constant(0)
                held -= len(total)
                (total.isub if (subset >> column).bit_count() & 1 else total.iadd)(term)
                held += len(total)
            held -= len(minor)
        minors = larger
    return next(iter(minors.values()), ring.constant(0))


def _by_elimination(rows: Matrix, problem: Problem) -> Polynomial:
    """Bareiss's fraction-free elimination (1968), pivoting on the entry with the fewest terms."""
    previous, swaps = problem.f.context().constant(1), 0
    while rows:
        candidates = [(len(row[0]), i) for i, row in enumerate(rows) if row[0]]
        if not candidates:
            return previous * 0
        index = min(candidates)[1]
        swaps += index
        pivot, *pivot_row = rows.pop(index)
        held = sum(len(entry) for row in rows for entry in row)
        for i, (head, *tail) in enumerate(rows):
            rows[i] = [
                (limits.product(pivot, a) - limits.product(head, b)) / previous
                for a, b in zip(tail, pivot_row, strict=True)
            ]
            held += sum(map(len, rows[i])) - sum(map(len, tail))
            limits.check_memory(held * problem.term_bytes, "the matrix")
        previous = pivot
    return -previous if swaps & 1 else previous


def product_budget(size: int, parameters: int) -> float:
    """Return how many products expansion by minors may take before elimination is preferred."""
    return min(_STEP_WORTH[min(parameters, len(_STEP_WORTH) - 1)] * size**3 / 3, _MOST_PRODUCTS)


def determinant(rows: Matrix, problem: Problem) -> Any:
    """Return the determinant of a matrix over the problem's ring of coefficients."""
    if not problem.parameters:
        if problem.modulus:
            integers = [list(map(int, row)) for row in rows]
            return int(fmpz_mod_mat(integers, fmpz_mod_ctx(problem.modulus)).det())
        return fmpz_mat(rows).det()
    rows = [list(column) for column in zip(*rows, strict=True)]  # shifts make columns the shorter
    size, patterns = len(rows), _patterns(rows)
    products = product_budget(size, len(problem.parameters))
    if size << (size - 1) <= products or _expansion_is_within(patterns, products):
        return _by_minors(rows, patterns, problem)
    return _by_elimination(rows, problem)


def shifts(coefficients: list[Any], count: int) -> Matrix:
    """Return the rows of p, x p, ..., x**(count - 1) p, with the constant column first."""
    zero = [coefficients[0] * 0]
    return [zero * i + coefficients + zero * (count - 1 - i) for i in range(count)]
