"""`voice`: speech is a vowel, and the sound that leads up to it and away from it.

It needs no training. The evidence for each vowel, less if it is much fainter than the voice,
spreads both ways in time. It fades slowly through sound that stands out from the noise, such as a
fricative, and quickly through quiet. With `behind` and `ahead` what reaches a frame from each side,

    support = (1 - WEAKER) max(behind, ahead) + WEAKER min(behind, ahead),

so it reaches further into a gap between vowels than past the last one. A frame passes above 0.
"""

from functools import cached_property

import numpy as np
from pydantic import Field

from processes.audio.frontend import NATS_PER_DB
from processes.audio.voicing import voicing
from processes.gates.base import Gate, GateConfig
from processes.gates.vowels import THRESHOLD, Vowels, vowels
from stores.base import Shelf
from stores.messages import Heard
from stores.support.arrays import Array
from stores.support.jit import kernel

LEAST, MOST = -0.95, 0.35  # the evidence that one frame can give
WEAKER = 0.175
VOICE_RANGE = 12.3 * NATS_PER_DB  # a vowel further below the voice loses FAINT for each nat
FAINT = 0.44
AUDIBLE = 1.4 * NATS_PER_DB  # over the noise floor
FADING_IN_SOUND, FADING_IN_QUIET = 0.34, 1.5  # in a second, forwards in time
BACKWARDS = 1.7  # times as fast: words start more sharply than they end

EVIDENCE, LEVEL, VOICE, FADING = range(4)  # the columns of the frames that wait to be judged


class VoiceConfig(GateConfig):
    fill_seconds: float = Field(
        0, ge=0, le=1, description="Gaps between speech frames up to this long are passed too."
    )
    margin_seconds: float = Field(
        0, ge=0, le=1, description="How much is passed before and after speech."
    )
    pause_seconds: float = Field(
        0.3, gt=0, le=10, description="How long a silence ends an utterance."
    )
    ahead_seconds: float = Field(
        0.2, ge=0, le=1, description="How long a frame waits for a vowel. Filling adds its own."
    )
    threshold: float = Field(
        THRESHOLD,
        ge=0,
        le=5,
        description="How strong a vowel must be. Less passes more noise.",
    )


class VoiceGate(Gate[VoiceConfig]):
    Config = VoiceConfig
    senses = (voicing,)

    @cached_property
    def lag(self) -> int:
        return self.memory.ticks(self.config.ahead_seconds)

    def judge(self, heard: Heard) -> Array:
        carried, tick = self.carried, self.memory.tick_seconds
        frames = vowels(heard.senses, carried, self.config.threshold, tick)
        speech: Array = support(frames, carried, self.lag, heard.last, tick) > 0
        if heard.last:
            self.pass_the_end(speech)
        return speech


def support(frames: Vowels, carried: Shelf, lag: int, last: bool, tick: float) -> Array:
    """For every frame not yet judged but the latest `lag`, or for all of them at the `last`."""
    fading = np.where(frames.rise > AUDIBLE, FADING_IN_SOUND, FADING_IN_QUIET)
    fading *= tick * frames.wariness * (1 - frames.opening)
    new = np.array((frames.evidence, frames.level, frames.voice, fading)).T.copy()
    waiting = np.concatenate((carried.get("unjudged", new[:0]), new))
    due = len(waiting) if last else max(len(waiting) - lag, 0)
    carried["unjudged"] = waiting[due:]
    return _spread(waiting, due, lag, carried.need("behind", (1,), float, fill=LEAST))


@kernel
def _spread(frames: Array, due: int, lag: int, behind: Array) -> Array:
    out = np.empty(due)
    for t in range(due):
        latest = min(t + lag, len(frames) - 1)
        loud_enough = frames[latest, VOICE] - VOICE_RANGE
        ahead = own = LEAST
        for u in range(latest, t - 1, -1):
            own = frames[u, EVIDENCE] - FAINT * max(loud_enough - frames[u, LEVEL], 0.0)
            own = min(max(own, LEAST), MOST)
            ahead = max(own, ahead - BACKWARDS * frames[u, FADING])
        behind[0] = max(own, behind[0] - frames[t, FADING])
        out[t] = (1 - WEAKER) * max(behind[0], ahead) + WEAKER * min(behind[0], ahead)
    return out
