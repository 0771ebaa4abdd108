"""Brings what earlier releases stored up to date, as it is read. No other code knows of their formats.

A record of game 1, 2 or 3 is a valid one of game 4, and settings 1 and 2 are valid settings 3, as later
fields and rules have defaults. What they lack is added here.
"""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from voice_mia.game.moves import Forget
from voice_mia.storage.night import Flaw, Night
from voice_mia.storage.records import Header, Record

FIRST_WITH_A_NAME = 3  # version
_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{6}")


def in_order(paths: list[Path]) -> list[Path]:
    """As `Migration` needs them: by the time in their names, which copies mostly keep."""
    return sorted(
        paths, key=lambda path: (found[0] if (found := _NAME.search(path.name)) else "~", path.name)
    )


class Migration:
    """Of one folder."""

    def __init__(self) -> None:
        self._earlier: dict[str, int] = {}  # by night, its records from an earlier release
        self._names: dict[tuple[bytes, ...], str] = {}

    def current(self, night: Night) -> Night:
        self._note(night.header.night, night.header.inherited)
        return night

    def nameless(self, path: Path, lines: tuple[bytes, ...], flaw: Flaw | None = None) -> Night:
        """A night of game 1 or 2, or one whose header is lost. The file's name stands in for it."""
        found = _NAME.search(path.name)
        name = (
            found[0]
            if found
            else self._names.get(lines)
            or hashlib.sha256(bytes(path.name, "utf-8", "replace")).hexdigest()[:12]
        )
        self._names.setdefault(lines, name)
        night = Night(path, Header(name, len(lines)), lines, flaw)
        if flaw in (None, Flaw.DAMAGED):
            night = _with_a_tally(
                night.rewritten(lambda each: self._covering(each, name))
                if any(night.holding(b'"Forget"'))
                else night
            )
        return self.current(night)

    def _note(self, name: str, inherited: int) -> None:
        if inherited:
            self._earlier[name] = max(inherited, self._earlier.get(name, 0))

    def _covering(self, record: Record, name: str) -> Record:
        """A reset of game 2 didn't say what it covered. It is taken to be the nights that began before."""
        if record.covers or not any(isinstance(move, Forget) for move in record.moves):
            return record
        return replace(record, covers={key: count for key, count in self._earlier.items() if key != name})


def _with_a_tally(night: Night) -> Night:
    """Game 1 has none."""
    if any(night.holding(b'"tally"')):
        return night
    saved, count = night.replayed()
    if not saved.history.tally.counts:
        return night
    last = night.records[count - 1]
    return night.rewritten(lambda each: replace(each, tally=saved.history.tally) if each is last else each)
