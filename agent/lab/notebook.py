"""For a notebook: probe a learner, and get results as data frames and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from agent.io.files import printable
from agent.lab import vocabulary
from agent.lab.drawing.figures import COLOURS, GUIDE, drawing
from agent.lab.looks.table import looks_frame
from agent.lab.report import overview
from agent.learner import Learner
from agent.scenario import Scenario
from agent.simulation import Records, Results, Simulation
from agent.world.progress import Progress
from stores.clock import Posted
from stores.messages import Activated
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.errors import InputError
from stores.tokens import takes_tokens

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

_OF_THE_WORLD = {"speech", "token_seconds", "scene", "noise", "reverberation", "channel"}
_MOST_CURVES = 6


@dataclass(frozen=True)
class Probe:
    """One test trial. `record` is its row, as in probes.csv. Times are from the word's onset."""

    record: dict[str, Any]
    scores: dict[str, float]  # of every known word, in the utterance answered; higher is likelier
    times_ms: Array  # [frames]
    values: Array  # [frames × words] the word activations

    @property
    def response(self) -> str:
        """The thing that it pointed at, or the word that it said, or nothing."""
        return str(self.record["response"])

    @property
    def activations(self) -> "DataFrame":
        """A row for each frame that was attended to, and a column for each word."""
        from pandas import DataFrame

        return DataFrame(self.values, self.times_ms, list(self.scores)).rename_axis("time_ms")

    @property
    def looks(self) -> "DataFrame":
        return looks_frame(Results([], [self.record], {}))


def probe(
    learner: Learner,
    say: str | None = None,
    sound: Path | str | Array | None = None,
    in_view: str | Sequence[str] = (),
    language: str | None = None,
    world: Mapping[str, Any] | None = None,
    **row: Any,
) -> Probe:
    """Say a text, or play a file or 16 kHz samples, with things in view. It teaches nothing.

    `row` is any other column of a trial list. A simulation's learner is probed in that scenario's
    voices and room. `language`, and scenario keys such as `scene` in `world`, replace those.
    """
    import soundfile

    with TemporaryDirectory() as folder:
        if isinstance(sound, np.ndarray):
            if sound.ndim != 1 or sound.dtype.name not in ("float32", "float64", "int16"):
                raise InputError("sound: give one channel of 16 kHz samples, as floats or int16.")
            samples, sound = sound, Path(folder) / "sound.wav"
            soundfile.write(sound, samples, RATE, "FLOAT")
        row |= {"say": say, "path": sound, "in_view": in_view}
        # A copy cannot learn, so the test may be given to it directly, where it can be watched.
        test = {"kind": "testing", "name": "probe", "exactly": [row], "teaches": True}
        settings = _world_of(learner, language) | {**(world or {}), "trials": 0, "phases": [test]}
        return _watched(Simulation(Scenario.from_dict(settings), learner.for_probe(), Progress()))


def _world_of(learner: Learner, language: str | None) -> dict[str, Any]:
    settings = learner.config.model_dump(include={"seed", *_OF_THE_WORLD})
    settings["input"] = "tokens" if takes_tokens(learner.memory) else "sound"
    if isinstance(learner.config, Scenario) and learner.config.speech:
        settings["speech"] = learner.config.speech.voices_only().model_dump()
    if language:
        settings["speech"] = (settings.get("speech") or {}) | {"language": language}
    return settings


def _watched(simulation: Simulation) -> Probe:
    blocks: list[Activated] = []

    def note(posted: Posted) -> None:
        if isinstance(posted.message, Activated):
            blocks.append(posted.message)

    simulation.clock.observers.append(note)
    record, memory = simulation.run().probes[0], simulation.memory
    words, heard = memory.semantic.words, simulation.room.answered
    ticks = np.concatenate([np.zeros(0), *(block.ticks for block in blocks)])
    return Probe(
        record,
        dict(zip(words, heard.scores.tolist() if heard else [0.0] * len(words), strict=True)),
        np.rint(1000 * (ticks - simulation.room.onset) * memory.tick_seconds).astype(int),
        np.concatenate([np.zeros((0, len(words))), *(block.activations for block in blocks)]),
    )


def trials_frame(results: Results) -> "DataFrame":
    """The rows of trials.csv."""
    return _frame(results.trials)


def probes_frame(results: Results) -> "DataFrame":
    """The rows of probes.csv."""
    return _frame(results.probes)


def words_frame(results: Results) -> "DataFrame":
    """The rows of words.csv."""
    return _frame(vocabulary.word_rows(results))


def _frame(records: Records) -> "DataFrame":
    """A value that is missing is NaN, so that a column of numbers is one."""
    from pandas import DataFrame

    return DataFrame([{k: np.nan if v is None else v for k, v in one.items()} for one in records])


def learning_figure(results: Results) -> "Figure":
    """Right answers in teaching trials and in rounds of probes, as in the report."""

    teaching, probes = overview.learning(results), overview.probes(results)
    if not (teaching["trials"] or probes):
        raise InputError("There is nothing to draw: no trial or probe has an expected thing.")
    with drawing(None) as figure:
        axes = figure.subplots()
        if teaching["trials"]:
            name = f"teaching, the last {teaching['window']} trials"
            axes.plot(teaching["trials"], teaching["local"], label=name)
        for one in probes:
            name = f"probes: {one['name']}".removesuffix(": probes")
            axes.plot(one["x"], one["y"], "o-", label=printable(name))
        _draw_guessing(axes, teaching, overview.probe_chance(results))
        axes.set(xlabel="Trial", ylabel="Correct", ylim=(0, 1.03))
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(axis="y")
        axes.legend()
    return figure


def _draw_guessing(axes: "Axes", teaching: Mapping[str, Any], probes: Mapping[str, Any]) -> None:
    """Teaching and probes have a line each, since they may offer different numbers of things."""
    if teaching["trials"]:
        axes.plot(teaching["trials"], teaching["chance"], label="guessing in teaching", **GUIDE)
    if probes["x"]:
        x, y = [0, *probes["x"]], [probes["y"][0], *probes["y"]]
        axes.plot(x, y, label="guessing in probes", dashes=(4, 3), **GUIDE)


def activation_figure(one: Probe) -> "Figure":
    """The activations through a probe: of the things in view, and then of the best other words."""
    words, seen = list(one.scores), one.record["in_view"].split()
    ranked = sorted(words, key=lambda word: (word not in seen, -one.scores[word]))[:_MOST_CURVES]
    if not len(one.times_ms):
        raise InputError("There is nothing to draw: the learner heard no speech, or knows no word.")
    steps = np.diff(one.times_ms)
    pauses = 1 + np.flatnonzero(steps > 2 * steps.min(initial=1000))
    with drawing(None) as figure:
        axes = figure.subplots()
        for word, colour in zip(ranked, COLOURS, strict=False):
            values = np.insert(one.values[:, words.index(word)], pauses, np.nan)
            axes.plot(np.insert(one.times_ms, pauses, 0), values, c=colour, label=printable(word))
        axes.set(xlabel="Time from the word's onset, ms", ylabel="Activation")
        axes.set_title(printable(one.record["utterance"]))
        axes.legend()
    return figure
