"""Any text or phonemes as an utterance: spoken once and cached, or given as tokens."""

import json
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from agent.corpora.espeak import espeak
from agent.corpora.manifest import Row, WordTime, as_word
from agent.corpora.voices import Sentence, Speech, Take, record
from agent.io.files import cache_dir, write_text
from stores.support.errors import InputError
from stores.support.seeds import child

_FULL_STOP = re.compile(r"(?<=[.।۔])\s+|(?<=。)")
_ANY_STOP = re.compile(r"(?<=[.।۔?!؟])\s+|(?<=[。？！])")
_WORD = re.compile(r"\[\[(.*?)\]\]|(\w[^\s.,;:!?…\"“”«»()。、，！？।۔؟،]*)")


@dataclass(frozen=True, eq=False)
class Tokens(Row):
    """An utterance that is only its `words`. Each reaches the learner as a code of its own."""

    @property
    def kind(self) -> Literal["codes"]:
        return "codes"

    def whole_seconds(self, verify: bool = False) -> float:
        return self.words[-1].end


def sentences_of(text: str, any_stop: bool = False) -> list[str]:
    """The parts that full stops divide, or with `any_stop` ? and ! too. Each has a word in it."""
    parts = (_ANY_STOP if any_stop else _FULL_STOP).split(text)
    return [part.strip() for part in parts if _WORD.search(part)]


def words_of(text: str) -> list[str]:
    """The words of a text, in their one spelling. Phonemes keep their case and their brackets."""
    words = []
    for phonemes, word in _WORD.findall(text):
        words += [f"[[{one}]]" for one in phonemes.split()]
        words += [as_word(word.rstrip("'’"))] if word else []
    return words


def words_in(row: Row) -> list[str]:
    """What a row says, from its word times or else its `text`. A run of words is taken apart."""
    text = row.extra.get("text", "")
    if not row.words or any("_" in time.word for time in row.words):
        return words_of(text) or [time.word for time in row.words]
    return [time.word for time in row.words]


def as_tokens(row: Row, word_seconds: float) -> Tokens:
    """The row's words or, if they are not known, its keywords."""
    words = words_of(row.extra.get("text", "")) or words_in(row) or row.keywords
    if not words:
        raise InputError(f"{row.where}: has no words to give as tokens. Say what its words are.")
    times = (WordTime(w, n * word_seconds, (n + 1) * word_seconds) for n, w in enumerate(words))
    return Tokens(
        row.id, row.speaker, row.split, row.keywords, tuple(times), extra=row.extra, where=row.where
    )


def speak(text: str, speech: Speech, speaker: str, split: str = "train", take: int = 0) -> Row:
    """One take of a text, in one of the voices of `speech`.

    The rate and pitch follow from the split and the take's number, and not from the text. So two
    texts can be compared in the same manner of speaking, and a test is never a taught recording.
    """
    rate, pitch = speech.manner(child(speech.seed, f"manner in {split}", take))
    name = json.dumps([text, speech.language, speech.voices[speaker], split, take, rate, pitch])
    path = cache_dir() / "texts" / f"{sha256(name.encode()).hexdigest()[:24]}.flac"
    times = path.with_suffix(".json")  # written last, so it shows that the sound is whole
    if not (times.exists() and path.exists()):
        sentence = Sentence.model_construct(text=text, keywords=())
        _render(speech, Take(sentence, speaker, split, rate, pitch), path, times)
    return replace(_rendered(path, times), id=text, speaker=speaker, split=split)


def _render(speech: Speech, take: Take, path: Path, times: Path) -> None:
    """eSpeak NG never gives quite the same samples twice, so only one process may render."""
    from filelock import FileLock

    path.parent.mkdir(exist_ok=True)
    with FileLock(path.parent / ".lock"):
        if times.exists() and path.exists():
            return
        espeak().choose(speech.language, speech.voices[take.speaker])
        row = record(speech.model_copy(update={"format": "flac"}), take, path)
        if not row.words:
            raise InputError(f"eSpeak NG says nothing for '{take.sentence.text}'. Respell it.")
        words = [[time.word, time.start, time.end] for time in row.words]
        write_text(times, json.dumps({"words": words, "extra": row.extra}))


@lru_cache(maxsize=4096)
def _rendered(path: Path, times: Path) -> Row:
    notes = json.loads(times.read_text("utf-8"))
    words = tuple(WordTime(word, start, end) for word, start, end in notes["words"])
    return Row(path.stem, path=path, words=words, extra=notes["extra"])
