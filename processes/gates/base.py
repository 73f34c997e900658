"""The interface of a gate, and the settings that all gates share."""

from abc import ABC, abstractmethod
from typing import TypeVar

import numpy as np
from pydantic import Field

from processes.audio.frontend import Sense
from processes.component import Component
from processes.registry import Named
from stores.base import Shelf
from stores.messages import Heard
from stores.rewards import Regime
from stores.support.arrays import Array


class GateConfig(Named):
    fill_seconds: float = Field(
        0.2, ge=0, le=1, description="Gaps between speech frames up to this long are passed too."
    )
    margin_seconds: float = Field(
        0.04, ge=0, le=1, description="How much is passed before and after speech."
    )
    pause_seconds: float = Field(
        0.4, gt=0, le=10, description="How long a silence ends an utterance."
    )
    shortest_seconds: float = Field(
        0.05, ge=0, le=10, description="Less speech than this is not an utterance."
    )
    longest_seconds: float = Field(
        15, ge=1, le=600, description="An utterance is ended after this long, pause or no pause."
    )


G = TypeVar("G", bound=GateConfig)


class Gate(Component[G], ABC):
    blocks = True  # if not, every frame passes, and its judgements only end utterances
    senses: tuple[Sense, ...] = ()  # what hearing must work out for it, beyond the front end

    @property
    def lag(self) -> int:
        """Frames of look-ahead."""
        return 0

    @property
    def keeps_learning(self) -> bool:
        """Whether it asks to be rewarded in teaching trials."""
        return False

    @property
    def wants_practice(self) -> Regime | None:
        """The training that it needs before words are taught."""
        return None

    @property
    def carried(self) -> Shelf:
        """Its state from block to block. It is emptied when a recording ends."""
        return self.memory.working.shelves.of(f"gate/{self.name}", self.axes)

    def pass_the_end(self, speech: Array) -> None:
        """Let speech in a recording's last `lag` frames run on: it may end in a faint sound."""
        ending = speech[max(len(speech) - self.lag, 0) :]
        ending |= np.logical_or.accumulate(ending)

    @abstractmethod
    def judge(self, heard: Heard) -> Array:
        """Whether each frame is speech, for every frame not yet judged but the latest `lag`.

        With the last block of a recording, those are judged as well.
        """
