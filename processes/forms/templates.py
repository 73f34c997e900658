"""Where the forms' templates are kept: the states of all of them, end to end, in bounded space."""

from functools import cached_property

import numpy as np

from processes.component import Component
from processes.forms.inventory import FormsConfig
from processes.forms.search import MEMORY, NAT, NEVER, Network
from processes.forms.steps import Space
from stores.contents import UNKNOWN
from stores.support.arrays import Array
from stores.support.jit import kernel

EDGE = 3  # states at each end that a form can lose and be itself
TRIM = 1.0  # nats for each of those
CUT = 4.0  # nats for beginning or ending anywhere else
STAY, SKIP = 0.4, 0.4  # nats for speech that is slower or faster than the template
NOVELTY = 3.0  # nats for a stretch of unknown speech
WORD = 1.5  # nats that each form gains, so that common words are not run together
LONG, LENGTH = 15, 0.5  # past this many states, the nats for each, though no more than a `CUT`
LATELY = 15  # a template is the mean of about this many hearings
_STATES = 12  # the room that there is for each form, on average
_FULL, _KEPT = 0.97, 0.9  # the shares of the room that are in use before and after forgetting
_UNHEARD = 20  # hearings' worth of expectation that goes to no form
_MOMENT = 300  # frames that are added to every form's age
_PAGE = 512  # states by which the arrays grow


class Templates(Component[FormsConfig]):
    """A form's states are `starts` up to `starts + lengths`. A forgotten form has none."""

    @cached_property
    def space(self) -> Space:
        return self.part(Space, self.config, "space")

    @property
    def lengths(self) -> Array:
        return self.weights.get("lengths", np.zeros(0, np.int64))

    @property
    def points(self) -> Array:
        """[states × dimensions]"""
        return self.weights["points"][: self.lengths.sum()]

    def states(self, form: int) -> slice:
        start = self.weights["starts"][form]
        return slice(start, start + self.lengths[form])

    def network(self, cutting: bool) -> Network:
        """A form is expected as often as it has been heard. `cutting` lets paths use any part."""
        counts, lengths = self.weights["counts"], self.lengths
        priors = _score(np.log(counts.clip(1) / (counts.sum() + _UNHEARD)) + WORD)
        wholes = priors - _score((LENGTH * (lengths - LONG)).clip(0, CUT))
        edges = np.full(lengths.max(), _score(-CUT) if cutting else NEVER, np.int32)
        edges[: EDGE + 1] = _score(-TRIM * np.arange(EDGE + 1))[: len(edges)]
        states = _lay_out(self.weights["starts"], lengths, wholes, priors, edges)
        stay, skip, unknown = _score(-np.array([STAY, SKIP, NOVELTY])).tolist()
        return Network(*states, wholes, lengths, stay, skip, unknown)

    def add(self, steps: Array, count: float) -> int:
        """A new form's index, or `UNKNOWN` if there is no room."""
        weights, used = self.weights, self.lengths.sum()
        form = int(np.append(self.lengths, 0).argmin())
        if form == self.config.most:
            return UNKNOWN
        for name, value in (("starts", used), ("lengths", len(steps)), ("heard_at", self._now)):
            weights.need(name, (form + 1,), np.int64)[form] = value
        weights.need("counts", (form + 1,))[form] = count
        size = used + len(steps) + -(used + len(steps)) % _PAGE
        for name, values in (("steps", steps), ("points", self.space.points(steps))):
            weights.need(name, (size, *values.shape[1:]))[self.states(form)] = values
        return form

    def reinforce(self, form: int, path: Array, steps: Array) -> None:
        """Count a hearing, and move the states of its `path` towards the steps that met them."""
        weights = self.weights
        weights["counts"][form] += 1
        weights["heard_at"][form] = self._now
        states = np.arange(path[0], path[-1] + 1)
        rising = path + np.linspace(-0.01, 0.01, len(path))
        met = steps[np.interp(states, rising, np.arange(len(path))).round().astype(int)]
        means = weights["steps"][path[0] : path[-1] + 1]
        means += (met - means) / min(weights["counts"][form], LATELY)
        weights["points"][states] = self.space.points(means)

    def place_again(self) -> None:
        """Follow a change in the space."""
        if len(self.lengths):
            self.points[:] = self.space.points(self.weights["steps"][: len(self.points)])

    def make_room(self) -> None:
        """If the room is used up, forget the forms that are rarest and longest unheard."""
        weights, lengths, most = self.weights, self.lengths, self.config.most
        if np.count_nonzero(lengths) < _FULL * most and lengths.sum() < _STATES * most:
            return
        strength = weights["counts"] ** 2 / (self._now - weights["heard_at"] + _MOMENT)
        ranked = np.argsort(-strength, kind="stable")
        room = np.count_nonzero(lengths[ranked].cumsum() <= _KEPT * _STATES * most)
        kept, lost = np.split(ranked, [np.clip(room, 1, int(_KEPT * most))])
        starts = lengths[kept].cumsum() - lengths[kept]
        shifts = np.repeat(weights["starts"][kept] - starts, lengths[kept])
        states = np.arange(len(shifts)) + shifts
        for name in ("steps", "points"):
            weights[name][: len(states)] = weights[name][states]
        weights["starts"][kept] = starts
        lengths[lost] = weights["counts"][lost] = 0

    @property
    def _now(self) -> int:
        """Forms age as speech is heard."""
        return int(self.space.weights["frames"][0])


def _score(nats: Array | float) -> Array:
    return np.asarray(np.round(nats * (NAT // MEMORY)) * MEMORY, np.int32)


@kernel
def _lay_out(
    starts: Array, lengths: Array, wholes: Array, parts: Array, edges: Array
) -> tuple[Array, Array, Array, Array]:
    """Each state's owner, place and scores. `edges` scores a start or end by how far in it is, and
    `wholes` and `parts` score each form's use as one or the other.
    """
    count = 0
    for length in lengths:
        count += length
    states = np.empty((4, count), np.int32)
    owners, places, enter, leave = states[0], states[1], states[2], states[3]
    for form in range(len(starts)):
        for place in range(lengths[form]):
            state = starts[form] + place
            owners[state], places[state] = form, place
            enter[state] = (wholes if place <= EDGE else parts)[form] + edges[place]
            leave[state] = edges[lengths[form] - 1 - place]
    return owners, places, enter, leave
