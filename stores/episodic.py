"""Episodic long-term memory: a trace for each frame, in order, with its episode's context."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np

from stores.base import Store
from stores.contents import Found, Frames
from stores.messages import Encoded, Forgotten, Lesson, Message
from stores.support.arrays import Array, Labelled, frozen
from stores.support.records import Record
from stores.support.wording import so_many

_AFTER_FORGETTING = 0.9  # of the capacity; making room in batches keeps its cost per trace flat
_NO_WORD = -1


@dataclass(frozen=True)
class Episode(Record):
    number: int  # of its lesson
    tick: int
    speaker: str
    length: int
    in_view: tuple[int, ...]
    words: tuple[int, ...]  # the words credited,
    credit: tuple[float, ...]  # and how far
    right: bool | None
    places: tuple[Found, ...] = ()  # where its words are
    heard: tuple[int, ...] = ()  # A3: if it was answered, the words recognised in it, in order
    cued: bool = False  # whether the world gave the places, or the learner guessed them
    unknown: bool = False  # whether things were in view, but none had a concept yet
    shares: tuple[float, ...] = ()  # of its words, by feedback and cues, if the credit may change

    @staticmethod
    def of(lesson: Lesson) -> "Episode":
        words = np.flatnonzero(lesson.credit)
        cue = tuple(place for place in lesson.cue if place.word >= 0 and place.end > place.start)
        answered = lesson.response is not None and lesson.recognition
        return Episode(
            number=lesson.number,
            tick=int(lesson.frames.ticks[0]),
            speaker=lesson.scene.speaker,
            length=len(lesson.frames),
            in_view=tuple(np.flatnonzero(lesson.in_view).tolist()),
            words=tuple(words.tolist()),
            credit=tuple(lesson.credit[words].tolist()),
            right=lesson.right,
            places=cue or lesson.guessed,
            heard=tuple(found.word for found in answered.words) if answered else (),
            cued=bool(cue),
            unknown=not (lesson.overheard or lesson.in_view.any()),
            shares=() if lesson.shares is None else tuple(lesson.shares[words].tolist()),
        )

    def scene(self, words: Sequence[str]) -> str:
        """What was in view, as text."""
        nothing = "(unknown things)" if self.unknown else "(overheard)"
        return ", ".join(words[word] for word in self.in_view) or nothing


def traces_of(frames: Frames) -> Array:
    """What is kept of each frame: its features, or its code."""
    traces = frames.codes if frames.features is None else frames.features
    assert traces is not None
    return traces


class EpisodicMemory(Store):
    """Past `capacity` traces, the oldest episodes of the commonest words are forgotten.

    So a word heard once outlasts any amount of talk about others. Overheard speech counts as one
    word.
    """

    name = "episodic"
    kept = ("episodes", "traces")

    def __init__(self, capacity: int | None) -> None:
        self.capacity = capacity
        self._hold([], np.zeros(0, np.float32))

    def _hold(self, episodes: list[Episode], traces: Array) -> None:
        self.episodes = episodes
        self.traces = self._room = traces  # [traces × features], or [traces] codes
        self.starts = np.cumsum([0, *(episode.length for episode in episodes)]).tolist()
        self.counts = Counter(word for episode in episodes for word in _words(episode))
        self.speakers = {episode.speaker for episode in episodes}
        self.derived: dict[str, Any] = {}
        """Indexes that models have worked out; emptied when episodes are lost or relocated."""
        self.revisions = 0  # of credit, by which a model can tell that its index is out of date

    @property
    def size(self) -> int:
        return len(self.traces)

    @property
    def mean_length(self) -> float:
        """The traces in an average episode."""
        return self.size / max(len(self.episodes), 1)

    def of_each(self, words: int) -> Array:
        """[words]: the episodes that credit each word of a vocabulary of this size."""
        return np.array([self.counts[word] for word in range(words)], np.int64)

    def receive(self, message: Message, now: int) -> None:
        if isinstance(message, Encoded) and len(message.lesson.frames):
            self._add(Episode.of(message.lesson), traces_of(message.lesson.frames))
            if self.capacity is not None and self.size > self.capacity:
                self._forget(self.capacity)
        elif isinstance(message, Forgotten):
            self._keep(~np.isin([episode.number for episode in self.episodes], message.episodes))

    def _add(self, episode: Episode, traces: Array) -> None:
        start, end = self.size, self.size + len(traces)
        if end > len(self._room):
            self._room = np.empty((2 * end, *traces.shape[1:]), traces.dtype)
            if start:
                self._room[:start] = self.traces
        self._room[start:end] = traces
        self.traces = self._room[:end]
        self.episodes.append(episode)
        self.starts.append(end)
        self.counts.update(_words(episode))
        self.speakers.add(episode.speaker)

    def _forget(self, capacity: int) -> None:
        def need(index: int) -> int:
            return -min(self.counts[word] for word in _words(self.episodes[index]))

        queue = [(need(index), index) for index in range(len(self.episodes))]
        heapify(queue)
        keep, size = np.ones(len(queue), bool), self.size
        while size > (_AFTER_FORGETTING * capacity if len(queue) > 1 else capacity):
            listed, index = heappop(queue)
            if listed != need(index):  # its words have become rarer since
                heappush(queue, (need(index), index))
                continue
            keep[index], size = False, size - self.episodes[index].length
            self.counts.subtract(_words(self.episodes[index]))
        self._keep(keep)

    def _keep(self, keep: Array) -> None:
        episodes = [episode for episode, kept in zip(self.episodes, keep, strict=True) if kept]
        self._hold(episodes, self.traces[keep.repeat(np.diff(self.starts))])

    def relocate(self, places: Mapping[int, tuple[Found, ...]]) -> None:
        """Change where the words are in some episodes, given by index."""
        for index, found in places.items():
            self.episodes[index] = replace(self.episodes[index], places=found)
        self.derived.clear()

    def recredit(self, credits: Mapping[int, tuple[float, ...]]) -> None:
        """Change how far some episodes, given by index, credit their words."""
        for index, credit in credits.items():
            self.episodes[index] = replace(self.episodes[index], credit=credit)
        self.revisions += len(credits)

    def frames(self, index: int) -> Frames:
        """The traces of `episodes[index]`."""
        traces = frozen(self.traces[self.starts[index] : self.starts[index + 1]])
        ticks = self.episodes[index].tick + np.arange(len(traces))
        return Frames(ticks, codes=traces) if traces.ndim == 1 else Frames(ticks, features=traces)

    def credit(self, index: int, words: int) -> Array:
        """[words]: how far `episodes[index]` credits each word of a vocabulary of this size."""
        episode, credit = self.episodes[index], np.zeros(words, np.float32)
        credit[list(episode.words)] = episode.credit
        return credit

    def restore(self, saved: Mapping[str, Any]) -> None:
        super().restore(saved)
        self._hold(self.episodes, self.traces)
        if self.starts[-1] != self.size or not all(map(_is_sound, self.episodes)):
            raise ValueError("the episodes do not fit the traces")

    def snapshot(self, now: int, words: Sequence[str]) -> dict[str, Labelled]:
        labels = {"episode": [episode.number for episode in self.episodes]}
        return {
            name: Labelled(
                np.array([getattr(e, name) for e in self.episodes]), ("episode",), labels
            )
            for name in ("tick", "speaker", "length")
        }

    def describe(self, now: int) -> str:
        return f"{so_many(len(self.episodes), 'episode')}, {so_many(self.size, 'trace')}"


def _is_sound(episode: Episode) -> bool:
    return (
        episode.length > 0
        and len(episode.words) == len(episode.credit)
        and len(episode.shares) in (0, len(episode.words))
        and min(episode.words, default=0) >= 0
        and all(p.word >= 0 and 0 <= p.start < p.end <= episode.length for p in episode.places)
    )


def _words(episode: Episode) -> tuple[int, ...]:
    return episode.words or (_NO_WORD,)
