"""What the default learner's replay makes of an episode: a version of it, or something wordless.

Only near misses teach it how closely a sound must fit a word, so some words are spoilt with a
piece of other speech in the same voice, and lose their credit. If it has put a word in the wrong
place, that teaches that the word itself is none. So while awake it spoils only well-known words.
"""

from collections import defaultdict

import numpy as np

from processes.models.chains import ENTRY, SEVERAL, occupy
from processes.models.default.belief import places
from processes.models.default.echo import said_alone
from processes.models.default.imagination import (
    Imagination,
    at_another_tempo,
    in_another_accent,
    in_another_voice,
    mispronounced,
    stretched,
)
from processes.models.default.percepts import in_steps, perceive, under_peak, warp
from processes.models.default.rooms import Rooms
from processes.models.default.semantic import Example, Semantic
from processes.models.episodic.base import as_vectors
from stores.episodic import EpisodicMemory
from stores.support.arrays import Array

_MOST_ROOMS = 0.9  # the share of a mature network's dreams that are put in a room
_SPOILT_ROOMS = 0.15  # as a share of that, so that it is strict only about clear speech
_WILD = 0.6  # the share of pieces that are cut short, shifted in frequency and perhaps reversed
_LOUD = 7.0  # nats below its peak at which a word said alone begins and ends
_BACKWARDS_FRAMES = 60
_AMBIGUOUS = 0.2  # the certainty of an episode whose credit may yet change
_WELL_KNOWN = 16  # episodes
_DOUBT_WITH_A_WORD, _DOUBT_IN_SPEECH, _DOUBT_IN_NOISE = 2.0, 0.5, 0.01  # each asks for a margin
_NAMING_FOLLOWS = 0.1  # how fast its estimate moves, of the share of things in view that are named


def replay_weights(store: EpisodicMemory, newness: Array, mature: bool) -> Array:
    """How often each episode is replayed. Those of new words take up to half of the time.

    Overheard speech counts as other sound if the learner had words then, and heard none in it.
    What it overheard before it had any takes up to half of the time, once the network is mature.
    """
    state = len(store.episodes), newness.tobytes(), mature
    if store.derived.get("replay", (None,))[0] != state:  # a night asks before each of its bouts
        store.derived["replay"] = state, _weights(store, newness, mature)
    return np.asarray(store.derived["replay"][1])


def _weights(store: EpisodicMemory, newness: Array, mature: bool) -> Array:
    counts = store.of_each(len(newness)).clip(1)
    urgency = (newness * len(store.episodes) / (counts * max(newness.sum(), 6))).tolist()
    weights, early = np.zeros(len(store.episodes)), _before_words(store)
    for index, episode in enumerate(store.episodes[early:], early):
        if episode.words:
            weights[index] = 1 + max(urgency[word] for word in episode.words)
        elif not episode.places:
            weights[index] = 1
    if mature and early:
        weights[:early] = min(weights.sum() / early, 1)
    return weights


def _before_words(store: EpisodicMemory) -> int:
    """How many episodes came before the first that credits a word."""
    return next((i for i, one in enumerate(store.episodes) if one.words), len(store.episodes))


class Dreamer:
    """For one bout of replay."""

    def __init__(
        self,
        semantic: Semantic,
        settings: Imagination,
        backgrounds: Array,
        rng: np.random.Generator,
        asleep: bool,
    ) -> None:
        self.semantic, self.store, self.rng = semantic, semantic.memory.episodic, rng
        self.maturity = float(semantic.weights["maturity"][0])
        self.settings = settings.for_voices(len(self.store.speakers), self.maturity)
        self.newness, self.early = semantic.newness, _before_words(self.store)
        well_known = self.store.of_each(len(self.newness)) >= _WELL_KNOWN
        self.placeable = (self.newness == 0) & (asleep | well_known)
        self.rooms = Rooms(self.settings, rng, backgrounds, self._any_speech)
        self.by_speaker = defaultdict(list)
        for index, episode in enumerate(self.store.episodes):
            self.by_speaker[episode.speaker].append(index)

    def note_naming(self, replayed: list[int]) -> None:
        """Check, in one episode that credits several words, how many of them can be heard.

        Where that is seldom so, as in free play, it takes each utterance to name just one thing.
        """
        episodes = self.store.episodes
        index = next((i for i in replayed if sum(episodes[i].credit) > SEVERAL), None)
        if index is not None:
            heard = self._heard_in(self._traces(index))[list(episodes[index].words)].mean()
            naming = self.semantic.weights.need("naming", (1,), float, fill=1)
            naming += _NAMING_FOLLOWS * (heard - naming)

    def dream(self, index: int) -> Example:
        """About the episode with this index."""
        kind, rooms = self.rng.random(), min(self.maturity, _MOST_ROOMS)
        if kind < self.settings.no_speech * self.maturity:
            steps = self._no_speech(self._traces(index), rooms)
            return Example(steps, np.zeros(len(self.newness)), _DOUBT_IN_NOISE)
        traces, credit = self._traces(index), self._credit(index)
        if kind > 1 - self.settings.non_words and (spoilt := self._spoil(index, credit)):
            traces, word = spoilt
            credit[word], rooms = 0, rooms * _SPOILT_ROOMS
        doubt = _DOUBT_WITH_A_WORD if credit.any() else _DOUBT_IN_SPEECH
        certainty = _AMBIGUOUS if self.store.episodes[index].shares else 1.0
        return Example(self.vary(traces, rooms), credit, doubt, certainty)

    def _credit(self, index: int) -> Array:
        if index < self.early:
            return self._heard_in(self._traces(index))
        episode, credit = self.store.episodes[index], np.zeros(len(self.newness))
        credit[list(episode.words)] = episode.credit
        if self.semantic.seldom_named:
            credit /= max(credit.sum(), 1)
        if len(episode.words) > 1 and credit.sum() < SEVERAL and self.newness[credit > 0].any():
            # Left to choose among new words, the network would let one take every episode.
            return self.rng.multinomial(1, credit / credit.sum()).astype(float)
        return credit

    def vary(self, traces: Array, rooms: float) -> Array:
        """The steps of a version of these traces. `rooms` is its chance of being put in one."""
        settings, rng = self.settings, self.rng
        traces = at_another_tempo(traces, settings.tempo, rng)
        if traces.ndim == 1:
            return in_steps(
                as_vectors(traces) * (rng.random((len(traces), 1)) > settings.lost_codes)
            )
        if self.semantic.hears_sound:
            power = in_another_voice(traces, settings.warp, rng)
            percepts = perceive(
                self.rooms.hear(power) if rng.random() < rooms else under_peak(power)
            )
        else:
            percepts = self.semantic.percepts(traces)
        return in_steps(in_another_accent(percepts, settings.accent, rng))

    def _heard_in(self, traces: Array) -> Array:
        """[words]: 1 for each that the network now hears in these traces."""
        likelihoods = self._likelihoods(traces)
        entries, occupancy = np.full(len(self.newness), ENTRY), np.empty_like(likelihoods)
        counts = occupy(likelihoods, entries, self.semantic.again, occupancy, 1.0)
        return (counts > 0.5).astype(float)

    def _likelihoods(self, traces: Array) -> Array:
        return self.semantic.likelihoods(in_steps(self.semantic.percepts(traces)))

    def _no_speech(self, traces: Array, rooms: float) -> Array:
        if self.semantic.hears_sound and self.rng.random() < 0.65:
            return in_steps(perceive(self.rooms.empty()))
        start = self.rng.integers(max(len(traces) - _BACKWARDS_FRAMES, 1))
        return self.vary(traces[start : start + _BACKWARDS_FRAMES][::-1], rooms)

    def _spoil(self, index: int, credit: Array) -> tuple[Array, int] | None:
        """The episode's traces with one of its words spoilt, if it knows where one is."""
        episode, traces, rng = self.store.episodes[index], self._traces(index).copy(), self.rng
        if said_alone(episode):
            word, spans = episode.words[0], [self._loud(traces)]
        else:
            known = np.flatnonzero((credit == 1) & self.placeable)
            if not len(known):
                return None
            word = int(rng.choice(known))
            found = places(self._likelihoods(traces), credit > 0, len(traces))
            spans = [slice(one.start, one.end) for one in found if one.word == word]
        own = self.by_speaker[episode.speaker]
        others = (own[i] for i in rng.integers(len(own), size=8))
        other = next((i for i in others if word not in self.store.episodes[i].words), None)
        for span in spans:
            piece = self._piece(
                traces[span], traces[::-1] if other is None else self._traces(other)
            )
            traces[span] = mispronounced(traces[span], piece, rng)
        return traces, word

    def _piece(self, word: Array, speech: Array) -> Array:
        """Some of the speech, as long and as loud as the word, and perhaps backwards or shifted."""
        rng, speech = self.rng, speech[self._loud(speech)]
        wild = rng.random() < _WILD
        length = min(len(speech), 2 * len(word)) if len(speech) < 90 else len(word)
        length = int(length * rng.uniform(0.5, 1)) + 1 if wild else length
        piece = stretched(
            speech[rng.integers(max(len(speech) - length, 0) + 1) :][:length], len(word)
        )
        if wild and rng.random() < 0.5:
            piece = piece[::-1]
        if not self.semantic.hears_sound:
            return piece
        piece = piece @ warp(int(rng.integers(-30, 31)) if wild else 0)
        return np.asarray(piece - piece.max() + word.max())

    def _loud(self, traces: Array) -> slice:
        if not self.semantic.hears_sound:
            return slice(None)
        levels = traces.max(axis=1)
        loud = np.flatnonzero(levels > levels.max() - _LOUD)
        return slice(loud[0], loud[-1] + 1)

    def _traces(self, index: int) -> Array:
        store = self.store
        return np.asarray(store.traces[store.starts[index] : store.starts[index + 1]])

    def _any_speech(self) -> Array:
        return self._traces(int(self.rng.integers(len(self.store.episodes))))
