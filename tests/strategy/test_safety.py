"""What can be won by knowing the computer's play, and whether the benchmark's exact figures come true."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.best_response import endless, in_games, real_play
from benchmarks.computer import hustle
from benchmarks.matchup import expected
from benchmarks.opponents import Computer, Expert, Night, Simple
from voice_mia.game.dice import MEIER
from voice_mia.game.house_rules import PRESETS, HouseRules
from voice_mia.strategy.player import Knowledge, Skill
from voice_mia.strategy.safety import LIMIT, exposure, made_safe
from voice_mia.strategy.styles import beginner
from voice_mia.strategy.tree import tree_of

BOUND = 0.52
TREE = tree_of(Night([Simple(62)] * 2, 0).after(0).state)


@pytest.mark.parametrize("strength", [Skill.NORMAL, Skill.BEST])
@pytest.mark.parametrize("teacher", [None, Simple(31), Simple(MEIER)], ids=str)
def test_a_best_response_to_its_real_decisions_keeps_to_the_bound(strength, teacher):
    seen = Night([Computer(strength), teacher], 1).after(25).seen if teacher else ()
    play = real_play(strength, seen)
    assert 0.5 <= endless(play).answering <= BOUND
    assert 0.5 <= in_games(play, real_play(strength, seen, last_life=True)) <= BOUND


def test_a_hustler_keeps_to_the_bound():
    assert max(islice(hustle(Skill.BEST, [Simple(MEIER)], 1), 10)) <= BOUND


def test_its_play_holds_for_a_whole_round():
    night = Night([Computer(), Simple(44)], 1)
    seen, plays = night.after(8).seen, []
    for n, (state, _) in enumerate(seen):
        plays.append(Computer().plan(Knowledge(state, seen[:n])).doubts)
        if n:
            assert np.array_equal(plays[-1], plays[-2]) == bool(state.standing)


def test_a_reckless_play_is_mixed_back_to_the_limit():
    reckless = beginner(TREE)
    assert 0.5 + exposure(TREE, reckless) / 2 == pytest.approx(endless(reckless).answering, abs=0.001)
    assert 0.501 < endless(made_safe(TREE, reckless)).answering <= 0.5 + LIMIT / 2


@pytest.mark.parametrize(
    "rules",
    [
        PRESETS["english"],
        HouseRules(bee=True, specials="any-time"),
        HouseRules(meier="covered", meier_costs=3),
    ],
)
def test_the_limit_holds_under_house_rules(rules):
    knowledge = Night([Computer(), Simple(44)], 1, rules).after(10)
    assert exposure(tree_of(knowledge.state), Computer().plan(knowledge)) <= LIMIT


def test_the_best_response_wins_what_it_promises():
    easy = Computer(Skill.EASY)
    promised = endless(real_play(Skill.EASY)).answering
    assert promised > 0.7
    assert Night([easy, Expert(easy)], 1).share_paid(600) == pytest.approx(promised, abs=0.04)


def test_the_expected_figures_come_true():
    simple = Simple(MEIER, bluff=2)
    figures, night = expected(Skill.EASY, simple, 1, 1), Night([Computer(Skill.EASY), simple], 1)
    assert night.share_paid(1000) == pytest.approx(figures.lost, abs=0.03)
    assert night.gave_up / 1000 == pytest.approx(figures.gave_up, abs=0.02)
