"""Which nights were played last. A file's time can't tell: a Pi has no clock after a power cut."""

import json
import os
from contextlib import suppress
from pathlib import Path

from voice_mia.storage import files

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


def latest(folder: Path) -> list[Path]:
    """Files that are not on the list, such as those of the first release, follow by their time."""
    times = {}
    with suppress(OSError):
        for path in filter(os.path.isfile, folder.glob("*.jsonl")):
            with suppress(OSError):
                times[path.name] = path.stat().st_mtime_ns
    by_time = sorted(times, key=lambda name: (times[name], name), reverse=True)
    return [folder / name for name in dict.fromkeys(_listed(folder) + by_time) if name in times][:LOOK_BACK]


def put_first(path: Path) -> None:
    games = list(dict.fromkeys([path.name, *_listed(path.parent)]))[:LOOK_BACK]
    data = {"format": FORMAT, "version": VERSION, "games": games}
    files.write_whole(_list(path.parent), json.dumps(data, indent=1).encode())
