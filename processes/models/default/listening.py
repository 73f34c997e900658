"""The default learner's beliefs from its chains, fed by semantic and episodic memory.

Each word is a chain of parts, and "other sound" is their rival. At every step the network gives
each state s a likelihood r(s), and the echo of recent episodes gives q(s). A word is new to the
degree ν, which replay brings from 1 to 0, though not below a half for a word with only one episode.
Each memory weighs a part against its own other sound, which is state 0:

    l(s) / l(0) = echo · ν q(s) / q(0) + (1 − ν²) r(s) / r(0)

Beliefs follow from l (`belief`).
"""

from functools import cached_property
from math import ceil

import numpy as np

from processes.component import Component
from processes.models.chains import ENTRY, occupy
from processes.models.default import criterion, network
from processes.models.default.belief import Paths, follow, places, tempered
from processes.models.default.config import DefaultConfig
from processes.models.default.echo import Echo
from processes.models.default.percepts import REACH, STRIDE, in_steps, middles, perceive
from processes.models.default.semantic import Semantic
from processes.models.default.voices import in_usual_voice, note_voice
from stores.base import Shelf
from stores.contents import Frames, Recognition
from stores.episodic import traces_of
from stores.support.arrays import Array

_LOOK_AHEAD = 1 + REACH + STRIDE * network.AHEAD  # frames after a step's first
_ECHOED = np.array([0, 0.5, 0.33, 0.17, 0])  # the least ν of a word with so many episodes
_LOOK_BACK = network.BEHIND + ceil(REACH / STRIDE)  # steps


class Listener(Component[DefaultConfig]):
    """It goes by the model's name, and so shares the model's shelves."""

    @cached_property
    def semantic(self) -> Semantic:
        return self.part(Semantic, self.config.network, "network")

    def hear(self, frames: Frames) -> Array:
        """[frames × words]. A step counts once the frames that it looks ahead to have come."""
        state, sound = self.state, _sound(frames)
        before, sound = len(state.get("sound", ())), state.extend("sound", sound)
        steps = np.maximum((np.arange(before - 1, len(sound)) - _LOOK_AHEAD) // STRIDE + 1, 0)
        paths = self._paths(state)
        beliefs = paths.beliefs()[None]
        if self.words and steps[-1] > steps[0]:
            first = max(steps[0] - _LOOK_BACK, 0)
            due = slice(steps[0] - first, steps[-1] - first)
            likelihoods = self._likelihoods(self._percepts(sound[first * STRIDE :]), due)
            beliefs = np.vstack((beliefs, follow(paths, likelihoods, self.semantic.again)))
        beliefs = tempered(beliefs, self.config.threshold, self.config.vagueness)
        return np.asarray(beliefs[(steps[1:] - steps[0]).clip(max=len(beliefs) - 1)], np.float32)

    def conclude(self, frames: Frames, adapting: bool) -> Recognition:
        """Its scores are beliefs."""
        percepts = self._percepts(_sound(frames))
        likelihoods = self._likelihoods(percepts, slice(None))
        paths = self._paths(Shelf())
        follow(paths, likelihoods, self.semantic.again)
        beliefs = tempered(paths.beliefs(ended=True), self.config.threshold, self.config.vagueness)
        words = places(likelihoods, beliefs > 0.5, len(frames))
        if adapting:
            self._adapt(percepts, likelihoods, paths)
        if not self.memory.episodic.episodes:
            return Recognition(beliefs, words)
        recalled, familiarity = self.echo().recall(in_steps(percepts))
        return Recognition(beliefs, words, recalled, familiarity)

    def _paths(self, shelf: Shelf) -> Paths:
        doubt = criterion.doubt(self._adapted(self.name), self.config.caution)
        if self.memory.iconic.scene.speaker not in (speakers := self.memory.episodic.speakers):
            doubt *= criterion.allowance(len(speakers))
        return Paths.on(shelf, len(self.words), self.config.word_parts, doubt)

    def _adapted(self, owner: str) -> Shelf:
        """A shelf of what adapts as it listens. Reading one does not make it."""
        return self.memory.semantic.voices.get(owner, Shelf())

    def _adapt(self, percepts: Array, likelihoods: Array, paths: Paths) -> None:
        """Shift its criterion and, unless it is given codes, its ear for a stranger's voice.

        Only the network knows how each part usually sounds, so new words do not count for that.
        """
        lenient = paths._replace(doubt=criterion.COUNTING_DOUBT).beliefs(ended=True)
        criterion.count(self.memory.semantic.voices.of(self.name), float(np.prod(1 - lenient)))
        speaker = self.memory.iconic.scene.speaker
        familiar = speaker and speaker in self.memory.episodic.speakers
        known = 1 - self.semantic.newness.repeat(self.config.word_parts)
        if self.memory.semantic.input != "codes" and known.any() and not familiar:
            occupancy, entries = np.empty_like(likelihoods), np.full(len(self.words), ENTRY)
            occupy(likelihoods, entries, self.semantic.again, occupancy, paths.doubt)
            heard, parts = middles(in_steps(percepts)), self.semantic.weights["parts"]
            note_voice(self.voice(), heard, known * occupancy[:, 1:], parts)

    def _percepts(self, sound: Array) -> Array:
        return (
            perceive(np.exp(sound)) if self.semantic.hears_sound else self.semantic.percepts(sound)
        )

    def _likelihoods(self, percepts: Array, due: slice) -> Array:
        """l, [steps × states], for those that are due. Each row adds up to 1."""
        voice = self._adapted(f"{self.name}:{self.memory.iconic.scene.speaker}")
        steps = in_steps(in_usual_voice(voice, percepts))
        new = self.echoed.repeat(self.config.word_parts)
        likelihoods = np.zeros((len(steps[due]), 1 + len(new)), np.float32)
        likelihoods[:, 0] = 1
        if self.config.echo and new.any():
            q = self.echo().likelihoods(steps[due])
            likelihoods[:, 1:] += self.config.echo * new * q[:, 1:] / q[:, :1]
        if (new < 1).any():
            r = self.semantic.likelihoods(steps)[due]
            likelihoods[:, 1:] += (1 - new**2) * r[:, 1:] / r[:, :1]
        return np.asarray(likelihoods / likelihoods.sum(axis=1, keepdims=True))

    @property
    def echoed(self) -> Array:
        """ν: the network's newness for each word, or more if the word has few episodes."""
        store = self.memory.episodic
        least = self.config.echo * _ECHOED.take(store.of_each(len(self.words)), mode="clip")
        return np.asarray(np.maximum(self.semantic.newness, least) * bool(store.episodes))

    def echo(self) -> Echo:
        """The index follows from the stores, so it is kept only until they change."""
        store, newness = self.memory.episodic, self.echoed
        lessons = self.memory.semantic.lessons
        state = len(store.episodes), store.revisions, (newness > 0).tobytes(), lessons
        made, echo, steps = store.derived.get(self.name, (None, None, {}))
        if made != state:
            reusable, steps = steps if "moments" not in self.semantic.weights else {}, {}

            def steps_of(index: int) -> Array:
                steps[index] = reusable[index] if index in reusable else self.steps_of(index)
                return np.asarray(steps[index])

            echo = Echo(store.episodes, steps_of, newness, self.config.word_parts)
            store.derived[self.name] = state, echo, steps
        assert isinstance(echo, Echo)
        return echo

    def steps_of(self, index: int) -> Array:
        """Of the episode with this index."""
        return in_steps(self.semantic.percepts(traces_of(self.memory.episodic.frames(index))))


def _sound(frames: Frames) -> Array:
    """Levels under the peak, or else the frames as they were given."""
    return traces_of(frames) if frames.mel is None else frames.mel
