"""A sound for a template, so that a researcher can hear what a form is."""

import numpy as np

from processes.audio.frontend import mel_filters
from processes.forms.steps import ROOT, STRIDE
from stores.support.arrays import Array
from stores.support.constants import RATE

_HOP, _WINDOW = RATE // 100, 512
_PERIOD = RATE // 160  # samples between pulses: templates keep no pitch, so it is a monotone
_BREATH = 0.02  # the level of the noise among the pulses
_TAPER = np.hanning(_WINDOW)
_EMPHASIS = np.fft.rfft([1, -0.97], _WINDOW)  # of high frequencies, by hearing


def resynthesise(loudness: Array) -> Array:
    """Pulses and breath, filtered so that their bands have this loudness, [steps × bands]."""
    times = np.linspace(0, len(loudness) - 1, STRIDE * len(loudness))
    between = np.maximum(1 - abs(times[:, None] - np.arange(len(loudness))), 0)
    power = (between @ loudness) ** (1 / ROOT)
    frames = _HOP * np.arange(len(power))[:, None] + np.arange(_WINDOW)
    source = np.random.default_rng(0).normal(0, _BREATH, frames.max() + 1)
    source[::_PERIOD] += 1
    spectra, filters = np.fft.rfft(source[frames] * _TAPER), mel_filters(_WINDOW)
    gains = np.sqrt(power / (abs(spectra) ** 2 @ filters.T))
    pieces = np.fft.irfft(spectra * (gains @ filters) / _EMPHASIS) * _TAPER
    samples = np.bincount(frames.ravel(), pieces.ravel())[_WINDOW // 2 :][: _HOP * len(power)]
    return np.asarray(0.7 * samples / abs(samples).max(), np.float32)
