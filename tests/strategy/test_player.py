from collections import Counter
from itertools import product
from random import Random

import pytest

from benchmarks.matchup import expected
from benchmarks.opponents import Computer, Night, Simple
from voice_mia.game.dice import VALUES, value_of
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Claim, Doubt, GiveUp, HandBack, Reveal, SetTurn, ShowIt, Start, Verdict
from voice_mia.game.play import apply
from voice_mia.game.state import State
from voice_mia.strategy.player import (
    Advice,
    Knowledge,
    Skill,
    advice,
    chance_to_beat,
    claim,
    intended_play,
    respond,
)
from voice_mia.strategy.tree import tree_of

FOUR = ("Anna", "Robo", "Ben", "Cleo")


def after(*steps, players=("Anna", "Robo"), **rules):
    """Each step is a move, or several."""
    state, seen = State(HouseRules()), []
    for step in (Start(players, HouseRules(**{"ending": "never"} | rules)), *steps):
        before, events = state, []
        for move in step if isinstance(step, tuple) else (step,):
            state, happened = apply(state, move)
            events += happened
        seen.append((before, tuple(events)))
    return Knowledge(state, tuple(seen))


def answers(knowledge, strength=Skill.BEST):
    return Counter(respond(knowledge, strength, Random(seed)) for seed in range(20))


def claims(knowledge, dice, strength=Skill.BEST):
    return Counter(claim(knowledge, dice, strength, Random(seed)) for seed in range(20))


def openings(name, least, read_out):
    """One with each roll but a Meier, none claimed below `least`, and all doubted."""
    for faces in product(range(1, 7), repeat=2):
        roll = value_of(*faces)
        value = max(roll, least, key=VALUES.index)
        if roll != 21:
            yield from (SetTurn(name), Claim(value), Doubt())
            yield Reveal(roll) if read_out else Verdict(value == roll)


@pytest.mark.parametrize("read_out", [True, False])
def test_it_doubts_a_known_liar_and_believes_the_honest(read_out):
    past = [*openings("Anna", 62, read_out), *openings("Ben", 31, read_out)]
    annas = after(*past, SetTurn("Anna"), Claim(62), players=FOUR)
    bens = after(*past, SetTurn("Ben"), Claim(62), players=("Ben", "Robo", "Anna", "Cleo"))
    assert answers(annas) == {Doubt(): 20}
    assert answers(bens) == {None: 20}


def test_it_learns_as_well_from_steps_of_several_moves():
    past = [(SetTurn("Anna"), Claim(62), Doubt(), Reveal(41))] * 30
    assert answers(after(*past, SetTurn("Anna"), Claim(62), players=FOUR)) == {Doubt(): 20}


def test_against_one_player_it_doubts_a_liar_more_than_the_honest():
    liar, honest = (after(*openings("Anna", least, True), SetTurn("Anna"), Claim(62)) for least in (62, 31))
    assert answers(liar)[Doubt()] >= 15  # always would be too easy to use against it
    assert answers(honest)[Doubt()] < 10


def test_it_bluffs_the_trusting_and_not_the_suspicious():
    def gives_up_on_31(*annas_answer):
        rounds = [(SetTurn("Anna"), Claim(54), Claim(value), *annas_answer) for value in (61, 62, 64, 22)]
        known = after(*[move for moves in rounds * 10 for move in moves], SetTurn("Anna"), Claim(54))
        tree, odds = tree_of(known.state), intended_play(known, Skill.BEST).claims
        return tree.gives_up @ odds[:, tree.position(54, known.state.standing.row), VALUES.index(31)]

    # Never or always would be too easy to use against it.
    assert gives_up_on_31(GiveUp()) <= 1 / 20
    assert gives_up_on_31(Doubt(), Reveal(66)) >= 15 / 20


def test_it_minds_the_claim_before():
    opened = answers(after(SetTurn("Anna"), Claim(61)), Skill.NORMAL)
    forced = answers(after(SetTurn("Robo"), Claim(54), Claim(61)), Skill.NORMAL)
    assert opened[Doubt()] < 10 < forced[Doubt()]


def test_the_strengths_are_ordered():
    easy, normal, best = (expected(strength, Simple(64), rounds=20, seed=1).lost for strength in Skill)
    assert best < normal < 0.5 < easy
    assert best < 0.47


@pytest.mark.parametrize("strength", Skill)
def test_against_one_player_it_gives_up_less_than_a_tenth_of_the_rounds(strength):
    assert expected(strength, Simple(62), rounds=20, seed=1).gave_up < 0.1


@pytest.mark.parametrize("strength", Skill)
@pytest.mark.parametrize("faced", [43, 54, 65, 55])
def test_at_a_larger_table_it_bluffs_while_it_can(strength, faced):
    assert GiveUp() not in claims(after(Claim(faced), players=FOUR), 31, strength)


def test_it_gives_up_rather_than_make_a_bluff_that_costs_far_more():
    knowledge = after(Claim(66), players=FOUR, meier="covered", meier_costs=10)
    assert claims(knowledge, 31)[GiveUp()] > 15


@pytest.mark.parametrize("strength", [Skill.NORMAL, Skill.BEST])
@pytest.mark.parametrize("players", [FOUR[:2], FOUR])
def test_it_escapes_with_a_real_bee_at_any_time_and_never_shows_a_false_one(strength, players):
    knowledge = after(Claim(55), players=players, bee=True, specials="any-time")
    assert claims(knowledge, 31, strength) == {Claim(31): 20}
    assert Claim(31) not in claims(knowledge, 41, strength)


def test_it_beats_a_table_of_simple_players():
    assert Night([Computer(), *[Simple(44)] * 3], 1).share_paid(300) < 0.2


def test_rules_that_leave_a_round_as_it_is_share_one_tree():
    dressed = after(rounds=1, time_limit=5, forfeit="does the dishes", stakes="push-ups", swimming=True)
    assert tree_of(dressed.state) is tree_of(after().state)
    assert tree_of(after(meier_costs=3).state) is not tree_of(after().state)


def test_the_same_arguments_give_the_same_move():
    mixed = claims(after(), 31)
    assert len(mixed) > 3
    assert claims(after(), 31) == mixed


@pytest.mark.parametrize("strength", Skill)
def test_it_never_doubts_what_cannot_be_a_lie(strength):
    assert answers(after(Claim(31)), strength) == {None: 20}


@pytest.mark.parametrize("strength", Skill)
def test_it_shows_a_lie_that_was_handed_back_and_raises_on_a_good_roll(strength):
    knowledge = after(SetTurn("Robo"), Claim(54), HandBack(), hand_back=True)
    assert claims(knowledge, 41, strength) == {ShowIt(): 20}
    assert all(isinstance(move, Claim) for move in claims(knowledge, 33, strength))


@pytest.mark.parametrize("strength", Skill)
def test_it_never_gives_its_last_life_away(strength):
    last_life = {"ending": "last-standing", "lives": 1}
    assert GiveUp() not in claims(after(Claim(65), **last_life), 31, strength)
    assert answers(after(Claim(21), meier="covered", **last_life), strength) == {Doubt(): 20}


def test_it_gives_up_rather_than_show_a_false_meier():
    assert claims(after(Claim(66)), 31) == {GiveUp(): 20}
    assert claims(after(Claim(66)), 21) == {Claim(21): 20}


@pytest.mark.parametrize(
    ("steps", "rules", "ways"),
    [
        ([], {}, 36),
        ([Claim(31)], {}, 34),
        ([Claim(65)], {}, 8),
        ([Claim(65)], {"equal_claims": True}, 10),
        ([Claim(66)], {"doubles": "reversed"}, 7),
        ([Claim(21)], {"meier": "covered"}, 0),
        ([Claim(65)], {"bee": True, "specials": "any-time"}, 10),
    ],
)
def test_the_chance_to_beat_a_claim(steps, rules, ways):
    assert chance_to_beat(after(*steps, **rules).state) == ways / 36


def test_advice():
    assert advice(after()) == Advice(doubt=False, give_up=False, bluff=None)
    low = advice(after(Claim(41)))
    assert not low.doubt
    assert 41 < low.bluff <= 65
    assert advice(after(Claim(55), Claim(66))) == Advice(doubt=True, give_up=False, bluff=None)
    honest = [*openings("Anna", 31, True), SetTurn("Anna"), Claim(21), Doubt(), Reveal(21)] * 2
    meier = after(*honest, SetTurn("Anna"), Claim(21), meier="covered")
    assert advice(meier) == Advice(doubt=False, give_up=True, bluff=None)
