"""The default learner's semantic evidence, and how replay trains it.

At every step the network gives p(s | x), over the parts s of all words and other sound. Its
evidence is the scaled likelihood of hybrid HMMs (Bourlard & Morgan 1994), (p(s | x) / p(s)) ^ κ.

Nobody says where the words are. The chains give each step's occupancy γ over the paths that hold
the credited words, and γ' over every path, the one with no word included. The gradient is

    (γ' − γ) + OWN_FIT · (p − γ)

The first term is that of −log P(the credited words | the sound), so presence is a probability.
The second keeps each step's p near its own alignment. The network has heard a word as far as γ'
overlaps γ in that word's parts, and only replays in which it hears a word consolidate it.

In a large vocabulary an update takes in only the credited words and their likeliest rivals.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from processes.component import Component
from processes.models.chains import expect
from processes.models.default.network import ALL, LATEST, Outputs, TimeDelayNetwork
from processes.models.default.percepts import in_steps, middles, perceive, under_peak
from processes.models.scaling import note_scale, scaled
from stores.support.arrays import Array, grown
from stores.support.settings import Settings

OWN_FIT = 0.08
HEARD = 0.4  # the overlap from which a word counts as heard
FIRST_SHARPNESS, SHARPNESS = 0.2, 0.5  # κ rises as it matures, so that first alignments are loose
WHOLE, CONTENDERS = 64, 32  # the most words that all take part in an update; past that, how many do
_GLANCE = 8  # rivals are found from one step in this many
_NIGHTS, _UNITS = (4000, 9000), (96, 160)
_WARMING = 30  # updates over which the rate rises at first
_LEAST_AGAIN = 0.01  # words that it has only heard alone may still come in a row


class Example(NamedTuple):
    """What the network learns from. The path with no word is given the weight `doubt`."""

    steps: Array
    credit: Array  # [words]
    doubt: float = 1.0
    certainty: float = 1.0  # how far hearing its words consolidates them


class NetworkConfig(Settings):
    units: int | None = Field(
        None,
        ge=2,
        le=1024,
        description="In each hidden layer. By default 96 to 160, by how much it first replays.",
    )
    rate: float = Field(0.008, gt=0, le=1, description="The size of a weight's step.")
    consolidation: int = Field(
        100,
        ge=1,
        le=10**9,
        description="How often the network must hear a word in replay to consolidate it.",
    )


class Semantic(Component[NetworkConfig]):
    axes = {"priors": ("state",), "rehearsed": ("word",)}  # noqa: RUF012

    @cached_property
    def network(self) -> TimeDelayNetwork:
        return TimeDelayNetwork(self.weights)

    @property
    def newness(self) -> Array:
        """For each word, from 1 down to 0 as it is consolidated."""
        rehearsed = grown(self.weights.get("rehearsed", np.zeros(0)), (len(self.words),))
        return np.asarray((1 - rehearsed / self.config.consolidation).clip(0))

    @property
    def seldom_named(self) -> bool:
        """Whether replay has found that it cannot hear most of the words that it was to learn."""
        return bool(self.weights.get("naming", [1])[0] < 0.5)

    @property
    def again(self) -> float:
        """The share of credited words that were not the only one of their utterance."""
        utterances, words = self.weights.get("named", (1, 1))
        return max(float(1 - utterances / max(words, 1)), _LEAST_AGAIN)

    @property
    def sharpness(self) -> float:
        maturity = float(self.weights["maturity"][0])
        return FIRST_SHARPNESS + maturity * (SHARPNESS - FIRST_SHARPNESS)

    @property
    def hears_sound(self) -> bool:
        return self.memory.semantic.input in (None, "audio")

    def percepts(self, traces: Array) -> Array:
        """Of traces as they were heard."""
        if self.hears_sound:
            return perceive(under_peak(np.exp(traces - traces.max())))
        return scaled(self.weights, traces)

    def note(self, traces: Array, credit: Array, parts: int) -> None:
        """Make room for a lesson's words."""
        if traces.ndim == 2 and not self.hears_sound:
            note_scale(self.weights, traces)
        percept, states = self.percepts(traces[:1]), 1 + len(self.words) * parts
        self.weights.need("parts", (3, states - 1, percept.shape[1]))  # their moments, for `voices`
        if self.network.started:
            self.network.grow(states)
        self.weights.need("priors", (states,), fill=1 / states)
        self.weights.need("rehearsed", (len(self.words),), float)
        self.weights.need("maturity", (1,), float)
        if credit.any():
            self.weights.need("named", (2,), float)[:] += 1, max(round(credit.sum()), 1)

    def prepare(self, night: float) -> None:
        """Make the network if there is none, as wide as a night of so many updates can train."""
        if not self.network.started:
            units = self.config.units or 16 * round(np.interp(night, _NIGHTS, _UNITS) / 16)
            inputs = in_steps(np.zeros((1, self.weights["parts"].shape[2]), np.float32)).shape[1]
            self.network.start(inputs, units, self.rng())
            self.network.grow(len(self.weights["priors"]))

    def likelihoods(self, steps: Array) -> Array:
        """[steps × states], for one utterance."""
        units = self.network.forward(steps, np.array([0, len(steps)]))[-1].units
        return self._evidence(self.network.logits(units), ALL)

    def update(self, examples: Sequence[Example], share: float, rng: np.random.Generator) -> float:
        """One step, at this share of the full rate. Gives the credited words' mean overlap."""
        network, weights = self.network, self.weights
        bounds = np.cumsum([0, *(len(example.steps) for example in examples)])
        steps = np.concatenate([example.steps for example in examples])
        credits = np.array([example.credit for example in examples], float)
        doubts, certainties = np.array([(one.doubt, one.certainty) for one in examples]).T.copy()
        activities = network.forward(steps, bounds, rng)
        words, states = self._contenders(activities[-1].units, credits)
        logits = network.logits(activities[-1].units, LATEST, states)
        credits = np.ascontiguousarray(credits[:, words])
        required, free = expect(self._evidence(logits, states), bounds, credits, self.again, doubts)
        chances = np.exp(logits)
        chances /= chances.sum(axis=1, keepdims=True)
        errors = free - required + np.float32(OWN_FIT) * (chances - required)
        rate = self.config.rate * min(share, (network.updates + 1) / _WARMING)
        network.descend(network.gradients(activities, errors, states), rate, states)
        following, met = max(0.01, 1 / (network.updates + 10)), np.zeros_like(weights["priors"])
        met[states] = chances.mean(axis=0)
        weights["priors"] += following * (met + 1e-6 - weights["priors"])
        percepts, parts = middles(steps), np.arange(len(met))[states][1:] - 1
        moments = required[:, 1:].T @ np.array([np.ones_like(percepts), percepts, percepts**2])
        weights["parts"][:, parts] = np.float32(0.998) * weights["parts"][:, parts] + moments
        overlaps = _overlaps(required, free, bounds, credits.shape[1])
        weights["rehearsed"][words] += certainties @ (credits * (overlaps > HEARD))
        return float((credits * overlaps).sum() / (credits.sum() + 1e-6))

    def _contenders(self, units: Array, credits: Array) -> tuple[Outputs, Outputs]:
        """The words that an update is about, and their states."""
        count, credited = credits.shape[1], credits.any(axis=0)
        if count <= WHOLE:
            return ALL, ALL
        glance = self.network.logits(units[::_GLANCE], LATEST)
        fits = (glance.max(axis=0) - np.log(self.weights["priors"]))[1:].reshape(count, -1)
        ranked = np.argsort(-np.where(credited, np.inf, fits.mean(axis=1)), kind="stable")
        words = np.sort(ranked[: max(CONTENDERS, 2 * credited.sum())])
        return words, np.append(0, 1 + np.arange(fits.size).reshape(fits.shape)[words])

    def _evidence(self, logits: Array, states: Outputs) -> Array:
        ratios = logits - np.log(self.weights["priors"][states])
        return np.asarray(np.exp(np.float32(self.sharpness) * ratios))


def _overlaps(required: Array, free: Array, bounds: Array, words: int) -> Array:
    """[examples × words]: Σ min(γ, γ') / Σ γ, over the steps of the one and parts of the other."""
    shared, whole = (
        np.add.reduceat(occupancy, bounds[:-1])[:, 1:].reshape(len(bounds) - 1, words, -1).sum(2)
        for occupancy in (np.minimum(required, free), required)
    )
    return np.asarray(shared / (whole + 1e-6))
