"""Polynomials over Q from text, which is parsed and never evaluated.

sum = product {("+" | "-") product};  product = signed {("*" | "/") signed};
signed = {"+" | "-"} primary [("^" | "**") integer];  primary = number | name | "(" sum ")"
"""

import re
from collections.abc import Sequence
from typing import Any

import flint

from smartcas.polynomials import limits
from smartcas.polynomials.codec import Fraction, add_fractions
from smartcas.polynomials.rings import context

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+", re.ASCII)
_TOKEN = re.compile(rf"{_NAME.pattern}|{_NUMBER.pattern}|\*\*|\S", re.ASCII)
_DEEPEST = 200


class _Parser:
    """Recursive descent, to an integer polynomial and an integer denominator."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self._text, self._ring = text, context(len(names))
        self._variables = dict(zip(names, self._ring.gens(), strict=True))
        self._tokens = [("", len(text))]
        self._tokens += [(match[0], match.start()) for match in _TOKEN.finditer(text)][::-1]

    def _fail(self, expected: str) -> ValueError:
        token, position = self._tokens[-1]
        shown = self._text if len(self._text) < 60 else self._text[:57] + "..."
        found = f"{token[:20]!r} at position {position + 1}" if token else "the end"
        return ValueError(f"cannot read {shown!r}: expected {expected}, found {found}")

    def _take(self, *tokens: str) -> str:
        return self._tokens.pop()[0] if self._tokens[-1][0] in tokens else ""

    def whole(self) -> Fraction:
        value = self._sum(0)
        if self._tokens[-1][0]:
            raise self._fail("an operator (write a product as 2*x)")
        return value

    def _sum(self, depth: int) -> Fraction:
        terms = [self._product(depth)]
        while self._tokens[-1][0] in ("+", "-"):
            terms.append(self._product(depth))
        return add_fractions(terms)

    def _product(self, depth: int) -> Fraction:
        a, b = self._signed(depth)
        while operator := self._take("*", "/"):
            start = self._tokens[-1]
            c, d = self._signed(depth)
            if operator == "/":
                if not c or not c.is_constant():
                    self._tokens.append(start)
                    raise self._fail("a nonzero number as the divisor")
                c, d = self._ring.constant(d), int(c.leading_coefficient())
            a, b = limits.product(a, c), b * d
        return a, b

    def _signed(self, depth: int) -> Fraction:
        sign = 1
        while token := self._take("+", "-"):
            sign *= -1 if token == "-" else 1
        a, b = self._primary(depth)
        if self._take("^", "**"):
            if not (self._tokens[-1][0].isascii() and self._tokens[-1][0].isdigit()):
                raise self._fail("a whole number as the exponent")
            limits.check_exponent(exponent := int(flint.fmpz(self._tokens.pop()[0])))
            a, b = limits.power(a, exponent), limits.power(b, exponent)
        return sign * a, b

    def _primary(self, depth: int) -> Fraction:
        token = self._tokens[-1][0]
        if token in self._variables:
            return self._variables[self._take(token)], 1
        if _NUMBER.fullmatch(token):
            whole, _, decimals = self._take(token).partition(".")
            return self._ring.constant(flint.fmpz(whole + decimals)), 10 ** len(decimals)
        if depth == _DEEPEST:
            raise self._fail(f"at most {_DEEPEST} levels of brackets")
        if not self._take("("):
            raise self._fail("a number, a variable or a bracket")
        value = self._sum(depth + 1)
        if not self._take(")"):
            raise self._fail("an operator or a closing bracket")
        return value


def names_in(text: str) -> list[str]:
    """Return the names in a text, sorted."""
    return sorted(set(_NAME.findall(text)))


def parse_fraction(text: str, names: Sequence[str]) -> Fraction:
    """Return an integer polynomial in the named variables, and an integer denominator."""
    return _Parser(text, names).whole()


def parse_polynomials(texts: Sequence[str], variable: str) -> list[Any]:
    """Return `fmpq_mpoly`s of one ring, whose first variable is the given one.

    Every name is a variable, and decimals are exact.

    >>> parse_polynomials(["(x + I)^2", "0.5*x - 1/3"], "x")
    [x^2 + 2*x*I + I^2, 1/2*x - 1/3]
    """
    found = {name for text in texts for name in names_in(text)}
    if not _NAME.fullmatch(variable):
        raise ValueError(f"{variable!r} is not a variable's name")
    names = (variable, *sorted(found - {variable}))
    fractions = [parse_fraction(text, names) for text in texts]
    if variable not in found:
        raise ValueError(f"the variable {variable} is in none of the polynomials")
    ring = flint.fmpq_mpoly_ctx.get(names, "lex")
    return [flint.fmpq_mpoly(numerator, ring) / denominator for numerator, denominator in fractions]
