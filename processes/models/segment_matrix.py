"""`segment-matrix`: concept matrices over phone-like segments, as in ACORNS D3.2 §4.2.

The report leaves the segmenter and the clustering to another document. Here speech is cut at
peaks of spectral change, and the parts are clustered one by one with a distance threshold.
"""

import numpy as np
from pydantic import Field

from processes.audio.cepstra import CEPSTRA
from processes.models.codebook import MOST_CODES
from processes.models.transitions import (
    Across,
    Lags,
    Penalty,
    Transitions,
    TransitionsConfig,
    Windows,
)
from stores.contents import Found, Frames, Recognition
from stores.support.arrays import Array
from stores.support.jit import kernel


class SegmentMatrixConfig(TransitionsConfig):
    lags: Lags = (1, 2)
    windows: Windows = (2, 3, 4)
    penalty: Penalty = 0.1
    across_keywords: Across = False
    change: float = Field(
        0.5, ge=0, le=10, description="The least spectral change at a cut: the RMS of the ΔMFCCs."
    )
    reach: int = Field(
        3, ge=1, le=20, description="A cut is the greatest change within this many frames of it."
    )
    features: int = Field(6, ge=1, le=39, description="How many MFCCs the parts are coded by.")
    radius: float = Field(
        0.85,
        gt=0,
        le=10,
        description="A part further than this (RMS) from all clusters starts one.",
    )
    clusters: int = Field(64, ge=1, le=MOST_CODES, description="The most clusters.")


class SegmentMatrix(Transitions[SegmentMatrixConfig]):
    """Stream S1 codes the first 40% of each segment, and S2 the other 60%. The best window of
    any word gives the word and its place.
    """

    Config = SegmentMatrixConfig
    inputs = ("audio",)

    @property
    def wants_to_listen(self) -> float:
        return 0.0 if "counts" in self.weights else 60.0

    def _segments(self, features: Array | None, learn: bool) -> tuple[Array, Array]:
        """The codes [segments × 2], and the segments' edges."""
        assert features is not None
        config = self.config
        edges = cuts(features, config.change, config.reach)
        centres = self.weights.need("centres", (config.clusters, config.features))
        members = self.weights.need("members", (config.clusters,))
        means = parts(features, edges, config.features)
        codes = cluster(means, centres, members, config.radius, learn)
        return codes.reshape(-1, 2), edges

    def listen(self, frames: Frames) -> None:
        self._segments(frames.features, learn=True)

    def learn_units(self, frames: Frames) -> tuple[Array, Array, int]:
        codes, edges = self._segments(frames.features, learn=True)
        return codes, (edges[:-1] + edges[1:]) // 2, self.config.clusters

    def hear(self, frames: Frames) -> Array:
        """A segment's activation appears once the end of its longest transition is certain."""
        assert frames.features is not None
        features = self.state.extend("features", frames.features)
        codes, edges = self._segments(features, learn=False)
        self.state["units"] = codes
        delay = max(self.config.lags)
        at = edges[1 + delay :] + self.config.reach - (len(features) - len(frames))
        new = (at >= 0) & (at < len(frames))
        activations = np.zeros((len(frames), len(self.words)), np.float32)
        if new.any():
            activations[at[new]] = self.activate(codes)[:-delay][new]
        return activations

    def conclude(self, frames: Frames, activations: Array) -> Recognition:
        codes, edges = self._segments(frames.features, learn=False)
        scores, windows = self.search(self.activate(codes))
        word = int(scores.argmax())
        start, end = windows[word]
        found = Found(word, int(edges[start]), int(edges[min(end + 1, len(codes))]))
        return Recognition(scores, (found,) if scores[word] > 0 else ())


@kernel
def cuts(features: Array, least: float, reach: int) -> Array:
    """The first frame of each segment, and then the number of frames."""
    change = np.zeros(len(features))
    for t in range(len(features)):
        for k in range(CEPSTRA, 2 * CEPSTRA):
            change[t] += features[t, k] ** 2 / CEPSTRA
    edges, count = np.zeros(len(features) + 1, np.int64), 1
    for t in range(reach + 1, len(features) - reach):
        peak = change[t] >= least**2
        for step in range(1, reach + 1):
            peak = peak and change[t - step] < change[t] >= change[t + step]
        if peak:
            edges[count] = t
            count += 1
    edges[count] = len(features)
    return edges[: count + 1]


@kernel
def parts(features: Array, edges: Array, width: int) -> Array:
    """The mean MFCCs of each segment's first 40%, and of its other 60%, in turn."""
    means = np.zeros((2 * len(edges) - 2, width), np.float32)
    for i in range(len(means)):
        start, end = edges[i // 2], edges[i // 2 + 1]
        split = start + max(1, round(0.4 * (end - start)))
        start, end = (min(split, end - 1), end) if i % 2 else (start, split)
        for t in range(start, end):
            for k in range(width):
                means[i, k] += features[t, k] / (end - start)
    return means


@kernel
def cluster(points: Array, centres: Array, members: Array, radius: float, learn: bool) -> Array:
    """Each point's nearest cluster, whose centre is the mean of the members that it has learned."""
    codes, used = np.empty(len(points), np.int32), int(np.count_nonzero(members))
    for i in range(len(points)):
        best, least = 0, np.inf
        for c in range(used):
            distance = 0.0
            for k in range(points.shape[1]):
                distance += (points[i, k] - centres[c, k]) ** 2
            if distance < least:
                best, least = c, distance
        if learn:
            if least > radius**2 * points.shape[1] and used < len(centres):
                best, used = used, used + 1
            members[best] += 1
            for k in range(points.shape[1]):
                centres[best, k] += (points[i, k] - centres[best, k]) / members[best]
        codes[i] = best
    return codes
