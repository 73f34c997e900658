"""An experiment's file, and the conditions that it spells out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from agent import bundled
from agent.corpora.corpus import shared_corpus
from agent.corpora.manifest import files_of
from agent.io import yaml_file
from agent.io.yaml_file import Change
from agent.plugins import load_plugin
from agent.scenario import Scenario
from agent.simulation import Simulation
from agent.world.caregiver import Progress
from agent.world.script import Criterion
from stores.support.errors import InputError
from stores.support.settings import Settings

MAX_CONDITIONS = 1000
MAX_RUNS = 100_000
ALL_PAIRS_UP_TO = 5  # named conditions; more are each compared with the first only
YOKE = "yoked_to"

Levels = Annotated[tuple[Any, ...], Field(min_length=1)]
Split = Literal["label", "list_group", "voice", "speaker", "taught_in", "phase", "target"]


class Design(Settings):
    question: str = Field("", description="What the experiment asks. It heads the report.")
    scenario: str = Field(description="A scenario's file, a bundled name, or a manifest.")
    seeds: int = Field(10, ge=1, le=MAX_RUNS, description="Runs of each condition.")
    set: dict[str, Any] = Field({}, description="Scenario keys to change in every run.")
    conditions: dict[str, dict[str, Any] | None] = Field(
        {}, description="Each condition's name, and the keys that it changes."
    )
    grid: dict[str, Levels] = Field(
        {}, description="Keys and their values. Every combination is run in every condition."
    )
    by: tuple[Split, ...] = Field(
        (), description="Columns of probes.csv to split the measures by. Labels are contrasted."
    )
    criterion: Criterion = Criterion()

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        count = max(len(self.conditions), 1) * prod(map(len, self.grid.values()))
        if count > MAX_CONDITIONS or count * self.seeds > MAX_RUNS:
            raise ValueError(
                f"{count:,} conditions of {self.seeds:,} seeds are past the limits of "
                f"{MAX_CONDITIONS:,} conditions and {MAX_RUNS:,} runs; split the experiment"
            )
        for key, values in self.grid.items():
            if len({label(value) for value in values}) < len(values):
                raise ValueError(f"grid: {key} has a value twice; remove one")
        return self


@dataclass(frozen=True)
class Condition:
    """One cell of the design. A yoked one replays the feedback of the cell named `master`."""

    name: str
    levels: Mapping[str, str]  # of each factor: the named condition, and each key of the grid
    scenario: Scenario
    master: str | None = None
    reads: tuple[Path, ...] = ()  # the recordings that it may play

    @property
    def columns(self) -> dict[str, Any]:
        """Its name and, where there is a grid, its levels."""
        return {"condition": self.name, **({} if [*self.levels] == ["group"] else self.levels)}


@dataclass(frozen=True)
class Experiment:
    name: str
    design: Design
    conditions: Sequence[Condition]
    plugin: Path | None = None
    overrides: Sequence[str] = ()

    @classmethod
    def load(
        cls,
        file: Path | str,
        overrides: Sequence[str] = (),
        seeds: int | None = None,
        plugin: Path | None = None,
    ) -> "Experiment":
        """A file or a bundled name, with every condition checked. `overrides` act on all runs."""
        load_plugin(plugin)
        path = bundled.find(file)
        seeded = [] if seeds is None else [Change(("seeds",), seeds, "--seeds")]
        design = yaml_file.load(path, Design, seeded)
        reader = _Reader(path, design, overrides, plugin)
        names = design.conditions or ["all"]
        cells = product(names, *(range(len(values)) for values in design.grid.values()))
        conditions = [reader.condition(cell[0], cell[1:]) for cell in cells]
        return cls(path.stem, design, conditions, plugin, tuple(overrides))

    @property
    def factors(self) -> list[str]:
        return list(self.conditions[0].levels)

    def pairs(self) -> Iterator[tuple[Condition, Condition]]:
        """(condition, what it is compared with): the two differ in one factor only."""
        first = self.conditions[0].levels
        few = len(self.design.conditions) <= ALL_PAIRS_UP_TO
        for earlier, later in combinations(self.conditions, 2):
            factor, *others = (f for f in first if earlier.levels[f] != later.levels[f])
            if not others and (
                earlier.levels[factor] == first[factor] or (few and factor == "group")
            ):
                yield later, earlier


def label(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def cell_name(levels: Mapping[str, str]) -> str:
    """As in "praise, delay_seconds=2". A key goes by its last part, unless two end alike."""
    ends = [key.rpartition(".")[2] for key in levels]
    keys = ends if len({*ends}) == len(ends) else list(levels)
    pairs = zip(keys, levels.values(), strict=True)
    return ", ".join(level if key == "group" else f"{key}={level}" for key, level in pairs)


def leaves(section: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value that a section changes, after its keys. One with a `name` is replaced whole."""
    for key, value in section.items():
        if isinstance(value, dict) and value and "name" not in value:
            yield from (((key, *keys), leaf) for keys, leaf in leaves(value))
        else:
            yield (key,), value


class _Reader:
    def __init__(
        self, path: Path, design: Design, overrides: Sequence[str], plugin: Path | None
    ) -> None:
        self.design, self.overrides, self.plugin = design, overrides, plugin
        self.folder, self.places = path.parent, yaml_file.read_document(path).places
        try:
            beside = self.folder / design.scenario
            self.source = bundled.find(
                beside if beside.suffix or beside.is_file() else design.scenario
            )
        except InputError as error:
            raise InputError(f"{self.places['scenario',]}: scenario: {error}") from None

    def condition(self, group: str, places: Sequence[int]) -> Condition:
        design = self.design
        own = dict(design.conditions.get(group) or {})
        master = self._master(group, own.pop(YOKE)) if YOKE in own else None
        changes = list(self._changes(own, ("conditions", group)))
        levels = {"group": group} if design.conditions or not design.grid else {}
        for (key, values), place in zip(design.grid.items(), places, strict=True):
            gridded = list(self._changes({key: values[place]}, ("grid",)))
            for change in gridded:
                if any(change.keys == other.keys for other in changes):
                    raise InputError(
                        f"{change.place}: {key} is also set by the condition '{group}'."
                    )
            changes += gridded
            levels[key] = label(values[place])
        for change in changes:
            if change.keys == ("seed",):
                raise InputError(f"{change.place}: conditions share their seeds. Use `seeds`.")
        if master:
            where = self.places["conditions", group]
            changes += [Change(("caregiver", "feedback"), "yoked", where)]
            changes += [Change(("caregiver", YOKE), [], where)]
        for override, change in product(self.overrides, changes):
            keys = tuple(override.partition("=")[0].strip().split("."))
            if change.keys[: len(keys)] == keys:
                raise InputError(f"--set {override}: would undo {change.place}. Edit the file.")
        name = cell_name(levels)
        try:
            common = self._changes(design.set, ("set",))
            scenario, reads = self._checked([*common, *changes, *self.overrides])
        except InputError as error:
            raise InputError(f"{error}\n(in the condition: {name})") from None
        yoked_to = master and cell_name(levels | {"group": master})
        return Condition(name, levels, scenario, yoked_to, reads)

    def _checked(self, changes: yaml_file.Overrides) -> tuple[Scenario, tuple[Path, ...]]:
        """The scenario and its recordings. Setting a run up finds its mistakes, and one that is
        told its progress skips any practice.
        """
        scenario = bundled.load_scenario(self.source, changes)
        simulation = Simulation(scenario, None, Progress(), self.plugin, shared_corpus)
        # Speech is rendered here, once: eSpeak NG would give each machine different samples.
        if scenario.speech and scenario.speech.has_corpus and simulation.corpus.manifest:
            update = {"speech": scenario.speech.voices_only(), "corpus": simulation.corpus.manifest}
            scenario = scenario.model_copy(update=update)
        return scenario, files_of(simulation.curriculum.rows)

    def _master(self, group: str, master: Any) -> str:
        free = [name for name, own in self.design.conditions.items() if YOKE not in (own or {})]
        where = f"{self.places['conditions', group, YOKE]}: {YOKE}"
        if label(master) not in free:
            raise InputError(f"{where}: name a condition that is not yoked: {', '.join(free)}.")
        if self.design.seeds < 2:
            raise InputError(f"{where}: replays another seed's feedback, so it needs two seeds.")
        return label(master)

    def _changes(self, values: Mapping[str, Any], at: tuple[str, ...]) -> Iterator[Change]:
        for path, value in leaves(values):
            known = (self.places.get(keys) for keys in ((*at, *path), (*at, *path[:-1]), ()))
            keys = tuple(".".join(path).split("."))
            yield Change(keys, value, next(filter(None, known)), self.folder)
