"""The default learner's settings."""

from pydantic import Field

from processes.models.default.imagination import Imagination
from processes.models.default.semantic import NetworkConfig
from processes.registry import Named


class DefaultConfig(Named):
    word_parts: int = Field(5, ge=1, le=32, description="Parts in a word.")
    network: NetworkConfig = NetworkConfig()
    imagination: Imagination = Imagination()
    caution: float = Field(
        60,
        gt=0,
        le=1e6,
        description="Higher is slower to claim that an utterance had a known word.",
    )
    threshold: float = Field(
        0, ge=0, le=30, description="The log odds at which it half believes a word's chain."
    )
    vagueness: float = Field(
        1, ge=1, le=30, description="Divides the log odds beyond that, so that belief is graded."
    )
    speed: float = Field(
        30, ge=0, le=1000, description="Seconds of speech replayed in a second of quiet."
    )
    awake: float = Field(
        1, ge=0, le=10, description="Multiplies that speed while awake, from the 30th lesson on."
    )
    echo: float = Field(
        1, ge=0, le=1, description="How far a new word is recognised from its episodes."
    )
    lexical: float = Field(
        1, ge=0, le=1, description="How far a new word is recognised by its forms and their links."
    )
    night: float = Field(
        110,
        ge=0,
        le=10_000,
        description="A night's most passes through memory; a large one gets fewer. 0 stops replay.",
    )
