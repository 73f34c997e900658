"""`acorns corpus speak`: render a recipe as a corpus of synthetic speech."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer


def speak(
    recipe: Annotated[Path, typer.Argument(help="A YAML file: language, voices, keywords...")],
    out: Annotated[
        Path | None, typer.Option(help="The corpus's folder. By default it goes in the cache.")
    ] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
) -> None:
    """Speak keywords in carrier sentences with eSpeak NG, and print the manifest's path."""
    from rich.console import Console
    from rich.progress import track

    from agent.corpora.voices import Speech, render
    from agent.io.files import printable
    from agent.io.yaml_file import load

    console = Console(stderr=True)
    progress = partial(
        track, description="Speaking", console=console, disable=not console.is_terminal
    )
    print(printable(render(load(recipe, Speech, overrides or ()), out, progress)))
