"""The league as the files have it, for whoever looks at it while no game is running here."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from voice_mia.game.tally import Tally
from voice_mia.storage import league, nights, order


class SavedLeague:
    def __init__(self, home: Path, first: date = date.min, last: date = date.max) -> None:
        self._folder, self._first, self._last = home / "games", first, last
        self._stamps: object = None
        self._nights: tuple[tuple[date, Tally], ...] = ()

    def nights(self) -> tuple[tuple[date, Tally], ...]:
        """Oldest first. They are read again after any change, even by erasing, which keeps a file's time."""
        with suppress(OSError):
            stats = {path: path.stat() for path in nights.paths_in(self._folder)}
            stamps = {path: (each.st_ino, each.st_size, each.st_ctime_ns) for path, each in stats.items()}
            if stamps != self._stamps:
                saved = nights.read(self._folder)
                tallies = league.under_their_names(league.counted(saved), saved)
                dated = ((each.evening, tallies[each.path]) for each in reversed(order.latest_first(saved)))
                self._nights = tuple(each for each in dated if self._first <= each[0] <= self._last)
                self._stamps = stamps
        return self._nights
