"""A learner as it is now, where the report wants it as it was at each message."""

from dataclasses import replace

from agent.lab.tracing import Tracer
from agent.lab.views.moments import BLOCKS, Moment, Watcher
from agent.learner import Learner
from stores.clock import Posted
from stores.messages import Watched

_LIT_SECONDS = 0.4  # for which an event lights its store


class Watch:
    """An `event` is a message that is not a block of frames."""

    def __init__(self, watched: Tracer | Learner) -> None:
        self.watcher = Watcher(watched)
        self.clock = self.watcher.learner.clock
        self.event = self._latest = Posted(self.clock.tick, "", (), Watched())
        self.clock.observers.append(self._hear)

    def _hear(self, posted: Posted) -> None:
        self._latest = posted
        if not isinstance(posted.message, BLOCKS):
            self.event = posted

    @property
    def idle_seconds(self) -> float:
        return (self.clock.tick - self.event.tick) * self.clock.memory.tick_seconds

    def moment(self) -> Moment:
        posted = self.event if self.idle_seconds <= _LIT_SECONDS else self._latest
        return self.watcher.moment(replace(posted, tick=self.clock.tick))
