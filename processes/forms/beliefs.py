"""The running belief that each form has been said, from the rival paths of the search.

Each path has a weight exp(score / `DOUBT`). It stands for whatever was believed at the step where
its present form began, and for that form, as far as it has got through it and as well as it fits.
The belief is the weighted mean over the best path in each form, and the path in unknown speech.
"""

from typing import NamedTuple

import numpy as np

from processes.forms.search import BEST, MEMORY, NAT, NEVER, NOVEL, NOW, Network, Paths, advance
from stores.support.arrays import Array
from stores.support.jit import inner, kernel

DOUBT = 2.0  # nats of score to one of log odds, since neighbouring steps are not independent
_BEAM = int(6 * DOUBT * NAT)  # paths that are further behind have no weight


class Past(NamedTuple):
    """For each of the last `MEMORY` steps, at which a form may have begun."""

    beliefs: Array  # [steps × forms] of the paths that had just ended
    usual: Array  # [steps] the score that a well-fitting form would have gained since
    spent: Array  # [steps] what has been taken off all scores since


@kernel
def believe(
    network: Network, paths: Paths, past: Past, gains: Array, usual: Array, pauses: Array
) -> Array:
    """[steps × forms], from the states' `gains` and the `usual` gain of a well-fitting one."""
    forms, marks = len(network.lengths), paths.marks
    beliefs = np.empty((len(gains), forms), np.float32)
    going, ended = np.empty(forms, np.int64), np.empty(forms, np.int64)
    progress, whole = np.empty(forms), np.empty(forms)
    for step in range(len(gains)):
        for begun in range(MEMORY):
            past.usual[begun] += NAT * usual[step]
            past.spent[begun] += marks[BEST]
        past.usual[marks[NOW] % MEMORY], past.spent[marks[NOW] % MEMORY] = NAT * usual[step], 0
        scores = advance(network, paths, gains[step], pauses[step])
        for form in range(forms):
            going[form], ended[form], whole[form] = NEVER, NEVER, 1
        least = np.int32(marks[BEST] - _BEAM)
        for state in range(len(scores)):
            if scores[state] > least:
                form, leave = network.owners[state], network.leave[state]
                ended[form] = max(ended[form], scores[state] + leave)
                if scores[state] > going[form]:
                    going[form] = scores[state]
                    share = (network.places[state] + 1) / network.lengths[form]
                    progress[form] = 1 if leave > NEVER else share
        so_far = _mean(network.priors, past, going, progress, marks[NOVEL])
        if_ended = _mean(network.priors, past, ended, whole, marks[NOVEL])
        for form in range(forms):
            beliefs[step, form] = so_far[form]
            past.beliefs[marks[NOW] % MEMORY, form] = if_ended[form]
    return beliefs


@inner
def _mean(priors: Array, past: Past, scores: Array, progress: Array, novel: int) -> Array:
    top, total = novel, np.float32(0)
    for score in scores:
        top = max(top, score)
    beliefs, weights = np.zeros(len(scores), np.float32), np.zeros(MEMORY, np.float32)
    weights[novel % MEMORY] = np.exp((novel - top) / (DOUBT * NAT))
    for form in range(len(scores)):
        if scores[form] > top - _BEAM:
            weight, begun = np.exp((scores[form] - top) / (DOUBT * NAT)), scores[form] % MEMORY
            gained = scores[form] + past.spent[begun] - priors[form]
            belief = progress[form] * min(max(gained / past.usual[begun], 0.0), 1.0)
            weights[begun] += weight
            beliefs[form] = weight * max(belief - past.beliefs[begun, form], 0.0)
    for begun in range(MEMORY):
        share = weights[begun]
        if share:
            total += share
            for form in range(len(scores)):
                beliefs[form] += share * past.beliefs[begun, form]
    for form in range(len(scores)):
        beliefs[form] = min(beliefs[form] / total, np.float32(1))
    return beliefs
