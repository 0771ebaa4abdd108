"""What the league counts. It follows from the moves, and the tallies of nights add up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from voice_mia.game import moves
from voice_mia.game.events import Event, Revealed
from voice_mia.game.state import State


class Stat(StrEnum):
    """Saved games hold these values: never rename one."""

    GAMES = "games"
    WINS = "wins"
    BEAT = "beat"  # won a game that the other played in
    LIED = "lied"  # and was found out
    CAUGHT = "caught"  # the other, lying
    PAID = "paid"
    SIPS = "sips"


Key = tuple[str, str, str]
"""A stat, its player, and the other player or nothing."""


@dataclass(frozen=True, slots=True)
class Tally:
    counts: Mapping[Key, int] = field(default_factory=dict)
    winners: tuple[str, ...] = ()  # of the last night that had any, in order
    forgotten: tuple[str, ...] = ()  # whom earlier nights no longer count for; "" is everyone

    def then(self, *later: "Tally") -> "Tally":
        """Names count as one whatever their letter case, and are spelled as they were last."""
        counts, winners, spelling = Counter[Key](), self.winners, dict[str, str]()
        for night in (self, *later):
            for name in night.forgotten:
                counts, winners = Counter(_without(counts, name)), _others(winners, name)
            for (stat, name, other), count in night.counts.items():
                spelling[name.casefold()] = name
                counts[stat, name.casefold(), other.casefold()] += count
            winners = night.winners or winners
        spelled = {
            (stat, spelling[name], spelling.get(other, other)): n for (stat, name, other), n in counts.items()
        }
        return Tally(spelled, winners)

    def of(self, stat: Stat) -> Counter[str]:
        """By player, without those who have none."""
        found = Counter[str]()
        for (kind, name, _), count in self.counts.items():
            found[name] += count * (kind == stat)
        return +found

    def between(self, stat: Stat, name: str, other: str) -> int:
        wanted = stat, name.casefold(), other.casefold()
        return sum(
            n
            for (kind, one, two), n in self.counts.items()
            if (kind, one.casefold(), two.casefold()) == wanted
        )

    def standings(self) -> list[str]:
        """Most wins first, then fewest games, then fewest penalties."""
        wins, games, paid = self.of(Stat.WINS), self.of(Stat.GAMES), self.of(Stat.PAID)
        names = {name for (_, name, _), count in self.counts.items() if count}
        return sorted(names, key=lambda name: (-wins[name], not games[name], games[name], paid[name], name))

    def after(self, before: State, move: moves.Move, state: State, events: Sequence[Event]) -> "Tally":
        if isinstance(move, moves.Forget):
            name = move.name
            return Tally(_without(self.counts, name), _others(self.winners, name), (*self.forgotten, name))
        if (
            isinstance(move, moves.Start)
            or state.practice
            or not (changes := list(_changes(before, state, events)))
        ):
            return self
        counts = Counter(self.counts)
        for key, count in changes:
            counts[key] += count
        winners = self.winners[:-1] if before.winner and not state.winner else self.winners
        return replace(
            self,
            counts=+counts,
            winners=(*winners, state.winner) if state.winner and not before.winner else winners,
        )


def _without(counts: Mapping[Key, int], name: str) -> dict[Key, int]:
    return {key: n for key, n in counts.items() if name and name.casefold() not in map(str.casefold, key[1:])}


def _others(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if name and other.casefold() != name.casefold())


def _changes(before: State, state: State, events: Sequence[Event]) -> Iterator[tuple[Key, int]]:
    if state.seats is not before.seats:
        paid = {seat.name: seat.paid for seat in before.seats}
        for seat in state.seats:
            if more := seat.paid - paid.get(seat.name, 0):
                stats = (Stat.PAID, Stat.SIPS) if before.rules.stakes == "sips" else (Stat.PAID,)
                yield from (((stat, seat.name, ""), more) for stat in stats)
    for lie in (event for event in events if isinstance(event, Revealed) and not event.true):
        yield (Stat.LIED, lie.claimant, ""), 1
        if lie.doubter:
            yield (Stat.CAUGHT, lie.doubter, lie.claimant), 1
    if state.over != before.over:  # a life that is given back can open a game again
        ended, sign = (state, 1) if state.over else (before, -1)
        yield from (((Stat.GAMES, name, ""), sign) for name in ended.names)
        if winner := ended.winner:
            yield (Stat.WINS, winner, ""), sign
            yield from (((Stat.BEAT, winner, name), sign) for name in ended.names if name != winner)
