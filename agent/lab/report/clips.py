"""Trials kept as they go by, and turned into data for the page's player.

Blocks of frames are kept as they were posted. The page lets their frames out one by one, each at
the tick when it would have arrived on its own.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from agent.lab.drawing.pages import as_bytes, sound_url
from agent.lab.report.stores import contents, labelled
from agent.lab.tracing import Tracer
from agent.lab.views.moments import BLOCKS, Moment, Watcher, shades, unit_sequence, word_curves
from agent.lab.views.rivals import rivals
from agent.lab.views.text import clock_time, gist, route, said
from stores.clock import Posted
from stores.messages import (
    Gated,
    Gazed,
    Given,
    Heard,
    Recognised,
    Scene,
    Sleep,
    Sound,
)
from stores.support.arrays import Array, grown
from stores.support.constants import RATE
from stores.support.errors import InputError

MOST_TRIALS = 10
_SECONDS = 90  # of sound in all, which keeps the page to a few megabytes
_TAIL_SECONDS = 1  # the most that is played after the last message
_SPACING = 1.4
_BANDS = 30


@dataclass
class Clip:
    """One trial's blocks of frames, and a moment for each of its other messages."""

    moments: list[Moment]
    blocks: list[Posted] = field(default_factory=list)
    cut: bool = False

    @property
    def trial(self) -> int:
        return self.moments[0].trial


class Clips:
    """A run's length is not known in advance, so ever fewer trials are kept to choose from."""

    def __init__(self, tracer: Tracer, trials: Iterable[int] | None) -> None:
        self.tracer, self.watcher = tracer, Watcher(tracer)
        self.automatic = trials is None
        self.wanted = set(islice(trials or (), MOST_TRIALS + 1))
        if len(self.wanted) > MOST_TRIALS:
            raise InputError(f"A report replays at most {MOST_TRIALS} trials. Choose fewer.")
        self.longest = tracer.simulation.memory.ticks(_SECONDS / max(len(self.wanted), 4))
        self.kept: dict[int, Clip] = {}
        self.latest: Clip | None = None
        self.error: Clip | None = None
        self.clip: Clip | None = None
        self.until = 0
        self.asleep = False  # a clip ends where a sleep begins
        tracer.subscribe(self._hear)

    def _hear(self, posted: Posted) -> None:
        kind, clip, trial = type(posted.message), self.clip, self.tracer.trial
        if kind is Scene and trial and (clip is None or clip.trial != trial):
            self._file()
            wanted = self.automatic or trial in self.wanted
            self.clip = Clip([self.watcher.moment(posted)]) if wanted else None
            self.until, self.asleep = posted.tick + self.longest, False
        elif clip is None or self.asleep:
            return
        elif kind is Sleep:
            self.asleep = True
        elif posted.tick > self.until:
            clip.cut = True
        elif kind in BLOCKS:
            clip.blocks.append(posted)
        else:
            clip.moments.append(self.watcher.moment(posted))

    def _file(self) -> None:
        """Keep the present clip, if it was finished and is one of those wanted."""
        clip, records = self.clip, self.tracer.simulation.progress.trials
        if clip is None or clip.trial > len(records):
            return
        self.latest = clip
        if not self.automatic or clip.trial > _SPACING * max(self.kept, default=0):
            self.kept[clip.trial] = clip
        if records[clip.trial - 1]["correct"] == 0:
            self.error = clip

    def data(self) -> list[dict[str, Any]]:
        self._file()
        records = self.tracer.simulation.progress.trials
        chosen = {trial: (clip, "") for trial, clip in self.kept.items()}
        if self.automatic and self.latest:
            early, middle = (
                self.kept[min(self.kept, key=lambda trial: abs(trial - near))]
                for near in (len(records) / 50, len(records) / 2)
            )
            clips = {
                "middle": middle,
                "early": early,
                "late": self.latest,
                "last error": self.error,
            }
            chosen = {clip.trial: (clip, label) for label, clip in clips.items() if clip}
        return [
            _for_player(clip, records[trial - 1]) | {"label": label}
            for trial, (clip, label) in sorted(chosen.items())
        ]


def _for_player(clip: Clip, record: dict[str, Any]) -> dict[str, Any]:
    """Times are in ticks from the trial's start."""
    first = clip.moments[0]
    start, tick = first.tick, first.tick_seconds
    moments = clip.moments
    over = moments[-1].tick + _TAIL_SECONDS / tick if not clip.cut else np.inf
    clip = Clip(moments, [posted for posted in clip.blocks if posted.tick <= over], clip.cut)
    end = max(posted.tick for posted in (*clip.blocks[-1:], clip.moments[-1].posted))
    ticks = max(end - start, 1)
    turns = {m.turn.start - start: m.turn.row for m in clip.moments if m.turn}
    return {
        **{key: record[key] for key in ("trial", "target", "response", "correct", "speaker")},
        "text": " ".join(dict.fromkeys(said(moment) for moment in moments)),
        "began": clock_time(start * tick),
        "cut": clip.cut,
        "ticks": ticks,
        "tickSeconds": tick,
        "spans": {
            "echoic": first.echoic.span,
            "iconic": first.iconic.span,
            "loop": first.working.loop_span,
        },
        "audio": _audio(clip, ticks),
        "truth": [
            [w.word, spoken + w.start / tick, spoken + w.end / tick, w.word in row.keywords]
            for spoken, row in turns.items()
            for w in row.words
        ],
        "looks": _looks(clip),
        **_hearing(clip),
        **_activations(clip),
        "moments": [_moment(m, start) for m in moments],
    }


def _moment(moment: Moment, start: int) -> dict[str, Any]:
    posted, withdrawn = moment.posted, moment.iconic.withdrawn
    return {
        "at": posted.tick - start,
        "kind": type(posted.message).__name__,
        "route": route(posted),
        "gist": gist(moment),
        "withdrawn": None if withdrawn is None else withdrawn - start,
        "stores": contents(moment),
    }


def _looks(clip: Clip) -> list[tuple[int, int]]:
    """The tick and place of each look."""
    start = clip.moments[0].tick
    gazed = [posted.message for posted in clip.blocks if isinstance(posted.message, Gazed)]
    return [(look.tick - start, look.place) for one in gazed for look in one.looks]


def _audio(clip: Clip, ticks: int) -> str | None:
    """As long as the clip, with silence wherever nothing was played."""
    first = clip.moments[0]
    hop = round(first.tick_seconds * RATE)
    samples, played = np.zeros(ticks * hop), False
    for posted in clip.blocks:
        if isinstance(message := posted.message, Sound):
            end = (posted.tick - first.tick) * hop
            count = min(len(message.samples), end)
            samples[end - count : end] = message.samples[len(message.samples) - count :]
            played = True
    return sound_url(samples) if played else None


def _hearing(clip: Clip) -> dict[str, Any]:
    """The frames and the gate's decisions, from `lead` ticks before the trial began.

    Between recordings, or between tokens, nothing is heard and nothing passes.
    """
    first = clip.moments[0]
    lead, latency = first.echoic.span, 0
    origin, held = first.tick - lead, first.echoic.snapshot(first.tick, ())
    passed = np.zeros((clip.blocks[-1].tick if clip.blocks else first.tick) - origin, int)
    heard: list[dict[str, Array]] = []

    def decide(start: int, decisions: Array) -> None:
        places = start - origin + np.arange(len(decisions))
        passed[places[places >= 0]] = decisions[places >= 0]

    def hear(start: int, senses: dict[str, Array], decisions: Array) -> None:
        heard.append(senses | {"places": start - origin + np.arange(len(decisions))})
        decide(start, decisions)

    if len(decided := held["passed"].values):
        senses = {name: one.values for name, one in held.items()}
        hear(first.echoic.end - len(decided), senses, decided)
    for posted in clip.blocks:
        match message := posted.message:
            case Heard():
                hear(message.start, message.senses, np.full(len(message), -1))
            case Given(frames=frames):
                senses = {name: one for name, one in vars(frames).items() if one is not None}
                hear(posted.tick - len(frames), senses, np.ones(len(frames), int))
            case Gated() if len(message.passed):
                latency = posted.tick - message.start - len(message.passed)
                decide(message.start, message.passed)
    picture = np.zeros((len(passed), _BANDS))
    if heard:
        names = {"places", "mel", "features", "codes"}.intersection(*heard)
        joined = {name: np.concatenate([one[name] for one in heard]) for name in names}
        if len(names) > 1:
            picture[joined["places"]] = shades(joined, _BANDS)
    return {
        "lead": lead,
        "latency": latency,
        "passed": passed.tolist(),
        "bands": _BANDS,
        "picture": as_bytes(picture),
    }


def _activations(clip: Clip) -> dict[str, Any]:
    """A1 and A2 through each utterance, for the words that were named, best or in view."""
    heard = [
        (moment, recognition.scores)
        for moment in clip.moments
        if isinstance(moment.posted.message, Recognised)
        and (recognition := moment.working.recognition)
    ]
    start = clip.moments[0].tick
    if not heard:
        return {"frames": [], "curves": [], "units": []}
    words, scores = heard[-1][0].words, heard[-1][1]
    ticks, parts = zip(*(word_curves(moment) for moment, _ in heard), strict=True)
    curves = np.concatenate([grown(part, (len(part), len(words))) for part in parts])
    curves = curves / (curves.max(initial=0) or 1)
    return {
        "frames": (np.concatenate(ticks) - start).tolist(),
        "curves": [
            labelled(rival) | {"values": rival.evidence(curves).round(2).tolist()}
            for rival in rivals(heard[-1][0], scores)
        ],
        "units": [(at - start, unit) for moment, _ in heard for at, unit in unit_sequence(moment)],
    }
