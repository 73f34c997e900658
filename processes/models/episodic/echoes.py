"""MINERVA2's activations, exactly and fast (report §5, equations 16 and 17).

    ED = ‖probe − trace‖        similarity = 1 − ED / max ED        activation = similarity ^ p

The report misprints the similarity; this is equation 1 of Maier & Moore (2007).
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from processes.models.episodic.lanes import WIDTH, aligned, larger, load, root, spread, store
from stores.support.arrays import Array, squared_norms
from stores.support.jit import kernel
from stores.support.threads import allowed_threads

_AT_ONCE = 4  # traces, which keep the multipliers busy
_BITS = 8  # of the highest power that is found by squaring
_RUN = 256  # activations that are added up before they join a larger sum
_WORTH_THREADS = 4_000_000  # probes × traces
_LEAST = 1e-34  # activations stop here, short of float32's slow denormal numbers
_FAINT = 1e-20  # an intensity so low that the floor might show in it


def activations(probes: Array, traces: Array, power: float) -> Array:
    """[probes × traces], straight from the formula, in double precision."""
    from scipy.spatial.distance import cdist

    distances = cdist(probes, traces)
    farthest = distances.max(axis=1, keepdims=True)
    return np.asarray((1 - distances / np.where(farthest > 0, farthest, 1)) ** power)


def pooled_activations(
    probes: Array, traces: Array, norms: Array, pools: Array, size: int, power: float
) -> Array:
    """[probes × size]: the activation of the traces, summed within each pool.

    `traces` are float32 and fastest when centred near zero; `norms` are their `squared_norms`.
    `pools` numbers each trace's class, or its episode.
    """
    sums = np.zeros((len(probes), size))
    if not len(probes) or not len(traces):
        return sums

    def answer(starts: range) -> None:
        lanes, distances = aligned(traces.shape[1], WIDTH), aligned(len(traces), WIDTH)
        for start in starts:
            some, part = probes[start : start + WIDTH], np.zeros((size, WIDTH), np.float32)
            filled = some.take(np.arange(WIDTH), axis=0, mode="clip")
            lanes[:] = -2 * filled.T
            farthest = _measure(lanes, squared_norms(filled), traces, norms, distances)
            _activate(distances, 1 / np.maximum(farthest, 1e-18), pools, int(power), part)
            sums[start : start + WIDTH] = part.T[: len(some)]

    if power in range(2**_BITS) and len(traces) >= _AT_ONCE:
        starts = range(0, len(probes), WIDTH)
        if len(probes) * len(traces) > _WORTH_THREADS and (workers := allowed_threads()) > 1:
            with ThreadPoolExecutor(workers) as executor:
                list(executor.map(answer, [starts[n::workers] for n in range(workers)]))
        else:
            answer(starts)
    for row in np.flatnonzero(sums.sum(axis=1) < _FAINT):
        sums[row] = np.bincount(pools, activations(probes[row, None], traces, power)[0], size)
    return sums


@kernel
def _measure(lanes: Array, own: Array, traces: Array, norms: Array, distances: Array) -> Array:
    """Fill in ED, [traces × lanes], and give max ED. ED² = ‖probe‖² + ‖trace‖² − 2 probe · trace.

    `lanes` is [features × lanes], with −2 × a probe in each, and `own` has their ‖probe‖².
    """
    mine, most = load(own, 0), spread(0)
    for start in range(0, len(traces), _AT_ONCE):
        t = min(start, len(traces) - _AT_ONCE)
        rows = traces[t:]
        a, b, c, d = mine + norms[t], mine + norms[t + 1], mine + norms[t + 2], mine + norms[t + 3]
        for f in range(traces.shape[1]):
            x = load(lanes, f * WIDTH)
            a, b = a + x * rows[0, f], b + x * rows[1, f]
            c, d = c + x * rows[2, f], d + x * rows[3, f]
        for row, squared in enumerate((a, b, c, d)):
            distance = root(larger(squared, 0))
            store(distances, (t + row) * WIDTH, distance)
            most = larger(most, distance)
    farthest = np.empty(WIDTH, np.float32)
    store(farthest, 0, most)
    return farthest


@kernel
def _activate(distances: Array, scale: Array, pools: Array, power: int, sums: Array) -> None:
    """Add the activations to `sums`, [pools × lanes]. `scale` is 1 / max ED."""
    slope, floor, run = load(scale, 0) * -1, spread(_LEAST ** (1 / power)), spread(0)
    for t in range(len(pools)):
        similarity, activation = larger(load(distances, t * WIDTH) * slope + 1, floor), spread(1)
        for bit in range(_BITS):
            if power >> bit & 1:
                activation = activation * similarity
            if power >> bit == 1:
                break
            similarity = similarity * similarity
        run = run + activation
        if t + 1 == len(pools) or pools[t + 1] != pools[t] or t % _RUN == 0:
            store(sums, pools[t] * WIDTH, load(sums, pools[t] * WIDTH) + run)
            run = spread(0)
