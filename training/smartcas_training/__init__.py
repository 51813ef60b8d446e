"""Training of the selectors: generate problems, measure methods, fit, export."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smartcas_training.retraining import train as train


def __getattr__(name: str) -> Any:
    """Import `train` on first use: a machine that only measures needs no scikit-learn."""
    if name != "train":
        raise AttributeError(f"module 'smartcas_training' has no attribute {name!r}")
    from smartcas_training.retraining import train

    return train
