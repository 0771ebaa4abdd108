"""Lots, the recap, and no more ceremony than is needed."""

import pytest

from tests.support.talking import Evening
from voice_mia.language.phrasing import sentences
from voice_mia.terminal.views import reply_fields

NAMES = "Anna,Ben,Cleo,David"


@pytest.mark.parametrize(("language", "words"), [("en", "pick who starts"), ("de", "such aus, wer anfängt")])
def test_the_lot_can_fall_on_anybody(language, words):
    picked = set()
    for seed in range(20):
        evening = Evening(NAMES, language=language, seed=seed)
        assert evening.say(words).count(evening.state["turn"]) == 1
        picked.add(evening.state["turn"])
    assert picked == set(NAMES.split(","))


@pytest.mark.parametrize(("language", "words"), [("en", "shuffle the seats"), ("de", "misch die Plätze")])
def test_shuffled_seats_are_another_circle_and_can_be_undone(language, words):
    for seed in range(6):
        evening = Evening(NAMES, language=language, seed=seed)
        before = evening.state
        said, seats = evening.say(words), list(evening.state["lives"])
        assert sorted(seats) == NAMES.split(",") and ",".join(seats) not in f"{NAMES},{NAMES}"
        assert ", ".join(seats[:3]) in said
        evening.say("rückgängig" if language == "de" else "undo")
        assert (evening.state, list(evening.state["lives"])) == (before, NAMES.split(","))


def test_lots_wait_for_the_end_of_the_round():
    Evening().talk("""
        43
        Referee, shuffle the seats => I'll give you new seats after this round.
        I give up => Ben gives up, and is down to two lives. The new order: ...
    """)


def test_lots_in_set_up():
    evening = Evening("")
    said = evening.say("Anna, Ben and Cleo", "shuffle the seats", "pick who starts")
    evening.say("yes")
    assert said == f"The lot falls on {evening.state['turn']}. Shall we start?"
    assert ",".join(evening.state["lives"]) not in "Anna,Ben,Cleo,Anna,Ben"


def test_the_saved_rule_sets():
    Evening().talk("""
        which rule sets have we saved? => None are saved yet. ...
        Referee, save these rules as Friday
        Referee, save these rules as Grandma
        which rule sets have we saved? => Saved rules: Friday and Grandma.
        Referee, speak German
        welche Regelsätze haben wir gespeichert? => Gespeicherte Regeln: Friday und Grandma.
    """)


def test_the_night_ends_with_its_recap_and_no_question():
    evening = Evening("Anna,Ben", "lives=1")
    evening.say("66", "liar", "31", "yes", "43", "liar", "41")
    assert evening.say("that's it for tonight") == (
        "Wins tonight: Ben two. Boldest bluff: Anna claimed double sixes on thirty-one. "
        "Best lie detector: Ben, with two caught. Good night!"
    )
    assert reply_fields(evening.last)["ended"]


def test_a_shared_title_is_told_at_the_end_too():
    evening = Evening()
    said = evening.say("43", "liar", "41", "43", "liar", "41", "Referee, give us the highlights")
    assert "Boldest bluff:" in said and "Best lie detectors: Ben and Cleo" in said


@pytest.mark.parametrize(
    ("language", "words", "yes"),
    [("en", "that's it for tonight", "yes"), ("de", "das war's für heute", "ja")],
)
@pytest.mark.parametrize(
    "rules", ["", "ending=never stakes=sips", "lives=1", "rounds=1", "ending=first-out lives=1"]
)
def test_ending_the_night_takes_one_confirmation_at_most(language, words, yes, rules):
    evening = Evening(rules=rules, language=language)
    evening.say("43", "ich geb auf" if language == "de" else "I give up", words)
    if not reply_fields(evening.last)["ended"]:
        evening.say(yes)
    assert reply_fields(evening.last)["ended"] and "?" not in evening.last.said


def test_saying_it_again_is_that_confirmation():
    evening = Evening()
    assert evening.say("43", "that's it for tonight", "that's it for tonight") == "Good night!"


def test_a_shared_lead_ends_the_night_as_a_draw():
    assert "It's a draw." in Evening(rules="rounds=1").say("43", "I give up", "that's it for tonight")


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "I'll take the hit"), ("en", "fine, I'll eat the loss"), ("de", "ich nehm den Strafpunkt")],
)
@pytest.mark.parametrize("before", [["Meier"], ["Meier", "43"], ["65"]])
def test_taking_the_hit(language, words, before):
    evening = Evening(rules="meier=covered", language=language)
    evening.say(*before, words)
    assert evening.lives == [3, 2, 3]


@pytest.mark.parametrize(
    ("language", "players", "script"),
    [
        ("en", "Anna,Ben", ["43", "liar", *["liar"] * 4]),
        ("en", "Anna,Ben", ["Referee, quit"] * 4),
        ("en", "Anna,Ben", ["forty-six", "never mind"] * 3),
        ("en", "", ["Anna and Ben", "yes", "six lives", "with swimming", "reverse on doubles", "with Riedo"]),
        ("en", "", ["Anna", "add Ben", "add Cleo", "add Dora", "add Emil"]),
        ("de", "Anna,Ben", ["43", "Lügner", *["will ich sehen"] * 4]),
        ("de", "", ["Anna und Ben", "ja", "sechs Leben", "mit Schwimmen", "mit Riedo", "mit Biene"]),
    ],
)
def test_a_question_is_not_repeated_in_the_same_words(language, players, script):
    evening = Evening(players, language=language, varied=True)
    evening.say(*script)
    asked = [each for reply in evening.replies for each in sentences(reply.said) if each.endswith("?")]
    assert len(set(asked)) == len(asked) > 1


def test_unless_the_table_asks_for_just_that():
    evening = Evening(varied=True)
    assert evening.say("43", "liar") == evening.say("say that again")


@pytest.mark.parametrize(
    ("language", "where", "words"),
    [
        ("en", "set-up", "we play with the banana rule"),
        ("en", "set-up", "whoever sings gets a hat"),
        ("en", "set-up", "you have to roll with your left hand"),
        ("en", "play", "Referee, we play with the banana rule"),
        ("en", "play", "new house rule, whoever swears drinks"),
        ("de", "set-up", "wir spielen mit der Bananenregel"),
        ("de", "set-up", "wer singt, kriegt einen Hut"),
        ("de", "play", "neue Hausregel, wer flucht, trinkt"),
        ("de", "play", "Schiri, Zusatzregel, wer Socken mit Loch hat, darf nicht anzweifeln"),
    ],
)
def test_a_rule_that_it_does_not_know_is_told_so(language, where, words):
    evening = Evening("" if where == "set-up" else "Anna,Ben", language=language)
    if where == "set-up":
        evening.say("Anna, Ben", "ja" if language == "de" else "yes")
    before = evening.state
    assert evening.say(words).startswith(("I don't know that rule.", "Die Regel kenne ich nicht."))
    assert evening.state == before
