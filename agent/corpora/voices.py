"""Synthetic speech: a recipe of voices and sentences, rendered once into an ordinary corpus."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from agent.corpora.espeak import Span, espeak
from agent.corpora.manifest import Row, Word, WordTime, write_manifest
from agent.io.files import cache_dir, printable
from stores.support.constants import RATE
from stores.support.errors import InputError
from stores.support.seeds import child
from stores.support.settings import Settings

MAX_UTTERANCES = 100_000
_BLANK = re.compile(r"_+")
_MARGIN = 0.05  # seconds of silence at each end of a recording
_ENCODINGS: dict[str, dict[str, object]] = {
    "flac": {"format": "FLAC", "subtype": "PCM_16"},
    "opus": {"format": "OGG", "subtype": "OPUS", "compression_level": 0.95},  # about 18 kbit/s
}

Text = Annotated[str, Field(min_length=1, max_length=1000)]
Rate = Annotated[int, Field(ge=80, le=400)]
Pitch = Annotated[int, Field(ge=0, le=99)]


def check_carriers(carriers: tuple[str, ...]) -> None:
    for carrier in carriers:
        if not _BLANK.search(carrier):
            raise ValueError(f"the carrier '{carrier}' needs a _ where the keyword goes")


def filled(carrier: str, word: str) -> str:
    text = word.join(_BLANK.split(carrier))
    return text[0].upper() + text[1:]


class Sentence(Settings):
    text: Text = Field(description="What is said.")
    keywords: tuple[Word, ...] = Field((), description="What it names.")


class Speech(Settings):
    """Either `keywords` and `carriers`, of which every pair is spoken, or `sentences`.

    With neither, it is only the voices in which trial lists are said.
    """

    language: str = Field(min_length=1, description="An eSpeak NG language: fi, nl, en-gb...")
    voices: dict[Text, str] = Field(
        {"mother": "f3"},
        min_length=1,
        description="Each speaker's eSpeak NG variant. The first speaker is the caregiver.",
    )
    keywords: tuple[Word, ...] = Field((), max_length=1000, description="The words to teach.")
    carriers: tuple[Text, ...] = Field(
        (), max_length=1000, description="Sentences with _ where the keyword goes."
    )
    favours: dict[str, tuple[Word, ...]] = Field(
        {}, description="For some carriers, the keywords that they are more often heard with."
    )
    favour: int = Field(4, ge=1, le=100, description="How many times more often.")
    sentences: tuple[Sentence, ...] = Field((), description="Whole sentences, with keywords.")
    held_out: float = Field(
        0.2, ge=0, lt=1, description="The share of pairs or sentences that only split `test` has."
    )
    takes: int = Field(3, ge=1, le=1000, description="How often each training sentence is said.")
    test_takes: int = Field(
        1, ge=1, le=1000, description="The same for a test sentence. Other voices say it once."
    )
    rate: tuple[Rate, Rate] = Field((135, 175), description="The range of words a minute.")
    pitch: tuple[Pitch, Pitch] = Field((40, 70), description="The range of pitch; 50 is normal.")
    format: Literal["flac", "opus"] = Field("flac", description="Opus is smaller, FLAC quicker.")
    seed: int = Field(0, ge=0, description="Decides what is held out, and each rate and pitch.")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if bool(self.keywords) != bool(self.carriers) or (self.keywords and self.sentences):
            raise ValueError("give either keywords and carriers, or sentences")
        check_carriers(self.carriers)
        for items in (self.keywords, self.carriers, [s.text for s in self.sentences]):
            if len(set(items)) < len(items):
                twice = next(item for item in items if items.count(item) > 1)
                raise ValueError(f"'{twice}' is listed twice; remove one")
        for carrier, words in self.favours.items():
            if carrier not in self.carriers or not set(words) <= set(self.keywords):
                raise ValueError(f"favours: '{carrier}' and its words must be listed above")
        if self.rate[0] > self.rate[1] or self.pitch[0] > self.pitch[1]:
            raise ValueError("write rate and pitch as [lowest, highest]")
        return self

    @property
    def has_corpus(self) -> bool:
        return bool(self.keywords or self.sentences)

    def voices_only(self) -> "Speech":
        nothing: dict[str, object] = {
            "keywords": (),
            "carriers": (),
            "favours": {},
            "sentences": (),
        }
        return self.model_copy(update=nothing)

    def manner(self, rng: np.random.Generator) -> tuple[int, int]:
        """A rate and a pitch, each drawn from its range."""
        rate, pitch = (int(rng.integers(low, high + 1)) for low, high in (self.rate, self.pitch))
        return rate, pitch

    @property
    def caregiver(self) -> str:
        return next(iter(self.voices))


@dataclass(frozen=True)
class Take:
    """One utterance to be rendered."""

    sentence: Sentence
    speaker: str
    split: str
    rate: int
    pitch: int


def _held(share: float, count: int) -> int:
    """How many of `count` to hold out: some if any were asked for, and never all."""
    return min(max(round(share * count), share > 0), count - 1)


def _script(speech: Speech) -> Iterator[tuple[Sentence, bool, int]]:
    """Each sentence, whether it is held out, and its weight in training.

    Keywords take their held-out carriers in turn from one shuffled ring, so all keywords lose
    the same number and all carriers nearly so. A favoured pair is always trained on.
    """
    rng = child(speech.seed, "held out")
    count = len(speech.carriers or speech.sentences)
    ring, held = rng.permutation(count), _held(speech.held_out, count)
    for sentence, place in zip(speech.sentences, ring, strict=False):
        yield sentence, place < held, 1
    for turn, word in enumerate(speech.keywords):
        for carrier, place in zip(speech.carriers, ring, strict=True):
            sentence = Sentence(text=filled(carrier, word), keywords=(word,))
            if word in speech.favours.get(carrier, ()):
                yield sentence, False, speech.favour
            else:
                yield sentence, (place - turn * held) % count < held, 1


def plan(speech: Speech) -> list[Take]:
    """Every utterance: the training ones in random order, and then the tests by speaker."""
    if not speech.has_corpus:
        raise InputError(
            "There is nothing to say. Give either keywords and carriers, or sentences."
        )
    rng = child(speech.seed, "takes")
    rates, pitches = (range(low, high + 1) for low, high in (speech.rate, speech.pitch))
    manners = len(rates) * len(pitches)
    train: list[Take] = []
    test: list[Take] = []
    for sentence, held, weight in _script(speech):
        counts = {speech.caregiver: speech.takes * weight}
        if held:
            counts = dict.fromkeys(speech.voices, 1) | {speech.caregiver: speech.test_takes}
        for speaker, count in counts.items():
            for manner in rng.choice(manners, count, replace=count > manners):
                rate, pitch = rates[manner % len(rates)], pitches[manner // len(rates)]
                take = Take(sentence, speaker, "test" if held else "train", rate, pitch)
                (test if held else train).append(take)
        if len(train) + len(test) > MAX_UTTERANCES:
            raise InputError(
                f"The speech comes to over {MAX_UTTERANCES:,} utterances. Ask for fewer takes."
            )
    speakers = list(speech.voices)
    test.sort(key=lambda take: speakers.index(take.speaker))
    return [train[i] for i in rng.permutation(len(train))] + test


def render(
    speech: Speech,
    folder: Path | None = None,
    progress: Callable[[list[Take]], Iterable[Take]] = iter,
) -> Path:
    """The path of the corpus's manifest: in `folder`, or else in the cache.

    eSpeak NG never gives quite the same samples twice, so a cached corpus is never made again,
    and one in `folder` is never replaced.
    """
    from filelock import FileLock

    if folder is not None:
        for name in ("manifest.csv", "audio"):
            if (folder / name).exists():
                raise InputError(f"{folder / name}: exists already. Choose another folder.")
        return _write(speech, folder, progress)
    key = sha256(speech.model_dump_json().encode()).hexdigest()[:16]
    folder = cache_dir() / "speech" / key
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=folder.parent) as spare:
            if not folder.exists():
                _write(speech, Path(spare) / key, progress).parent.rename(folder)
    return folder / "manifest.csv"


def _write(speech: Speech, folder: Path, progress: Callable[[list[Take]], Iterable[Take]]) -> Path:
    takes = plan(speech)
    for variant in speech.voices.values():
        espeak().choose(speech.language, variant)
    _check_words(speech, takes)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".speaking") as spare:
            audio = Path(spare) / "audio"
            audio.mkdir()
            rows = [
                record(speech, take, audio / f"{number:04}.{speech.format}")
                for number, take in enumerate(progress(takes), 1)
            ]
            write_manifest(Path(spare) / "manifest.csv", rows)
            for name in ("audio", "manifest.csv"):
                (Path(spare) / name).rename(folder / name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}).") from error
    return folder / "manifest.csv"


def _check_words(speech: Speech, takes: list[Take]) -> None:
    """Before any rendering: refuse what cannot be said, and note keywords that sound the same."""
    for text in dict.fromkeys(take.sentence.text for take in takes):
        espeak().check(text)
    sounds: dict[str, str] = {}
    for word in speech.keywords:
        if not (phones := espeak().phones(word)):
            raise InputError(f"eSpeak NG says nothing for '{word}'. Spell it as it sounds.")
        if sounds.setdefault(phones, word) != word:
            logging.getLogger("acorns").warning(
                printable(f"eSpeak NG says '{sounds[phones]}' and '{word}' alike: [{phones}].")
            )


def record(speech: Speech, take: Take, path: Path) -> Row:
    """Speak one take into the file `path`."""
    import soundfile
    import soxr

    espeak().choose(speech.language, speech.voices[take.speaker])
    spoken = espeak().say(take.sentence.text, take.rate, take.pitch)
    samples = np.pad(soxr.resample(spoken.samples, spoken.rate, RATE), round(_MARGIN * RATE))
    soundfile.write(path, samples.clip(-1, 1), RATE, **_ENCODINGS[speech.format])
    phones = " ".join(f"{name}:{start}:{end}" for name, start, end in _later(spoken.phones))
    return Row(
        id=f"u{path.stem}",
        path=path,
        speaker=take.speaker,
        split=take.split,
        keywords=take.sentence.keywords,
        words=tuple(WordTime(*span) for span in _later(spoken.words)),
        extra={"text": take.sentence.text, "phones": phones},
    )


def _later(spans: tuple[Span, ...]) -> list[Span]:
    return [(name, round(a + _MARGIN, 3), round(b + _MARGIN, 3)) for name, a, b in spans]
