"""Advice on a learner's real roll, the practice game, and playing without dice."""

from itertools import pairwise
from random import Random

import pytest

from tests.support.talking import Evening
from voice_mia.game import dice
from voice_mia.game.play import legal_claims

TEACH_ME = {"en": "I've never played, teach me", "de": "bring es mir bei"}
LIAR = {"en": "liar", "de": "Lügner"}
everywhere = pytest.mark.parametrize("language", TEACH_ME)


def practice(language, seed=0):
    evening = Evening("", language=language, seed=seed)
    evening.say(TEACH_ME[language], "Anna")
    return evening


def play_it_out(evening, language, random):
    while not (state := evening.last.state).over:
        hidden = [value for value in legal_claims(state) if value != dice.MEIER]
        if state.phase == "reveal":
            evening.say(str(random.choice(dice.VALUES)))
        elif state.standing and (not hidden or random.random() < 0.4):
            evening.say(LIAR[language])
        else:
            evening.say(str(random.choice(hidden[:6])))


@everywhere
def test_a_practice_game_explains_each_thing_once(language):
    evening = practice(language)
    while not evening.last.state.over:
        state = evening.last.state
        evening.say("what should I do" if language == "en" else "was soll ich tun")
        assert evening.last.state == state
        evening.say("5 3" if state.phase == "reveal" else LIAR[language] if state.standing else "33")
    told = evening.table.conversation.times_said
    lessons = {key: count for key, count in told.items() if key.startswith("coach_")}
    assert lessons.keys() >= {"coach_start", "coach_double", "coach_penalty"}
    assert max(lessons.values()) == 1
    assert any(key.startswith("advice_") for key in told)
    assert not evening.table.conversation.league.counts


@everywhere
@pytest.mark.parametrize("seed", range(8))
def test_every_practice_game_is_brief_explains_passing_unseen_and_names_who_speaks(language, seed):
    evening = practice(language, seed)
    play_it_out(evening, language, Random(seed))
    assert max(len(reply.said.split()) for reply in evening.replies) <= 30
    assert sum(("unseen" if language == "en" else "blind") in reply.said for reply in evening.replies) == 1
    for sentences in (reply.sentences for reply in evening.replies):
        for before, said in pairwise(sentences):
            if said.speaker and not before.speaker:
                assert before.text in ("Robo says:", "Robo sagt:")


def test_advice_gives_its_reason_and_is_no_move():
    evening = practice("en")
    before = evening.table.conversation.history
    evening.talk("""
        I have a three and a one, what do I say? => That's thirty-one. Say just that, because you open: ...
        is that good? => Thirty-one is weak, because thirty-four of thirty-six rolls beat it.
        why would I lie? => Because each claim must be higher than the last. ...
        I've got two fives, is that good? => That's double fives. ...
        is that good => Double fives is good, because only three of thirty-six rolls beat it.
    """)
    assert evening.table.conversation.history is before


def test_ein_rat_ist_kein_zug():
    evening = practice("de")
    before = evening.table.conversation.history
    evening.talk("""
        ich habe eine drei und eine eins, was sage ich? => Das ist einunddreißig. Sag genau das, denn ...
        ist das gut? => Einunddreißig ist schwach, denn ...
        warum soll ich lügen? => Weil jede Ansage höher sein muss als die letzte. ...
    """)
    assert evening.table.conversation.history is before


@pytest.mark.parametrize(
    ("claim", "roll", "advice"),
    [
        ("54", "a six and a two", "That's sixty-two. Say just that, because it's high enough, ..."),
        ("54", "a three and a one", "That's thirty-one, which is too low, ... Say sixty-one, because ..."),
        ("66", "a three and a one", "That's thirty-one, which is too low. Give up, because ..."),
        ("66", "a two and a one", "That's Meier. Say so, because it's shown at once, ..."),
    ],
)
def test_advice_at_a_real_table(claim, roll, advice):
    evening = Evening().talk(f"{claim}\nI have {roll}, what do I say? => {advice}")
    assert (evening.state["claim"], evening.state["turn"]) == (int(claim), "Ben")


def without_dice(language="en", **more):
    evening = Evening("Anna,Robo", computers=("Robo",), language=language, **more)
    evening.say("I have no dice" if language == "en" else "ich habe keine Würfel")
    return evening


def rolled(evening):
    return next(
        said.blanks["value"] for said in evening.table.conversation.last_said if said.key == "your_dice"
    )


@everywhere
@pytest.mark.parametrize("seed", range(4))
def test_with_no_dice_the_referee_rolls_and_reads_out_what_it_rolled(language, seed):
    evening, mine, lifts = without_dice(language, seed=seed, rules="lives=5"), None, []
    while not (state := evening.last.state).over:
        assert state.phase == "claim"
        hidden = [value for value in legal_claims(state) if value != dice.MEIER]
        if not hidden:
            evening.say(LIAR[language])
            continue
        evening.say("roll" if language == "en" else "würfeln")
        mine, before = rolled(evening), evening.table.conversation.history
        evening.say(str(hidden[-1]))
        steps = evening.table.conversation.history.fork(before)[1]
        shown = [event for step in steps for event in step.events if hasattr(event, "dice")]
        lifts += [event.dice == mine for event in shown if event.claimant == "Anna"]
    assert lifts and all(lifts)


def test_undo_gives_no_other_roll_and_a_roll_rules_out_a_doubt():
    evening = without_dice(seed=0)
    first = rolled(evening)
    evening.say("31")
    assert evening.state["claimant"] == "Robo"
    evening.talk("""
        roll => Your dice: ...
        liar => You have rolled, so those dice are gone. Claim higher, or give up.
        undo
        undo
        roll
    """)
    assert (evening.state["claim"], rolled(evening)) == (None, first)


def test_it_rolls_only_for_one_person():
    Evening().talk("Referee, we have no dice => I roll only for one person against the computer, ...")
