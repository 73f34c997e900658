"""Sums over every way to hear an utterance as words, each a chain of parts, and other sound.

Likelihoods and occupancies are [steps × (1 + words × parts)]. Column 0 is other sound.
"""

import numpy as np

from stores.support.arrays import Array
from stores.support.jit import inner, kernel

STAY, ADVANCE, SKIP = 0.6, 0.4, 0.02  # the weights of a part's moves; other sound stays for nothing
UNFINISHED = 1e-3  # for each part that is missing when the utterance ends
ENTRY = 0.05  # the weight of beginning a word
SEVERAL = 1.5  # the sum of credit above which an episode has more than one word
_LEAST_AGAIN = 1e-6  # so a word can always begin, and no state's sum underflows for good
_ROUNDS = 3  # of raising the entries of words that should be there and are not


@kernel
def occupy(
    likelihoods: Array, entries: Array, again: float, occupancy: Array, wordless: float
) -> Array:
    """The forward-backward algorithm. Fills `occupancy`, and returns each word's expected count.

    Beginning word w weighs `entries[w]`, and after the first, `again` too. The path with no word
    weighs `wordless`.
    """
    steps, words = len(likelihoods), len(entries)
    states = likelihoods.shape[1] - 1
    again = max(again, _LEAST_AGAIN)
    parts = states // words
    forward = np.zeros((steps + 1, states))
    before, after = np.ones(steps + 1), np.zeros(steps + 1)  # other sound, about the first word
    scales, free = np.empty(steps), np.empty(steps)
    for t in range(steps):
        old, new, done = forward[t], forward[t + 1], after[t]
        for w in range(words):
            done += ADVANCE * old[(w + 1) * parts - 1]
        free[t] = before[t] + again * done
        total = (before[t] + done) * likelihoods[t, 0] + 1e-200
        for w in range(words):
            arriving, skipping = free[t] * entries[w], 0.0
            for s in range(w * parts, (w + 1) * parts):
                new[s] = (STAY * old[s] + arriving) * likelihoods[t, 1 + s]
                arriving, skipping = ADVANCE * old[s] + skipping, SKIP * old[s]
                total += new[s]
        scales[t] = 1 / total
        before[t + 1] = before[t] * likelihoods[t, 0] / total
        after[t + 1] = done * likelihoods[t, 0] / total
        for s in range(states):
            new[s] *= scales[t]

    backward, counts = np.empty(states), np.zeros(words)
    total = wordless * before[steps] + after[steps] + 1e-200
    for s in range(states):
        backward[s] = UNFINISHED ** (parts - 1 - s % parts)
        total += backward[s] * forward[steps, s]
    waiting, finished = wordless, 1.0
    for t in range(steps - 1, -1, -1):
        occupancy[t, 0] = (before[t + 1] * waiting + after[t + 1] * finished) / total
        for s in range(states):
            occupancy[t, 1 + s] = forward[t + 1, s] * backward[s] / total + 1e-12
            backward[s] *= likelihoods[t, 1 + s] * scales[t]
        waiting *= likelihoods[t, 0] * scales[t]
        finished *= likelihoods[t, 0] * scales[t]
        beginning = 0.0
        for w in range(words):
            beginning += entries[w] * backward[w * parts]
            counts[w] += entries[w] * backward[w * parts] * free[t] / total
        waiting += beginning
        finished += again * beginning
        for w in range(words):
            leaving, skipping = ADVANCE * finished, 0.0
            for s in range((w + 1) * parts - 1, w * parts - 1, -1):
                own = backward[s]
                backward[s] = STAY * own + leaving
                leaving, skipping = ADVANCE * own + skipping, SKIP * own
    return counts


@inner
def _credited(credit: Array) -> Array:
    words, count = np.empty(len(credit), np.int64), 0
    for word in range(len(credit)):
        if credit[word]:
            words[count], count = word, count + 1
    return words[:count]


@kernel
def expect(
    likelihoods: Array, bounds: Array, credits: Array, again: float, wordless: Array
) -> tuple[Array, Array]:
    """Occupancies for episodes end to end: as their credited words require, and left free.

    Where the credit adds up to one word, just one of those words is there. Otherwise they come in
    any order, and entries rise until each is expected about as often as it is credited.
    `wordless` has the weight of each episode's path with no word.
    """
    words = credits.shape[1]
    parts = (likelihoods.shape[1] - 1) // words
    required, free = np.zeros_like(likelihoods), np.empty_like(likelihoods)
    for episode in range(len(credits)):
        start, end, credit = bounds[episode], bounds[episode + 1], credits[episode]
        occupy(
            likelihoods[start:end], np.full(words, ENTRY), again, free[start:end], wordless[episode]
        )
        named = _credited(credit)
        if not len(named):
            required[start:end, 0] = 1
            continue
        columns = np.zeros(1 + len(named) * parts, np.int64)
        entries, sum_of_credit = np.empty(len(named)), 0.0
        for i, word in enumerate(named):
            entries[i] = ENTRY * credit[word]
            sum_of_credit += credit[word]
            for part in range(parts):
                columns[1 + i * parts + part] = 1 + word * parts + part
        own = np.empty((end - start, len(columns)), np.float32)
        for t in range(len(own)):
            for i, column in enumerate(columns):
                own[t, i] = likelihoods[start + t, column]
        occupancy, several = np.empty_like(own), sum_of_credit > SEVERAL
        for _ in range(_ROUNDS if several else 1):
            counts = occupy(own, entries, 1.0 if several else 0.0, occupancy, 0.0)
            for i, word in enumerate(named):
                entries[i] = max(ENTRY, entries[i] / max(counts[i], 1e-6) * credit[word])
        for t in range(len(own)):
            for i, column in enumerate(columns):
                required[start + t, column] = occupancy[t, i]
    return required, free
