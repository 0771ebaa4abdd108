"""Keeps the disk in step with the referee."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voice_mia.game.history import Edit, History
from voice_mia.referee.conversation import Conversation, Memory
from voice_mia.referee.lines import Line
from voice_mia.storage import journal
from voice_mia.storage.journal import Journal
from voice_mia.storage.settings import Settings, SettingsFile


class Keeper:
    def __init__(self, home: Path) -> None:
        self.settings = SettingsFile(home)
        self.memory = self.settings.read().memory
        self._games = home / "games"
        self._journal = Journal.new(self._games)
        self._offered: tuple[Journal, History] | None = None
        self._held: list[Edit] = []
        self._failing = False

    def unfinished(self, players: Sequence[str]) -> History | None:
        self._offered, news = journal.unfinished(self._games, players)
        self.settings.news += news
        return self._offered[1] if self._offered else None

    def save(self, talk: Conversation) -> list[Line]:
        """Call this before announcing. It gives what the table should know about its files."""
        if self._offered and not talk.offer:
            (offered, history), self._offered = self._offered, None
            if talk.history is history:
                self._journal = offered
            else:
                offered.close()
        self._held += talk.history.take_edits()
        # Seating alone is not worth a file, and would hide an older game that is.
        moved = bool(self._held) and (len(self._held) > 1 or self._journal.path.exists() or self._failing)
        if moved or talk.memory != self.memory:
            self._write(talk.memory, moved)
        news, self.settings.news = self.settings.news, []
        return news

    def _write(self, memory: Memory, moved: bool) -> None:
        def merged(settings: Settings) -> Settings:
            known = self.memory.rule_sets
            theirs = {name: rules for name, rules in settings.memory.rule_sets.items() if name not in known}
            return replace(settings, memory=Memory(memory.last_table, theirs | dict(memory.rule_sets)))

        try:
            if moved:
                edits, self._held = self._held, []
                self._journal.append(edits)
            if memory != self.memory:
                self.settings.update(merged)
                self.memory = memory
        except OSError:
            if not self._failing:
                self.settings.news.append(Line("cannot_save", vital=True))
            self._failing = True
        else:
            if self._failing and moved:
                self.settings.news.append(Line("saving_again"))
                self._failing = False

    def close(self) -> None:
        self._journal.close()
        if self._offered:
            self._offered[0].close()
