"""`competition`: the pairs of a form heard and a thing in view compete for a little attention.

With L the links, and r how fresh a pair still is in working memory, each pair makes a claim

    c(f, t) = (prior + L(f, t)) ^ sharpness · (1 + recency · r(f, t))

Its rivals are the form's claims on other things, the form's links to things that are not there,
and other forms' claims on the thing. Its share is c / (c + rivals). All the links of a form that
was heard then move towards their shares, which are 0 for what is absent:

    L(f, t) += g · (share(f, t) − L(f, t))
    g = rate · min(1, slots / things) / (1 + settling · the form's earlier situations)

So a known word keeps a new one from its thing, and a thing may have two names that are said apart.
"""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from processes.credit.base import Clues, Rule, RuleConfig, Situation
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.jit import kernel

_FORGOTTEN = 0.01  # a pair that is less fresh than this has left working memory
_MOST_RECENT = 400  # pairs
_DECISIVE = 8  # the power of the evidence by which things share the credit
_QUESTION_LASTS = 8  # utterances


class CompetitionConfig(RuleConfig):
    looking: float = Field(0.5, ge=0, le=1, description="Trust that she names what she looks at.")
    holding: float = Field(0.5, ge=0, le=1, description="Trust that she names what she holds.")
    rate: float = Field(1, gt=0, le=1, description="How far a situation moves a form's links.")
    settling: float = Field(
        0.5, ge=0, le=10, description="How fast that falls as a form recurs. At 0 it stays."
    )
    slots: float | None = Field(
        None, gt=0, le=1000, description="Among more things than this, attention is spread thin."
    )
    prior: float = Field(0.02, ge=1e-6, le=10, description="The claim of a pair with no link.")
    sharpness: float = Field(1, ge=0, le=10, description="The power to which a claim is raised.")
    recency: float = Field(
        0, ge=0, le=1000, description="What a claim gains if the last situation had the pair too."
    )
    lingering: float = Field(
        0, ge=0, le=0.9, description="The share of that gain which outlasts each later situation."
    )
    doubt: float = Field(
        0.3, ge=0, le=1, description="The share of the credit that ignores its own recognition."
    )


class Competition(Rule[CompetitionConfig]):
    Config = CompetitionConfig
    draws = False
    axes = {**Rule.axes, "situations": ("form",)}  # noqa: RUF012

    @property
    def _carried(self) -> Shelf:
        return self.memory.working.shelves.of(self.name)

    def update(self, strengths: Array, situation: Situation) -> None:
        config, forms, things = self.config, situation.forms, situation.things
        met = self.weights.need("situations", strengths.shape[:1], float)
        attention = min(1, (config.slots or len(things)) / len(things))
        rates = config.rate * attention * situation.heard / (1 + config.settling * met[forms])
        met[forms] += situation.heard
        claims = (config.prior + strengths[situation.pairs]) ** config.sharpness
        if config.recency:
            recent = self._carried.get("recent", np.zeros((0, 3)))
            fresh, self._carried["recent"] = _refresh(recent, forms, things, config.lingering)
            claims *= 1 + config.recency * fresh
        _compete(strengths, forms, things, claims * situation.together, rates)

    def inherit(self, born: Mapping[int, int]) -> None:
        super().inherit(born)
        self.weights.need("situations", (max(born) + 1,), float)[list(born)] = 0

    def named(self, clues: Clues) -> Array:
        """A caregiver who has been asking it to point names one thing, likeliest the one heard.

        A new thing is as likely as that one, unless that was heard clearly. Of any other speech it
        assumes that whatever is in view is talked about.
        """
        questioned = self.heeds_recognition or clues.asked
        left = self._carried.need("question", (1,), np.int64)
        left[0] = _QUESTION_LASTS if clues.asked else max(left[0] - 1, 0)
        if not (questioned and clues.shares.any()):
            return clues.shares
        best = clues.evidence.max()
        evidence = np.where(clues.new, min(best, 1 - best), clues.evidence)
        fit = clues.shares * (evidence + 1e-30) ** _DECISIVE
        doubt = self.config.doubt
        return np.asarray((1 - doubt) * fit / fit.sum() + doubt * clues.shares / clues.shares.sum())

    @property
    def leaves_open(self) -> bool:
        return self.heeds_recognition

    @property
    def heeds_recognition(self) -> bool:
        return bool(self._carried.get("question", (0,))[0])


@kernel
def _compete(links: Array, forms: Array, things: Array, claims: Array, rates: Array) -> None:
    on_things = np.zeros(len(things))
    for i in range(len(forms)):
        for j in range(len(things)):
            on_things[j] += claims[i, j]
    for i, form in enumerate(forms):
        row, absent, own = links[form], 0.0, 0.0
        for j, thing in enumerate(things):
            absent -= row[thing]
            own += claims[i, j]
        for thing in range(len(row)):
            absent += row[thing]
            row[thing] *= 1 - rates[i]
        own += max(absent, 0.0)
        for j, thing in enumerate(things):
            row[thing] += rates[i] * claims[i, j] / max(own + on_things[j] - claims[i, j], 1e-300)


@kernel
def _refresh(recent: Array, forms: Array, things: Array, lingering: float) -> tuple[Array, Array]:
    """How fresh these pairs are, and working memory with them in it.

    `recent` has a row of form, thing and freshness for each pair, with the latest first.
    """
    fresh = np.zeros((len(forms), len(things)))
    after, count = np.empty((fresh.size + len(recent), 3)), 0
    for i, form in enumerate(forms):
        for j, thing in enumerate(things):
            after[count, 0], after[count, 1], after[count, 2] = form, thing, 1.0
            count += 1
            for k in range(len(recent)):
                if recent[k, 0] == form and recent[k, 1] == thing:
                    fresh[i, j] = max(fresh[i, j], recent[k, 2])
    for k in range(len(recent)):
        if recent[k, 2] * lingering >= _FORGOTTEN:
            after[count, 0], after[count, 1] = recent[k, 0], recent[k, 1]
            after[count, 2] = recent[k, 2] * lingering
            count += 1
    return fresh, after[: min(count, _MOST_RECENT)]
