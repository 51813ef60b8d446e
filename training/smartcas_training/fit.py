"""Fitting a regressor from features to the logarithm of each method's cost."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from smartcas_training.dataset import Dataset, Floats, Indices

_LAYERS = (96, 64)
_STEPS_A_ROUND, _BATCH = 1500, 64
_LEARNING_RATES = (3e-3, 3e-3, 3e-3, 2e-3, 2e-3, 1e-3, 1e-3, 5e-4, 2e-4, 1e-4)
_CENSORED_MARGIN = np.log(2)


def _targets(data: Dataset, rows: Indices) -> tuple[Floats, Any]:
    """Return the log costs (NaN where unknown), and which of them are only lower bounds."""
    logs, censored = np.log(data.seconds[rows]), ~data.finished[rows]
    if data.errors is not None:
        logs = np.hstack([logs, np.log(data.errors[rows])])
        censored = np.hstack([censored, np.zeros_like(censored)])
    return logs + censored * _CENSORED_MARGIN, censored


def fit(data: Dataset, rows: Indices) -> Pipeline:
    """Fit a small ReLU network, which extrapolates power laws as straight lines in log space.

    An unfinished run only bounds its cost from below, and an inadmissible one says nothing. Each
    round fills those in from the previous round's predictions (Schmee and Hahn, "A simple method
    for regression analysis with censored data", 1979).
    """
    scaler = StandardScaler()
    inputs = scaler.fit_transform(data.features[rows])
    logs, censored = _targets(data, rows)
    unknown = np.isnan(logs)
    means = np.nansum(logs, axis=0) / np.maximum((~unknown).sum(axis=0), 1)
    logs -= means
    batch = min(_BATCH, len(rows))
    epochs = max(1, _STEPS_A_ROUND * batch // len(rows))
    network = MLPRegressor(
        hidden_layer_sizes=_LAYERS,
        alpha=0.02,
        batch_size=batch,
        max_iter=epochs,
        n_iter_no_change=len(_LEARNING_RATES) * epochs,
        warm_start=True,
        random_state=0,
    )
    targets = np.nan_to_num(logs)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate in _LEARNING_RATES:
            network.set_params(learning_rate_init=rate).fit(inputs, targets)
            predicted = network.predict(inputs)
            targets = np.where(unknown | (censored & (predicted > logs)), predicted, logs)
    network.intercepts_[-1] += means
    for weights in network.coefs_:
        weights[np.abs(weights) < 1e-12] = 0  # subnormal numbers make inference slow
    return make_pipeline(scaler, network)
