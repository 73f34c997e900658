"""Forms from sound, codes or features, discovered one utterance at a time with no labels.

An utterance is parsed into known forms, parts of known forms and unknown speech. A known form's
template moves towards what was heard. A part becomes a form of its own, since it has now been heard
twice. Unknown speech is kept whole, until later speech shares a part of it (INCDROP; Brent 1997).
"""

from functools import cached_property

import numpy as np

from processes.audio.frontend import BANDS
from processes.forms.beliefs import Past, believe
from processes.forms.inventory import Born, Inventory, Parse
from processes.forms.matching import Match, Stretch, between
from processes.forms.resynthesis import resynthesise
from processes.forms.search import MEMORY, NOW, Paths
from processes.forms.steps import STRIDE, WINDOW, Steps, steps_of
from processes.forms.templates import Templates
from stores.contents import UNKNOWN, Frames, HeardForm
from stores.support.arrays import Array

SHORTEST, SHORTEST_PART = 4, 8  # steps in a form, and in a part that is worth cutting out
WORD_SIZED = 25  # steps: new speech that is no longer than this is not cut up
LEAST_VIGILANCE, MOST_VIGILANCE = 0.8, 2.5
KNOWN = 0.8  # the share of speech to be heard as known forms; vigilance rises above it
ADAPTING = 3e-4  # the change in vigilance for each step beyond that share
FIRST_FIT = 0.7  # the usual fit, before any form has been heard again
ALLOWANCE, _FOLLOWING = 0.9, 0.01  # it moves towards this share of each fit, at this rate


class Discovery(Inventory):
    @cached_property
    def templates(self) -> Templates:
        return Templates(self.config, self.memory, self.seed, self.name)

    @property
    def vigilance(self) -> float:
        return float(self.weights.get("vigilance", [MOST_VIGILANCE])[0])

    @property
    def usual_fit(self) -> float:
        """A form that fits as well as this is fully believed. It follows the fits that it meets."""
        return float(self.weights.get("fit", [FIRST_FIT])[0])

    def hear(self, frames: Frames) -> Array:
        """A step counts once all its frames have come."""
        if not (len(self) and len(frames)):
            return np.zeros((len(frames), len(self)), np.float32)
        state, templates = self.state, self.templates
        if "marks" not in state:
            state["scores"], state["marks"] = Paths.start(len(templates.points))
        paths = Paths(state["scores"], state["marks"])
        since = state.need("since", (2, MEMORY), float)
        past = Past(state.need("ended", (MEMORY, len(self))), since[0], since[1])
        beliefs = [state.need("beliefs", (1, len(self)))]
        heard, first = self._so_far(frames), int(paths.marks[NOW])
        places = np.arange(len(heard) - len(frames), len(heard))
        due = ((places - WINDOW[-1]) // STRIDE + 1).clip(0)
        if due[-1] > first:
            match = Match(templates, steps_of(heard, first, due[-1]), self.vigilance)
            network, pauses = templates.network(cutting=False), match.steps.pauses
            for steps in match.chunks():
                gains, usual = match.gains(steps), self.usual_fit * match.most[steps]
                beliefs.append(believe(network, paths, past, gains, usual, pauses[steps]))
            state["beliefs"] = beliefs[-1][-1:]
        return np.asarray(np.concatenate(beliefs)[due - first])

    def _so_far(self, frames: Frames) -> Frames:
        """The utterance up to the end of this block."""
        given = ((name, part) for name, part in vars(frames).items() if part is not None)
        return Frames(**{name: self.state.extend(name, part) for name, part in given})

    def find(self, frames: Frames) -> Parse:
        if not len(frames):
            return ()
        return self._in_frames(self._parse(steps_of(frames), cutting=False), frames)

    def learn(self, frames: Frames) -> tuple[Parse, Born]:
        if not len(frames):
            return (), {}
        templates, steps = self.templates, steps_of(frames)
        if templates.space.learn(frames):
            templates.place_again()
        templates.make_room()
        stretches = self._parse(steps, cutting=True)
        self._adapt(stretches)
        heard, born = [], {}
        for stretch in stretches:
            said = steps.values[stretch.start : stretch.end]
            if stretch.whole and stretch.path is not None:
                templates.reinforce(stretch.form, stretch.path, said)
                heard.append(stretch)
                continue
            if (form := self._keep(stretch, said)) != UNKNOWN:
                born[form] = stretch.form
            heard.append(Stretch(stretch.start, stretch.end, form))
        return self._in_frames(heard, frames), born

    def sound(self, form: int) -> Array | None:
        steps = self.weights["steps"][self.templates.states(form)]
        is_sound = self.memory.semantic.input in (None, "audio") and steps.shape[2] == BANDS
        return resynthesise(steps[:, 0]) if is_sound and len(steps) else None

    def _parse(self, steps: Steps, cutting: bool) -> list[Stretch]:
        stretches = between(steps.pauses)
        if len(self):
            stretches = Match(self.templates, steps, self.vigilance).parse(cutting)
        tidied = _tidied(stretches, steps.pauses)
        return [heard for one in tidied if (heard := one.without(steps.quiet)) is not None]

    def _keep(self, stretch: Stretch, said: Array) -> int:
        if len(stretch) < SHORTEST:
            return UNKNOWN
        if stretch.path is None:
            return self.templates.add(said, count=1)
        return self.templates.add((said + self.weights["steps"][stretch.path]) / 2, count=2)

    def _adapt(self, stretches: list[Stretch]) -> None:
        surplus = sum(len(stretch) * (stretch.whole - KNOWN) for stretch in stretches)
        vigilance = np.array([self.vigilance + ADAPTING * surplus])
        self.weights["vigilance"] = vigilance.clip(LEAST_VIGILANCE, MOST_VIGILANCE)
        for fit in (stretch.fit for stretch in stretches if stretch.whole):
            moved = _FOLLOWING * (ALLOWANCE * fit - self.usual_fit)
            self.weights["fit"] = np.array([max(self.usual_fit + moved, 0.1)])

    def _in_frames(self, stretches: list[Stretch], frames: Frames) -> Parse:
        heard = []
        for one in stretches:
            start, end = STRIDE * one.start, min(STRIDE * one.end, len(frames))
            heard.append(HeardForm(one.form, start, end, min(one.fit / self.usual_fit, 1.0)))
        return tuple(heard)


def _tidied(stretches: list[Stretch], pauses: Array) -> list[Stretch]:
    """Short parts count as unknown speech, and neighbours that make one new word are joined."""
    tidied: list[Stretch] = []
    for stretch in stretches:
        if not stretch.whole and len(stretch) < SHORTEST_PART:
            stretch = Stretch(stretch.start, stretch.end)
        if tidied and not pauses[stretch.start] and _are_one(tidied[-1], stretch):
            stretch = Stretch(tidied.pop().start, stretch.end)
        tidied.append(stretch)
    return tidied


def _are_one(first: Stretch, second: Stretch) -> bool:
    if first.whole or second.whole:
        return False
    return first.form == second.form == UNKNOWN or second.end - first.start <= WORD_SIZED
