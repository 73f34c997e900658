"""CHAT transcripts, as in CHILDES and HomeBank: an utterance is cut at its media bullets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent.corpora.importers.request import Request, stem, transcript_text
from agent.corpora.importers.transcribed import Transcript, Utterance, transcribed
from agent.corpora.importers.words import chat_words, parse_chat, spoken_words
from agent.corpora.manifest import Row, WordTime
from stores.support.errors import InputError

_BULLET = re.compile(r'\x15(?:%\w+:"[^"]*"_)?(\d+)_(\d+)-?\x15')  # milliseconds
_CHILD_ID = re.compile(r"^@ID:(?:[^|\n]*\|){2}([^|\n]+)\|.*\|Target_Child\|", re.M | re.I)
_MEDIA = re.compile(r'(?:^@Media:\s*"?|\x15%(?:snd|mov):")([^",\n]+)', re.MULTILINE)
_TIMED_WORD = re.compile(rf"(\S+)\s*{_BULLET.pattern}")


def chat(request: Request) -> Iterator[Row]:
    return transcribed(request, request.with_suffix(".cha"), lambda path: _read(request, path))


def _read(request: Request, path: Path) -> Transcript:
    text = re.sub(r"[•·](\d+_\d+)[•·]", "\x15\\1\x15", transcript_text(path))
    places = _places(path, text)
    media = sorted({stem(Path(f"{name}.cha")) for name in _MEDIA.findall(text)})
    if len(media) > 1 and not request.without_media:
        raise InputError(
            f"{path}: is linked to several recordings, such as {media[0]} and {media[1]}. "
            "Make a transcript for each, or use the text alone with --trial-list."
        )
    parsed = parse_chat(text)
    said = [utterance for utterance in parsed.utterances() if utterance.participant]
    if len(said) != len(places):
        raise InputError(f"{path}: is not CHAT that can be read. Run CLAN's CHECK on it.")
    if re.search("^@Begin", text, re.MULTILINE) and "@End" not in text:
        request.notes["What may have been cut off, in files with no @End"].append(str(path))
    headers = parsed.headers()[0]
    children = {p.code for p in headers.participants if p.role.lower() == "target_child"}
    children.update(_CHILD_ID.findall(text))
    utterances = []
    for place, utterance in zip(places, said, strict=True):
        with request.noting_faults():
            utterances.append(_utterance(place, utterance, children))
    return Transcript(utterances, {headers.media["filename"]: 0} if headers.media else {})


def _places(path: Path, text: str) -> list[str]:
    """Where each utterance begins. pylangacq would join a mistyped line to the one above."""
    places = []
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"\s*\*[^\s:]+\s*:", line):
            places.append(f"{path}:{number}")
        elif re.match(r"\s*\*|\w+:\t", line) or (places and re.match(r"[^\s@%]", line)):
            raise InputError(
                f"{path}:{number}: is not a line of CHAT. Begin it with a speaker such as *MOT: "
                "or, if it goes on from the line above, with a tab."
            )
    return places


def _utterance(place: str, utterance: Any, children: set[str]) -> Utterance:
    line, speaker = utterance.tiers[utterance.participant], utterance.participant.strip()
    bullets = [(int(start) / 1000, int(end) / 1000) for start, end in _BULLET.findall(line)]
    if line.count("\x15") != 2 * (len(bullets) + len(re.findall("\x15%(?:pic|txt)", line))):
        raise InputError(f"{place}: has a bullet that is not START_END in milliseconds.")
    span = (bullets[0][0], bullets[-1][1]) if bullets else None
    times = [
        WordTime(word, int(start) / 1000, int(end) / 1000)
        for text, start, end in _TIMED_WORD.findall(utterance.tiers.get("%wor", ""))
        for word in spoken_words(text, chat=True)
    ]
    return Utterance(
        place=place,
        words=chat_words(utterance),
        speaker=speaker,
        is_child=speaker in children,
        span=span,
        times=[time for time in times if span and span[0] <= time.start <= time.end <= span[1]],
    )
