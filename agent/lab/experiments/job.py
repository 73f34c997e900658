"""The unit of work of an experiment or a study."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from agent.io import fingerprints

Measures = dict[str, Any]
"""Flat: each value is a string, a number, a truth value or None."""


@dataclass(frozen=True)
class Job:
    """One call, `function(**arguments)`, which may be made in another process.

    The function is defined at the top of a module, and its rows depend on its arguments alone.
    The arguments are what JSON can hold, settings and paths. A result is kept until they change,
    or the contents of a path among them (a file, or everything in a folder), or the code.
    `reads` names any other files that matter, such as the audio behind a manifest.
    """

    function: Callable[..., list[Measures]]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    reads: tuple[Path, ...] = ()

    @cached_property
    def inputs(self) -> tuple[Path, ...]:
        """The files and folders that it reads."""
        return (*fingerprints.paths(self.arguments), *self.reads)

    def key(self, files: str) -> str:
        """The name under which its rows are kept, given the digest of its inputs."""
        source = fingerprints.contents([Path(inspect.getfile(self.function))])
        arguments = json.dumps(self.arguments, default=fingerprints.plain)
        name = self.function.__qualname__
        return fingerprints.digest([fingerprints.code(), source, name, arguments, files])
