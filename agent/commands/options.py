"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting: clock.block_frames=1."),
]
Split = Annotated[str | None, typer.Option(help="Use only the manifest's rows of this split.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what --out already holds.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Runs at a time. By default, one a core."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
]
Plugin = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        resolve_path=True,
        help="A Python file to run, with a model, a gate, a credit rule or a caregiver_class.",
    ),
]
StoreNames = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="The stores to trace: working,semantic. By default all."),
]
