"""`published`: the linear actor-critic gate of ACORNS D3.2 §4.3, equations 1 to 10.

With f a frame's 30 log-mel levels, f' the next frame's, and r the reward of 1 or -1:

    c = w_c · f,   c' = w_c · f'                                              (1, 3)
    P(s_i = 1) = exp(a_i) / Σ exp(a),   a_i = w_i · f                         (2)
    δ = r + γ c' - c                                                          (4)
    IR = max(δ, 0) f' if the frame was judged rightly, else -2 |δ| f'         (5)
    w_c += η IR,   and w_i += η IR for the unit that acted                    (6, 7)
    DR = Σ δ f' over the right frames, and Σ -2 |δ| f' over the wrong         (8)
    w_c += η DR,   and w_i += η DR over the frames on which unit i acted      (9, 10)

Equations 2 and 4 and the scale of f are readings of the printed ones; docs/models.md says why.
"""

from typing import Literal

import numpy as np
from pydantic import Field

from processes.audio.frontend import BANDS
from processes.gates.reinforced import ReinforcedConfig, ReinforcedGate
from stores.messages import Heard
from stores.rewards import Regime
from stores.support.arrays import Array
from stores.support.jit import kernel
from stores.views import Heatmap, Panel


class PublishedConfig(ReinforcedConfig):
    fill_seconds: float = Field(
        0, ge=0, le=1, description="Gaps between speech frames up to this long are passed too."
    )
    margin_seconds: float = Field(
        0, ge=0, le=1, description="How much is passed before and after speech."
    )
    epochs: int = Field(17, ge=1, le=1000, description="How often each training sample is heard.")
    rate: float = Field(3.5e-6, gt=0, le=1e-4, description="η, the learning rate.")
    difference: Literal["temporal", "printed"] = Field(
        "temporal", description="δ = r + γc' - c, or as printed, δ = c - (c' - γ)."
    )


class PublishedGate(ReinforcedGate[PublishedConfig]):
    """f is in nats, less the mean of all the frames that it has been rewarded for."""

    Config = PublishedConfig
    axes = {"actor": ("action", "band"), "critic": ("band",), "mean": ("band",)}  # noqa: RUF012

    @property
    def wants_practice(self) -> Regime | None:
        return None if self.reviews else Regime(self.config.epochs, mixed=False)

    def judge(self, heard: Heard) -> Array:
        mel = heard.senses["mel"]
        if self.practising:
            self.sample.extend("mel", mel)
        if not self.reviews:
            return self.choose(np.zeros(len(mel)))
        block, speech = self.weights["actor"]
        return self.choose(((mel - self.weights["mean"]) * (speech - block)).sum(axis=1))

    def learn(self, actions: Array, rewards: Array) -> None:
        config, weights, mel = self.config, self.weights, self.sample["mel"]
        mean, heard = weights.need("mean", (BANDS,), float), weights.need("heard", (1,), float)
        heard += len(mel)
        mean += (mel - mean).sum(axis=0) / heard
        reinforce(
            mel - mean,
            actions,
            rewards,
            weights.need("critic", (BANDS,), float),
            weights.need("actor", (2, BANDS), float),
            config.rate,
            config.discount,
            config.error_weight,
            printed=config.difference == "printed",
        )

    def panels(self) -> list[Panel]:
        if not self.reviews:
            return []
        caption = "The weight of each mel band, from low to high, for each of the actor's units."
        return [Heatmap("The gate's actor", caption, self.weights["actor"], ("block", "pass"))]


@kernel
def reinforce(
    f: Array,
    actions: Array,
    rewards: Array,
    critic: Array,
    actor: Array,
    rate: float,
    discount: float,
    error_weight: float,
    printed: bool,
) -> None:
    """Equations 1 and 3 to 10 over one sample. `critic` and `actor` are changed in place."""
    delayed = np.zeros(actor.shape)
    for t in range(len(f) - 1):
        now = following = 0.0
        for j in range(len(critic)):
            now += critic[j] * f[t, j]
            following += critic[j] * f[t + 1, j]
        delta = now - (following - discount) if printed else rewards[t] + discount * following - now
        owed = delta if rewards[t] > 0 else -error_weight * abs(delta)
        immediate = max(owed, 0.0) if rewards[t] > 0 else owed
        unit = 1 if actions[t] else 0
        for j in range(len(critic)):
            critic[j] += rate * immediate * f[t + 1, j]
            actor[unit, j] += rate * immediate * f[t + 1, j]
            delayed[unit, j] += owed * f[t + 1, j]
    for unit in range(2):
        for j in range(len(critic)):
            critic[j] += rate * delayed[unit, j]
            actor[unit, j] += rate * delayed[unit, j]
