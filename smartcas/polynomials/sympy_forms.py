"""Sorting SymPy's call forms: common ones skip its option handling, and rare ones go through it."""

from contextlib import suppress
from typing import Any

from sympy import QQ, ZZ, Basic, Eq, Integer, Poly
from sympy.polys.polyerrors import ComputationFailed, PolificationFailed
from sympy.polys.polyoptions import allowed_flags, build_options
from sympy.polys.polytools import parallel_poly_from_expr, poly_from_expr

from smartcas.polynomials.atoms import Nature, in_sympy_order, nature
from smartcas.polynomials.codec import Codec, Unsupported
from smartcas.polynomials.expression_codec import ExpressionCodec
from smartcas.polynomials.last_resort import ForSymPy
from smartcas.polynomials.poly_codec import GenericPolyCodec, PolyCodec
from smartcas.polynomials.reading import Reader, Survey, check_powers
from smartcas.polynomials.writing import to_poly

Arguments = tuple[Any, ...]
Options = dict[str, Any]

# Options that mean the same for a Poly over Z or Q as for its expression.
_DOMAIN_OPTIONS = frozenset(["polys", "modulus", "symmetric", "domain"])


def inert_generators(gens: Arguments) -> Arguments:
    """Return generators given one by one or as a list, if they are distinct and inert."""
    if len(gens) == 1 and type(gens[0]) in (list, tuple):
        gens = tuple(gens[0])
    for gen in gens:
        if not (isinstance(gen, Basic) and gen.is_commutative and nature(gen) is Nature.INERT):
            raise Unsupported("a generator that needs SymPy's checks")
    if len(gens) > 1 and len(set(gens)) < len(gens):
        raise Unsupported("repeated generators")
    return gens


def _as_expression(value: Any) -> Any:
    if type(value) is int:
        return Integer(value)
    return value.lhs - value.rhs if type(value) is Eq else value


def _encode_directly(
    inputs: Arguments, gens: Arguments, options: Options, wants_value: bool
) -> Codec:
    """Take the forms whose result is an expression, over a domain that the input itself implies."""
    gens = inert_generators(gens)
    has_poly = isinstance(inputs[0], Poly) or isinstance(inputs[-1], Poly)
    rest = {key: value for key, value in options.items() if (key, value) != ("polys", False)}
    algebraic = rest.pop("extension") is True if "extension" in rest else None
    if rest or algebraic is False:
        raise Unsupported("options that choose a domain")
    if has_poly and not (wants_value and len(gens) == 1):
        raise Unsupported("the result is a Poly")
    return ExpressionCodec(list(map(_as_expression, inputs)), gens, algebraic=bool(algebraic))


def _quick_polys(inputs: Arguments, gens: Arguments, options: Options) -> Arguments:
    """Turn expressions over Q into `Poly`s ourselves, so that SymPy need not expand them."""
    domain = build_options(gens, options).domain
    is_ground = domain is None or domain.is_ZZ or domain.is_QQ or domain.is_FiniteField
    if not (is_ground and _DOMAIN_OPTIONS.issuperset(options)):
        raise Unsupported("options that change how an expression is read")
    if any(isinstance(p, Poly) for p in inputs):
        raise Unsupported("a Poly among the inputs")
    survey, named = Survey(inputs), inert_generators(gens)
    gens = named or in_sympy_order(frozenset(survey.atoms))
    if not gens or survey.precision or survey.below:
        raise Unsupported("not polynomials over Q")
    if not all(atom.is_Symbol and atom in gens for atom in survey.atoms):
        raise Unsupported("not polynomials over Q")
    fractions = list(map(Reader(gens, {}).fraction, inputs))
    columns = zip(*(p.degrees() for p, _ in fractions), strict=True)
    if not named and any(max(column) < 1 for column in columns):
        raise Unsupported("a generator cancelled")
    if any(type(q) is not int for _, q in fractions):
        raise Unsupported("an unevaluated division")
    ground = ZZ if all(p.content() % q == 0 for p, q in fractions) else QQ
    return tuple(to_poly(p, q, gens, ground) for p, q in fractions)


def _parse(
    function: str, inputs: Arguments, gens: Arguments, options: Options
) -> tuple[list[Any], bool]:
    """Return the inputs as `Poly`s of one ring, and whether the caller wants `Poly`s back."""
    f, g = inputs[0], inputs[-1]
    are_polys = isinstance(f, Poly) and isinstance(g, Poly) and not options
    if are_polys and f.gens == g.gens and gens in ((), f.gens) and f.domain == g.domain:
        return list(inputs), True
    allowed_flags(options, ["polys"])
    try:
        inputs = _quick_polys(inputs, gens, options)
        gens, options = (), options | {"polys": options.get("polys") or False}
    except Unsupported:
        inputs = tuple(map(check_powers, inputs))
    try:
        if len(inputs) == 1:
            poly, parsed = poly_from_expr(inputs[0], *gens, **options)
            return [poly], parsed.polys
        polys, parsed = parallel_poly_from_expr(inputs, *gens, **options)
    except PolificationFailed as error:
        raise ComputationFailed(function, len(inputs), error) from None
    return polys, parsed.polys


def encode_sympy(
    function: str, inputs: Arguments, gens: Arguments, options: Options, wants_value: bool
) -> Codec | ForSymPy:
    """Return the fastest codec that gives SymPy's behaviour for these arguments."""
    try:
        return _encode_directly(inputs, gens, options, wants_value)
    except Unsupported:
        pass
    polys, wants_polys = _parse(function, inputs, gens, options)
    with suppress(Unsupported):
        return PolyCodec(polys, wants_polys)
    with suppress(Unsupported):
        return GenericPolyCodec(polys, wants_polys)
    return ForSymPy(polys, wants_polys)
