"""The folder that a run writes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from agent import saving
from agent.io.files import exclusive, make_folder, numbered_folder, printable, write_text
from agent.io.tables import read_table, write_csv
from agent.io.yaml_file import dump
from agent.lab import vocabulary
from agent.lab.drawing.figures import write_pictures
from agent.lab.looks import figures as looks
from agent.lab.looks.table import LOOK_COLUMNS, look_rows, measured
from agent.plugins import load_plugin
from agent.scenario import Scenario
from agent.simulation import Results, Simulation
from agent.world.plugin import Plugin
from stores.support.errors import InputError

if TYPE_CHECKING:
    from agent.lab.report import Report

_LOCK = ".lock"
TRIAL_COLUMNS = ("trial", "utterance", "target", "response", "correct", "feedback")
PROBE_COLUMNS = ("trial", "utterance", "speaker", "target", "response", "correct")


@contextmanager
def claimed_folder(out: Path | None, name: str, force: bool = False) -> Iterator[Path]:
    """`out`, or else a new folder under runs/, for this command alone.

    One with files in it needs `force`.
    """
    folder = out or numbered_folder(Path("runs"), name)
    make_folder(folder, "cannot be made a folder", "Choose another --out.")
    with exclusive(folder, folder / _LOCK):
        if not force and any(file.name != _LOCK for file in folder.iterdir()):
            raise InputError(
                f"{folder}: is not empty. Choose another --out, or overwrite it with --force."
            )
        yield folder


def write_run(
    simulation: Simulation, folder: Path | str, report: "Report | None" = None, title: str = "A run"
) -> Results:
    """Write the results so far, the learner and the report. The summary comes last."""
    folder, results = Path(folder), simulation.results()
    write_text(folder / "scenario.yaml", dump(simulation.scenario))
    for name, records, first in (
        ("trials", results.trials, TRIAL_COLUMNS),
        ("probes", results.probes, PROBE_COLUMNS),
        ("words", vocabulary.word_rows(results), vocabulary.COLUMNS),
    ):
        columns = dict.fromkeys([*first, *(key for record in records for key in record)])
        write_csv(folder / f"{name}.csv", records, list(columns))
    for earlier in ("looks.csv", *looks.FILES):
        (folder / earlier).unlink(missing_ok=True)
    if measured(results):
        write_csv(folder / "looks.csv", look_rows(results), LOOK_COLUMNS)
    looking = write_pictures(list(looks.drawn(results)), folder)
    saving.save(simulation.learner, folder / "learner.npz")
    if report:
        report.write(folder / "report.html", title, results, looking)
    summary = json.dumps(results.summary, indent=2, ensure_ascii=False)
    write_text(folder / "summary.json", summary + "\n")
    return results


def repeat_run(folder: Path | str, plugin: Plugin = None) -> Simulation:
    """The run in `folder`, at its start. It stops with an error if a trial comes out otherwise."""
    folder = Path(folder)
    for name in ("scenario.yaml", "trials.csv"):
        if not (folder / name).is_file():
            raise InputError(f"{folder}: has no {name}. Give the folder of a finished run.")
    recorded = read_table(folder / "trials.csv", set(TRIAL_COLUMNS))
    by_number = {cells.get("trial"): cells for _, cells in recorded}
    load_plugin(plugin if isinstance(plugin, Path) else None)
    simulation = Simulation(Scenario.load(folder / "scenario.yaml"), plugin=plugin)

    def compare() -> None:
        now = simulation.progress.trials[-1]
        then = by_number.get(str(now["trial"]), {})
        for key in ("utterance", "response", "in_view"):
            if key in then and then[key] != printable(now[key]):
                raise InputError(
                    f"{folder}: trial {now['trial']} does not repeat: its {key} was '{then[key]}' "
                    f"and is now '{now[key]}'. The corpus, the settings or acorns has changed. "
                    f"Make a new run from {folder / 'scenario.yaml'}, and trace that."
                )

    simulation.caregiver.after_trial.append(compare)
    return simulation
