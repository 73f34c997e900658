"""The noises that replay makes up. Each is [frames × bands] of power."""

from functools import cache

import numpy as np

from processes.audio.frontend import BANDS, NATS_PER_DB, FrontEnd
from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.constants import RATE

_RIPPLES = np.cos(np.pi * np.outer(np.arange(1, 9), np.arange(BANDS) + 0.5) / BANDS)


def noise(frames: int, rng: np.random.Generator) -> Array:
    """Of any colour. It may swell and fade, and things may clatter in it."""
    times, gains = np.arange(frames), colour(10, 8, 1, rng)
    power = flutter(frames, rng) * (gains / gains.sum())
    if rng.random() < 0.5:
        turns = frames // int(rng.integers(5, 30)) + 2
        swells = rng.normal(0, rng.uniform(0, 1.5), turns)
        envelope = np.interp(times, np.linspace(0, frames, turns), swells - swells.mean())
        power *= np.exp(envelope, dtype=np.float32)[:, None]
    for _ in range(1 + frames // 60 if rng.random() < 0.3 else 0):
        start, gains = rng.integers(frames), colour(6, 8, 0.5, rng)
        ringing = np.exp(-np.minimum(times[: frames - start] / rng.uniform(1, 8), 30))
        knock = np.outer(rng.uniform(3, 30) * ringing, gains / gains.sum())
        power[start:] += knock * flutter(len(knock), rng)
    return np.asarray(power)


def tones(frames: int, rng: np.random.Generator) -> Array:
    """Up to three narrow peaks, which glide together, and swell and fade."""
    times = np.arange(frames)
    turns = np.linspace(0, frames, frames // int(rng.integers(3, 25)) + 2)
    glide, swell = (np.interp(times, turns, rng.normal(0, 1, len(turns))) for _ in range(2))
    centres = rng.uniform(0, BANDS, (rng.integers(1, 4), 1)) + rng.uniform(0, 2) * glide
    apart = abs(np.arange(BANDS) - centres[..., None]) / rng.uniform(0.3, 1.2)
    loudness = np.exp(rng.uniform(-2, 3) + rng.uniform(0.3, 2.5) * swell)[:, None]
    return np.asarray(loudness * np.exp(-apart.clip(max=20)).sum(axis=0), np.float32)


def colour(decibels: float, ripples: int, fall: float, rng: np.random.Generator) -> Array:
    """[bands] gains: random ripples, the nth of them `decibels` / n ^ `fall` deep."""
    depths = decibels * rng.standard_normal(ripples) / np.arange(1, ripples + 1) ** fall
    return np.asarray(np.exp(NATS_PER_DB * depths @ _RIPPLES[:ripples]), np.float32)


def flutter(frames: int, rng: np.random.Generator) -> Array:
    """How the power of steady noise varies by chance, about 1."""
    start = rng.integers(len(_hiss()))
    return np.asarray(_hiss().take(np.arange(start, start + frames), axis=0, mode="wrap"))


@cache
def _hiss() -> Array:
    samples = np.random.default_rng(0).standard_normal(30 * RATE, np.float32)
    power = np.exp(FrontEnd().hear(samples, Shelf())["mel"][3:])
    return np.asarray(power / power.mean(axis=0))
