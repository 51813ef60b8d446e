"""Fitting the network that ships: a regressor from features to each method's log cost."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from smartcas_training.dataset import Dataset, Flags, Floats

_BATCH = 64
_PUSH = 0.3  # a run that was cut off is expected to lie this far above a prediction near its bound
_LEARNING_RATES = (3e-3, 3e-3, 3e-3, 2e-3, 2e-3, 1e-3, 1e-3, 5e-4, 2e-4, 1e-4)


class Examples(NamedTuple):
    """Rows of features, their log costs (NaN where unknown), and which are only lower bounds."""

    features: Floats
    logs: Floats
    censored: Flags

    def joined(self, other: "Examples", copies: int = 1) -> "Examples":
        """Return these rows followed by copies of the other's."""
        pairs = zip(self, other, strict=True)
        columns: list[Any] = [np.concatenate([mine, *[theirs] * copies]) for mine, theirs in pairs]
        return Examples(*columns)


def examples(data: Dataset) -> Examples:
    """Return what a regressor learns from: each method's seconds, and then any errors."""
    logs, censored = np.log(data.charged), ~data.finished
    if data.errors is not None:
        logs = np.hstack([logs, np.log(data.errors)])
        censored = np.hstack([censored, np.zeros_like(censored)])
    return Examples(data.features, logs, censored)


def fit(
    known: Examples, layers: tuple[int, ...] = (96, 64), alpha: float = 0.04, steps: int = 15_000
) -> Pipeline:
    """Fit a small ReLU network, which extrapolates power laws as straight lines in log space.

    An unfinished run only bounds its cost from below, and an inadmissible one says nothing. Each
    round fills those in from the previous round's predictions (Schmee and Hahn, "A simple method
    for regression analysis with censored data", 1979).
    """
    scaler = StandardScaler()
    inputs = scaler.fit_transform(known.features)
    unknown = np.isnan(known.logs)
    means = np.nansum(known.logs, axis=0) / np.maximum((~unknown).sum(axis=0), 1)
    logs = known.logs - means
    batch = min(_BATCH, len(logs))
    epochs = max(1, round(steps / len(_LEARNING_RATES) * batch / len(logs)))
    network = MLPRegressor(
        hidden_layer_sizes=layers,
        alpha=alpha,
        batch_size=batch,
        max_iter=epochs,
        n_iter_no_change=len(_LEARNING_RATES) * epochs,
        warm_start=True,
        random_state=np.random.RandomState(0),
    )
    targets = np.where(unknown, np.nanmax(logs, axis=1, keepdims=True), logs)
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
    ):
        warnings.filterwarnings("error", "Training interrupted")  # scikit-learn swallows Ctrl-C
        for rate in _LEARNING_RATES:
            try:
                network.set_params(learning_rate_init=rate).fit(inputs, targets)
            except UserWarning:
                raise KeyboardInterrupt from None
            predicted = network.predict(inputs)
            beyond = predicted + _PUSH * np.exp(np.minimum(logs - predicted, 0) / 3)
            targets = np.where(known.censored, np.maximum(logs, beyond), logs)
            targets = np.where(unknown, predicted, targets)
    network.intercepts_[-1] += means
    for weights in network.coefs_:
        weights[np.abs(weights) < 1e-12] = 0  # subnormal numbers make inference slow
    return make_pipeline(scaler, network)
