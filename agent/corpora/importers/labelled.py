"""Recordings with Praat TextGrids, Audacity's labels, or plain transcripts in .lab or .txt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from agent.corpora.importers.named import CONTAINERS
from agent.corpora.importers.request import Request, numbered_lines, stem, transcript_text
from agent.corpora.importers.speakers import is_speaker
from agent.corpora.importers.tiers import tier_utterances
from agent.corpora.importers.transcribed import Finder, Transcript, Utterance, transcribed
from agent.corpora.importers.words import spoken_words
from agent.corpora.manifest import Row, WordTime, as_word
from agent.corpora.splits import is_split
from agent.corpora.textgrid import Tier, read_textgrid
from stores.support.errors import InputError

_NUMBER = r"-?\d+(?:[.,]\d*)?(?:[eE][+-]?\d+)?"
_LABEL = re.compile(rf"({_NUMBER})\s+({_NUMBER})(?:\s+(.*))?")
_COUNTING = re.compile(r"(\d{1,3})[.,]? +(\d{1,3})[.,]?(?: +(.*))?")  # 1, 2, buckle my shoe
_SOME_TIME = re.compile(r"""^["\[(]?(?:\d+:\d\d|\d+[.,]\d+["\s,;]+\d)|-->|\t\d+[.,:]\d+\t""")
_TURN = re.compile(r"(\*?)([^\W\d][\w-]*)\s*:\s+(.*)")
_HTK_UNITS = 10_000_000  # in a second
_HTK_SCORE = re.compile(r"\s+-?\d+\.\d+$")
_NO_SPEAKER = CONTAINERS | {"lab", "labs", "text", "transcripts", "txt"}


def with_textgrids(request: Request) -> Iterator[Row]:
    def read(path: Path) -> Transcript:
        grid = read_textgrid(path)
        return Transcript(tier_utterances(request, path, grid.tiers), extent=(grid.start, grid.end))

    return transcribed(request, request.with_suffix(".textgrid"), read)


def with_audacity_labels(request: Request) -> Iterator[Row]:
    return transcribed(request, text_files(request), lambda path: _timed(request, path))


def with_text(request: Request) -> Iterator[Row]:
    """A file's words are those of its whole recording, and its folder is the speaker."""
    files = text_files(request)
    speakers = {} if request.pattern else _folder_speakers(request, files)

    def read(path: Path) -> Transcript:
        transcript = _timed(request, path) if has_labels(path) else _untimed(request, path)
        said = [
            replace(one, speaker=one.speaker or speakers.get(path.parent, ""))
            for one in transcript.utterances
        ]
        return replace(transcript, utterances=said)

    return transcribed(request, files, read)


def text_files(request: Request) -> list[Path]:
    """The .lab or else .txt file of each recording, or all of them if there are no recordings."""
    files = request.with_suffix(".txt") + request.with_suffix(".lab")
    files = sorted({(path.parent, stem(path)): path for path in files}.values(), key=Path.as_posix)
    finder = Finder(request, files)
    return [path for path in files if not request.recordings or finder.recordings(path, {})]


def has_labels(path: Path) -> bool:
    """Whether any line is a start, an end and a text, and could not be someone counting."""
    lines = (line for _, line in numbered_lines(path))
    return any(_LABEL.fullmatch(line) and not _COUNTING.fullmatch(line) for line in lines)


def refuse_doubtful_times(path: Path) -> None:
    """`1 2 3` and `3 2 1 go` are spoken numbers, but `1 2 ball` may be a label."""
    for place, line in numbered_lines(path):
        found = _COUNTING.fullmatch(line)
        rising = found and int(found[1]) < int(found[2])
        if found and rising and any(map(str.isalpha, line)) and not has_labels(path):
            raise InputError(
                f"{place}: {found[1]} and {found[2]} may be words that were said, or a start and "
                "an end in seconds. Add --layout text if they are words, or --layout audacity if "
                "they are times."
            )


def _timed(request: Request, path: Path) -> Transcript:
    """Labels in seconds, or in a .lab file in HTK's whole units of 100 ns."""
    labels = []
    for place, line in numbered_lines(path):
        if line.startswith("\\"):  # the frequency range of the label above
            continue
        if not (found := _LABEL.fullmatch(line)):
            raise InputError(f"{place}: is not a label: a start and an end in seconds, and a text.")
        start, end = (float(time.replace(",", ".")) for time in (found[1], found[2]))
        if not 0 <= start <= end:
            raise InputError(f"{place}: the label must start from 0, and before it ends.")
        if start < end:
            labels.append(WordTime(found[3] or "", start, end))
        else:
            request.notes["Point labels, which are marks and not words"].append(place)
    whole = all(label.start.is_integer() and label.end.is_integer() for label in labels)
    if path.suffix.lower() == ".lab" and whole and any(x.end >= _HTK_UNITS / 100 for x in labels):
        labels = [
            WordTime(_HTK_SCORE.sub("", x.word), x.start / _HTK_UNITS, x.end / _HTK_UNITS)
            for x in labels
        ]
    return Transcript(tier_utterances(request, path, [Tier("labels", labels)]))


def _untimed(request: Request, path: Path) -> Transcript:
    """With a recording the file is one utterance; without, each line is. `MOT:` names a speaker."""
    lines = numbered_lines(path)
    turns = [_TURN.fullmatch(line) for _, line in lines]
    dialogue = len(lines) > 1 and all(turns)
    utterances: list[Utterance] = []
    speaker = ""
    for (place, line), turn in zip(lines, turns, strict=True):
        if _SOME_TIME.search(line) or line.startswith(("@Begin", "%")):
            raise InputError(
                f"{place}: is more than the words that were said. Give times as a start and an "
                "end in seconds, and a text, with tabs between; and name a CHAT file .cha."
            )
        named = turn and (dialogue or turn[1] or is_speaker(turn[2]))
        speaker, text = (turn[2], turn[3]) if turn and named else (speaker, line)
        utterances.append(Utterance(place, spoken_words(text), speaker))
    if request.without_media or not request.recordings:
        return Transcript(utterances, timed=False)
    if len({utterance.speaker for utterance in utterances}) > 1:
        raise InputError(
            f"{path}: has several speakers, and no times that say who speaks when. "
            "Add them, or use the text alone with --trial-list."
        )
    words = [word for utterance in utterances for word in utterance.words]
    return Transcript([Utterance(str(path), words, speaker)], timed=False)


def _folder_speakers(request: Request, files: list[Path]) -> dict[Path, str]:
    """As the Montreal Forced Aligner has it, unless a folder is named for a split or a word."""
    speakers = {}
    for path in files:
        folder, name = path.parent, as_word(path.parent.name)
        if folder in speakers or folder == request.folder:
            continue
        if name not in _NO_SPEAKER and not is_split(name):
            with suppress(InputError):  # it is reported when the file is read for its rows
                if name not in spoken_words(transcript_text(path)):
                    speakers[folder] = folder.name
    return speakers
