"""The recogniser: the model, listening to the phonological loop."""

from dataclasses import replace
from typing import Any

from processes.credit.base import Rule
from processes.gaze import Gaze
from processes.models.base import Model
from processes.prediction import Prediction
from processes.process import Process
from stores.clock import Clock
from stores.contents import Found, Recognition
from stores.messages import Activated, Attended, Message, Pause, Recognised


class Recogniser(Process):
    """Recognises whatever is attended to, once the model is ready.

    Whoever drives the learner may say what it will not read, which changes nothing but speed. With
    `unread` it will ask for no answer, and with `answers_only` for no activations on the way to
    one. Each is then worked out only if the learner itself needs it, and as late as can be.
    """

    name = "recognition"
    hears = (Attended, Pause)

    def __init__(
        self, clock: Clock, model: Model[Any], prediction: Prediction, rule: Rule[Any]
    ) -> None:
        super().__init__(clock)
        self.model, self.prediction, self.rule = model, prediction, rule
        self.unread = self.answers_only = False

    @property
    def _wanted(self) -> bool:
        choosy = self.memory.working.slots is not None  # the words heard then guide the eyes
        read = not self.unread or choosy or self.clock.observers or self.model.heeds_recognition
        return bool(read or self.rule.heeds_recognition) and self.model.ready

    def handle(self, message: Message) -> None:
        working = self.memory.working
        if isinstance(message, Attended):
            if message.first:
                working.recognising = self._wanted and not message.lapse
            looking = working.shelves.get(Gaze.name)
            if working.recognising and (looking or not self.answers_only):
                self._activate()
        elif isinstance(message, Pause) and message.kept:
            self.post(Recognised(self._conclude() if working.recognising else None))

    def _activate(self) -> None:
        if len(frames := self.memory.working.unheard()):
            self.post(Activated(frames.ticks, self.model.hear(frames)))

    def _conclude(self) -> Recognition:
        if not self.model.calibrated or self.prediction.config.gain:
            self._activate()
        frames, activations = self.memory.working.utterance(), self.memory.working.activations()[1]
        recognition = self.prediction.revise(self.model.conclude(frames, activations), activations)
        ticks = frames.ticks
        words = (
            Found(found.word, int(ticks[found.start]), int(ticks[found.end - 1]) + 1)
            for found in recognition.words
        )
        return replace(recognition, words=tuple(words))
