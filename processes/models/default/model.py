"""`default`: one running belief for each word, fed by semantic and episodic memory.

The beliefs from the words' chains (`listening`), joined with those from word forms and their links
(`lexical`), are the activations. The scores are their log odds as the utterance ends, and it claims
each word that it then believes more likely than not. The chains' network learns only in replay.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from processes.models.base import Bout, Model, Pace
from processes.models.default.config import DefaultConfig
from processes.models.default.dreams import Dreamer, replay_weights
from processes.models.default.lexical import Routes
from processes.models.default.listening import Listener
from processes.models.default.revision import reconsidered
from processes.models.default.semantic import HEARD, Example, Semantic
from stores.contents import Found, Frames, Recognition
from stores.episodic import traces_of
from stores.messages import NIGHT_SECONDS, Lesson
from stores.support.arrays import Array, grown
from stores.support.wording import so_many
from stores.views import Bars, Panel

_TAUGHT = 2.0  # the sum of squared credits from which the chains are taken to know a name
_BATCH_SECONDS, _AWAKE_BATCH_SECONDS = 10.0, 6.0  # of remembered speech in one update
_ENOUGH = 30  # lessons with a word; waking replay would only learn fewer by heart
_LITTLE_SECONDS = 55.0  # a memory with less is replayed as much as one with this
_AWAKE_RATE, _REHEARSAL_RATE = 0.5, 0.1  # as shares of the rate in sleep
_IDLE, _HASTE = 0.2, 2.4  # of the speed while awake, with no word new, and more with every word new
_MATURING = 0.6  # the share of a night's updates in which the network matures, at the slowest
_FASTEST, _EASY = 1 / 200, 0.65  # the most that it matures in one, and the overlap that allows it
_OUTGROWN = 0.3
_RECONSIDERED = 4  # episodes in a bout
_BACKGROUND_FRAMES = 3000


class Default(Model[DefaultConfig]):
    Config = DefaultConfig
    calibrated = reads_links = True
    credit = "competition"
    episodic_seconds = 6000.0

    @cached_property
    def listener(self) -> Listener:
        return Listener(self.config, self.memory, self.seed, self.name)

    @property
    def semantic(self) -> Semantic:
        return self.listener.semantic

    @property
    def ready(self) -> bool:
        return bool(self.memory.episodic.episodes or self.semantic.network.updates)

    @property
    def heeds_recognition(self) -> bool:
        """Whether it has only its ear to go by: nothing is in view, and some word is not new."""
        return not self.memory.iconic.scene.slots and bool((self.semantic.newness < 1).any())

    # Recognising

    @property
    def _routes(self) -> Routes:
        config, newness = self.config, self.semantic.newness
        lexical = np.maximum(newness, self.semantic.seldom_named or self._outgrown)
        return Routes(self.forms, config.lexical * lexical, 1 - (1 - config.echo) * newness)

    def hear(self, frames: Frames) -> Array:
        routes = self._routes
        silent = np.zeros((len(frames), len(self.words)), np.float32)
        return routes.hear(frames, self.listener.hear(frames) if routes.chains.any() else silent)

    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        routes, words = self._routes, len(self.words)
        chained = Recognition(np.zeros(words))
        if routes.chains.any() or (self.config.echo and not words):
            chained = self.listener.conclude(frames, adapting=self.heeds_recognition)
        taught = grown(self.weights.get("taught", np.zeros(0)), (words,)) / _TAUGHT
        return routes.conclude(frames, chained, np.clip(taught, 1 - self.semantic.newness, 1))

    # Learning

    def listen(self, frames: Frames) -> None:
        """Keep some of the background, for replay to imagine with."""
        blocked = self.memory.echoic.blocked("mel")
        if len(blocked):
            kept = self.weights.extend("backgrounds", blocked)
            self.weights["backgrounds"] = kept[-_BACKGROUND_FRAMES:]

    def learn(self, lesson: Lesson) -> None:
        """Weights change in replay. If earlier lessons left no episode, it rehearses this one."""
        self.listen(lesson.frames)
        lesson = self.to_encode(lesson)
        traces = traces_of(lesson.frames)
        self.semantic.note(traces, lesson.credit, self.config.word_parts)
        self.weights.need("taught", lesson.credit.shape, float)[:] += lesson.credit**2
        if lesson.credit.any() and self._lessons > 1 and not self.memory.episodic.episodes:
            rng = self.rng(lesson.number)
            steps = self._dreamer(rng, asleep=False).vary(traces, rooms=0)
            self.semantic.prepare(self._night)
            self.semantic.update([Example(steps, lesson.credit)], _REHEARSAL_RATE, rng)

    def to_encode(self, lesson: Lesson) -> Lesson:
        """Sound is kept as spectra, to which a room can be added.

        Overheard speech is kept with the known words that it heard there.
        """
        if lesson.frames.spectra is not None:
            lesson = replace(lesson, frames=Frames(lesson.frames.ticks, lesson.frames.spectra))
        if lesson.overheard and lesson.recognition:
            newness, length = self.semantic.newness, len(lesson.frames)
            known = (found.word for found in lesson.recognition.words if newness[found.word] < 1)
            lesson = replace(lesson, guessed=tuple(Found(word, 0, length) for word in known))
        return lesson

    def pace(self, asleep: bool) -> Pace | None:
        """New words are replayed more, and hasten replay while it is awake."""
        worthwhile = asleep or (self.config.awake and self._lessons >= _ENOUGH)
        if "priors" not in self.semantic.weights or not worthwhile:
            return None
        newness, need = self.semantic.newness, self._night * _BATCH_SECONDS
        mature = self.semantic.weights["maturity"][0] == 1 and asleep
        weights = replay_weights(self.memory.episodic, newness, mature)
        if not weights.any():
            return None
        if asleep:
            return Pace(self.config.speed, need, weights)
        haste = self.config.awake * (_IDLE + _HASTE * newness.mean())
        return Pace(self.config.speed * haste, need / 10, weights)

    def replay(self, bout: Bout) -> None:
        """In sleep the rate falls to nothing, so that the weights settle."""
        self.semantic.prepare(self._night)
        self._reconsider(bout.episodes)
        episodes, dreamer = self.memory.episodic.episodes, self._dreamer(bout.rng, bout.asleep)
        seconds = sum(episodes[i].length for i in bout.episodes) * self.memory.tick_seconds
        batch_seconds = _BATCH_SECONDS if bout.asleep else _AWAKE_BATCH_SECONDS
        updates = min(max(round(seconds / batch_seconds), 1), len(bout.episodes))
        if dreamer.maturity == 1:
            dreamer.note_naming(bout.episodes)
        for batch in np.array_split(np.arange(len(bout.episodes)), updates):
            dreams = [dreamer.dream(bout.episodes[i]) for i in batch]
            share = min(1, 2 - 2 * bout.progress[batch[0]]) if bout.asleep else _AWAKE_RATE
            self._mature(self.semantic.update(dreams, share, bout.rng))

    def _mature(self, overlap: float) -> None:
        """Dreams grow harder as fast as the network comes to hear the words in them."""
        maturity = self.semantic.weights["maturity"]
        slowest = 1 / max(_MATURING * self._night, 1)
        step = np.interp(overlap, (HEARD, _EASY), (slowest, max(slowest, _FASTEST)))
        maturity[0] = min(maturity[0] + step, 1)

    def _reconsider(self, replayed: list[int]) -> None:
        """Revise the credit of the first few ambiguous episodes that have a new word."""
        store, newness = self.memory.episodic, self.semantic.newness
        episodes = ((index, store.episodes[index]) for index in replayed)
        ambiguous = [(i, e) for i, e in episodes if e.shares and newness[list(e.words)].any()]
        credits = {
            index: reconsidered(episode, self.listener.steps_of(index), self.listener.echo())
            for index, episode in ambiguous[:_RECONSIDERED]
        }
        store.recredit(credits)

    @property
    def _lessons(self) -> int:
        """Those that credited a word."""
        return int(self.semantic.weights.get("named", (0,))[0])

    @property
    def _night(self) -> float:
        """The updates that it makes in a night."""
        return min(self._wanted, self.config.speed * NIGHT_SECONDS / _BATCH_SECONDS)

    @property
    def _wanted(self) -> float:
        """The updates that its words and episodes call for."""
        seconds = self.memory.episodic.size * self.memory.tick_seconds
        load = seconds**0.25 * len(self.words) ** (2 / 3)
        one_pass = max(seconds, _LITTLE_SECONDS) / _BATCH_SECONDS  # more than `night` would overfit
        return float(self.config.night * min(load, one_pass))

    @property
    def _outgrown(self) -> bool:
        """Whether it has far more words than a night could teach the network."""
        return self._night < _OUTGROWN * self._wanted

    def _dreamer(self, rng: np.random.Generator, asleep: bool) -> Dreamer:
        backgrounds = self.weights.get("backgrounds", np.zeros(0))
        return Dreamer(self.semantic, self.config.imagination, backgrounds, rng, asleep)

    def glance(self) -> list[str]:
        new, forms = int((self.semantic.newness > 0).sum()), int((self.forms.counts > 0).sum())
        chains, parts = so_many(len(self.words), "chain"), so_many(self.config.word_parts, "part")
        updates = so_many(self.semantic.network.updates, "update")
        return [
            f"{chains} of {parts}; {new} not yet consolidated",
            f"{updates} in replay; {so_many(forms, 'word form')}",
        ]

    def panels(self) -> list[Panel]:
        caption = "At 0 a word rests on its episodes or its forms, and at 1 on the network alone."
        consolidated = 1 - np.maximum(self.semantic.newness, self.listener.echoed)[:60]
        return [
            Bars(
                "How far replay has consolidated each word", caption, self.words[:60], consolidated
            ),
            *self.forms.panels(),
        ]
