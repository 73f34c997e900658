"""Kaldi data folders: `wav.scp`, with `text`, `utt2spk` and `segments` if they are there."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent.corpora.importers.kaldi_commands import Recording, recording_of
from agent.corpora.importers.request import Request
from agent.corpora.importers.words import spoken_words, text_columns
from agent.corpora.manifest import Row, as_word, file_row, located
from agent.corpora.splits import is_held_out, is_training
from stores.support.errors import InputError

_OVERSHOOT = 0.5  # seconds past the end that Kaldi's extract-segments allows


def data_folders(request: Request) -> list[Path]:
    """The source itself, or else its outermost subfolders, which are named after their splits."""
    found = [path.parent for path in request.files if path.name == "wav.scp"]
    depth = min((len(folder.parts) for folder in found), default=0)
    return [folder for folder in found if len(folder.parts) == depth]


def kaldi(request: Request) -> Iterator[Row]:
    """Recipes often copy utterances between folders. Each is taken once, held out if it ever is."""
    taken: set[tuple[object, ...]] = set()
    folders = data_folders(request) or [request.folder]
    folders.sort(key=lambda folder: (not is_held_out(folder.name), not is_training(folder.name)))
    for folder in folders:
        for row in _rows(request, folder):
            key = (row.id, (row.file or folder).resolve(), row.start, row.channel)
            if key in taken:
                request.notes["Utterances that another folder has too"].append(row.id)
            else:
                taken.add(key)
                yield row


def _rows(request: Request, folder: Path) -> Iterator[Row]:
    recordings = _keyed(request, folder / "wav.scp")
    texts, speakers, segments = (
        _keyed(request, path) if path.exists() else {}
        for path in (folder / "text", folder / "utt2spk", folder / "segments")
    )
    if not texts and (folder / "text").exists():
        raise InputError(f"{folder / 'text'}: is empty. Fill it in, or remove it.")
    split = _split(request, folder)
    utterances = segments or recordings
    for name, (place, _) in utterances.items():
        if texts and name not in texts:
            request.notes["Utterances that `text` lacks"].append(place)
    for name, (place, _) in (texts or utterances).items():
        with request.noting_faults(place):
            if segments and name not in segments:
                raise InputError(f"'{name}' is not in the segments file.")
            key, start, end, channel = _segment(*segments[name]) if segments else (name, 0, -1, 0)
            if key not in recordings:
                raise InputError(f"'{key}' is not in wav.scp.")
            recording = recording_of(recordings[key][1])
            path = _audio(recording.name, folder)
            yield file_row(
                path,
                id=name,
                speaker=speakers.get(name, ("", ""))[1],
                split=split,
                **text_columns(spoken_words(texts[name][1] if texts else "")),
                **_part(path, recording, start, end, channel),
            )


def _split(request: Request, folder: Path) -> str:
    """A folder given alone is a split only if it is the held-out one of a recipe."""
    name = as_word(folder.resolve().name if folder == request.folder else folder.name)
    if folder != request.folder:
        return name
    siblings = (path.parent.name for path in folder.resolve().parent.glob("*/wav.scp"))
    return name if is_held_out(name) and any(map(is_training, siblings)) else ""


def _keyed(request: Request, path: Path) -> dict[str, tuple[str, str]]:
    """By each line's first field: its place, and the rest of it."""
    entries: dict[str, tuple[str, str]] = {}
    for place, line in request.lines(path):
        key, *rest = line.split(maxsplit=1)
        if key in entries:
            raise InputError(f"{place}: '{key}' is given twice. Remove one.")
        entries[key] = place, "".join(rest)
    return entries


def _segment(place: str, text: str) -> tuple[str, float, float, int]:
    """An end of -1 is the recording's. Kaldi's channel 0 is our 1, and our 0 is none."""
    try:
        recording, first, last, *channels = text.split()
        start, end = float(first), float(last)
        (channel,) = [int(channel) + 1 for channel in channels] or [0]
        if start >= 0 and (start < end < math.inf or end == -1) and channel >= 0:
            return recording, start, end, channel
    except ValueError:
        pass
    raise InputError(
        f"{place} is not: utterance, recording, start, a later end, and perhaps a channel from 0."
    )


def _part(path: Path, recording: Recording, start: float, end: float, channel: int) -> Any:
    """The row's start, end and channel in the file, given those in what the command puts out."""
    mono = recording.channel or recording.mixed
    if mono and channel > 1:
        raise InputError(f"the segment asks for channel {channel - 1}, but wav.scp gives only one.")
    seconds = min(file_row(path).whole_seconds(), recording.end or math.inf)
    start += recording.start
    last = recording.end if end == -1 else end + recording.start
    if (start and start >= seconds) or (end != -1 and (last or 0) > seconds + _OVERSHOOT):
        raise InputError(f"the segment goes on past the end of {path}.")
    return {
        "start": start or None,
        "end": last and min(last, seconds),
        "channel": recording.channel if mono else channel or None,
    }


def _audio(name: str, folder: Path) -> Path:
    """Kaldi's paths start from the recipe's folder, which is some way above the data."""
    places = (base / name for base in (folder, *folder.resolve().parents, Path()))
    return next(filter(Path.is_file, places), None) or located(folder / name)
