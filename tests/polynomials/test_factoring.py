from random import Random

import flint
import pytest
import sympy
from sympy import Mul, Poly, Rational, expand, sin, sqrt
from sympy.abc import a, x, y

from smartcas import TooLargeError, factor, factor_list


def random_input(random):
    def piece():
        terms = [
            random.choice([1, -1, 2, -3, 6, Rational(1, 2)])
            * Mul(*random.choices([x, y, a, 1, 1], k=random.randint(0, 2)))
            for _ in range(random.randint(1, 3))
        ]
        return (sum(terms) or x) ** random.choice([1, 1, 1, 2])

    f = Mul(*[piece() for _ in range(random.randint(1, 3))])
    forms = [f, expand(f), expand(f), expand(f) * piece(), f + piece(), expand(f) / piece()]
    return random.choice([*forms, Poly(f, x, y, a), Poly(f, y, x)])


def outcome(function, *arguments, **options):
    try:
        return sympy.srepr(function(*arguments, **options))
    except sympy.PolynomialError as error:
        return type(error)


@pytest.mark.parametrize("seed", range(4))
def test_results_equal_sympys(seed):
    random = Random(seed)
    for _ in range(120):
        f, gens = random_input(random), random.choice([(), (), (), (x,), (y, x), (a, y, x)])
        assert factor(f, *gens) == sympy.factor(f, *gens)
        options = random.choice([{}, {}, {"polys": True}, {"polys": False}])
        theirs = outcome(sympy.factor_list, f, *gens, **options)
        assert outcome(factor_list, f, *gens, **options) == theirs


def test_polynomials_over_q_do_not_reach_sympy(monkeypatch):
    monkeypatch.delattr(sympy, "factor")
    monkeypatch.delattr(sympy, "factor_list")
    f = expand((x + 2**31 * y) * (x + 1) / 3)
    assert factor(f) == factor(f, x) == (x + 2**31 * y) * (x + 1) / 3
    assert factor_list(f) == (Rational(1, 3), [(x + 1, 1), (x + 2**31 * y, 1)])


@pytest.mark.parametrize(
    ("f", "options"),
    [
        (x**2 - 2, {"extension": sqrt(2)}),
        (x**2 + 1, {"modulus": 2}),
        (sin(x) ** 2 - 1, {}),
        (x**2 - 0.25, {}),
        (12, {}),
        (x**sympy.S.Half * (y**2 - 1), {}),
    ],
)
def test_other_input_goes_to_sympy(f, options):
    assert factor(f, **options) == sympy.factor(f, **options)
    assert factor_list(f, **options) == sympy.factor_list(f, **options)


def test_a_huge_power_is_not_expanded():
    assert factor((x**2 - y**2) ** 10**9) == (x - y) ** 10**9 * (x + y) ** 10**9
    with pytest.raises(TooLargeError):
        factor(x ** (2**70) - 1)


def test_flint_polynomials():
    u, _ = flint.fmpz_mpoly_ctx.get(("u", "v")).gens()
    unit, factors = factor_list(-2 * (u + 2**31) * (u + 1))
    assert (unit, sorted(map(str, factors))) == (-2, ["(u + 1, 1)", "(u + 2147483648, 1)"])
    with pytest.raises(ValueError, match="not prime"):
        factor(flint.nmod_poly([1, 2, 3], 15))
