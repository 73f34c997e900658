"""A run in the terminal: progress and a learning curve as it goes, and a table of words after."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from agent.lab.drawing.terminal import say, show_table
from agent.lab.evaluation.metrics import by_label, by_word, counted
from agent.lab.looks.table import mean_of, measured_in
from agent.simulation import Records, Results, Simulation, last_round, scored

_HEIGHT, _WIDTH, _LEAST = 5, 60, 10
_MOST_ROWS, _MOST_SPEAKERS = 50, 12


def curve(trials: Records, total: int) -> Text:
    """The share of right answers, a column for each stretch of trials."""
    size = max(_LEAST, -(-total // _WIDTH))
    correct = [trial["correct"] for trial in trials]
    shares = [np.mean(correct[at : at + size]) for at in range(0, len(correct), size)]
    text = Text()
    for row in reversed(range(_HEIGHT)):
        eighths = (min(max(round((share * _HEIGHT - row) * 8), 0), 8) for share in shares)
        text.append({_HEIGHT - 1: "100% ┤", 0: "  0% ┤"}.get(row, "     │"), "dim")
        text.append("".join(" ▁▂▃▄▅▆▇█"[eighth] for eighth in eighths) + "\n", "green")
    text.append(f"      right answers, {size} trials a column", "dim")
    return text


@contextmanager
def watching(simulation: Simulation, console: Console) -> Iterator[None]:
    """Follow a run: live on a terminal, and otherwise in a plain line for each tenth."""
    trials, total = simulation.progress.trials, simulation.caregiver.planned

    def status() -> str:
        minutes = simulation.clock.tick * simulation.memory.tick_seconds / 60
        if not trials:
            return f"Listening: {minutes:.1f} min"
        recent, place = scored(trials[-50:]), f"Trial {len(trials)} of {total}, {minutes:.1f} min"
        return (
            f"{place}: {counted(recent).replace(' of ', ' of the last ')} right"
            if recent
            else place
        )

    def line() -> None:
        if len(trials) % max(total // 10, 1) == 0:
            print(status(), flush=True)

    def view() -> Group:
        bar = ProgressBar(max(total, 1), len(trials), width=min(_WIDTH + 6, console.width))
        return Group(Text(status()), bar, Text(), curve(scored(trials), total))

    if console.is_terminal:
        with Live(console=console, get_renderable=view, refresh_per_second=4):
            yield
    else:
        simulation.caregiver.after_trial.append(line)
        yield


def show_results(simulation: Simulation, results: Results) -> None:
    """A row for each word and each label, and the probe accuracy in each voice."""
    last = scored(last_round(results.probes))
    taught, probed = by_word(results.trials), by_word(last)
    rows = []
    for word in sorted({*taught, *probed}) if taught else ():
        own = [probe for probe in probed[word] if probe["voice"] == "known"]
        other = [probe for probe in probed[word] if probe["voice"] != "known"]
        rows.append([word, *map(counted, (taught[word], taught[word][-10:], own, other))])
    _show(["word", "trials", "last 10", "probes", "other voices"], rows)
    measures = measured_in(results.probes)
    rows = [
        [f"{phase}: {label}" if label else phase, str(len(probes)), counted(probes)]
        + [mean_of(probes, column) for column in measures]
        for (phase, label), probes in by_label(results.probes).items()
    ]
    _show(["test", "trials", "right", *measures], rows)
    summary = results.summary
    if last:
        speakers = [who for who in summary["probe_accuracy_by_speaker"] if who][:_MOST_SPEAKERS]
        each = (f"{who} {counted([p for p in last if p['speaker'] == who])}" for who in speakers)
        line = f"Probe accuracy: {summary['probe_accuracy']:.1%} of {summary['probe_count']:,}"
        line += " in the voices that taught" * (summary["probe_count"] < len(last))
        line += f" ({', '.join(each)})" if len(speakers) > 1 else ""
    elif results.probes:
        line = "The last test has no accuracy, since none of its rows has an expected thing."
    else:
        needed = "rows of split 'test'" if simulation.corpus.rows else "a testing phase"
        line = "No probes were made." + f" They need {needed}." * simulation.done
    say(line)
    simulated, wall = summary["simulated_seconds"], summary["wall_seconds"]
    say(f"{simulated / 60:.1f} simulated minutes in {wall:.1f} s")


def _show(headings: list[str], rows: list[list[str]]) -> None:
    more = [[f"({len(rows) - _MOST_ROWS} more)"]] if rows[_MOST_ROWS:] else []
    show_table(headings, rows[:_MOST_ROWS] + more, numbers=True)
