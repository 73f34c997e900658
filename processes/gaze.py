"""Gaze: where the eyes rest, from moment to moment.

Each thing has the pull that `vision` gives it, in which the words count as they are heard and then
fade. A slow listener's pull lags behind them by `rise_seconds`. From thing i, a look at thing j is
launched at the rate

    exp((pull_j − pull_i) / 2) / (`dwell_seconds` · (things − 1))

so that in the long run the looking is shared about as the softmax of the pulls. A look away comes
at the rate exp(−interest) / (`span_seconds` · things), and a look back at 1 / `away_seconds`. A
look lands `launch_seconds` later, and cannot be called back. With nothing in view, the one place to
look is where the sound comes from.
"""

import math
from typing import Any

import numpy as np
from pydantic import Field

from processes import decision
from processes.concepts.base import Concepts
from processes.interest import Interest, concluded, leads
from processes.process import Process
from processes.vision import VisionConfig, pulls
from stores.clock import DRAINED, Clock
from stores.contents import AWAY, Look, Recognition
from stores.messages import (
    Activated,
    Gazed,
    Heard,
    Message,
    Recognised,
    Scene,
    Sleep,
    Watched,
    Withdrawn,
)
from stores.support.arrays import Array
from stores.support.jit import kernel
from stores.support.seeds import by_tick
from stores.support.settings import Settings

# The eyes: the first tick not yet lived; where they rest; and where and when a look is to land.
NEXT, PLACE, BOUND, LANDS = range(4)
UNSEEN = -2  # the place of eyes that a new scene has yet to catch
_LEAD_RATE = 0.1


class GazeConfig(Settings):
    launch_seconds: float = Field(
        0.02, ge=0, le=5, description="From choosing a look to its landing. Hearing comes on top."
    )
    dwell_seconds: float = Field(
        1, ge=0.01, le=1000, description="The mean wait for a shift, when all pull alike."
    )
    settle_seconds: float = Field(
        0.1, ge=0, le=5, description="After a look has landed, no other is chosen for this long."
    )
    temperature: float = Field(
        3, ge=0.1, le=100, description="A belief counts as this root of itself, so faint ones pull."
    )
    rise_seconds: float = Field(
        0, ge=0, le=60, description="Slow processing: a word's pull takes this long to reach 63%."
    )
    fade_seconds: float = Field(
        4, gt=0, le=1000, description="In this time a word's pull falls to 1/e."
    )
    span_seconds: float = Field(
        2, ge=0.01, le=1e6, description="The mean time for each thing before a bored look away."
    )
    away_seconds: float = Field(1, ge=0.01, le=1000, description="The mean time spent away.")


class Gaze(Process):
    """Follows the ticks of a block once it has passed, so it cuts no block.

    Each frame's activations count from the tick at which they would have come frame by frame, which
    for sound is `latency` after it. Each tick has a random number of its own. Looks are worked out
    only if someone is watching or the sketchpad cannot hold everything, which changes only speed.
    """

    name = "gaze"
    hears = (Scene, Withdrawn, Heard, Activated, Recognised, Watched, Sleep)

    def __init__(
        self,
        clock: Clock,
        concepts: Concepts[Any],
        interest: Interest,
        config: GazeConfig,
        gains: VisionConfig,
        choice: decision.ChoiceConfig,
        latency: int,
        calibrated: bool,
    ) -> None:
        super().__init__(clock)
        self.concepts, self.interest, self.config, self.gains = concepts, interest, config, gains
        self.choice, self.latency, self.calibrated = choice, latency, calibrated
        self.carried = self.memory.working.shelves.of(self.name)  # empty unless the eyes are moving
        self.usual = self.memory.working.shelves.of(f"{self.name}/usual")
        self.utterance = self.memory.working.passing.of(self.name)

    def handle(self, message: Message) -> None:
        match message:
            case Scene():
                self._see(message)
            case Recognised():
                self._conclude(message.recognition)
            case Sleep():
                self.carried.clear()
                self.usual.clear()
                self.interest.sleep()
            case _ if not self.carried:
                pass
            case Activated() if message.activations.size:
                self._follow(message)
            case Heard():  # any activations for this block are still to come
                drained = self.clock.fire(self.clock.event(), DRAINED)
                drained.callbacks.append(lambda _: self._catch_up())
            case _:
                self._catch_up()

    def _see(self, scene: Scene) -> None:
        carried, slots, now = self.carried, scene.slots, self.clock.tick
        carried.clear()
        self.interest.change_scene()
        if not (self.clock.watched or len(slots) > self.memory.working.room_for(scene)):
            return
        meanings = self.concepts.meanings(slots)
        carried["pull"] = np.zeros(1)
        if slots:
            novelty = (self.concepts.novelty(slots) + self.interest.freshness(meanings, now)) / 2
            carried["pull"] = pulls(slots, novelty, self.gains)
        carried["named"] = np.zeros_like(carried["pull"])
        carried["interest"] = np.array([self.interest.level(meanings, now)])
        carried["eyes"] = np.array([now, UNSEEN, UNSEEN, 0])

    def _follow(self, activated: Activated) -> None:
        beliefs = activated.activations.astype(np.float64)
        if not self.calibrated:
            so_far = self.utterance.need("evidence", beliefs.shape[1:], np.float64)
            evidence = np.concatenate((so_far[None], beliefs)).cumsum(axis=0)[1:]
            self.utterance["evidence"] = evidence[-1]
            beliefs = leads(evidence, float(self.usual.need("lead", (1,), np.float64)[0]))
        latency = 0 if self.memory.working.loop[-1].mel is None else self.latency
        self._believe(np.minimum(activated.ticks + 1 + latency, self.clock.tick), beliefs)

    def _conclude(self, recognition: Recognition | None) -> None:
        now = self.clock.tick
        if recognition and len(recognition.scores):
            if self.carried:
                self._believe(np.array([now]), concluded(recognition)[None])
                self._exclude(recognition)
            if not self.calibrated:
                self._note_the_lead()
        self._catch_up()
        meanings = self.concepts.meanings(self.memory.iconic.icon(now).slots)
        self.interest.hear(recognition, meanings, now)
        if self.carried:
            self.carried["interest"][0] = self.interest.level(meanings, now)

    def _exclude(self, recognition: Recognition) -> None:
        """Once the utterance has ended, things pull by all the evidence that it would point by."""
        if slots := self.memory.iconic.scene.slots:
            meanings, root = self.concepts.meanings(slots), 1 / self.config.temperature
            heard = decision.suggested(meanings, recognition)
            fits = decision.evidence(meanings, recognition, self.choice)
            self.carried["named"] += fits**root - heard**root

    def _note_the_lead(self) -> None:
        """Keep a running mean of how far the best word's evidence ends ahead of the average."""
        evidence = self.memory.working.activations()[1].sum(axis=0, dtype=np.float64)
        if len(evidence):
            usual, lead = (
                self.usual.need("lead", (1,), np.float64),
                evidence.max() - evidence.mean(),
            )
            usual += (lead - usual) * (_LEAD_RATE if usual[0] else 1)

    def _believe(self, ticks: Array, beliefs: Array) -> None:
        """At each of these ticks, the beliefs in the words became a row of [ticks × words]."""
        if self.calibrated:
            beliefs = beliefs ** (1 / self.config.temperature)
        before = self.utterance.need("beliefs", beliefs.shape[1:], np.float64)
        changes = beliefs - np.concatenate((before[None], beliefs[:-1]))
        self.utterance["beliefs"] = beliefs[-1]
        start, slots = self.carried["eyes"][NEXT], self.memory.iconic.scene.slots
        news = self._no_news()
        if slots:
            meanings = self.concepts.meanings(slots)
            of_slots = changes @ meanings.T / np.maximum(meanings.sum(axis=1), 1e-9)
            np.add.at(news, (ticks - start).clip(0, len(news) - 1), of_slots)
        self._move(news)

    def _catch_up(self) -> None:
        if self.carried and self._behind():
            self._move(self._no_news())

    def _behind(self) -> int:
        """The ticks still to be lived: up to now, or up to the fading of the icon."""
        iconic, now = self.memory.iconic, self.clock.tick
        until = now if iconic.withdrawn is None else min(now, iconic.withdrawn + iconic.span)
        return until - int(self.carried["eyes"][NEXT])

    def _no_news(self) -> Array:
        return np.zeros((self._behind() + 1, len(self.carried["pull"])))

    def _move(self, news: Array) -> None:
        """Live the ticks since the last call. The last row of `news` is for the tick to come."""
        carried, config, tick = self.carried, self.config, self.memory.tick_seconds
        eyes, things = carried["eyes"], news.shape[1]
        kept = math.exp(-tick / config.fade_seconds)
        lag = math.exp(-tick / config.rise_seconds) if config.rise_seconds else 0.0
        grasped = carried.need("grasped", (things,), np.float64)
        pull = carried["pull"] + self.gains.words * _grasp(
            carried["named"], grasped, news, kept, lag
        )
        rates = (
            tick / (config.dwell_seconds * max(things - 1, 1)),
            tick / (config.span_seconds * things * math.exp(carried["interest"][0])),
            tick / config.away_seconds,
        )
        draws = by_tick(self.interest.seed, self.name, int(eyes[NEXT]), len(pull))
        delays = self.memory.span(config.launch_seconds), self.memory.ticks(config.settle_seconds)
        looks = _look(eyes, pull, draws, rates, delays)
        if len(looks):
            self.post(Gazed(tuple(Look(at, place) for at, place in looks.tolist())))


@kernel
def _grasp(named: Array, grasped: Array, news: Array, kept: float, lag: float) -> Array:
    """[ticks × things]: `grasped`, which follows how far each thing has been `named` lately.

    Both are carried on.
    """
    through = np.empty((len(news) - 1, len(named)))
    for t in range(len(news)):
        for thing in range(len(named)):
            named[thing] += news[t, thing]
            if t < len(through):
                goal = min(max(named[thing], 0.0), 1.0)
                through[t, thing] = grasped[thing] = goal + lag * (grasped[thing] - goal)
                named[thing] *= kept
    return through


@kernel
def _look(
    eyes: Array,
    pull: Array,
    draws: Array,
    rates: tuple[float, float, float],
    delays: tuple[int, int],
) -> Array:
    """Move the eyes through these ticks. Returns a row of tick and place for each look that lands.

    `rates` are for each tick: of a shift between things that pull alike, of a look away, and of
    a look back. `delays` are the ticks to launch a look, and to settle after it.
    """
    shift, leave, come_back = rates
    launch, settle = delays
    things, count = pull.shape[1], 0
    looks, summed = np.empty((len(pull), 2), np.int64), np.empty(things)
    for t in range(len(pull)):
        place = eyes[PLACE]
        if eyes[BOUND] == place and (place == UNSEEN or eyes[NEXT] >= eyes[LANDS] + settle):
            best, total = -np.inf, 0.0
            for thing in range(things):
                best = max(best, pull[t, thing])
            for thing in range(things):
                if place < 0:
                    total += np.exp(pull[t, thing] - best)
                else:
                    gain = min(pull[t, thing] - pull[t, place], 100.0)
                    total += shift * np.exp(gain / 2) * (thing != place)
                summed[thing] = total
            total += leave * (place >= 0)
            rate = np.inf if place == UNSEEN else come_back if place == AWAY else total
            chance = -np.expm1(-rate)
            if draws[t] < chance:
                choice = 0
                while choice < things and summed[choice] <= draws[t] / chance * total:
                    choice += 1
                eyes[BOUND] = choice if choice < things else AWAY
                eyes[LANDS] = eyes[NEXT] + launch
        eyes[NEXT] += 1
        if eyes[BOUND] != place and eyes[LANDS] == eyes[NEXT]:
            eyes[PLACE] = eyes[BOUND]
            looks[count, 0], looks[count, 1] = eyes[NEXT], eyes[PLACE]
            count += 1
    return looks[:count]
