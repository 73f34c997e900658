"""Every condition of an experiment, run with every seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent.corpora.corpus import shared_corpus
from agent.lab.experiments.design import Condition, Experiment
from agent.lab.experiments.job import Job, Measures
from agent.lab.experiments.runner import Runner
from agent.lab.experiments.workers import Outcome
from agent.plugins import load_plugin
from agent.scenario import Scenario
from agent.simulation import Simulation


@dataclass(frozen=True)
class Run:
    """One condition with one seed. If it failed, its outcome says why and it has no rows."""

    condition: Condition
    scenario: Scenario
    outcome: Outcome = field(repr=False)

    @property
    def seed(self) -> int:
        return self.scenario.seed

    @property
    def trials(self) -> list[Measures]:
        return [row for row in self.outcome.rows if "round" not in row]

    @property
    def probes(self) -> list[Measures]:
        return [row for row in self.outcome.rows if "round" in row]

    @property
    def columns(self) -> Measures:
        """What tells this run's rows from the others'."""
        return self.condition.columns | {"seed": self.seed}


def _job(scenario: Scenario, plugin: Path | None, reads: tuple[Path, ...]) -> Job:
    """Settings that a plug-in defines cannot be unpickled before it has run, so they go as data."""
    given = scenario.model_dump(exclude_unset=True) if plugin else scenario
    return Job(simulate, {"scenario": given, "plugin": plugin}, reads)


def simulate(scenario: Scenario | dict[str, Any], plugin: Path | None = None) -> list[Measures]:
    """A run's trials, and then its probes."""
    load_plugin(plugin)
    scenario = Scenario.from_dict(scenario) if isinstance(scenario, dict) else scenario
    simulation = Simulation(scenario, plugin=plugin, read_corpus=shared_corpus)
    # Other models would hear an utterance late, and so perhaps as the next speaker's.
    simulation.learner.recogniser.answers_only = simulation.learner.model.calibrated
    results = simulation.run()
    return results.trials + results.probes


def run_all(experiment: Experiment, kept: Path, runner: Runner) -> list[Run]:
    """In the order of conditions, and then of seeds. Yoked runs wait for their masters.

    A yoked run replays the feedback of the next seed's master. With its own seed's it would hear
    the same things, give the same answers, and so be its master over again.
    """
    count = experiment.design.seeds
    runs: dict[tuple[str, int], Run] = {}
    for title, yoked in (("Running", False), ("Running yoked", True)):
        planned: dict[tuple[str, int], tuple[Condition, Scenario]] = {}
        for condition in [one for one in experiment.conditions if bool(one.master) == yoked]:
            for number in range(count):
                key, scenario = (condition.name, number), condition.scenario
                scenario = scenario.model_copy(update={"seed": scenario.seed + number})
                if condition.master:
                    master = runs[condition.master, (number + 1) % count]
                    if master.outcome.error:
                        failed = Outcome(error="The run that it is yoked to failed.")
                        runs[key] = Run(condition, scenario, failed)
                        continue
                    scenario = _yoked(scenario, master.trials)
                planned[key] = condition, scenario
        jobs = [
            _job(one, experiment.plugin, condition.reads) for condition, one in planned.values()
        ]
        for key, outcome in zip(planned, runner.run(jobs, kept, title), strict=True):
            condition, scenario = planned[key]
            runs[key] = Run(condition, scenario, outcome)
    return [runs[one.name, number] for one in experiment.conditions for number in range(count)]


def _yoked(scenario: Scenario, trials: Sequence[Measures]) -> Scenario:
    record = {"yoked_to": tuple(trial["feedback"] for trial in trials)}
    return scenario.model_copy(update={"caregiver": scenario.caregiver.model_copy(update=record)})
