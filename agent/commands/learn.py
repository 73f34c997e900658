"""`acorns learn`: teach a learner from a manifest."""

import shutil
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated
from zipfile import is_zipfile

import typer

from agent.commands.options import Overrides, Plugin
from agent.io.files import atomic, exclusive, printable
from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.corpora.manifest import Row


def learn(
    manifest: Annotated[Path, typer.Argument(help="A CSV file with a row for each utterance.")],
    out: Annotated[Path, typer.Option(help="The file to save the learner in.")],
    model: Annotated[str | None, typer.Option(help="The word learner, if not `default`.")] = None,
    split: Annotated[
        str | None, typer.Option(help="Teach these: 'train,dev'. By default none that is held out.")
    ] = None,
    overhear: Annotated[
        Path | None,
        typer.Option(help="A manifest of speech to overhear first. Its keywords are not used."),
    ] = None,
    noise: Annotated[
        Path | None, typer.Option(help="A folder of noise recordings, to train the gate with.")
    ] = None,
    earlier: Annotated[
        Path | None, typer.Option("--learner", help="A saved learner to go on teaching.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from where the same command was stopped.")
    ] = False,
    overrides: Overrides = None,
    plugin: Plugin = None,
) -> None:
    """Present each row once, with its keywords in view, and save the learner."""
    from agent import saving
    from agent.config import LearnerConfig
    from agent.io.yaml_file import parse
    from agent.lab.drawing.progress import counting
    from agent.lab.runs.course import Course
    from agent.learner import Learner
    from agent.plugins import check_used, load_plugin

    load_plugin(plugin)
    chosen = {"model": model, "gate": "voice-learned" if noise else None}
    config = parse({k: v for k, v in chosen.items() if v}, LearnerConfig, overrides or ())
    rows = _rows(manifest, split)
    overheard = _overheard(overhear) if overhear else []
    _check_place(out)
    noises = [noise] if noise else []
    others = [earlier] if earlier and earlier.resolve() != out.resolve() else []
    others += [overhear] if overhear else []
    course = Course(rows, config, [manifest, *noises, *others], out, overheard)
    with exclusive(out, out.with_name(f".{out.name}.lock")):
        if resume and course.has_finished():
            return _tell(f"{out} has been taught these rows already.")
        if not resume and course.checkpoint.exists():
            _tell("Starting again. To go on from the checkpoint instead, stop and add --resume.")
        learner = course.resumed() if resume else None
        if learner is None:
            learner = saving.load_into(earlier, config)[0] if earlier else Learner(config)
            if noise and not learner.gate.wants_practice:
                raise InputError(
                    f"--noise trains the gate, but the gate {learner.config.gate.name!r} "
                    "does not learn or is trained already. Leave out --noise."
                )
            if learner.gate.wants_practice and rows[0].kind == "audio":
                _tell("Training the gate first, which can take a few minutes.")
            if overheard:
                _tell(f"Overhearing {len(overheard)} utterances first.")
        check_used(plugin, learner.config)
        with counting("Learning", len(rows) - course.done) as advance:
            course.teach(learner, noises, advance)
        if is_zipfile(out):
            with atomic(backup := out.with_name(f"{out.name}.bak")) as copy, out.open("rb") as old:
                shutil.copyfileobj(old, copy)
            _tell(f"The learner that was there is now {backup}")
        course.finish(learner, resume)
    _tell(f"Learned {len(learner.words)} words from {len(rows)} utterances, and wrote {out}")


def _tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def _rows(manifest: Path, split: str | None) -> list["Row"]:
    """Those of the splits that are asked for, or else all that are not held out."""
    from agent.corpora.manifest import read_manifest
    from agent.corpora.splits import taught_rows

    listed = read_manifest(manifest, split, need_keywords=True)
    rows = listed if split else taught_rows(listed)
    if held := sorted({row.split for row in listed} - {row.split for row in rows}):
        count = len(listed) - len(rows)
        _tell(f"Holding out {count} rows, of {', '.join(held)}. --split says what to teach.")
    if not any(row.keywords for row in rows):
        raise InputError(f"{manifest}: no row to teach has keywords, so there is nothing to learn.")
    return rows


def _overheard(manifest: Path) -> list["Row"]:
    """Rows that are held out for a test are not overheard either."""
    from agent.corpora.manifest import read_manifest
    from agent.corpora.splits import taught_rows

    if not (rows := taught_rows(read_manifest(manifest))):
        raise InputError(f"{manifest}: every row is held out, so there is nothing to overhear.")
    return rows


def _check_place(out: Path) -> None:
    """Find out before learning, not after, that the result has nowhere to go."""
    if out.exists() and (out.is_dir() or (out.stat().st_size and not is_zipfile(out))):
        raise InputError(f"--out {out}: exists, and is not a learner. Name a new .npz file.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise InputError(f"--out {out}: cannot be written ({error.strerror}).") from error
