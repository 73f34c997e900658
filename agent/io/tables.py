"""CSV files: the one reader of users' tables, and the one writer of ours."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.io.files import MEGABYTE, atomic, printable, read_text
from stores.support.errors import InputError

MAX_MEGABYTES = 256
MAX_CELLS = 10_000_000
_DELIMITERS = ",;\t|"
_TITLE_LINES = 50  # how far down the header may be
_FENCE = re.compile(r"```\w*\s*")  # round a table that was copied from Markdown
_TOTALS = re.compile(r"(grand )?(total|sum):?\t[\t\d.,]*\d\t*", re.IGNORECASE)
_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?!\d*\.?\d+$))")  # what a spreadsheet would evaluate


@dataclass(frozen=True)
class Sheet:
    """Iterating gives (line number, {column: text}). Column names are in lower case."""

    columns: tuple[str, ...]
    rows: list[tuple[int, dict[str, str]]]
    delimiter: str

    def __iter__(self) -> Iterator[tuple[int, dict[str, str]]]:
        return iter(self.rows)

    def number(self, text: str) -> float:
        """A cell as a finite number, with a decimal point or comma. Raises ValueError."""
        if self.delimiter != ";" and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise ValueError(
                f"'{text}' is ambiguous; write {text.replace(',', '.')} or {text.replace(',', '')}"
            )
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise ValueError(f"'{text}' is not a number such as 1.25")
        return value


def read_table(
    path: Path | str, expected: Set[str], quoted: bool = True, required: Sequence[str] = ()
) -> Sheet:
    """Read a table as people and spreadsheets save them.

    The header is the line that names most of the `expected` and `required` columns. Titles above
    it and empty rows are skipped, and cells are stripped of spaces. Unless `quoted`, a `"` is just
    a letter.
    """
    from clevercsv import Detector

    lines = read_text(path, MAX_MEGABYTES).replace("\xa0", " ").split("\n")
    lines = ["" if _FENCE.fullmatch(line) else line for line in lines]
    names = {name.lower() for name in (*expected, *required)}
    named = [
        len(names & {_heading(cell, names) for cell in re.split(f"[{_DELIMITERS}]", line[:10_000])})
        for line in lines[:_TITLE_LINES]
    ]
    if not any(named):
        raise InputError(
            f"{path}: has no header row. The first line must name the columns, "
            f"such as: {', '.join(sorted(names))}."
        )
    above = named.index(max(named))
    dialect = Detector().detect(lines[above][:1000], delimiters=list(_DELIMITERS))
    delimiter = (dialect and dialect.delimiter) or ","
    quoted = quoted or delimiter != "\t" or lines[above].startswith('"')  # a spreadsheet saved it
    records = _records(path, lines, above, delimiter, quoted)
    columns = tuple(_heading(cell, names) for cell in next(records)[1])
    if len(columns) * sum(map(bool, lines)) > MAX_CELLS:
        raise InputError(f"{path}: has more than the limit of {MAX_CELLS:,} cells. Split it up.")
    for name in names:
        if columns.count(name) > 1:
            raise InputError(f"{path}:{above + 1}: has two '{name}' columns. Remove one.")
    if missing := [name for name in required if name not in columns]:
        raise InputError(f"{path}: has no column '{missing[0]}'. It needs {', '.join(required)}.")
    rows = []
    for line, cells in records:
        if any(cells[len(columns) :]):
            raise InputError(
                f"{path}:{line}: has {len(cells)} cells under {len(columns)} headings. "
                f'Put "quotes" round a cell that contains {delimiter!r}.'
            )
        if _TOTALS.fullmatch("\t".join(cells)):
            raise InputError(f"{path}:{line}: is a row of totals. Remove it.")
        cells += [""] * (len(columns) - len(cells))
        if any(cells) and not _is_header(cells, columns, names):
            rows.append((line, {k: v for k, v in zip(columns, cells, strict=False) if k}))
    return Sheet(tuple(filter(None, columns)), rows, delimiter)


def _heading(cell: str, names: Set[str]) -> str:
    """In lower case. `In view` is the expected column `in_view`."""
    name = cell.strip().strip('"').strip().lower()
    joined = re.sub(r"[\s-]+", "_", name)
    return joined if joined in names else name


def _is_header(cells: Sequence[str], columns: Sequence[str], names: Set[str]) -> bool:
    pairs = zip(cells, columns, strict=False)
    return all(_heading(cell[:100], names) == column[:100] for cell, column in pairs)


def _records(
    path: Path | str, lines: list[str], above: int, delimiter: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each record from the header on, with the line that it starts on."""
    csv.field_size_limit(MAX_MEGABYTES * MEGABYTE)
    reader = csv.reader(
        (text + "\n" for text in lines[above:]),
        delimiter=delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = above + 1
    for cells in reader:
        if above + reader.line_num == len(lines) and cells and cells[-1].endswith("\n"):
            raise InputError(f"{path}:{line}: a quotation mark is never closed. Close it.")
        yield line, [_unguarded(cell.strip()) for cell in cells]
        line = above + reader.line_num + 1


def write_csv(path: Path | str, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    """Write `columns` of `rows` atomically, in UTF-8. Missing values are left empty."""
    with atomic(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(_guarded, columns))
        writer.writerows([_guarded(row.get(name)) for name in columns] for row in rows)
        text.detach()


def _guarded(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if value is None or isinstance(value, int | float):
        return value
    text = printable(value)
    return "'" + text if isinstance(value, str) and _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
