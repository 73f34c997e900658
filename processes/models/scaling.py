"""Hearing standardises its features, but ready-made ones may be on any scale."""

import numpy as np

from processes.models.episodic.base import as_vectors
from stores.base import Shelf
from stores.support.arrays import Array


def note_scale(weights: Shelf, features: Array) -> None:
    powers = features ** np.arange(3.0)[:, None, None]
    weights.need("moments", (3, features.shape[1]), float)[:] += powers.sum(axis=1)


def scaled(weights: Shelf, traces: Array) -> Array:
    """Vectors, standardised by all the features that have been noted, if any were."""
    if "moments" not in weights:
        return as_vectors(traces)
    mean, square = weights["moments"][1:] / weights["moments"][0]
    deviation = np.sqrt(abs(square - mean**2))
    return as_vectors((traces - mean) / (deviation + (1e-3 * deviation.mean() or 1)))
