"""What an experiment leaves in its folder: tables, figures, scenarios and a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any

from agent.io.files import exclusive, write_text
from agent.io.tables import write_csv
from agent.io.yaml_file import dump
from agent.io.yaml_text import parse_yaml
from agent.lab.drawing.figures import write_pictures
from agent.lab.drawing.pages import without_folders, write_page
from agent.lab.experiments import figures
from agent.lab.experiments.analysis import Analysis, Contrast, Difference
from agent.lab.experiments.design import Condition, Experiment, cell_name, leaves
from agent.lab.experiments.folder import claim_folder, write_rows
from agent.lab.experiments.measures import IN_SECONDS, SHARES, TRIALS, kind_of, title
from agent.lab.experiments.runner import Runner
from agent.lab.experiments.runs import run_all
from agent.lab.experiments.statistics import Interval
from agent.lab.looks import figures as looks
from agent.lab.looks.table import LOOK_COLUMNS, look_rows, measured

_TABLES = ("trials", "probes", "runs", "means", "differences", "contrasts", "curves", "failures")
_WRITTEN = (
    "report.html",
    "looks.csv",
    *figures.FILES,
    *looks.FILES,
    *(f"{name}.csv" for name in _TABLES),
)


@dataclass(frozen=True)
class TextTable:
    """Text for the terminal and the page. `marked` cells hold an interval that excludes zero."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: frozenset[tuple[int, int]] = frozenset()


def conduct(experiment: Experiment, out: Path | str, runner: Runner | None = None) -> Analysis:
    """Run whatever `out` does not hold yet, and write the results there."""
    with exclusive(Path(out)):
        return _conduct(experiment, Path(out), runner or Runner())


def _conduct(experiment: Experiment, out: Path, runner: Runner) -> Analysis:
    kept = claim_folder(out, f"the experiment {experiment.name}")
    # If this is interrupted, no table or page of earlier settings may pass for its own.
    for earlier in [*out.glob("conditions/[0-9]*.yaml"), *(out / name for name in _WRITTEN)]:
        earlier.unlink(missing_ok=True)
    analysis = Analysis(experiment, run_all(experiment, kept, runner))
    for name, rows in analysis.tables().items():
        if listed := list(rows):
            write_rows(out / f"{name}.csv", listed)
    if watched := [run for some in analysis.finished.values() for run in some if measured(run)]:
        samples = (run.columns | row for run in watched for row in look_rows(run))
        write_csv(out / "looks.csv", samples, [*watched[0].columns, *LOOK_COLUMNS])
    for number, run in enumerate(analysis.runs[:: experiment.design.seeds], 1):
        heading = f"# {run.condition.name!a}\n"
        write_text(out / "conditions" / f"{number}.yaml", heading + dump(run.scenario))
    write_page(
        out / "report.html",
        Path(__file__).with_name("experiment.html"),
        title=experiment.design.question or experiment.name,
        analysis=analysis,
        sections=_sections(analysis),
        figures=write_pictures([*looks.drawn(analysis.finished), *figures.drawn(analysis)], out),
        design=without_folders(as_run(experiment)),
    )
    return analysis


def as_run(experiment: Experiment) -> dict[str, Any]:
    """The design, with the changes from the command line in its `set`."""
    design = experiment.design.model_dump()
    changes = {".".join(keys): value for keys, value in leaves(design["set"])}
    for override in experiment.overrides:
        key, _, text = (part.strip() for part in override.partition("="))
        changes = {k: v for k, v in changes.items() if not f"{k}.".startswith(f"{key}.")}
        changes[key] = parse_yaml(text, override, numbered=False).data
    return design | {"set": changes}


def _sections(analysis: Analysis) -> list[dict[str, Any]]:
    """For each kind of measure, its three tables."""
    return [
        {
            "kind": kind,
            "title": _heading(kind, "%"),
            **{one.__name__: one(analysis, kind) for one in (means, contrasts, differences)},
        }
        for kind in dict.fromkeys(map(kind_of, analysis.compared))
    ]


def means(analysis: Analysis, kind: str | None = None) -> TextTable:
    """Of one kind of measure, or of all. So are the other tables."""
    rows = [
        [one.name, _heading(name, "%"), _mean(analysis, one, name), *_counts(analysis, one, name)]
        for name in analysis.compared
        if kind in (None, kind_of(name))
        for one in analysis.experiment.conditions
    ]
    average = "Result" if kind == TRIALS else "Mean"
    return TextTable(["Condition", "Measure", average, "Seeds", "Trials"], rows)


def _mean(analysis: Analysis, condition: Condition, name: str) -> str:
    if kind_of(name) != TRIALS:
        return _shown(analysis.mean(condition, name), name)
    reached = analysis.reached(condition, name).values()
    median = analysis.median_trials(condition, name)
    middle = (
        f"median {median}" if median else "not reached by half" if any(reached) else "not reached"
    )
    return f"{middle} ({sum(reached):.0f} of {len(reached)} met it)" if reached else "none"


def _counts(analysis: Analysis, condition: Condition, name: str) -> list[str]:
    return [
        str(len(analysis.values(condition, name))),
        f"{analysis.counts[condition.name, name]:,}",
    ]


def differences(analysis: Analysis, kind: str | None = None) -> TextTable:
    found = [one for one in analysis.differences if kind in (None, kind_of(one.measure))]
    found.sort(key=lambda one: analysis.measures.index(one.measure))
    rows = []
    for one in found:
        changed = {k: v for k, v in one.against.levels.items() if v != one.condition.levels[k]}
        names = [one.condition.name, cell_name(changed), _heading(one.measure, "points")]
        rows.append([*names, *_effect(one)])
    return _effects(["Condition", "Minus", "Measure"], rows, found)


def contrasts(analysis: Analysis, kind: str | None = None) -> TextTable:
    found = [one for one in analysis.contrasts if kind in (None, kind_of(one.measure))]
    rows = []
    for one in found:
        both = " − ".join(_shown(Interval(mean, mean, mean, 1), one.measure) for mean in one.means)
        names = [one.condition.name, f"{one.label} − {one.against}", _heading(one.measure, "%")]
        rows.append([*names, "" if _never_met(one) else both, *_effect(one)])
    return _effects(["Condition", "Labels", "Measure", "Means"], rows, found)


def _effect(one: Difference | Contrast) -> list[str]:
    gap = one.interval
    text = _shown(gap, one.measure, "+")
    if _never_met(one):
        text = "unknown: no run met the criterion"
    elif isclose(gap.low, gap.high):
        text = f"{text.split()[0] if gap.mean else 0} in every seed"
    if one.unmet and not _never_met(one):
        text += f"; {one.unmet} of {2 * gap.n} runs never met it"
    return [text, f"{one.g:+.2f}", str(gap.n)]


def _never_met(one: Difference | Contrast) -> bool:
    return one.unmet == 2 * one.interval.n > 0


def _effects(
    headings: list[str], rows: list[list[str]], found: Sequence[Difference | Contrast]
) -> TextTable:
    marked = {(row, len(headings)) for row, one in enumerate(found) if one.interval.excludes_zero}
    return TextTable([*headings, "Difference", "Hedges' g", "Seeds"], rows, frozenset(marked))


def _heading(measure: str, of_shares: str) -> str:
    units = dict.fromkeys(SHARES, f", {of_shares}") | dict.fromkeys(IN_SECONDS, ", s")
    return title(measure) + units.get(kind_of(measure), "")


def _shown(interval: Interval, measure: str, sign: str = "") -> str:
    if kind_of(measure) not in SHARES:
        return f"{interval:{sign}{'.0f' if kind_of(measure) == TRIALS else '.3f'}}"
    mean, low, high = (100 * value for value in (interval.mean, interval.low, interval.high))
    return f"{Interval(mean, low, high, interval.n):{sign}.1f}"
