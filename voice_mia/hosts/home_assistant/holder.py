"""Which satellite has a game on, kept on disk so that a restart doesn't break into it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from voice_mia.language import grammar
from voice_mia.storage import files

FORMAT, VERSION = "voice-mia satellite", 1


class Holder(NamedTuple):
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
            players = tuple(map(str, data["players"]))
            if data["language"] in grammar.languages():
                return Holder(data["satellite"], data["language"], players, float(data["last_turn"]))
        return None

    def write(self, holder: Holder | None) -> None:
        with suppress(OSError):
            if holder is None:
                self._path.unlink()
            else:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                data = {"format": FORMAT, "version": VERSION, **holder._asdict()}
                files.write_whole(self._path, json.dumps(data).encode())
