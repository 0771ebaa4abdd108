"""The folder of saved nights."""

import json
from collections.abc import Iterable
from pathlib import Path

from voice_mia.storage import files, migration, records
from voice_mia.storage.migration import Migration
from voice_mia.storage.night import Flaw, Night, lines_of
from voice_mia.storage.records import Header


def paths_in(folder: Path) -> list[Path]:
    """Those with a further ending were set aside, and count again once they can be read."""
    try:
        found = [path for path in folder.iterdir() if path.match("[!.]*.jsonl*")]
    except FileNotFoundError:
        return []
    return [path for path in found if path.is_file()]


def read(folder: Path) -> list[Night]:
    """Raises OSError if the folder itself can't be read."""
    migrate = Migration()
    return [_night(path, migrate) for path in migration.in_order(paths_in(folder))]


def _night(path: Path, migrate: Migration) -> Night:
    try:
        first, *rest = lines_of(path.read_bytes()) or [b""]
    except OSError:
        return migrate.nameless(path, (), Flaw.LOCKED_AWAY)
    try:
        plain = json.loads(first)
        files.check_header(plain, records.FORMAT, records.VERSION)
        if plain["version"] < migration.FIRST_WITH_A_NAME:
            return migrate.nameless(path, tuple(rest))
        return migrate.current(Night(path, records.converter.structure(plain, Header), tuple(rest)))
    except files.Newer:
        return migrate.nameless(path, tuple(rest), Flaw.NEWER)
    except files.MALFORMED:
        return migrate.nameless(path, tuple(rest), Flaw.DAMAGED)


def lengths(nights: Iterable[Night]) -> dict[str, int]:
    """In records, by the night's name."""
    return {each.header.night: len(each.lines) for each in sorted(nights, key=lambda each: len(each.lines))}
