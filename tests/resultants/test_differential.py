import pytest

from differential import check


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_random_calls_match_sympy_and_the_definition(first):
    outcomes = [check(seed) for seed in range(first, first + 100)]
    assert outcomes.count("SymPy and definition") > 40
