"""The table is ahead of the referee, or talks as people do."""

import pytest

from tests.support.talking import Evening


@pytest.mark.parametrize(
    "sentence",
    [
        "Referee, it was Cleo who lied, not Ben",
        "Referee, take that life off Cleo instead of Ben",
        "Referee, you charged the wrong one, Cleo should pay for that",
        "Referee, you missed Ben",
    ],
)
def test_one_sentence_moves_the_penalty_and_the_turn(sentence):
    evening = Evening()
    evening.say("43", "61", "liar", "51", sentence)
    assert (evening.lives, evening.state["turn"]) == ([3, 3, 2], "Anna")


def test_two_claims_that_are_too_low_mean_a_missed_doubt():
    evening = Evening().talk("""
        43
        52
        41 => Too low, Cleo. Beat fifty-two.
        32 => Too low again. Did I miss a doubt?
        yes => Forty-one. Ben lied, and is down to two lives. Cleo starts. Thirty-two. Anna.
    """)
    assert (evening.state["claim"], evening.state["claimant"]) == (32, "Cleo")


def test_a_player_out_of_turn_means_a_missed_claim():
    Evening().talk("""
        43
        Cleo doubts it => I have it as Ben's turn. Did I miss a call?
        yes => What did Ben claim?
        sixty-one => Sixty-one. Cleo. Cleo doubts Ben. What's under the cup?
        five and one => Fifty-one. Ben lied, ... Cleo starts.
        43
        Ben says 65 => I have it as Anna's turn. Did I miss a call?
        yes => Sixty-five. Cleo.
    """)


def test_the_one_missing_fact_is_asked_for():
    Evening(language="de").talk("""
        43
        Schiri, du hast den Ben überhört => Was hat Ben angesagt?
        zweiundfünfzig => Zweiundfünfzig. Cleo.
    """)


def test_two_moves_in_one_breath_are_announced_once():
    Evening().talk("""
        52
        liar! ... ha, forty-one => Forty-one. Anna lied, and is down to two lives. Ben starts.
        undo => Undone. Anna has three lives. Anna claimed fifty-two. Ben's turn.
    """)


def test_a_claim_is_corrected_after_the_wake_word():
    evening = Evening()
    evening.say("62", "two doubles", "referee it was double threes actually")
    assert (evening.state["claim"], evening.state["claimant"]) == (33, "Ben")


def test_the_score_can_be_put_right():
    Evening().talk("""
        32
        43
        52
        61
        Referee, go back three moves => Three moves undone. Anna claimed thirty-two. Ben's turn.
        Referee, set Ben to one life => The table has spoken. Ben pays two, so is down to one life.
        Referee, Dan loses a life => Nobody here is called Dan.
        Referee, help => ... you missed Ben, ... go back three moves. ...
    """)


@pytest.mark.parametrize(
    ("names", "players"),
    [
        ("it's just the two of us, Anna and Ben", ["Anna", "Ben"]),
        (
            "okay so there's me, I'm Anna, then Ben, Cleo and that's Emil over there",
            ["Anna", "Ben", "Cleo", "Emil"],
        ),
    ],
)
@pytest.mark.parametrize("start", ["nope, just normal", "can we start now please"])
def test_set_up_in_their_own_words(names, players, start):
    evening = Evening("")
    assert evening.say(names, "yep that's the lot of us", start) == "Anna starts."
    assert list(evening.state["lives"]) == players


def test_a_beginners_questions():
    Evening().talk("""
        54
        wait so what do I do => Say your claim, ...
        is a double better than sixty-five => Sixty-five is beaten by double ones, ...
        referee, are you allowed to say less than you've got => ... nderstating is allowed.
        did she say fifty-four => Beat fifty-four.
    """)


def test_what_is_not_understood_is_followed_by_a_hint():
    Evening().talk("""
        Referee, order a pizza => Sorry, I can't do that. You can ask whose turn it is, or for help.
        43
        liar
        Referee, order a pizza => Sorry, I can't do that. You can read out the dice, like five and three.
        Referee, I love you    => Sorry, I didn't understand. You can read out the dice, like five and three.
    """)


def test_a_closing_word_is_no_part_of_a_name():
    assert (
        Evening(language="de").say("Schiri, speichere die Regeln als Freitag ab")
        == "Gespeichert als Freitag."
    )


@pytest.mark.parametrize(
    ("before", "text", "claim"),
    [
        ("43", "sixty-two, suck on that", 62),
        ("43", "I'll see your forty-three and raise you sixty-one", 61),
        ("43", "fifty-two, no wait, fifty-four", 54),
        ("43", "forty-three? hmm, let me think", 43),
        ("43", "my nan turned sixty-five on Sunday", 43),
    ],
)
def test_the_right_value_among_other_words(before, text, claim):
    evening = Evening()
    evening.say(before, text)
    assert evening.state["claim"] == claim


def test_a_corrected_die_is_asked_about():
    assert Evening().say("sixty-two, no, three") == "Sixty-three?"


def test_a_yes_with_another_value_confirms_nothing():
    evening = Evening()
    evening.say("forty-six", "yes that's right, fifty-four")
    assert evening.state["claim"] != 64


def test_talk_about_the_dice_that_were_just_shown_opens_no_round():
    evening = Evening()
    evening.say("61", "liar", "42", "a measly forty-two, honestly, can you beat that")
    assert evening.state["claim"] is None


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "last round I just went sixty-five"),
        ("de", "vorhin hab ich einfach Fünferpasch gesagt"),
        ("de", "dann wär das fünfundsechzig"),
    ],
)
def test_a_memory_or_a_supposition_is_no_claim(language, text):
    evening = Evening(language=language)
    evening.say("43", text)
    assert evening.state["claim"] == 43


@pytest.mark.parametrize(("answer", "lives"), [("Ben", [3, 2, 3]), ("Anna", [2, 3, 3])])
def test_a_doubt_after_a_question_that_nobody_answered(answer, lives):
    evening = Evening()
    evening.say("43")
    assert evening.mumble({"53": 0.7}) == "Fifty-three?"
    assert evening.say("I doubt it").endswith("What's under the cup?")
    assert evening.say("four and one").endswith("who pays?")
    evening.say(answer)
    assert evening.lives == lives


def test_it_does_not_ask_where_the_same_player_pays_either_way():
    evening = Evening()
    evening.say("43")
    assert evening.mumble({"53": 0.7}) == "Fifty-three?"
    assert not evening.say("I doubt it", "five and one").endswith("?")
    assert evening.lives == [3, 2, 3]
