"""`acorns replicate`: redo the papers' tables and findings."""

from pathlib import Path
from typing import Annotated

import typer

from agent.commands.options import Jobs, Scheduler
from agent.io.files import exclusive


def replicate(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY]...", help="By default, all of them.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            envvar="ACORNS_DATA", exists=True, file_okay=False, help="The folder of corpora."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for results.")] = Path("runs/replication"),
    quick: Annotated[bool, typer.Option("--quick", help="A few seconds a study.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Name the studies, and stop.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Redo published findings, and print each with our figure and whether it holds."""
    from agent.lab.drawing.terminal import say, show_table
    from agent.lab.experiments.runner import Runner
    from agent.lab.studies import replication

    studies = replication.choose(names or ())
    if listing:
        rows = [(one.name, one.title, one.source, " ".join(one.corpora)) for one in studies]
        show_table(("Study", "What", "Source", "Corpora"), rows)
        return
    done, runner = [], Runner(jobs, scheduler)
    with exclusive(out):
        for study in studies:
            say(f"{study.name}: {study.title}. {study.source}", "bold")
            done.append(one := replication.replicate(study, out, data, quick, runner))
            for problem in one.problems:
                say(problem, "red")
            rows = [(c.text, c.published, c.ours, "yes" if c.holds else "NO") for c in one.claims]
            show_table(("Claim", "Published", "Ours", "Holds"), rows)
            say("")
        say(replication.tally(done, quick))
        say(f"Claims and figures are in {replication.write_claims(done, out, quick)}")
    if any(one.failures or (names and one.lacking) for one in done):
        raise typer.Exit(1)
