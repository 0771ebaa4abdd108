"""How the computer player fares against simple players and itself, and how long it thinks."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from statistics import median

import click

from benchmarks.tables import Row, ms, show
from voice_mia.game import dice, moves
from voice_mia.game.house_rules import PRESETS, HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.strategy import player
from voice_mia.strategy.observations import Step
from voice_mia.strategy.player import Knowledge, Skill

BASE = HouseRules()
MEMORY = 2000


@dataclass
class Computer:
    strength: Skill = Skill.BEST
    learns: bool = True

    def respond(self, knowledge: Knowledge, random: Random) -> moves.Move | None:
        return player.respond(self._recall(knowledge), self.strength, random)

    def claim(self, knowledge: Knowledge, roll: int, random: Random) -> moves.Move:
        return player.claim(self._recall(knowledge), roll, self.strength, random)

    def _recall(self, knowledge: Knowledge) -> Knowledge:
        return knowledge if self.learns else replace(knowledge, seen=knowledge.seen[-1:])


@dataclass
class Simple:
    """Claims the truth or else up to `bluff` higher, and doubts from a fixed value."""

    doubts_from: int
    bluff: int = 1

    def respond(self, knowledge: Knowledge, random: Random) -> moves.Move | None:
        standing, rules = knowledge.state.standing, knowledge.state.rules
        assert standing
        high = dice.rank(standing.value, rules) >= dice.rank(self.doubts_from, rules)
        return moves.Doubt() if high else None

    def claim(self, knowledge: Knowledge, roll: int, random: Random) -> moves.Move:
        claims = legal_claims(knowledge.state)
        return moves.Claim(roll if roll in claims else random.choice(claims[: self.bluff]))


Player = Computer | Simple


@dataclass
class Night:
    """Endless rounds in which the first player is the one to be measured."""

    players: list[Player]
    seed: int
    rules: HouseRules = BASE
    seen: deque[Step] = field(default_factory=lambda: deque(maxlen=MEMORY))

    def rounds(self) -> Iterator[State]:
        """The table after each round."""
        random, rules = Random(self.seed), replace(self.rules, ending="never")
        seats = {str(number): seat for number, seat in enumerate(self.players)}
        state, _ = apply(State(rules), moves.Start(tuple(seats), rules))
        cup = 0
        while True:
            seat, knowledge = seats[state.turn], Knowledge(state, tuple(self.seen))
            if state.phase is Phase.REVEAL:
                move: moves.Move | None = moves.Reveal(cup)
            else:
                move = seat.respond(knowledge, random) if state.standing else None
            if move is None:
                cup = dice.value_of(random.randint(1, 6), random.randint(1, 6))
                move = seat.claim(knowledge, cup, random)
            state, events = apply(state, move)
            self.seen.append((knowledge.state, tuple(events)))
            if state.standing is None:
                yield state

    def share_paid(self, rounds: int) -> float:
        """In the base game, that is the share of rounds lost."""
        *_, (_, state) = zip(range(rounds), self.rounds(), strict=False)
        return state.seats[0].paid / sum(seat.paid for seat in state.seats)


def thresholds(rounds: int, seed: int) -> Iterator[Row]:
    """Rounds that best loses to a simple player, by the value from which that doubts."""
    for number, value in enumerate(dice.ranking(BASE)):
        lost = Night([Computer(), Simple(value)], seed + number).share_paid(rounds)
        yield {"doubts from": "never" if value == dice.MEIER else value, "rounds lost": f"{lost:.1%}"}


def strengths(rounds: int, seed: int) -> Iterator[Row]:
    """Rounds lost by easy, normal and best."""
    opponents: dict[str, Player] = {
        "simple, doubts from 52": Simple(52),
        "simple, doubts from 62": Simple(62),
        "simple, doubts from 44": Simple(44),
        "doubts from 62, bluffs up to four higher": Simple(62, bluff=4),
        "the equilibrium": Computer(Skill.NORMAL, learns=False),
    }
    for name, opponent in opponents.items():
        lost = {each: Night([Computer(each), opponent], seed).share_paid(rounds) for each in Skill}
        yield {"opponent": name, **{f"lost by {each.value}": f"{share:.1%}" for each, share in lost.items()}}


def tables(rounds: int, seed: int) -> Iterator[Row]:
    """Best's share of the penalties among players who doubt from 62."""
    for name in ("classic", "schummelmax", "english", "danish"):
        nights = {n: Night([Computer(), *[Simple(62)] * (n - 1)], seed, PRESETS[name]) for n in (2, 4)}
        yield {
            "preset": name,
            **{f"paid, of {n} seats": f"{each.share_paid(rounds):.1%}" for n, each in nights.items()},
        }


def speed(rounds: int, seed: int) -> Iterator[Row]:
    """Processor time for the first decision under new rules, and for later ones with a full memory."""
    widest = HouseRules(meier="covered", counter_meier=True, hamburger=True, meier_pays="all")
    for name, rules in (("base", HouseRules(stakes="points")), ("counter Meier with Hamburger", widest)):
        for seats in (2, 6, 20):
            night = Night([Simple(62)] * seats, seed, rules)
            state = next(state for state in night.rounds() if len(night.seen) == MEMORY)
            claimed, events = apply(state, moves.Claim(54))
            knowledge, times = Knowledge(claimed, (*night.seen, (state, tuple(events)))), []
            for _ in range(101):
                start = time.process_time()
                player.respond(knowledge, Skill.BEST, Random(seed))
                times.append(time.process_time() - start)
            first, *later = times
            figures = {"first decision": first, "later ones: median": median(later), "slowest": max(later)}
            yield {"rules": name, "seats": seats, **{title: ms(each) for title, each in figures.items()}}


PARTS = {part.__name__: part for part in (speed, thresholds, strengths, tables)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=2000, type=click.IntRange(1))
@click.option("--seed", default=1000)
def main(parts: tuple[str, ...], rounds: int, seed: int) -> None:
    for part in parts or PARTS:
        show(PARTS[part](rounds, seed))


if __name__ == "__main__":
    main()
