"""`acorns recognise`: what a saved learner hears in recordings, or on standard input."""

import json
import sys
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from agent.commands.options import Plugin, Split
from agent.io.files import printable
from stores.support.constants import RATE
from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.learner import Learner


def recognise(
    learner_file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved learner.")],
    inputs: Annotated[
        list[Path],
        typer.Argument(help="Audio files or manifests, or - for raw 16-bit mono PCM on stdin."),
    ],
    split: Split = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line for each one.")] = False,
    textgrids: Annotated[
        Path | None, typer.Option(help="A folder in which to write a TextGrid for each recording.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace existing TextGrids.")] = False,
    rate: Annotated[
        int, typer.Option(min=4000, max=384_000, help="The sample rate of standard input.")
    ] = RATE,
    plugin: Plugin = None,
) -> None:
    """Print the words heard in each utterance and, if keywords are given, how many were wrong."""
    from agent import saving
    from agent.corpora.manifest import read_inputs
    from agent.lab.evaluation.metrics import Tally
    from agent.lab.evaluation.transcripts import Transcripts
    from agent.plugins import load_plugin

    load_plugin(plugin)
    learner = saving.load(learner_file)
    if Path("-") in inputs:
        if inputs[1:] or textgrids:
            raise InputError("-: standard input must be the only input, without --textgrids.")
        return _listen(learner, rate, as_json)
    sources = [read_inputs([path], split) for path in inputs]
    rows = [row for source in sources for row in source]
    labelled = {row for source in sources if any(r.keywords for r in source) for row in source}
    transcripts = Transcripts(rows, textgrids, force) if textgrids else None
    tally = Tally()
    for row, result in zip(rows, learner.recognise(rows), strict=True):
        heard = " ".join(word.word for word in result.words) or "-"
        print(json.dumps(result.as_json()) if as_json else printable(f"{result.id}\t{heard}"))
        if row in labelled:
            tally.add(row, result)
        if transcripts:
            transcripts.add(row, result)
    if tally.keywords:
        typer.echo(
            f"Claim error: {tally.claim_error:.2%} in the words printed "
            f"({tally.missed} missed and {tally.false} false, for {tally.keywords} keywords)\n"
            f"Keyword error: {tally.keyword_error:.2%} ({tally.outranked} of {tally.keywords}) "
            "in the ranking of scores, which is told how many keywords each row has",
            err=True,
        )


def _listen(learner: "Learner", rate: int, as_json: bool) -> None:
    """Print each utterance as it ends. Times count from the start of the stream."""
    from agent.corpora.audio import stream_pcm

    if sys.stdin.isatty():
        raise InputError("-: pipe sound in, as in: arecord -t raw -f S16_LE -r 16000 | acorns ...")
    for result in learner.listen(stream_pcm(cast(BufferedIOBase, sys.stdin.buffer), rate)):
        words = [printable(f"{w.start:.2f}\t{w.end:.2f}\t{w.word}") for w in result.words]
        for line in [json.dumps(result.as_json())] if as_json else words:
            print(line, flush=True)
