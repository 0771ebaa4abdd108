"""Keeps the disk in step with the referee."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from voice_mia.game.history import History
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from voice_mia.game.tally import Tally
from voice_mia.language.words import keys
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Bookmark, Memory, SavedNight
from voice_mia.storage import journal, league
from voice_mia.storage.journal import Journal
from voice_mia.storage.records import Record
from voice_mia.storage.settings import Settings, SettingsFile


class Keeper:
    def __init__(self, home: Path) -> None:
        self.settings = SettingsFile(home)
        self.memory = self._wanted = self._checked(self.settings.read().memory)
        self._games = home / "games"
        self._journal = Journal.new(self._games)
        self._offered: tuple[Journal, SavedNight] | None = None
        self._written = SavedNight(History())
        self._tallied: Tally | None = None
        self._nights = league.nights(self._games)[0]
        self.earlier_nights = Tally().then(*self._nights.values())
        self._failing = False

    def _checked(self, memory: Memory) -> Memory:
        """People edit their settings."""
        names = memory.last_table.players if memory.last_table else None
        if names is None:
            return memory
        if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
            self.settings.news.append(Line("last_table_size", vital=True))
        elif len(set(map(keys, names)) - {()}) < len(names) or max(map(len, names)) > MAX_NAME_LENGTH:
            self.settings.news.append(Line("last_table_names", vital=True))
        else:
            return memory
        return replace(memory, last_table=None)

    def tonight(self, players: Sequence[str]) -> SavedNight | None:
        """The night that a restart may have broken off."""
        self._offered, news = journal.tonight(self._games, players)
        self.settings.news += news
        return self._offered[1] if self._offered else None

    def save(self, night: SavedNight, memory: Memory, retry: bool) -> list[Line]:
        """Call this before announcing. It gives what the table should know about its files."""
        history = night.history
        if self._offered and history.length:
            (offered, saved), self._offered = self._offered, None
            if history.fork(saved.history)[0]:
                offered.close()
            else:
                self._journal, self._written = offered, saved
                self._nights.pop(offered.path, None)
                self.earlier_nights = Tally().then(*self._nights.values())
        # Seating alone is not worth a file, and would hide an older game that is.
        worth_it = history.length > 1 or self._written.history.length or night.bookmark != Bookmark()
        changed = history is not self._written.history or night.bookmark != self._written.bookmark
        moved = bool(history.length and worth_it and changed)
        if moved:
            before, self._written = self._written, night
            bookmark = None if night.bookmark == before.bookmark else night.bookmark
            tally, self._tallied = None if history.tally is self._tallied else history.tally, history.tally
            self._journal.add(Record(history.edits_since(before.history), bookmark, tally))
        if moved or memory != self._wanted or (retry and self._failing):
            self._wanted = memory
            self._write()
        news, self.settings.news = self.settings.news, []
        return news

    def _write(self) -> None:
        memory = self._wanted

        def merged(settings: Settings) -> Settings:
            known = self.memory.rule_sets
            theirs = {name: rules for name, rules in settings.memory.rule_sets.items() if name not in known}
            return replace(settings, memory=replace(memory, rule_sets=theirs | dict(memory.rule_sets)))

        try:
            if self._journal.unsaved:
                self._journal.flush()
            if memory != self.memory:
                self.settings.update(merged)
                self.memory = memory
        except OSError:
            if not self._failing:
                self.settings.news.append(Line("cannot_save", vital=True))
            self._failing = True
        else:
            if self._failing:
                self.settings.news.append(Line("saving_again"))
                self._failing = False

    def close(self) -> None:
        if self._failing:
            self._write()
        self._journal.close()
        if self._offered:
            self._offered[0].close()
