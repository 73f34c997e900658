"""A learner, with the usual ways of presenting recordings to it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from agent import recordings
from agent.corpora.manifest import Row
from agent.results import Result, Transcriber
from agent.wiring import Wiring
from stores.clock import Steps
from stores.messages import NIGHT_SECONDS, Scene
from stores.support.arrays import Array
from stores.support.errors import InputError


class Learner(Wiring):
    """`Learner()` is empty; `Learner(model="nmf")` takes the keys of `LearnerConfig`."""

    def learn(
        self,
        rows: Sequence[Row],
        progress: Callable[[], None] = lambda: None,
        noise: Sequence[Path] = (),
        done: int = 0,
        overheard: Sequence[Row] = (),
    ) -> "Learner":
        """Present each row with its keywords in view, then sleep. `progress` hears of each row.

        The `overheard` rows are played first, with nothing in view. A learner that was saved after
        `done` of the `rows` goes on from there.
        """
        recordings.accept(self, [*rows, *overheard])
        if not done:
            self.surface.run(self.surface.hush())
            recordings.practise(self, rows, noise)
        self.recogniser.unread = True
        try:
            if not done:
                recordings.overhear(self, overheard)
                recordings.overhear(self, rows, self.model.wants_to_listen)
            recordings.teach(self, rows[done:], progress)
        finally:
            self.recogniser.unread = False
        self.surface.run(self.surface.sleep(self.memory.ticks(NIGHT_SECONDS)))
        return self

    def recognise(self, rows: Sequence[Row]) -> Iterator[Result]:
        """A result for each row, in order. The learner is left as it was."""
        probe = self.for_probe()
        probe.recogniser.answers_only = True
        return recordings.transcribe(probe, rows)

    def listen(self, chunks: Iterable[Array], speaker: str = "") -> Iterator[Result]:
        """A result for each utterance in a stream of 16 kHz samples, as soon as it has ended."""
        if self.memory.semantic.input not in (None, "audio"):
            raise InputError(f"This learner needs {self.memory.semantic.input}, not audio.")
        probe = self.for_probe()
        probe.recogniser.answers_only = True
        surface, clock = probe.surface, probe.clock
        surface.run(surface.hush())
        clock.observers.append(notes := Transcriber(probe.memory))
        surface.show(Scene(speaker=speaker))

        def play() -> Steps:
            for samples in chunks:
                yield from surface.feed(samples)
            yield from surface.hush()

        origin, count, playing = clock.tick, 0, clock.process(play())
        while not playing.processed:
            clock.step()
            if notes.recognitions:
                count += 1
                yield notes.take(str(count), origin)
