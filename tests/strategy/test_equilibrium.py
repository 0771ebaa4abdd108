"""The two-player base game, modelled here from the rules alone."""

from functools import cache

from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply
from voice_mia.game.state import State
from voice_mia.strategy.equilibrium import solve
from voice_mia.strategy.styles import beginner
from voice_mia.strategy.tree import tree_of

ORDER = [31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, 21]
ODDS = [(1 if value % 11 == 0 else 2) / 36 for value in ORDER]
NOTHING, MEIER = -1, 20  # claims and rolls are places in ORDER
TREE = tree_of(apply(State(HouseRules()), moves.Start(("Anna", "Ben"), HouseRules()))[0])


def best_round(play, bonus):
    """Our best chance of a round, plus `bonus` for opening the next: when we open, and when it does."""

    def place(claim):
        return TREE.position(None if claim == NOTHING else ORDER[claim])

    def its_chance(faced, roll, position):
        return ODDS[roll] * play.claims[position, place(faced), dice.VALUES.index(ORDER[roll])]

    @cache
    def we_roll(faced):
        def worth(roll, claim):
            if claim == MEIER:  # shown, and the other player opens either way
                return roll == MEIER
            doubt = play.doubts[place(claim), place(faced)]
            return doubt * (roll >= claim) + (1 - doubt) * it_rolls(claim)

        give_up = [] if faced == NOTHING else [bonus]
        claims = range(faced + 1, 21)
        return sum(ODDS[roll] * max(give_up + [worth(roll, c) for c in claims]) for roll in range(21))

    @cache
    def it_rolls(faced):
        total = 0
        if faced != NOTHING:
            total += sum(its_chance(faced, roll, TREE.give_up[place(faced)]) for roll in range(21))
        for claim in range(faced + 1, 21):
            rolls = [its_chance(faced, roll, place(claim)) for roll in range(21)]
            lift = sum(rolls[:claim]) + bonus * sum(rolls)
            total += lift if claim == MEIER else max(lift, sum(rolls) * we_roll(claim))
        return total

    return we_roll(NOTHING), it_rolls(NOTHING)


def best_share_of_rounds(play):
    """In the long run, where the bonus is exactly what opening is worth."""
    low, high = -1, 1
    for _ in range(20):
        bonus = (low + high) / 2
        opening, answering = best_round(play, bonus)
        low, high = (bonus, high) if opening - answering > bonus else (low, bonus)
    return answering


def test_a_best_response_to_the_equilibrium_only_breaks_even():
    assert 0.4999 <= best_share_of_rounds(solve(TREE)[0]) <= 0.505


def test_a_best_response_beats_a_beginner():
    assert best_share_of_rounds(beginner(TREE)) > 0.6
