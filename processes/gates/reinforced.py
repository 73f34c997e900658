"""What the two actor-critic gates share: exploring, and keeping a sample until its review."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np
from pydantic import Field

from processes.gates.base import Gate, GateConfig
from stores.base import Shelf
from stores.messages import Heard
from stores.support.arrays import Array


class ReinforcedConfig(GateConfig):
    discount: float = Field(0.9, ge=0, le=0.99, description="γ, the discount for each frame.")
    error_weight: float = Field(
        2, gt=0, le=10, description="How many times a wrong frame counts for a right one."
    )
    keeps_learning: bool = Field(
        False, description="Go on exploring and being rewarded in a scenario's teaching trials."
    )


R = TypeVar("R", bound=ReinforcedConfig)


class ReinforcedGate(Gate[R]):
    """In practice the actor draws its choices at random, by their probabilities. Otherwise it
    takes the likelier one. Until its first review it has no opinion, and passes everything.
    """

    @property
    def keeps_learning(self) -> bool:
        return self.config.keeps_learning

    @property
    def sample(self) -> Shelf:
        """The eligibility trace: what was sensed, done and earned since the practice began."""
        return self.memory.working.shelves.of(f"gate/{self.name}/sample", self.axes)

    @property
    def practising(self) -> bool:
        return "drill" in self.sample

    @property
    def drilled(self) -> bool:
        return self.practising and bool(self.sample["drill"][0])

    @property
    def reviews(self) -> int:
        return int(self.weights["reviews"][0]) if "reviews" in self.weights else 0

    def begin(self, drill: bool) -> None:
        self.sample.clear()
        self.sample.update(
            drill=np.array([drill]), actions=np.zeros(0, bool), rewards=np.zeros(0, np.float32)
        )

    def choose(self, preference: Array) -> Array:
        """The actions for the next frames, given the log odds of passing each."""
        if not self.practising:
            return preference >= 0
        done = len(self.sample["actions"])
        chosen: Array = (
            preference > self.rng(self.reviews).logistic(size=done + len(preference))[done:]
        )
        return chosen

    def acted(self, heard: Heard, speech: Array) -> int:
        """Note the judgements just made, and return the tick of the first."""
        self.sample.extend("actions", speech)
        return heard.start + len(heard) - (0 if heard.last else self.lag) - len(speech)

    def reward(self, rewards: Array) -> None:
        self.sample.extend("rewards", rewards)

    def review(self, plastic: bool) -> bool:
        """End the sample, and say whether anything was learned from it."""
        sample = self.sample
        learns = plastic and len(sample.get("rewards", ())) > 1
        if learns:
            self.learn(sample["actions"], sample["rewards"])
            self.weights.need("reviews", (1,), np.int64)[0] += 1
        sample.clear()
        return learns

    @abstractmethod
    def learn(self, actions: Array, rewards: Array) -> None:
        """Change the weights, given the sample's actions and their rewards of 1 or -1."""

    def glance(self) -> list[str]:
        return [f"{self.name} gate: rewarded for {self.reviews:,} samples"]
