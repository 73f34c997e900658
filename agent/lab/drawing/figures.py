"""Matplotlib figures in the project's style, as SVG."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

from agent.io.files import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart, and three more.
COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#56b4e9", "#7b52ab", "#8a6240", "#7c9a1d", "#444c55",
)  # fmt: skip
GUIDE: dict[str, Any] = {"color": "#8a8578", "linestyle": ":", "linewidth": 1.2}
_PHONE_INCHES, _PHONE_PANEL_INCHES = 3.6, 2.6
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a word such as $x$ is a word
    "text.usetex": False,
    "svg.fonttype": "none",  # the viewer's fonts cover more scripts than Matplotlib's
    "svg.hashsalt": "acorns",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a8578",
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "grid.color": "#e9e5db",
    "legend.frameon": False,
    "lines.linewidth": 1.6,
}


@contextmanager
def _styled() -> Iterator[None]:
    from cycler import cycler
    from matplotlib import rc_context

    with rc_context(_STYLE | {"axes.prop_cycle": cycler(color=COLOURS)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@contextmanager
def drawing(path: Path | None, width: float = 7, height: float = 3.6) -> Iterator["Figure"]:
    """A figure, in inches, which is written to any `path` as SVG when the block ends."""
    from matplotlib.figure import Figure

    with _styled():
        figure = Figure((width, height), layout="constrained")
        yield figure
    if path:
        write_text(path, as_svg(figure))


def panel_grid(figure: "Figure", titles: Sequence[str], columns: int) -> list[Any]:
    """A panel for each title, on a shared vertical scale."""
    rows = -(-len(titles) // columns)
    grid = list(figure.subplots(rows, columns, sharey=True, squeeze=False).flat)
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(title)
        axes.grid(axis="y")
    for axes in grid[len(titles) :]:
        axes.remove()
    return grid[: len(titles)]


def as_svg(figure: "Figure") -> str:
    svg = io.StringIO()
    with _styled():
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()


@dataclass
class Picture:
    """A figure of panels for a page, and the name of its file."""

    name: str
    figure: "Figure"
    caption: str

    def __post_init__(self) -> None:
        self.svg, self.inches = as_svg(self.figure), self.figure.get_figwidth()

    @cached_property
    def narrow(self) -> str:
        """The SVG for a phone, for which the figure's panels are moved into one column."""
        figure, panels = self.figure, self.figure.axes
        with _styled():
            grid = figure.add_gridspec(len(panels), 1)
            for place, panel in enumerate(panels):
                panel.set_subplotspec(grid[place])
                panel.tick_params(labelleft=True)
                panel.set_ylabel(panels[0].get_ylabel())
                panel.set_title(_wrapped(panel.get_title("left")))
            names = 0
            for legend in [*figure.legends]:
                texts = [_wrapped(text.get_text()) for text in legend.get_texts()]
                handles = [handle for handle in legend.legend_handles if handle]
                legend.remove()
                figure.legend(handles, texts, loc="outside lower left")
                names += len(texts)
            figure.set_size_inches(_PHONE_INCHES, _PHONE_PANEL_INCHES * len(panels) + 0.2 * names)
        return as_svg(figure)


def write_pictures(pictures: list[Picture], folder: Path) -> list[Picture]:
    for picture in pictures:
        write_text(folder / picture.name, picture.svg)
    return pictures


def _wrapped(text: str) -> str:
    return fill(text, 36)
