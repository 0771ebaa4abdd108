"""What the views of the league show: the standings, the nights, and one player."""

from collections import defaultdict
from datetime import date
from typing import Any, NamedTuple

from voice_mia.game.tally import Stat, Tally
from voice_mia.page.scene import Nights
from voice_mia.spelling import identity

COLUMNS = (Stat.WINS, Stat.GAMES, Stat.LIED, Stat.CAUGHT, Stat.PAID, Stat.SIPS)
MOST_NIGHTS = 60  # in a list


class Row(NamedTuple):
    name: str
    counts: dict[Stat, int]


def _rows(tally: Tally) -> list[Row]:
    counts = {stat: tally.of(stat) for stat in COLUMNS}
    return [Row(name, {stat: counts[stat][name] for stat in COLUMNS}) for name in tally.standings()]


class League:
    def __init__(self, nights: Nights) -> None:
        self._all = Tally().then(*(tally for _, tally in nights))
        self._evenings = defaultdict[date, list[Tally]](list)
        for evening, tally in nights:
            self._evenings[evening] += [tally] if tally.counts else []
        self._standings = _rows(self._all)
        self._columns = [stat for stat in COLUMNS if stat is not Stat.SIPS or self._all.of(stat)]

    def _nights(self, player: str = "") -> list[tuple[date, list[Row]]]:
        """The latest first."""
        found: list[tuple[date, list[Row]]] = []
        for evening in sorted(self._evenings, reverse=True):
            rows = _rows(Tally().then(*self._evenings[evening]))
            if rows := [row for row in rows if not player or identity(row.name) == identity(player)]:
                found.append((evening, rows))
            if len(found) == MOST_NIGHTS:
                break
        return found

    def table(self) -> dict[str, Any]:
        return {"standings": self._standings, "columns": self._columns, "nights": self._nights()}

    def player(self, name: str) -> dict[str, Any]:
        """Without a `row` if there is no such player."""
        names = [identity(row.name) for row in self._standings]
        if identity(name) not in names:
            return {"row": None}
        place = names.index(identity(name))
        duels = {
            other.name: [
                self._all.between(stat, *pair)
                for stat in (Stat.BEAT, Stat.CAUGHT)
                for pair in ((name, other.name), (other.name, name))
            ]
            for other in self._standings
        }
        return {
            "row": self._standings[place],
            "place": place + 1,
            "columns": self._columns,
            "duels": {other: counts for other, counts in duels.items() if any(counts)},
            "nights": self._nights(name),
        }
