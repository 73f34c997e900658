"""From each study's trials to its findings. The child is the unit throughout.

An effect goes the children's way if its mean has their sign. With their numbers of children its
interval often includes 0, as it does in their studies, and the claim then says so.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from agent.lab.experiments.job import Measures
from agent.lab.experiments.statistics import Interval, hedges_g, hedges_g_against, interval
from agent.lab.studies.infants import children
from agent.lab.studies.study import Claim
from agent.world.looking import from_text, share

Rows = list[Measures]
NEAR_SHARE, NEAR_SECONDS = 0.03, 0.1
RIVAL_WINDOW_MS = (200, 1500)


@dataclass(frozen=True)
class Effect:
    """Our g, signed so that people's is positive, and theirs if it has been pooled."""

    name: str
    ours: Interval
    theirs: Interval | None = None
    fitted: bool = False

    @property
    def fits(self) -> bool:
        return self.theirs is not None and self.theirs.low <= self.ours.mean <= self.theirs.high

    def claims(self) -> Iterator[Claim]:
        ours = f"g {self.ours:.2f}"
        if not self.fitted:
            unsure = "" if self.ours.excludes_zero else ", which may be 0"
            yield Claim(
                f"{self.name}: the direction", "g above 0", ours + unsure, self.ours.mean > 0
            )
        if self.theirs:
            text = f"{self.name}: the size" + " (fitted)" * self.fitted
            yield Claim(text, f"g {self.theirs:.2f}", ours, self.fits)


Finding = Effect | Claim


def means(rows: Rows, column: str, **where: object) -> dict[int, float]:
    """Each child's mean, over the trials that have these values and in which it was measured."""
    values = defaultdict(list)
    for row in rows:
        if row[column] is not None and all(row[key] == value for key, value in where.items()):
            values[row["seed"]].append(row[column])
    return {seed: fmean(some) for seed, some in values.items()}


def contrast(rows: Rows, column: str, more: str, less: str, **where: object) -> Interval:
    """g for one label over another, among the children who have both."""
    first, second = (means(rows, column, label=label, **where) for label in (more, less))
    both = sorted(first.keys() & second.keys())
    return hedges_g([first[seed] for seed in both], [second[seed] for seed in both])


def named_thing(rows: Rows) -> Iterator[Finding]:
    for months, (their_share, their_time) in children.LOOKING.items():
        age = f"at {months} months ({'fitted' if months in children.FITTED_MONTHS else 'left out'})"
        for name, column, theirs, near, unit in (
            ("Looking at a named thing", "looking", their_share, NEAR_SHARE, ""),
            ("Reaction time", "latency", their_time, NEAR_SECONDS, " s"),
        ):
            ours = interval(means(rows, column, months=months).values())
            published, holds = f"{theirs:.2f} ± {near}{unit}", abs(ours.mean - theirs) <= near
            yield Claim(f"{name} {age}", published, f"{ours:.2f}{unit}", holds)


def mutual_exclusivity(rows: Rows) -> Iterator[Finding]:
    for months, theirs in children.EXCLUSIVITY.items():
        shares = [*means(rows, "looking", months=months, label="new word").values()]
        name = f"Mutual exclusivity at {months} months"
        yield Effect(name, hedges_g_against(shares, 0.5), theirs, fitted=True)


def retention(rows: Rows) -> Iterator[Finding]:
    """Poor is under a half, where guessing gives a third."""
    chosen, kept = (
        interval(means(rows, "correct", label=one).values()) for one in ("new word", "kept")
    )
    text = "A word is worked out, but poorly kept five minutes later"
    ours = f"chosen {chosen:.0%}, kept {kept:.0%}"
    yield Claim(text, "chosen well, kept at about 33%", ours, chosen.mean > 0.5 > kept.mean)


def mispronunciation(rows: Rows) -> Iterator[Finding]:
    sensitivity = contrast(rows, "looking", "right", "1 feature")
    yield Effect("Mispronunciation", sensitivity, children.MISPRONUNCIATION)
    yield Effect(
        "Three features wrong, against one", contrast(rows, "looking", "1 feature", "3 features")
    )


def switch(rows: Rows) -> Iterator[Finding]:
    yield Effect(
        "The switch task", contrast(rows, "looking_time", "switch", "same"), children.SWITCH
    )
    minimal, unlike = (
        contrast(rows, "looking_time", "switch", "same", list_group=group)
        for group in ("minimal", "unlike")
    )
    ours = f"g {minimal:.2f} against {unlike:.2f}"
    text = "The switch task: a minimal pair is harder"
    yield Claim(text, "g 0.24 against 0.33", ours, minimal.mean < unlike.mean)


def familiar_words(rows: Rows) -> Iterator[Finding]:
    longer = contrast(rows, "looking_time", "familiar", "rare")
    yield Effect("Preference for familiar words", longer, children.FAMILIAR_WORDS)


def word_in_sentences(rows: Rows) -> Iterator[Finding]:
    longer = contrast(rows, "looking_time", "familiar", "new")
    yield Effect("Finding a word in sentences", longer, children.WORD_IN_SENTENCES)


def statistical_segmentation(rows: Rows) -> Iterator[Finding]:
    longer = contrast(rows, "looking_time", "part-word", "word")
    yield Effect("Preference for part-words", longer, children.PART_WORDS)


def across_situations(rows: Rows) -> Iterator[Finding]:
    above_chance = hedges_g_against([*means(rows, "looking").values()], 0.5)
    yield Effect("Cross-situational learning", above_chance, children.ACROSS_SITUATIONS)


def rivals(rows: Rows) -> Iterator[Finding]:
    shares = [
        {"seed": row["seed"], "label": role}
        | {"looking": share(from_text(row["fixations"]), [thing], RIVAL_WINDOW_MS)}
        for row in rows
        for thing, role in zip(row["in_view"].split(), row["roles"].split(), strict=True)
    ]
    for role in ("cohort", "rhyme"):
        yield Effect(
            f"Adults' looks at a {role} rival", contrast(shares, "looking", role, "unrelated")
        )


def acquisition(rows: Rows) -> Iterator[Finding]:
    """A word's age is the number of rounds of probes in which most children got it wrong."""
    right: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        right[row["target"]][row["trial"]].append(row["correct"])
    ages = [sum(fmean(one) < 0.5 for one in rounds.values()) for rounds in right.values()]
    heard = [max(fmean(means(rows, "frequency", target=word).values()), 0.5) for word in right]
    r = np.corrcoef(np.log(heard), ages)[0, 1] if np.ptp(ages) else 0.0
    text = "Frequent words are understood sooner"
    yield Claim(text, f"r {children.FREQUENCY}", f"r {r:.2f}", bool(r < 0))


JUDGES: dict[str, Callable[[Rows], Iterator[Finding]]] = {
    judge.__name__: judge
    for judge in (
        named_thing,
        mutual_exclusivity,
        retention,
        mispronunciation,
        switch,
        familiar_words,
        word_in_sentences,
        statistical_segmentation,
        across_situations,
        rivals,
        acquisition,
    )
}
