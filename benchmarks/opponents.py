"""Scripted players, and nights on which they play against the computer."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random

import numpy as np

from benchmarks.best_response import BASE, POSITIONS, endless
from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.strategy import player
from voice_mia.strategy.equilibrium import Play
from voice_mia.strategy.observations import Step
from voice_mia.strategy.player import Knowledge, Skill
from voice_mia.strategy.tree import tree_of

MEMORY = 2000


@dataclass
class Computer:
    strength: Skill = Skill.BEST

    def respond(self, knowledge: Knowledge, random: Random) -> moves.Move | None:
        return player.respond(knowledge, self.strength, random)

    def claim(self, knowledge: Knowledge, roll: int, random: Random) -> moves.Move:
        return player.claim(knowledge, roll, self.strength, random)

    def plan(self, knowledge: Knowledge) -> Play:
        """Its play in the first seat, whoever is on turn."""
        return player.intended_play(
            replace(knowledge, state=replace(knowledge.state, turn="0")), self.strength
        )


@dataclass(frozen=True)
class Simple:
    """Claims the truth or else up to `bluff` higher, and doubts from a fixed value."""

    doubts_from: int
    bluff: int = 1

    def respond(self, knowledge: Knowledge, random: Random) -> moves.Move | None:
        standing = knowledge.state.standing
        assert standing
        return moves.Doubt() if self._doubts(standing.value, knowledge.state.rules) else None

    def claim(self, knowledge: Knowledge, roll: int, random: Random) -> moves.Move:
        return moves.Claim(random.choice(self._choices(legal_claims(knowledge.state), roll, knowledge.state)))

    def play(self, state: State) -> Play:
        """The same as chances."""
        tree = tree_of(state)
        claims, doubts = np.zeros((*tree.legal.shape, len(dice.VALUES))), np.ones(tree.legal.shape)
        for s, faced in enumerate(tree.values):
            if not tree.final[s] and not (faced and self._doubts(faced, state.rules)):
                doubts[s] = 0
                places = {value: c for c, value in enumerate(tree.values) if value and tree.legal[c, s]}
                for d, roll in enumerate(dice.VALUES):
                    choices = self._choices(tuple(places), roll, state)
                    claims[[places[value] for value in choices], s, d] = 1 / len(choices)
        return Play(claims, doubts)

    def _doubts(self, value: int, rules: HouseRules) -> bool:
        return dice.rank(value, rules) >= dice.rank(self.doubts_from, rules)

    def _choices(self, claims: tuple[int, ...], roll: int, state: State) -> list[int]:
        bluffs = [value for value in claims if not dice.goes_any_time(value, state.rules)]
        return [roll] if roll in claims else bluffs[: self.bluff]


@dataclass
class Expert:
    """Plays the best response to the first seat's present play, and always rolls."""

    against: Computer

    def respond(self, knowledge: Knowledge, random: Random) -> moves.Move | None:
        before, _ = knowledge.seen[-1]
        doubts = endless(self.against.plan(knowledge)).doubts
        return moves.Doubt() if doubts[_faced(knowledge.state), _faced(before)] else None

    def claim(self, knowledge: Knowledge, roll: int, random: Random) -> moves.Move:
        claims = endless(self.against.plan(knowledge)).claims
        value = POSITIONS[claims[:, _faced(knowledge.state), dice.VALUES.index(roll)].argmax()]
        return moves.Claim(value) if value else moves.GiveUp()


def _faced(state: State) -> int:
    return POSITIONS.index(state.standing and state.standing.value)


Player = Computer | Simple | Expert


@dataclass
class Night:
    """Endless rounds in which the first player is the one to be measured."""

    players: list[Player]
    seed: int
    rules: HouseRules = BASE
    seen: deque[Step] = field(default_factory=lambda: deque(maxlen=MEMORY))
    gave_up: int = 0  # by the first player

    def rounds(self) -> Iterator[Knowledge]:
        """The table before each round."""
        random, rules = Random(self.seed), replace(self.rules, ending="never")
        state, _ = apply(State(rules), moves.Start(tuple(map(str, range(len(self.players)))), rules))
        cup = 0
        while True:
            knowledge = Knowledge(state, tuple(self.seen))
            if state.standing is None:
                yield knowledge
            seat = self.players[int(state.turn)]
            if state.phase is Phase.REVEAL:
                move: moves.Move | None = moves.Reveal(cup)
            else:
                move = seat.respond(knowledge, random) if state.standing else None
            if move is None:
                cup = dice.value_of(random.randint(1, 6), random.randint(1, 6))
                move = seat.claim(knowledge, cup, random)
            self.gave_up += state.turn == "0" and move == moves.GiveUp()
            state, events = apply(state, move)
            self.seen.append((knowledge.state, tuple(events)))

    def after(self, rounds: int) -> Knowledge:
        return next(islice(self.rounds(), rounds, None))

    def share_paid(self, rounds: int) -> float:
        """In the base game, that is the share of rounds lost."""
        seats = self.after(rounds).state.seats
        return seats[0].paid / sum(seat.paid for seat in seats)
