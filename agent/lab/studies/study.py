"""What a study is: independent jobs, and a judge that turns their rows into claims.

A module of this package that defines `STUDY = Study(...)` is found by `acorns replicate`.
"""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent.corpora.manifest import files_of
from agent.lab.experiments.job import Job, Measures
from agent.scenario import Scenario
from agent.world.curriculum import Curriculum
from agent.world.stimuli import corpus_of


@dataclass(frozen=True)
class Claim:
    """A published finding beside ours. The figures are short text with units, as in "5.4%"."""

    text: str
    published: str
    ours: str
    holds: bool


@dataclass(frozen=True, kw_only=True)
class Study:
    """A table or finding from a paper, redone.

    `corpora` names the folders that it needs in the data folder, such as "fsdd".
    `jobs(data, quick)` lists the work; quick work takes a few seconds in all.
    `judge(rows, out)` gets every job's rows, in the jobs' order, and may draw into `out`.
    """

    name: str
    title: str
    source: str
    corpora: tuple[str, ...] = ()
    jobs: Callable[[Path, bool], Sequence[Job]]
    judge: Callable[[list[Measures], Path], Sequence[Claim]]


def seeded_jobs(
    function: Callable[..., list[Measures]],
    scenario: Scenario,
    seeds: int,
    arguments: Mapping[str, Any] | None = None,
) -> list[Job]:
    """`function(scenario, **arguments)` for each seed. The speech is rendered here, once."""
    reads = files_of(Curriculum(scenario, corpus_of(scenario), 0).rows)
    copies = (scenario.model_copy(update={"seed": seed}) for seed in range(seeds))
    return [Job(function, {"scenario": one, **(arguments or {})}, reads) for one in copies]


def studies() -> dict[str, Study]:
    """Every study in this package, by name."""
    modules = (
        importlib.import_module(f"{__package__}.{module.name}")
        for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    )
    return {module.STUDY.name: module.STUDY for module in modules if hasattr(module, "STUDY")}
