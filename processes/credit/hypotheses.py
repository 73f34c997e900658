"""Rules that test one guess about each word at a time.

A form takes part with the chance that it was heard. A thing counts as present with the chance that
feedback and cues leave it, and guesses are drawn in proportion to that.
"""

import numpy as np
from pydantic import Field

from processes.credit.base import Rule, RuleConfig, Situation
from stores.support.arrays import Array
from stores.support.jit import inner, kernel

HEARD, RECALLED, PRESENT, GUESS = range(4)  # a form's random numbers in one situation


class ProposeConfig(RuleConfig):
    first_recall: float = Field(
        0.26, gt=0, le=1, description="α₀: the chance of recalling a guess not yet confirmed."
    )
    recall: float = Field(0.71, gt=0, le=1, description="α: the chance once it is confirmed.")


class ProposeButVerify(Rule[ProposeConfig]):
    """Trueswell, Medina, Hafri & Gleitman (2013). A word has one guess, and nothing else is kept.

    If the guess is recalled and its thing is present, it is confirmed. Otherwise a thing in view
    is drawn in its place. The link is the chance of recalling it.
    """

    Config = ProposeConfig

    def update(self, strengths: Array, situation: Situation) -> None:
        draws = self.rng(situation.number).random((len(situation.forms), 4))
        for i in np.flatnonzero(draws[:, HEARD] < situation.heard):
            recall = self.config.first_recall, self.config.recall
            row = strengths[situation.forms[i]]
            _propose(row, situation.things, situation.possible[i], draws[i], *recall)


@kernel
def _propose(
    row: Array, things: Array, possible: Array, draws: Array, first_recall: float, recall: float
) -> None:
    guess = int(row.argmax())
    confirmed = draws[RECALLED] < row[guess] and _is_present(guess, things, possible, draws)
    row[guess] = recall if confirmed else 0
    if not confirmed and possible.any():
        row[_drawn(things, possible, draws)] = first_recall


class PursuitConfig(RuleConfig):
    rate: float = Field(0.02, gt=0, le=1, description="γ: the size of a reward or a penalty.")
    smoothing: float = Field(0.001, ge=1e-12, le=100, description="λ: added to every association.")


class Pursuit(Rule[PursuitConfig]):
    """Stevens, Gleitman, Trueswell & Yang (2017). A word pursues its best meaning h, and keeps all.

        h is present:  A(w, h) += γ (1 − A(w, h))
        h is absent:   A(w, h) *= 1 − γ, and one thing in view, drawn at random, is rewarded
        P(m | w) = (A(w, m) + λ) / (Σ A(w, m′) + N λ), with N meanings seen

    A new word gives γ to the thing in view whose strongest association is the weakest.
    """

    Config = PursuitConfig

    def update(self, strengths: Array, situation: Situation) -> None:
        draws = self.rng(situation.number).random((len(situation.forms), 4))
        for i in np.flatnonzero(draws[:, HEARD] < situation.heard):
            form, possible = situation.forms[i], situation.possible[i]
            _pursue(strengths, form, situation.things, possible, draws[i], self.config.rate)

    def links(self, strengths: Array) -> Array:
        smoothed = strengths + self.config.smoothing
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))


@kernel
def _pursue(
    strengths: Array, form: int, things: Array, possible: Array, draws: Array, rate: float
) -> None:
    row = strengths[form]
    if row.any():
        strongest = np.nonzero(row == row.max())[0]
        best = strongest[int(draws[RECALLED] * len(strongest))]
        if _is_present(best, things, possible, draws):
            row[best] += rate * (1 - row[best])
            return
        row[best] *= 1 - rate
    else:
        taken = np.array([strengths[:, thing].max() for thing in things]) + (possible == 0)
        possible = possible * (taken == taken.min())
    if possible.any():
        guess = _drawn(things, possible, draws)
        row[guess] += rate * (1 - row[guess])


@inner
def _is_present(concept: int, things: Array, possible: Array, draws: Array) -> bool:
    return bool(draws[PRESENT] < (possible * (things == concept)).sum())


@inner
def _drawn(things: Array, weights: Array, draws: Array) -> int:
    ends = weights.cumsum()
    return int(things[(ends[:-1] <= draws[GUESS] * ends[-1]).sum()])
