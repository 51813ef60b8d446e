"""Resultants by their definition, sharing no arithmetic with the library."""

import sympy
from sympy.polys.matrices import DomainMatrix

from smartcas.resultants.portfolio import SELECTOR

METHODS = ["auto", "meta", *SELECTOR.methods]


def sylvester_rows(a, b, zero=0):
    """The Sylvester matrix of two coefficient lists, each with its leading coefficient first."""
    m, n = len(a) - 1, len(b) - 1
    rows = [[zero] * i + a + [zero] * (n - 1 - i) for i in range(n)]
    return rows + [[zero] * i + b + [zero] * (m - 1 - i) for i in range(m)]


def determinant(rows):
    """The determinant of a matrix of rational functions of symbols, by Berkowitz's algorithm."""
    if not rows:
        return sympy.S.One
    matrix = DomainMatrix.from_list_sympy(len(rows), len(rows), rows)
    return matrix.domain.to_sympy(matrix.charpoly_berk()[-1]) * (-1) ** len(rows)


def sylvester_determinant(f, g, x):
    """The resultant of two expressions with rational functions over Q as coefficients."""
    f, g = sympy.Poly(f, x), sympy.Poly(g, x)
    if f.is_zero or g.is_zero:
        return sympy.S.Zero
    return determinant(sylvester_rows(f.all_coeffs(), g.all_coeffs()))
