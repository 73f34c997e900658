"""One-pass dynamic programming over the templates of all forms (Ney 1984).

A path goes through a template's states in order, and may stay in one or skip one at a cost. Between
templates it may go through unknown speech, which gains nothing. Scores are whole numbers, so that
the loop over states vectorises, and a score's low bits hold the step at which its form began.
"""

from typing import NamedTuple

import numpy as np

from stores.contents import UNKNOWN
from stores.support.arrays import Array
from stores.support.jit import inner, kernel

MEMORY = 128  # steps that the low bits can tell apart
NAT = 64 * MEMORY  # a score of one nat
NEVER = -(2**29)
BEST, NOVEL, NOW = range(3)  # of `marks`: the best path that has ended, one in unknown speech, time


class Network(NamedTuple):
    """For each state of every template: whose it is, where it lies, and the scores of using it."""

    owners: Array
    places: Array  # how many states of its template come before it
    enter: Array
    leave: Array
    priors: Array  # [forms] the part of `enter` that comes from how common the form is
    lengths: Array  # [forms]
    stay: int
    skip: int
    unknown: int  # the score of beginning a stretch of unknown speech


class Paths(NamedTuple):
    """What is carried from step to step."""

    scores: Array  # [2 × (2 + states)] of the best path to each state, at even and odd steps
    marks: Array

    @staticmethod
    def start(states: int) -> "Paths":
        return Paths(np.full((2, 2 + states), NEVER, np.int32), np.array([0, NEVER, 0]))


@inner
def advance(network: Network, paths: Paths, gains: Array, paused: bool) -> Array:
    """Take one step, with the nats that each state gains. Returns each state's score."""
    marks, places, enter, leave = paths.marks, network.places, network.enter, network.leave
    now = marks[NOW]
    old, new = paths.scores[now % 2], paths.scores[1 - now % 2, 2:]
    if paused:
        old[:], marks[NOVEL] = NEVER, NEVER
    same, previous = old[2:], old[1:]
    level = np.int32(marks[BEST] - marks[BEST] % MEMORY)  # taken off, so that nothing overflows
    begun, never = np.int32(now % MEMORY), np.int32(NEVER)
    stay, skip, best = np.int32(network.stay), np.int32(network.skip), never
    for state in range(len(gains)):
        moved = previous[state] if places[state] > 0 else never
        skipped = np.int32(old[state] + skip) if places[state] > 1 else never
        within = np.int32(max(np.int32(same[state] + stay), max(moved, skipped)) - level)
        score = max(within, np.int32(enter[state] + begun))
        score = np.int32(score + np.int32(gains[state] * np.float32(NAT // MEMORY)) * MEMORY)
        new[state] = score
        best = max(best, np.int32(score + leave[state]))
    marks[NOVEL] = max(marks[NOVEL] - level, network.unknown + begun)
    marks[BEST], marks[NOW] = max(best, marks[NOVEL]), now + 1
    return new


@kernel
def note_endings(
    network: Network, paths: Paths, gains: Array, pauses: Array, endings: Array
) -> None:
    """Fill `endings`, [steps × 2], with the last state and the first step of the best stretch that
    ends at each step. The state of unknown speech is `UNKNOWN`.
    """
    marks = paths.marks
    for step in range(len(gains)):
        now = marks[NOW]
        scores = advance(network, paths, gains[step], pauses[step])
        state = UNKNOWN
        if marks[BEST] != marks[NOVEL]:
            state = 0
            while scores[state] + network.leave[state] != marks[BEST]:
                state += 1
        endings[now, 0], endings[now, 1] = state, now - (now - marks[BEST]) % MEMORY


@kernel
def align(network: Network, gains: Array, first: int) -> tuple[Array, float]:
    """The best path through the states from `first` that ends in their last, and its score."""
    steps, states = gains.shape
    scores = np.empty(states)
    for state in range(states):
        scores[state] = network.enter[first + state] + NAT * np.float64(gains[0, state])
    moves, costs = np.empty((steps, states), np.int64), (network.stay, 0, network.skip)
    for step in range(1, steps):
        for state in range(states - 1, -1, -1):
            best, moves[step, state] = -np.inf, 0
            for move in range(min(state, 2) + 1):
                if scores[state - move] + costs[move] > best:
                    best, moves[step, state] = scores[state - move] + costs[move], move
            scores[state] = best + NAT * gains[step, state]
    path = np.empty(steps, np.int64)
    path[-1] = states - 1
    for step in range(steps - 1, 0, -1):
        path[step - 1] = path[step] - moves[step, path[step]]
    return path, scores[-1]
