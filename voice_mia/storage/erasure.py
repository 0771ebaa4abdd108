"""Takes a player's name out of every file. Each is replaced in one step, so a kill loses no game."""

import json
import os
import re
import secrets
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from voice_mia.game.erasing import Eraser
from voice_mia.spelling import identity
from voice_mia.storage import files, league, nights, records
from voice_mia.storage.journal import Journal
from voice_mia.storage.night import Flaw, Night
from voice_mia.storage.records import Record
from voice_mia.storage.settings import Settings, SettingsFile

_STRING = re.compile(rb'"(?:[^"\\\n]|\\.)*"')


class InUse(Exception):
    """Another instance is playing a night that has the name in it, and would write it again."""


def eraser_of(name: str, home: Path | None = None) -> Eraser:
    """With a `home`, it also erases the names that the player had before, if nobody else has them now."""
    formerly = league.former_names(name, nights.read(home / "games")) if home else set()
    if home and (table := SettingsFile(home).read().last_table):
        formerly = {old for old in formerly if identity(old) not in map(identity, table.players)}
    return Eraser(name, secrets.randbelow(10**9), formerly)


def in_a_record(eraser: Eraser, record: Record) -> Record:
    edits = tuple(edit and tuple(map(eraser.move, edit)) for edit in record.edits)
    return replace(record, edits=edits, tally=record.tally and eraser.tally(record.tally))


def in_settings(eraser: Eraser, settings: Settings) -> Settings:
    rule_sets = {name: rules for name, rules in settings.rule_sets.items() if eraser.text(name) == name}
    for name in sorted(settings.rule_sets.keys() - rule_sets):
        blank = eraser.text(name)
        free = (blank + f" {n}" * (n > 1) for n in range(1, len(settings.rule_sets) + 2))
        rule_sets[next(each for each in free if each not in rule_sets)] = settings.rule_sets[name]
    rule_sets = {name: eraser.rules(rules) for name, rules in rule_sets.items()}
    return replace(
        settings, last_table=settings.last_table and eraser.table(settings.last_table), rule_sets=rule_sets
    )


def _in_bytes(eraser: Eraser, content: bytes) -> bytes:
    """For what can't be decoded as a whole. A name that has lost its quotes is still found."""

    def string(found: re.Match[bytes]) -> bytes:
        with suppress(ValueError):
            text = json.loads(found[0])
            return found[0] if eraser.text(text) == text else json.dumps(eraser.text(text)).encode()
        return found[0]

    return eraser.text(_STRING.sub(string, content).decode("utf-8", "surrogateescape")).encode(
        "utf-8", "surrogateescape"
    )


def _in_a_night(eraser: Eraser, night: Night) -> Night:
    erased = night.rewritten(lambda record: in_a_record(eraser, record))
    lines = zip(erased.lines, night.records, strict=True)
    return replace(erased, lines=tuple(line if record else _in_bytes(eraser, line) for line, record in lines))


def _replace(path: Path, content: bytes) -> None:
    """Its time stays, as that tells when the night was played."""
    before = path.stat()
    files.write_whole(path, content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def holds(home: Path, name: str) -> bool:
    """Whether any file mentions the player."""
    eraser, settings = eraser_of(name), SettingsFile(home).read()
    in_games = (_in_a_night(eraser, night) != night for night in nights.read(home / "games"))
    return in_settings(eraser, settings) != settings or any(in_games)


def erase(home: Path, eraser: Eraser, ours: Collection[str] = ()) -> list[Path]:
    """Gives the files that may still hold the name, as they can't be read. `ours` are nights that we hold."""
    changed = [
        (old, new)
        for old in nights.read(home / "games")
        if (new := _in_a_night(eraser, old)) != old or old.flaw is Flaw.LOCKED_AWAY or _torn(eraser, old)
    ]
    with ExitStack() as locks:
        for night in {old.header.night: old for old, _ in changed if old.header.night not in ours}.values():
            if not locks.enter_context(closing(Journal(night))).take():
                raise InUse
        left = [old.path for old, _ in changed if old.flaw in (Flaw.NEWER, Flaw.LOCKED_AWAY)]
        for old, new in changed:
            if old.path not in left:
                _replace(old.path, new.content)
    settings = SettingsFile(home)
    if settings.path.exists() or settings.set_aside():
        settings.update(lambda old: in_settings(eraser, old))
    for path in (*settings.set_aside(), *home.glob("satellite.json"), *home.glob("**/.*.partial")):
        if (content := _in_bytes(eraser, before := path.read_bytes())) != before:
            _replace(path, content)
    return left


def _torn(eraser: Eraser, night: Night) -> bool:
    """Whether the name is in a torn last line, which is no part of the night."""
    last = night.path.read_bytes().rstrip().rpartition(b"\n")[2]
    return not records.is_intact(last) and _in_bytes(eraser, last) != last
