"""One saved night, as far as it can be read. Reading never changes or moves a file."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from voice_mia.game.history import History
from voice_mia.game.tally import Tally
from voice_mia.referee.conversation import Bookmark, SavedNight
from voice_mia.storage import files, records
from voice_mia.storage.records import Header, Record

SMALL_HOURS = timedelta(hours=6)  # after midnight, which belong to the evening before


class Flaw(StrEnum):
    DAMAGED = "damaged"
    NEWER = "newer"
    LOCKED_AWAY = "locked_away"  # the system refuses to read it


def lines_of(content: bytes) -> list[bytes]:
    """Without a last one that a power cut has torn."""
    lines = [line for line in content.splitlines() if line.strip()]
    try:
        json.loads(lines[-1])
    except (ValueError, RecursionError, IndexError):
        return lines[:-1] if len(lines) > 2 else lines
    return lines


@dataclass(frozen=True)
class Night:
    path: Path
    header: Header
    lines: tuple[bytes, ...] = ()  # one for each record
    flaw: Flaw | None = None  # of the file or its header

    @property
    def content(self) -> bytes:
        return b"\n".join((records.first_line(self.header), *self.lines, b""))

    @property
    def evening(self) -> date:
        """On which it began, by its name or else by its file's time."""
        with suppress(ValueError, OverflowError):
            return (datetime.strptime(self.header.night[:17], "%Y-%m-%d-%H%M%S") - SMALL_HOURS).date()
        with suppress(OSError):
            return (datetime.fromtimestamp(self.path.stat().st_mtime) - SMALL_HOURS).date()
        return date.min

    def record(self, n: int) -> Record | None:
        with suppress(*files.MALFORMED):
            return None if self.flaw is Flaw.NEWER else records.decode(self.lines[n])
        return None

    def holding(self, word: bytes, end: int | None = None) -> Iterator[tuple[int, Record]]:
        """The intact records with this word in them, latest first. The others aren't even decoded."""
        places = (n for n in reversed(range(len(self.lines))[:end]) if word in self.lines[n])
        return ((n, record) for n in places if (record := self.record(n)))

    @cached_property
    def records(self) -> list[Record | None]:
        return [self.record(n) for n in range(len(self.lines))]

    @cached_property
    def problem(self) -> Flaw | None:
        intact = all(map(records.is_intact, self.lines))
        return self.flaw or (None if intact else Flaw.DAMAGED)

    def tally(self, end: int | None = None) -> Tally:
        """Each holds all before it, so damage to other lines costs the league nothing."""
        return next((each.tally for _, each in self.holding(b'"tally"', end) if each.tally), Tally())

    def replayed(self) -> tuple[SavedNight, int]:
        """Up to the first damage, and how many records that is."""
        history, bookmark, played, count = History(), Bookmark(), 0, 0
        with suppress(*files.UNREADABLE):
            for record in self.records:
                if record is None:
                    break
                history, bookmark = history.edited(record.edits), record.bookmark or bookmark
                played, count = played if record.played is None else record.played, count + 1
        return SavedNight(history, bookmark, played), count

    def rewritten(self, change: Callable[[Record], Record]) -> "Night":
        changed = (
            (line, old, old and change(old)) for line, old in zip(self.lines, self.records, strict=True)
        )
        return replace(
            self,
            lines=tuple(records.encode(new) if new and new != old else line for line, old, new in changed),
        )
