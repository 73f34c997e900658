"""The evidence that a frame is a vowel, against the room as it has been heard so far.

    e = VOICED (voicing - the room's voicing) + rise / wariness - KNOCKED knock
        + opening (OPENING + CHANGED change + OPENING_VOICED voicing) - threshold
    evidence = e + priming + opening FALLEN fall

`rise` is the recent rise over the noise floor. It counts for much more where the vowel bands tower
over the floor, since a short vowel in a low voice shows no harmonics. `knock` is the highest recent
jump in level: a knock jumps and then rings, whereas a vowel swells. `wariness` grows with the
knocks heard between utterances, so that in a clattering room mere loudness counts for less.
`priming` follows the highest recent e, so that it is easier to go on hearing speech than to start.

A recording may open in the middle of a word, and then its floor is the word itself. So while
`opening` sinks from 1 to 0 less is asked for, and any change in the spectrum counts, as does a
`fall` from the highest level so far. Nothing depends on the gain.
"""

from typing import NamedTuple

import numpy as np

from processes.audio.frontend import NATS_PER_DB
from processes.gates import floor
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.jit import kernel

THRESHOLD = 1.13
VOICED, KNOCKED = 13.5, 0.5
RISEN_IN_SPEECH_BANDS, RISEN_ANYWHERE, RISE_SECONDS = 0.23, 0.22, 0.06
TOWERING, CLEARANCE = 2.6, 10 * NATS_PER_DB
OPENING, CHANGED, OPENING_VOICED, OPENING_SECONDS = 0.7, 0.83, 7.0, 0.41
FALLEN, DEEPEST_FALL = 1.1, 5.0
PRIMING, MOST_PRIMING, PRIMING_SECONDS = 3.2, 0.77, 0.9
WARY, CLATTER_SECONDS = 1.2, 12.0
UNPRIMED = 0.3  # with less priming than this, no one is taken to be speaking
KNOCK_SINKING, VOICE_SINKING = 63 * NATS_PER_DB, 2.2 * NATS_PER_DB  # in a second
CLEAR_VOICING = 0.15

# The room's voicing falls to the frame's with a time constant, and rises only at a crawl.
FIRST_ROOM_VOICING = 0.26
ROOM_FALLING_SECONDS = 0.43
ROOM_RISING = 0.009  # in a second


class Vowels(NamedTuple):
    """A value for each frame. Levels are in nats."""

    evidence: Array  # above 0 for a vowel
    knock: Array
    wariness: Array  # 1 in a room with no knocks
    level: Array  # in the vowel bands
    voice: Array  # the highest recent level of a vowel
    rise: Array  # over the noise floor, in all bands
    opening: Array  # from 1 as sound begins, down to 0; 0 in digital silence


# What is carried from frame to frame, each in an array of one number, and how it starts.
_RUNNING = {
    "room_voicing": FIRST_ROOM_VOICING,
    "rise": 0,
    "knock": 0,
    "clatter": 0,
    "priming": 0,
    "highest": 0,
    "voice": -np.inf,
}


def vowels(heard: dict[str, Array], carried: Shelf, threshold: float, tick: float) -> Vowels:
    frames = floor.contrast(heard, heard["voicing"] > CLEAR_VOICING, carried, tick)
    running = tuple(carried.need(name, (1,), float, first) for name, first in _RUNNING.items())
    return Vowels(*_vowels(frames, heard["voicing"], running, threshold, tick))


@kernel
def _vowels(
    frames: Array, voicing: Array, running: tuple[Array, ...], threshold: float, tick: float
) -> Array:
    """The rows of `Vowels`."""
    room, rise, knock, clatter, priming, highest, voice = running
    out = np.empty((7, len(frames)))
    for t in range(len(frames)):
        frame = frames[t]
        age, level, excess = frame[floor.AGE], frame[floor.VOWEL_LEVEL], voicing[t] - room[0]
        if age > floor.SETTLING_SECONDS:
            room[0] += tick * min(excess / ROOM_FALLING_SECONDS, ROOM_RISING)
        risen = RISEN_IN_SPEECH_BANDS * max(frame[floor.SPEECH_RISE], 0.0)
        risen += RISEN_ANYWHERE * max(frame[floor.RISE], 0.0)
        risen += TOWERING * max(frame[floor.VOWEL_RISE] - CLEARANCE, 0.0)
        rise[0] += tick / RISE_SECONDS * (risen - rise[0])
        knock[0] = max(frame[floor.JUMP], knock[0] - KNOCK_SINKING * tick)
        if priming[0] < UNPRIMED:
            clatter[0] += tick / CLATTER_SECONDS * (knock[0] - clatter[0])
        wariness = 1 + WARY * clatter[0]
        opening = max(1 - age / OPENING_SECONDS, 0.0) if age > 0 else 0.0
        highest[0] = max(highest[0], level) if age > floor.FILLING_SECONDS else level

        e = VOICED * excess + rise[0] / wariness - KNOCKED * knock[0] - threshold
        e += opening * (OPENING + CHANGED * frame[floor.CHANGE] + OPENING_VOICED * voicing[t])
        evidence = e + priming[0] + opening * FALLEN * min(highest[0] - level, DEEPEST_FALL)

        priming[0] = max(priming[0] * (1 - tick / PRIMING_SECONDS), min(PRIMING * e, MOST_PRIMING))
        voice[0] = max(level if evidence > 0 else -np.inf, voice[0] - VOICE_SINKING * tick)
        row = evidence, knock[0], wariness, level, voice[0], frame[floor.RISE], opening
        for place, value in enumerate(row):
            out[place, t] = value
    return out
