"""Children of a given age, beside the meta-analyses. docs/infants.md describes each study.

The studies are the bundled experiments in scenarios/infants/experiments, run as they stand.
"""

from collections.abc import Sequence
from pathlib import Path

from agent.bundled import FOLDER
from agent.lab.experiments.design import Experiment
from agent.lab.experiments.job import Job, Measures
from agent.lab.studies.infants import findings, forest
from agent.lab.studies.study import Claim, Study, seeded_jobs
from agent.scenario import Scenario
from agent.simulation import Simulation

QUICK = ("knows.namings=1", "model.night=1")
_COLUMNS = (
    "trial", "label", "list_group", "target", "correct", "p_expected", "looking", "latency",
    "looking_time", "in_view", "roles", "fixations",
)  # fmt: skip


def simulate(scenario: Scenario, study: str) -> list[Measures]:
    """A row for each test trial, and for each teaching trial that has a label."""
    results = Simulation(scenario).run()
    who = {
        "study": study,
        "months": getattr(scenario.participant, "months", None),
        "seed": scenario.seed,
    }
    records = [*(trial for trial in results.trials if trial.get("label")), *results.probes]
    return [
        who
        | {key: record.get(key) for key in _COLUMNS}
        | {"frequency": results.heard.get(record["target"], {}).get("times", 0)}
        for record in records
    ]


def jobs(data: Path, quick: bool) -> list[Job]:
    found = []
    for study in ["mispronunciation"] if quick else findings.JUDGES:
        file = FOLDER / "infants" / "experiments" / f"{study}_study.yaml"
        experiment = Experiment.load(file, QUICK if quick else (), 3 if quick else None)
        for condition in experiment.conditions:
            seeds = experiment.design.seeds
            found += seeded_jobs(simulate, condition.scenario, seeds, {"study": study})
    return found


def judge(rows: list[Measures], out: Path) -> Sequence[Claim]:
    found = [
        finding
        for study in dict.fromkeys(row["study"] for row in rows)
        for finding in findings.JUDGES[study]([row for row in rows if row["study"] == study])
    ]
    forest.draw(found, out / "forest.svg")
    return [claim for one in found for claim in ([one] if isinstance(one, Claim) else one.claims())]


STUDY = Study(
    name="infants",
    title="Children of a given age in eleven paradigms, in synthetic speech",
    source="MetaLab, Peekbank and Wordbank",
    jobs=jobs,
    judge=judge,
)
