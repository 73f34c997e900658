"""`acorns live`: be the caregiver, in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from agent.commands.options import Overrides, Plugin


def live(
    scenario: Annotated[
        Path | None,
        typer.Argument(help="A scenario to watch at real time. Leave it out to teach."),
    ] = None,
    learner: Annotated[Path | None, typer.Option(help="Start from this saved learner.")] = None,
    overrides: Overrides = None,
    out: Annotated[Path, typer.Option(help="Where saves go, each in a new folder.")] = Path("runs"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 is any free one.")] = 8642,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    plugin: Plugin = None,
) -> None:
    """Teach a learner with your own voice, in a browser, and watch its memories work."""
    from agent.lab.live import live as serve

    serve(scenario, learner, overrides or (), out, port, browser, plugin)
