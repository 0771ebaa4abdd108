"""Which nights were played last. A file's time can't tell: a Pi has no clock after a power cut."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from voice_mia.storage import files
from voice_mia.storage.night import Night

FORMAT, VERSION = "voice-mia order", 1
LOOK_BACK = 25  # files; older nights are kept, but not offered


def _list(folder: Path) -> Path:
    return folder.parent / "order.json"


def _listed(folder: Path) -> list[str]:
    with suppress(OSError, *files.UNREADABLE):
        data = json.loads(_list(folder).read_bytes())
        files.check_header(data, FORMAT, VERSION)
        return list(map(str, data["games"]))
    return []


def latest_first(nights: Sequence[Night]) -> list[Night]:
    """Files that are not on the list follow by their time."""
    listed = _listed(nights[0].path.parent)[::-1] if nights else []

    def place(night: Night) -> tuple[int, int, str]:
        name, changed = night.path.name, 0
        with suppress(OSError):
            changed = night.path.stat().st_mtime_ns
        return listed.index(name) if name in listed else -1, changed, name

    return sorted(nights, key=place, reverse=True)


def put_first(path: Path) -> None:
    games = list(dict.fromkeys([path.name, *_listed(path.parent)]))[:LOOK_BACK]
    data = {"format": FORMAT, "version": VERSION, "games": games}
    files.write_whole(_list(path.parent), json.dumps(data, indent=1).encode())
