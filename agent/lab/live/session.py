"""One run of `acorns live`: it obeys the page, lets time pass, and says what to draw.

Everything is kept here and nothing in the page, so reloading the page loses nothing.
"""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from agent import saving
from agent.corpora.espeak import espeak
from agent.corpora.manifest import as_word
from agent.io.files import numbered_folder, quoted
from agent.lab.live import orders, sounds
from agent.lab.live.keeping import write_sitting
from agent.lab.live.notes import Table
from agent.lab.live.playback import Playback
from agent.lab.live.sitting import Sitting
from agent.lab.live.starting import Setup
from agent.lab.live.things import PICTURES, THINGS
from agent.lab.live.view import view
from processes.models.default.config import DefaultConfig
from stores.support.arrays import Array
from stores.support.errors import InputError
from stores.support.seeds import child
from stores.support.threads import limit_threads

SYNTHETIC = "espeak"  # the speaker of typed sentences
_LONGEST_TURN = 0.25  # seconds. With no microphone, a slow learner's time slows too.
_MOST_WORDS = 200  # of a saved learner's, that go on the shelf


class Session:
    now: Sitting | Playback

    def __init__(self, setup: Setup) -> None:
        self.setup, self.out = setup, setup.out
        self.shelf, self.pictures = list(THINGS), dict(PICTURES)
        self.language = "en-gb"
        self._start(setup.first)
        self.greet()

    def _start(self, start: orders.Start) -> None:
        with limit_threads():
            self.now = self.setup.begin(start)
        self.start = start
        self._saved = self._progress
        self._shelve(self.now.learner.words[:_MOST_WORDS])

    def _shelve(self, things: Sequence[str]) -> None:
        self.shelf = list(dict.fromkeys([*things, *self.shelf]))

    def greet(self) -> None:
        """A page has opened, which has been told nothing yet."""
        self._told: dict[str, Any] = {}
        self._microphone: sounds.Microphone | None = None
        self._until = time.monotonic()  # on the wall, how far time has been let pass

    def turn(self, messages: Sequence[str | bytes]) -> list[str | bytes]:
        """Take in orders and sound. Returns any sound to play, and what has changed on the page."""
        replies: list[str | bytes] = []
        with limit_threads():
            for message in [*messages, None]:
                try:
                    replies += self._take(message)
                except InputError as error:
                    replies.append(json.dumps({"notice": str(error), "bad": True}))
        state = view(self.now)
        state |= {"shelf": self.shelf, "pictures": self.pictures, "unsaved": self.unsaved}
        changed = {key: value for key, value in state.items() if self._told.get(key) != value}
        if not self._told:
            changed["begun"] = self._begun()
        self._told = state
        return [*replies, json.dumps(changed)] if changed else replies

    def _take(self, message: str | bytes | None) -> list[str | bytes]:
        if message is None:
            return [sounds.to_bytes(sound) for sound in self._pass_time()]
        if isinstance(message, str):
            notice = self._obey(orders.read_order(message))
            return (
                [json.dumps({"notice": notice, "choices": self.setup.choices()})] if notice else []
            )
        if self._microphone and isinstance(self.now, Sitting):
            self.now.hear(self._microphone.samples(message))
        return []

    def _pass_time(self) -> list[Array]:
        """Returns the sound for the page to play. A microphone brings its own time."""
        now, tick = self.now, self.now.learner.memory.tick_seconds
        wall = time.monotonic()
        self._until = max(self._until, wall - _LONGEST_TURN)
        seconds = (wall - self._until) // tick * tick
        self._until += seconds
        if isinstance(now, Playback):
            return now.wait(seconds)
        if now.asleep:
            now.dream()
        elif not self._microphone:
            return now.wait(seconds)
        return []

    def _begun(self) -> dict[str, Any]:
        """What a page needs once, as it opens or as a learner starts."""
        now, config = self.now, self.now.learner.config
        languages: list[str] = []
        with suppress(InputError):  # a typed sentence then says how to install eSpeak NG
            languages = espeak().languages
        return {
            "model": config.model.name,
            "participant": config.model_dump(mode="json")["participant"],
            "needsSleep": isinstance(config.model, DefaultConfig) and not config.model.echo,
            "learner": self.start.learner,
            "scenario": now.name if isinstance(now, Playback) else None,
            "description": now.simulation.scenario.description if isinstance(now, Playback) else "",
            "table": asdict(now.table if isinstance(now, Sitting) else Table()),
            "choices": self.setup.choices(),
            "mostInView": orders.MOST_IN_VIEW,
            "language": self.language,
            "languages": languages,
        }

    def _obey(self, order: orders.Order) -> str | None:
        """Returns any notice for the page."""
        match order, self.now:
            case orders.Start() as start, _:
                self._start(start)
                self._told = {}
            case orders.Save(sound=sound), _:
                return self.save(sound)
            case orders.Listen(rate=rate), now:
                self._microphone = sounds.Microphone(rate) if rate else None
                if isinstance(now, Sitting):
                    now.hush()
            case orders.Add(name=name, picture=picture), _:
                self._add(name, picture)
            case _, Sitting() as sitting:
                self._in_sitting(order, sitting)
            case orders.Press(do=button), Playback() as playback:
                playback.press(button)
        return None

    def _add(self, name: str, picture: str) -> None:
        thing = as_word("-".join(name.replace(",", " ").replace(";", " ").split()))
        if not thing:
            raise InputError("Give the thing a name.")
        self._shelve([thing])
        if picture:
            self.pictures = self.pictures | {thing: picture}

    def _in_sitting(self, order: orders.Order, sitting: Sitting) -> None:
        match order:
            case orders.Arrange():
                sitting.arrange(Table(order.things, order.pointed, order.asking, order.speaker))
            case orders.Say():
                rng = child(sitting.learner.config.seed, "typed", sitting.clock.tick)
                samples = sounds.synthesised(order.text, order.language, rng)
                sitting.play(samples, order.text, SYNTHETIC)
                self.language = order.language
            case orders.Drop():
                sitting.play(sounds.levelled(sounds.from_bytes(order.samples), order.name))
            case orders.Judge():
                sitting.judge(order.right)
            case orders.Meant():
                sitting.note_meant(order.thing)
            case orders.Press(do="sleep"):
                sitting.sleep()
            case orders.Press(do="wake"):
                sitting.wake()
            case orders.Press(do="stop"):
                sitting.clips.clear()

    @property
    def _progress(self) -> tuple[int, ...]:
        now = self.now
        if isinstance(now, Playback):
            return (now.tracer.trial,)
        return len(now.utterances), len(now.nights)

    @property
    def unsaved(self) -> bool:
        return self._progress != self._saved

    @property
    def has_sound(self) -> bool:
        return isinstance(self.now, Sitting) and bool(self.now.utterances)

    def save(self, sound: bool) -> str:
        """Write the learner to a new folder, and with `sound` the sitting too. Says where."""
        now, folder = self.now, numbered_folder(self.out, "live")
        now.settle()
        saving.save(now.learner, folder / "learner.npz")
        notice = f"Saved the learner as {folder / 'learner.npz'}"
        if sound and isinstance(now, Sitting) and now.utterances:
            write_sitting(now, folder, self.start.learner)
            scenario = quoted(folder / "sitting.yaml")
            notice += f", with the recordings. To repeat the sitting: acorns run {scenario}"
        self._saved = self._progress
        return notice
