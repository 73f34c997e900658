"""Recordings that a table describes: Common Voice, and Hugging Face's audio folders."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from agent.corpora.importers.named import one_word
from agent.corpora.importers.request import Request, is_recording
from agent.corpora.importers.words import spoken_words, text_columns
from agent.corpora.manifest import Row, as_word, file_row, located
from agent.io.tables import read_table
from stores.support.errors import InputError

_COMMON_VOICE = ("test", "dev", "train", "validated")  # a clip belongs to the first that has it
_TEXTS = ("transcription", "transcript", "sentence", "text", "normalized_text", "raw_text")
_LABELS = ("word", "keyword", "label")
_SPEAKERS = ("speaker", "speaker_id", "speaker_name", "client_id")


def common_voice_tables(request: Request) -> list[Path]:
    tables = (path for name in _COMMON_VOICE for path in _named(request, f"{name}.tsv"))
    return [path for path in tables if (path.parent / "clips").is_dir()]


def common_voice(request: Request) -> Iterator[Row]:
    """Beside `train.tsv`, other validated clips are left out: they share the test's speakers."""
    taken: set[Path] = set()
    splits: set[tuple[Path, str]] = set()
    for table in common_voice_tables(request):
        request.read.add(table)
        split = table.stem.lower()
        if split == "validated" and (table.parent, "train") in splits:
            continue
        if split == "validated":
            split = "train" if (table.parent, "test") in splits else ""
        sheet = read_table(table, {"client_id"}, quoted=False, required=("path", "sentence"))
        for _, cells in sheet:
            splits.add((table.parent, table.stem.lower()))
            clip = table.parent / "clips" / cells["path"]
            clip = located(clip if is_recording(clip) else Path(f"{clip}.mp3"))
            if clip not in taken:
                taken.add(clip)
                text = text_columns(spoken_words(cells["sentence"]))
                speaker = cells.get("client_id", "")
                yield file_row(clip, id=clip.stem, speaker=speaker, split=split, **text)


def metadata_tables(request: Request) -> list[Path]:
    return _named(request, "metadata.csv") + _named(request, "metadata.jsonl")


def hugging_face(request: Request) -> Iterator[Row]:
    """`metadata.csv` or `metadata.jsonl`, whose `file_name` starts from its own folder."""
    for table in metadata_tables(request):
        if not (records := _records(request, table)):
            raise InputError(f"{table}: has no rows. Add one for each recording.")
        columns = list(dict.fromkeys(name for _, cells in records for name in cells))
        files = _column(table, columns, ["file_name", "audio_file_name"])
        said = _column(
            table, columns, [as_word(request.tier)] if request.tier else _TEXTS + _LABELS
        )
        for place, cells in records:
            if not cells.get(files) or said not in cells:
                request.faults.append(f"{place}: needs a '{files}' and a '{said}'.")
                continue
            if said in _LABELS and cells[said].startswith(("[", "{")):
                request.faults.append(f"{place}: '{said}' is a list. Give the words as 'text'.")
                continue
            name = cells[files].replace("\\", "/")
            words = one_word(cells[said]) if said in _LABELS else spoken_words(cells[said])
            yield file_row(
                located(table.parent / name),
                id=(table.parent.relative_to(request.folder) / name).with_suffix("").as_posix(),
                speaker=next((cells[key] for key in _SPEAKERS if key in cells), ""),
                split=as_word(cells.get("split", "")),
                **text_columns(list(words)),
            )


def _named(request: Request, name: str) -> list[Path]:
    return [path for path in request.files if path.name.lower() == name]


def _records(request: Request, table: Path) -> list[tuple[str, Mapping[str, str]]]:
    request.read.add(table)
    if table.suffix.lower() == ".csv":
        sheet = read_table(table, {"file_name", "audio_file_name", *_TEXTS, *_LABELS, *_SPEAKERS})
        return [(f"{table}:{line}", cells) for line, cells in sheet]
    records: list[tuple[str, Mapping[str, str]]] = []
    for place, line in request.lines(table):
        try:
            items = json.loads(line).items()
        except (ValueError, AttributeError, RecursionError):
            raise InputError(f"{place}: is not a JSON object. Write one on each line.") from None
        records.append((place, {k.lower(): str(v).strip() for k, v in items if v is not None}))
    return records


def _column(table: Path, columns: Sequence[str], names: Sequence[str]) -> str:
    """The first of these `names` that the table has."""
    for name in names:
        if name in columns:
            return name
    remedy = " Name the one with the words in --tier." if "text" in names else ""
    raise InputError(
        f"{table}: has no column '{names[0]}'. Its columns are: {', '.join(columns)}.{remedy}"
    )
