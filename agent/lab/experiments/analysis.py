"""From runs to measures, their means, paired differences and learning curves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from statistics import fmean

import numpy as np

from agent.lab.evaluation.chance import chances
from agent.lab.experiments import statistics
from agent.lab.experiments.design import Condition, Experiment
from agent.lab.experiments.job import Measures
from agent.lab.experiments.measures import (
    PROBES,
    REACHED,
    SHARES,
    TEACHING,
    TRIALS,
    Measure,
    choices,
    kind_of,
    measure,
    rounds,
)
from agent.lab.experiments.plots import Curve
from agent.lab.experiments.runs import Run
from agent.lab.experiments.statistics import UNKNOWN, Interval

MOST_LABELS = 12  # that are contrasted in all pairs; more are each compared with the first


@dataclass(frozen=True)
class Difference:
    condition: Condition
    against: Condition
    measure: str
    interval: Interval
    g: Interval
    unmet: int = 0  # of the runs compared, those that never met the criterion


@dataclass(frozen=True)
class Contrast:
    """One label minus another, within the runs of a condition. `measure` leaves the label out."""

    condition: Condition
    measure: str
    label: str
    against: str
    means: tuple[float, float]
    interval: Interval
    g: Interval
    unmet: int = 0


class Analysis:
    """Failed runs are left out, and a difference uses the seeds that both conditions have."""

    def __init__(self, experiment: Experiment, runs: Sequence[Run]) -> None:
        self.experiment, self.design, self.runs = experiment, experiment.design, runs
        self.failed = [run for run in runs if run.outcome.error]
        self.finished: dict[str, list[Run]] = {one.name: [] for one in experiment.conditions}
        self.measured: dict[str, dict[int, dict[str, float]]] = {name: {} for name in self.finished}
        self.counts: Counter[tuple[str, str]] = Counter()  # trials, by condition and measure
        self._named: dict[str, Measure] = {}
        for run in runs:
            if not run.outcome.error:
                self._add(run)
        kinds = [PROBES, *dict.fromkeys(map(kind_of, self._named))]
        self.measures = sorted(self._named, key=lambda name: (kinds.index(kind_of(name)), name))

    def _add(self, run: Run) -> None:
        condition, values = run.condition.name, measure(run, self.design)
        self.finished[condition].append(run)
        self.measured[condition][run.seed] = {one.name: value.mean for one, value in values.items()}
        for one, value in values.items():
            self._named[one.name] = one
            self.counts[condition, one.name] += value.trials

    def values(self, condition: Condition, measure: str) -> dict[int, float]:
        """By seed."""
        runs = self.measured[condition.name]
        return {seed: run[measure] for seed, run in runs.items() if measure in run}

    def mean(self, condition: Condition, measure: str) -> Interval:
        """There is no mean of trials to a criterion that no run met."""
        values, kind = self.values(condition, measure), kind_of(measure)
        if kind == TRIALS and not any(self.reached(condition, measure).values()):
            return replace(UNKNOWN, n=len(values))
        found = statistics.interval(values.values())
        if kind not in (*SHARES, TRIALS):
            return found
        low, high = np.clip([found.low, found.high], 0, 1 if kind in SHARES else np.inf).tolist()
        return replace(found, low=low, high=high)

    def reached(self, condition: Condition, measure: str = TRIALS) -> dict[int, float]:
        """By seed: 1 if the run met the criterion, and else 0."""
        return self.values(condition, measure.replace(TRIALS, REACHED, 1))

    def median_trials(self, condition: Condition, measure: str = TRIALS) -> int | None:
        times = self.values(condition, measure).values()
        reached = self.reached(condition, measure).values()
        return statistics.censored_median([*map(int, times)], [*map(int, reached)])

    @property
    def compared(self) -> list[str]:
        """The measures whose differences are taken."""
        return [name for name in self.measures if kind_of(name) != REACHED]

    @cached_property
    def guessing(self) -> "Analysis":
        """The same, for learners that only guess."""
        return Analysis(self.experiment, [_guessed(run) for run in self.runs])

    def _gap(
        self, ours: tuple[Condition, str], theirs: tuple[Condition, str]
    ) -> tuple[Interval, Interval, int]:
        """The paired difference, Hedges' g, and how many runs never met the criterion.

        Where none met it, their lengths say nothing, and there is no difference to give.
        """
        first, second = _shared(self.values(*ours), self.values(*theirs))
        unmet = 0
        if kind_of(ours[1]) == TRIALS:
            unmet = sum(met.count(0) for met in _shared(self.reached(*ours), self.reached(*theirs)))
        if unmet == 2 * len(first):
            return replace(UNKNOWN, n=len(first)), UNKNOWN, unmet
        return statistics.paired(first, second), statistics.hedges_g(first, second), unmet

    @cached_property
    def differences(self) -> list[Difference]:
        found = []
        for condition, against in self.experiment.pairs():
            for name in self.compared:
                gap = self._gap((condition, name), (against, name))
                found.append(Difference(condition, against, name, *gap))
        return found

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """Pairs of labels, each seed against itself."""
        found = []
        for condition in self.experiment.conditions:
            for unlabelled, names in self._by_label().items():
                most = None if len(names) <= MOST_LABELS else len(names) - 1
                for label, against in islice(combinations(names, 2), most):
                    ours, theirs = _shared(
                        self.values(condition, names[label]), self.values(condition, names[against])
                    )
                    if ours:
                        means = fmean(ours), fmean(theirs)
                        gap = self._gap((condition, names[label]), (condition, names[against]))
                        found.append(Contrast(condition, unlabelled, label, against, means, *gap))
        return found

    def _by_label(self) -> dict[str, dict[str, str]]:
        """For each measure without its label, the name that it has with each label."""
        families: dict[str, dict[str, str]] = defaultdict(dict)
        for name in self.compared if "label" in self.design.by else ():
            kind, groups = self._named[name]
            if groups:
                at = 0 if kind in (TEACHING, TRIALS) else self.design.by.index("label")
                families[Measure(kind, groups[:at] + groups[at + 1 :]).name][groups[at]] = name
        return families

    def teaching_curve(self, condition: Condition) -> Curve:
        """Accuracy in a moving window, for as long as every seed's run lasted."""
        runs = [[t["correct"] for t in choices(run)] for run in self.finished[condition.name]]
        length, window = min(map(len, runs), default=0), self.design.criterion.window
        smooth = [statistics.moving_mean(np.array(run[:length]), window) for run in runs]
        return Curve.over_seeds(condition.name, range(1, length + 1), np.array(smooth))

    def probe_curves(self, condition: Condition) -> dict[str, Curve]:
        """For each group's accuracy, the rounds that came at the same trial in every seed."""
        accuracies: dict[str, dict[tuple[int, str], list[float]]] = defaultdict(dict)
        runs = self.finished[condition.name]
        for run in runs:
            for one, by_round in rounds(run, self.design).items():
                for when, value in by_round.items() if one.kind == PROBES else ():
                    accuracies[one.name].setdefault(when, []).append(value.mean)
        curves = {}
        for name, points in accuracies.items():
            shared = {when: values for when, values in points.items() if len(values) == len(runs)}
            trials = [trial for trial, _ in shared]
            curves[name] = Curve.over_seeds(condition.name, trials, np.array([*shared.values()]).T)
        return curves

    def tables(self) -> dict[str, Iterator[Measures]]:
        """Tidy rows, by the name of their file."""
        runs = [run for some in self.finished.values() for run in some]
        conditions = self.experiment.conditions
        return {
            "trials": (run.columns | row for run in runs for row in run.trials),
            "probes": (run.columns | row for run in runs for row in run.probes),
            "runs": (run.columns | self.measured[run.condition.name][run.seed] for run in runs),
            "means": (
                one.columns
                | {"measure": name}
                | vars(self.mean(one, name))
                | {"trials": self.counts[one.name, name]}
                for one in conditions
                for name in self.measures
            ),
            "differences": (
                d.condition.columns
                | {"against": d.against.name, "measure": d.measure}
                | _effect(d.interval, d.g)
                for d in self.differences
            ),
            "contrasts": (
                c.condition.columns
                | {"measure": c.measure, "label": c.label, "against": c.against}
                | {"label_mean": c.means[0], "against_mean": c.means[1]}
                | _effect(c.interval, c.g)
                for c in self.contrasts
            ),
            "curves": (
                one.columns | {"measure": measure, "trial": x, "mean": y, "low": low, "high": high}
                for one in conditions
                for measure, curve in {
                    TEACHING: self.teaching_curve(one),
                    **self.probe_curves(one),
                }.items()
                for x, y, low, high in zip(curve.x, curve.mean, curve.low, curve.high, strict=True)
            ),
            "failures": (
                run.columns | {"error": run.outcome.error, "details": run.outcome.details}
                for run in self.failed
            ),
        }


def _guessed(run: Run) -> Run:
    """The run, with the chance of a right guess in place of each answer's 0 or 1."""
    of_trials, of_probes = chances(run.trials, run.probes)
    rows = [
        row if row["correct"] is None else row | {"correct": chance}
        for row, chance in zip(run.trials + run.probes, of_trials + of_probes, strict=True)
    ]
    return replace(run, outcome=replace(run.outcome, rows=rows))


def _shared(ours: dict[int, float], theirs: dict[int, float]) -> tuple[list[float], list[float]]:
    """The values of the seeds that both have."""
    seeds = [seed for seed in ours if seed in theirs]
    return [ours[seed] for seed in seeds], [theirs[seed] for seed in seeds]


def _effect(difference: Interval, g: Interval) -> Measures:
    return vars(difference) | {"g": g.mean, "g_low": g.low, "g_high": g.high}
