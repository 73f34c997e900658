"""`word-parts`: replay trains a network to hear each word as a chain of parts.

At every step the network gives p(s | x), for frames in context x, over the parts s of all words
and other sound. Its evidence is the scaled likelihood of hybrid HMMs (Bourlard & Morgan 1994):

    l(s) = (p(s | x) / p(s))^κ

Nobody says where the words are. The chains give each step's occupancy γ(s) over all the paths that
hold the credited words, and γ'(s) over any path. The gradient at the logits is

    (p − γ) + contrast · (γ' − γ)

the first term to fit its own alignment, and the second to tell whole words apart. A word's score is
the log of the number of times that it is expected to have been said.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from processes.models.base import Bout, Model, Pace
from processes.models.chains import ENTRY, expect, occupy
from processes.models.episodic.base import as_vectors
from processes.models.episodic.paths import parse
from processes.models.episodic.space import in_usual_voice, note_voice
from processes.models.parts.network import LATEST, SETTLED, Network
from processes.models.parts.variation import Variation, in_context, varied
from processes.models.scaling import note_scale, scaled
from processes.registry import Named
from stores.base import Shelf
from stores.contents import Found, Frames, Recognition
from stores.episodic import traces_of
from stores.messages import NIGHT_SECONDS, Lesson
from stores.support.arrays import Array, grown
from stores.views import Heatmap, Panel

_WARMING = 30  # updates over which the rate rises at first
_LEAST_NIGHT = 300  # updates, however little there is to replay
_LATEST = 0.2  # the share of waking replay that goes to the latest episode
_CLAIM = 8.0  # the log evidence that a found word must have
_VOICE_WEIGHT = 2.0  # of a step against the belief that a stranger needs no adapting to
_RAREST = 1e-12  # the least count


class WordPartsConfig(Named):
    parts: int = Field(5, ge=1, le=32, description="Parts in a word.")
    stride: int = Field(3, ge=1, le=10, description="Frames from one step to the next.")
    offsets: tuple[Annotated[int, Field(ge=-50, le=50)], ...] = Field(
        (-4, 0, 4), min_length=1, max_length=32, description="The frames that a step hears."
    )
    hidden: tuple[Annotated[int, Field(ge=2, le=2048)], ...] = Field(
        (192, 128), min_length=1, max_length=8, description="Units in each hidden layer."
    )
    sharpness: float = Field(0.5, gt=0, le=1, description="κ, the weight of a step's evidence.")
    first_sharpness: float = Field(0.1, gt=0, le=1, description="κ when it first aligns.")
    sharpening: int = Field(3000, ge=1, le=10**9, description="Updates from the one to the other.")
    contrast: float = Field(1, ge=0, le=10, description="The weight of telling words apart.")
    rate: float = Field(0.008, gt=0, le=1, description="The size of a weight's step.")
    decay: float = Field(0.15, ge=0, le=1, description="How weights shrink, for each unit of rate.")
    batch: int = Field(128, ge=1, le=4096, description="Steps replayed for one update.")
    per_second: float = Field(2, ge=0, le=1000, description="Updates in a second of rest.")
    passes: int = Field(14, ge=0, le=1000, description="The most that a night replays an episode.")
    variation: Variation = Variation()
    adapt: bool = Field(True, description="Adapt without labels to voices that are not in memory.")


class WordParts(Model[WordPartsConfig]):
    Config = WordPartsConfig
    episodic_seconds = 6000.0
    axes = {  # noqa: RUF012
        "priors": ("part",),
        "sums": ("part", "feature"),
        "replayed": ("word",),
    }

    @cached_property
    def network(self) -> Network:
        return Network(self.weights, self.config.hidden)

    @cached_property
    def offsets(self) -> Array:
        return np.array(self.config.offsets)

    @property
    def ready(self) -> bool:
        return bool(self.words) and self.network.updates > 0

    @property
    def replayed(self) -> Array:
        """How many times each word has been replayed."""
        return grown(self.weights.get("replayed", np.zeros(0)), (len(self.words),))

    # Recognising

    def hear(self, frames: Frames) -> Array:
        """Each word's chance, from the frames in context that end on each frame."""
        vectors, reach = self._in_usual_voice(frames), np.ptp(self.offsets)
        vectors = np.concatenate((self.state.get("recent", vectors[[0] * reach]), vectors))
        self.state["recent"] = vectors[len(frames) :]
        inputs = in_context(vectors, 1, self.offsets - self.offsets.max())[reach:]
        chances = _softmax(self.network.forward(inputs, SETTLED)[-1])
        return np.asarray(self._by_word(chances).sum(axis=2))

    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        evidence = self._listen_to(self._in_usual_voice(frames))
        occupancy, entries = np.empty_like(evidence), np.full(len(self.words), ENTRY)
        counts = occupy(np.exp(evidence), entries, self._again, occupancy, 0.0)
        if self._is_stranger() and frames.features is not None:
            self._adapt(scaled(self.weights, frames.features), occupancy)
        found = self._parse(evidence, range(len(self.words)), len(frames))
        return Recognition(np.log(counts + _RAREST), found)

    def place(self, frames: Frames, words: Sequence[int]) -> tuple[Found, ...]:
        """Where these words are in an episode that is known to have them."""
        evidence = self._listen_to(scaled(self.weights, traces_of(frames)))
        return self._parse(evidence, words, len(frames))

    def _listen_to(self, vectors: Array) -> Array:
        inputs = in_context(vectors, self.config.stride, self.offsets)
        return self._evidence(self.network.forward(inputs, SETTLED)[-1], self.config.sharpness)

    def _parse(self, evidence: Array, words: Sequence[int], length: int) -> tuple[Found, ...]:
        evidence, stride = evidence.astype(float) / self.config.sharpness, self.config.stride
        best = parse(self._by_word(evidence).take(words, axis=1), evidence[:, 0].copy(), _CLAIM)
        return tuple(
            Found(words[f.word], f.start * stride, min(f.end * stride, length)) for f in best.found
        )

    def _by_word(self, values: Array) -> Array:
        return values[:, 1:].reshape(len(values), len(self.words), self.config.parts)

    def _evidence(self, logits: Array, sharpness: float) -> Array:
        return np.asarray(np.float32(sharpness) * (logits - np.log(self.weights["priors"])))

    @property
    def _again(self) -> float:
        """The share of credited words that were not the only one of their utterance."""
        utterances, words = self.weights["named"]
        return float(1 - utterances / words) if words else 0.0

    def _is_stranger(self) -> bool:
        speaker = self.memory.iconic.scene.speaker
        return self.config.adapt and speaker not in self.memory.episodic.speakers

    def _in_usual_voice(self, frames: Frames) -> Array:
        voice = self.voice() if self._is_stranger() else Shelf()
        return in_usual_voice(voice, scaled(self.weights, traces_of(frames)))

    def _adapt(self, features: Array, occupancy: Array) -> None:
        """Note how this voice differs from the mean frames of the parts that it seems to say."""
        heard = in_context(features, self.config.stride, np.zeros(1, np.int64))[:, 1:]
        sums = self.weights["sums"]
        expected = occupancy @ (sums[:, 1:] / (sums[:, :1] + 1e-3))
        note_voice(self.voice(), heard, expected, _VOICE_WEIGHT)

    # Learning

    def learn(self, lesson: Lesson) -> None:
        """Make room for any new word. The weights change in replay."""
        outputs = 1 + len(self.words) * self.config.parts
        width = as_vectors(traces_of(lesson.frames)).shape[1]
        if lesson.frames.features is not None and self.memory.semantic.input != "audio":
            note_scale(self.weights, lesson.frames.features)
        if "priors" not in self.weights:
            self.network.start(1 + width * len(self.offsets), self.rng())
        self.network.grow(outputs)
        self.weights.need("priors", (outputs,), fill=1 / outputs)
        self.weights.need("sums", (outputs, 1 + width))
        self.weights.need("replayed", (len(self.words),), float)
        named = self.weights.need("named", (2,), float)  # utterances with words, and their words
        if lesson.credit.any():
            named += 1, max(round(lesson.credit.sum()), 1)

    def pace(self, asleep: bool) -> Pace | None:
        config, store = self.config, self.memory.episodic
        if not self.words or not config.passes or "priors" not in self.weights:
            return None
        update = config.batch * config.stride * self.memory.tick_seconds  # seconds of speech
        speed = config.per_second * update
        night = max(config.passes * store.size * self.memory.tick_seconds, _LEAST_NIGHT * update)
        if asleep:
            return Pace(speed, min(night, speed * NIGHT_SECONDS))
        weights = np.full(len(store.episodes), (1 - _LATEST) / len(store.episodes))
        weights[-1] += _LATEST
        return Pace(speed, night, weights)

    def replay(self, bout: Bout) -> None:
        """In sleep the rate falls to nothing, so that the weights settle."""
        config, episodes = self.config, self.memory.episodic.episodes
        frames = sum(episodes[index].length for index in bout.episodes)
        updates = np.clip(round(frames / (config.batch * config.stride)), 1, len(bout.episodes))
        for places in np.array_split(np.arange(len(bout.episodes)), updates):
            fall = min(1, 2 * (1 - float(bout.progress[places[0]]))) if bout.asleep else 0.5
            rate = config.rate * min(fall, (self.network.updates + 1) / _WARMING)
            self._update([bout.episodes[place] for place in places], rate, bout.rng)

    def _update(self, batch: Sequence[int], rate: float, rng: np.random.Generator) -> None:
        config, store, weights = self.config, self.memory.episodic, self.weights
        credits = np.array([store.credit(index, len(self.words)) for index in batch], float)
        episodes = [scaled(self.weights, traces_of(store.frames(index))) for index in batch]
        cepstral = self.memory.semantic.input == "audio"
        inputs, bounds = varied(
            episodes, config.stride, self.offsets, config.variation, cepstral, rng
        )
        activities = self.network.forward(inputs, LATEST)
        sharpness = np.interp(
            self.network.updates, (0, config.sharpening), (config.first_sharpness, config.sharpness)
        )
        likelihoods = np.exp(self._evidence(activities[-1], float(sharpness)))
        required, free = expect(likelihoods, bounds, credits, self._again, np.zeros(len(batch)))
        chances = _softmax(activities[-1])
        errors = chances - required + np.float32(config.contrast) * (free - required)
        self.network.descend(activities, errors, rate, config.decay)

        weights["replayed"] += credits.sum(axis=0)
        following = max(0.01, 1 / (self.network.updates + 10))
        weights["priors"] += following * (chances.mean(axis=0) + 1e-6 - weights["priors"])
        if config.adapt:
            width, sums = episodes[0].shape[1], weights["sums"]
            middle = 1 + width * int(abs(self.offsets).argmin())
            sums *= 0.998
            sums += required.T @ inputs[:, np.r_[0, middle : middle + width]]

    def glance(self) -> list[str]:
        chains = f"{len(self.words)} chains of {self.config.parts} parts"
        return [f"{chains}, from {self.network.updates:,} updates in replay"]

    def panels(self) -> list[Panel]:
        if not self.ready:
            return []
        words, layer = self.words[:60], self.weights[self.network.names[-1]][SETTLED, :, 1:]
        parts = self._by_word(layer.T)[:, :60].swapaxes(0, 1)  # [words × hidden units × parts]
        parts = parts / (np.linalg.norm(parts, axis=1, keepdims=True) + 1e-9)
        alike = np.einsum("vhp,whq->vwpq", parts, parts, optimize=True).max(axis=(2, 3))
        np.fill_diagonal(alike, alike.min())
        return [
            Heatmap(
                "Words with a part in common",
                "The cosine between the network's weights for the two words' most similar parts.",
                alike,
                words,
                words,
            )
        ]


def _softmax(logits: Array) -> Array:
    chances = np.exp(logits)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))
