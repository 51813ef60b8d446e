"""Measurements as arrays, with features from the code that inference uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smartcas_training.kind import Kind
from smartcas_training.timings import Record

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

# Errors are fitted as logarithms, so "none" needs a floor and "no answer" a ceiling.
LEAST_ERROR, GREATEST_ERROR = 1e-5, 10.0


@dataclass(frozen=True)
class Dataset:
    """One row for each problem; `seconds`, `finished` and `errors` have a column for each method.

    Seconds are NaN where a method is not admissible, and a lower bound where it did not finish.
    """

    methods: list[str]
    exact: Flags
    families: NDArray[np.str_]
    features: Floats
    seconds: Floats
    finished: Flags
    errors: Floats | None
    heuristic: Indices


def tabulate(kind: Kind[Any], records: Sequence[Record]) -> Dataset:
    """Build the arrays from the records on which some method finished."""
    selector = kind.selector
    methods = list(selector.methods)
    records = [r for r in records if any(run.status == "ok" for run in r.runs.values())]
    if not records:
        raise ValueError("there are no timings to fit")
    seconds = np.full((len(records), len(methods)), np.nan)
    errors = seconds.copy()
    finished = np.zeros(seconds.shape, np.bool_)
    features, heuristic = [], []
    for row, record in enumerate(records):
        problem = kind.load(record.problem)
        features.append(selector.features(problem))
        heuristic.append(methods.index(selector.heuristic(problem)))
        ruled_out = selector.ruled_out(problem)
        answers = {name: run.answer for name, run in record.runs.items() if run.status == "ok"}
        error_of = kind.errors(answers) if kind.errors else {}
        for column, name in enumerate(methods):
            if name in record.runs and name not in ruled_out:
                seconds[row, column] = record.runs[name].seconds
                finished[row, column] = name in answers
                errors[row, column] = error_of.get(name, np.nan)
    return Dataset(
        methods,
        np.array([method.exact for method in selector.methods.values()]),
        np.array([record.family for record in records]),
        np.array(features, np.float64),
        seconds,
        finished,
        errors.clip(LEAST_ERROR, GREATEST_ERROR) if kind.errors else None,
        np.array(heuristic),
    )
