"""Refit the shipped models from the committed timings: python -m smartcas_training.refit"""

from pathlib import Path

from smartcas.selection.kinds import KINDS
from smartcas_training.measure import Effort
from smartcas_training.pipeline import build

CHECKOUT = Path(__file__).parents[2]


def shipped_timings(kind: str) -> Path:
    """Return where a checkout keeps the timings behind a shipped model."""
    return CHECKOUT / "training" / "timings" / f"{kind}.jsonl.gz"


if __name__ == "__main__":
    for name in KINDS:
        model = CHECKOUT / "native_models" / "smartcas_models" / f"{name}.onnx"
        print(build(name, shipped_timings(name), model, Effort(seconds=0), judge=False))
