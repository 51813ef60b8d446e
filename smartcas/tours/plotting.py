"""The picture of a tour."""

from typing import Any

import numpy as np

from smartcas.tours.arrays import Floats
from smartcas.tours.tour import Tour

_MOST_LABELS = 60


def plot_tour(tour: Tour, ax: Any) -> Any:
    """Draw a tour, with its start marked and, if there are few, its places named."""
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plotting needs matplotlib: pip install 'smartcas[plot]'") from error
        _, ax = pyplot.subplots(layout="constrained")
    points = tour.coordinates
    if points is None:
        points = _round_a_circle(tour)
        ax.set_axis_off()
    weight = min(1.0, 15 / np.sqrt(1 + len(points)))
    line = np.concatenate((points, points[: tour.cycle]))
    ax.plot(*line.T, marker="o", markersize=4 * weight, linewidth=1.5 * weight**0.5)
    ax.plot(*points[:1].T, marker="*", markersize=13, color="tab:red")
    if len(points) <= _MOST_LABELS:
        for label, point in dict(zip(tour.order, points, strict=True)).items():
            style = {"textcoords": "offset points", "fontsize": 8, "parse_math": False}
            ax.annotate(str(label), point, xytext=(4, 4), **style)
    proof = "optimal" if tour.optimal else f"lower bound {tour.lower_bound:,.8g}"
    ax.set(title=f"length {tour.length:,.8g} ({proof})", aspect="equal", adjustable="datalim")
    return ax


def _round_a_circle(tour: Tour) -> Floats:
    rank = {label: index for index, label in enumerate(dict.fromkeys(tour.order))}
    angles = 2 * np.pi * np.array([rank[label] for label in tour.order]) / max(1, len(rank))
    return np.column_stack((np.sin(angles), np.cos(angles)))
