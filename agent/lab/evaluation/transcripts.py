"""What a learner heard, as a TextGrid for each recording."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from agent.corpora.manifest import Row, WordTime
from agent.corpora.textgrid import write_textgrid
from agent.results import Result
from stores.support.errors import InputError


class Transcripts:
    """Tiers `words` and `speech`. Rows cut from one file share a TextGrid, on that file's clock.

    The TextGrids have the recordings' names, and the same folders below the one that they share.
    """

    def __init__(self, rows: Sequence[Row], folder: Path, force: bool = False) -> None:
        sources = {row: _source(row) for row in rows}
        files = set(sources.values())
        shared = Path(os.path.commonpath([file.parent for file in files] or [Path()]))
        stems = Counter(file.with_suffix("") for file in files)
        self.paths = {}
        for row, file in sources.items():
            name = file.with_suffix("") if stems[file.with_suffix("")] == 1 else file
            self.paths[row] = path = folder / f"{name.relative_to(shared)}.TextGrid"
            if path.exists() and not force:
                raise InputError(f"{path}: exists. Choose another folder, or add --force.")
        self.awaited = Counter(self.paths[row] for row in rows)
        self.tiers: dict[Path, dict[str, list[WordTime]]] = defaultdict(
            lambda: {"words": [], "speech": []}
        )

    def add(self, row: Row, result: Result) -> None:
        """Take a row's result, and write its TextGrid if no other row belongs in it."""
        path, at = self.paths[row], row.start or 0
        speech = [WordTime("speech", start, end) for start, end in result.speech]
        for tier, labels in (("words", result.words), ("speech", speech)):
            self.tiers[path][tier] += (
                WordTime(w.word, round(at + w.start, 4), round(at + w.end, 4)) for w in labels
            )
        self.awaited[path] -= 1
        if not self.awaited[path]:
            write_textgrid(path, row.whole_seconds(), self.tiers.pop(path))


def _source(row: Row) -> Path:
    if not (file := row.file):
        raise InputError(f"{row.where}: gives codes, and a TextGrid needs a recording. Use --json.")
    return file.parent.resolve() / file.name
