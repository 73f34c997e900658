"""Reading and writing whole files safely. Tables are in `agent.io.tables`."""

import codecs
import os
import re
import secrets
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from stores.support.errors import InputError

MEGABYTE = 2**20
_ENCODINGS = ("utf-8", "windows-1252")
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)  # seconds between tries at a rename
# Terminal controls other than tab and newline, text direction overrides, and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@contextmanager
def atomic(path: Path | str) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is whole and on the disk."""
    path = Path(path)
    partial = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error}).") from error


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while a reader or a virus scanner has `old` open, so try for a while."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(pause)
    new.replace(old)


@contextmanager
def exclusive(place: Path, lock: Path | None = None) -> Iterator[None]:
    """Keep other commands from writing `place`. The system frees the lock if this one is killed.

    A folder holds its own lock. A file needs the path of one.
    """
    from filelock import FileLock, Timeout

    lock = lock or place / ".lock"
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"{place}: another run is writing to it. Wait for that one, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(f"{place}: cannot be written ({error.strerror}).") from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes no file that is open
                lock.unlink()


def make_folder(folder: Path, fault: str, remedy: str) -> None:
    """Make it if it is missing, or else tell the user the `fault` and its `remedy`."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {fault} ({error.strerror}). {remedy}") from error


def numbered_folder(parent: Path, name: str) -> Path:
    """Make `NAME-1`, or the next number that is free, so that nothing is overwritten."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        numbers = count(1)
        while True:
            with suppress(FileExistsError):
                (folder := parent / f"{name}-{next(numbers)}").mkdir()
                return folder
    except OSError as error:
        raise InputError(
            f"{parent}: cannot hold a new folder ({error.strerror}). "
            "Move it aside, or work in another folder."
        ) from error


def remove_partials(folder: Path) -> None:
    """Clear away what `atomic` was writing in `folder` when a process was killed."""
    for partial in folder.glob(".*.partial"):
        partial.unlink(missing_ok=True)


def write_text(path: Path | str, text: str) -> None:
    """Replace `path` with `text` in UTF-8, atomically."""
    with atomic(path) as file:
        file.write(text.encode(errors="replace"))


def unreadable(path: Path | str, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read ({error.strerror}). Check the path.")


def read_bytes(path: Path | str, megabytes: int) -> bytes:
    """The bytes of a user's file."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(megabytes * MEGABYTE + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > megabytes * MEGABYTE:
        raise InputError(f"{path}: is larger than the limit of {megabytes} MB. Split it up.")
    return data


def read_text(path: Path | str, megabytes: int) -> str:
    """A user's text, with plain newlines: by its byte-order mark, else UTF-8, else Windows-1252."""
    from bs4 import UnicodeDammit

    data = read_bytes(path, megabytes)
    if not data.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF16_LE):
        return ""
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    marked = decoded.detector.sniffed_encoding
    if "\0" in text or encoding not in ([marked] if marked else _ENCODINGS):
        raise InputError(f"{path}: is not text in an encoding that we read. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def stamp(path: Path) -> tuple[int, ...]:
    """What changes when a file does."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns


def printable(text: object) -> str:
    """`text` with the characters that would steer a terminal spelt out as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def quoted(path: Path) -> str:
    """`path` as it must be typed in a command on this system."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def cache_dir() -> Path:
    """The folder for what can be made again: `$ACORNS_CACHE`, or the user's cache."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("ACORNS_CACHE") or user_cache_path("acorns", appauthor=False))
    make_folder(folder, "cannot hold the cache", "Set ACORNS_CACHE to a folder.")
    return folder
