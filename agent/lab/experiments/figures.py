"""An experiment's figures of accuracy, each with the level that guessing would reach."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from agent.lab.drawing.figures import COLOURS, Picture
from agent.lab.experiments.analysis import Analysis
from agent.lab.experiments.design import Condition, cell_name
from agent.lab.experiments.measures import PROBES, TEACHING, kind_of, title
from agent.lab.experiments.plots import Curve, save_curves

FILES = ("outcome.svg", "teaching.svg", "probes.svg")
MOST_PANELS = 12
Panels = Mapping[str, Sequence[Curve]]


def drawn(analysis: Analysis) -> Iterator[Picture]:
    """Each figure that can be drawn legibly."""
    window, last = analysis.design.criterion.window, analysis.experiment.factors[-1]
    numeric = all(_is_number(one.levels[last]) for one in analysis.experiment.conditions)
    plans = (
        (_outcome, "" if last == "group" else last, "Each measure of accuracy, by condition."),
        (_teaching, "Trial", f"{title(TEACHING)}: right answers among the last {window} trials."),
        (_probes, "Trials so far", "Probes: held-out utterances, with no feedback."),
    )
    for file, (curves, x_label, caption) in zip(FILES, plans, strict=True):
        if _legible(panels := curves(analysis)):
            figure = save_curves(None, panels, x_label, "Correct", x_label != "" and numeric)
            yield Picture(file, figure, caption)


def _outcome(analysis: Analysis) -> Panels:
    factors = analysis.experiment.factors
    lines: defaultdict[str, list[Condition]] = defaultdict(list)
    for one in analysis.experiment.conditions:
        lines[_part(one, factors[:-1])].append(one)
    panels: defaultdict[str, list[Curve]] = defaultdict(list)
    for measure in [name for name in analysis.measures if kind_of(name) in (PROBES, TEACHING)]:
        for name, members in lines.items():
            points = [analysis.mean(one, measure) for one in members]
            mean, low, high = np.array([(p.mean, p.low, p.high) for p in points]).T
            chance = np.array([analysis.guessing.mean(one, measure).mean for one in members])
            levels = [one.levels[factors[-1]] for one in members]
            panels[title(measure)].append(Curve(name, levels, mean, low, high, chance))
    return panels


def _teaching(analysis: Analysis) -> Panels:
    factors = analysis.experiment.factors
    panels: defaultdict[str, list[Curve]] = defaultdict(list)
    for one in analysis.experiment.conditions:
        if len((curve := analysis.teaching_curve(one)).x) > 1:
            name, chance = _part(one, factors[:1]), analysis.guessing.teaching_curve(one).mean
            panels[_part(one, factors[1:])].append(replace(curve, name=name, chance=chance))
    return panels


def _probes(analysis: Analysis) -> Panels:
    factors = analysis.experiment.factors
    panels: defaultdict[str, list[Curve]] = defaultdict(list)
    for one in analysis.experiment.conditions:
        name, guessed = _part(one, factors[:1]), analysis.guessing.probe_curves(one)
        for measure, curve in analysis.probe_curves(one).items():
            if len(curve.x) > 1:
                group = "" if measure == PROBES else title(measure)
                panel = ", ".join(filter(None, (group, _part(one, factors[1:]))))
                panels[panel].append(replace(curve, name=name, chance=guessed[measure].mean))
    return panels


def _part(condition: Condition, factors: Sequence[str]) -> str:
    return cell_name({factor: condition.levels[factor] for factor in factors})


def _legible(panels: Panels) -> bool:
    return 0 < len(panels) <= MOST_PANELS and max(map(len, panels.values())) <= len(COLOURS)


def _is_number(level: str) -> bool:
    return level.replace(".", "", 1).lstrip("-").isdigit()
