"""Which satellite has a game on, kept on disk so that a restart doesn't break into it."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voice_mia.language import grammar
from voice_mia.storage import files
from voice_mia.storage.records import converter

FORMAT, VERSION = "voice-mia satellite", 1


@dataclass(frozen=True)
class Holder:
    satellite: str
    language: str  # the one that the game began in
    players: tuple[str, ...]
    last_turn: float  # on the wall clock


class HolderFile:
    """Losing it costs only the words that start a game, so its faults are not the table's business."""

    def __init__(self, home: Path) -> None:
        self._path = home / "satellite.json"

    def read(self) -> Holder | None:
        with suppress(OSError, *files.UNREADABLE):
            data = json.loads(self._path.read_bytes())
            files.check_header(data, FORMAT, VERSION)
            holder = converter.structure(data, Holder)
            return holder if holder.language in grammar.languages() else None
        return None

    def write(self, holder: Holder | None) -> None:
        with suppress(OSError):
            if holder is None:
                self._path.unlink()
            else:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                data = {"format": FORMAT, "version": VERSION, **converter.unstructure(holder)}
                files.write_whole(self._path, json.dumps(data).encode())
