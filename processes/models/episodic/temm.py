"""`temm`: the Temporal Episodic Memory Model (Maier & Moore 2007).

The paper gives the update in words; this is our reading. Trace j has activation a[j], and belongs
to context k: its class, or the pair of its predecessor's class and its own. For each frame x:

    s[j] = (1 / (‖x − trace[j]‖ + ε)) ^ p                          similarity (equation 2)
    w[j] = a[j − 1], or 0 where an episode starts                  each unit's head moves on
    intensity[k] = Σ w[j] / Σ all w,  over j in k                  the transition probability
    prediction[k] = Σ w[j] trace[j] / Σ w[j],  over j in k

The frame takes the class of the prediction nearest to x, and a[j] ∝ w[j] intensity[k] s[j]: every
unit has grown by a frame. If another class's prediction is nearly as close, or there is none, the
units are dropped, a[j] ∝ s[j], and the frame takes the class with the most activation.
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from processes.models.episodic.base import Recalling, Stretches, as_vectors
from processes.registry import Named
from stores.contents import Frames, Recognition
from stores.support.arrays import Array, frozen, grown
from stores.support.jit import inner, kernel

# Multiplying by intensity squares a context's share at every frame. These floors keep a losing
# context's units in proportion to each other, and end units too weak to matter even within it.
_LEAST_SHARE = 1e-10
_LEAST_UNIT = 1e-25
_TILE = 128  # traces that fit in the cache


class TemmConfig(Named):
    power: int = Field(
        2, ge=1, le=30, description="p. The paper uses 2 for known speakers and 1 for new ones."
    )
    epsilon: float = Field(1e-3, ge=1e-6, le=100, description="ε, which keeps 1 / ED finite.")
    margin: float = Field(
        0.002,
        ge=0,
        le=1,
        description="Back off unless the best prediction is closer than the next by this share.",
    )
    contexts: bool = Field(False, description="Predict for each pair of classes, not each class.")


class _Sorted(NamedTuple):
    """The traces in slots, sorted by context."""

    traces: Array  # [features × slots]
    previous: Array  # [slots] the slot of the trace before; one past the end if there is none
    episode: Array  # [slots]
    edges: Array  # [contexts + 1] where each context's slots begin
    kind: Array  # [contexts] the class that it predicts
    blocks: Array  # [classes × words]


class _Rule(NamedTuple):
    power: int
    epsilon: float
    margin: float


class _Carried(NamedTuple):
    """What goes on from one block of an utterance to the next."""

    units: Array  # [slots + 1] a[j]
    strengths: Array  # [slots] its sum over the frames
    intensity: Array  # the sum of all similarities, and the number of frames


class Temm(Recalling[TemmConfig]):
    """A frame's activations are the class block of its label, and a word's score is their mean."""

    Config = TemmConfig

    def hear(self, frames: Frames) -> Array:
        index, config, state = self.derived(self._sort), self.config, self.state
        slots = len(index.previous)
        carried = _Carried(
            units=state.need("trace_units", (slots + 1,)),
            strengths=state.need("strengths", (slots,)),
            intensity=state.need("intensity", (2,), float),
        )
        rule = _Rule(config.power, config.epsilon, config.margin)
        labels = _follow(np.array(_in_threes(self.vectors(frames))), index, rule, carried)
        return np.asarray(index.blocks[labels])

    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        strengths = np.bincount(self.derived(self._sort).episode, self.state["strengths"])
        return self.bag_of_frames(activations, strengths)

    def _sort(self) -> _Sorted:
        memory = self.memory.episodic
        stretches = Stretches.of(memory.episodes, len(self.words))
        kind, classes = stretches.kind.repeat(stretches.lengths), len(stretches.blocks)
        starts = memory.starts[:-1]
        before = np.roll(kind, 1) if self.config.contexts else kind.copy()
        before[starts] = kind[starts]
        contexts, sizes = np.unique(kind * classes + before, return_counts=True)
        order = np.argsort(kind * classes + before, kind="stable")
        slot = np.empty_like(order)
        slot[order] = np.arange(len(order))
        previous = np.roll(slot, 1).astype(np.uint32)
        previous[starts] = len(slot)
        vectors = frozen(_in_threes(as_vectors(memory.traces)))
        _transpose(vectors, order, traces := np.empty(vectors.shape[::-1], np.float32))
        return _Sorted(
            traces,
            previous[order],
            stretches.episode.repeat(stretches.lengths)[order],
            np.cumsum([0, *sizes]),
            contexts // classes,
            stretches.blocks,
        )


def _in_threes(vectors: Array) -> Array:
    """With zeros added to make the number of features a multiple of three, for `_compare`."""
    return grown(vectors, (0, vectors.shape[1] + -vectors.shape[1] % 3))


@kernel
def _transpose(vectors: Array, order: Array, columns: Array) -> None:
    """Fill `columns` with `vectors[order].T`, which takes NumPy several times as long."""
    for start in range(0, len(order), _TILE):
        rows = order[start : start + _TILE]
        for f in range(len(columns)):
            column = columns[f, start:]
            for j in range(len(rows)):
                column[j] = vectors[rows[j], f]


@kernel
def _follow(probes: Array, index: _Sorted, rule: _Rule, carried: _Carried) -> Array:
    """The class of each probe."""
    traces, previous, edges, kind = index.traces, index.previous, index.edges, index.kind
    power, epsilon, margin = rule
    units, strengths, intensity = carried
    slots, contexts = len(previous), len(kind)
    moved, near = np.empty(slots, np.float32), np.empty(slots, np.float32)
    similar, labels = np.empty(slots), np.empty(len(probes), np.int64)
    expected, error = np.empty(contexts), np.empty(contexts)
    matched, continued = np.empty(contexts), np.empty(contexts)
    for t in range(len(probes)):
        for j in range(slots):
            moved[j] = units[previous[j]]
        for k in range(contexts):  # one pass over the traces gives similarities and predictions
            first, last = np.uint64(edges[k]), np.uint64(edges[k + 1])
            missed = _compare(probes[t], traces, moved, first, last, near)
            for j in range(first, last):
                near[j] = np.float32(1) / (np.sqrt(near[j]) + np.float32(epsilon))
                similar[j] = near[j]
            for _ in range(power - 1):
                for j in range(first, last):
                    similar[j] *= near[j]
            weights = alone = together = 0.0
            for j in range(first, last):
                weights += moved[j]
                alone += similar[j]
                together += moved[j] * similar[j]
            expected[k], matched[k], continued[k] = weights, alone, together
            error[k] = np.sqrt(missed) / weights if together > 0 else np.inf

        best, rival, familiar, strongest = 0, np.inf, 0.0, 0.0
        for k in range(contexts):
            best = k if error[k] < error[best] else best
        for k in range(contexts):
            rival = min(rival, error[k]) if kind[k] != kind[best] else rival
        fits = error[best] < np.inf and (rival == np.inf or error[best] < (1 - margin) * rival)
        total, of_class = 0.0, 0.0
        for k in range(contexts):  # the contexts of one class are neighbours
            total += expected[k] * continued[k]
            familiar += matched[k]
            of_class = matched[k] + (of_class if k and kind[k] == kind[k - 1] else 0)
            if not fits and of_class > strongest:
                best, strongest = k, of_class
        for k in range(contexts):
            share = max(expected[k] * continued[k] / total, _LEAST_SHARE)
            scale = (share / continued[k] if continued[k] > 0 else 0.0) if fits else 1 / familiar
            for j in range(np.uint64(edges[k]), np.uint64(edges[k + 1])):
                unit = similar[j] * scale * (moved[j] if fits else 1)
                units[j] = unit if unit > _LEAST_UNIT else 0
                strengths[j] += units[j]
        labels[t] = kind[best]
        intensity[0] += familiar
        intensity[1] += 1
    return labels


@inner
def _compare(
    probe: Array, traces: Array, weights: Array, first: np.uint64, last: np.uint64, squared: Array
) -> float:
    """‖Σ w[j] (trace[j] − probe)‖² over the slots from `first`, with each ED² left in `squared`.

    Three features at a time share each load and store.
    """
    squared[first:last], missed = 0, 0.0
    for f in range(0, len(probe), 3):
        x, y, z = probe[f], probe[f + 1], probe[f + 2]
        sum_x = sum_y = sum_z = np.float32(0)
        for j in range(first, last):
            dx, dy, dz = traces[f, j] - x, traces[f + 1, j] - y, traces[f + 2, j] - z
            squared[j] += dx * dx + dy * dy + dz * dz
            sum_x += weights[j] * dx
            sum_y += weights[j] * dy
            sum_z += weights[j] * dz
        missed += np.float64(sum_x) ** 2 + np.float64(sum_y) ** 2 + np.float64(sum_z) ** 2
    return missed
