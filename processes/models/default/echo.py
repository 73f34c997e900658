"""The default learner's episodic evidence: an echo from the latest episodes of each word.

As in MINERVA2, every step probes the traces. A stretch of an episode answers with
exp(−STEEPNESS d²), where d² is the squared distance to its nearest step. Steps are standardised and
then brought to unit length, so d² is 2 − 2 cos. For a part of a word, let L be the odds of its
share of that echo over the odds of its share of memory, and D the mean d² of its own stretches:

    q = L ^ CONTRAST · exp(STEEPNESS (STRANGE − D))

so a sound must be near the word, and nearer to it than to others. Other sound has q = 1.

A word said alone is cut evenly into its parts. Any other episode answers whole for every part of
each word that it credits. What words share, such as a carrier phrase, is other sound too, so its q
also has RIVALRY times the q of the second best word.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from processes.models.default.credits import Credits
from processes.models.default.percepts import STRIDE
from stores.contents import Found, Recalled
from stores.episodic import Episode
from stores.support.arrays import Array, squared_norms
from stores.support.jit import kernel

ALONE_FRAMES = 90  # an utterance this short, of one word, is all that word
CONTRAST = 1.5
STEEPNESS = 3.5
STRANGE = 0.7
RIVALRY = (0.5, 3.5)  # for words that were placed, and for those that were not
_FARTHEST = 4.0
_OF_NEW, _OF_OTHERS = 40, 6  # episodes that answer for a word, or for overheard speech
_MOST_STEPS = 9000
_RECALLED = 5


def said_alone(episode: Episode) -> bool:
    return len(episode.words) == 1 and episode.length <= ALONE_FRAMES


class Echo:
    """An index of the episodes that answer. `steps_of` gives an episode's steps, by its index."""

    def __init__(
        self,
        episodes: Sequence[Episode],
        steps_of: Callable[[int], Array],
        newness: Array,
        parts: int,
    ) -> None:
        chosen = _answering(episodes, newness)
        self.shape = len(newness), parts
        steps = [steps_of(index) for index in chosen]
        remembered = np.concatenate(steps)
        self.centre, self.spread = remembered.mean(axis=0), remembered.std(axis=0) + 1e-3
        self.keys = self._directions(remembered)

        starts: list[int] = []  # of each stretch, among the keys
        self.firsts: list[int] = []  # each episode's first stretch
        links: list[tuple[int, int, float]] = []  # a stretch, a state, and the credit between them
        at = 0
        for index, own in zip(chosen, steps, strict=True):
            self.firsts.append(len(starts))
            for start, states in _stretches(episodes[index], len(own), parts):
                links += [(len(starts), state, credit) for state, credit in states]
                starts.append(at + start)
            at += len(own)
        self.starts = np.array(starts)
        self.credit = Credits.of(links, len(starts), len(newness) * parts)
        self.episodes = [episodes[index] for index in chosen]
        unplaced = [episode for episode in self.episodes if not _places(episode)]
        whole, total = (
            Credits.for_words(e, len(newness)).totals for e in (unplaced, self.episodes)
        )
        self.rivalry = np.interp(whole / total.clip(1e-9), (0, 1), RIVALRY).astype(np.float32)

    def likelihoods(self, steps: Array) -> Array:
        """q, [steps × (1 + words × parts)]. Each row adds up to 1."""
        distances = self._distances(steps, self.starts)
        totals = self.credit.totals
        own = np.where(totals > 0, self.credit.weigh(distances) / totals.clip(1e-9), _FARTHEST)
        of_parts = lift(distances, self.credit) ** CONTRAST * np.exp(STEEPNESS * (STRANGE - own))
        of_words = of_parts.reshape(len(steps), *self.shape).max(axis=2) * self.rivalry
        second_best = np.sort(np.column_stack((np.zeros((len(steps), 2)), of_words)))[:, -2]
        likelihoods = np.column_stack((1 + second_best, of_parts))
        return np.asarray(likelihoods / likelihoods.sum(axis=1, keepdims=True))

    def recall(self, steps: Array) -> tuple[tuple[Recalled, ...], float]:
        """The episodes with the largest shares of the echo, and familiarity: the mean exp(−d²)."""
        distances = self.from_episodes(steps).astype(float)
        strengths = np.exp(-STEEPNESS * distances).sum(axis=0)
        strongest = np.argsort(-strengths, kind="stable")[:_RECALLED]
        shares = strengths / strengths.sum()
        recalled = tuple(Recalled(self.episodes[i].number, float(shares[i])) for i in strongest)
        return recalled, float(np.exp(-distances.min(axis=1)).mean())

    def from_episodes(self, steps: Array) -> Array:
        """d², [steps × episodes]."""
        return self._distances(steps, self.starts[self.firsts])

    def _distances(self, steps: Array, starts: Array) -> Array:
        """d², [steps × stretches], for the stretches of keys that have these starts."""
        cosines = self._directions(steps) @ self.keys.T
        return np.asarray(2 - 2 * np.maximum.reduceat(cosines, starts, axis=1))

    def _directions(self, steps: Array) -> Array:
        standard = (steps - self.centre) / self.spread
        return np.asarray(standard / np.sqrt(squared_norms(standard) + 1e-12)[:, None])


def lift(distances: Array, credit: Credits) -> Array:
    """L, [steps × states], from d², [steps × stretches]."""
    echo = np.exp(STEEPNESS * (distances.min(axis=1, keepdims=True) - distances))
    usual = np.maximum(credit.totals / credit.stretches, 1e-6)
    share = (credit.weigh(echo) + usual) / (echo.sum(axis=1, keepdims=True) + 1)
    return np.asarray(share / (abs(1 - share) + 1e-6) * (abs(1 - usual) + 1e-6) / usual)


def _answering(episodes: Sequence[Episode], newness: Array) -> list[int]:
    """The latest few of each word. If those are too many, the newest words' come first."""
    credited = [episode.words or (len(newness),) for episode in episodes]
    ends = np.cumsum([0, *map(len, credited)])
    words = np.fromiter(chain.from_iterable(credited), np.int64)
    ranks = _ranks(words, ends, np.append(newness, 0) > 0)[::-1]
    order = len(episodes) - 1 - np.argsort(ranks, kind="stable")[: np.isfinite(ranks).sum()]
    steps = np.cumsum([episodes[index].length / STRIDE for index in order.tolist()])
    return sorted(order[: max(int(steps.searchsorted(_MOST_STEPS)), 1)].tolist())


@kernel
def _ranks(words: Array, ends: Array, is_new: Array) -> Array:
    """How many later episodes of its rarest word answer before each. Old words come after new."""
    seen, ranks = np.zeros(len(is_new)), np.full(len(ends) - 1, np.inf)
    for episode in range(len(ranks) - 1, -1, -1):
        rank, new = np.inf, False
        for word in words[ends[episode] : ends[episode + 1]]:
            rank, new = min(rank, seen[word]), new or is_new[word]
        if rank < (_OF_NEW if new else _OF_OTHERS):
            ranks[episode] = rank if new else _OF_NEW + rank
            for word in words[ends[episode] : ends[episode + 1]]:
                seen[word] += 1
    return ranks


def _places(episode: Episode) -> tuple[Found, ...]:
    if episode.cued and episode.places:
        return episode.places
    return (Found(episode.words[0], 0, episode.length),) if said_alone(episode) else ()


def _stretches(
    episode: Episode, steps: int, parts: int
) -> list[tuple[int, list[tuple[int, float]]]]:
    """The step at which each stretch starts, and the states that it answers for, with credit."""
    if not (places := _places(episode)):
        credits = zip(episode.words, episode.credit, strict=True)
        return [(0, [(w * parts + part, credit) for w, credit in credits for part in range(parts)])]
    stretches: dict[int, list[tuple[int, float]]] = {0: []}
    for place in places:
        *starts, end = (np.linspace(place.start, place.end, parts + 1) / STRIDE).round().tolist()
        for part, start in enumerate(starts):
            state = place.word * parts + part
            stretches.setdefault(min(int(start), steps - 1), []).append((state, 1.0))
        if end < steps:
            stretches.setdefault(int(end), [])
    return sorted(stretches.items())
