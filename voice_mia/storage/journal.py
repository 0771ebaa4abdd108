"""One night's moves in one file, which only ever grows."""

import json
import os
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from voice_mia.game.history import Edit, History
from voice_mia.game.moves import Start
from voice_mia.referee.lines import Line
from voice_mia.storage import files, records

FORMAT, VERSION = "voice-mia game", 1
LOOK_BACK = 25  # files; older nights are kept, but not offered


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0)
        self._size = 0  # of what is known to be whole
        self._unsaved = b""

    @classmethod
    def new(cls, folder: Path) -> "Journal":
        """The file appears with the first record."""
        return cls(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}.jsonl")

    def append(self, edits: Sequence[Edit]) -> None:
        """On disk when this returns. After an OSError, the next call writes what this one couldn't."""
        self._unsaved += records.encode(edits)
        if not self._size:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
            data = json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n" + self._unsaved
            files.write_whole(self.path, data)
        else:
            data = self._unsaved
            with self.path.open("r+b") as file:
                file.truncate(self._size)  # a torn record may follow
                file.seek(self._size)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        self._size += len(data)
        self._unsaved = b""

    def read(self) -> History:
        """Takes the file for this instance. Raises `Timeout` if another has it."""
        self._lock.acquire()
        header, *lines, torn = self.path.read_bytes().split(b"\n")
        files.check_header(json.loads(header), FORMAT, VERSION)
        edits: list[Edit] = []
        self._size = len(header) + 1
        for n, line in enumerate(lines, 1):
            try:
                edits += records.decode(line)
            except files.MALFORMED:
                if n == len(lines) and not torn and n > 1:
                    break
                raise
            self._size += len(line) + 1
        return History(edits)

    def close(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()


def unfinished(folder: Path, players: Sequence[str]) -> tuple[tuple[Journal, History] | None, list[Line]]:
    """The latest game of these players (or of anyone) unless it is over, and any news of bad files."""
    news: list[Line] = []
    try:
        paths = sorted(
            folder.glob("*.jsonl"), key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True
        )
    except OSError:
        return None, news
    for path in paths[:LOOK_BACK]:
        journal = Journal(path)
        try:
            history = journal.read()
        except (Timeout, OSError):
            journal.close()
            continue
        except files.UNREADABLE as problem:
            with suppress(OSError):
                news.append(files.keep_aside(path, problem))
            journal.close()
            continue
        theirs = bool(history.steps) and _belongs_to(history, players)
        if (
            theirs
            and not history.state.over
            and len(list(history.this_game())) + len(history.state.winners) > 1
        ):
            return (journal, history), news
        journal.close()
        if theirs:
            break
    return None, news


def _belongs_to(history: History, players: Sequence[str]) -> bool:
    """People may have come and gone, and the same command should still find the game."""
    tables = [
        history.state.names,
        *(s.moves[0].players for s in history.steps if isinstance(s.moves[0], Start)),
    ]
    return not players or any(set(map(str.lower, table)) == set(map(str.lower, players)) for table in tables)
