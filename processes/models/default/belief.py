"""The belief that each word has been said, or is being said, given the sound so far.

It is the forward algorithm over the chains of `processes.models.chains`. Beside the weight of the
paths that reach each state, it carries the weight of those among them that have word w. The belief
in w is their share of all paths, one of which has no word at all.

That is exact for up to `FOLLOWED` words. In a larger vocabulary it follows the `LIKELIEST` so far,
and later sound does not revise the small beliefs in the rest.
"""

from typing import NamedTuple

import numpy as np

from processes.models.chains import ADVANCE, ENTRY, SKIP, STAY, UNFINISHED, expect
from processes.models.default.percepts import STRIDE
from stores.base import Shelf
from stores.contents import Found
from stores.support.arrays import Array
from stores.support.jit import inner, kernel

FOLLOWED, LIKELIEST = 64, 23


class Paths(NamedTuple):
    """In each last axis, column 0 is for all paths, and 1 + k for those with `followed[k]`."""

    within: Array  # [words × parts × columns] the paths that are in a word
    after: Array  # [columns] those in other sound, after a word
    wordless: Array  # [1] the one that has had no word
    doubt: float  # the prior weight of an utterance with no known word
    followed: Array  # [columns − 1] words
    unfollowed: Array  # [words] the belief that each of the others has been said

    @staticmethod
    def on(shelf: Shelf, words: int, parts: int, doubt: float) -> "Paths":
        """Those that the shelf carries, or else those of an utterance that is just beginning."""
        followed = shelf.setdefault(
            "followed", np.arange(words if words <= FOLLOWED else LIKELIEST)
        )
        return Paths(
            shelf.need("within", (words, parts, 1 + len(followed)), float),
            shelf.need("after", (1 + len(followed),), float),
            shelf.need("wordless", (1,), float, fill=1),
            doubt,
            followed,
            shelf.need("unfollowed", (words,), float),
        )

    def beliefs(self, ended: bool = False) -> Array:
        """[words]. If the utterance has `ended`, a word that was only begun is unlikely."""
        return _beliefs(self, UNFINISHED if ended else 1.0)


def tempered(beliefs: Array, threshold: float, vagueness: float) -> Array:
    """The beliefs whose log odds are (L − threshold) / vagueness, where these have L."""
    if not threshold and vagueness == 1:
        return beliefs
    for_it = beliefs ** (1 / vagueness)
    against = (np.exp(threshold) * (1 - beliefs).clip(0)) ** (1 / vagueness)
    return np.asarray(for_it / (for_it + against))


def places(likelihoods: Array, said: Array, frames: int) -> tuple[Found, ...]:
    """Where the words that were `said` are, each time that they come, in frames."""
    if not said.any():
        return ()
    steps, parts = len(likelihoods), (likelihoods.shape[1] - 1) // len(said)
    credits = said[None].astype(float)
    occupancy, _ = expect(likelihoods, np.array([0, steps]), credits, 1.0, np.ones(1))
    word, part = np.divmod(occupancy.argmax(axis=1) - 1, parts)
    starts = np.flatnonzero((np.diff(word, prepend=-2) != 0) | (np.diff(part, prepend=0) < -1))
    spans = zip(starts.tolist(), [*starts[1:].tolist(), steps], strict=True)
    found = [(start, end, int(word[start])) for start, end in spans if word[start] >= 0]
    for faint in set(np.flatnonzero(said).tolist()) - set(word.tolist()):
        best = int(occupancy[:, 1 + faint * parts :][:, :parts].sum(axis=1).argmax())
        found.append((max(best - parts // 2, 0), best + 1 + parts // 2, faint))
    return tuple(
        Found(word, start * STRIDE, min(end * STRIDE, frames)) for start, end, word in sorted(found)
    )


@kernel
def follow(paths: Paths, likelihoods: Array, again: float) -> Array:
    """Move the paths on by each step, and give the beliefs after it, [steps × words]."""
    within, after, wordless, _, followed, _ = paths
    words, parts, columns = within.shape
    beliefs, entering = np.empty((len(likelihoods), words)), np.empty(columns)
    for t in range(len(likelihoods)):
        if words > len(followed):
            _follow_the_likeliest(paths)
        for word in range(words):
            for c in range(columns):
                after[c] += ADVANCE * within[word, parts - 1, c]
        for c in range(columns):
            entering[c] = ENTRY * (again * after[c] + (wordless[0] if c == 0 else 0))
        total = (wordless[0] + after[0]) * likelihoods[t, 0] + 1e-200
        for word in range(words):
            chain = within[word]
            for part in range(parts - 1, -1, -1):
                likelihood = likelihoods[t, 1 + word * parts + part]
                for c in range(columns):
                    arriving = ADVANCE * chain[part - 1, c] if part else entering[c]
                    skipping = SKIP * chain[part - 2, c] if part > 1 else 0.0
                    chain[part, c] = (STAY * chain[part, c] + arriving + skipping) * likelihood
                total += chain[part, 0]
        for k, word in enumerate(followed):
            for part in range(parts):
                within[word, part, 1 + k] = within[word, part, 0]
        _scale(within.reshape(-1), 1 / total)
        _scale(after, likelihoods[t, 0] / total)
        wordless[0] *= likelihoods[t, 0] / total
        for word, belief in enumerate(_beliefs(paths, 1.0)):
            beliefs[t, word] = belief
    return beliefs


@inner
def _scale(values: Array, factor: float) -> None:
    for i in range(len(values)):
        values[i] *= factor


@kernel
def _beliefs(paths: Paths, unfinished: float) -> Array:
    """A path is weighed by `unfinished` for each part of its word that is still to come."""
    within, after, wordless, doubt, followed, unfollowed = paths
    weights, beliefs = after.copy(), np.zeros(len(within))
    for word in range(len(within)):
        weight = 1.0
        for part in range(within.shape[1] - 1, -1, -1):
            beliefs[word] += weight * within[word, part, 0]
            for c in range(len(weights)):
                weights[c] += weight * within[word, part, c]
            weight *= unfinished
    total = weights[0] + doubt * wordless[0] + 1e-200
    for word in range(len(within)):
        beliefs[word] = min(beliefs[word] / total + unfollowed[word], 1.0)
    for k, word in enumerate(followed):
        beliefs[word] = weights[1 + k] / total
    return beliefs


@inner
def _follow_the_likeliest(paths: Paths) -> None:
    """Note the words that are ending, and let the likeliest other replace the least followed."""
    within, after, _, _, followed, unfollowed = paths
    beliefs, least = _beliefs(paths, 1.0), 0
    for k, word in enumerate(followed):
        least = k if beliefs[word] < beliefs[followed[least]] else least
    lowest = beliefs[followed[least]]
    for word in followed:
        beliefs[word] = -1
    best = 0
    for word in range(len(within)):
        best = word if beliefs[word] > beliefs[best] else best
    if beliefs[best] > lowest:
        unfollowed[followed[least]], followed[least] = lowest, best
        after[1 + least] = unfollowed[best] * after[0]
        for word in range(len(within)):
            for part in range(within.shape[1]):
                share = 1.0 if word == best else unfollowed[best]
                within[word, part, 1 + least] = share * within[word, part, 0]
    for word in range(len(within)):
        unfollowed[word] = min(unfollowed[word] + ADVANCE * within[word, -1, 0], 1.0)
