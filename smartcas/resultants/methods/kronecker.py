"""Kronecker substitution: the parameters become powers of two, and GMP does the arithmetic.

The resultant's coefficients are then the digits of one integer (von zur Gathen and Gerhard,
"Modern Computer Algebra", section 8.4).
"""

from itertools import product
from typing import Any

from flint import fmpz

from smartcas.polynomials.rings import dense, to_dense, with_modulus
from smartcas.resultants.problem import Problem
from smartcas.resultants.sequence import last_subresultant

_ONE = fmpz(1)


def solve(problem: Problem) -> Any:
    """Return the resultant."""
    f, g = problem.f, problem.g
    if not problem.parameters:
        if problem.modulus:
            f, g = (dense(list(map(int, p.coeffs()))) for p in (f, g))
        return last_subresultant(f, g)
    if problem.modulus:
        f, g = with_modulus(f, 0), with_modulus(g, 0)
    size = int(problem.bits + 2) // 8 + 1
    exponents = [range(1)] * f.context().nvars()
    values, count = {}, 1
    for variable, degree in zip(problem.parameters[::-1], problem.degrees[::-1], strict=True):
        values[variable] = _ONE << (8 * size * count)
        exponents[variable] = range(degree + 1)
        count *= degree + 1
    packed = last_subresultant(to_dense(f.subs(values)), to_dense(g.subs(values)))
    # Adding half the base to every digit makes them all positive, so that none borrows.
    half, read = 1 << (8 * size - 1), int.from_bytes
    zero = half.to_bytes(size, "little")
    data = (int(packed) + read(zero * count, "little")).to_bytes(size * count, "little")
    digits = zip(product(*exponents), range(0, size * count, size), strict=True)
    return problem.from_terms(
        {e: read(d, "little") - half for e, i in digits if (d := data[i : i + size]) != zero}
    )
