"""What a split's name means: whether its rows are taught, probed with, or left alone."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from agent.corpora.manifest import Row

_OVERLAP = 0.01  # seconds that two cuts may share through rounding
_TRAIN = {"train", "training", "trainset", "trainval", "trn", "tr05", "pretrain"}
_TEST = {"test", "tests", "testing", "testset", "tst", "eval", "evaluation", "et05"}
_DEVELOPMENT = {"dev", "devel", "development", "devset", "devtest", "dt05", "val", "valid"}
_DEVELOPMENT |= {"validation", "heldout", "held", "holdout"}


def is_test(split: str) -> bool:
    """`test`, `test_clean`, `eval92`: a scenario probes with these."""
    return bool(_parts(split) & _TEST)


def is_held_out(split: str) -> bool:
    """A test, or `dev`, `valid`, `train_dev` and their like."""
    return bool(_parts(split) & (_TEST | _DEVELOPMENT))


def is_training(split: str) -> bool:
    return bool(_parts(split) & _TRAIN) and not is_held_out(split)


def is_split(name: str) -> bool:
    """Whether a folder of this name could be a split's."""
    return is_training(name) or is_held_out(name)


def taught_rows(rows: Sequence[Row]) -> list[Row]:
    """Those of the training splits or, if there are none, of all that are not held out.

    A row with no split is always taught.
    """
    splits = {row.split for row in rows}
    taught = set(filter(is_training, splits)) or {s for s in splits if not is_held_out(s)}
    return [row for row in rows if not row.split or row.split in taught]


def overlaps(rows: Sequence[Row], taught: Set[Row]) -> Iterator[tuple[Row, Row]]:
    """Held-out rows, each with a training row that is cut from the same part of the same file."""
    cuts: dict[Path, list[Row]] = defaultdict(list)
    for row in rows:
        if row.file:
            cuts[row.file.resolve()].append(row)
    for same_file in cuts.values():
        sounding: list[Row] = []
        for row in sorted(same_file, key=lambda row: row.start or 0):
            sounding = [r for r in sounding if (r.end or math.inf) > (row.start or 0) + _OVERLAP]
            for other in sounding:
                apart = row.channel and other.channel and row.channel != other.channel
                if (row in taught) != (other in taught) and not apart:
                    yield (other, row) if row in taught else (row, other)
            sounding.append(row)


def _parts(split: str) -> set[str]:
    return set(re.findall(r"(?:tr|dt|et)05|[^\W\d_]+", split.lower()))
