"""The figures of looking. Each takes one run, several, or the runs of each condition by name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from agent.io.files import printable
from agent.lab.drawing.figures import COLOURS, GUIDE, Picture, drawing, panel_grid
from agent.lab.looks.curves import Estimate, looking_times, time_course, with_a_choice
from agent.lab.looks.table import Records
from stores.support.arrays import Array
from stores.support.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Runs = Records | Sequence[Records] | Mapping[str, Sequence[Records]]
FILES = ("looking.svg", "looking_time.svg")
MOST_PANELS = 12


class NothingToDrawError(InputError):
    """No trial has what the figure shows, or there is too much to read."""


def looking_figure(runs: Runs) -> "Figure":
    """The share of looking against time from the word's onset, by label and by any roles."""
    panels: dict[str, dict[str, tuple[Array, Estimate]]] = defaultdict(dict)
    sizes = defaultdict(set)
    for condition, some in _by_condition(runs).items():
        times, curves = time_course(some)
        for (phase, name), curve in curves.items():
            panels[_title(condition, phase)][name] = times, curve
        for record in (record for run in some for record in with_a_choice(run)):
            sizes[_title(condition, record["phase"])].add(len(record["in_view"].split()))
    names = sorted({name for curves in panels.values() for name in curves})
    if len(names) > len(COLOURS):
        raise NothingToDrawError(f"There are over {len(COLOURS)} labels and roles to draw.")
    with _grid(list(panels), "several things in view, and an expected one") as (figure, grid):
        for axes, (title, lines) in zip(grid, panels.items(), strict=True):
            for name, (times, curve) in sorted(lines.items()):
                colour = COLOURS[names.index(name)]
                label = f"{printable(name) or 'expected'} ({curve.trials:,} trials)".lstrip("_")
                axes.fill_between(times, curve.low, curve.high, color=colour, alpha=0.18, lw=0)
                axes.plot(times, curve.mean, color=colour, label=label)
            if len(sizes[title]) == 1:
                axes.axhline(1 / min(sizes[title]), **GUIDE)
            axes.axvline(0, **GUIDE)
            axes.set(xlabel="Time from the word's onset, ms", ylim=(0, 1.02), xmargin=0)
            axes.yaxis.set_major_formatter("{x:.0%}")
            axes.legend(fontsize=8)
        figure.supylabel("Share of looking", fontsize=9)
    return figure


def looking_time_figure(runs: Runs) -> "Figure":
    """Looking or listening time: trial by trial in a teaching phase, and by label in a test."""
    panels: dict[str, dict[Any, Estimate]] = defaultdict(dict)
    for condition, some in _by_condition(runs).items():
        for (phase, place), estimate in looking_times(some).items():
            panels[_title(condition, phase)][place] = estimate
    with _grid(list(panels), "`looking.seconds` in its phase") as (figure, grid):
        for axes, points in zip(grid, panels.values(), strict=True):
            places = sorted(points)
            mean, high = np.hstack([(points[at].mean, points[at].high) for at in places])
            if isinstance(places[0], int):
                axes.errorbar(places, mean, high - mean, fmt="o-", markersize=3.5, elinewidth=0.7)
                axes.set_xlabel("Trial")
                axes.locator_params("x", integer=True)
            else:
                names = [f"{fill(printable(at), 14)}\n({points[at].trials:,})" for at in places]
                axes.bar(range(len(names)), mean, 0.6, yerr=high - mean, tick_label=names)
                axes.set_xlabel("Label (trials)")
        longest = max(one.mean.max() for points in panels.values() for one in points.values())
        grid[0].set_ylim(0, 1.4 * longest or 1)
        figure.supylabel("Looking time, s", fontsize=9)
    return figure


def drawn(runs: Runs) -> Iterator[Picture]:
    """Each figure that has something to show."""
    several = any(len(some) > 1 for some in _by_condition(runs).values())
    intervals = f"with 95% intervals over {'seeds' if several else 'trials'}"
    captions = (
        f"Of the looks at anything in view, the share on the expected thing or on each role, "
        f"{intervals}. The dotted level is chance.",
        f"Time spent looking at the things or, with none in view, towards the sound, {intervals}.",
    )
    figures = (looking_figure, looking_time_figure)
    for name, draw, caption in zip(FILES, figures, captions, strict=True):
        with suppress(NothingToDrawError):
            yield Picture(name, draw(runs), caption)


def _by_condition(runs: Runs) -> Mapping[str, Sequence[Records]]:
    if isinstance(runs, Mapping):
        return {"": next(iter(runs.values()))} if len(runs) == 1 else runs
    return {"": runs if isinstance(runs, Sequence) else [runs]}


def _title(condition: str, phase: str) -> str:
    return ", ".join(filter(None, (condition, phase)))


@contextmanager
def _grid(titles: Sequence[str], needs: str) -> Iterator[tuple["Figure", list[Any]]]:
    """A panel for each title, on a shared vertical scale."""
    if not titles:
        raise NothingToDrawError(f"There is nothing to draw: no measured trial has {needs}.")
    if len(titles) > MOST_PANELS:
        raise NothingToDrawError(f"There are over {MOST_PANELS} phases and conditions to draw.")
    columns = min(len(titles), 2)
    rows = -(-len(titles) // columns)
    with drawing(None, 4 + 2.5 * columns, 0.6 + 3 * rows) as figure:
        yield figure, panel_grid(figure, [fill(printable(title), 55) for title in titles], columns)
