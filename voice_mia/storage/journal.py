"""The file of the night that is being played. It grows by a line for each utterance."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from voice_mia.storage import files, order, records
from voice_mia.storage.night import Night
from voice_mia.storage.records import Header, Record


def new_name() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}"


class Journal:
    def __init__(self, night: Night) -> None:
        self.night = night
        self._lock = FileLock(night.path.with_name(f"{night.header.night}.lock"), timeout=0)
        self._saved = self._size = 0  # the records that are known to be in the file, and where they end
        self.unsaved = False

    @classmethod
    def new(cls, folder: Path) -> "Journal":
        """The file appears with the first record."""
        name = new_name()
        return cls(Night(folder / f"{name}.jsonl", Header(name)))

    def take(self) -> bool:
        """For this instance, unless another has the night."""
        try:
            self._lock.acquire()
        except Timeout:
            return False
        except OSError:
            pass  # where no lock can be made, nobody is writing
        return True

    def add(self, record: Record) -> None:
        self.night = replace(self.night, lines=(*self.night.lines, records.encode(record)))
        self.unsaved = True

    def rewrite(self, change: Callable[[Record], Record]) -> None:
        if (night := self.night.rewritten(change)) != self.night:
            self.night, self._size, self.unsaved = night, 0, True

    def flush(self) -> None:
        """All is on disk when this returns. After an OSError, the next call writes what this one couldn't."""
        path = self.night.path
        if self._size and path.exists():
            with path.open("r+b") as file:
                file.truncate(self._size)  # a torn record may follow
                file.seek(self._size)
                file.write(added := b"\n".join((*self.night.lines[self._saved :], b"")))
                file.flush()
                files.sync(file.fileno())
            self._size += len(added)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not Path(self._lock.lock_file).exists():  # it went with the folder
                self._lock.release()
            if not self._lock.is_locked:
                self._lock.acquire()
            with suppress(OSError):  # the game matters more than its place on the list
                order.put_first(path)
            files.write_whole(path, content := self.night.content)
            self._size = len(content)
        self._saved, self.unsaved = len(self.night.lines), False

    def close(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
