"""A table of people's results, with a row for each mean, matched to an experiment's measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agent.corpora.manifest import list_faults
from agent.io.tables import Sheet, read_table
from agent.lab.experiments.design import Experiment
from agent.lab.experiments.measures import NO_LABEL, SHARES, Measure
from stores.support.arrays import Array
from stores.support.errors import InputError


@dataclass(frozen=True)
class Datum:
    where: str
    condition: str
    measure: Measure
    value: float
    scale: float  # errors are divided by it, so that measures in other units can be mixed
    fold: str


def read_people(path: Path, experiment: Experiment) -> list[Datum]:
    optional = {"scale", "fold", *experiment.design.by}
    table = read_table(path, optional, required=("condition", "measure", "value"))
    data, faults = [], []
    for line, cells in table:
        try:
            data.append(_datum(f"{path}:{line}", cells, table, experiment))
        except ValueError as error:
            faults.append(f"{path}:{line}: {error}.")
    if faults:
        raise InputError(list_faults(path, faults))
    if not data:
        raise InputError(f"{path}: has no rows under its headings. Add one for each mean.")
    return data


def _datum(where: str, cells: dict[str, str], table: Sheet, experiment: Experiment) -> Datum:
    names = [condition.name for condition in experiment.conditions]
    if cells["condition"] not in names:
        some = "; ".join(names[:8])
        raise ValueError(f"the experiment has no condition '{cells['condition']}'. It has: {some}")
    groups = (cells.get(key) or NO_LABEL * (key == "label") for key in experiment.design.by)
    scale = table.number(cells.get("scale") or "1")
    if scale <= 0:
        raise ValueError("scale must be above 0")
    if "fold" in cells and not cells["fold"]:
        raise ValueError("fold is empty. Fill it in every row, or remove the column")
    measure, value = Measure(cells["measure"], tuple(groups)), table.number(cells["value"])
    if measure.kind in SHARES and not 0 <= value <= 1:
        raise ValueError(f"{measure.kind} is a share from 0 to 1, so write 55% as 0.55")
    return Datum(where, cells["condition"], measure, value, scale, cells.get("fold", ""))


def folds_of(data: Sequence[Datum], count: int) -> Array:
    """Each row's fold: the table's own, or else the conditions dealt out in order of name."""
    own: dict[str, str] = {}
    for datum in data:
        if own.setdefault(datum.condition, datum.fold) != datum.fold:
            raise InputError(f"{datum.where}: '{datum.condition}' is in two folds. Give it one.")
    if data[0].fold and count > 1:
        return np.array([datum.fold for datum in data])
    names = sorted(own)
    return np.array([str(1 + names.index(datum.condition) % count) for datum in data])
