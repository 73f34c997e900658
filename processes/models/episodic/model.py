"""`episodic`: TEMM's trace units, made steady, in a space learned from the episodes."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from processes.models.base import Bout, Pace
from processes.models.episodic import space
from processes.models.episodic.indexed import Indexed, IndexedConfig
from processes.models.episodic.paths import align, parse
from processes.models.episodic.units import Echoes
from stores.base import Shelf
from stores.contents import Found, Frames, Recognition
from stores.episodic import Episode
from stores.messages import Lesson
from stores.support.arrays import Array, grown

_GROWTH = 0.3  # the space is learned again when memory has taken in this share of new traces
_SETTLED = 32  # a word's episodes are searched again each time that they double, up to this many
_TINY = 1e-12

# Recognising. Evidence is in nats.
_ENTRY = 12.0  # what claiming a word costs
_BETWEEN = 4.0  # the likelihood of no word is this × the echo's share from outside words,
_LEAST_BETWEEN = 0.3  # plus this
_OWN = 0.2  # the weight of a word's own evidence, which ranks the words on the best path

# Placing a word in an episode.
_PLACING_ENTRY = 3.0
_BY_PARTS = 0.3  # the weight of the evidence from its parts, against that from its whole episodes
_ABOVE_CHANCE = 0.3  # it must be (1 / its share of memory) ^ this times likelier than by chance
_DOUBT = 0.05  # the least likelihood that one key can give it
_SPARSE = 2  # one key in this many is a probe


class EpisodicConfig(IndexedConfig):
    leak: float = Field(
        0.5, ge=0.001, le=1, description="The share of units that start anew. 1 has no units."
    )
    smoothing: float = Field(
        0.02, ge=1e-6, le=1, description="The share of a part's evidence from its whole episodes."
    )
    adapt: bool = Field(True, description="Adapt without labels to voices that are not in memory.")
    word_seconds: float = Field(
        0.7, ge=0, le=600, description="An utterance this short, of one word, is all that word."
    )
    enough: int = Field(
        30,
        ge=1,
        le=10**9,
        description="With this many episodes of a word, one recognised in an answer is not kept.",
    )


class Episodic(Indexed[EpisodicConfig]):
    """Every second frame, in context, probes the traces through soft trace units (`units`).

    The evidence for a part of a word is log(its share of the echo / its share of the traces), which
    corrects for common words. It is summed along the best path through the parts (`paths`).
    Semantic memory holds only the learned distance (`space`) and each part's mean key.
    """

    Config = EpisodicConfig
    episodic_seconds = 1200.0

    # Recognising

    def hear(self, frames: Frames) -> Array:
        """Each word's share of the evidence at the latest key. A key waits for its neighbours."""
        state, vectors = self.state, self.vectors(frames)
        first = max(len(state.get("evidence", ())) - 1, 0)  # the latest key so far
        now = len(state.get("vectors", ())) + np.arange(len(frames))
        state.extend("vectors", vectors)
        complete = np.maximum((now - self._offsets(vectors)[-1]) // self.config.stride + 1, 0)
        self._probe(int(complete[-1]))
        likelihood = np.exp(state["evidence"][first:]).sum(axis=2)
        shares = likelihood / likelihood.sum(axis=1, keepdims=True)
        shares = np.concatenate((np.zeros((1, len(self.words))), shares), dtype=np.float32)
        return np.asarray(shares[complete - first])

    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        state, stride = self.state, self.config.stride
        self._probe(-(-len(state["vectors"]) // stride))
        lost = len(state["vectors"]) - len(frames)  # to the loop's span
        held = slice(lost // stride, None)
        familiarity = float(np.log(state["intensity"][held]).mean())
        if not self.words:
            return Recognition(np.zeros(0), (), self.recalled(state["strengths"]), familiarity)
        heard = parse(state["evidence"][held], state["between"][held], _ENTRY)
        scores = _OWN * heard.own - heard.behind
        self._adapt(state["keys"][held], heard.found, heard.behind)
        about = self._index().crediting([f.word for f in heard.found] or [int(scores.argmax())])
        return Recognition(
            scores,
            self._in_frames(heard.found, len(frames)),
            self.recalled(state["strengths"] * about),
            familiarity,
        )

    def _probe(self, until: int) -> None:
        """Probe with the keys of this utterance that come before `until`, and keep the results."""
        state, index = self.state, self._index()
        if "trace_units" not in state:
            state["trace_units"], state["strengths"] = index.fresh_units(), np.zeros(index.episodes)
        keys = self._keys(state["vectors"], slice(len(state.get("keys", ())), until))
        usual = space.in_usual_voice(self._voice(), keys)
        units, strengths = state["trace_units"], state["strengths"]
        echoes = index.echo(usual, self._shape(), self.config.leak, units, strengths)
        between = np.log(_BETWEEN * echoes.pools[:, 0] + _LEAST_BETWEEN)
        news = keys, self._evidence(echoes)[0], between, echoes.intensity
        for name, new in zip(("keys", "evidence", "between", "intensity"), news, strict=True):
            state.extend(name, new)

    def _evidence(self, echoes: Echoes) -> tuple[Array, Array]:
        """Log ratios for parts [steps × words × parts], and for whole episodes [steps × words].

        A word that has seldom been placed relies on its whole episodes.
        """
        index, shape = self._index(), (len(self.words), self.config.parts)
        sizes = grown(index.pool_sizes, self._shape()[:1])
        ratios = echoes.pools[:, 1:] * (sizes.sum() / np.maximum(sizes[1:], 1))
        whole = echoes.words / np.maximum(index.word_shares(shape[0]), _TINY) + _TINY
        lean = np.maximum(self.config.smoothing, 1 / (1 + sizes[1:].reshape(shape).mean(axis=1)))
        parts = (1 - lean[:, None]) * ratios.reshape(len(ratios), *shape)
        return np.log(parts + (lean * whole)[..., None]), whole

    def _voice(self) -> Shelf:
        """The present speaker's record: none for a voice in memory, and new when the space is."""
        known = self.memory.iconic.scene.speaker in self.memory.episodic.speakers
        if known or not (self.config.adapt and self.learned):
            return Shelf()
        voice = self.voice()
        if not np.array_equal(voice.get("fits", ()), self.weights["fits"]):
            voice.clear()
            voice["fits"] = self.weights["fits"].copy()
        return voice

    def _adapt(self, keys: Array, found: tuple[Found, ...], behind: Array) -> None:
        """Note how the voice said the words that it was heard to, as far as they were clear."""
        voice, means = self._voice(), self._space["means"]
        rivals = np.delete(behind, [place.word for place in found])
        if not voice or not found or not len(rivals):
            return
        pools = np.zeros(len(keys), np.int64)
        places = np.array([(place.word, place.start, place.end) for place in found])
        align(space.in_usual_voice(voice, keys), places, means, pools)
        expected = grown(means, (len(self.words), 0, 0)).reshape(-1, keys.shape[1])[pools - 1]
        known = (pools > 0) & expected.any(axis=1)
        clear = min(1, rivals.min() * len(found) / max(known.sum(), 1))
        space.note_voice(voice, keys[known], expected[known], clear)

    # Learning

    def listen(self, frames: Frames) -> None:
        self._take_in(frames)

    def learn(self, lesson: Lesson) -> None:
        if self._is_news(lesson):
            self._take_in(lesson.frames)

    def to_encode(self, lesson: Lesson) -> Lesson | None:
        """The lesson with its words placed, unless it tells nothing new."""
        if not self._is_news(lesson):
            return None
        if lesson.cue:
            return lesson
        return replace(lesson, guessed=self._place(Episode.of(lesson), lesson.frames))

    def pace(self, asleep: bool) -> Pace | None:
        """Sleep goes once through the episodes, in real time, if any is new since the last fit."""
        if not (asleep and self.learned and self.weights["intake"][0]):
            return None
        return Pace(1, self.memory.episodic.size * self.memory.tick_seconds, on_waking=True)

    def replay(self, bout: Bout) -> None:
        self._place_again(bout.episodes)
        self.fit()

    def _is_news(self, lesson: Lesson) -> bool:
        credited, counts = np.flatnonzero(lesson.credit).tolist(), self.memory.episodic.counts
        if lesson.response is None or lesson.recognition is None or not credited:
            return True
        if lesson.scene.speaker not in self.memory.episodic.speakers:
            return True
        heard = {found.word for found in lesson.recognition.words}
        return any(word not in heard or counts[word] < self.config.enough for word in credited)

    def _take_in(self, frames: Frames) -> None:
        store = self.memory.episodic
        intake = self.weights.need("intake", (2,), np.int64)  # since the last fit, and held then
        if not store.episodes and not self.learned:
            self._fit(self.vectors(frames), np.array([len(frames)]), None)
        elif store.episodes and intake[0] >= _GROWTH * intake[1]:
            searched = self.weights.need("searched", (len(self.words),), np.int64)
            counts = store.of_each(len(self.words))
            due = (counts >= 2 * searched) & (searched < _SETTLED)
            searched[due] = counts[due]
            self._place_again([i for i, e in enumerate(store.episodes) if due[list(e.words)].any()])
            self.fit()
        intake[0] += len(frames)

    def _place_again(self, indexes: list[int]) -> None:
        store = self.memory.episodic
        places = {
            i: self._place(store.episodes[i], store.frames(i), i)
            for i in indexes
            if not store.episodes[i].cued
        }
        if any(found != store.episodes[i].places for i, found in places.items()):
            store.relocate(places)

    def _place(self, episode: Episode, frames: Frames, own: int | None = None) -> tuple[Found, ...]:
        """Where an episode's words are: where it sounds like other episodes that credit them.

        A word with no other episode is put, if it is alone, where the speech is least familiar.
        """
        words, store = list(episode.words), self.memory.episodic
        alone = len(words) == 1
        if alone and len(frames) <= self.memory.ticks(self.config.word_seconds):
            return (Found(words[0], 0, len(frames)),)
        if not words or not self.ready or len(store.episodes) == (own is not None):
            return ()
        index = self._index()
        keys = self._keys(self.vectors(frames), slice(None, None, _SPARSE))
        strengths = np.zeros(index.episodes)
        echoes = index.echo(keys, self._shape(), 1.0, index.fresh_units(), strengths, own)
        if alone and store.counts[words[0]] == (own is not None):
            strange = -np.log(echoes.intensity)
            evidence = (strange - strange.mean())[:, None, None].repeat(self.config.parts, axis=2)
        else:
            parts, whole = self._evidence(echoes)
            chance = index.word_shares(len(self.words))[words] + 1 / len(store.episodes)
            whole = np.log(whole[:, words, None] + _DOUBT)
            evidence = _BY_PARTS * parts[:, words] + (1 - _BY_PARTS) * whole
            evidence += _ABOVE_CHANCE * np.log(chance)[:, None]
        evidence = evidence.repeat(_SPARSE, axis=0)[: -(-len(frames) // self.config.stride)]
        heard = parse(evidence, np.zeros(len(evidence)), _PLACING_ENTRY)
        strongest = {
            place.word: Found(words[place.word], place.start, place.end)
            for _, place in sorted(zip(heard.gains, heard.found, strict=True), key=lambda p: p[0])
        }
        return self._in_frames(sorted(strongest.values(), key=lambda p: p.start), len(frames))
