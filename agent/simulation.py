"""One run of a scenario: a learner, a room and a caregiver on one clock."""

import time
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from agent import knowing, recordings, saving
from agent.corpora.corpus import SPEECH_RMS, Corpus
from agent.individuals import own_limits
from agent.learner import Learner
from agent.scenario import Scenario
from agent.world.acoustics import Acoustics
from agent.world.caregiver import Progress
from agent.world.curriculum import Curriculum
from agent.world.noise import Noise
from agent.world.plugin import Plugin, caregiver_class
from agent.world.room import Room
from agent.world.stimuli import corpus_of
from stores.support.threads import limit_threads

Records = list[dict[str, Any]]


@dataclass(frozen=True)
class Results:
    trials: Records
    probes: Records
    summary: dict[str, Any]
    heard: dict[str, dict[str, float]] = field(default_factory=dict)  # counts for each word


class Simulation:
    """Starts with an empty learner, or goes on with a `learner` and its caregiver's `progress`.

    `plugin` is a subclass of `Caregiver`, or the file that defines the one the scenario names.
    """

    def __init__(
        self,
        scenario: Scenario,
        learner: Learner | None = None,
        progress: Progress | None = None,
        plugin: Plugin = None,
        read_corpus: Callable[[Path], Corpus] = Corpus,
    ) -> None:
        self.started = time.perf_counter()
        if learner is None and scenario.learner:
            learner, scenario = saving.load_into(scenario.learner, scenario)
        self.scenario = scenario
        self.corpus = corpus_of(scenario, read_corpus)
        self.curriculum = Curriculum(scenario, self.corpus, scenario.seed)
        if learner is None and scenario.knows:
            learner = knowing.learner_of(scenario, _taught)
        self.learner = learner or Learner(scenario)
        rows = self.curriculum.rows
        recordings.accept(self.learner, rows)
        self.clock, self.memory = self.learner.clock, self.learner.memory
        audible = any(row.kind == "audio" for row in rows[:1])
        self.acoustics = Acoustics(scenario.reverberation, scenario.channel, scenario.seed)
        self.noise = (
            Noise(scenario.noise, scenario.seed, SPEECH_RMS, self.acoustics) if audible else None
        )
        self.progress = progress or Progress(first_tick=self.clock.tick)
        if progress is None and scenario.trials != 0 and scenario.input == "sound":
            heard = self.corpus.train or self.curriculum.first_list
            recordings.practise(self.learner, heard, scenario.noise.files)
        self.room = self._room(self.learner)
        self.caregiver = caregiver_class(scenario.caregiver_class, plugin)(
            self.curriculum, self.room, self._probe_room, self.progress
        )
        # Overhearing a list beforehand adds to the exposure, so it needs a reason.
        self.caregiver.opens = bool(scenario.listening or self.learner.model.wants_to_listen)
        self._running = self.clock.process(self.caregiver.run())

    def _room(self, learner: Learner) -> Room:
        return Room(
            learner.surface,
            self.noise,
            learner.longest,
            learner.gate.keeps_learning,
            self.acoustics,
        )

    def _probe_room(self) -> Room:
        learner = self.learner.for_probe()
        learner.recogniser.answers_only = True
        return self._room(learner)

    def for_probe(self) -> "Simulation":
        """For watching probes: this run, with a copy of the learner in a room of its own."""
        other = copy(self)
        other.learner = learner = self.learner.for_probe()
        other.clock, other.memory, other.room = learner.clock, learner.memory, self._room(learner)
        return other

    @property
    def done(self) -> bool:
        """A caregiver that has failed is not done: a further step raises her error."""
        return self._running.triggered and self._running.ok

    def step(self) -> None:
        """One event on the clock."""
        self.clock.step()

    def run(self) -> Results:
        """Blocks are too small to gain from threads, which would only spin between them."""
        with limit_threads():
            while not self.done:
                self.clock.step()
        return self.results()

    def results(self) -> Results:
        """The results so far."""
        trials, probes = self.progress.trials, self.progress.probes
        last = scored(last_round(probes))
        # Where the caregiver's voice has no held-out utterances, all voices stand in for it.
        own = [probe for probe in last if probe["voice"] == "known"] or last
        speakers = dict.fromkeys(probe["speaker"] for probe in last)
        ticks = self.clock.tick - self.progress.first_tick
        summary = {
            "seed": self.scenario.seed,
            "model": self.scenario.model.name,
            "trials": len(trials),
            "finished": self.done,
            "simulated_seconds": round(ticks * self.memory.tick_seconds, 4),
            "probe_seconds": round(self.progress.probe_seconds, 4),
            "wall_seconds": round(time.perf_counter() - self.started, 3),
            "trial_accuracy": _accuracy(scored(trials)),
            "trial_count": len(scored(trials)),
            "probe_accuracy": _accuracy(own),
            "probe_count": len(own),
            "probe_accuracy_by_speaker": {
                who: _accuracy([probe for probe in last if probe["speaker"] == who])
                for who in speakers
            },
        }
        if limits := own_limits(self.scenario):
            summary["own_limits"] = {key: round(value, 4) for key, value in limits.items()}
        return Results(list(trials), list(probes), summary, deepcopy(self.progress.heard))


def _taught(lessons: Scenario) -> Learner:
    simulation = Simulation(lessons)
    simulation.run()
    return simulation.learner


def last_round(probes: Records) -> Records:
    return [probe for probe in probes if probe["round"] == probes[-1]["round"]]


def scored(records: Records) -> Records:
    """The trials or probes in which something counted as right."""
    return [record for record in records if record["correct"] is not None]


def _accuracy(records: Records) -> float | None:
    return fmean(record["correct"] for record in records) if records else None
