"""What the league counts. It follows from the moves, and the tallies of nights add up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from voice_mia.game import moves
from voice_mia.game.events import Event, Revealed
from voice_mia.game.state import State, is_erased
from voice_mia.spelling import identity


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
    forgotten: tuple[str, ...] = ()  # for whom the league was reset in this night; "" is everyone

    def then(self, *later: "Tally") -> "Tally":
        """All spellings of a name count as one, which is the commonest."""
        nights, uses = (self, *later), Counter[str]()
        for night in nights:
            uses.update({name for key in night.counts for name in key[1:]})
        by_use = sorted(uses, key=lambda name: (uses[name], -len(name), name.istitle(), name))
        spelled = {identity(name): name for name in by_use}
        counts, winners = Counter[Key](), self.winners
        for night in nights:
            for (stat, name, other), count in night.counts.items():
                counts[stat, spelled[identity(name)], spelled[identity(other)]] += count
            winners = night.winners or winners
        return Tally(counts, winners)

    def beyond(self, bases: Sequence[tuple["Tally", str]]) -> "Tally":
        """Less what earlier tallies of this night had of a player, or of everyone."""
        covered, winners = Counter[Key](), list[str | None](self.winners)
        for base, name in bases:
            for since in self.forgotten[len(base.forgotten) :]:
                base = base._without(since)
            covered |= Counter({key: count for key, count in base.counts.items() if _about(name, *key[1:])})
            for n, winner in enumerate(base.winners[: len(winners)]):
                winners[n] = None if _about(name, winner) else winners[n]
        return Tally(Counter(self.counts) - covered, tuple(filter(None, winners)), self.forgotten)

    def _without(self, name: str) -> "Tally":
        counts = {key: count for key, count in self.counts.items() if not _about(name, *key[1:])}
        winners = tuple(each for each in self.winners if not _about(name, each))
        return Tally(counts, winners, (*self.forgotten, name))

    def of(self, stat: Stat) -> Counter[str]:
        """By player, without those who have none."""
        found = Counter[str]()
        for (kind, name, _), count in self.counts.items():
            found[name] += count * (kind == stat and not is_erased(name))
        return +found

    def between(self, stat: Stat, name: str, other: str) -> int:
        wanted = stat, identity(name), identity(other)
        return sum(
            n for (kind, one, two), n in self.counts.items() if (kind, identity(one), identity(two)) == wanted
        )

    def standings(self) -> list[str]:
        """Most wins first, then fewest games, then fewest penalties."""
        wins, games, paid = self.of(Stat.WINS), self.of(Stat.GAMES), self.of(Stat.PAID)
        names = {name for (_, name, _), count in self.counts.items() if count and not is_erased(name)}
        return sorted(names, key=lambda name: (-wins[name], not games[name], games[name], paid[name], name))

    def after(self, before: State, move: moves.Move, state: State, events: Sequence[Event]) -> "Tally":
        if isinstance(move, moves.Forget):
            return self._without(move.name)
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


@dataclass(frozen=True, slots=True)
class League:
    """What the saved nights add to tonight's tally, and take from it."""

    earlier: Tally = field(default_factory=Tally)
    uncounted: Tally = field(default_factory=Tally)  # tonight's, but from before a reset on another night

    def with_tonight(self, tonight: Tally) -> Tally:
        return self.earlier.then(tonight.beyond([(self.uncounted, "")]))


def _about(name: str, *players: str) -> bool:
    return not name or identity(name) in map(identity, players)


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
