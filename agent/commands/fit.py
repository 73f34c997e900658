"""`acorns fit`: settings that make the learner do as people did."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from agent.commands.options import Jobs, Overrides, Plugin, Scheduler
from stores.support.errors import InputError


def fit(
    file: Annotated[Path, typer.Argument(help="A fit's YAML file, or `adult` to refit the adult.")],
    out: Annotated[
        Path | None, typer.Option(help="The folder for results. By default runs/fit-NAME.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            envvar="ACORNS_DATA", exists=True, file_okay=False, help="For `adult`: the data folder."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Fit only this model of the file.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overrides: Overrides = None,
    plugin: Plugin = None,
) -> None:
    """Fit settings to people's results, cross-validated by condition. Run it again to go on."""
    from agent.lab.drawing.terminal import say, show_table
    from agent.lab.experiments.runner import Runner
    from agent.lab.fitting import adults, fitting, outputs

    out = out or Path("runs") / f"fit-{file.stem}"
    if file == Path(adults.NAME) and not file.is_file():
        if data is None:
            raise InputError(f"To refit the adult, give --data the folder with {adults.PLACE}.")
        file = adults.write_plan(data, out)
    try:
        runner = Runner(jobs, scheduler)
        fits = fitting.fit(file, out, runner, only or (), overrides or (), plugin, say)
    except KeyboardInterrupt:
        raise InputError("Stopped. The same command goes on from the finished runs.") from None
    rows = list(outputs.errors(fits))
    shown = ("model", "measure", "rows", "settings", "rmse_fitted", "rmse_held_out")
    say("")
    show_table(
        ("Model", "Measure", "Rows", "Settings", "RMSE, fitted", "RMSE, held out"),
        [["" if row[key] is None else str(row[key]) for key in shown] for row in rows],
    )
    for name, one in fits.items():
        say(f"\n{name}: " + shlex.join(part for each in one.overrides for part in ("--set", each)))
    if short := dict.fromkeys(row["model"] for row in rows if not row["converged"]):
        say(
            f"\nA search ran out of steps for {', '.join(short)}. Raise `steps` to go on.", "yellow"
        )
    say(f"\nThe figure is {out / 'fit.svg'}, and tables are beside it.")
