"""`acorns run`: one learner with a scripted caregiver."""

import json
import sys
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.commands.options import Force, Overrides, Plugin, StoreNames
from agent.io.files import printable, quoted
from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.simulation import Simulation


def run(
    source: Annotated[
        Path,
        typer.Argument(metavar="SCENARIO", help="A YAML file, a bundled name, or a manifest."),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The folder for results. By default a new one in runs/.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Replaces the scenario's seed.")] = None,
    overrides: Overrides = None,
    step: Annotated[bool, typer.Option("--step", help="Step through it, as Figure 1.")] = False,
    replay: Annotated[
        str | None, typer.Option(metavar="TRIALS", help="The report's replays: 1-3,212.")
    ] = None,
    trace: Annotated[
        str | None, typer.Option(metavar="TRIALS", help="Record these, or `all`, in trace/.")
    ] = None,
    stores: StoreNames = None,
    learner: Annotated[Path | None, typer.Option(help="Start from this saved learner.")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a stopped run. SCENARIO may be its folder.")
    ] = False,
    plugin: Plugin = None,
    force: Force = False,
) -> None:
    """Run a scenario, and write its trials, probes, learner and report."""
    from rich.console import Console

    from agent import bundled
    from agent.lab.report import Report
    from agent.lab.runs import checkpoint
    from agent.lab.runs.outputs import claimed_folder, write_run
    from agent.lab.runs.terminal import show_results, watching
    from agent.lab.trace_file import Trials, parse_stores, recording, remove_trace
    from agent.lab.tracing import Tracer
    from agent.plugins import check_used, load_plugin
    from agent.simulation import Simulation

    load_plugin(plugin)
    if stores and not trace:
        raise InputError("--stores chooses what --trace records. Add --trace TRIALS.")
    if resume and trace:
        raise InputError("--trace cannot resume. Finish the run, then use `acorns trace --record`.")
    settings = [*(overrides or ())]
    settings += [] if seed is None else [f"seed={seed}"]
    settings += [f"learner={json.dumps(str(learner), ensure_ascii=False)}"] if learner else []
    if not resume:
        simulation = Simulation(bundled.load_scenario(source, settings), plugin=plugin)
    elif resumed := _resumed(source, out := out or source, settings, plugin):
        simulation = resumed
    else:
        return typer.echo(printable(f"The run in {out} has finished already."))

    check_used(plugin, simulation.scenario)
    tracer, total, console = Tracer(simulation), simulation.caregiver.planned, Console()
    report = Report(
        tracer, chain(*Trials.parse(replay, total, "--replay").ranges) if replay else None
    )
    traced = Trials.parse(trace, total, "--trace") if trace else None
    names = parse_stores(stores, "--stores")
    with (
        claimed_folder(out, source.stem, force or resume) as folder,
        checkpoint.keeping(simulation, folder),
        ExitStack() as tracing,
    ):
        if not resume:
            remove_trace(folder / "trace")
        if traced:
            tracing.enter_context(recording(tracer, folder / "trace", traced, names))
        going_on = True
        if step:
            from agent.lab.stepper.session import Session

            going_on = Session(tracer, console).converse(sys.stdin)
        if going_on:
            with watching(simulation, console):
                simulation.run()
        tracing.close()
        results = write_run(simulation, folder, report, source.stem)
    show_results(simulation, results)
    typer.echo(printable(f"Results are in {folder}; start with report.html"))
    if not simulation.done:
        typer.echo(printable(f"To finish the run: acorns run {quoted(folder)} --resume"))


def _resumed(
    source: Path, folder: Path, settings: list[str], plugin: Path | None
) -> "Simulation | None":
    from agent import bundled
    from agent.lab.runs import checkpoint

    if source.is_dir() and source == folder and not settings:
        return checkpoint.resume(folder, None, plugin)
    if source.is_dir() or source == folder:
        raise InputError(
            "--resume takes a run's folder alone, or else the first command again, with its --out."
        )
    return checkpoint.resume(folder, bundled.load_scenario(source, settings), plugin)
