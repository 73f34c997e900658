"""`report.html`: what was run, what came of it, replays of trials, and what was learned."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from agent.lab import vocabulary
from agent.lab.drawing.figures import Picture
from agent.lab.drawing.pages import without_folders, write_page
from agent.lab.evaluation.metrics import by_label, counted
from agent.lab.looks import figures as looks
from agent.lab.report import growth, overview
from agent.lab.report.clips import Clips
from agent.lab.report.panels import drawn, renamed
from agent.lab.tracing import Tracer
from agent.lab.views.concept_key import concept_key, word_names
from agent.simulation import Results

_WORDS = 200  # whose acquisition is drawn


class Report:
    """Make it before the run, since it keeps the `trials` to replay as they go by.

    By default those are an early, a middle and the last one, and the last error.
    """

    def __init__(self, tracer: Tracer, trials: Iterable[int] | None = None) -> None:
        self.simulation = tracer.simulation
        self.clips = Clips(tracer, trials)

    def write(
        self,
        path: Path | str,
        title: str,
        results: Results | None = None,
        looking: Sequence[Picture] = (),
    ) -> None:
        """`results`, and the figures of `looking`, are made here unless they are given."""
        simulation = self.simulation
        results, learner = results or simulation.results(), simulation.learner
        words, confusion = overview.words(results), overview.confusion(results)
        parts = learner.model, learner.concepts, learner.prediction, learner.gate
        names = dict(zip(learner.words, word_names(simulation), strict=True))
        panels = [renamed(drawn(panel), names) for part in parts for panel in part.panels()]
        panels += map(drawn, concept_key(simulation))
        teaching = [one for one in simulation.caregiver.syllabi if one.phase.kind == "teaching"]
        write_page(
            Path(path),
            Path(__file__).with_name("report.html"),
            title=title,
            scenario=simulation.scenario,
            settings=without_folders(simulation.scenario.model_dump(by_alias=True)),
            feedback=list(dict.fromkeys(one.settings.feedback for one in teaching)),
            summary=results.summary,
            voices=overview.voices(results),
            words=words,
            vocabulary=vocabulary,
            counted=counted,
            labels=by_label(results.probes),
            looking=looking or list(looks.drawn(results)),
            growth=list(growth.drawn(results)),
            data={
                "learning": overview.learning(results),
                "probes": overview.probes(results),
                "probeChance": overview.probe_chance(results),
                "words": words[:_WORDS],
                "trials": len(results.trials),
                "confusion": confusion and drawn(confusion),
                "clips": self.clips.data(),
                "panels": panels,
            },
        )
