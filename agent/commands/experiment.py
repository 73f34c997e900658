"""`acorns experiment`: conditions × seeds, from a question to tables and figures."""

from pathlib import Path
from typing import Annotated

import typer

from agent.commands.options import Jobs, Overrides, Plugin, Scheduler
from stores.support.errors import InputError

_LISTED = 5  # how many failures are spelt out


def experiment(
    file: Annotated[Path, typer.Argument(help="An experiment's YAML file, or a bundled name.")],
    out: Annotated[
        Path | None, typer.Option(help="The folder for results. By default runs/NAME.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seeds: Annotated[int | None, typer.Option(help="Replaces the file's number of seeds.")] = None,
    overrides: Overrides = None,
    plugin: Plugin = None,
) -> None:
    """Run every condition with every seed, and compare them. Run it again to go on."""
    from agent.lab.drawing.terminal import say, show_table
    from agent.lab.experiments import report
    from agent.lab.experiments.design import Experiment
    from agent.lab.experiments.runner import Runner

    loaded = Experiment.load(file, overrides or (), seeds, plugin)
    out = out or Path("runs") / loaded.name
    say(loaded.design.question.strip() or loaded.name, "bold")
    try:
        analysis = report.conduct(loaded, out, Runner(jobs, scheduler))
    except KeyboardInterrupt:
        raise InputError("Stopped. The same command goes on from the finished runs.") from None
    reused = sum(run.outcome.reused for run in analysis.runs)
    say(f"{len(analysis.runs)} runs" + (f", {reused} of them kept from before" if reused else ""))
    say("\nMeans over seeds, with 95% intervals")
    show_table(**vars(report.means(analysis)))
    if analysis.contrasts:
        say("\nContrasts between labels, within seeds (* the interval excludes zero)")
        show_table(**vars(report.contrasts(analysis)))
    if analysis.differences:
        say("\nPaired differences (* the interval excludes zero)")
        show_table(**vars(report.differences(analysis)))
    say(f"\nFigures are in {out / 'report.html'}, and tables beside it.")
    if failed := analysis.failed:
        lines = [f"{r.condition.name}, seed {r.seed}: {r.outcome.error}" for r in failed[:_LISTED]]
        heading = f"{len(failed)} runs failed, and are left out. See {out / 'failures.csv'}."
        raise InputError("\n  ".join([heading, *lines]))
