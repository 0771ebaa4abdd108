"""The tallies of all saved nights. They are read from the games themselves, so nothing can go stale."""

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from voice_mia.game.tally import Tally
from voice_mia.storage import files, journal, order, records


def nights(folder: Path) -> tuple[dict[Path, Tally], list[Path]]:
    """Oldest first, and the files that can't be read."""
    recent = order.latest(folder)[::-1]
    older: list[Path] = []
    with suppress(OSError):
        older = sorted(set(filter(os.path.isfile, folder.glob("*.jsonl"))) - set(recent))
    found, unreadable = {}, []
    for path in (*older, *recent):
        try:
            found[path] = _tally(path.read_bytes())
        except (OSError, *files.UNREADABLE):
            unreadable.append(path)
    return found, unreadable


@lru_cache(maxsize=1)
def _replayed(content: bytes) -> Tally:
    return journal.replay(content)[0].history.tally


def _tally(content: bytes) -> Tally:
    header = json.loads(content[: content.index(b"\n")])
    files.check_header(header, journal.FORMAT, journal.VERSION)
    if header["version"] > 1:
        at = content.rfind(b'"tally": {')
        with suppress(*files.MALFORMED):  # a torn record is left to the replay
            line = content[content.rindex(b"\n", 0, at) + 1 : content.index(b"\n", at)]
            if tally := records.decode(line).tally:
                return tally
    return _replayed(content)
