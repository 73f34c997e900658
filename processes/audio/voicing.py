"""Voicing: how well the spectrum has lately fitted a comb of harmonics whose pitch may glide.

With x the square root of a 64 ms magnitude spectrum, and k a bin,

    ripple_k = x_k / (mean of x round k) - 1, less its own running mean
    fit(f)   = Σ_k w_k ripple_k cos(2π hertz_k / f)
    path(f) ← (1 - α) (best path at f or a neighbouring pitch) + α fit(f)

Voicing is the best path. Taking off the running mean habituates it to a steady hum.
"""

import numpy as np

from processes.audio.frontend import spectra_of
from processes.audio.harmonicity import PITCHES, tapered
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.jit import kernel

WINDOW = 1024
BINS = 64  # up to 1 kHz, where a voice's harmonics are the last to drown
REACH = 22  # bins on each side that give the spectral envelope
PATH_SECONDS = 0.04
HABIT_SECONDS = 1.0
FIRST_HABIT_SECONDS = 0.12  # the running mean starts as if from this much sound with no ripple
_CHUNK = 64  # frames whose spectra fit in the cache

_HERTZ = np.arange(BINS) * RATE / WINDOW
_WEIGHTS = np.interp(_HERTZ, [50, 90, 400, 1000], [0, 1, 1, 0])
COMBS = (np.cos(2 * np.pi * _HERTZ / PITCHES[:, None]) * _WEIGHTS / _WEIGHTS.sum()).astype("f4")
_TAPER = (WINDOW * np.hanning(WINDOW)).astype(np.float32)


def voicing(samples: Array, hop: int, carried: Shelf) -> dict[str, Array]:
    """For each tick, `voicing`: about 0.08 for noise and 0.4 for a clear vowel, at any gain."""
    count, tick_seconds = len(samples) // hop, hop / RATE
    before = carried.need("voicing_samples", (WINDOW,))
    samples = np.concatenate((before, samples[: count * hop]), dtype=np.float32)
    carried["voicing_samples"] = samples[-WINDOW:].copy()
    habit = carried.need("habit", (BINS,))
    habit_seconds = carried.need("habit_seconds", (1,), fill=FIRST_HABIT_SECONDS)
    paths = carried.need("pitch_paths", (len(PITCHES),))
    best = np.empty(count, np.float32)
    for at in range(0, count, _CHUNK):
        part = best[at : at + _CHUNK]
        spectra = spectra_of(tapered(samples[(at + 1) * hop :], len(part), hop, _TAPER))
        _follow(spectra, habit, habit_seconds, paths, tick_seconds, part)
    return {"voicing": best}


@kernel
def _follow(
    spectra: Array, habit: Array, seconds: Array, paths: Array, tick_seconds: float, best: Array
) -> None:
    """Fill in the `best` path at each frame. `habit` is the mean ripple of the latest `seconds`."""
    x, ripple = np.empty(BINS + REACH, np.float32), np.empty(BINS, np.float32)
    sums, alpha = np.empty(BINS + REACH + 1), min(tick_seconds / PATH_SECONDS, 1.0)
    for t in range(len(spectra)):
        for k in range(len(x)):
            power = spectra[t, k].real ** 2 + spectra[t, k].imag ** 2
            x[k] = np.sqrt(np.sqrt(power + np.float32(1e-24)))
        sums[0] = 0
        for k in range(len(x)):
            sums[k + 1] = sums[k] + x[k]
        rate = np.float32(tick_seconds / seconds[0])
        seconds[0] = min(seconds[0] + tick_seconds, HABIT_SECONDS)
        for k in range(BINS):
            low, high = max(k - REACH, 0), k + REACH + 1
            ripple[k] = np.float32(x[k] * (high - low) / (sums[high] - sums[low]) - 1) - habit[k]
            habit[k] += rate * ripple[k]

        below, best[t] = paths[0], -np.inf  # the path at the pitch below, as it was
        for c in range(len(COMBS)):
            fit = np.float32(0)
            for k in range(BINS):
                fit += COMBS[c, k] * ripple[k]
            nearby = max(max(below, paths[c]), paths[min(c + 1, len(paths) - 1)])
            below, paths[c] = paths[c], (1 - alpha) * nearby + alpha * fit
            best[t] = max(best[t], paths[c])
