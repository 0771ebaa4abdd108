"""What outlasts a night: the last table, saved rule sets, and the result of the sound check."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Start
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Memory
from voice_mia.storage import files
from voice_mia.storage.records import converter
from voice_mia.strategy.player import Skill

FORMAT, VERSION = "voice-mia settings", 3
NAME = "settings.json"


@dataclass(frozen=True)
class Settings:
    last_table: Start | None = None
    take_turns: bool = False
    rule_sets: Mapping[str, HouseRules] = field(default_factory=dict)
    engines: dict[str, str] = field(default_factory=dict)  # the better one, by language
    check_offered: bool = False
    flawed_games: tuple[str, ...] = ()  # the files that the table has been told of

    def __post_init__(self) -> None:
        if self.last_table:
            Skill(self.last_table.strength)

    @property
    def memory(self) -> Memory:
        return Memory(self.last_table, self.rule_sets, self.take_turns)

    def changed(self, before: Memory, after: Memory) -> "Settings":
        """Only what differs, as another instance may have saved the rest."""
        sets = {name: rules for name, rules in after.rule_sets.items() if before.rule_sets.get(name) != rules}
        kept = {
            key: rules for key, rules in self.rule_sets.items() if key.lower() not in map(str.lower, sets)
        }
        return replace(
            self,
            last_table=self.last_table if after.last_table == before.last_table else after.last_table,
            take_turns=self.take_turns if after.take_turns == before.take_turns else after.take_turns,
            rule_sets=kept | sets,
        )


def _intact_parts(path: Path) -> tuple[dict[str, Any], Exception | None]:
    """Each entry and each rule set stands by itself. The exception is that of one which doesn't."""
    parts: dict[str, Any] = {"rule_sets": {}}
    problem = None
    try:
        data = json.loads(path.read_bytes())
        files.check_header(data, FORMAT, VERSION)
        entries = [
            {each.name: data[each.name]} for each in fields(Settings) if each.name in data.keys() - parts
        ]
        entries += [{"rule_sets": {name: rules}} for name, rules in data["rule_sets"].items()]
    except files.UNREADABLE as whole:
        return {}, whole
    for entry in entries:
        try:
            converter.structure(entry, Settings)
        except files.UNREADABLE as part:
            problem = part
        else:
            parts = _over(parts, entry)
    return parts, problem


def _over(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    return earlier | later | {"rule_sets": earlier.get("rule_sets", {}) | later.get("rule_sets", {})}


class SettingsFile:
    def __init__(self, home: Path) -> None:
        self.path = home / NAME
        self.news: list[Line] = []

    def set_aside(self) -> list[Path]:
        return sorted(self.path.parent.glob(f"{NAME}.*"))

    def read(self) -> Settings:
        """A file that was set aside adds whatever can be read of it by now."""
        parts: dict[str, Any] = {}
        for path in (*self.set_aside(), self.path):
            with suppress(OSError):
                parts = _over(parts, _intact_parts(path)[0])
        return converter.structure(parts, Settings)

    @property
    def stamp(self) -> object:
        """It changes whenever the file does."""
        with suppress(OSError):
            found = self.path.stat()
            return found.st_ino, found.st_mtime_ns, found.st_size
        return None

    def check(self) -> None:
        """Sets a bad file aside, so that nothing is written over it. Raises OSError if it has to stay."""
        with suppress(FileNotFoundError):
            if problem := _intact_parts(self.path)[1]:
                self.news.append(files.keep_aside(self.path, problem))

    def update(self, change: Callable[[Settings], Settings]) -> None:
        """Read afresh and under a lock, since another instance may have saved something meanwhile."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock"), timeout=2):
            self.check()
            data = {"format": FORMAT, "version": VERSION} | converter.unstructure(change(self.read()))
            files.write_whole(self.path, json.dumps(data, indent=1, ensure_ascii=False).encode())
