"""Digests of what a kept result depends on: its settings, the files they name, and the code."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agent.io.files import stamp

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("agent", "processes", "stores")
_LIBRARIES = ("av", "numba", "numpy", "scipy", "simpy", "soundfile", "soxr")


def contents(named: Iterable[Path]) -> str:
    """A digest of files, and of every file under each folder, with its name."""
    parts = []
    for path in named:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                parts += [file.relative_to(path).as_posix(), _file(file)]
        else:
            parts.append(_file(path))
    return digest(parts)


@cache
def code() -> str:
    """A digest of our source, and of the versions of the libraries that do its arithmetic."""
    source = (file for name in _PACKAGES for file in sorted((_ROOT / name).rglob("*.py")))
    return digest([*map(_file, source), *map(version, _LIBRARIES)])


def plain(value: Any) -> Any:
    """What JSON holds in place of settings, a path, or a NumPy value."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, Path):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A job's arguments and rows are plain values, not {type(value).__name__}.")


def paths(value: Any) -> Iterator[Path]:
    """Every path among plain values and settings."""
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel):
        if type(value).__module__.partition(".")[0] not in _PACKAGES:  # a plug-in's settings
            yield Path(inspect.getfile(type(value)))
        yield from paths(dict(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from paths(item)


def _file(path: Path) -> str:
    return _read(path, stamp(path)) if path.is_file() else ""


@cache
def _read(path: Path, stamped: object) -> str:
    """Read once in a process, unless the file's size or times change."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:32]
