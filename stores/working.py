"""Working memory: all activations, in a phonological loop, a sketchpad and an episodic buffer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from stores.base import Shelves, Store
from stores.contents import Frames, Look, Recognition
from stores.messages import (
    Activated,
    Attended,
    Cue,
    Fade,
    Feedback,
    Gazed,
    Lesson,
    Looked,
    Message,
    Pause,
    Recognised,
    Response,
    Scene,
    Sleep,
    Waiting,
    Wake,
)
from stores.support.arrays import Array, Labelled
from stores.support.records import Record
from stores.support.wording import so_many

SKETCHPAD_SLOTS = 4
_LAPSE = "lapse"


@dataclass(frozen=True, eq=False)
class Binding(Record):
    """An utterance tied to its scene and any response, until feedback comes or it fades."""

    frames: Frames
    looked: Looked
    recognition: Recognition | None
    response: Response | None
    cue: Cue
    fades: int
    right: bool | None = None
    lapse: bool = False  # whether it went unheeded, and so will teach nothing


class WorkingMemory(Store):
    """The loop holds `loop_span` ticks of one utterance, the sketchpad `slots` objects, and the
    buffer one binding for `buffer_span` ticks.

    A binding that has had its feedback, has faded or has been displaced waits in `released`
    until the learner is not listening, so long-term memory never changes within an utterance.
    """

    name = "working"
    kept = (
        "listening",
        "recognising",
        "awaited",
        "asleep",
        "quiet_since",
        "slept",
        "loop",
        "activated",
        "recognition",
        "cue",
        "looks",
        "sketchpad",
        "buffer",
        "released",
        "shelves",
        "passing",
    )

    def __init__(self, loop_span: int, slots: int | None, buffer_span: int) -> None:
        self.loop_span, self.slots, self.buffer_span = loop_span, slots, buffer_span
        self.listening = self.recognising = False
        self.awaited = False  # whether the caregiver is waiting for an answer
        self.asleep = False
        self.quiet_since = 0  # the tick at which it last stopped listening, fell asleep or woke
        self.slept = 0  # the ticks of its last sleep
        self.loop: list[Frames] = []
        self.activated: list[Activated] = []
        self.recognition: Recognition | None = None
        self.cue = Cue(())
        self.looks: tuple[Look, ...] = ()  # at the present scene
        self.sketchpad = Looked(Scene(), (), np.zeros((0, 0), np.float32))
        self.buffer: Binding | None = None
        self.released: list[Binding] = []
        self.shelves = Shelves()  # state carried from block to block
        self.passing = Shelves()  # the same, but emptied when an utterance begins

    def receive(self, message: Message, now: int) -> None:
        match message:
            case Attended():
                self._attend(message)
            case Activated():
                self.activated.append(message)
            case Gazed():
                self.looks += message.looks
            case Cue():
                self.cue = message
            case Pause():
                self.listening, self.quiet_since = False, now
            case Recognised():
                self.recognition = message.recognition
            case Looked():
                self._bind(message, now)
            case Waiting():
                self.awaited = True
            case Response() if self.buffer:
                self.awaited, self.buffer = False, replace(self.buffer, response=message)
            case Feedback() if self.buffer and now < self.buffer.fades:
                self.buffer = replace(self.buffer, right=message.right)
                self._release()
            case Fade() if self.buffer and now >= self.buffer.fades:
                self._release()
            case Lesson():
                self.released.pop(0)
            case Sleep():
                self.asleep, self.quiet_since = True, now
            case Wake():
                self.slept = now - self.quiet_since
                self.asleep, self.quiet_since = False, now

    def change_scene(self) -> None:
        """Nobody is waiting any more, and an utterance that got no answer can get no feedback."""
        self.awaited, self.looks = False, ()
        if self.buffer and self.buffer.response is None:
            self._release()

    def clear_passing(self) -> None:
        for shelf in self.passing.values():
            shelf.clear()

    def _attend(self, message: Attended) -> None:
        if message.first:
            self.listening, self.loop, self.activated, self.recognition = True, [], [], None
            self.recognising = False
            self.clear_passing()
            if message.lapse:
                self.passing.of(_LAPSE)[_LAPSE] = np.ones(1, bool)
        self.loop.append(message.frames)
        oldest = self._oldest()
        needed = min(oldest, self._heard_to() + 1) if self.recognising else oldest
        while self.loop[0].ticks[-1] < needed:
            self.loop.pop(0)
        while self.activated[1:] and self.activated[0].ticks[-1] < oldest:
            self.activated.pop(0)

    def _bind(self, looked: Looked, now: int) -> None:
        self._release()
        fades = now + self.buffer_span
        lapse = bool(self.passing.get(_LAPSE))
        self.buffer = Binding(
            self.utterance(), looked, self.recognition, None, self.cue, fades, lapse=lapse
        )
        self.sketchpad, self.cue = looked, Cue(())

    def _release(self) -> None:
        if self.buffer and not self.buffer.lapse:
            self.released.append(self.buffer)
        self.buffer = None

    def _oldest(self) -> int:
        return int(self.loop[-1].ticks[-1]) + 1 - self.loop_span if self.loop else 0

    def _heard_to(self) -> int:
        return int(self.activated[-1].ticks[-1]) if self.activated else -1

    def unheard(self) -> Frames:
        """The frames of the latest utterance that have no activations yet."""
        last = self._heard_to()
        return Frames.joined([block for block in self.loop if block.ticks[0] > last])

    def room_for(self, scene: Scene) -> int:
        """The sketchpad's capacity. Tags are given, not perceived, so by default all are held."""
        if self.slots:
            return self.slots
        return (
            SKETCHPAD_SLOTS if any(slot.tag is None for slot in scene.slots) else len(scene.slots)
        )

    def utterance(self) -> Frames:
        """What the loop still holds of the latest utterance."""
        frames = Frames.joined(self.loop)
        lost = int(frames.ticks.searchsorted(self._oldest()))
        return frames[lost:] if lost else frames

    def activations(self) -> tuple[Array, Array]:
        """The ticks and the word activations, [frames × words], that the loop still holds."""
        if not self.activated:
            return np.zeros(0, np.int64), np.zeros((0, 0), np.float32)
        ticks = np.concatenate([block.ticks for block in self.activated])
        lost = ticks.searchsorted(self._oldest())
        return ticks[lost:], np.concatenate([block.activations for block in self.activated])[lost:]

    def snapshot(self, now: int, words: Sequence[str]) -> dict[str, Labelled]:
        frames = self.utterance()
        arrays = {
            f"loop/{name}": Labelled(
                values, ("tick", "feature")[: values.ndim], {"tick": frames.ticks.tolist()}
            )
            for name, values in vars(frames).items()
            if name != "ticks" and values is not None
        }
        ticks, values = self.activations()
        labels = {"tick": ticks.tolist(), "word": words[: values.shape[1]]}
        arrays["activations"] = Labelled(values, ("tick", "word"), labels)
        if self.recognition:
            scores = self.recognition.scores
            arrays["scores"] = Labelled(scores, ("word",), {"word": words[: len(scores)]})
        places = np.array([look.place for look in self.looks], np.int64)
        arrays["looks"] = Labelled(places, ("tick",), {"tick": [look.tick for look in self.looks]})
        meanings = self.sketchpad.meanings
        labels = {"slot": self.sketchpad.places, "word": words[: meanings.shape[1]]}
        arrays["sketchpad"] = Labelled(meanings, ("slot", "word"), labels)
        left = [self.buffer.fades - now] if self.buffer else []
        arrays["buffer/ticks_left"] = Labelled(np.array(left, np.int64), ("binding",))
        return arrays | self.passing.labelled(words) | self.shelves.labelled(words)

    def describe(self, now: int) -> str:
        buffer = f"fades in {self.buffer.fades - now} ticks" if self.buffer else "empty"
        return (
            f"loop: {so_many(len(self.utterance()), 'frame')}; "
            f"sketchpad: {so_many(len(self.sketchpad.places), 'thing')}; buffer: {buffer}"
        )
