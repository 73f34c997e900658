"""What the episodic models share: traces as vectors, their classes, and what was recalled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from processes.component import C
from processes.models.base import Model
from stores.contents import Found, Frames, Recalled, Recognition
from stores.episodic import Episode, traces_of
from stores.messages import Lesson
from stores.support.arrays import Array
from stores.support.seeds import child
from stores.support.wording import so_many
from stores.views import Bars, Panel, Table

T = TypeVar("T")
CONTEXT = ("seconds", "speaker", "in view", "credited")
_RECALLED = 5  # episodes named by a recall
_CODE_FEATURES = 48


@cache
def _patterns(count: int) -> Array:
    """A fixed random ±1 pattern for each code, as Hintzman gave each item."""
    draws = child(0, "code patterns").random((count, _CODE_FEATURES))
    return np.where(draws < 0.5, -1, 1).astype(np.float32)


def as_vectors(traces: Array) -> Array:
    """Features as they are, and codes as patterns, so that a code resembles only itself."""
    if traces.ndim == 2:
        return np.ascontiguousarray(traces, np.float32)
    return np.asarray(_patterns(1 << int(traces.max(initial=1)).bit_length())[traces])


@dataclass(frozen=True)
class Stretches:
    """The traces, cut into stretches that have one episode and one class block.

    The class block is the episode's credit. Where a cue gave the words' places, it is that word
    inside a place, and empty outside.
    """

    lengths: Array  # [stretches]
    episode: Array  # [stretches]
    kind: Array  # [stretches] its row of `blocks`
    blocks: Array  # [classes × words]

    @staticmethod
    def of(episodes: Sequence[Episode], words: int) -> "Stretches":
        kinds: dict[tuple[Any, Any], int] = {}
        rows: list[tuple[int, int, int]] = []
        for index, episode in enumerate(episodes):
            at, outside = 0, ((), ()) if episode.places else (episode.words, episode.credit)
            cuts = []
            for place in sorted(episode.places, key=lambda place: place.start):
                cuts += [(place.start, outside), (place.end, ((place.word,), (1.0,)))]
            for end, block in (*cuts, (episode.length, outside)):
                if end > at:
                    rows.append((end - at, index, kinds.setdefault(block, len(kinds))))
                    at = end
        blocks = np.zeros((len(kinds), words), np.float32)
        for row, (named, credit) in enumerate(kinds):
            blocks[row, list(named)] = credit
        lengths, owner, kind = np.array(rows).T
        return Stretches(lengths, owner, kind, blocks)


class Recalling(Model[C]):
    """A model that answers from episodic memory."""

    @property
    def ready(self) -> bool:
        return bool(self.memory.episodic.episodes)

    def learn(self, lesson: Lesson) -> None:
        """Encoding the lesson is all the learning that there is."""

    def to_encode(self, lesson: Lesson) -> Lesson | None:
        """Every frame that attention let through, overheard or not."""
        return lesson

    def vectors(self, frames: Frames) -> Array:
        """[frames × features]: the space in which frames are compared, for probes and traces."""
        return as_vectors(traces_of(frames))

    def derived(self, make: Callable[[], T]) -> T:
        """`make()`, kept until the episodes or the vocabulary change."""
        store = self.memory.episodic
        state = len(store.episodes), len(self.words)
        if store.derived.get(self.name, (None,))[0] != state:
            store.derived[self.name] = state, make()
        made: T = store.derived[self.name][1]
        return made

    def recalled(self, strengths: Array) -> tuple[Recalled, ...]:
        """The strongest episodes, from a strength for each."""
        episodes, total = self.memory.episodic.episodes, strengths.sum()
        strongest = np.argsort(-strengths, kind="stable")[:_RECALLED]
        return tuple(
            Recalled(episodes[i].number, float(strengths[i] / total))
            for i in strongest
            if strengths[i] > 0
        )

    def bag_of_frames(self, activations: Array, strengths: Array) -> Recognition:
        """Score each word by its summed activation (report, equation 20), over the frame count.

        The best word is placed from the first frame that it wins to the last. Familiarity is the
        mean intensity, which `hear` has added up in `state`.
        """
        scores, found = activations.mean(axis=0, dtype=float), []
        if scores.max(initial=0) > 0:
            won = np.flatnonzero(activations.argmax(axis=1) == scores.argmax())
            start, last = won[[0, -1]].tolist() if len(won) else (0, len(activations) - 1)
            found.append(Found(int(scores.argmax()), start, last + 1))
        intensity, frames = self.state["intensity"]
        return Recognition(
            scores, tuple(found), self.recalled(strengths), float(intensity / frames)
        )

    def glance(self) -> list[str]:
        store = self.memory.episodic
        return [f"{store.describe(0)}, in {so_many(len(store.speakers), 'voice')}"]

    def context(self, episode: Episode) -> tuple[str | int, ...]:
        """An episode's cells, under the headings `CONTEXT`."""
        return (
            round(episode.tick * self.memory.tick_seconds),
            episode.speaker,
            episode.scene(self.words),
            ", ".join(self.words[word] for word in episode.words) or "no word",
        )

    def panels(self) -> list[Panel]:
        store, words = self.memory.episodic, self.words
        counts = store.of_each(len(words))
        return [
            Bars("Episodes by word", "How many remembered episodes credit it.", words, counts),
            Table(
                "Latest episodes",
                "Each is kept with its time, its speaker and its scene. The things credited are "
                "those that the learner took it to be about.",
                ("lesson", *CONTEXT),
                [(episode.number, *self.context(episode)) for episode in store.episodes[-10:]],
            ),
        ]
