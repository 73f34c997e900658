"""Self-organising maps, plain and recurrent (report §4.5 and §4.6, equations 12 to 15).

A map's input is made of parts, each with a gain. For each part, the Euclidean distances to the
units are divided by the largest of them; their weighted sum, divided by its largest, is the
activation, and the lowest activation wins. The last part of a recurrent map is its own previous
activation (Voegtlin 2002). With k the winner, every part learns by

    Δw_i = γ h_ik (x − w_i),    h_ik = exp(−|i − k|² / 2σ²) on the grid.

h is zero for units more than `REACH` σ rows or columns from the winner.
"""

from dataclasses import dataclass

import numpy as np

from stores.support.arrays import Array
from stores.support.jit import inner, kernel

REACH = 3.0


@dataclass(frozen=True)
class Map:
    """The shape of a square map. Its weights are [inputs × units], float32, and kept elsewhere."""

    side: int
    parts: tuple[int, ...]
    """The width of each part that comes from outside."""
    gains: tuple[float, ...] = (1.0,)
    """One for each part, and one more, for the map's own past, if it is recurrent."""

    @property
    def units(self) -> int:
        return self.side**2

    @property
    def edges(self) -> Array:
        """The row of the weights at which each part starts, and the number of rows."""
        past = [self.units] * (len(self.gains) - len(self.parts))
        return np.cumsum([0, *self.parts, *past])

    def blank(self, rng: np.random.Generator, centre: float = 0.5, spread: float = 0.05) -> Array:
        """Weights that have learned nothing."""
        return rng.normal(centre, spread, (self.edges[-1], self.units)).astype(np.float32)

    def places(self, units: Array) -> Array:
        """[... × 2]: the column and the row of each unit."""
        return np.stack([units % self.side, units // self.side], axis=-1)

    def respond(self, weights: Array, inputs: Array, past: Array | None = None) -> Array:
        """[steps × units]: activations. `past` is the last of them from the block before."""
        return self.train(weights, inputs, 0.0, 0.0, past)

    def train(
        self,
        weights: Array,
        inputs: Array,
        rate: Array | float,
        radius: Array | float,
        past: Array | None = None,
    ) -> Array:
        """As `respond`, changing `weights` after each step. γ and σ may differ by step."""
        edges, steps = self.edges, len(inputs)
        if inputs.shape[1] != sum(self.parts) or weights.shape != (edges[-1], self.units):
            raise ValueError(f"{self} cannot take {inputs.shape} with weights {weights.shape}")
        activations = np.empty((steps + 1, self.units), np.float32)
        activations[0] = 0.5 if past is None else past  # at an onset, no unit is favoured
        _sweep(
            weights,
            self.side,
            edges,
            np.array(self.gains, np.float32),
            np.array(inputs, np.float32, order="C"),
            np.full(steps, rate, np.float32),
            np.full(steps, radius, np.float32),
            activations,
        )
        return activations[1:]

    def topographic_error(self, activations: Array) -> float:
        """The share of steps whose two best units do not touch, by a side or a corner."""
        best = self.places(np.argpartition(activations, 1, axis=1)[:, :2])
        return float(np.mean(np.abs(best[:, 0] - best[:, 1]).max(axis=1) > 1))


def shrinking(start: float, end: float, span: float, done: int, steps: int) -> Array:
    """σ for the next `steps` steps: it falls geometrically over `span` steps, and then stays."""
    progress = np.minimum(np.arange(done, done + steps) / span, 1.0)
    radii: Array = start * (end / start) ** progress
    return radii


def squared_distances(inputs: Array, prototypes: Array) -> Array:
    """[inputs × prototypes], both given as rows."""
    squares = (inputs**2).sum(axis=1)[:, None] + (prototypes**2).sum(axis=1)
    distances: Array = np.maximum(squares - 2 * inputs @ prototypes.T, 0)
    return distances


@kernel
def _sweep(
    weights: Array,
    side: int,
    edges: Array,
    gains: Array,
    inputs: Array,
    rates: Array,
    radii: Array,
    activations: Array,
) -> None:
    """Units lie along the rows of `weights`, so that every inner loop is over adjacent floats."""
    rows, units = weights.shape
    given = inputs.shape[1]
    x = np.empty(rows, np.float32)
    distance = np.empty(units, np.float32)
    pull = np.empty(units, np.float32)
    bell = np.empty(side, np.float32)
    for t in range(len(inputs)):
        for d in range(given):
            x[d] = inputs[t, d]
        for d in range(given, rows):
            x[d] = activations[t, d - given]
        now = activations[t + 1]
        for i in range(units):
            now[i] = 0
        for part in range(len(gains)):
            if gains[part] > 0:
                _distances(weights, x, edges[part], edges[part + 1], distance)
                scale = gains[part] / _largest(distance)
                for i in range(units):
                    now[i] += scale * distance[i]
        largest, winner, lowest = _largest(now), 0, now[0]
        for i in range(units):
            if now[i] < lowest:
                winner, lowest = i, now[i]
        for i in range(units):
            now[i] /= largest
        if rates[t] == 0:
            continue

        reach = min(int(REACH * radii[t]), side - 1)
        bell[0] = 1
        for k in range(1, side):
            bell[k] = np.exp(-0.5 * (k / radii[t]) ** 2) if k <= reach else 0
        row, column = divmod(winner, side)
        top, bottom = max(row - reach, 0), min(row + reach + 1, side)
        for r in range(top, bottom):
            for c in range(side):
                pull[(r - top) * side + c] = rates[t] * bell[abs(r - row)] * bell[abs(c - column)]
        first, count = np.uint64(top * side), np.uint64((bottom - top) * side)
        for d in range(rows):
            target = x[d]
            for j in range(count):  # unsigned, which spares the check for negative indices
                weights[d, first + j] += pull[j] * (target - weights[d, first + j])


@inner
def _distances(weights: Array, x: Array, start: int, end: int, out: Array) -> None:
    """From x[start:end] to each unit; four rows at a time, to read and write `out` less often."""
    for i in range(len(out)):
        out[i] = 0
    whole = end - (end - start) % 4
    for d in range(start, whole, 4):
        x0, x1, x2, x3 = x[d], x[d + 1], x[d + 2], x[d + 3]
        for i in range(len(out)):
            a, b = x0 - weights[d, i], x1 - weights[d + 1, i]
            c, e = x2 - weights[d + 2, i], x3 - weights[d + 3, i]
            out[i] += a * a + b * b + c * c + e * e
    for d in range(whole, end):
        x0 = x[d]
        for i in range(len(out)):
            a = x0 - weights[d, i]
            out[i] += a * a
    for i in range(len(out)):
        out[i] = np.sqrt(out[i])


@inner
def _largest(values: Array) -> np.float32:
    """The largest value, but never zero, so that it can be divided by."""
    largest = np.float32(1e-20)
    for value in values:
        largest = max(largest, value)
    return largest
