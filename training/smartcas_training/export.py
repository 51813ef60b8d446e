"""Writing a fitted model as ONNX, checked against scikit-learn."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
from onnx.helper import set_model_props
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.pipeline import Pipeline

from smartcas.selection.models import FORMAT_VERSION, Model
from smartcas_training.dataset import Dataset

_TOLERANCE = 1e-3


def export(
    pipeline: Pipeline, data: Dataset, features: Sequence[str], provenance: Mapping[str, object]
) -> bytes:
    """Return the model file, after running it on every row through the library's own loader."""
    graph = to_onnx(
        pipeline,
        initial_types=[("features", FloatTensorType([1, len(features)]))],
        name="smartcas",
        target_opset={"": 17, "ai.onnx.ml": 3},
    )
    graph.graph.output[0].type.tensor_type.ClearField("shape")  # skl2onnx declares it wrongly
    graph.opset_import.sort(key=lambda opset: opset.domain)
    metadata = {
        "format_version": FORMAT_VERSION,
        "features": list(features),
        "methods": data.methods,
        "targets": ["seconds"] if data.errors is None else ["seconds", "error"],
        "provenance": provenance,
    }
    set_model_props(graph, {key: json.dumps(value) for key, value in metadata.items()})
    content: bytes = graph.SerializeToString()
    model = Model(content, features)
    exported = np.array([model.predict(row) for row in data.features.tolist()])
    difference = np.abs(exported - pipeline.predict(data.features)).max()
    if not difference < _TOLERANCE:
        raise RuntimeError(f"the exported model differs from scikit-learn's by {difference:.2g}")
    return content
