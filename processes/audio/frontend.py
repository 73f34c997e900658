"""From samples to log-mel frames, one for each tick."""

from collections.abc import Callable

import numpy as np

from stores.base import Shelf
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.jit import kernel

BANDS = 30
NATS_PER_DB = float(np.log(10) / 10)
SILENCE = 1e-12  # a power below any recording's, so that logarithms are finite
_CHUNK = 256  # frames whose spectra fit in the cache

# From a block's samples, the samples in a tick and the carried state, to values for each tick.
Sense = Callable[[Array, int, Shelf], dict[str, Array]]


def mel_edges() -> Array:
    """The corners of the bands in hertz: evenly spaced in mel, from 60 Hz to 7.6 kHz."""
    return 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), BANDS + 2))


def mel_filters(size: int) -> Array:
    """[bands × bins]: a triangle for each band."""
    edges, hertz = mel_edges(), np.arange(size // 2 + 1) * RATE / size
    triangles = [np.interp(hertz, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.array(triangles, np.float32)


def spectra_of(frames: Array) -> Array:
    """Each frame's Fourier transform, divided by its length.

    With any other scaling NumPy works in double precision, which takes several times as long.
    """
    return np.fft.rfft(frames, norm="forward")


def _quick_size(window: int) -> int:
    """The least length that holds the window and has no prime factor but 2, 3 and 5."""
    return next(
        size for size in range(window, 2 * window + 1) if 30 ** size.bit_length() % size == 0
    )


class FrontEnd:
    """Each frame is the window that ends with its tick: pre-emphasised, centred and tapered.

    Its senses are `mel`, the log power in each band; `level`, the log of their sum; and `peak`,
    the highest recent level, which sinks by 6 dB a second.
    """

    def __init__(self, window: int = 400, hop: int = 160) -> None:
        self.window, self.hop = window, hop
        self.size = _quick_size(window)
        taper = np.hanning(window + 2)[1:-1]
        self.taper = (self.size * taper / taper.sum()).astype(np.float32)
        self.filters = mel_filters(self.size)
        used = self.filters > 0
        self.first = used.argmax(axis=1)
        self.last = self.first + used.sum(axis=1)
        self.sink = 6 * NATS_PER_DB * hop / RATE

    def hear(self, samples: Array, carried: Shelf) -> dict[str, Array]:
        """The senses of the next block. `carried` is empty at the start of a recording."""
        count, overlap = len(samples) // self.hop, self.window + 1 - self.hop
        power = np.empty((count, BANDS + 1), np.float32)
        for at in range(0, count, _CHUNK):
            part = power[at : at + _CHUNK]
            before = carried.need("samples", (overlap,), fill=samples[0])
            new = samples[at * self.hop : (at + len(part)) * self.hop]
            sound = np.concatenate((before, new), dtype=np.float32)
            carried["samples"] = sound[len(new) :].copy()
            frames = _frames(sound, len(part), self.hop, self.taper, self.size)
            spectra = spectra_of(frames).view(np.float32)
            _band_powers(spectra, self.filters, self.first, self.last, part)
        np.log(power, out=power)
        level = power[:, BANDS].copy()
        peak = _sinking_peak(level, carried.need("peak", (1,), fill=np.log(SILENCE)), self.sink)
        return {"mel": np.ascontiguousarray(power[:, :BANDS]), "level": level, "peak": peak}


@kernel
def _frames(samples: Array, count: int, hop: int, taper: Array, size: int) -> Array:
    window = len(taper)
    frames = np.empty((count, size), np.float32)
    for t in range(count):
        x, frame = samples[t * hop : t * hop + window + 1], frames[t]
        total = np.float32(0)
        for i in range(window):
            frame[i] = x[i + 1] - np.float32(0.97) * x[i]
            total += frame[i]
        mean = total / np.float32(window)
        for i in range(window):
            frame[i] = (frame[i] - mean) * taper[i]
        frame[window:] = 0
    return frames


@kernel
def _band_powers(spectra: Array, filters: Array, first: Array, last: Array, out: Array) -> None:
    """`spectra` has real and imaginary parts in turn. The last column of `out` is the sum."""
    power = np.empty(filters.shape[1], np.float32)
    for t in range(len(spectra)):
        z = spectra[t]
        for k in range(len(power)):
            power[k] = z[2 * k] * z[2 * k] + z[2 * k + 1] * z[2 * k + 1]
        total = np.float32(0)
        for band in range(BANDS):
            inside = np.float32(SILENCE / BANDS)
            for j in range(np.uint64(first[band]), np.uint64(last[band])):
                inside += filters[band, j] * power[j]
            out[t, band] = inside
            total += inside
        out[t, BANDS] = total


@kernel
def _sinking_peak(level: Array, carried: Array, sink: float) -> Array:
    peaks = np.empty_like(level)
    for t in range(len(level)):
        carried[0] = max(level[t], carried[0] - sink)
        peaks[t] = carried[0]
    return peaks
