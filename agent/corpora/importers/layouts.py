"""The layouts by name, and the way from a source to checked rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches

from agent.corpora.importers import chat, elan, kaldi, labelled, named, published, splits, tabled
from agent.corpora.importers.request import Request, stem
from agent.corpora.importers.unread import note_unread, refuse_a_blind_guess
from agent.corpora.manifest import Row, as_word
from stores.support.errors import InputError
from stores.support.seeds import child

_TRANSCRIBED: dict[str, Callable[[Request], Iterator[Row]]] = {
    "chat": chat.chat,
    "elan": elan.elan,
    "textgrid": labelled.with_textgrids,
    "audacity": labelled.with_audacity_labels,
    "text": labelled.with_text,
}
LAYOUTS: dict[str, Callable[[Request], Iterator[Row]]] = {
    "folders": named.by_folder,
    "pattern": named.by_pattern,
    **_TRANSCRIBED,
    "kaldi": kaldi.kaldi,
    "common-voice": tabled.common_voice,
    "hugging-face": tabled.hugging_face,
    "speech-commands": published.speech_commands,
    "fsdd": published.fsdd,
    "an4": published.an4,
    "caregiver": published.caregiver,
}
_SUFFIXES = {"chat": ".cha", "elan": ".eaf", "textgrid": ".textgrid"}
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{5}|[\u0e00-\u0eff]{15}")  # CJK, Thai and Lao
_MANY_WORDS = 500
_SORTED_BY_WORD = {"folders", "pattern", "speech-commands", "fsdd"}


def layout_of(request: Request) -> str:
    """The layout that the source's files show."""
    source = request.source
    if "{word}" in (request.pattern or "").lower():
        return "pattern"
    if source.suffix.lower() == ".mat":
        return "caregiver"
    if kaldi.data_folders(request):
        return "kaldi"
    if (source / "etc" / "an4_train.transcription").exists():
        return "an4"
    if tabled.common_voice_tables(request):
        return "common-voice"
    if transcripts := _transcript_layout(request):
        for path in labelled.text_files(request) if transcripts == "text" else ():
            labelled.refuse_doubtful_times(path)
        return transcripts
    if tabled.metadata_tables(request):
        return "hugging-face"
    if request.pattern:
        return "pattern"
    recordings = request.recordings
    if recordings and all(published.SPEECH_COMMAND.fullmatch(path.stem) for path in recordings):
        return "speech-commands"
    if recordings and all(
        published.FSDD_NAME.fullmatch(path.stem) and path.parent.name == "recordings"
        for path in recordings
    ):
        return "fsdd"
    return "folders"


def _transcript_layout(request: Request) -> str | None:
    """The source file's own format, or the richest that is named after recordings, or any."""
    files = {layout: request.with_suffix(suffix) for layout, suffix in _SUFFIXES.items()}
    texts = labelled.text_files(request)
    if texts:
        files["audacity" if all(map(labelled.has_labels, texts)) else "text"] = texts
    names = {stem(path) for path in request.recordings}
    own = [layout for layout, paths in files.items() if request.source in paths]
    paired = [layout for layout, paths in files.items() if names & set(map(stem, paths))]
    return next(iter(own or paired or [layout for layout, paths in files.items() if paths]), None)


def import_rows(request: Request, layout: str | None, seed: int = 0) -> tuple[str, list[Row]]:
    """The layout, and the rows whose files can be opened. The others go to `request.faults`.

    A learner hears rows in order, so those that come sorted by word are shuffled.
    """
    if not request.source.exists():
        raise InputError(f"{request.source}: does not exist. Give the folder of your recordings.")
    guessed, layout = not layout, layout or layout_of(request)
    _check_options(request, layout)
    rows: list[Row] = []
    verified: set[object] = set()
    for row in LAYOUTS[layout](request):
        if layout in _TRANSCRIBED or request.wants(row.speaker):
            with request.noting_faults():
                if (source := (row.file, row.channel)) not in verified:
                    row.whole_seconds(verify=True)
                    verified.add(source)
                rows.append(row)
    word_folders = layout == "folders" or "{word}/" in (request.pattern or "").lower()
    rows = splits.own_splits(request, rows, word_folders)
    if guessed:
        refuse_a_blind_guess(request, layout, rows)
    _check_speakers(request)
    if not rows and not request.faults:
        raise InputError(_nothing(request))
    note_unread(request, rows)
    if layout in _SORTED_BY_WORD:
        rows = [rows[n] for n in child(seed, "import order").permutation(len(rows))]
    return layout, rows


def _check_options(request: Request, layout: str) -> None:
    if layout not in LAYOUTS:
        raise InputError(f"--layout {layout}: choose from {', '.join(LAYOUTS)}.")
    for option, given, uses in (
        ("--pattern", request.pattern, ("pattern", *_TRANSCRIBED)),
        ("--tier", request.tier, ("textgrid", "elan", "hugging-face")),
        ("--trial-list", request.without_media, _TRANSCRIBED),
    ):
        if given and layout not in uses:
            raise InputError(f"{option} has no use in the {layout} layout. Leave it out.")


def _check_speakers(request: Request) -> None:
    known = sorted(filter(None, request.speakers_met))
    for name in set(request.speakers) - {"all", *map(as_word, known)}:
        if request.speakers_met:
            listed = ", ".join(known[:20]) or "not named"
            raise InputError(f"--speakers: nobody is called '{name}'. The speakers are {listed}.")


def _nothing(request: Request) -> str:
    if request.speakers_met:
        return f"{request.source}: has no usable speech but the child's. Add --speakers all."
    return f"{request.source}: has no recordings (WAV, FLAC, MP3, M4A, MP4, ...) or transcripts."


def doubts(layout: str, rows: list[Row], kept: list[Row]) -> Iterator[str]:
    """What the user should know of the words as they were read, and of those `kept` as keywords."""
    if layout == "folders" and all(row.id.rpartition("/")[2].isalpha() for row in rows):
        yield (
            f"The folder is taken for the word, as in {rows[0].id}. "
            "If the file's name is the word, add --pattern '{speaker}/{word}' --force."
        )
    if (count := len({word for row in kept for word in row.keywords})) > _MANY_WORDS:
        yield (
            f"There are {count} keywords, and each costs memory and time. "
            "--keywords or --min-count keeps fewer."
        )
    if empty := [row.id for row in rows if not row.keywords]:
        yield f"Rows with no words, which will only be overheard: {len(empty)}, such as {empty[0]}."
    words = (word for row in rows for word in row.keywords)
    if phrase := next(filter(_UNSPACED.search, words), None):
        yield f"Only spaces part words, so '{phrase}' is one word. Put spaces in the transcripts."


def keep_keywords(rows: list[Row], words: Collection[str] = (), min_count: int = 1) -> list[Row]:
    """Only `words`, if any are given, stay keywords, and only those in `min_count` rows."""
    counts = Counter(word for row in rows for word in row.keywords)
    for word in words:
        if word not in counts:
            nearest = "".join(f" Did you mean '{w}'?" for w in get_close_matches(word, counts, 1))
            raise InputError(f"--keywords: no recording has the word '{word}'.{nearest}")
    kept = {word for word in words or counts if counts[word] >= min_count}
    return [replace(row, keywords=tuple(w for w in row.keywords if w in kept)) for row in rows]
