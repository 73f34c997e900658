"""Best paths through the parts of words, in order. A part may last any time, or be skipped."""

from dataclasses import dataclass

import numpy as np

from stores.contents import Found
from stores.support.arrays import Array
from stores.support.jit import inner, kernel

_SKIP = 6.0  # the log evidence that skipping a part costs
_NEVER = -1e30


@dataclass(frozen=True)
class Parse:
    found: tuple[Found, ...]  # the words on the best path
    gains: tuple[float, ...]  # the evidence for each of them
    own: Array  # [words] the evidence for the word, on the best path that has it
    behind: Array  # [words] how far that path falls short of the best


def parse(evidence: Array, between: Array, entry: float) -> Parse:
    """Explain an utterance as words and the speech between them.

    `evidence` is [steps × words × parts] and `between` is [steps], as log likelihood ratios.
    Each word costs `entry`.
    """
    ends, starts, best = _search(evidence, between, entry)
    onward = _search(evidence[::-1, :, ::-1].copy(), between[::-1].copy(), entry)[2][::-1]
    through, words = ends + onward[1:, None], np.arange(evidence.shape[1])
    last = through.argmax(axis=0)
    own = ends[last, words] - best[starts[last, words]]
    winners, found, gains, step = ends.argmax(axis=1), [], [], len(evidence)
    while step:
        word = int(winners[step - 1])
        if ends[step - 1, word] < best[step]:
            step -= 1
            continue
        start = int(starts[step - 1, word])
        found.append(Found(word, start, step))
        gains.append(float(best[step] - best[start]))
        step = start
    return Parse(tuple(found[::-1]), tuple(gains[::-1]), own, best[-1] - through[last, words])


@inner
def _move(scores: Array, marks: Array, entering: float, mark: int, evidence: Array) -> int:
    """One step: each part keeps its path, or takes a better one from before it, with its mark.

    Returns the part from which it is best to leave the word.
    """
    leave = 0
    for part in range(len(scores)):
        staying, own = scores[part], marks[part]
        if entering > staying:
            scores[part], marks[part] = entering, mark
        entering -= _SKIP
        if staying > entering:
            entering, mark = staying, own
        scores[part] += evidence[part]
        if scores[part] + _SKIP * part > scores[leave] + _SKIP * leave:
            leave = part
    return leave


@kernel
def _search(evidence: Array, between: Array, entry: float) -> tuple[Array, Array, Array]:
    """The best path on which each word ends at each step, where it began, and the best of all."""
    steps, words, parts = evidence.shape
    scores, marks = np.full((words, parts), _NEVER), np.zeros((words, parts), np.int64)
    ends, starts = np.empty((steps, words)), np.empty((steps, words), np.int64)
    best = np.zeros(steps + 1)
    for t in range(steps):
        best[t + 1] = best[t] + between[t]
        for w in range(words):
            leave = _move(scores[w], marks[w], best[t] - entry, t, evidence[t, w])
            ends[t, w] = scores[w, leave] - _SKIP * (parts - 1 - leave)
            starts[t, w] = marks[w, leave]
            best[t + 1] = max(best[t + 1], ends[t, w])
    return ends, starts, best


@kernel
def align(keys: Array, places: Array, means: Array, pools: Array) -> None:
    """Put the keys in each place (word, start, end) in pool 1 + word × parts + part.

    Parts go by the nearest `means` [words × parts × features] in order, or evenly if the word's
    means are all zero.
    """
    parts = means.shape[1]
    scores, evidence = np.empty(parts), np.empty(parts)
    for i in range(len(places)):
        word, start, steps = places[i, 0], places[i, 1], places[i, 2] - places[i, 1]
        known = word < len(means) and means[word].any()
        came, part = np.zeros((steps, parts), np.int64), 0
        scores[:] = _NEVER
        for t in range(steps if known else 0):
            for p in range(parts):
                squared = np.float32(0)
                for f in range(keys.shape[1]):
                    squared += (keys[start + t, f] - means[word, p, f]) ** 2
                came[t, p], evidence[p] = p, -0.5 * squared
            part = _move(scores, came[t], _NEVER if t else 0.0, t, evidence)
        for t in range(steps - 1, -1, -1):
            pools[start + t] = 1 + word * parts + (part if known else t * parts // steps)
            part = came[t, part]
