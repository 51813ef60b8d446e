"""Judging a selector by total time on problem families that it has not seen."""

import numpy as np
from sklearn.model_selection import GroupKFold

from smartcas_training.dataset import Dataset, Floats
from smartcas_training.fit import fit

_FOLDS = 5
_UNFINISHED_PENALTY = 2


def held_out_predictions(data: Dataset) -> Floats:
    """Predict each row's log costs with a model that saw nothing of its family."""
    folds = GroupKFold(min(_FOLDS, len(set(data.families))))
    predicted = np.empty((len(data.features), len(data.methods) * (1 + (data.errors is not None))))
    for seen, unseen in folds.split(data.features, groups=data.families):
        predicted[unseen] = fit(data, seen).predict(data.features[unseen])
    return predicted


def report(data: Dataset, predicted: Floats) -> str:
    """Return a Markdown table of the time that each policy takes to reach an exact answer.

    An unfinished run counts twice its cap. Where a policy's method is not admissible, it counts
    as the slowest one that is.
    """
    rows = np.flatnonzero((data.finished & data.exact).any(axis=1))
    usable = (data.exact & ~np.isnan(data.seconds))[rows]
    charged = np.where(data.finished, data.seconds, _UNFINISHED_PENALTY * data.seconds)[rows]
    best = np.where(usable, charged, np.inf).min(axis=1)
    charged = np.where(usable, charged, np.where(usable, charged, 0).max(axis=1, keepdims=True))
    chosen = np.where(usable, predicted[rows, : len(data.methods)], np.inf).argmin(axis=1)
    single = int(np.where(data.exact, charged.sum(axis=0), np.inf).argmin())
    everywhere = np.arange(len(rows))
    policies = {
        "virtual best": best,
        "model, on unseen families": charged[everywhere, chosen],
        f"best single method ({data.methods[single]})": charged[:, single],
        "heuristic": charged[everywhere, data.heuristic[rows]],
    }
    lines = [
        f"| Policy ({len(rows)} problems) | Seconds | Over the best | Within 20% | Over 5x off |",
        "|---|---|---|---|---|",
    ]
    for name, seconds in policies.items():
        ratios = seconds / best
        lines.append(
            f"| {name} | {seconds.sum():.1f} | {seconds.sum() / best.sum():.2f}x "
            f"| {np.mean(ratios <= 1.2):.1%} | {np.mean(ratios > 5):.1%} |"
        )
    return "\n".join(lines)
