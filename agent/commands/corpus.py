"""`acorns corpus`: make a manifest from recordings, and check one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.commands.speak import speak
from agent.io.files import printable
from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.corpora.importers.request import Request
    from agent.corpora.manifest import Row

app = typer.Typer(help="Make, import and check corpora.", no_args_is_help=True)
app.command()(speak)

_TEST_SHARE = 0.2
_TABLE_ROWS = 20
_NAMED = 5


@app.command("import")
def import_corpus(
    source: Annotated[Path, typer.Argument(help="A folder of recordings, or one transcript.")],
    out: Annotated[
        Path | None, typer.Option(help="By default manifest.csv or trial-list.csv in SOURCE.")
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            help="folders, pattern, chat, elan, textgrid, audacity, text, kaldi, common-voice, "
            "hugging-face, speech-commands, fsdd, an4 or caregiver. "
            "By default, the one that the files show."
        ),
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="What names say, such as '{word}_{speaker}_*'.")
    ] = None,
    tier: Annotated[
        str | None,
        typer.Option(help="The tier or column with the words; or each speaker's: 'ann,bo'."),
    ] = None,
    speakers: Annotated[
        str, typer.Option(help="Keep these: 'MOT,FAT', or 'all'. By default all but the child.")
    ] = "",
    pause: Annotated[
        float, typer.Option(min=0, help="Seconds between labels that end an utterance.")
    ] = 0.5,
    keywords: Annotated[
        str, typer.Option(help="Keep only these words as keywords: 'ball,dog'.")
    ] = "",
    min_count: Annotated[
        int, typer.Option(min=1, help="Keep only the words of at least this many rows.")
    ] = 1,
    test_share: Annotated[
        float | None,
        typer.Option(min=0, max=0.9, help="The share to hold out: 0.2 if the source has no split."),
    ] = None,
    by_speaker: Annotated[
        bool, typer.Option("--by-speaker", help="Hold out whole speakers, drawn at random.")
    ] = False,
    test_speakers: Annotated[str, typer.Option(help="Hold out these speakers: 'ann,bo'.")] = "",
    teach: Annotated[
        str, typer.Option(help="Add these splits of the source to train: 'dev'.")
    ] = "",
    trial_list: Annotated[
        bool, typer.Option("--trial-list", help="Use the transcripts' text alone, as a trial list.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="For the order and the split.")] = 0,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Leave out what cannot be read, and go on.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing manifest.")] = False,
) -> None:
    """Write a manifest for recordings, or a trial list for transcripts that have none."""
    from agent.corpora.importers import layouts, splits
    from agent.corpora.importers.request import Request
    from agent.corpora.importers.trial_list import write_trial_list
    from agent.corpora.manifest import as_keywords, write_manifest

    request = Request(source, pattern, tier, pause, _listed(speakers), trial_list)
    if out or (source.exists() and request.recordings and not trial_list):  # before the long part
        request.out = _destination(out or request.folder / "manifest.csv", force)
    layout, rows = layouts.import_rows(request, layout, seed)
    _report_faults(request, layout, bool(rows), skip_bad)
    audible = any(row.path or row.kind != "audio" for row in rows)
    name = "manifest.csv" if audible else "trial-list.csv"
    out = _destination(out or request.folder / name, force)
    if out.resolve() in {path.resolve() for path in request.read}:
        raise InputError(f"{out}: is one of the source's own files. Choose another --out.")
    read, rows = rows, layouts.keep_keywords(rows, as_keywords(keywords), min_count)
    for doubt in layouts.doubts(layout, read, rows):
        typer.echo(printable(doubt), err=True)
    if not audible:
        write_trial_list(out, rows)
        _report_notes(request)
        return typer.echo(
            printable(
                f"Read the {layout} layout with no recordings, and wrote {len(rows)} trials to "
                f"{out}\nA scenario runs them with: phases: [{{exactly: {out.name}}}]"
            )
        )

    own = any(row.split for row in rows)
    share = _TEST_SHARE if test_share is None else test_share
    if test_speakers or by_speaker:
        held = _listed(test_speakers) or splits.draw_speakers(rows, share, seed)
        rows = splits.without_overlap(request, splits.split_speakers(rows, held))
    elif test_share is not None or not own:
        rows = splits.without_overlap(request, splits.split_rows(rows, share, seed))
    if teach:
        rows = splits.teach_splits(rows, _listed(teach))
    write_manifest(out, rows)
    _summarise(rows)
    if own and (test_speakers or by_speaker or test_share is not None):
        typer.echo("The source's own splits are replaced, as asked.")
    _report_notes(request)
    typer.echo(printable(f"Read the {layout} layout, and wrote {out}"))


def _destination(out: Path, force: bool) -> Path:
    from agent.corpora.manifest import MANIFEST_SUFFIXES

    if out.suffix.lower() not in MANIFEST_SUFFIXES:
        raise InputError(f"--out {out}: name a CSV file, such as {out / 'manifest.csv'}.")
    if out.exists() and not force:
        raise InputError(f"{out}: exists. Choose another --out, or replace it with --force.")
    return out


def _listed(names: str) -> list[str]:
    from agent.corpora.manifest import as_word

    return [as_word(name) for name in names.split(",") if name.strip()]


def _report_faults(request: "Request", layout: str, any_good: bool, skip_bad: bool) -> None:
    from agent.corpora.manifest import list_faults

    if request.faults:
        listed = list_faults(f"{request.source}, read as the {layout} layout", request.faults)
        if not (skip_bad and any_good):
            raise InputError(listed + "\nTo import the rest, add --skip-bad." * any_good)
        typer.echo(printable(f"Left out: {listed}"), err=True)


def _report_notes(request: "Request") -> None:
    """Each kind of thing that was passed over, with its count and the first few."""
    if request.notes:
        typer.echo("Passed over:")
    for kind, items in request.notes.items():
        names = list(dict.fromkeys(items))
        some = ", ".join(names[:_NAMED] + ["..."] * (len(names) > _NAMED))
        typer.echo(printable(f"  {kind}: {len(items)} ({some})"))


@app.command()
def check(
    manifest: Annotated[Path, typer.Argument(help="A CSV file with a row for each utterance.")],
    everything: Annotated[
        bool, typer.Option("--all", help="List every word, speaker and bad row.")
    ] = False,
) -> None:
    """Summarise a manifest. Fails on bad rows, and on held-out audio that is also taught."""
    from agent.corpora.check import check_manifest

    found = check_manifest(manifest)
    most = None if everything else _TABLE_ROWS
    _summarise(found.rows, most)
    for note in found.notes:
        typer.echo(printable(note))
    lines = []
    for title, items in (("Bad rows", found.faults), ("Held-out rows in train too", found.leaks)):
        if items:
            lines += [f"{title}: {len(items)}", *(f"  {item}" for item in items[:most])]
            lines += ["  ... --all lists the rest."] if most and items[most:] else []
    if lines:
        raise InputError("\n".join([f"{manifest}: mend or remove these rows.", *lines]))
    typer.echo("No bad rows, and nothing that is held out is also taught.")


def _summarise(rows: Sequence["Row"], most: int | None = _TABLE_ROWS) -> None:
    """Tables of the splits, and of the commonest words and speakers in each."""
    from statistics import median

    from agent.corpora.splits import is_test, taught_rows
    from agent.lab.drawing.terminal import show_table

    taught = {row.split for row in taught_rows(rows)}
    splits = sorted({row.split for row in rows}, key=lambda name: (name not in taught, name))
    lines = []
    for split in splits:
        part = [row for row in rows if row.split == split]
        seconds = [row.seconds for row in part]
        lines.append(
            [
                split or "-",
                "taught" if split in taught else "probes" if is_test(split) else "unused",
                len(part),
                len({word for row in part for word in row.keywords}),
                len({row.speaker for row in part} - {""}),
                f"{sum(seconds) / 60:.1f}",
                *(f"{of(seconds):.2f} s" for of in (min, median, max)),
            ]
        )
    headings = ["split", "use", "rows", "words", "speakers", "minutes", "least", "median", "most"]
    show_table(headings, lines, numbers=True)
    for title, pairs in (
        ("word", [(word, row.split) for row in rows for word in row.keywords]),
        ("speaker", [(row.speaker, row.split) for row in rows if row.speaker]),
    ):
        counts, totals = Counter(pairs), Counter(sorted(name for name, _ in pairs))
        lines = [[name, *(counts[name, s] for s in splits)] for name, _ in totals.most_common(most)]
        if len(totals) > len(lines):
            lines.append([f"({len(totals) - len(lines)} more)"])
        show_table([title, *(split or "rows" for split in splits)], lines, numbers=True)
