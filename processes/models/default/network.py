"""The default learner's semantic memory: a residual time-delay network (Waibel et al. 1989).

    h = relu(W₀ x)
    h ← h + relu(Wᵢ [u at each of that layer's delays]),    u = h / its root mean square
    logits = W u

Unit 0 of x and of each u is 1, which gives the next layer its biases. The last layer learns by
AdamW. The others learn by Muon (Jordan et al. 2024), which steps along the orthogonal factor of the
momentum, and here needs about a third of the updates.
"""

from dataclasses import dataclass

import numpy as np

from processes import adamw
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.jit import kernel

LATEST, SETTLED, MOMENTUM = range(3)  # the planes of a layer's array, as in `adamw.Weights`
DELAYS = (np.array([-1, 0, 1]), np.array([-3, -1, 1]), np.array([-6, 0]))  # in steps
BEHIND = -sum(int(delays[0]) for delays in DELAYS)
AHEAD = sum(int(delays[-1]) for delays in DELAYS)

Outputs = Array | slice
ALL = slice(None)

_DROPOUT = 0.1
_DECAY = 0.1  # how weights shrink, for each unit of rate
_SETTLING = 0.02  # how fast the settled weights, which recognise, follow the latest, which learn
_MUON_RATE = 15  # against AdamW's
_LEAST_LOGIT = -30.0  # keeps chances, and products of them, clear of denormal numbers
_UNIFORM = np.random.default_rng(0).random(1 << 18, np.float32)  # reused, as drawing is slow


@dataclass(frozen=True)
class Activity:
    """What one layer took in, for learning."""

    inputs: Array  # [steps × inputs]
    units: Array  # u
    scales: Array  # [steps] what h was multiplied by
    sources: Array  # [steps × delays] the steps that each input came from
    passed: Array  # which of its outputs counted


class TimeDelayNetwork:
    """Each layer is [planes × outputs × inputs], on a shelf."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    @property
    def updates(self) -> int:
        return int(self.shelf.get("updates", (0,))[0])

    @property
    def _hidden(self) -> list[Array]:
        return [self.shelf[f"layer {number}"] for number in range(1 + len(DELAYS))]

    @property
    def started(self) -> bool:
        return "layer 0" in self.shelf

    def start(self, inputs: int, units: int, rng: np.random.Generator) -> None:
        """Make the hidden layers."""
        for number, width in enumerate((inputs, *(units * len(d) for d in DELAYS))):
            layer = self.shelf.need(f"layer {number}", (3, units, width))
            layer[[LATEST, SETTLED]] = rng.standard_normal((units, width)) / np.sqrt(width)

    def grow(self, outputs: int) -> None:
        """Make room for this many outputs."""
        self.shelf.need("output", (4, outputs, self._hidden[-1].shape[1]))

    def forward(
        self, inputs: Array, bounds: Array, rng: np.random.Generator | None = None
    ) -> list[Activity]:
        """What each layer takes in, for utterances laid end to end.

        With `rng` it is about to learn, so it uses the latest weights, and drops some units.
        """
        plane, steps = LATEST if rng else SETTLED, np.arange(len(inputs))[:, None]
        first, last = (
            ends.repeat(np.diff(bounds))[:, None] for ends in (bounds[:-1], bounds[1:] - 1)
        )
        bottom, *layers = self._hidden
        hidden = np.maximum(inputs @ bottom[plane].T, 0)
        activities = [Activity(inputs, inputs, inputs, steps, hidden > 0)]
        for layer, delays in zip(layers, DELAYS, strict=True):
            units, scales = _normalise(hidden)
            sources = np.minimum(np.maximum(steps + delays, first), last)
            inputs = units.take(sources, axis=0).reshape(len(steps), -1)
            change = inputs @ layer[plane].T
            passed = change > 0
            if rng:
                drawn = np.resize(_UNIFORM[rng.integers(1 << 17) :][: passed.size], passed.shape)
                passed &= drawn > _DROPOUT
            else:
                change *= np.float32(1 - _DROPOUT)
            hidden += change * passed
            activities.append(Activity(inputs, units, scales, sources, passed))
        units, scales = _normalise(hidden)
        return [*activities, Activity(units, units, scales, steps, steps)]

    def logits(self, units: Array, plane: int = SETTLED, outputs: Outputs = ALL) -> Array:
        """[steps × outputs], from the last layer's units, with 0 as the greatest of each step."""
        logits = units @ self.shelf["output"][plane, outputs].T
        logits -= logits.max(axis=1, keepdims=True)
        return np.asarray(np.maximum(logits, np.float32(_LEAST_LOGIT), out=logits))

    def gradients(
        self, activities: list[Activity], errors: Array, outputs: Outputs = ALL
    ) -> list[Array]:
        """For each layer from the bottom up, given the loss's gradient at these logits."""
        layers = [*self._hidden, self.shelf["output"][: LATEST + 1, outputs]]
        at_hidden, gradients = np.zeros_like(activities[-1].units), []
        for layer, below, activity in zip(
            layers[:0:-1], activities[-2::-1], activities[:0:-1], strict=True
        ):
            gradients.append(errors.T @ activity.inputs)
            at_inputs = errors @ layer[LATEST]
            _pass_back(at_inputs, activity.sources, activity.units, activity.scales, at_hidden)
            errors = at_hidden * below.passed
        return [errors.T @ activities[0].inputs, *reversed(gradients)]

    def descend(self, gradients: list[Array], rate: float, outputs: Outputs = ALL) -> None:
        """Outputs that take part in only some updates settle by more in each."""
        self.shelf.need("updates", (1,), np.int64)[0] += 1
        settling = max(_SETTLING, 4 / (self.updates + 3))
        for layer, gradient in zip(self._hidden, gradients, strict=False):
            latest, settled, momentum = layer
            momentum *= np.float32(0.9)
            momentum += gradient
            if self.updates % 100 == 0:  # an idle weight's would decay into denormal numbers
                momentum[abs(momentum) < 1e-12] = 0
            latest *= np.float32(1 - rate * _DECAY)
            latest -= np.float32(rate * _MUON_RATE) * _orthogonal(gradient + 0.9 * momentum)
            settled += np.float32(settling) * (latest - settled)
        layer = self.shelf["output"]
        rows = np.ascontiguousarray(layer[:, outputs])
        settling = 1 - (1 - settling) ** (layer.size / rows.size)
        step = adamw.AdamW(rate, _DECAY, max(0.01, 1 / self.updates), settling)
        adamw.step(adamw.Weights(*rows.reshape(4, -1)), gradients[-1].ravel(), step)
        layer[:, outputs] = rows


def _orthogonal(matrix: Array) -> Array:
    """The matrix with its larger singular values brought near 1, by three Newton-Schulz steps.

    A step is X ← P X, where P is a polynomial in G = X Xᵀ. It takes G to P G P, so all three can
    be found from G, which is the smaller, and be applied to X at once.
    """
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    gram = matrix @ matrix.T
    step = all_steps = _polynomial(gram)
    for _ in range(2):
        gram = step @ gram @ step
        step = _polynomial(gram)
        all_steps = step @ all_steps
    return np.asarray(all_steps @ matrix)


def _polynomial(gram: Array) -> Array:
    identity = np.eye(len(gram), dtype=np.float32)
    return np.asarray(3.4445 * identity - 4.775 * gram + 2.0315 * (gram @ gram))


@kernel
def _normalise(hidden: Array) -> tuple[Array, Array]:
    steps, width = hidden.shape
    units, scales = np.empty_like(hidden), np.empty(steps, np.float32)
    for t in range(steps):
        squares = np.float32(1e-3)
        for k in range(1, width):
            squares += hidden[t, k] * hidden[t, k]
        scale = scales[t] = np.sqrt(np.float32(width) / squares)
        for k in range(width):
            units[t, k] = hidden[t, k] * scale
        units[t, 0] = 1
    return units, scales


@kernel
def _pass_back(
    at_inputs: Array, sources: Array, units: Array, scales: Array, at_hidden: Array
) -> None:
    """Add to the gradient at h, back through the delays and `_normalise`."""
    steps, width = units.shape
    at_units = np.zeros_like(units)
    for t in range(steps):
        for delay in range(sources.shape[1]):
            source, part = at_units[sources[t, delay]], at_inputs[t, delay * width :]
            for k in range(width):
                source[k] += part[k]
    for t in range(steps):
        at_units[t, 0], along = 0, np.float32(0)
        for k in range(width):
            along += at_units[t, k] * units[t, k]
        along /= np.float32(width)
        for k in range(width):
            at_hidden[t, k] += scales[t] * (at_units[t, k] - along * units[t, k])
        at_hidden[t, 0] = 0
