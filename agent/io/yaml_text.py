"""YAML 1.2 text as plain data, remembering where each value stood and how it was spelt."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from stores.support.errors import InputError

MAX_DEPTH = 32
MAX_VALUES = 100_000  # with every alias written out, and 100 characters of text counting as one

Keys = tuple[str | int, ...]
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {"str", "int", "float", "bool", "null", "timestamp", "value", "merge", "seq", "map"}


@dataclass
class Document:
    """`places` and `spellings` are by the keys that lead to a value."""

    data: Any = None
    places: dict[Keys, str] = field(default_factory=dict)
    spellings: dict[Keys, str] = field(default_factory=dict)


def parse_yaml(text: str, source: str, numbered: bool = True) -> Document:
    """Only mappings, lists, text, numbers, booleans and null: no tag ever builds an object."""
    root, builder = _composed(text, source, numbered), _Builder(source, numbered)
    builder.document.places[()] = source
    builder.document.data = None if root is None else builder.build(root, ())
    return builder.document


@lru_cache(maxsize=16)
def _composed(text: str, source: str, numbered: bool) -> Any:
    """The tree of nodes. It is kept, since an experiment reads its scenario for each condition."""
    builder = _Builder(source, numbered)
    try:
        depth = 0
        for event in YAML(typ="safe", pure=True).parse(text):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            builder.count(event, depth)
        return YAML(typ="safe", pure=True).compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        place = f"{source}:{mark.line + 1}" if mark and numbered else source
        remedy = "Indent with spaces." if "\\t" in problem else "Check the indents and quotes."
        raise InputError(f"{place}: is not valid YAML: {problem}. {remedy}") from error


class _Builder:
    def __init__(self, source: str, numbered: bool) -> None:
        self.source, self.numbered = source, numbered
        self.document = Document()
        self.counted = 0

    def place(self, node: Any) -> str:
        return f"{self.source}:{node.start_mark.line + 1}" if self.numbered else self.source

    def count(self, node: Any, depth: int) -> None:
        self.counted += 1
        if depth > MAX_DEPTH:
            raise InputError(f"{self.place(node)}: is nested deeper than the limit of {MAX_DEPTH}.")
        if self.counted > MAX_VALUES:
            raise InputError(
                f"{self.place(node)}: with its aliases written out, the file has more than "
                f"the limit of {MAX_VALUES:,} values."
            )

    def build(self, node: Node, keys: Keys) -> Any:
        self.count(node, len(keys))
        tag = str(node.tag).removeprefix(_TAG)
        if tag not in _PLAIN_TAGS:
            raise InputError(f"{self.place(node)}: the tag '{tag}' is not allowed. Remove it.")
        if isinstance(node, ScalarNode):
            self.counted += len(node.value) // 100
            self.document.spellings[keys] = node.value
            return _scalar(tag, node.value)
        if isinstance(node, SequenceNode):
            return [self.child(item, item, (*keys, n)) for n, item in enumerate(node.value)]
        entries = self.entries(node, len(keys))
        return {name: self.child(*entry, (*keys, name)) for name, entry in entries.items()}

    def child(self, key: Node, value: Node, keys: Keys) -> Any:
        self.document.places[keys] = self.place(key)
        return self.build(value, keys)

    def entries(self, node: Node, depth: int) -> dict[str, tuple[Node, Node]]:
        """A mapping's keys and values, with those that `<<` merges in."""
        if not isinstance(node, MappingNode):
            raise InputError(f"{self.place(node)}: '<<' can merge only mappings.")
        self.count(node, depth)
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            self.count(key, depth)
            if not isinstance(key, ScalarNode):
                raise InputError(f"{self.place(key)}: a key must be plain text.")
            if key.tag == _TAG + "merge":
                for other in value.value if isinstance(value, SequenceNode) else [value]:
                    merged = self.entries(other, depth + 1) | merged
            elif key.value in own:
                raise InputError(
                    f"{self.place(key)}: '{key.value}' is given twice, first on line "
                    f"{own[key.value][0].start_mark.line + 1}. Remove one."
                )
            else:
                own[key.value] = key, value
        return merged | own


def _scalar(tag: str, text: str) -> Any:
    """Dates, and numbers such as 007, stay text; a numeric setting still accepts the latter."""
    if tag == "null":
        return None
    if tag == "bool" and text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        if tag == "int":
            return int(text, 0)
        if tag == "float":
            return float(re.sub(r"\.(?=inf|nan)", "", text.lower()))
    except ValueError:
        pass
    return text
