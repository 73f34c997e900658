"""`learned`: the actor-critic gate of ACORNS D3.2 §4.3, with better senses and some context.

The actor passes a frame (a = 1) with probability p = σ(z). The reward r is 1 for a right frame
and -2 for a wrong one, and the critic's value is c = v / (1 - γ). At the end of a sample,

    δ_t = r_t + γ c_{t+1} - c_t
    Δw ∝ Σ_t [δ_t (a_t - p_t) - τ z_t p_t (1 - p_t)] ∇z_t + (1 - γ) δ_t ∇v_t,

divided by the root of the sample's length so that short samples count, in steps scaled by Adam.
The term in τ is the gradient of the actor's entropy, which keeps it exploring. Outside practice
the gate uses a running mean of its recent weights.
"""

from functools import cached_property

import numpy as np
from pydantic import Field

from processes import adamw
from processes.audio.frontend import Sense
from processes.audio.harmonicity import harmonicity
from processes.gates.network import Network
from processes.gates.reinforced import ReinforcedConfig, ReinforcedGate
from processes.gates.senses import SENSES, sense
from stores.messages import Heard
from stores.rewards import Regime
from stores.support.arrays import Array

# The edges of the windows of context, in seconds before a frame and in shares of the look-ahead.
_BEHIND = (1.0, 0.6, 0.36, 0.22, 0.13, 0.07, 0.03, 0.01)
_AHEAD = (0.05, 0.2, 0.4, 0.65, 1.0)


class LearnedConfig(ReinforcedConfig):
    fill_seconds: float = Field(
        0.04, ge=0, le=1, description="Gaps between speech frames up to this long are passed too."
    )
    margin_seconds: float = Field(
        0, ge=0, le=1, description="How much is passed before and after speech."
    )
    ahead_seconds: float = Field(
        0.2, ge=0, le=1, description="The actor's look-ahead. Filling adds its own."
    )
    samples: int = Field(
        10_000, ge=1, le=1_000_000, description="How many samples of speech in noise train it."
    )
    code_units: int = Field(32, ge=1, le=256, description="The units that code one frame.")
    hidden_units: int = Field(32, ge=1, le=256, description="The units that see the context.")
    rate: float = Field(
        0.003, gt=0, le=0.1, description="The first step size. It halves in 3,000 samples."
    )
    decay: float = Field(0.03, ge=0, le=1, description="The weight decay, as a share of a step.")
    exploration: float = Field(1, ge=0, le=10, description="τ, the weight of the entropy.")
    sure: float = Field(
        1,
        ge=0,
        le=100,
        description="A recording starts with the gate open, in case it was trimmed to its speech. "
        "The gate first closes when the log odds against speech exceed this.",
    )


class LearnedGate(ReinforcedGate[LearnedConfig]):
    Config = LearnedConfig
    senses: tuple[Sense, ...] = (harmonicity,)
    inputs = SENSES

    @property
    def wants_practice(self) -> Regime | None:
        return None if self.reviews else Regime(self.config.samples, mixed=True)

    @cached_property
    def lag(self) -> int:
        return self.memory.ticks(self.config.ahead_seconds)

    @cached_property
    def network(self) -> Network:
        behind = [-self.memory.ticks(seconds) for seconds in _BEHIND]
        edges = np.unique(behind + [1 + round(share * self.lag) for share in _AHEAD])
        return Network(self.inputs, self.config.code_units, self.config.hidden_units, edges)

    def sense(self, heard: Heard) -> Array:
        """[frames × `inputs`]. The last column is whether there is any sound."""
        return sense(heard.senses, self.carried, self.memory.tick_seconds)

    def judge(self, heard: Heard) -> Array:
        """`recent` holds the senses of the frames still `waiting`, and of their context."""
        carried, network = self.carried, self.network
        new = self.sense(heard)
        old, waiting = carried.get("recent", new[:0]), carried.need("waiting", (1,), np.int64)
        senses, start = np.concatenate((old, new)), len(old) - int(waiting[0])
        end = len(senses) if heard.last else max(len(senses) - self.lag, start)
        carried["recent"] = senses[max(end + network.edges[0], 0) :]
        waiting[0] = len(senses) - end
        if self.practising:
            self.sample.extend("senses", new if "start" in self.sample else senses)
            self.sample.setdefault("start", np.array([start]))
        if not self.reviews:
            return self.choose(np.zeros(end - start))
        weights = self.weights["latest" if self.practising else "settled"]
        preference = network.forward(weights, senses, start, end).output[:, 0]
        speech = self.choose(preference)
        if not self.practising and "closed" not in carried:
            sure = np.flatnonzero(preference < -self.config.sure)
            speech[: sure[0] if len(sure) else None] = True
            if len(sure):
                carried["closed"] = np.ones(1, bool)
        if not self.practising and heard.last:
            self.pass_the_end(speech)
        return speech if self.practising else speech & (senses[start:end, -1] > 0)

    def learn(self, actions: Array, rewards: Array) -> None:
        config, network = self.config, self.network
        if not self.reviews:
            self.weights["latest"] = network.newborn(self.rng())
        weights, senses = self.weights["latest"], self.sample["senses"]
        start = int(self.sample["start"][0])
        activity = network.forward(weights, senses, start, start + len(actions))
        push = pushes(activity.output, actions, rewards, config)
        self._step(network.gradient(weights, senses, start, activity, push) / len(actions) ** 0.5)

    def _step(self, gradient: Array) -> None:
        config, count = self.config, self.reviews
        weights = adamw.Weights(
            latest=self.weights["latest"],
            settled=self.weights.need("settled", gradient.shape),
            momentum=self.weights.need("momentum", gradient.shape),
            squares=self.weights.need("power", gradient.shape),
        )
        settings = adamw.AdamW(
            rate=config.rate / (1 + count / 1000) ** 0.5,
            decay=config.decay,
            forgetting=max(0.002, 1 / (count + 1)),
            settling=max(0.0003, 4 / (count + 4)),
            floor=1e-16,
            ascend=True,
        )
        adamw.step(weights, gradient, settings)


def pushes(output: Array, actions: Array, rewards: Array, config: LearnedConfig) -> Array:
    """[frames × 2]: the factors of ∇z and ∇v. The last frame is taken to be followed by itself."""
    z, value = output[:, 0], output[:, 1] / (1 - config.discount)
    p = 0.5 + 0.5 * np.tanh(z / 2)
    rewards = np.where(rewards > 0, rewards, config.error_weight * rewards)
    delta = rewards + config.discount * np.append(value[1:], value[-1]) - value
    actor = delta * (actions - p) - config.exploration * z * p * (1 - p)
    return np.stack((actor, (1 - config.discount) * delta), axis=1, dtype=np.float32)
