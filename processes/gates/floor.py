"""The noise floor in each band, and how far a frame stands out from it. Levels are in nats."""

import numpy as np

from processes.audio.frontend import BANDS, NATS_PER_DB, SILENCE
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.jit import kernel

LOWEST, VOWEL_TOP, SPEECH_TOP = 1, 13, 21  # bands: from 130 Hz, up to 1.5 kHz and 3.4 kHz
DEPTH = 60 * NATS_PER_DB  # bands further below the peak are raised to that level
FILLING_SECONDS = 0.035  # until the window is full, the floor is the frame itself
SETTLING_SECONDS = 0.085  # until then, it is the plain mean of the frames

JUMP_SECONDS = 0.02

# The time constants with which the floor follows a band's amplitude.
FALLING_SECONDS = 0.085
RISING_SECONDS = 0.175
RISING_UNDER_VOICE_SECONDS = 0.44

_DIGITAL_SILENCE = float(np.log(1.1 * SILENCE))

AGE, VOWEL_RISE, SPEECH_RISE, RISE, CHANGE, JUMP, VOWEL_LEVEL = range(7)


def contrast(heard: dict[str, Array], voiced: Array, carried: Shelf, tick: float) -> Array:
    """A row for each frame. With q a band's power over its floor's, the columns are:

    AGE          the seconds since digital silence, which says nothing of the room, or the start
    VOWEL_RISE   log mean q, in the vowel bands
    SPEECH_RISE  log mean q, in the bands that a telephone carries
    RISE         log mean q, in all bands
    CHANGE       log mean (q + 1/q) / 2, which counts a fall as well
    JUMP         log mean of the power over that of 20 ms ago, or over the floor if that is more
    VOWEL_LEVEL  the log mean power in the vowel bands
    """
    lowest = np.exp((heard["peak"] - DEPTH) / 2)
    before = carried.need("amplitudes", (max(round(JUMP_SECONDS / tick), 1), BANDS))
    amplitudes = np.concatenate((before, np.maximum(np.exp(heard["mel"] / 2), lowest[:, None])))
    carried["amplitudes"] = amplitudes[len(lowest) :]
    floor, age = carried.need("floor", (BANDS,)), carried.need("age", (1,), float)
    return _contrast(amplitudes, heard["level"], lowest, voiced, floor, age, tick)


@kernel
def _contrast(
    amplitudes: Array,
    level: Array,
    lowest: Array,
    voiced: Array,
    floor: Array,
    latest_age: Array,
    tick: float,
) -> Array:
    """`amplitudes` begins with the 20 ms before the block. The floor is found anew at age 0."""
    out = np.empty((len(level), 7))
    for t in range(len(level)):
        earlier, amplitude = amplitudes[t], amplitudes[t + len(amplitudes) - len(level)]
        age = latest_age[0] = 0.0 if level[t] < _DIGITAL_SILENCE else latest_age[0] + tick
        up = tick / (RISING_UNDER_VOICE_SECONDS if voiced[t] else RISING_SECONDS)
        down = tick / FALLING_SECONDS
        if FILLING_SECONDS <= age < SETTLING_SECONDS:
            up = down = tick / (age - FILLING_SECONDS + 1.5 * tick)
        for b in range(BANDS):
            if age < FILLING_SECONDS:
                floor[b] = amplitude[b]
            step = min(amplitude[b] - floor[b], floor[b])  # so a word or a bang lifts it little
            floor[b] = max(floor[b] + (up if step > 0 else down) * step, lowest[t])

        vowel_rise = speech_rise = rise = change = jump = vowel_level = 0.0
        for b in range(BANDS):
            ratio = (amplitude[b] / floor[b]) ** 2
            vowel_rise += ratio if LOWEST <= b < VOWEL_TOP else 0
            speech_rise += ratio if LOWEST <= b < SPEECH_TOP else 0
            rise += ratio
            change += (ratio + 1 / ratio) / 2
            jump += max(amplitude[b] / max(earlier[b], floor[b]), 1.0) ** 2
            vowel_level += amplitude[b] ** 2 if LOWEST <= b < VOWEL_TOP else 0
        frame = out[t]
        frame[AGE] = age
        frame[VOWEL_RISE] = np.log(vowel_rise / (VOWEL_TOP - LOWEST))
        frame[SPEECH_RISE] = np.log(speech_rise / (SPEECH_TOP - LOWEST))
        frame[RISE] = np.log(rise / BANDS)
        frame[CHANGE] = np.log(change / BANDS)
        frame[JUMP] = np.log(jump / BANDS) if age > FILLING_SECONDS + JUMP_SECONDS else 0
        frame[VOWEL_LEVEL] = np.log(vowel_level / (VOWEL_TOP - LOWEST))
    return out
