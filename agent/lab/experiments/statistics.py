"""Intervals over seeds. A seed is the unit throughout: trials within a run are not independent."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from stores.support.arrays import Array

LEVEL = 0.95


@dataclass(frozen=True)
class Interval:
    """A mean of `n` values and its 95% interval. One value has no interval: the ends are NaN."""

    mean: float
    low: float
    high: float
    n: int

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def __format__(self, spec: str) -> str:
        if self.n < 2:
            return f"{self.mean:{spec}}" if self.n else "none"
        return f"{self.mean:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


UNKNOWN = Interval(math.nan, math.nan, math.nan, 0)


def band(values: Array) -> tuple[Array, Array, Array]:
    """The mean of [seeds × points] over seeds, and the ends of Student's t interval."""
    from scipy.special import stdtrit

    n, mean = len(values), values.mean(axis=0)
    if n < 2:
        return mean, mean * np.nan, mean * np.nan
    half = stdtrit(n - 1, (1 + LEVEL) / 2) * values.std(axis=0, ddof=1) / math.sqrt(n)
    return mean, mean - half, mean + half


def interval(values: Iterable[float]) -> Interval:
    """The mean of one value for each seed, and its interval."""
    sample = np.fromiter(values, float)
    if not sample.size:
        return UNKNOWN
    mean, low, high = band(sample)
    return Interval(float(mean), float(low), float(high), sample.size)


def paired(first: Iterable[float], second: Iterable[float]) -> Interval:
    """The mean of first − second, where both are in the same order of seeds."""
    return interval(a - b for a, b in zip(first, second, strict=True))


def hedges_g(first: Sequence[float], second: Sequence[float]) -> Interval:
    """The mean of paired first − second, in units of s = √((s₁² + s₂²) / 2), less its bias.

    This is g_av, which can be compared with a g between groups. The bias is Hedges's (1981), at
    2(n − 1) / (1 + r²) degrees of freedom (Cousineau 2020), and the interval is Bonett's (2015).
    With fewer than three pairs, or no variation, there is none.
    """
    from scipy.special import gammaln, stdtrit

    n = len(first)
    if n < 3 or not (np.ptp(first) or np.ptp(second)):
        return UNKNOWN
    (var1, covariance), (_, var2) = np.cov(first, second)
    pooled = (var1 + var2) / 2
    d = (np.mean(first) - np.mean(second)) / math.sqrt(pooled)
    df = 2 * (n - 1) / (1 + (covariance**2 / (var1 * var2) if var1 * var2 else 0))
    g = float(d * math.exp(gammaln(df / 2) - gammaln((df - 1) / 2)) / math.sqrt(df / 2))
    of_spread = d**2 * (var1**2 + var2**2 + 2 * covariance**2) / (8 * pooled**2)
    of_means = max(var1 + var2 - 2 * covariance, 0) / pooled
    half = float(stdtrit(n - 1, (1 + LEVEL) / 2)) * math.sqrt((of_spread + of_means) / (n - 1))
    return Interval(g, g - half, g + half, n)


def hedges_g_against(values: Sequence[float], level: float) -> Interval:
    """The mean's lead over a fixed level, such as chance, in standard deviations, less its bias."""
    from scipy.special import stdtrit

    n = len(values)
    if n < 3 or not np.ptp(values):
        return UNKNOWN
    g = float((np.mean(values) - level) / np.std(values, ddof=1) * (1 - 3 / (4 * n - 5)))
    half = float(stdtrit(n - 1, (1 + LEVEL) / 2)) * math.sqrt((1 + g**2 / 2) / n)
    return Interval(g, g - half, g + half, n)


def moving_mean(values: Array, window: int) -> Array:
    """The mean of the last `window` values at each place, or of all so far near the start."""
    total = np.cumsum(values, dtype=float)
    total[window:] = total[window:] - total[:-window]
    return np.asarray(total / np.minimum(np.arange(1, len(total) + 1), window))


def trials_to_criterion(correct: Sequence[int], accuracy: float, window: int) -> int | None:
    """The number of trials after which a full window is first accurate enough, if ever."""
    met = moving_mean(np.asarray(correct), window)[window - 1 :] >= accuracy
    return int(met.argmax()) + window if met.any() else None


def censored_median(times: Sequence[int], reached: Sequence[int]) -> int | None:
    """The Kaplan–Meier median: the time by which half of all runs have reached the criterion.

    A run that never reached it counts as still short of it up to its own time, its length.
    """
    short = 1.0
    in_order = sorted(zip(times, reached, strict=True), key=lambda run: (run[0], -run[1]))
    for before, (time, did) in enumerate(in_order):
        short *= 1 - did / (len(times) - before)
        if short <= 0.5 + 1e-9:
            return time
    return None
