"""Inputs of the kinds that people bring, with values computed by PARI/GP."""

import json
from functools import cache
from pathlib import Path

import pytest
import sympy
from sympy.polys import polyerrors

from oracles import METHODS
from smartcas import explain, resultant

LINES = (Path(__file__).parent / "cases.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
read = cache(sympy.sympify)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", CASES)
def test_case(name, method):
    case = CASES[name]
    arguments = [read(text) for text in (case["f"], case["g"], *case["gens"])]
    options = case["options"] | {"method": method}
    if "raises" in case:
        with pytest.raises(getattr(polyerrors, case["raises"])):
            resultant(*arguments, **options)
        return
    choice = explain(resultant, *arguments, **case["options"])
    assert choice.method != "sympy"
    if method in choice.ruled_out:
        with pytest.raises(ValueError, match="cannot solve this problem"):
            resultant(*arguments, **options)
        return
    value, expected = resultant(*arguments, **options), read(case["expected"])
    if "rtol" in case:
        errors = (value - expected).as_coefficients_dict().values()
        scale = max(map(abs, expected.as_coefficients_dict().values()))
        assert max(map(abs, errors)) <= case["rtol"] * scale
    elif value != expected:
        assert case["sympy"].startswith("agrees (equal") or name == "many-denominators"
        assert sympy.expand(sympy.numer(sympy.together(value - expected))) == 0
