"""One round as arrays, found by trying moves out on the game itself, so that it fits any rules.

Axes are named alike throughout the package: `c` is the position that a player moves to, `s` the one that
they face, `d` their dice, and `k` a seat, counted from theirs in the direction of play.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from voice_mia.game import dice, moves
from voice_mia.game.events import Revealed
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Standing, State

Floats = NDArray[np.float64]

_WAYS = Counter(dice.value_of(*faces) for faces in product(range(1, 7), repeat=2))
CHANCES: Floats = np.array([_WAYS[value] / 36 for value in dice.VALUES])
OPENING = 0
LONGEST_ROW = 3  # counter Meiers have no end, so longer rows are played like this one


@dataclass(frozen=True, eq=False)
class Tree:
    """The positions of a round: the opening, each claim from low to high, and each way of giving up."""

    claims: dict[tuple[int, int], int]  # the position of a value and its row
    values: tuple[int | None, ...]  # [c], None where nothing is claimed
    give_up: dict[int, int]  # where giving up leads from each claim
    legal: NDArray[np.bool_]  # [c, s]
    final: NDArray[np.bool_]  # [c], the round ends without an answer
    true: NDArray[np.bool_]  # [c, d]
    gains: Floats  # [c, d, k] if the round ends here: what the others pay on average, less what k pays
    next_seats: NDArray[np.intp]  # [c, d, k], where k then sits, counted from the next opener
    goes_on: bool = True  # False if only this round counts, and not who opens the next

    @property
    def players(self) -> int:
        return int(self.gains.shape[2])

    @cached_property
    def gives_up(self) -> NDArray[np.bool_]:
        """[c]"""
        return np.arange(len(self.values)) > len(self.claims)

    @cached_property
    def needless(self) -> NDArray[np.bool_]:
        """[c, s], giving up where there is a bluff that would cost no more if it were caught."""
        worst = self.gains[:, :, 0].min(1)[:, None]
        cheapest_bluff = np.where(self.legal & ~self.final[:, None], worst, -np.inf).max(0)
        needless: NDArray[np.bool_] = self.gives_up[:, None] & (cheapest_bluff >= worst - 1e-9)
        return needless

    def position(self, value: int | None, row: int = 1) -> int:
        return OPENING if value is None else self.claims[value, min(row, LONGEST_ROW)]


def tree_of(state: State) -> Tree:
    """Only points count, so one tree serves whatever they are called and however the game ends."""
    rules = replace(state.rules, ending="never", lives=1, swimming=False, rounds=None, time_limit=None)
    return _grow(replace(rules, stakes="points", forfeit="none"), len(state.playing))


@lru_cache(maxsize=32)
def as_last_round(tree: Tree) -> Tree:
    """For a player whom any penalty puts out, however small."""
    return replace(tree, gains=np.sign(tree.gains), goes_on=False)


@lru_cache(maxsize=32)
def _grow(rules: HouseRules, players: int) -> Tree:
    table, _ = apply(State(rules), moves.Start(tuple(map(str, range(players))), rules))
    raises = _raises(table)
    standings = sorted(filter(None, raises), key=lambda claim: (dice.rank(claim.value, rules), claim.row))
    claims = {(claim.value, claim.row): c for c, claim in enumerate(standings, 1)}
    given_up = {
        claims[claim.value, claim.row]: apply(_facing(table, claim), moves.GiveUp())[0]
        for claim in standings
        if not claim.lift
    }
    surrenders = list(dict.fromkeys(given_up.values()))
    give_up = {s: 1 + len(claims) + surrenders.index(end) for s, end in given_up.items()}
    values = (None, *(claim.value for claim in standings), *(None for _ in surrenders))

    final = np.array([c not in give_up and c != OPENING for c in range(len(values))])
    legal = np.diag(final)  # never reached, but it leaves no position without a move
    legal[list(give_up.values()), list(give_up)] = True
    for faced, higher in raises.items():
        s = claims[faced.value, faced.row] if faced else OPENING
        legal[[claims[claim.value, claim.row] for claim in higher], s] = True

    true = np.zeros((len(values), len(dice.VALUES)), bool)
    ends = [[table] * len(dice.VALUES)]
    for c, claim in enumerate(standings, 1):
        true[c], lifted = zip(*_lifts(table, claim), strict=True)
        ends.append(list(lifted))
    ends += [[end] * len(dice.VALUES) for end in surrenders]
    paid = np.array([[[seat.paid for seat in end.seats] for end in row] for row in ends], float)
    gains = (paid.sum(2, keepdims=True) - paid) / (players - 1) - paid
    next_seats = np.array(
        [[(np.arange(players) - int(end.turn)) * end.direction % players for end in row] for row in ends]
    )
    return Tree(claims, values, give_up, legal, final, true, gains, next_seats)


def _facing(table: State, claim: Standing | None) -> State:
    return replace(table, standing=claim and replace(claim, claimant=table.names[-1]))


def _raises(table: State) -> dict[Standing | None, list[Standing]]:
    """Every claim that can stand, with those that may follow it."""
    raises: dict[Standing | None, list[Standing]] = {}
    pending: list[Standing | None] = [None]
    while pending:
        if (faced := pending.pop()) not in raises:
            state = _facing(table, faced)
            made = (apply(state, moves.Claim(value))[0].standing for value in legal_claims(state))
            raises[faced] = [replace(claim, row=min(claim.row, LONGEST_ROW)) for claim in made if claim]
            pending += raises[faced]
    return raises


def _lifts(table: State, claim: Standing) -> list[tuple[bool, State]]:
    """For each roll under the first seat's claim: whether it is true, and the table afterwards."""
    state = replace(table, standing=claim, turn=table.names[1])
    if not claim.lift:
        state, _ = apply(state, moves.Doubt())
    outcomes = (apply(state, moves.Reveal(value)) for value in dice.VALUES)
    return [(any(isinstance(e, Revealed) and e.true for e in events), end) for end, events in outcomes]
