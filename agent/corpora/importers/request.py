"""What to import, the files that it holds, and what the user must be told about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from agent.corpora.audio import SUFFIXES
from agent.corpora.manifest import as_word
from agent.io.files import read_text
from stores.support.errors import InputError

MAX_MEGABYTES = 64  # of one file of labels or transcripts
COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # left by copying from a terminal
_PREFERENCE = {suffix: place for place, suffix in enumerate((*SUFFIXES, ".npy"))}
_PAPERS = ("readme", "license", "licence", "copying", "citation", "changelog", "authors")


@dataclass
class Request:
    """A source and how to read it.

    What could not be read is gathered in `faults`. What was passed over is gathered in `notes`,
    as the items of each kind.
    """

    source: Path
    pattern: str | None = None
    tier: str | None = None
    pause: float = 0.5
    speakers: Collection[str] = ()
    without_media: bool = False
    out: Path | None = None
    faults: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    read: set[Path] = field(default_factory=set)
    speakers_met: Counter[str] = field(default_factory=Counter)

    @cached_property
    def folder(self) -> Path:
        return self.source if self.source.is_dir() else self.source.parent

    @cached_property
    def all_files(self) -> list[Path]:
        """Those under the source, or those that share the name of a source file."""
        if self.source.is_dir():
            return sorted(_walk(self.source, set()), key=Path.as_posix)
        return sorted(path for path in self.folder.iterdir() if stem(path) == stem(self.source))

    @cached_property
    def files(self) -> list[Path]:
        """Those that are not incidental, nor in folders whose names begin with `_`."""
        return [
            path
            for path in self.all_files
            if not is_incidental(path)
            and not any(part.startswith("_") for part in self.name(path).split("/")[:-1])
        ]

    @cached_property
    def recordings(self) -> list[Path]:
        """Files whose names differ only in the suffix are one recording, in its best format."""
        usable = sorted(filter(is_recording, self.files), key=preference, reverse=True)
        return sorted({path.with_suffix(""): path for path in usable}.values(), key=Path.as_posix)

    def with_suffix(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]

    def name(self, path: Path) -> str:
        """A file's path inside the source, without its suffix."""
        return path.relative_to(self.folder).with_suffix("").as_posix()

    def lines(self, path: Path) -> list[tuple[str, str]]:
        """The `numbered_lines` of a file, which then counts as read."""
        self.read.add(path)
        return numbered_lines(path)

    def wants(self, speaker: str, is_child: bool = False) -> bool:
        """Whether to keep an utterance. By default, all but the child's own are kept."""
        self.speakers_met[speaker] += 1
        if self.speakers:
            return "all" in self.speakers or as_word(speaker) in self.speakers
        if is_child:
            self.notes["The child's own utterances (--speakers all keeps them)"].append(speaker)
        return not is_child

    @contextmanager
    def noting_faults(self, place: str = "") -> Iterator[None]:
        """Go on past a bad item, so that all of them can be counted."""
        try:
            yield
        except InputError as error:
            self.faults.append(f"{place}: {error}" if place else str(error))


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in _PREFERENCE


def is_incidental(path: Path) -> bool:
    """A hidden file, or a README or its like."""
    return path.name.startswith(".") or (stem(path).startswith(_PAPERS) and not is_recording(path))


def preference(recording: Path) -> int:
    """Lowest for the format that is best to hear."""
    return _PREFERENCE[recording.suffix.lower()]


def stem(path: Path) -> str:
    """What `Day1.wav`, `day1.TextGrid` and `day1.wav.txt` have in common."""
    rest = Path(path.stem)
    return as_word(rest.stem if is_recording(rest) else path.stem)


def transcript_text(path: Path) -> str:
    return COLOUR.sub("", read_text(path, MAX_MEGABYTES))


def numbered_lines(path: Path) -> list[tuple[str, str]]:
    """Each line that is not blank, after its `file:line`."""
    lines = enumerate(transcript_text(path).split("\n"), 1)
    return [(f"{path}:{number}", line.strip()) for number, line in lines if line.strip()]


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Files, but not those of hidden folders, nor the resource forks that macOS leaves."""
    seen = seen | {folder.resolve()}
    for path in folder.iterdir():
        if path.name.startswith("._") or path.name == "__MACOSX":
            continue
        if not path.is_dir():
            yield path
        elif not path.name.startswith(".") and path.resolve() not in seen:
            yield from _walk(path, seen)
