"""Linking: the utterances heard with one scene make a situation, from which a rule learns.

Words that are said with pauses between them are several utterances, but they compete as one
trial's. So they wait in working memory until the scene has gone, feedback has come, or the span of
the phonological loop has passed.
"""

from typing import Any

import numpy as np

from processes.credit.base import Rule, Situation
from processes.forms import Forms
from stores.contents import UNKNOWN, Frames, HeardForm
from stores.support.arrays import Array
from stores.support.threads import limit_threads
from stores.working import Binding


class Linking:
    """In `pairs` each row is a form, its belief, a concept, and how possible the pair is."""

    def __init__(self, forms: Forms, rule: Rule[Any]) -> None:
        self.forms, self.rule, self.memory = forms, rule, rule.memory
        self.held = self.memory.working.shelves.of("situation")

    def hear(self, frames: Frames) -> list[HeardForm]:
        """Learn the forms of an utterance, and give those that were in it."""
        with limit_threads():
            heard, born = self.forms.learn(frames)
        if born:
            self.rule.inherit(born)
            if (pairs := self.held.get("pairs")) is not None:
                self.held["pairs"] = pairs[[form not in born for form in pairs[:, 0].tolist()]]
        return [one for one in heard if one.form != UNKNOWN]

    def note(
        self, heard: list[HeardForm], meanings: Array, shares: Array, binding: Binding
    ) -> None:
        """Add an utterance to the situation."""
        things = zip(meanings.argmax(axis=1), shares / (shares.max() or 1), strict=True)
        pairs = [(one.form, one.belief, *thing) for thing in things for one in heard]
        if pairs:
            self.held.extend("pairs", np.array(pairs, float))
            self.held.need("began", (1,), np.int64, self._tick_of(binding))

    def change_scene(self, tick: int) -> None:
        self.held["shown"] = np.array([tick])

    def is_over(self, now: int) -> bool:
        """Whether there is a situation that no further utterance can join."""
        if "began" not in self.held:
            return False
        working, began = self.memory.working, int(self.held["began"][0])
        shown = self.held.get("shown", (-1,))[0]
        present = began > shown
        waiting = [*working.released, *filter(None, [working.buffer])]
        joining = any((self._tick_of(binding) > shown) == present for binding in waiting[:1])
        in_view = present and self.memory.iconic.withdrawn is None and not working.asleep
        return now - began > working.loop_span or not (joining or in_view)

    def _tick_of(self, binding: Binding) -> int:
        return binding.fades - self.memory.working.buffer_span

    def close(self, now: int) -> bool:
        """Let the rule learn from the situation, if there is one."""
        self.held.pop("began", None)
        pairs = self.held.pop("pairs", np.zeros((0, 4))).tolist()
        if not pairs:
            return False
        forms = {form: i for i, form in enumerate(dict.fromkeys(pair[0] for pair in pairs))}
        things = {thing: j for j, thing in enumerate(dict.fromkeys(pair[2] for pair in pairs))}
        heard, possible = np.zeros(len(forms)), np.zeros((len(forms), len(things)))
        for form, belief, thing, weight in pairs:
            i, j = forms[form], things[thing]
            heard[i], possible[i, j] = max(heard[i], belief), max(possible[i, j], weight)
        number, last = self.rule.weights.get("latest", np.array([0, now])).tolist()
        self.rule.weights["latest"] = np.array([number + 1, now])
        seconds = (now - last) * self.memory.tick_seconds
        indexes = np.array([*forms], np.int64), np.array([*things], np.int64)
        situation = Situation(*indexes, heard, possible, number, seconds)
        self.rule.learn(situation, len(self.forms), len(self.memory.semantic.words))
        return True
