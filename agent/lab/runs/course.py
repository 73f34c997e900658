"""`learn` with checkpoints: a learner, and how many of the rows it has been taught."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from zipfile import is_zipfile

from agent import saving
from agent.config import LearnerConfig
from agent.corpora.manifest import Row, files_of
from agent.io.archive import damaged, read_archive
from agent.io.fingerprints import contents
from agent.lab.runs.checkpoint import advising, periodically
from agent.learner import Learner
from agent.vetting import digest
from stores.support.errors import InputError


class Course:
    """The rows to teach, and all else that decides what is saved in `out`."""

    def __init__(
        self,
        rows: Sequence[Row],
        config: LearnerConfig,
        files: Sequence[Path],
        out: Path,
        overheard: Sequence[Row] = (),
    ) -> None:
        self.rows, self.config, self.files, self.out = rows, config, files, out
        self.checkpoint = out.with_name(f"{out.name}.checkpoint")
        self.overheard, self.done = overheard, 0

    @cached_property
    def fingerprint(self) -> str:
        rows = [*self.rows, *self.overheard]
        files = contents(dict.fromkeys([*self.files, *files_of(rows)]))
        lines = [row.where.rpartition(":")[2] for row in rows]
        return digest([self.config.model_dump(mode="json"), files, lines])

    def has_finished(self) -> bool:
        if self.checkpoint.exists() or not is_zipfile(self.out):
            return False
        return read_archive(self.out).get("course") == self.fingerprint

    def resumed(self) -> Learner | None:
        """The learner as the checkpoint has it, if there is one."""
        if not self.checkpoint.exists():
            return None
        tree = read_archive(self.checkpoint)
        if tree.get("course") != self.fingerprint:
            raise InputError(
                f"{self.checkpoint}: the settings, the rows or their recordings have changed since "
                "this was saved. Put them back as they were, or start again without --resume."
            )
        if not (isinstance(done := tree.get("done"), int) and 0 < done <= len(self.rows)):
            raise damaged(self.checkpoint)
        self.done = done
        return saving.load(self.checkpoint)

    def teach(self, learner: Learner, noise: Sequence[Path], advance: Callable[[], None]) -> None:
        """Teach the rows that are left, with a checkpoint now and then."""

        def save() -> None:
            saving.save(learner, self.checkpoint, course=self.fingerprint, done=self.done)

        def after_row() -> None:
            self.done += 1
            advance()
            save_if_due()

        save_if_due = periodically(save, at_once=False)
        advice = "To go on from the last checkpoint, add --resume to the same command."
        with advising(advice, self.checkpoint):
            learner.learn(self.rows, after_row, noise, self.done, self.overheard)

    def finish(self, learner: Learner, resumable: bool) -> None:
        """If `resumable`, a repeat of the command will know that it has nothing to do."""
        saving.save(learner, self.out, **({"course": self.fingerprint} if resumable else {}))
        self.checkpoint.unlink(missing_ok=True)
