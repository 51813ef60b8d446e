"""What the model is told about a problem. Nothing here loops over terms."""

from math import log

from smartcas.resultants.problem import Problem

# Costs follow power laws, so every feature but the flags is a logarithm.
FEATURE_NAMES = (
    "higher_degree",
    "lower_degree",
    "parameters",
    "has_parameters",
    "has_several_parameters",
    "terms_of_higher",
    "terms_of_lower",
    "fill_of_higher",
    "fill_of_lower",
    "result_degree",
    "result_points",
    "result_box",
    "result_terms",
    "integer_words",
    "stored_words",
    "primes",
    "has_modulus",
    "modulus_fits_word",
    "minors",
)


def features(problem: Problem) -> list[float]:
    """Return the features, in the order of FEATURE_NAMES. Swapping f and g changes none."""
    m, n, terms_m, terms_n = problem.m, problem.n, len(problem.f), len(problem.g)
    if (m, terms_m) < (n, terms_n):
        m, n, terms_m, terms_n = n, m, terms_n, terms_m
    parameters, modulus = len(problem.parameters), problem.modulus
    fits_word = problem.fits_word
    return [
        log(m),
        log(n),
        log(1 + parameters),
        parameters > 0,
        parameters > 1,
        log(terms_m),
        log(terms_n),
        log(min(1, terms_m / (m + 1))),
        log(min(1, terms_n / (n + 1))),
        log(1 + problem.total),
        log(problem.points),
        log(problem.box),
        log(problem.terms),
        log(1 + problem.bits / 64),
        log(1 + problem.stored_bits / 64),
        0 if fits_word else log(1 + problem.bits // 200),
        modulus > 0,
        fits_word,
        min(m, 16) / 4,  # expansion by minors is exponential until elimination takes over
    ]
