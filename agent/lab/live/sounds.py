"""Where a sitting's sound comes from: a microphone, a typed sentence or a dropped file."""

import numpy as np
import soxr

from agent.corpora.espeak import espeak
from agent.corpora.voices import Speech
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.errors import InputError

_PEAK = 0.4  # of a sentence or a file, which is about that of a corpus's speech in a run
_VARIANT = "f3"


class Microphone:
    """Turns a browser's samples, at its own rate, into the learner's."""

    def __init__(self, rate: int) -> None:
        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="MQ")
        self._warm = False

    def samples(self, data: bytes) -> Array:
        """A microphone starts with exact zeros, after which the room would sound like speech."""
        samples = from_bytes(data)
        if not self._warm:
            samples = np.trim_zeros(samples, "f")
            self._warm = bool(len(samples))
        return np.asarray(self._resampler.resample_chunk(samples))


def from_bytes(data: bytes) -> Array:
    """The page and the server exchange sound as 32-bit floats."""
    return np.asarray(np.nan_to_num(np.frombuffer(data, "<f4", len(data) // 4)).clip(-1, 1))


def to_bytes(samples: Array) -> bytes:
    return samples.astype("<f4").tobytes()


def levelled(samples: Array, name: str) -> Array:
    peak = np.abs(samples).max(initial=0)
    if not peak:
        raise InputError(f"“{name}” makes no sound. Try another.")
    return np.asarray(samples * (_PEAK / peak), np.float32)


def synthesised(text: str, language: str, rng: np.random.Generator) -> Array:
    """The text from eSpeak NG, at a rate and pitch that vary as they do in a scenario."""
    espeak().choose(language, _VARIANT)
    spoken = espeak().say(text, *Speech(language=language).manner(rng))
    return levelled(soxr.resample(spoken.samples, spoken.rate, RATE), text)
