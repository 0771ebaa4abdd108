"""The referee does only what somebody asked for."""

import pytest

from tests.support.talking import Evening


def unmoved(*utterances, before=(), **table):
    """The last reply, after utterances of which none may change the game."""
    evening = Evening(**table)
    evening.say(*before)
    state = evening.state
    for utterance in utterances:
        evening.say(utterance)
        assert evening.state == state, utterance
    return evening.last.said


@pytest.mark.parametrize(
    "move", ["Cleo gives up", "Cleo doubts it", "Cleo says 65", "Cleo is calling your bluff"]
)
def test_a_named_player_is_not_replaced_by_the_one_on_turn(move):
    assert unmoved(move, before=["43"]) == "I have it as Ben's turn. Did I miss a call?"


def test_nobody_pays_while_it_is_open_who_doubted():
    unmoved("Cleo doubts it", "six six", before=["66"])
    unmoved("Cleo gibt auf", "nein", before=["43"], language="de")


def test_a_verdict_on_another_player_is_not_the_claimants():
    assert unmoved("Cleo lied", before=["43", "liar"]).endswith("Did I miss a call?")


@pytest.mark.parametrize("mark", ["?", ""])
@pytest.mark.parametrize(
    ("language", "question", "answer"),
    [
        ("en", "Referee, are we playing with six lives", "No, three lives."),
        ("en", "Referee, do we have three lives", None),
        ("en", "Referee, is swimming on", "No, no swimming."),
        ("en", "Referee, will Ben lose a life", None),
        ("en", "referee sorry do we play with hamburger", "No, no Hamburger."),
        ("de", "Schiri, haben wir fünf Leben", "Nein, drei Leben."),
        ("de", "Schiri, spielen wir mit Hamburger", None),
        ("de", "Schiri, verliert Ben jetzt ein Leben", None),
    ],
)
def test_a_question_is_answered_and_not_carried_out(language, question, answer, mark):
    said = unmoved(question + mark, "ja" if language == "de" else "yes", language=language)
    evening = Evening(language=language)
    assert (said, evening.say(question + mark)) == ("", answer or evening.last.said)
    assert evening.last.understood.intent.kind() != "unknown"


def test_an_order_with_a_question_mark_is_asked_about():
    assert unmoved("Referee, Ben loses a life?") == "Does Ben pay one life?"
    assert unmoved("Referee, six lives?") == "Do you mean: six lives?"


def test_a_rule_that_is_named_like_a_value():
    evening = Evening()
    evening.say("Referee, we play with Hamburger", "Referee, no Hamburger")
    assert (evening.state["rules"]["hamburger"], evening.state["claim"]) == ("off", None)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Schiri, wir spielen mit Türmchen"),
        ("de", "halber Meier"),
        ("en", "little Meier"),
        ("en", "Referee, no rolling twice"),
        ("en", "Referee, we play with flamingo"),
        ("en", "Referee, this is taking ages, make it sudden death"),
    ],
)
def test_words_that_it_does_not_know_are_not_acted_on(language, text):
    said = unmoved(text, before=["41"], language=language)
    assert said.endswith("?") or "know that rule" in said or "kenne ich nicht" in said


@pytest.mark.parametrize(
    ("language", "text"),
    [("en", "Referee, you have to match or beat the last roll"), ("de", "Schiri, gleich oder höher reicht")],
)
def test_matching_or_beating_means_equal_claims(language, text):
    evening = Evening(language=language)
    evening.say(text)
    assert evening.state["rules"]["equal-claims"] == "on"


def test_an_open_question_swallows_nothing_else():
    clash = {"rules": "bee=on", "before": ["Referee, we play with little Meier"]}
    assert unmoved("Referee, speak English", **clash).startswith("English it is.")
    assert unmoved("I want a hamburger", **clash) == ""

    evening = Evening(rules="meier-makes-rule=on")
    evening.say("Meier", "two and one", "Referee, we play with six lives")
    assert (evening.state["rules"]["lives"], evening.state["table_rule"]) == ("6", None)
    assert evening.say("nobody touches their face", "yes") == "The table rule is: nobody touches their face."

    evening = Evening()
    assert (evening.say("Referee, louder", "Referee, be quiet"), evening.table.manner.volume) == ("", 1)


def test_in_set_up_a_rule_is_no_list_of_names_and_talk_is_no_rule():
    evening = Evening("")
    evening.say("Meier stays covered")
    assert (evening.state["rules"]["meier"], evening.state["lives"]) == ("covered", {})
    assert unmoved("I went swimming yesterday", before=["Anna and Ben", "yes"], players="") == ""


def test_any_question_can_be_waved_off():
    unmoved("Referee, I lose a life", "forget it", "Ben")
    unmoved("Referee, Ben loses a life, never mind", "yes")
    unmoved("forty-six", "oh, never mind", "yes")
    evening = Evening(language="de")
    evening.say("43", "Schiri, beenden", "vergiss es", "ja")
    assert not evening.host.finished


@pytest.mark.parametrize(
    ("language", "text", "lives"),
    [
        ("en", "Referee, David and Emil join", {"Anna": 3, "Ben": 3, "Cleo": 3, "David": 3, "Emil": 3}),
        ("en", "Referee, Fritz, Greta join", {"Anna": 3, "Ben": 3, "Cleo": 3, "Fritz": 3, "Greta": 3}),
        ("en", "Referee, Ben and Cleo lose a life", {"Anna": 3, "Ben": 2, "Cleo": 2}),
        ("en", "Referee, everyone loses a life", {"Anna": 2, "Ben": 2, "Cleo": 2}),
        ("en", "Referee, give everyone a life back", {"Anna": 4, "Ben": 4, "Cleo": 4}),
        ("de", "Schiri, alle verlieren ein Leben", {"Anna": 2, "Ben": 2, "Cleo": 2}),
        ("de", "Schiri, David und Emil spielen mit", {"Anna": 3, "Ben": 3, "Cleo": 3, "David": 3, "Emil": 3}),
    ],
)
def test_a_request_can_name_several_players_or_everyone(language, text, lives):
    evening = Evening(language=language)
    evening.say(text)
    assert evening.state["lives"] == lives


def test_everyone_but_one():
    Evening().talk("""
        Referee, everyone except Ben loses a life => Do Anna and Cleo pay one life?
        yes => The table has spoken. Anna and Cleo pay one life each.
    """)


@pytest.mark.parametrize(
    ("rules", "before", "text", "certainty"),
    [
        ("", "43", "it's a 54", 0.51),
        ("meier=covered", "Meier", "I believe you", 0.81),
        ("", "43", "Referee, David joins", 0.05),
        ("bee=on", "Referee, Anna starts", "31", 0.82),
    ],
)
def test_the_threshold_fits_what_a_reading_would_do(rules, before, text, certainty):
    evening = Evening(rules=rules)
    evening.say(before)
    history = evening.table.conversation.history
    assert evening.mumble({text: certainty}).endswith("?")
    assert evening.table.conversation.history is history


@pytest.mark.parametrize("certainty", [0.02, 0.05, 0.2, 0.5])
@pytest.mark.parametrize(
    ("rules", "before", "text"),
    [
        ("", "43", "it's a 54"),
        ("", "43", "I give up"),
        ("meier=covered", "Meier", "I believe you"),
        ("", "43", "Referee, David joins"),
        ("bee=on", "Referee, Anna starts", "31"),
    ],
)
def test_what_is_no_likelier_than_not_is_asked_about_at_most(rules, before, text, certainty):
    evening = Evening(rules=rules)
    evening.say(before)
    history = evening.table.conversation.history
    said = evening.mumble({text: certainty})
    assert said or certainty < 0.5
    assert evening.table.conversation.history is history


def test_a_repeat_rewrites_no_older_move():
    evening = Evening()
    evening.say("54", "liar", "61")
    assert evening.mumble({"mumble": 1}, damaged=True, call_sized=True) == "Say it again, please."
    evening.say("I said 43")
    assert (evening.state["claim"], evening.state["claimant"], evening.lives) == (43, "Ben", [3, 2, 3])


def test_whoever_is_out_does_not_come_back():
    evening = Evening("Anna,Ben,Cleo,David", "lives=1")
    assert (
        evening.say("Referee, Ben sits out", "Referee, Ben loses a life", "Referee, Ben is back")
        == "Does Ben get one life back?"
    )
    assert evening.state["out"] == ["Ben"]


def test_undo_reaches_the_last_table(night):
    night("Referee, we play with six lives", "undo")
    assert night("same as last time", players="").lives == [3, 3, 3]


def test_a_restart_keeps_the_language_and_a_pause(night):
    night("43", "Referee, speak German", "Schiri, Pause")
    resumed = night("ja")
    assert resumed.replies[0].said.endswith("Wollt ihr es fortsetzen?")
    assert (resumed.state["phase"], resumed.state["claim"]) == ("paused", 43)
    assert night("nein").last.said == "Anna starts."


def test_a_restart_keeps_the_nights_wins_until_the_table_is_done(night):
    game = ("43", "I give up")
    assert night(*game, players="Anna,Ben", rules="lives=1").last.said.endswith("Rematch?")
    assert night(*game, "no", players="Anna,Ben", rules="lives=1").state["wins"] == {"Anna": 2}
    assert night(players="Anna,Ben").state["wins"] == {}


def test_resuming_says_that_the_old_rules_go_on(night):
    night("43")
    resumed = night("yes", rules="lives=6")
    assert resumed.last.said.startswith("This game keeps its old rules.")
    assert resumed.lives == [3, 3, 3]
