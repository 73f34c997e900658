"""What a model predicts for each of people's results, given values for its free settings."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from statistics import fmean

import numpy as np

from agent.config import LearnerConfig
from agent.io import fingerprints
from agent.io.yaml_file import parse
from agent.lab.experiments.design import Design, Experiment
from agent.lab.experiments.job import Job, Measures
from agent.lab.experiments.measures import NO_LABEL, Measure, measure
from agent.lab.experiments.runner import Runner
from agent.lab.experiments.runs import Run, run_all
from agent.lab.experiments.workers import Outcome
from agent.lab.fitting.arrays import SECTIONS, Lists
from agent.lab.fitting.people import Datum, read_people
from agent.lab.fitting.plan import Candidate, Plan, as_overrides
from stores.support.arrays import Array
from stores.support.errors import InputError

Values = Mapping[str, float]


@dataclass(frozen=True)
class Predictor:
    """Every run goes through the `runner`, and is `kept`."""

    plan: Plan
    model: Candidate
    runner: Runner
    kept: Path
    overrides: Sequence[str] = ()
    plugin: Path | None = None
    _predicted: dict[object, dict[Datum, float]] = field(default_factory=dict, init=False)

    @cached_property
    def experiment(self) -> Experiment:
        """With the free settings as they start."""
        return self._load(
            {key: one.at(one.first_place) for key, one in self.model.settings.items()}
        )

    @cached_property
    def data(self) -> list[Datum]:
        return read_people(self.plan.people, self.experiment)

    def check(self) -> None:
        """Find the mistakes in its files, and any range that a setting does not allow."""
        scenario = self.experiment.conditions[0].scenario.model_dump(
            exclude_unset=True, by_alias=True
        )
        for key, allowed in self.model.settings.items():
            for value in (allowed.low, allowed.high):
                parse(scenario, type(self.experiment.conditions[0].scenario), [f"{key}={value}"])
            if self.plan.on_arrays and key.partition(".")[0] not in SECTIONS:
                raise InputError(f"on_arrays: cannot fit {key}. Set on_arrays to false.")
        if self.plan.on_arrays and self.experiment.design.by not in ((), ("label",)):
            raise InputError("on_arrays: can split by label only. Set on_arrays to false.")
        _ = self.data

    def __call__(self, points: Sequence[Values], rows: Array, seeds: int | None = None) -> Array:
        """[points × rows]: the means over seeds, for these rows of the data."""
        if self.plan.on_arrays:
            return self._on_arrays(points, seeds or self.experiment.design.seeds)[:, rows]
        data = [self.data[row] for row in rows]
        return np.array([self._live(values, data, seeds) for values in points])

    def overrides_for(self, values: Values) -> list[str]:
        """As `--set` takes them. The user's win over the file's, and these values over both."""
        return [*as_overrides(self.model.set), *self.overrides, *as_overrides(values)]

    def _load(self, values: Values, seeds: int | None = None) -> Experiment:
        return Experiment.load(self.plan.experiment, self.overrides_for(values), seeds, self.plugin)

    def _live(self, values: Values, data: Sequence[Datum], seeds: int | None) -> list[float]:
        """A search comes back to the same points, and every fold starts from the same one."""
        known = self._predicted.setdefault((*values.values(), seeds), {})
        if new := [datum for datum in data if datum not in known]:
            known.update(zip(new, self._run(values, new, seeds), strict=True))
        return [known[datum] for datum in data]

    def _run(self, values: Values, data: Sequence[Datum], seeds: int | None) -> list[float]:
        experiment, names = self._load(values, seeds), {datum.condition for datum in data}
        names |= {one.master for one in experiment.conditions if one.master and one.name in names}
        needed = [one for one in experiment.conditions if one.name in names]
        runs = run_all(replace(experiment, conditions=needed), self.kept, self.runner)
        for run in runs:
            if run.outcome.error:
                which = f"{run.condition.name}, seed {run.seed}, with {dict(values)}"
                raise InputError(f"{which}: {run.outcome.error}")
        return _means(runs, experiment.design, data)

    def _on_arrays(self, points: Sequence[Values], seeds: int) -> Array:
        arguments = {
            "file": self.plan.experiment,
            "people": self.plan.people,
            "overrides": list(self.experiment.overrides),
            "plugin": self.plugin,
            "seeds": seeds,
            "digest": self._digest,
        }
        jobs = [Job(predict_on_arrays, arguments | {"values": dict(one)}) for one in points]
        outcomes = self.runner.run(jobs, self.kept, "Fitting")
        for outcome in outcomes:
            if outcome.error:
                raise InputError(outcome.error)
        return np.array([[row["p"] for row in outcome.rows] for outcome in outcomes])

    @cached_property
    def _digest(self) -> str:
        """Of the scenario's file and all that it names, which a job on arrays reads for itself."""
        scenarios = [condition.scenario for condition in self.experiment.conditions]
        job = Job(predict_on_arrays, {"scenarios": scenarios})
        return job.key(fingerprints.contents(job.inputs))


def predict_on_arrays(
    file: Path,
    people: Path,
    overrides: Sequence[str],
    plugin: Path | None,
    seeds: int,
    digest: str,
    values: Values,
) -> list[Measures]:
    """A row for each of people's results."""
    stamp = digest + fingerprints.contents([file, people])
    experiment, lists, data = _prepared(file, people, tuple(overrides), plugin, stamp)
    runs = []
    for condition, own in zip(experiment.conditions, lists, strict=True):
        scenario = condition.scenario
        sections = json.dumps(scenario.model_dump(include=set(SECTIONS)))
        config = _config(sections, tuple(as_overrides(values)))
        probes = own.probes(config, range(scenario.seed, scenario.seed + seeds))
        runs.append(Run(condition, scenario, Outcome(probes)))
    return [{"p": round(mean, 9)} for mean in _means(runs, experiment.design, data)]


@lru_cache(maxsize=1)
def _prepared(
    file: Path, people: Path, overrides: tuple[str, ...], plugin: Path | None, stamp: str
) -> tuple[Experiment, list[Lists], list[Datum]]:
    experiment = Experiment.load(file, overrides, None, plugin)
    return (
        experiment,
        [Lists(one) for one in experiment.conditions],
        read_people(people, experiment),
    )


@lru_cache(maxsize=1)
def _config(sections: str, overrides: tuple[str, ...]) -> LearnerConfig:
    return parse(json.loads(sections), LearnerConfig, overrides)


def _means(runs: Iterable[Run], design: Design, data: Sequence[Datum]) -> list[float]:
    found: dict[str, dict[Measure, list[float]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for name, value in measure(run, design).items():
            found[run.condition.name][name].append(value.mean)
    means = []
    for datum in data:
        own, name = found[datum.condition], datum.measure
        unsplit = Measure(name.kind, tuple(one for one in name.groups if one not in ("", NO_LABEL)))
        if name not in own and unsplit in own:  # teaching is split by label only, if at all
            name = unsplit
        if name not in own:
            near = get_close_matches(name.name, [one.name for one in own], 5, 0)
            raise InputError(
                f"{datum.where}: the runs of '{datum.condition}' gave no {name.name}. "
                f"The nearest of their measures are: {', '.join(near) or 'none'}."
            )
        means.append(fmean(own[name]))
    return means
