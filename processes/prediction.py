"""A3, the top of Figure 2: an utterance as its words in order, and what it predicts for A2.

W3 counts which word followed which. With v the last word claimed before w's best moment (or the
utterance's start), and s the model's scores,

    s_w += gain · sd(s) · log P(w | v) / P(w).

The spread of the scores sets the scale, so that one gain suits every word learner.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import Field

from processes.component import Component
from processes.models.base import Model
from processes.process import Process
from stores.clock import Clock
from stores.contents import Recognition
from stores.messages import Learned, Lesson, Message
from stores.support.arrays import Array
from stores.support.settings import Settings
from stores.views import Panel, Table

SHORTEST = 15  # frames: moments closer than this are rivals for one word, not neighbours
PRIOR = 20  # words' worth of P(w) in every P(w | v)


class PredictionConfig(Settings):
    gain: float = Field(
        0,
        ge=0,
        le=10,
        description="How much the words so far sway the next. 0 is off; 0.07 suits sentences "
        "with several keywords.",
    )


class Prediction(Component[PredictionConfig]):
    """Row 0 of W3 is the start of an utterance, and row v + 1 is word v."""

    Config = PredictionConfig
    axes = {"follows": ("before", "word"), "expected": ("word",)}  # noqa: RUF012

    def learn(self, order: list[int]) -> None:
        follows = self.weights.need("follows", (len(self.words) + 1, len(self.words)))
        np.add.at(follows, ([0, *(word + 1 for word in order[:-1])], order), 1)

    def revise(self, recognition: Recognition, activations: Array) -> Recognition:
        """Leaves in `state["expected"]` how likely each word was, where it sounded best."""
        if not self.config.gain or "follows" not in self.weights:
            return recognition
        from scipy.ndimage import uniform_filter1d

        scores = recognition.scores
        moments = uniform_filter1d(activations, SHORTEST, axis=0).argmax(axis=0)
        before = np.zeros(len(scores), np.int64)
        for word in sorted((found.word for found in recognition.words), key=moments.__getitem__):
            before[moments > moments[word] + SHORTEST] = word + 1
        usual, after = self._chances()
        expected = self.state["expected"] = after[before, np.arange(len(scores))]
        sway = self.config.gain * scores.std() * np.log(expected / usual)
        return replace(recognition, scores=scores + sway)

    def _chances(self) -> tuple[Array, Array]:
        """P(w), and P(w | v) with a row for each of W3's."""
        new = len(self.words) - self.weights["follows"].shape[1]
        follows = np.pad(self.weights["follows"], (0, new))
        usual = (follows.sum(axis=0) + 1) / (follows.sum() + len(self.words))
        return usual, (follows + PRIOR * usual) / (follows.sum(axis=1, keepdims=True) + PRIOR)

    def panels(self) -> list[Panel]:
        if "follows" not in self.weights:
            return []
        rows = [
            [word, ", ".join(f"{self.words[w]} {row[w]:.0%}" for w in np.argsort(-row)[:3])]
            for word, row in zip(["(start)", *self.words[:60]], self._chances()[1], strict=False)
        ]
        return [Table("Word order", "What A3 expects after each word.", ("after", "next"), rows)]


class Ordering(Process):
    """Goes over each lesson once it is learned, and counts the order of the words credited."""

    name = "ordering"
    hears = (Lesson,)

    def __init__(self, clock: Clock, model: Model[Any], prediction: Prediction) -> None:
        super().__init__(clock)
        self.model, self.prediction = model, prediction

    def handle(self, message: Message) -> None:
        assert isinstance(message, Lesson)
        if not (self.prediction.config.gain and message.credit.any() and self.model.ready):
            return
        self.memory.working.clear_passing()
        heard = self.model.conclude(message.frames, self.model.hear(message.frames)).words
        if order := [found.word for found in heard if message.credit[found.word]]:
            self.prediction.learn(order)
            self.post(Learned("word order", tuple(order)))
