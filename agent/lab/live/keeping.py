"""A sitting on disk: its sound, a manifest, and trial lists in a scenario that repeats it."""

from pathlib import Path
from typing import Any

import soundfile
from pydantic import RootModel

from agent.corpora.manifest import Row, write_manifest
from agent.io.files import atomic, write_text
from agent.io.tables import write_csv
from agent.io.yaml_file import dump
from agent.lab.live.notes import Utterance
from agent.lab.live.sitting import Sitting
from agent.saving import FORMED
from stores.support.constants import RATE

_COLUMNS = ("path", "say", "speaker", "in_view", "caregiver_points_at", "expected", "label")


def write_sitting(sitting: Sitting, folder: Path, started_from: str | None) -> None:
    """`started_from` is the saved learner with which it began, if any."""
    named = {f"audio/{n:04}.flac": one for n, one in enumerate(sitting.utterances, 1)}
    for name, utterance in named.items():
        with atomic(folder / name) as file:
            soundfile.write(file, utterance.samples, RATE, format="FLAC")
    write_manifest(folder / "manifest.csv", (_row(folder / n, one) for n, one in named.items()))
    phases: list[dict[str, Any]] = []
    for day, slept in enumerate([*(night.seconds for night in sitting.nights), 0]):
        if trials := [_trial(name, one) for name, one in named.items() if one.nights == day]:
            phases.append({"exactly": f"list-{day + 1}.csv"})
            write_csv(folder / phases[-1]["exactly"], trials, _COLUMNS)
        if slept and phases:
            phases.append({"kind": "sleep", "seconds": round(slept, 2)})
    config = sitting.learner.config
    settings = config.model_dump(mode="json", exclude_unset=True)
    if started_from:
        settings = {key: value for key, value in settings.items() if key not in FORMED}
        settings["learner"] = str(Path(started_from).resolve())
    scenario = {"description": "A sitting with `acorns live`.", **settings, "phases": phases}
    write_text(folder / "sitting.yaml", dump(RootModel[Any](scenario)))


def _row(path: Path, utterance: Utterance) -> Row:
    speaker, text = utterance.table.speaker, {"text": utterance.text}
    return Row(f"u{path.stem}", speaker, keywords=utterance.keywords, path=path, extra=text)


def _trial(path: str, utterance: Utterance) -> dict[str, str]:
    table = utterance.table
    return {
        "path": path,
        "say": utterance.text,
        "speaker": table.speaker,
        "in_view": " ".join(table.things),
        "caregiver_points_at": table.pointed or "",
        "expected": utterance.meant or "",
        "label": "asked" if table.asking else "told",
    }
