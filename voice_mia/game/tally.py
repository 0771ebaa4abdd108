"""What the league counts. It follows from the moves, and the tallies of nights add up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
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
    renames: tuple[tuple[str, str], ...] = ()  # in this night, each as the old name and the new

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
            for old, new in self.renames[len(base.renames) :]:
                base = base.renamed(old, new)
            covered |= Counter({key: count for key, count in base.counts.items() if _about(name, *key[1:])})
            for n, winner in enumerate(base.winners[: len(winners)]):
                winners[n] = None if _about(name, winner) else winners[n]
        return replace(self, counts=Counter(self.counts) - covered, winners=tuple(filter(None, winners)))

    def _without(self, name: str) -> "Tally":
        counts = {key: count for key, count in self.counts.items() if not _about(name, *key[1:])}
        winners = tuple(each for each in self.winners if not _about(name, each))
        return replace(self, counts=counts, winners=winners, forgotten=(*self.forgotten, name))

    def renamed(self, old: str, new: str) -> "Tally":
        def called(name: str) -> str:
            return new if identity(name) == identity(old) else name

        counts = Counter[Key]()
        for (stat, one, other), count in self.counts.items():
            counts[stat, called(one), called(other)] += count
        return Tally(counts, tuple(map(called, self.winners)), self.forgotten, (*self.renames, (old, new)))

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
        if isinstance(move, moves.Rename):
            return self.renamed(move.name, move.other)
        if (
            isinstance(move, moves.Start)
            or state.practice
            or not (changes := list(_changes(before, state, events)))
        ):
            return self
        counts = Counter(self.counts)
        for key, count in changes:
            counts[key] += count
        winners = self.winners
        if state.winner != before.winner:
            winners = (*(winners[:-1] if before.winner else winners), *filter(None, [state.winner]))
        return replace(self, counts=+counts, winners=winners)


@dataclass(frozen=True, slots=True)
class League:
    """What the saved nights add to tonight's tally, and take from it."""

    earlier: Tally = field(default_factory=Tally)
    uncounted: Tally = field(default_factory=Tally)  # tonight's, but from before a reset on another night
    nights: tuple[tuple[date, Tally], ...] = ()  # those that make up `earlier`, oldest first
    tonight: date | None = None

    def with_tonight(self, tonight: Tally) -> Tally:
        return self.earlier.then(self.counted(tonight))

    def counted(self, tonight: Tally) -> Tally:
        return tonight.beyond([(self.uncounted, "")])


def _about(name: str, *players: str) -> bool:
    return not name or identity(name) in map(identity, players)


def _changes(before: State, state: State, events: Sequence[Event]) -> Iterator[tuple[Key, int]]:
    if state.seats is not before.seats:
        paid = {seat.name: seat.paid for seat in before.seats}
        for seat in (*state.seats, *state.departed):  # a player may leave with the round that they lose
            if more := seat.paid - paid.get(seat.name, seat.paid):
                stats = (Stat.PAID, Stat.SIPS) if before.stakes_of(seat.name) == "sips" else (Stat.PAID,)
                yield from (((stat, seat.name, ""), more) for stat in stats)
    for lie in (event for event in events if isinstance(event, Revealed) and not event.true):
        yield (Stat.LIED, lie.claimant, ""), 1
        if lie.doubter:
            yield (Stat.CAUGHT, lie.doubter, lie.claimant), 1
    if (state.over, state.winner) != (before.over, before.winner):  # a life given back can change a result
        yield from ((key, -1) for key in _result(before))
        yield from ((key, 1) for key in _result(state))


def _result(state: State) -> Iterator[Key]:
    yield from ((Stat.GAMES, name, "") for name in state.names if state.over)
    if winner := state.winner:
        yield Stat.WINS, winner, ""
        yield from ((Stat.BEAT, winner, name) for name in state.names if name != winner)
