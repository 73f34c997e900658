"""Means over seeds with their intervals, drawn as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from agent.io.files import printable
from agent.lab.drawing.figures import COLOURS, GUIDE, drawing, panel_grid
from agent.lab.experiments.statistics import band
from stores.support.arrays import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 3
_MARKERS = "osD^v"
_DASHES = ("-", (0, (5, 2)), (0, (2.5, 1.5)), (0, (6, 1.5, 1.5, 1.5)))
_SAME = 0.01  # chances within this of each other share a line
_MARKED = 25  # a curve of up to this many points shows each one
_DRAWN = 500  # points of a long curve


@dataclass(frozen=True)
class Curve:
    """Where `x` is text, the points are categories, and have bars instead of a band."""

    name: str
    x: Sequence[Any]
    mean: Array
    low: Array
    high: Array
    chance: Array | None = None  # at each point, for a learner that only guesses

    @classmethod
    def over_seeds(cls, name: str, x: Sequence[Any], values: Array) -> "Curve":
        """`values` is shares, [seeds × points]."""
        mean, low, high = np.clip(band(values), 0, 1) if len(x) else np.zeros((3, 0))
        return cls(name, x, mean, low, high)


def save_curves(
    path: Path | None,
    panels: Mapping[str, Sequence[Curve]],
    x_label: str,
    y_label: str,
    joined: bool = True,
    chance: float | None = None,
) -> "Figure":
    """A panel for each title, on shared axes. Values are shares, and are shown as percentages.

    `chance` is a level for all panels, where the curves do not carry their own.
    """

    columns = 2 if len(panels) == 4 else min(len(panels), _COLUMNS)
    rows = -(-len(panels) // columns)
    names = list(dict.fromkeys(curve.name for curves in panels.values() for curve in curves))
    with drawing(path, (6, 8.5, 10.5)[columns - 1], 0.7 + 2.7 * rows) as figure:
        grid = panel_grid(figure, [fill(printable(title), 45) for title in panels], columns)
        lines, guides = {}, []
        for axes, curves in zip(grid, panels.values(), strict=True):
            for curve in curves:
                lines[curve.name] = _draw(axes, curve, names, joined)
            guides += _draw_chance(axes, curves, names, chance)
            axes.set(xlabel=printable(x_label), ylim=(0, 1.04))
            axes.yaxis.set_major_formatter("{x:.0%}")
        for axes in grid[::columns]:
            axes.set_ylabel(y_label)
        key = [(line, printable(name)) for name, line in lines.items() if name]
        key += [(guide, "guessing") for guide in guides[:1]]
        if key:
            handles, labels = zip(*key, strict=True)
            across = max(1, min(len(key), (70 + 25 * columns) // (max(map(len, labels)) + 8)))
            figure.legend(handles, labels, loc="outside lower center", ncols=across)
    return figure


def _draw(axes: Any, curve: Curve, names: Sequence[str], joined: bool) -> Any:
    """Where curves coincide, each can still be seen: by its marks, or by its dashes."""
    x, mean, low, high = curve.x, curve.mean, curve.low, curve.high
    place = names.index(curve.name)
    style: dict[str, Any] = {"color": COLOURS[place % len(COLOURS)]}
    aside = place - (len(names) - 1) / 2
    if len(x) <= _MARKED or isinstance(x[0], str):
        style |= {"marker": _MARKERS[place % len(_MARKERS)], "markersize": 5}
    if isinstance(x[0], str):
        places: Array = np.arange(len(x))
        axes.set_xticks(places, [fill(printable(name), 14) for name in x])
        axes.set_xlim(-0.5, len(x) - 0.5)
        places = places + 0.3 * aside / len(names)
        axes.vlines(places, low, high, color=style["color"])
        return axes.plot(places, mean, linestyle="-" if joined else "", **style)[0]
    if len(x) <= _MARKED and max(x) >= 30 * min(x) > 0:  # rounds of probes ever further apart
        axes.set_xscale("log")
        axes.set_xticks(x, map(str, x))
        axes.minorticks_off()
    kept = slice(None, None, -(-len(x) // _DRAWN))
    axes.fill_between(x[kept], low[kept], high[kept], color=style["color"], alpha=0.18, linewidth=0)
    (line,) = axes.plot(x[kept], mean[kept], linestyle=_DASHES[place % len(_DASHES)], **style)
    if "marker" in style:
        line.set_transform(_shifted(axes, aside * min(4, 16 / len(names))))
    return line


def _shifted(axes: Any, points: float) -> Any:
    from matplotlib.transforms import offset_copy

    return offset_copy(axes.transData, axes.figure, x=points, units="points")


def _draw_chance(
    axes: Any, curves: Sequence[Curve], names: Sequence[str], level: float | None
) -> list[Any]:
    """One grey line if guessing is the same throughout, or else one in each curve's colour."""
    own = [(curve, curve.chance) for curve in curves if curve.chance is not None]
    levels = np.concatenate([[], *(chance for _, chance in own)])
    levels = levels[np.isfinite(levels)]
    if len(levels) and np.ptp(levels) < _SAME:
        level = float(levels.mean())
    if level is not None:
        return [axes.axhline(level, **GUIDE)]
    for curve, chance in own:
        style = GUIDE | {"color": COLOURS[names.index(curve.name) % len(COLOURS)]}
        if isinstance(curve.x[0], str):
            places = np.arange(len(chance))
            axes.hlines(chance, places - 0.4, places + 0.4, **style)
        else:
            axes.plot(curve.x, chance, **style)
    return axes.plot([], [], **GUIDE) if own else []
