"""SymPy's own tests of the five functions, with ours in their place."""

import pytest
from sympy.polys.tests import test_polytools as theirs

import smartcas

NAMES = ["resultant", "discriminant", "subresultants", "factor", "factor_list"]
TESTS = ["test_resultant", "test_discriminant", "test_subresultants", "test_factor"]
TESTS += ["test_factor_large", "test_factor_noeval", "test_factor_terms"]


@pytest.mark.parametrize("test", TESTS)
def test_passes_with_ours_swapped_in(test, monkeypatch):
    calls = []

    def counted(function):
        return lambda *args, **kwargs: calls.append(function) or function(*args, **kwargs)

    for name in NAMES:
        monkeypatch.setattr(theirs, name, counted(getattr(smartcas, name)))
    getattr(theirs, test)()
    assert calls
