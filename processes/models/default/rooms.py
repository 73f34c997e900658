"""The rooms that replay imagines. Spectra are [frames × bands] of power, unless they are logs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from processes.audio.frontend import BANDS, mel_filters
from processes.models.default.imagination import Imagination
from processes.models.default.noises import colour, flutter, noise, tones
from processes.models.default.percepts import HERTZ, under_peak
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.jit import kernel

_NOTHING = 1e-12
_LAGS, _BINS = 64, 513


def _emphasis(hertz: Array) -> Array:
    """What hearing has multiplied the power at each frequency by."""
    return np.asarray(abs(1 - 0.97 * np.exp(2j * np.pi * hertz / RATE)) ** 2, np.float32)


_LEVEL = _emphasis(HERTZ) ** -0.6  # weighs the bands, between the ear's way and a meter's


@dataclass(frozen=True)
class Rooms:
    """Draws a room for each spectrum, and gives what would be heard there, under its peak."""

    settings: Imagination
    rng: np.random.Generator
    backgrounds: Array  # log spectra of what the gate has blocked
    some_speech: Callable[[], Array]  # the log spectra of any episode

    def hear(self, power: Array) -> Array:
        settings, rng = self.settings, self.rng
        clips, rings, noisy, before, after, tail, loudness = rng.random(7)
        if clips < settings.clipping:
            power = clipped(power, rng)
        margins = [0, 0]
        if noisy < settings.noise:  # the gate lets some of the background through
            margins = [max(int(40 * draw) - 8, 0) for draw in (before, after)]
        if rings < settings.reverberation:
            margins[1] = max(margins[1], int(30 * tail))
        heard = np.full((len(power) + sum(margins), BANDS), _NOTHING, np.float32)
        heard[margins[0] :][: len(power)] = power
        if rings < settings.reverberation:
            fading, gain = 10 ** (-0.06 / rng.uniform(0.15, 0.9)), 10 ** rng.uniform(-0.8, 0.5)
            _reverberate(heard, flutter(len(heard), rng), fading, gain)
        if noisy < settings.noise:
            decibels = settings.loudest_noise_db + (40 - settings.loudest_noise_db) * loudness**1.3
            background = self._background(len(heard), whistling=0.15)
            share = (power @ _LEVEL).mean() / (background @ _LEVEL).mean()
            heard += background * np.float32(share * 10 ** (-decibels / 10))
        return self._through_a_channel(heard)

    def empty(self) -> Array:
        """A room in which nobody speaks."""
        frames = int(8 * 10 ** self.rng.random())
        return self._through_a_channel(self._background(frames, whistling=0.6))

    def _through_a_channel(self, power: Array) -> Array:
        gains = colour(3, 6, 0.7, self.rng)
        narrow, low, high, steep, earlier = self.rng.random(5)
        if narrow < self.settings.narrow_band:
            gains /= 1 + ((100 + 400 * low) / HERTZ) ** 8
            gains /= 1 + (HERTZ / (2800 + 3000 * high**2)) ** (8 + 40 * steep**2)
        power = power * gains
        return under_peak(power, float(power.sum(axis=1).max() * 10 ** (6 * earlier - 5.3)))

    def _background(self, frames: int, whistling: float) -> Array:
        """A babble of its episodes, or one that it has heard, or one made up.

        `whistling` is the chance that something whistles, rings or hums there too.
        """
        rng, kind, times = self.rng, self.rng.random(), np.arange(frames)
        if kind < 0.15:
            voices = [self.some_speech() for _ in range(3)]
            backwards = (v.take(rng.integers(len(v)) - times, 0, mode="wrap") for v in voices)
            power = np.sum([np.exp(voice - voice.max()) for voice in backwards], axis=0)
        elif kind < 0.4 and len(self.backgrounds) > frames:
            heard = self.backgrounds[rng.integers(len(self.backgrounds) - frames) + times]
            power = np.exp(heard - heard.max())
        else:
            power = noise(frames, rng)
        power /= power.mean() * BANDS
        return np.asarray(power + tones(frames, rng) if rng.random() < whistling else power)


def clipped(power: Array, rng: np.random.Generator) -> Array:
    """Frames over a limit are held down, and distorted.

    Where a sound has the autocorrelation ρ, the distortion from clipping it has a sum of odd powers
    of ρ (Van Vleck & Middleton 1966). ρ³ and ρ⁷ stand for those here.
    """
    to_lags, to_bands = _transforms()
    covariances = power @ to_lags
    levels = covariances[:, :1]
    excess = levels * np.float32(10 ** rng.uniform(0, 1.3) / levels.max())
    gains = (1 + excess) ** -0.8
    spilt = levels * gains * (excess / (1 + excess)) ** 2 * 10 ** rng.uniform(-1.4, -0.7)
    correlations = covariances / levels
    squares = correlations * correlations
    distortion = (spilt * correlations * squares * (1 + squares * squares)) @ to_bands
    return np.asarray(power * gains + distortion.clip(0) * flutter(len(power), rng), np.float32)


@cache
def _transforms() -> tuple[Array, Array]:
    """From the bands' powers to the autocovariance of the sound before emphasis, and back."""
    filters, hertz = mel_filters(2 * (_BINS - 1)), np.linspace(0, RATE / 2, _BINS)
    lags = np.arange(_LAGS)
    waves = np.cos(2 * np.pi * np.outer(hertz, lags) / RATE)
    to_lags = filters / filters.sum(axis=1, keepdims=True) / _emphasis(hertz) @ waves
    taper = np.cos(np.pi / 2 * lags / _LAGS) ** 2 * np.where(lags, 2, 1) / (_BINS - 1)
    to_bands = (waves * taper).T @ (filters * _emphasis(hertz)).T
    return to_lags.astype(np.float32), to_bands.astype(np.float32)


@kernel
def _reverberate(power: Array, flutter: Array, fading: float, gain: float) -> None:
    """Add a tail that keeps `fading` of its power each frame, and has `gain` times the sound's."""
    for band in range(power.shape[1]):
        tail = 0.0
        for t in range(len(power)):
            direct = power[t, band]
            power[t, band] += gain * tail * flutter[t, band]
            tail = fading * tail + (1 - fading) * direct
