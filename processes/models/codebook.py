"""Codebooks: frames become streams of codes, by centres learned without labels."""

from abc import ABC
from functools import cached_property
from typing import TypeVar

import numpy as np
from pydantic import Field

from processes.audio.cepstra import CEPSTRA, FEATURES
from processes.component import Component
from processes.models.base import Model
from processes.registry import Named
from stores.contents import Frames
from stores.support.arrays import Array
from stores.support.errors import InputError
from stores.support.jit import kernel
from stores.support.settings import Settings

MOST_CODES = 1024
POINTS_A_CENTRE = 160
LLOYD_STEPS = 12
SOFT_VARIANCE = 1.0  # of each standardised feature about its centre


class Book(Settings):
    first: int = Field(0, ge=0, description="The first feature that it codes.")
    count: int = Field(39, ge=1, description="How many features, from there.")
    size: int = Field(128, ge=1, le=MOST_CODES, description="The number of centres.")
    drawn: int | None = Field(
        None, ge=1, description="Use only this many of those features, drawn at random."
    )


class CodebookConfig(Settings):
    books: tuple[Book, ...] = Field(
        (Book(),), min_length=1, max_length=64, description="One for each stream of codes."
    )
    listen_seconds: float = Field(
        200, gt=0, le=3600, description="The most speech that the centres are formed from."
    )


class CodedConfig(Named):
    codebooks: CodebookConfig = CodebookConfig()


C = TypeVar("C", bound=CodedConfig)


class Codebooks(Component[CodebookConfig]):
    """k-means on what was overheard before the first lesson. After that the centres stay put,
    since every weight learned is about them. Given codes are one stream, numbered as first met.
    """

    Config = CodebookConfig

    @property
    def formed(self) -> bool:
        return "sizes" in self.weights

    @property
    def sizes(self) -> Array:
        """The number of codes in each stream."""
        return self.weights["sizes"]

    @property
    def wants_to_listen(self) -> float:
        given = self.memory.semantic.input == "codes"
        return 0.0 if self.formed or given else self.config.listen_seconds

    @property
    def room(self) -> int:
        """How many more frames it would gather before forming the centres."""
        if not self.wants_to_listen:
            return 0
        return self.memory.span(self.config.listen_seconds) - len(self.weights.get("heard", ()))

    def listen(self, frames: Frames) -> None:
        if frames.features is not None and self.room > 0:
            self.weights.extend("heard", frames.features[: self.room])

    def learn(self, frames: Frames) -> Array:
        """Like `encode`, but first form the centres, or number any new code."""
        if frames.codes is not None:
            self._number(frames.codes)
        elif not self.formed:
            self.listen(frames)
            self._form(self.weights.pop("heard"))
        return self.encode(frames)

    def encode(self, frames: Frames) -> Array:
        """[frames × streams], with -1 for a given code that was never learned."""
        if frames.features is None:
            assert frames.codes is not None
            return self.weights["numbers"].take(frames.codes, mode="clip")[:, None]
        weights = self.weights
        features = np.ascontiguousarray(frames.features.T, np.float32)
        return _nearest(features, weights["columns"], weights["centres"], self.sizes)

    def soft(self, frames: Frames, labels: int) -> tuple[Array, Array]:
        """The nearest few codes and their chances, both [frames × streams × labels].

        Chances are those of equal, round Gaussians. Given codes have one label, whatever is asked.
        """
        if labels == 1 or frames.features is None:
            codes = self.encode(frames)[:, :, None]
            return codes, np.ones(codes.shape, np.float32)
        from scipy.spatial.distance import cdist

        columns, centres = self.weights["columns"], self.weights["centres"]
        distances = np.full((len(frames), *centres.shape[:2]), np.inf)
        for stream, size in enumerate(self.sizes):
            own = columns[stream][columns[stream] >= 0]
            points, book = frames.features[:, own], centres[stream, :size, : len(own)]
            distances[:, stream, :size] = cdist(points, book, "sqeuclidean")
        codes = distances.argsort(axis=2)[:, :, :labels]
        nearest = np.take_along_axis(distances, codes, axis=2)
        chances = np.exp((nearest[:, :, :1] - nearest) / (2 * SOFT_VARIANCE))
        chances /= chances.sum(axis=2, keepdims=True)
        return codes.astype(np.int32), chances.astype(np.float32)

    def _number(self, codes: Array) -> None:
        numbers = self.weights.need("numbers", (int(codes.max()) + 2,), np.int32, fill=-1)
        sizes = self.weights.need("sizes", (1,), np.int64)
        if (numbers[codes] < 0).any():
            new = np.unique(codes[numbers[codes] < 0])
            if sizes[0] + len(new) > MOST_CODES:
                raise InputError(
                    f"There are over {MOST_CODES} different codes; use a smaller codebook."
                )
            numbers[new] = sizes[0] + np.arange(len(new))
            sizes[0] += len(new)

    def _form(self, heard: Array) -> None:
        books, width = self.config.books, heard.shape[1]
        sizes = np.array([min(book.size, max(len(heard) // 4, 1)) for book in books])
        columns = np.full((len(books), min(width, max(book.count for book in books))), -1)
        centres = np.zeros((len(books), sizes.max(), columns.shape[1]), np.float32)
        for stream, book in enumerate(books):
            rng, size, one = self.rng(stream), sizes[stream], slice(stream, stream + 1)
            own = _columns(book, width, rng)
            columns[stream, : len(own)] = own
            points = heard[rng.permutation(len(heard))[: POINTS_A_CENTRE * size]]
            centres[stream, :size, : len(own)] = points[:size, own]
            features = np.ascontiguousarray(points.T, np.float32)
            for _ in range(LLOYD_STEPS):
                codes = _nearest(features, columns[one], centres[one], sizes[one])[:, 0]
                members = np.bincount(codes, minlength=size)
                used = np.flatnonzero(members)  # an empty cluster keeps its centre
                for d, column in enumerate(own):
                    sums = np.bincount(codes, features[column], size)
                    centres[stream, used, d] = sums[used] / members[used]
        self.weights.update(columns=columns, centres=centres, sizes=sizes)


class Coded(Model[C], ABC):
    """A model that hears through codebooks, set by its config's `codebooks`."""

    @cached_property
    def codebooks(self) -> Codebooks:
        return self.part(Codebooks, self.config.codebooks, "codebooks")

    @property
    def wants_to_listen(self) -> float:
        return self.codebooks.wants_to_listen

    def listen(self, frames: Frames) -> None:
        self.codebooks.listen(frames)


def _columns(book: Book, width: int, rng: np.random.Generator) -> Array:
    """Precomputed features may be fewer than a book expects; it then takes the last ones."""
    columns = np.arange(width)[max(min(book.first, width - book.count), 0) :][: book.count]
    if book.drawn is None:
        return columns
    # Low cepstra say more about the phone than high ones, and statics more than accelerations.
    odds = 1 / (1 + columns % CEPSTRA / 5) / (1 + (columns // CEPSTRA) ** 2 / 3)
    chances = odds / odds.sum() if width == FEATURES else None
    return rng.choice(columns, min(book.drawn, len(columns)), replace=False, p=chances)


@kernel
def _nearest(features: Array, columns: Array, centres: Array, sizes: Array) -> Array:
    """`features` is [features × frames], so that the inner loops run along memory."""
    frames = features.shape[1]
    codes = np.empty((frames, len(sizes)), np.int32)
    distance, least = np.empty(frames, np.float32), np.empty(frames, np.float32)
    best = np.zeros(frames, np.int32)
    for stream in range(len(sizes)):
        for t in range(frames):
            best[t], least[t] = 0, np.inf
        for k in range(sizes[stream]):
            for t in range(frames):
                distance[t] = 0
            for d in range(columns.shape[1]):
                if columns[stream, d] < 0:
                    break
                x, centre = features[columns[stream, d]], centres[stream, k, d]
                for t in range(frames):
                    distance[t] += (x[t] - centre) * (x[t] - centre)
            for t in range(frames):  # max and min vectorise better than a branch
                best[t] = max(best[t], np.int32(k) if distance[t] < least[t] else np.int32(0))
                least[t] = min(least[t], distance[t])
        for t in range(frames):
            codes[t, stream] = best[t]
    return codes
