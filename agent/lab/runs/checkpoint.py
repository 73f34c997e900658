"""Checkpoints: a run's learner and its caregiver's progress, saved between trials.

Randomness is counted from the seed and all else is in the stores, so a run that goes on from a
checkpoint has the same trials as one that never stopped.
"""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agent import saving
from agent.corpora.manifest import files_of
from agent.io.archive import damaged, read_archive
from agent.io.files import printable, quoted, remove_partials, write_text
from agent.io.fingerprints import contents, paths
from agent.io.yaml_file import dump, parse
from agent.scenario import Scenario
from agent.simulation import Simulation
from agent.world.caregiver import Progress
from agent.world.plugin import Plugin
from stores.support.errors import InputError

NAME = "checkpoint.npz"
EVERY_SECONDS = 10.0
SHARE = 0.05  # of the time, at most, goes on saving


@contextmanager
def keeping(simulation: Simulation, folder: Path) -> Iterator[None]:
    """Save now, and then about every `EVERY_SECONDS`. Write the results inside the block.

    The checkpoint is removed only if the block ends normally with the run finished.
    """
    inputs = _fingerprint(simulation)

    def save() -> None:
        run = {
            "scenario": simulation.scenario.model_dump(mode="json"),
            "progress": vars(simulation.progress),
            "inputs": inputs,
            "wall_seconds": time.perf_counter() - simulation.started,
        }
        saving.save(simulation.learner, folder / NAME, run=run)

    remove_partials(folder)
    save_if_due = periodically(save, at_once=True)
    save_if_due()
    write_text(folder / "scenario.yaml", dump(simulation.scenario))
    simulation.caregiver.after_trial.append(save_if_due)
    advice = f"To go on from the last checkpoint: acorns run {quoted(folder)} --resume"
    with advising(advice, folder / NAME):
        yield
    if simulation.done:
        (folder / NAME).unlink(missing_ok=True)


def periodically(save: Callable[[], None], at_once: bool) -> Callable[[], None]:
    """A function to call often, which saves about every `EVERY_SECONDS`."""
    due = 0.0 if at_once else time.perf_counter() + EVERY_SECONDS

    def save_if_due() -> None:
        nonlocal due
        if (began := time.perf_counter()) >= due:
            save()
            due = began + max(EVERY_SECONDS, (time.perf_counter() - began) / SHARE)

    return save_if_due


@contextmanager
def advising(advice: str, checkpoint: Path) -> Iterator[None]:
    """Say how to go on, if the block is stopped and there is a checkpoint to go on from."""
    try:
        yield
    except KeyboardInterrupt:
        if checkpoint.exists():
            logging.getLogger("acorns").warning(printable(f"Stopped. {advice}"))
        raise
    except InputError as error:
        if checkpoint.exists():
            raise InputError(f"{error}\n{advice}") from error
        raise


def resume(
    folder: Path, scenario: Scenario | None = None, plugin: Plugin = None
) -> Simulation | None:
    """The run in `folder`, ready to go on, or None if it has finished.

    It must be a run of `scenario`, if one is given; one that saved nothing then starts afresh.
    """
    path = folder / NAME
    if path.exists():
        return _restored(path, scenario, plugin)
    if (folder / "summary.json").exists():
        if scenario:
            _check_same(folder, scenario, Scenario.load(folder / "scenario.yaml"))
        return None
    if not scenario or any(not file.name.startswith(".") for file in folder.glob("*")):
        raise InputError(f"{folder}: has no {NAME} to resume from. Give a run's folder.")
    return Simulation(scenario, plugin=plugin)


def _restored(path: Path, asked: Scenario | None, plugin: Plugin) -> Simulation:
    tree = read_archive(path)
    if "run" not in tree:
        raise damaged(path)
    run = tree["run"]
    scenario = parse(run["scenario"], Scenario)
    if asked:
        _check_same(path.parent, asked, scenario)
    learner = saving.restore(path, tree, scenario)
    simulation = Simulation(scenario, learner, Progress(**run["progress"]), plugin)
    if _fingerprint(simulation) != run["inputs"]:
        raise InputError(
            f"{path}: the corpus, or another file that the run reads, has changed "
            "since this was saved. Put it back as it was, or start again with --force."
        )
    simulation.started -= run["wall_seconds"]
    return simulation


def _check_same(folder: Path, asked: Scenario, saved: Scenario) -> None:
    ours, theirs = (scenario.model_dump(mode="json") for scenario in (asked, saved))
    keys = [key for key in _differences(ours, theirs) if not _from_learner(asked, saved, key)]
    if keys:
        raise InputError(
            f"{folder}: holds a run with other settings ({', '.join(keys)}). "
            f"To go on with it as it was: acorns run {quoted(folder)} --resume"
        )


def _from_learner(asked: Scenario, saved: Scenario, key: str) -> bool:
    unset = {"credit", *saving.personal(saved)} - asked.model_fields_set
    return bool(asked.learner) and key.split(".")[0] in {*saving.FORMED, *unset}


def _differences(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Iterator[str]:
    for key, value in ours.items():
        if isinstance(value, dict) and isinstance(other := theirs.get(key), dict):
            yield from (f"{key}.{inner}" for inner in _differences(value, other))
        elif value != theirs.get(key):
            yield key


def _fingerprint(simulation: Simulation) -> str:
    """Of every file that the rest of the run will read."""
    corpus = simulation.corpus
    named = paths(simulation.scenario.model_copy(update={"learner": None}))
    recordings = files_of(simulation.curriculum.rows)
    return contents(dict.fromkeys([*named, *filter(None, [corpus.manifest]), *recordings]))
