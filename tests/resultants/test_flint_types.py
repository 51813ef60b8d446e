"""python-flint polynomials in, and python-flint values out."""

from random import Random

import flint
import pytest
from flint import fmpq, fmpq_poly, fmpz_mat, fmpz_poly, nmod_poly

from oracles import METHODS, sylvester_rows
from smartcas import discriminant, resultant, subresultants

NAMES = ("x", "y", "z")
DENSE = {
    "Z": fmpz_poly,
    "Q": lambda c: fmpq_poly(c, 6),
    "mod 7": lambda c: nmod_poly(c, 7),
    "mod 12": lambda c: nmod_poly(c, 12),
    "big mod 7": flint.fmpz_mod_poly_ctx(7),
    "big prime": flint.fmpz_mod_poly_ctx(2**127 - 1),
    "big composite": flint.fmpz_mod_poly_ctx(6 * 2**100),
}
SPARSE = {
    "Z": flint.fmpz_mpoly_ctx.get(NAMES, "lex"),
    "Z, degrevlex": flint.fmpz_mpoly_ctx.get(NAMES, "degrevlex"),
    "Q": flint.fmpq_mpoly_ctx.get(NAMES, "deglex"),
    "mod 101": flint.nmod_mpoly_ctx.get(NAMES, modulus=101),
    "mod 12": flint.nmod_mpoly_ctx.get(NAMES, modulus=12),
    "big mod 101": flint.fmpz_mod_mpoly_ctx.get(NAMES, modulus=101, ordering="deglex"),
    "big prime": flint.fmpz_mod_mpoly_ctx.get(NAMES, modulus=2**127 - 1),
    "big composite": flint.fmpz_mod_mpoly_ctx.get(NAMES, modulus=6 * 2**100),
}


def lifted(p):
    return [int(6 * c if isinstance(c, fmpq) else c) for c in p.coeffs()][::-1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ring", DENSE)
def test_univariate(ring, method):
    random = Random(6)
    for _ in range(40):
        f, g = (
            DENSE[ring]([random.randint(-3, 8) for _ in range(random.randint(0, 7))]) for _ in "fg"
        )
        value = resultant(f, g, method=method)
        assert type(value) is type(f[0])
        expected = fmpz_mat(sylvester_rows(lifted(f), lifted(g))).det() if f and g else 0
        scale = 6 ** max(f.degree() + g.degree(), 0) if ring == "Q" else 1
        assert value * scale == f[0] * 0 + expected
        if (d := f.degree()) > 0:
            over_z = fmpz_poly(lifted(f)[::-1]).discriminant()
            scale = 6 ** (2 * d - 2) if ring == "Q" else 1
            assert discriminant(f, method=method) * scale == f[0] * 0 + over_z
        sequence = subresultants(f, g)
        assert all(type(member) is type(f) for member in sequence)
        if value and f.degree() >= g.degree() > 0 and sequence[-2].degree() == 1:
            assert sequence[-1][0] == value


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", SPARSE)
def test_multivariate(name, method):
    random, ring, integers = Random(7), SPARSE[name], SPARSE["Z"]

    def into_ring(p):
        modulus = int(ring.modulus()) if hasattr(ring, "modulus") else 0
        return sum(
            (ring.term(1, e) * int(c % modulus if modulus else c) for e, c in p.terms()),
            ring.constant(0),
        )

    for _ in range(15):
        f, g = (
            integers.from_dict(
                {tuple(random.choices(range(3), k=3)): random.randint(1, 9) for _ in range(5)}
            )
            for _ in "fg"
        )
        variable = random.choice(NAMES)
        value = resultant(into_ring(f), into_ring(g), variable, method=method)
        assert value.context() is ring
        assert value == into_ring(f.resultant(g, variable))
        if f.degrees()[NAMES.index(variable)] > 0:
            value = discriminant(into_ring(f), variable, method=method)
            assert value == into_ring(f.discriminant(variable))


def test_rational_coefficients_and_ways_to_name_the_variable():
    x, y, z = SPARSE["Q"].gens()
    f, g = y**2 / 3 + x, y * z / 5 - 1
    assert resultant(f, g, "y") == resultant(f, g, y) == resultant(f, g, 1) == f.resultant(g, "y")
    assert resultant(f, g) == f.resultant(g, "x")
    assert subresultants(f, g, "y") == [f, g, f.resultant(g, "y")]


def test_numbers_and_rings_coerce_as_in_flint():
    assert resultant(fmpz_poly([1, 0, 1]), 3) == 9
    assert resultant(fmpz_poly([1, 0, 1]), fmpq_poly([1, 2], 2)) == fmpq(5, 4)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((nmod_poly([1, 1], 5), nmod_poly([1, 2], 7)), ValueError, "not in one ring"),
        ((SPARSE["Z"].gen(0), SPARSE["Z, degrevlex"].gen(0)), ValueError, "not in one ring"),
        ((SPARSE["Z"].gen(0), fmpz_poly([1, 2])), ValueError, "not in one ring"),
        ((fmpz_poly([1, 2]), "x"), ValueError, "not in one ring"),
        ((SPARSE["Z"].gen(0), SPARSE["Z"].gen(1), "w"), ValueError, "not a variable"),
        ((SPARSE["Z"].gen(0), SPARSE["Z"].gen(1), "x", "y"), TypeError, "one variable"),
        ((flint.arb_poly([1, 2]), flint.arb_poly([1, 3])), TypeError, "not supported"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        resultant(*arguments)
