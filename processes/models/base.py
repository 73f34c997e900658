"""The interface of a word learner."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, ClassVar

import numpy as np

from processes.component import C, Component
from processes.forms import Forms, FormsConfig
from stores.contents import Frames, Recognition
from stores.messages import Lesson
from stores.support.arrays import Array


@dataclass(frozen=True)
class Pace:
    """How a model would have its episodes replayed in a rest."""

    speed: float  # seconds of remembered speech in each second of quiet
    need: float = inf  # the most seconds of remembered speech that one rest is to replay
    weights: Array | None = None  # [episodes] how often each is drawn; by default all alike
    on_waking: bool = False  # in sleep: take all that it had time for in one bout, as it ends


@dataclass(frozen=True)
class Bout:
    """The episodes that one stretch of quiet had time for. There is at least one."""

    episodes: list[int]  # indexes in episodic memory
    rng: np.random.Generator
    asleep: bool
    progress: Array  # [episodes] how far through its `need` the rest is at each, from 0 to 1


class Model(Component[C], ABC):
    """Hears blocks, concludes at the pause, and learns from lessons.

    Long-term memory, and so the vocabulary, changes only between utterances. Every new word
    arrives in a lesson. Neither `hear` nor `conclude` may change the weights.

    A1, the speech units, is shown to the researcher if `hear` leaves it in `state["units"]`.
    """

    inputs: ClassVar[tuple[str, ...]] = ("audio", "features", "codes")
    calibrated: ClassVar[bool] = False
    """Whether its activations are probabilities. Its `conclude` must then do without `hear`."""
    credit: ClassVar[str] = "uniform"  # the credit rule, unless the scenario names one
    reads_links: ClassVar[bool] = False  # whether it uses word forms and their links
    episodic_seconds: ClassVar[float | None] = None  # the default capacity; None keeps everything

    @cached_property
    def forms(self) -> Forms:
        """The learner's word forms, to hear and find but not to teach. The wiring sets them."""
        return Forms(FormsConfig(), self.memory, self.seed, "forms")

    @property
    def ready(self) -> bool:
        """Whether it has anything to recognise with."""
        return self.memory.semantic.taught

    @property
    def heeds_recognition(self) -> bool:
        """Whether recognising the present speaker could change what it keeps, even if unasked.

        By default that is so for a voice that is not in memory, since it may adapt to one.
        """
        return self.memory.iconic.scene.speaker not in self.memory.episodic.speakers

    @property
    def wants_to_listen(self) -> float:
        """Seconds of unlabelled speech that it would like before its first lesson."""
        return 0.0

    def listen(self, frames: Frames) -> None:
        """Learn without labels from an overheard utterance."""

    @abstractmethod
    def hear(self, frames: Frames) -> Array:
        """Word activations, [frames × words], for the next block of the utterance.

        The result must not depend on how the utterance is cut into blocks: carry what is needed
        in `state`.
        """

    @abstractmethod
    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        """Score the utterance, from what the loop holds of it. Places are indices of `frames`."""

    @abstractmethod
    def learn(self, lesson: Lesson) -> None:
        """Learn from one trial. It is encoded in episodic memory afterwards."""

    def to_encode(self, lesson: Lesson) -> Lesson | None:
        """What episodic memory should keep of a lesson, if anything."""
        return None if lesson.overheard else lesson

    @property
    def replayers(self) -> list["Model[Any]"]:
        """The models that replay serves, in order: itself, or its members."""
        return [self]

    def pace(self, asleep: bool) -> Pace | None:
        """How it would use a rest, if at all. It is asked before each bout."""
        return None

    def replay(self, bout: Bout) -> None:
        """Learn from remembered episodes."""

    def rest(self, seconds: float, asleep: bool) -> bool:
        """Use a bout of quiet or a whole sleep, just past, in its own way. True if it learned."""
        return False
