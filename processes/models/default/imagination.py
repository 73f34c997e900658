"""Replay imagines: an episode comes back at another tempo, in another voice, in another room."""

import numpy as np
from pydantic import Field

from processes.models.default.percepts import warp
from stores.support.arrays import Array
from stores.support.settings import Settings

CUT = (0.25, 0.75)  # how far through a word it may be spoilt
_STEADY_FRAMES = 12  # for which a tempo holds


class Imagination(Settings):
    tempo: float = Field(
        0.2,
        ge=0,
        le=0.7,
        description="The most that the log of the mean tempo changes. Tempo also wavers.",
    )
    warp: int = Field(14, ge=0, le=50, description="The most that frequencies shift, in per cent.")
    accent: float = Field(
        0.13, ge=0, le=2, description="How far cepstra are shifted and mixed, in their deviations."
    )
    noise: float = Field(0.6, ge=0, le=1, description="The share of rooms with a background.")
    loudest_noise_db: float = Field(3, ge=-20, le=40, description="Its least distance from speech.")
    reverberation: float = Field(0.45, ge=0, le=1, description="The share that reverberate.")
    narrow_band: float = Field(0.25, ge=0, le=1, description="The share heard as by telephone.")
    clipping: float = Field(0.3, ge=0, le=1, description="The share in which loud sound clips.")
    non_words: float = Field(
        0.22, ge=0, le=0.9, description="The share of episodes in which a word is spoilt."
    )
    no_speech: float = Field(
        0.1, ge=0, le=0.9, description="The share that are an empty room, or speech backwards."
    )
    lost_codes: float = Field(0.3, ge=0, le=0.9, description="The share of given codes left out.")

    def for_voices(self, known: int, maturity: float) -> "Imagination":
        """The fewer voices it knows, the more it must imagine of others, once it is mature."""
        few = 1 / max(known, 1)
        accent, warp = self.accent * (1 + 3 * few), self.warp * (1 + 0.7 * few)
        share = 0.2 + 0.8 * maturity**2
        return self.model_copy(update={"accent": share * accent, "warp": round(share * warp)})


def at_another_tempo(traces: Array, most: float, rng: np.random.Generator) -> Array:
    """It hurries and lingers on the way, and may lose three frames from each end to a gate."""
    early, late, speed = rng.random(3)
    lost = min(3, len(traces) // 6) + 1
    start, end = early * lost, len(traces) - int(late * lost)
    frames = int((end - start) * np.exp(most * (2 * speed - 1))) + 1
    speeds = np.exp(1.5 * most * rng.standard_normal(frames // _STEADY_FRAMES + 1))
    strides = speeds.repeat(_STEADY_FRAMES)[:frames]
    times = start + (end - start) * (strides.cumsum() - strides) / strides.sum()
    return np.asarray(traces[times.astype(np.int64)])


def in_another_voice(spectra: Array, most: int, rng: np.random.Generator) -> Array:
    """Power, with 1 as its greatest, from log spectra."""
    shifted = spectra @ warp(int(rng.integers(-most, most + 1)))
    return np.asarray(np.exp(shifted - shifted.max()))


def in_another_accent(percepts: Array, amount: float, rng: np.random.Generator) -> Array:
    width, mean = percepts.shape[1], percepts.mean(axis=0)
    draws = np.float32(amount) * rng.standard_normal((1 + width, width), np.float32)
    return np.asarray(
        percepts + 0.5 * draws[0] + (percepts - mean) @ draws[1:] / (width + 3) ** 0.5
    )


def mispronounced(word: Array, other: Array, rng: np.random.Generator) -> Array:
    """The word with its beginning, its end or its middle taken from `other`, which is as long."""
    times = (np.arange(len(word)) + 0.5) / len(word)
    kind, cut = rng.integers(3), rng.uniform(*CUT)
    inside = (cut - times, times - cut, 0.17 - abs(times - cut))[kind]
    if word.ndim == 1:
        return np.where(inside > 0, other, word)
    share = (0.5 + inside * len(word) / 4).clip(0, 1)[:, None]  # the join takes four frames
    return np.asarray(word + share * (other - word), np.float32)


def stretched(traces: Array, frames: int) -> Array:
    return np.asarray(traces[np.arange(frames) * len(traces) // frames])
