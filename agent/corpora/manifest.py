"""Manifests: CSV files with a row for each utterance. `docs/formats.md` gives the columns."""

import os
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator

from agent.corpora.audio import audio_seconds, stream_audio
from agent.corpora.features import open_features, stream_features
from agent.io.files import stamp
from agent.io.tables import Sheet, read_table, write_csv
from stores.support.arrays import Array, frozen
from stores.support.constants import MAX_VOCABULARY
from stores.support.errors import InputError

COLUMNS = (
    "id", "path", "speaker", "split", "start", "end", "audio_channel", "keywords", "words", "codes"
)  # fmt: skip
MANIFEST_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MAX_CODE = 4095
_FRAMES_A_SECOND = 100
_LISTED = 5  # how many bad rows a message spells out
_PLAIN = str.maketrans({"\u200b": "", "\xa0": " ", "’": "'"})  # as word processors change text
END_SLACK = 0.1  # seconds by which rounding and codec padding may put `end` past the file's


@dataclass(frozen=True)
class WordTime:
    """A word, in seconds from its utterance's start."""

    word: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Row:
    """One utterance: audio at `path`, `codes`, or a .npy array at `features`."""

    id: str
    speaker: str = ""
    split: str = ""
    keywords: tuple[str, ...] = ()
    words: tuple[WordTime, ...] = ()
    path: Path | None = None
    start: float | None = None
    end: float | None = None
    codes: Array | None = None
    features: Path | None = None
    extra: Mapping[str, str] = field(default_factory=dict)
    where: str = ""
    channel: int | None = None  # counted from 1. By default the channels are mixed.

    @property
    def kind(self) -> Literal["audio", "codes", "features"]:
        return "codes" if self.codes is not None else "features" if self.features else "audio"

    @property
    def file(self) -> Path | None:
        return self.path or self.features

    @cached_property
    def seconds(self) -> float:
        whole = self.whole_seconds()
        return max((whole if self.end is None else min(self.end, whole)) - (self.start or 0), 0)

    def whole_seconds(self, verify: bool = False) -> float:
        """The length of what `start` and `end` cut from. `verify` looks through it for NaN."""
        if self.path:
            return audio_seconds(self.path, verify, self.channel)
        if self.features and verify:
            deque(stream_features(self.features, slice(None)), maxlen=0)
        frames = open_features(self.features) if self.features else self.codes
        return 0 if frames is None else len(frames) / _FRAMES_A_SECOND

    def chunks(self) -> Iterator[Array]:
        """The samples, codes or feature rows, a piece at a time."""
        if self.path:
            return stream_audio(self.path, self.start, self.end, self.channel)
        frames = slice(
            *(None if t is None else round(t * _FRAMES_A_SECOND) for t in (self.start, self.end))
        )
        if self.features:
            return stream_features(self.features, frames)
        return filter(len, [] if self.codes is None else [self.codes[frames]])


def as_word(text: str) -> str:
    """The one spelling of a word: case, Unicode form and a closing stop make no difference."""
    word = unicodedata.normalize("NFC", text.translate(_PLAIN).strip().lower())
    return word.rstrip(".,;!?") or word


def _one_word(text: str) -> str:
    if len(text.split()) != 1:
        raise ValueError("should be one word, without spaces")
    return as_word(text)


Word = Annotated[str, AfterValidator(_one_word)]  # in settings


def as_keywords(text: str) -> tuple[str, ...]:
    """The different words in `text`, which spaces separate, or commas in a plain list."""
    text = as_word(text)
    if re.fullmatch(r"[\w\s,;'-]*", text):
        text = re.sub("[,;]", " ", text)
    return tuple(dict.fromkeys(map(as_word, text.split())))


def file_row(path: Path, **columns: object) -> Row:
    """The row for an audio file or a .npy array. Its id is the path unless one is given."""
    source = "features" if path.suffix.lower() == ".npy" else "path"
    fields = {"id": path.as_posix(), "where": str(path), source: path, **columns}
    return Row(**fields)  # type: ignore[arg-type]


def files_of(rows: Iterable[Row]) -> tuple[Path, ...]:
    """The files that the rows are read from, each once."""
    return tuple(dict.fromkeys(row.file for row in rows if row.file))


def read_inputs(paths: Iterable[Path | str], split: str | None = None) -> list[Row]:
    """The rows of manifests, and a row for each audio file or feature array, in order."""
    rows = []
    for path in map(Path, paths):
        if path.is_dir():
            raise InputError(f"{path}: is a folder. Name the files in it, or give a manifest.")
        if path.suffix.lower() in MANIFEST_SUFFIXES:
            rows += read_manifest(path, split)
        else:
            rows.append(file_row(path))
            rows[-1].whole_seconds(verify=True)
    return rows


def read_manifest(
    path: Path | str, split: str | None = None, need_keywords: bool = False
) -> list[Row]:
    """The rows of some splits (`train,dev`), or all. If any is bad, the manifest is refused."""
    rows, faults = survey_manifest(path, split, need_keywords)
    if faults:
        raise InputError(list_faults(path, faults))
    return rows


def list_faults(source: Path | str, faults: Sequence[str]) -> str:
    """A message that counts the bad rows and spells out the first few."""
    if len(faults) == 1:
        return f"{faults[0]} (1 bad row)"
    more = [f"and {len(faults) - _LISTED} more."] if len(faults) > _LISTED else []
    return "\n  ".join([f"{source}: has {len(faults)} bad rows.", *faults[:_LISTED], *more])


def survey_manifest(
    path: Path | str, split: str | None = None, need_keywords: bool = False
) -> tuple[list[Row], list[str]]:
    """The good rows, and what is wrong with each of the others."""
    table = read_table(path, set(COLUMNS))
    found = f"Its columns are: {', '.join(table.columns)}."
    if not {"path", "codes"} & set(table.columns):
        raise InputError(f"{path}: needs a 'path' or a 'codes' column. {found}")
    if need_keywords and "keywords" not in table.columns:
        raise InputError(f"{path}: needs a 'keywords' column to learn from. {found}")
    reader = _RowReader(Path(path), table)
    rows, faults = [], []
    for line, cells in _of_split(path, table, split):
        try:
            rows.append(reader.row(line, cells))
        except (ValueError, InputError) as error:
            faults.append(f"{path}:{line}: {error}")
    vocabulary = {word for row in rows for word in row.keywords}
    if need_keywords and len(vocabulary) > MAX_VOCABULARY:
        raise InputError(
            f"{path}: has {len(vocabulary)} different keywords, and the limit is {MAX_VOCABULARY}."
        )
    return rows, faults


def _of_split(
    path: Path | str, table: Sheet, split: str | None
) -> list[tuple[int, dict[str, str]]]:
    if not split:
        return table.rows
    splits = {as_word(cells.get("split", "")) for _, cells in table} - {""}
    wanted = {as_word(split)} & splits or set(map(as_word, split.split(",")))
    for name in sorted(wanted - splits):
        listed = ", ".join(sorted(splits)[:20])
        remedy = f"Its splits are: {listed}." if splits else "It has no splits."
        raise InputError(f"{path}: no row has the split '{name}'. {remedy}")
    return [row for row in table if as_word(row[1].get("split", "")) in wanted]


class _RowReader:
    """Turns cells into rows, looking at each file only once."""

    def __init__(self, manifest: Path, table: Sheet) -> None:
        self.manifest = manifest
        self.folder = manifest.absolute().parent
        self.table = table
        self.others = [name for name in table.columns if name not in COLUMNS]
        self.speakers: dict[str, str] = {}  # each as it is first spelt
        for speaker in dict.fromkeys(cells.get("speaker", "") for _, cells in table):
            self.speakers.setdefault(as_word(speaker), unicodedata.normalize("NFC", speaker))
        self.lengths: dict[tuple[str, int | None], float] = {}

    def row(self, line: int, cells: Mapping[str, str]) -> Row:
        name, codes = cells.get("path", "").replace("\\", "/"), cells.get("codes", "")
        if bool(name) == bool(codes):
            raise ValueError("give either a path or codes.")
        start, end = (self.time(key, cells.get(key, "")) for key in ("start", "end"))
        if end is not None and end <= (start or 0):
            raise ValueError(f"end ({end:g}) is not after start ({start or 0:g}).")
        source = located(self.folder / name) if name else None
        is_array = name.lower().endswith(".npy")
        row = Row(
            id=cells.get("id") or name or f"{self.manifest.name}:{line}",
            speaker=self.speakers[as_word(cells.get("speaker", ""))],
            split=as_word(cells.get("split", "")),
            keywords=as_keywords(cells.get("keywords", "")),
            words=tuple(map(self.word_time, cells.get("words", "").split())),
            path=None if is_array else source,
            start=start,
            end=end,
            codes=_codes(codes) if codes else None,
            features=source if is_array else None,
            extra={key: cells[key] for key in self.others},
            where=f"{self.manifest}:{line}",
            channel=_channel(cells.get("audio_channel", "")),
        )
        if not name or (name, row.channel) not in self.lengths:
            self.lengths[name, row.channel] = row.whole_seconds(verify=True)
        whole = self.lengths[name, row.channel]
        if (start and start >= whole) or (end and end > whole + END_SLACK):
            raise ValueError(
                f"start or end is past the end of {name or 'the codes'} ({whole:.2f} s). "
                "Give times in seconds."
            )
        return row

    def time(self, name: str, text: str) -> float | None:
        if not text:
            return None
        try:
            seconds = self.table.number(text)
        except ValueError as error:
            raise ValueError(f"{name}: {error}. Give it in seconds.") from None
        if seconds < 0:
            raise ValueError(f"{name} ({text}) is negative.")
        return seconds

    def word_time(self, item: str) -> WordTime:
        try:
            word, first, last = item.rsplit(":", 2)
            start, end = float(first.replace(",", ".")), float(last.replace(",", "."))
        except ValueError:
            raise ValueError(f"words: '{item}' is not word:start:end.") from None
        if not (word and 0 <= start <= end < 1e7):
            raise ValueError(f"words: '{item}' needs a word, and 0 ≤ start ≤ end in seconds.")
        return WordTime(as_word(word), start, end)


def _channel(text: str) -> int | None:
    if text and not re.fullmatch(r"[1-9]\d{0,3}(\.0)?", text):
        raise ValueError(f"audio_channel ({text}) must be a whole number from 1.")
    return int(float(text)) if text else None


def _codes(text: str) -> Array:
    if not re.fullmatch(r"[0-9 \t\n]+", text):
        raise ValueError("codes must be whole numbers from 0, with spaces between them.")
    codes = np.fromstring(text, np.int64, sep=" ")
    if codes.max() > MAX_CODE:
        raise ValueError(f"a code is above the limit of {MAX_CODE}. Number the codes from 0.")
    return frozen(codes.astype(np.int32))


def located(path: Path) -> Path:
    """`path`, found as Windows and macOS find it: whatever its letter case or Unicode form."""
    if os.path.exists(path) or path.parent == path:  # noqa: PTH110 (Path.exists can raise)
        return path
    folder = located(path.parent)
    try:
        alike = _entries(folder, stamp(folder)).get(as_word(path.name), [])
    except (OSError, ValueError):
        alike = []
    return folder / (alike[0] if len(alike) == 1 else path.name)


@lru_cache(maxsize=64)
def _entries(folder: Path, version: object) -> dict[str, list[str]]:
    """Listed once, since a table may name thousands of files that are not there."""
    entries = defaultdict(list)
    for entry in folder.iterdir():
        entries[as_word(entry.name)].append(entry.name)
    return entries


def write_manifest(path: Path | str, rows: Iterable[Row]) -> None:
    """Write the columns that the rows use, with paths relative to the manifest."""
    folder = Path(path).resolve().parent
    records = [_cells(row, folder) for row in rows]
    used = {name for record in records for name, value in record.items() if value not in ("", None)}
    used |= {"keywords"} if "codes" in used else {"keywords", "path"}
    others = dict.fromkeys(name for record in records for name in record if name not in COLUMNS)
    write_csv(path, records, [name for name in (*COLUMNS, *others) if name in used])


def _cells(row: Row, folder: Path) -> dict[str, object]:
    return {
        **row.extra,
        "id": row.id,
        "path": row.file and _relative(row.file, folder),
        "speaker": row.speaker,
        "split": row.split,
        "start": row.start,
        "end": row.end,
        "audio_channel": row.channel,
        "keywords": " ".join(row.keywords),
        "words": " ".join(f"{w.word}:{round(w.start, 4)}:{round(w.end, 4)}" for w in row.words),
        "codes": None if row.codes is None else " ".join(map(str, row.codes.tolist())),
    }


def _relative(path: Path, folder: Path) -> str:
    path = path.parent.resolve() / path.name
    same_drive = path.anchor == folder.anchor
    return (Path(os.path.relpath(path, folder)) if same_drive else path).as_posix()
