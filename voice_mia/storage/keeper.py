"""Keeps the disk in step with the referee."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from voice_mia.game import moves
from voice_mia.game.erasing import Eraser
from voice_mia.game.history import History
from voice_mia.game.state import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from voice_mia.game.tally import League, Tally
from voice_mia.language.words import keys
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Bookmark, Memory, SavedNight
from voice_mia.storage import erasure, league, nights, order, resuming
from voice_mia.storage.journal import Journal
from voice_mia.storage.night import Night
from voice_mia.storage.records import Record
from voice_mia.storage.resuming import Found
from voice_mia.storage.settings import Settings, SettingsFile

MOST_NAMED = 3  # files, at one start


class Keeper:
    def __init__(self, home: Path) -> None:
        self._home, self._games, self.settings = home, home / "games", SettingsFile(home)
        try:
            self.settings.check()
        except OSError:
            self._tell("settings_unreadable")
        self._stamp = self.settings.stamp
        self.memory = self._stored = self._checked(self.settings.read().memory)
        self._journal, self._written = Journal.new(self._games), SavedNight(History())
        self._offered: Found | None = None
        self._tallied: Tally | None = None
        self.league, self.failing = League(), False

    def _tell(self, key: str, **blanks: object) -> None:
        self.settings.news.append(Line(key, blanks, vital=True))

    def _checked(self, memory: Memory) -> Memory:
        """People edit their settings."""
        names = memory.last_table.players if memory.last_table else None
        if names is None:
            return memory
        if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
            self._tell("last_table_size")
        elif len(set(map(keys, names)) - {()}) < len(names) or max(map(len, names)) > MAX_NAME_LENGTH:
            self._tell("last_table_names")
        else:
            return memory
        return replace(memory, last_table=None)

    def open(self, players: Sequence[str], new: bool) -> SavedNight | None:
        """The night that a restart may have broken off."""
        try:
            saved = nights.read(self._games)
        except OSError:
            self._tell("games_unreadable")
            return None
        self._offered = None if new else resuming.tonight(saved, players)
        self._count(saved)
        self._name_the_flawed(saved)
        return self._offered and self._offered.saved

    def _name_the_flawed(self, saved: Sequence[Night]) -> None:
        """Once, as the table can do nothing about it tonight."""
        flawed, told = (
            {each.path.name: each.problem for each in saved if each.problem},
            self.settings.read().flawed_games,
        )
        for name in [name for name in reversed(flawed) if name not in told][:MOST_NAMED]:
            self._tell(f"game_{flawed[name]}", file=name)
        if set(flawed) != set(told):
            with suppress(OSError):
                self.settings.update(lambda old: replace(old, flawed_games=tuple(flawed)))

    def _others(self) -> list[Night]:
        with suppress(OSError):
            return [each for each in nights.read(self._games) if each.path != self._journal.night.path]
        return []

    def _count(self, others: Sequence[Night]) -> None:
        ours = self._journal.night
        counted = league.counted([ours, *others])
        named = league.under_their_names(counted, [ours, *others])
        dated = tuple((each.evening, named[each.path]) for each in reversed(order.latest_first(others)))
        earlier = Tally().then(*(tally for _, tally in dated))
        self.league = League(earlier, ours.tally().beyond([(counted[ours.path], "")]), dated, ours.evening)

    def recall(self) -> Memory:
        """With the rule sets that another instance has saved meanwhile."""
        if (stamp := self.settings.stamp) != self._stamp:
            stored = replace(self.settings.read(), last_table=self._stored.last_table)
            self.memory = stored.changed(self._stored, self.memory).memory
            self._stamp, self._stored = stamp, stored.memory
        return self.memory

    def save(self, night: SavedNight, memory: Memory, retry: bool) -> list[Line]:
        """Call this before announcing. It gives what the table should know about its files."""
        history = night.history
        recount = bool(history.length) and self._takes_up_the_offer(history)
        # Seating alone is not worth a file, and would hide an older game that is.
        worth_it = history.length > 1 or self._written.history.length or night.bookmark != Bookmark()
        changed = history is not self._written.history or night.bookmark != self._written.bookmark
        changed |= bool(history.state.rules.time_limit) and night.played // 60 != self._written.played // 60
        if moved := bool(history.length and worth_it and changed):
            recount |= self._record(night)
        if moved or memory != self.memory or (retry and self.failing):
            self.memory = memory
            self._write()
        if recount:
            self._count(self._others())
        news, self.settings.news = self.settings.news, []
        return news

    def _takes_up_the_offer(self, history: History) -> bool:
        offered, self._offered = self._offered, None
        if offered and history.fork(offered.saved.history)[0]:
            offered.journal.close()
        elif offered:
            self._journal, self._written = offered
            return True
        return False

    def _record(self, night: SavedNight) -> bool:
        """Whether the other nights may now count differently."""
        before, self._written, history = self._written, night, night.history
        bookmark = None if night.bookmark == before.bookmark else night.bookmark
        tally, self._tallied = None if history.tally is self._tallied else history.tally, history.tally
        record = Record(tuple(history.edits_since(before.history)), bookmark, tally)
        record = record if night.played == before.played else replace(record, played=night.played)
        if any(isinstance(move, moves.Forget | moves.Rename) for move in record.moves):
            covers = nights.lengths(self._others())
            record = replace(
                record, covers={k: n for k, n in covers.items() if k != self._journal.night.header.night}
            )
        self._journal.add(record)
        undone = [move for step in history.fork(before.history)[0] for move in step.moves]
        if any(isinstance(move, moves.MakeRule) for move in undone):
            self._journal.rewrite(lambda each: _with_the_rules_of(history, each))
        reset = any(
            getattr(history.tally, key) != getattr(before.history.tally, key)
            for key in ("forgotten", "renames")
        )
        return reset or bool(undone and self.league.uncounted.counts)

    def _write(self) -> None:
        try:
            if self._journal.unsaved:
                self._journal.flush()
            if self.memory != self._stored:
                self.settings.update(lambda old: old.changed(self._stored, self.memory))
                self._stored = self.memory
        except OSError:
            if not self.failing:
                self._tell("cannot_save")
            self.failing = True
        else:
            if self.failing:
                self._tell("saving_again")
                self.failing = False

    def holds(self, name: str) -> bool:
        with suppress(OSError):
            return erasure.holds(self._home, name)
        return True

    def eraser_of(self, name: str) -> Eraser:
        with suppress(OSError):  # erasing then tells of it
            return erasure.eraser_of(name, self._home)
        return erasure.eraser_of(name)

    def erase(self, eraser: Eraser) -> list[Path]:
        """Gives the files that may still hold the name. Raises `InUse` or OSError."""
        journals = [self._journal, *(self._offered[:1] if self._offered else ())]
        left = erasure.erase(self._home, eraser, [each.night.header.night for each in journals])
        for journal in journals:
            journal.rewrite(lambda record: erasure.in_a_record(eraser, record))
        self._written = replace(self._written, history=eraser.history(self._written.history))
        if self._offered:
            saved = self._offered.saved
            self._offered = self._offered._replace(
                saved=replace(saved, history=eraser.history(saved.history))
            )
        self.memory, self._stored = (
            erasure.in_settings(eraser, Settings().changed(Memory(), each)).memory
            for each in (self.memory, self._stored)
        )
        self._count(self._others())
        return left

    def close(self) -> None:
        if self.failing:
            self._write()
        self._journal.close()
        if self._offered:
            self._offered.journal.close()


def _with_the_rules_of(history: History, record: Record) -> Record:
    """A table rule that was taken back leaves no words behind."""
    kept = (
        {move for step in history.steps() for move in step.moves if isinstance(move, moves.MakeRule)}
        if any(isinstance(move, moves.MakeRule) for move in record.moves)
        else set()
    )
    edits = tuple(
        edit
        and tuple(
            moves.MakeRule("") if isinstance(move, moves.MakeRule) and move not in kept else move
            for move in edit
        )
        for edit in record.edits
    )
    return replace(record, edits=edits)
