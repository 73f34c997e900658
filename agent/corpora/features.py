"""Precomputed features: a .npy array with a row for each 10 ms frame."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from agent.io.files import unreadable
from stores.support.arrays import Array
from stores.support.errors import InputError

MAX_DIMENSIONS = 4096
_CHUNK = 2048  # frames
_LARGEST = 1e12  # squares and their sums still fit in float32


def open_features(path: Path) -> Array:
    """The array, mapped from the disk and not yet read."""
    try:
        values: Array = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise unreadable(path, error) from error
    except ValueError as error:
        raise InputError(f"{path}: is not an array of numbers saved by numpy.save.") from error
    if values.ndim != 2 or values.dtype.kind not in "fiu" or not values.shape[1]:
        raise InputError(
            f"{path}: holds {values.dtype} of shape {values.shape}. "
            "Save real numbers as frames × dimensions."
        )
    if values.shape[1] > MAX_DIMENSIONS:
        raise InputError(
            f"{path}: has {values.shape[1]} dimensions, and the limit is {MAX_DIMENSIONS}. "
            "Is it transposed? Save frames × dimensions."
        )
    return values


def stream_features(path: Path, frames: slice) -> Iterator[Array]:
    """Those frames of the array, as chunks of float32."""
    values = open_features(path)[frames]
    for first in range(0, len(values), _CHUNK):
        chunk = np.array(values[first : first + _CHUNK], np.float64, order="C")
        if not np.abs(chunk).max() <= _LARGEST:
            raise InputError(f"{path}: has values that are NaN, infinite or beyond {_LARGEST:g}.")
        yield chunk.astype(np.float32)
