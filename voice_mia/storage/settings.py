"""What outlasts a night: the last table, saved rule sets, and the result of the sound check."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from voice_mia.game.moves import Start
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Memory
from voice_mia.storage import files
from voice_mia.strategy.player import Skill

FORMAT, VERSION = "voice-mia settings", 2


@dataclass(frozen=True)
class Settings:
    memory: Memory = field(default_factory=Memory)
    engines: dict[str, str] = field(default_factory=dict)  # the better one, by language
    check_offered: bool = False


def _table(plain: dict[str, Any]) -> Start:
    """Version 1 has no computer players."""
    players, computers = (tuple(map(str, names)) for names in (plain["players"], plain.get("computers", ())))
    return Start(
        players, files.rules_from(plain["rules"]), computers, Skill(plain.get("strength", "normal")).value
    )


class SettingsFile:
    def __init__(self, home: Path) -> None:
        self._path = home / "settings.json"
        self.news: list[Line] = []

    def peek(self) -> Settings:
        """Leaves a bad file where it is, for a command that can tell the table about it."""
        with suppress(OSError, *files.UNREADABLE):
            return self._parse()
        return Settings()

    def read(self) -> Settings:
        with suppress(OSError):
            return self._read()
        return Settings()

    def _parse(self) -> Settings:
        data = json.loads(self._path.read_text(encoding="utf-8-sig"))
        files.check_header(data, FORMAT, VERSION)
        last = data["last_table"]
        table = _table(last) if last else None
        rule_sets = {name: files.rules_from(rules) for name, rules in data["rule_sets"].items()}
        return Settings(
            Memory(table, rule_sets, bool(data.get("take_turns"))),
            dict(data["engines"]),
            bool(data["check_offered"]),
        )

    def _read(self) -> Settings:
        try:
            return self._parse()
        except FileNotFoundError:
            pass
        except files.UNREADABLE as problem:
            self.news.append(files.keep_aside(self._path, problem))
        return Settings()

    def update(self, change: Callable[[Settings], Settings]) -> None:
        """Read afresh and under a lock, since another instance may have saved something meanwhile."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock"), timeout=2):
            settings = change(self._read())
            table = settings.memory.last_table
            data = {
                "format": FORMAT,
                "version": VERSION,
                "last_table": table
                and {
                    "players": table.players,
                    "rules": table.rules.settings(),
                    "computers": table.computers,
                    "strength": table.strength,
                },
                "take_turns": settings.memory.take_turns,
                "rule_sets": {name: rules.settings() for name, rules in settings.memory.rule_sets.items()},
                "engines": settings.engines,
                "check_offered": settings.check_offered,
            }
            files.write_whole(self._path, json.dumps(data, indent=1, ensure_ascii=False).encode())
