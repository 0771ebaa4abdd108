"""One night's moves in one file, which only ever grows."""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from voice_mia.game.history import History
from voice_mia.game.moves import Start
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Bookmark, SavedNight
from voice_mia.storage import files, order, records

FORMAT, VERSION = "voice-mia game", 2
SAME_NIGHT = 6 * 3600  # seconds after a game in which a restart goes on counting its wins


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0)
        self._content = bytearray(json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n")
        self._size = 0  # of the part of it that is known to be in the file
        self.unsaved = False

    @classmethod
    def new(cls, folder: Path) -> "Journal":
        """The file appears with the first record."""
        return cls(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}.jsonl")

    def add(self, record: records.Record) -> None:
        self._content += records.encode(record)
        self.unsaved = True

    def flush(self) -> None:
        """All is on disk when this returns. After an OSError, the next call writes what this one couldn't."""
        if self._size and self.path.exists():
            with self.path.open("r+b") as file:
                file.truncate(self._size)  # a torn record may follow
                file.seek(self._size)
                file.write(self._content[self._size :])
                file.flush()
                files.sync(file.fileno())
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not Path(self._lock.lock_file).exists():  # it went with the folder
                self._lock.release()
            if not self._lock.is_locked:
                self._lock.acquire()
            with suppress(OSError):  # the game matters more than its place on the list
                order.put_first(self.path)
            files.write_whole(self.path, bytes(self._content))
        self._size, self.unsaved = len(self._content), False

    def read(self) -> SavedNight:
        """Takes the file for this instance. Raises `Timeout` if another has it."""
        try:
            self._lock.acquire()
        except Timeout:
            raise
        except OSError:
            pass  # where no lock can be made, nobody is writing
        night, whole = replay(self.path.read_bytes())
        # Every older record is a valid new one, and the next move writes them all under a new header.
        self._content += whole
        return night

    def close(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()


def replay(content: bytes) -> tuple[SavedNight, bytes]:
    """The night, and its records without a torn last one."""
    header, *lines, torn = content.split(b"\n")
    files.check_header(json.loads(header), FORMAT, VERSION)
    history, whole, bookmark = History(), [], Bookmark()
    for n, line in enumerate(lines, 1):
        try:
            record = records.decode(line)
        except files.MALFORMED:
            if n == len(lines) and not torn and n > 1:
                break
            raise
        history, bookmark = history.edited(record.edits), record.bookmark or bookmark
        whole.append(line + b"\n")
    return SavedNight(history, bookmark), b"".join(whole)


def tonight(folder: Path, players: Sequence[str]) -> tuple[tuple[Journal, SavedNight] | None, list[Line]]:
    """The latest night of these players (or of anyone) if it may go on, and any news of bad files."""
    news: list[Line] = []
    for path in order.latest(folder):
        journal = Journal(path)
        try:
            night, age = journal.read(), time.time() - path.stat().st_mtime
        except (Timeout, OSError):
            journal.close()
            continue
        except files.UNREADABLE as problem:
            with suppress(OSError):
                news.append(files.keep_aside(path, problem))
            journal.close()
            continue
        theirs = bool(night.history.length) and _belongs_to(night.history, players)
        if theirs and _may_go_on(night, age):
            return (journal, night), news
        journal.close()
        if theirs:
            break
    return None, news


def _may_go_on(night: SavedNight, age: float) -> bool:
    if night.bookmark.ended or night.history.state.over:
        return not night.bookmark.ended and 0 <= age < SAME_NIGHT
    return night.history.length > 1 or night.bookmark != Bookmark()


def _belongs_to(history: History, players: Sequence[str]) -> bool:
    """People may have come and gone, and the same command should still find the game."""
    tables = [
        history.state.names,
        *(s.moves[0].players for s in history.steps() if isinstance(s.moves[0], Start)),
    ]
    return not players or any(set(map(str.lower, table)) == set(map(str.lower, players)) for table in tables)
