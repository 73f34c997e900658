"""Lines and tables in the terminal. Their text is never markup or terminal controls."""

from collections.abc import Collection, Sequence

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table
from rich.text import Text

from agent.io.files import printable

_PIPED_WIDTH = 250


def say(text: str, style: str = "") -> None:
    Console().print(Text(printable(text), style), soft_wrap=True)


def show_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[object]],
    marked: Collection[tuple[int, int]] = (),
    numbers: bool = False,
) -> None:
    """`marked` cells, by (row, column), are bold and get a star.

    With `numbers`, every column but the first is set to the right. With no rows there is no table.
    """
    if not rows:
        return
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    table = Table(box=SIMPLE_HEAD if console.is_terminal else None, pad_edge=False)
    for n, heading in enumerate(headings):
        table.add_column(
            Text(printable(heading)), justify="right" if n and numbers else "left", overflow="fold"
        )
    for i, row in enumerate(rows):
        cells = enumerate(map(printable, row))
        table.add_row(*(Text(f"{s} *", "bold") if (i, j) in marked else Text(s) for j, s in cells))
    console.print(table)
    if numbers and not console.is_terminal:  # on a terminal, its box sets it apart
        console.print()
