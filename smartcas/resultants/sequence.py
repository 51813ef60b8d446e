"""The subresultant remainder sequence (W. S. Brown, "The subresultant PRS algorithm", 1978)."""

from collections.abc import Iterator
from typing import Any

from smartcas.polynomials.limits import power, product
from smartcas.polynomials.rings import Polynomial, degree, leading


def remainders(f: Polynomial, g: Polynomial) -> Iterator[tuple[Polynomial, Any]]:
    """Yield each member from g on, with the principal subresultant coefficient of its degree.

    It needs deg f >= deg g >= 0. The member after one of degree d is the subresultant S_(d-1).
    """
    m, n = degree(f), degree(g)
    lead = leading(g)
    principal, divisor = power(lead, m - n), (-1) ** (m - n + 1)
    while True:
        yield g, principal
        if n == 0:
            return
        # The scaled f has an exact quotient, so FLINT's remainder is the pseudo-remainder.
        f, g = g, product(f, power(lead, m - n + 1)) % g / divisor
        if not g:
            return
        m, n = n, degree(g)
        divisor = -lead * power(-principal, m - n)
        lead = leading(g)
        principal = power(lead, m - n) / power(principal, m - n - 1)


def last_subresultant(f: Polynomial, g: Polynomial) -> Any:
    """Return the resultant."""
    m, n = degree(f), degree(g)
    for member, principal in remainders(f, g) if m >= n else remainders(g, f):
        if degree(member) == 0:
            return -principal if m < n and m * n & 1 else principal
    return leading(f) * 0
