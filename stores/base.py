"""What all five stores can do: take in a message, describe themselves, and be saved."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike

from stores.messages import Message
from stores.support.arrays import Array, Labelled, grown
from stores.support.records import pack, unpack

Axes = Mapping[str, tuple[str, ...]]


class Shelf(dict[str, Array]):
    """One component's named arrays in a store."""

    axes: Axes = MappingProxyType({})

    def need(
        self, name: str, shape: Sequence[int], dtype: DTypeLike = np.float32, fill: float = 0
    ) -> Array:
        """The array of that name, made or grown so that it has at least this shape."""
        values = self.get(name)
        if values is not None and values.shape == shape:
            return values
        values = np.full(shape, fill, dtype) if values is None else grown(values, shape, fill)
        self[name] = values
        return values

    def extend(self, name: str, rows: Array) -> Array:
        """The array of that name, with these rows added at its end."""
        self[name] = np.concatenate((self.get(name, rows[:0]), rows))
        return self[name]


class Shelves(dict[str, Shelf]):
    """A shelf for each component, made when it is first asked for."""

    def of(self, owner: str, axes: Axes | None = None) -> Shelf:
        if (shelf := self.get(owner)) is None:
            shelf = self[owner] = Shelf()
        if axes:
            shelf.axes = axes
        return shelf

    def labelled(self, words: Sequence[str]) -> dict[str, Labelled]:
        """Copies, named `owner/array`. An axis called `word` is labelled with the vocabulary."""
        arrays = {}
        for owner, shelf in self.items():
            for name, values in shelf.items():
                axes = shelf.axes.get(name) or tuple(f"axis{i}" for i in range(values.ndim))
                labels = {}
                if "word" in axes:
                    values = values[tuple(slice(len(words) if a == "word" else None) for a in axes)]
                    labels["word"] = words[: values.shape[axes.index("word")]]
                arrays[f"{owner}/{name}"] = Labelled(values, axes, labels)
        return arrays


class Store(ABC):
    name: ClassVar[str]
    kept: ClassVar[tuple[str, ...]]  # the attributes that are its contents

    @abstractmethod
    def receive(self, message: Message, now: int) -> None:
        """Take in a message."""

    @abstractmethod
    def snapshot(self, now: int, words: Sequence[str]) -> dict[str, Labelled]:
        """The contents as labelled copies, which never change afterwards."""

    @abstractmethod
    def describe(self, now: int) -> str:
        """The contents in a line."""

    def save(self) -> dict[str, Any]:
        """The contents as a tree of JSON values and arrays. The arrays are the store's own."""
        return {name: pack(getattr(self, name)) for name in self.kept}

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Take on saved contents. Do it before any process is given a shelf."""
        for name in self.kept:
            value = unpack(saved[name])
            if isinstance(getattr(self, name), Shelves):
                value = Shelves({owner: Shelf(arrays) for owner, arrays in value.items()})
            setattr(self, name, value)
