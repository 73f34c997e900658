"""`acorns trace`: a finished run, repeated from its seed to be looked into."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from agent.commands.options import Force, Plugin, StoreNames
from agent.io.files import printable
from stores.support.errors import InputError


def trace(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    trial: Annotated[int | None, typer.Option(help="Start stepping at this trial.")] = None,
    record: Annotated[
        str | None,
        typer.Option(metavar="TRIALS", help="Instead of stepping, record 1-5,212, or `all`."),
    ] = None,
    stores: StoreNames = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for what is recorded. By default DIR/trace.")
    ] = None,
    plugin: Plugin = None,
    force: Force = False,
) -> None:
    """Step through a finished run, or record some of its trials."""
    from rich.console import Console

    from agent.lab.runs.outputs import claimed_folder, repeat_run
    from agent.lab.stepper.session import Session
    from agent.lab.trace_file import Trials, parse_stores, recording, remove_trace
    from agent.lab.tracing import Tracer

    if (record and trial) or (not record and (stores or out)):
        raise InputError("Give either --trial, to step, or --record with its --stores and --out.")
    tracer = Tracer(simulation := repeat_run(folder, plugin))
    total = simulation.caregiver.planned
    if not record:
        if trial is not None and not 1 <= trial <= total:
            raise InputError(f"--trial {trial}: give a trial from 1 to {total}.")
        Session(tracer, Console()).converse(sys.stdin, f"go {trial}" if trial else "")
        return
    trials, names = Trials.parse(record, total, "--record"), parse_stores(stores, "--stores")
    with claimed_folder(out or folder / "trace", "", force) as out:
        remove_trace(out)
        with recording(tracer, out, trials, names):
            tracer.run_to(trial=trials.last + 1)
    typer.echo(printable(f"The trace is in {out}"))
