"""The fit behind `participant: adult`, written out from the data of Kachergis, Yu and Shiffrin."""

import json
from collections import defaultdict
from pathlib import Path

from agent.io.files import write_text
from agent.io.tables import read_table, write_csv
from agent.lab.experiments.folder import claim_folder
from agent.lab.fitting.fitting import owner
from stores.support.errors import InputError
from stores.support.seeds import child

NAME = "adult"
PLACE = Path("people/cross-situational")  # in the data folder

# The data only number their words. These stand in for them, so that they can also be spoken.
WORDS = (
    "bosa", "gasser", "manu", "kolat", "regli", "jisti", "tiven", "nukka", "pelom",
    "dofi", "sarno", "fendo", "hovar", "shilat", "wemmy", "zorbee", "lupit", "chayno",
)  # fmt: skip

SCENARIO = """\
participant: adult
input: tokens
speech: {language: en-us}
caregiver: {feedback: none}
phases:
  - {exactly: taught.csv}
  - {kind: testing, exactly: asked.csv}
"""

PLAN = """\
experiment: experiment.yaml
people: people.csv
on_arrays: true
final_seeds: 200
settings:
  choice.lapses: {low: 0, high: 0.8, start: 0.1}
  choice.exclusivity: {low: 0.0001, high: 1, start: 0.05, log: true}
models:
  competition:
    settings:
      credit.rate: {low: 0.05, high: 1}
      credit.slots: {low: 1, high: 4, start: 2}
      credit.prior: {low: 0.001, high: 1, log: true}
      credit.sharpness: {low: 0, high: 4, start: 1}
      credit.recency: {low: 0.1, high: 30, start: 1, log: true}
      credit.lingering: {low: 0, high: 0.9}
  uniform:
    set: {credit: uniform}
    settings:
      choice.temperature: &temperature {low: 0.1, high: 10, log: true}
  fazly:
    set: {credit: fazly}
    settings:
      choice.temperature: *temperature
      credit.smoothing: {low: 0.00001, high: 10, log: true}
      credit.meanings: {low: 2, high: 20000, log: true}
  kachergis:
    set: {credit: kachergis}
    settings:
      choice.temperature: *temperature
      credit.weight: {low: 0.005, high: 20, log: true}
      credit.uncertainty: {low: 0, high: 6.93, start: 1.39}
      credit.retention: {low: 0.7, high: 1, start: 0.95}
  propose-but-verify:
    set: {credit: propose-but-verify}
    settings:
      credit.first_recall: {low: 0.02, high: 1}
      credit.recall: {low: 0.02, high: 1, start: 0.7}
  pursuit:
    set: {credit: pursuit}
    settings:
      choice.temperature: *temperature
      credit.rate: {low: 0.005, high: 1, log: true}
      credit.smoothing: {low: 0.00001, high: 1, log: true}
"""


def write_plan(data: Path, out: Path) -> Path:
    """Write the fit's file into `out`, with its experiment, lists and table of results."""
    trials = _by_condition(data / PLACE / "trials.csv", {"words", "objects"})
    columns = {"word", "correct_object", "test_objects", "human_accuracy"}
    items = _by_condition(data / PLACE / "items.csv", columns)
    claim_folder(out, owner(NAME))
    folder, conditions, people = out / "design", {}, []
    for number, name in enumerate(sorted(items.keys() & trials.keys()), 1):
        taught, asked = _lists(name, trials[name], items[name])
        files = f"lists/{number}_taught.csv", f"lists/{number}_asked.csv"
        for file, rows in zip(files, (taught, asked), strict=True):
            write_csv(folder / file, rows, list(rows[0]))
        conditions[name] = {"phases.0.exactly": files[0], "phases.1.exactly": files[1]}
        people += [
            {"condition": name, "label": row["label"], "measure": "p_expected", "value": value}
            for row, value in zip(
                asked, (item["human_accuracy"] for item in items[name]), strict=True
            )
        ]
    write_csv(folder / "people.csv", people, ("condition", "label", "measure", "value"))
    design = {"scenario": "scenario.yaml", "seeds": 20, "by": ["label"], "conditions": conditions}
    write_text(folder / "experiment.yaml", json.dumps(design, indent=1))
    write_text(folder / "scenario.yaml", SCENARIO)
    write_text(folder / f"{NAME}.yaml", PLAN)
    return folder / f"{NAME}.yaml"


Rows = list[dict[str, str]]


def _by_condition(path: Path, columns: set[str]) -> dict[str, Rows]:
    if not path.is_file():
        raise InputError(f"{path}: is not there. Give --data the folder that holds {PLACE}.")
    rows = defaultdict(list)
    for line, cells in read_table(path, set(), required=sorted({"condition", *columns})):
        for word in (cells.get("words") or cells.get("word", "")).split() or [""]:
            if not (word.isdecimal() and 1 <= int(word) <= len(WORDS)):
                raise InputError(f"{path}:{line}: number the words from 1 to {len(WORDS)}.")
        rows[cells["condition"]].append(cells)
    return rows


def _lists(name: str, trials: Rows, items: Rows) -> tuple[Rows, Rows]:
    """Each row's words and things are shuffled, since their places often give the answer away."""
    rng = child(0, name)
    words = rng.permutation(WORDS).tolist()

    def said(numbers: str) -> str:
        return " ".join(f"{words[int(n) - 1]}." for n in rng.permutation(numbers.split()))

    def shown(numbers: str) -> str:
        return " ".join(f"thing{n}" for n in rng.permutation(numbers.split()))

    seen = " ".join(dict.fromkeys(n for trial in trials for n in trial["objects"].split()))
    taught = [{"say": said(one["words"]), "in_view": shown(one["objects"])} for one in trials]
    asked = [
        {
            "say": said(item["word"]),
            "in_view": shown(seen if item["test_objects"] == "all" else item["test_objects"]),
            "expected": f"thing{item['correct_object']}",
            "label": f"word {item['word']} thing {item['correct_object']}",
        }
        for item in items
    ]
    return taught, asked
