"""The learner's word forms, in the inventory that suits its input."""

from functools import cached_property

import numpy as np

from processes.forms.discovery import Discovery
from processes.forms.inventory import Born, Inventory, Parse
from processes.forms.tokens import TokenForms
from stores.contents import Frames
from stores.support.arrays import Array
from stores.tokens import takes_tokens
from stores.views import Entry, Listing, Panel

_LISTED, _MEANINGS, _WEAK = 60, 3, 0.05  # forms shown, links shown for each, and their least


class Forms(Inventory):
    @cached_property
    def _discovery(self) -> Discovery:
        return Discovery(self.config, self.memory, self.seed, self.name)

    @property
    def _inventory(self) -> Inventory:
        if takes_tokens(self.memory):
            return TokenForms(self.config, self.memory, self.seed, self.name)
        return self._discovery

    def hear(self, frames: Frames) -> Array:
        return self._inventory.hear(frames)

    def find(self, frames: Frames) -> Parse:
        return self._inventory.find(frames)

    def learn(self, frames: Frames) -> tuple[Parse, Born]:
        return self._inventory.learn(frames)

    def sound(self, form: int) -> Array | None:
        return self._inventory.sound(form)

    def label(self, form: int) -> str | int:
        return self._inventory.label(form)

    def panels(self) -> list[Panel]:
        """The forms with the strongest links, and then those heard most."""
        links = self.memory.semantic.links(len(self))[: len(self)]
        weights = (links.max(axis=1, initial=0) + _WEAK) * np.log1p(self.counts)
        order = np.argsort(-weights, kind="stable")
        listed = order[self.counts[order] > 0][:_LISTED].tolist()
        rows = [self._entry(form, links[form]) for form in listed]
        caption = "Sound patterns that it knows, and its belief that each names a thing."
        if any(row.sound is not None for row in rows):
            caption += " Each sound is resynthesised from the form's spectra, and is no recording."
        columns = "form", "times heard", "means"
        return [Listing("Word forms and their links", caption, columns, rows)] if rows else []

    def _entry(self, form: int, links: Array) -> Entry:
        best = [word for word in np.argsort(-links)[:_MEANINGS] if links[word] >= _WEAK]
        means = ", ".join(f"{self.words[word]} {links[word]:.0%}" for word in best)
        cells = self.label(form), round(self.counts[form]), means or "nothing yet"
        return Entry(cells, self.sound(form))
