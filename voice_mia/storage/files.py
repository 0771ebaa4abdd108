"""What saved games and settings share: safe writing, and never destroying what can't be read."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError

from voice_mia.game.house_rules import Conflict
from voice_mia.game.state import Illegal
from voice_mia.messages.lines import Line

MALFORMED = (
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
    IndexError,
    RecursionError,
    BaseValidationError,
    Conflict,
)


class Newer(Exception):
    """The file is from a later release."""


UNREADABLE = (*MALFORMED, Newer, Illegal)


def check_header(header: Any, kind: str, version: int) -> None:
    if header["format"] != kind or not isinstance(header["version"], int) or header["version"] < 1:
        raise ValueError(kind)
    if header["version"] > version:
        raise Newer


def sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # network drives refuse it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def write_whole(path: Path, data: bytes) -> None:
    """After a power cut the file is the old one or the new one, never a mixture."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
    with suppress(OSError):  # Windows can't open a folder, and needs no such step
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


def keep_aside(path: Path, problem: Exception) -> Line:
    """Rename the file, and say so. Raises OSError if it has to stay where it is."""
    why = "newer" if isinstance(problem, Newer) else "damaged"
    names = (path.with_name(f"{path.name}.{why}{n or ''}") for n in range(1_000_000))
    kept = path.rename(next(name for name in names if not name.exists()))
    return Line(f"kept_aside_{why}", {"file": kept.name}, vital=True)
