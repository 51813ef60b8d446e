"""The whole of training in one call: generate, measure, fit, export."""

import platform
from importlib.metadata import version
from pathlib import Path

import numpy as np

from smartcas_training.dataset import tabulate
from smartcas_training.evaluate import held_out_predictions, report
from smartcas_training.export import export
from smartcas_training.fit import fit
from smartcas_training.kind import kind_named
from smartcas_training.measure import measure
from smartcas_training.timings import write_atomically


def train(
    kind_name: str,
    timings: Path,
    output: Path,
    *,
    count: int = 2000,
    seconds: float = 600,
    workers: int = 1,
    seed: int = 0,
    validate: bool = True,
) -> str:
    """Measure what `timings` lacks, write a model to `output`, and return a report on it.

    With `seconds=0` nothing is measured, and the model is refitted from the stored timings.
    """
    kind = kind_named(kind_name)
    data = tabulate(kind, measure(kind, timings, count, seconds, workers, seed))
    provenance = {
        "problems": len(data.features),
        "families": sorted(set(data.families.tolist())),
        "machine": platform.machine(),
        "versions": {name: version(name) for name in ("smartcas", "scikit-learn", "skl2onnx")},
    }
    pipeline = fit(data, np.arange(len(data.features)))
    write_atomically(output, export(pipeline, data, kind.selector.feature_names, provenance))
    summary = f"Wrote {output}, fitted on {len(data.features)} problems."
    if validate and len(set(data.families)) > 1:
        summary += "\n\n" + report(data, held_out_predictions(data))
    return summary
