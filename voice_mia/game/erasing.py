"""Takes a player's name out of games. A blank keeps their seat, so that everybody else's game stays whole."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from voice_mia.game import moves
from voice_mia.game.history import History
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.naming import renamed
from voice_mia.game.state import MIN_PLAYERS, Illegal, is_erased
from voice_mia.game.tally import Tally
from voice_mia.spelling import identity

IN_A_TEXT = "X"
AnyMove = TypeVar("AnyMove", bound=moves.Move)


class Eraser:
    def __init__(self, name: str, number: int, formerly: Iterable[str] = ()) -> None:
        """The `number` tells this blank from those of other players."""
        self.player, self._number = name, number
        self._identities = {identity(each) for each in (name, *formerly)}
        self._blanks: dict[str, str] = {}
        self._steps: dict[int, tuple[History, History]] = {}

    def means(self, name: str) -> bool:
        return identity(name) in self._identities

    def name(self, name: str) -> str:
        """Two spellings may have sat at one table, so each gets a blank of its own."""
        if not self.means(name):
            return name
        return self._blanks.setdefault(name, f"?{self._number + len(self._blanks)}")

    def text(self, text: str) -> str:
        whole = unicodedata.normalize("NFC", text)
        words = list(re.finditer(r"\w+", whole))
        for n, first in enumerate(words):
            for last in words[n : n + 4]:
                said = whole[first.start() : last.end()]
                if self.means(said) or self.means(said.removesuffix("s")):
                    return whole[: first.start()] + IN_A_TEXT + self.text(whole[last.end() :])
        return text

    def move(self, move: AnyMove) -> AnyMove:
        return renamed(move, self.name, self.text)

    def rules(self, rules: HouseRules) -> HouseRules:
        return renamed(rules, self.name, self.text)

    def table(self, table: moves.Start) -> moves.Start | None:
        """None if too few are left to play."""
        players, computers = (
            tuple(name for name in names if not self.means(name))
            for names in (table.players, table.computers)
        )
        enough = len(players) >= MIN_PLAYERS and players != computers
        kept = replace(table, players=players, computers=computers, rules=self.rules(table.rules))
        return kept if enough or players == table.players else None

    def tally(self, tally: Tally) -> Tally:
        counts = {
            (stat, self.name(one), self.name(other)): n for (stat, one, other), n in tally.counts.items()
        }
        winners, forgotten = (tuple(map(self.name, names)) for names in (tally.winners, tally.forgotten))
        renames = tuple((self.name(old), self.name(new)) for old, new in tally.renames)
        return Tally(counts, winners, forgotten, renames)

    def history(self, history: History) -> History:
        """Histories that shared their past still do."""
        erased = History()
        for step in reversed([*history.steps()]):
            if id(step) not in self._steps:
                self._steps[id(step)] = step, erased.play(*map(self.move, step.moves))
            erased = self._steps[id(step)][1]
        return erased


def without_the_erased(history: History) -> History | None:
    """They leave the table. None if the game can't go on without them."""
    state = history.state
    if not (leaving := [moves.Leave(name) for name in (*state.names, *state.expected) if is_erased(name)]):
        return history
    try:
        after = history.play(*leaving)
    except Illegal:
        return None
    people = any(not seat.out and not seat.computer for seat in after.state.seats)
    return after if state.over or (people and not after.state.over) else None
