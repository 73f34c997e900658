"""Sound files, videos and raw streams, as mono samples at the rate that the learner hears."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np

from agent.io.files import stamp, unreadable
from stores.support.arrays import Array
from stores.support.constants import RATE
from stores.support.errors import InputError

MIN_RATE, MAX_RATE = 4000, 384_000
# Lossless audio, then compressed audio, then video: of one recording's files, the first is heard.
SUFFIXES = tuple(
    """.wav .flac .wave .bwf .rf64 .w64 .aif .aiff .aifc .au .snd .caf .sph .nist .wv1 .wv2 .wv .ape
    .shn .voc .mp3 .m4a .m4b .ogg .oga .opus .spx .aac .weba .mka .wma .mp2 .ac3 .amr .awb .3ga .gsm
    .dss .ds2 .mp4 .mov .m4v .qt .webm .mkv .avi .wmv .asf .mpg .mpeg .mts .m2ts .mod .vob .3gp .3g2
    .flv .ogv .dv .mxf .raw .pcm""".split()  # noqa: SIM905
)
_CHUNK = 2**18  # samples decoded at a time, over all channels
_CANCELLED = 0.01  # of a channel's power
_LOUDEST = 2.0**32  # float files are sometimes scaled as integers are, but never beyond
_UNKNOWN_LENGTH = 2**62  # libsndfile's count of frames, where a header has none
_TAGS = (b"ID3", b"id3", b"LIST")
_CLIP_BYTES = 2**16
_PADDING_BYTES = 4096  # after a WAV's declared end. Any more is sound, unless it is a tag.


class Source(Protocol):
    rate: int
    channels: int
    seconds: float
    may_be_nan: bool

    def blocks(self, first: int, last: int | None) -> Iterator[Array]:
        """Samples × channels, from sample `first` up to `last`."""


def read_audio(
    path: Path | str,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
) -> Array:
    """The file from `start` to `end` seconds: mono float32 at `RATE`. Channels count from 1."""
    chunks = list(stream_audio(path, start, end, channel))
    return chunks[0] if len(chunks) == 1 else np.concatenate([np.zeros(0, np.float32), *chunks])


def stream_audio(
    path: Path | str,
    start: float | None = None,
    end: float | None = None,
    channel: int | None = None,
) -> Iterator[Array]:
    """The samples of `read_audio` in chunks, in constant memory. Only that part is decoded."""
    source = _source(path, channel)
    last = None if end is None else round(end * source.rate)
    blocks = _gathered(source.blocks(round((start or 0) * source.rate), last))
    chunks = ((_mono(_checked(block, path), channel), final) for block, final in blocks)
    yield from _resampled(chunks, source.rate)


def stream_pcm(source: BufferedIOBase, rate: int = RATE) -> Iterator[Array]:
    """Raw mono 16-bit little-endian samples, passed on as soon as they arrive."""

    def arriving() -> Iterator[tuple[Array, bool]]:
        data = b""
        while more := source.read1(_CHUNK):
            data = data[len(data) // 2 * 2 :] + more
            yield np.frombuffer(data, "<i2", len(data) // 2) / np.float32(2**15), False
        yield np.zeros(0, np.float32), True

    return _resampled(arriving(), rate)


def audio_seconds(path: Path | str, verify: bool = False, channel: int | None = None) -> float:
    """How much sound the file really holds. `verify` also reads any samples that could be NaN."""
    source = _source(path, channel)
    if verify and source.may_be_nan:
        deque((_checked(block, path) for block in source.blocks(0, None)), maxlen=0)
    return source.seconds


class _Plain:
    """WAV, SPHERE and FLAC, which libsndfile reads faster than FFmpeg does.

    So it does the Opus clips that we render, which it decodes straight at `RATE`.
    """

    def __init__(self, path: Path) -> None:
        import soundfile

        self.path = path
        try:
            with soundfile.SoundFile(path) as file:
                self.rate, self.channels, self.frames = file.samplerate, file.channels, file.frames
                self.seconds = float(file.frames / file.samplerate)
                self.may_be_nan = file.subtype in ("FLOAT", "DOUBLE")
                self.whole = file.seekable() and 0 < file.frames < _UNKNOWN_LENGTH
                if self.whole and file.format == "FLAC":  # it may have been cut short
                    file.seek(file.frames - 1)
                    self.whole = len(file.read(1)) == 1
        except soundfile.LibsndfileError:
            self.whole = False

    def blocks(self, first: int, last: int | None) -> Iterator[Array]:
        import soundfile

        last = self.frames if last is None else min(last, self.frames)
        size = _CHUNK // self.channels
        try:
            with soundfile.SoundFile(self.path) as file:
                if file.format == "OGG":  # where its seeks are not exact
                    file.read(min(first, last))
                elif 0 < first < last:
                    file.seek(first)
                for at in range(first, last, size):
                    yield file.read(min(size, last - at), "float32", always_2d=True)
        except soundfile.LibsndfileError as error:
            raise InputError(
                f"{self.path}: is damaged ({error.error_string.rstrip('.')}). Copy it again."
            ) from error


def _source(path: Path | str, channel: int | None) -> Source:
    if Path(path).suffix.lower() in (".raw", ".pcm"):
        raise InputError(f"{path}: has no header to give its rate. Convert it to WAV or FLAC.")
    try:
        source = _examined(Path(path), stamp(Path(path)))
    except OSError as error:
        raise unreadable(path, error) from error
    if not MIN_RATE <= source.rate <= MAX_RATE:
        raise InputError(
            f"{path}: its sample rate, {source.rate} Hz, is outside "
            f"{MIN_RATE} to {MAX_RATE} Hz. Resample it."
        )
    if channel and channel > source.channels:
        raise InputError(f"{path}: has no channel {channel}, only {source.channels}.")
    return source


@lru_cache(maxsize=2**14)
def _examined(path: Path, version: object) -> Source:
    """Files are known by their first bytes, whatever their names."""
    with path.open("rb") as file:
        head = file.read(_CLIP_BYTES)
        overlong = head[:4] + head[8:12] == b"RIFFWAVE" and _outgrew_header(file, head)
    lossless = head.startswith((b"RIFF", b"RIFX", b"RF64", b"riff", b"NIST", b"fLaC"))
    one_clip = head.startswith(b"OggS") and len(head) < _CLIP_BYTES and b"OggS\0\2" not in head[1:]
    if (lossless or one_clip) and not overlong and (plain := _Plain(path)).whole:
        return plain
    from agent.corpora.media import Media

    return Media(path, overlong)


def _outgrew_header(file: BinaryIO, head: bytes) -> bool:
    """Whether a WAV goes on past its declared end: the recorder died, or it passed 4 GB."""
    file.seek(int.from_bytes(head[4:8], "little") + 8)
    rest = file.read(_PADDING_BYTES)
    return len(rest) == _PADDING_BYTES and not rest.lstrip(b"\0").startswith(_TAGS)


def _gathered(blocks: Iterable[Array]) -> Iterator[tuple[Array, bool]]:
    """The same samples in blocks of about `_CHUNK`, and whether each is the last."""
    held: list[Array] = []
    size = 0
    for block in blocks:
        if size >= _CHUNK or (held and block.shape[1] != held[0].shape[1]):
            yield np.concatenate(held), False
            held, size = [], 0
        held.append(block)
        size += block.size
    if held:
        yield np.concatenate(held), True


def _checked(samples: Array, path: Path | str) -> Array:
    if not np.abs(samples).max(initial=0) <= _LOUDEST:
        raise InputError(
            f"{path}: has samples that are NaN, infinite or out of range. Export it again."
        )
    return samples


def _mono(samples: Array, channel: int | None) -> Array:
    """One channel, or their mean; or the first if they cancel, as a miswired microphone's do."""
    if channel or samples.shape[1] == 1:
        return np.ascontiguousarray(samples[:, min(channel or 1, samples.shape[1]) - 1])
    mean: Array = samples @ np.full(samples.shape[1], 1 / samples.shape[1], np.float32)
    cancel = len(mean) and mean.var() < _CANCELLED * samples[:, 0].var()
    return samples[:, 0].copy() if cancel else mean


def _resampled(chunks: Iterable[tuple[Array, bool]], rate: int) -> Iterator[Array]:
    if rate == RATE:
        samples = (chunk for chunk, _ in chunks)
    else:
        import soxr

        resampler = soxr.ResampleStream(rate, RATE, 1)
        samples = (resampler.resample_chunk(chunk, last) for chunk, last in chunks)
    return filter(len, samples)
