"""What a layout left unread. The user is told of all of it, and a guess that ignores some fails."""

import re
from collections.abc import Sequence
from pathlib import Path

from agent.corpora.importers.request import Request, is_incidental, is_recording, stem
from agent.corpora.manifest import Row, files_of
from agent.corpora.splits import is_held_out
from stores.support.errors import InputError

_TRANSCRIPTS = re.compile(
    r"|\.(cha|eaf|textgrid|lab|txt|text|csv|tsv|tab|jsonl?|xlsx?|ods|parquet|arrow|srt|vtt|ass|trs"
    r"|stm|ctm|mlf|rttm|its|xml|exb|opf|phn|wrd|words|par|trn|trans|transcription|docx?|odt|rtf"
    r"|scp|list|lst|data|gz)"
)
_NO_WORDS = re.compile(r"\.(jpe?g|png|gif|svg|pfsx|reapeaks|pkf?|sfk|asd|xmp|db|ini|bak|md5)")
# What Kaldi derives from the files that we read, and Common Voice's durations.
_DERIVED = re.compile(r"(spk|utt|reco)2\w+|(feats|cmvn)\.scp|frame_shift|clip_durations\.tsv")
_OUR_HEADER = re.compile(rb"id,path,(speaker,)?split,[\w,]*keywords|say,in_view,expected,label,")


def note_unread(request: Request, rows: Sequence[Row]) -> None:
    heard = {path.resolve() for path in files_of(rows)}
    names = {path.with_suffix("") for path in heard}
    for path in filter(is_recording, request.all_files):
        if (real := path.resolve()) not in heard:
            twin = real.with_suffix("") in names
            kind = "Other formats of a recording" if twin else "Recordings that no row uses"
            request.notes[kind].append(str(path))
    for path in _unread(request):
        request.notes["Files that were not read"].append(str(path))


def refuse_a_blind_guess(request: Request, layout: str, rows: Sequence[Row]) -> None:
    """Folders are words only if nothing else could hold them, and no test list may be ignored."""
    recordings = {path.parent / stem(path) for path in request.recordings}
    ignored = [
        path
        for path in _unread(request)
        if _TRANSCRIPTS.fullmatch(path.suffix.lower()) or path.parent / stem(path) in recordings
    ]
    if layout != "folders":
        unsplit = not any(is_held_out(row.split) for row in rows)
        ignored = [
            path
            for path in ignored
            if (is_held_out(path.stem) and (unsplit or path.parent == request.folder))
            or (unsplit and "split" in path.stem.lower())
        ]
    if ignored:
        more = f" and {len(ignored) - 3} more" if ignored[3:] else ""
        raise InputError(
            f"{request.source}: has transcripts or tables that the {layout} layout would leave "
            f"unread: {', '.join(map(str, ignored[:3]))}{more}. If they hold the words or the "
            "splits, make a manifest from them, with the columns path, keywords and split. "
            f"If they do not, add --layout {layout}."
        )


def _unread(request: Request) -> list[Path]:
    return [
        path
        for path in request.all_files
        if path not in request.read
        and not is_incidental(path)
        and not is_recording(path)
        and not _NO_WORDS.fullmatch(path.suffix.lower())
        and not _DERIVED.fullmatch(path.name)
        and not (request.out and path.resolve() == request.out.resolve())
        and not _is_ours(path)
    ]


def _is_ours(path: Path) -> bool:
    """Whether an earlier import wrote it."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt") or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OUR_HEADER.match(file.readline(200)))
