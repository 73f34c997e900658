"""Figure 1 at one moment, for the stepper and the report to draw.

Taking a moment copies only references to things that never change, so it is cheap. The work of
putting it into words is left until it is shown.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from agent.lab.tracing import Tracer
from agent.lab.views.concept_key import word_names
from agent.learner import Learner
from agent.world.room import Turn, meant
from processes.learning import Learning
from processes.prediction import Ordering
from stores.base import Shelves
from stores.clock import Posted
from stores.echoic import EchoicMemory
from stores.episodic import Episode
from stores.iconic import IconicMemory
from stores.messages import (
    Activated,
    Attended,
    Encoded,
    Feedback,
    Gated,
    Gazed,
    Given,
    Heard,
    Learned,
    Lesson,
    Message,
    Recognised,
    Replayed,
    Response,
    Scene,
    Sound,
)
from stores.support.arrays import Array
from stores.working import WorkingMemory

BLOCKS = (Sound, Given, Heard, Gated, Attended, Activated, Gazed)  # messages that carry frames
EPISODES = 5  # how many are shown
SMOOTHING = 15  # frames; most models' activations are evidence from a single frame
_DYNAMIC_RANGE = 11.5  # nats of power: 50 dB
_TAUGHT = Learning.name, Ordering.name  # the processes that learn from a lesson as it comes
_BARE = Shelves()
T = TypeVar("T")


@dataclass(frozen=True)
class Moment:
    """The stores just after a message, and the truth about the trial."""

    posted: Posted
    trial: int
    turn: Turn | None
    tick_seconds: float
    began: int  # the tick at which the trial did
    sent: frozenset[type[Message]]  # the kinds of message since the scene or the utterance began
    words: tuple[str, ...]
    names: tuple[str, ...]  # of the words, for the researcher
    meanings: Array  # [slots × words] how well each concept fits each thing in view
    echoic: EchoicMemory
    iconic: IconicMemory
    working: WorkingMemory  # without its shelves, which change in place
    units: tuple[tuple[Array, Array], ...]  # A1, as blocks of (ticks, units)
    expected: Array | None  # the next word, as A3 predicts it
    answer: Response | None  # in this turn,
    meant: str  # what the caregiver took it for,
    feedback: bool | None  # and what she has said since the turn began
    semantic: str
    glance: tuple[str, ...]  # the model's own summary
    changes: tuple[tuple[Posted, int], ...]  # the latest `Learned`, and when its matter was heard
    episodic: str
    episodes: tuple[tuple[Episode, float | None], ...]  # recalled, with shares, or else the newest
    replaying: bool  # whether those are instead the episodes of the latest bout of replay

    @property
    def tick(self) -> int:
        return self.posted.tick

    @property
    def asked(self) -> bool:
        return self.turn is not None and self.turn.trial.teaches

    @property
    def scored(self) -> bool:
        return self.turn is not None and bool(self.turn.row.keywords)

    @property
    def correct(self) -> bool:
        return self.turn is not None and self.meant in self.turn.row.keywords


class _Knowledge(NamedTuple):
    """What changes only with the scene or with long-term memory."""

    names: tuple[str, ...]
    meanings: Array
    semantic: str
    glance: tuple[str, ...]


class Watcher:
    """Follows every message, so that a `Moment` can be taken after any of them.

    A learner with no run around it has no trials, and the things in its view are their tags.
    """

    def __init__(self, watched: Tracer | Learner) -> None:
        self.tracer = watched if isinstance(watched, Tracer) else None
        self.learner = watched.simulation.learner if isinstance(watched, Tracer) else watched
        self.memory = self.learner.memory
        self.units: tuple[tuple[Array, Array], ...] = ()
        self.answer: Response | None = None
        self.meant = ""
        self.feedback: bool | None = None
        self.changes: tuple[tuple[Posted, int], ...] = ()
        self.trial, self.began = self.tracer.trial if self.tracer else 0, 0
        self.sent: frozenset[type[Message]] = frozenset()
        self.heard = 0  # the tick at which the latest lesson's utterance began
        self.replayed: tuple[int, ...] = ()  # the episodes of the latest bout since it listened
        self.known: _Knowledge | None = None  # worked out when it is next asked for
        if self.tracer:
            self.tracer.subscribe(self._note)
        else:
            self.learner.clock.observers.append(self._note)

    @property
    def turn(self) -> Turn | None:
        return self.tracer.simulation.room.turn if self.tracer else None

    def _note(self, posted: Posted) -> None:
        match message := posted.message:
            case Scene():
                self.answer, self.meant, self.feedback = None, "", None
                self.sent, self.known, self.replayed = frozenset(), None, ()
                if self.tracer and self.trial != self.tracer.trial:
                    self.trial, self.began = self.tracer.trial, posted.tick
            case Attended(first=True):
                self.units, self.replayed, self.sent = (), (), frozenset()
            case Replayed():
                self.replayed = message.episodes[:EPISODES]
            case Activated():
                for shelf in self.memory.working.passing.values():
                    if "units" in shelf:
                        self.units += ((message.ticks, shelf["units"].copy()),)
                        break
            case Response():
                tags = [slot.tag or "" for slot in self.memory.iconic.scene.slots]
                things = self.turn.trial.objects if self.turn else tags
                self.answer, self.meant = message, meant(message, things, self.learner.words)
            case Feedback():
                self.feedback = message.right
            case Lesson():
                self.heard, self.known = heard_at(message), None
            case Encoded():
                self.known = None
            case Learned():
                heard = self.heard if posted.sender in _TAUGHT else posted.tick
                others = [one for one in self.changes if not _alike(one[0].message, message)]
                self.changes, self.known = ((posted, heard), *others[:2]), None
        if type(message) not in self.sent:
            self.sent |= {type(message)}

    def _knowledge(self) -> _Knowledge:
        return _Knowledge(
            word_names(self.tracer.simulation) if self.tracer else tuple(self.learner.words),
            self.learner.concepts.meanings(self.memory.iconic.scene.slots),
            self.memory.semantic.describe(0),
            tuple(self.learner.model.glance()),
        )

    def moment(self, posted: Posted) -> Moment:
        memory = self.memory
        known = self.known = self.known or self._knowledge()
        predicted = memory.working.passing.get("prediction")
        expected = predicted.get("expected") if predicted else None
        return Moment(
            posted,
            self.trial,
            self.turn,
            memory.tick_seconds,
            self.began,
            self.sent,
            tuple(memory.semantic.words),
            known.names,
            known.meanings,
            _copy(memory.echoic, passed=memory.echoic.passed.copy()),
            _copy(memory.iconic),
            _copy(
                memory.working,
                loop=[*memory.working.loop],
                activated=[*memory.working.activated],
                shelves=_BARE,
                passing=_BARE,
            ),
            self.units,
            None if expected is None else expected.copy(),
            self.answer,
            self.meant,
            self.feedback,
            known.semantic,
            known.glance,
            self.changes,
            memory.episodic.describe(posted.tick),
            self._episodes(),
            bool(self.replayed),
        )

    def _episodes(self) -> tuple[tuple[Episode, float | None], ...]:
        episodes, recognition = self.memory.episodic.episodes, self.memory.working.recognition
        wanted: list[tuple[int, float | None]] = [(number, None) for number in self.replayed]
        if recognition and Recognised in self.sent and not wanted:
            wanted = [(one.episode, one.share) for one in recognition.recalled[:EPISODES]]
        recalled = []
        for number, share in wanted:
            at = bisect_left(episodes, number, key=lambda episode: episode.number)
            if at < len(episodes) and episodes[at].number == number:
                recalled.append((episodes[at], share))
        return tuple(recalled or [(episode, None) for episode in episodes[: -EPISODES - 1 : -1]])


def _alike(earlier: Message, change: Learned) -> bool:
    """Bouts of replay and the like are listed once, so that they do not crowd out the lessons."""
    return isinstance(earlier, Learned) and earlier.how == change.how and not change.words


def _copy(store: T, **changed: object) -> T:
    """A shallow copy, at a fifth of the cost of `copy.copy`."""
    other = object.__new__(type(store))
    other.__dict__ = store.__dict__ | changed
    return other


def heard_at(lesson: Lesson) -> int:
    """The tick at which its utterance began."""
    return int(lesson.frames.ticks[0]) if len(lesson.frames) else 0


def gate_open(moment: Moment) -> bool:
    decided = moment.echoic.passed[moment.echoic.passed >= 0]
    return bool(len(decided) and decided[-1] and moment.working.listening)


def unit_sequence(moment: Moment) -> list[tuple[int, int]]:
    """(tick, unit) at each change of speech unit. Of several streams, the first is taken.

    A model's units end with one for each frame of the block, or else are all its segments so far.
    """
    changes: list[tuple[int, int]] = []
    seen, by_frame = 0, all(len(units) >= len(ticks) for ticks, units in moment.units)
    for ticks, units in moment.units:
        if units.ndim > 1:
            units = units.argmax(axis=1) if units.dtype.kind == "f" else units[:, 0]
        if by_frame:
            units = units[-len(ticks) :]
        else:
            units = units[seen:]
            ticks = np.full(len(units), ticks[-1])
        seen += len(units)
        for tick, unit in zip(ticks.tolist(), units.tolist(), strict=True):
            if not changes or changes[-1][1] != unit:
                changes.append((tick, int(unit)))
    return changes


def word_curves(moment: Moment) -> tuple[Array, Array]:
    """The loop's ticks, and A2, [frames × words].

    Each activation is averaged over the frames just past, and measured from the mean over words.
    """
    ticks, values = moment.working.activations()
    if not values.size:
        return ticks, values
    totals = np.cumsum(finite(values), axis=0)
    totals[SMOOTHING:] = totals[SMOOTHING:] - totals[:-SMOOTHING]
    totals -= totals.mean(axis=1, keepdims=True) if totals.shape[1] > 1 else 0
    return ticks, totals.clip(0) / SMOOTHING


def shades(senses: Mapping[str, Array], rows: int = 30) -> Array:
    """A picture of frames, [frames × rows] from 0 to 1: mel bands, features, or a dot for codes."""
    if len(senses.get("mel", ())):
        mel = senses["mel"]
        top = mel.max()
        quiet = np.percentile(mel, 5, axis=0)  # each band's noise floor
        floor = np.maximum(quiet, top - _DYNAMIC_RANGE)
        values = (mel - floor) / np.maximum(top - floor, _DYNAMIC_RANGE * 0.6)
    elif "features" in senses:
        features = senses["features"]
        values = 0.5 + (features - features.mean()) / (5 * features.std() or 1)
    else:
        codes = senses.get("codes", np.zeros(0, int))
        values = np.eye(rows)[codes * rows // (codes.max(initial=0) + 1)]
    return np.asarray(pooled(values.T, rows).T.clip(0, 1))


def pooled(values: Array, count: int) -> Array:
    """`count` rows, each the mean of a stretch of `values`' rows, or a repeat of one."""
    starts = np.arange(count) * len(values) // count
    sizes = np.diff(starts, append=len(values)).clip(1)
    return np.asarray((np.add.reduceat(values.astype(float), starts).T / sizes).T)


def finite(values: Array) -> Array:
    """As floats, with 0 for any that cannot be drawn."""
    return np.asarray(np.nan_to_num(np.asarray(values, float), posinf=0, neginf=0))
