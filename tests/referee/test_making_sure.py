"""What the referee does with a recogniser's doubts."""

import math

import pytest

from tests.support.talking import Evening

EITHER = {"54": 0.45, "64": 0.4}
CHAT = ["and then we went home"] * 8


def needed(text, *before, **circumstances):
    """The least certainty, in percent, at which the text moves the game."""
    for percent in range(2, 101, 2):
        evening = Evening()
        evening.say(*before)
        state = evening.state
        evening.mumble({text: percent / 100}, **circumstances)
        if evening.state != state:
            return percent
    return math.inf


@pytest.mark.parametrize(
    ("answers", "claim"),
    [(["sixty-four"], 64), (["the first one"], 54), (["yes", "yes"], 54), (["no", "yes"], 64), (["61"], 61)],
)
def test_close_candidates_lead_to_a_question(answers, claim):
    evening = Evening()
    assert (evening.mumble(EITHER), evening.state["claim"]) == ("Fifty-four or sixty-four?", None)
    evening.say(*answers)
    assert evening.state["claim"] == claim


def test_saying_it_again_settles_it():
    evening = Evening()
    assert evening.mumble({"54": 0.4}) == "Fifty-four?"
    assert evening.mumble({"54": 0.4}) == "Fifty-four. Ben."


def test_after_two_failures_the_question_changes():
    evening = Evening()
    said = [evening.mumble({value: 0.4}) for value in ("54", "64", "43")]
    assert said == ["Fifty-four?", "Sixty-four?", "Tell me the two dice, one after the other."]
    assert evening.say("five and four") == "Fifty-four. Ben."


@pytest.mark.parametrize("answer", [{"yes": 0.95}, {"64": 0.4}])
def test_a_question_that_was_put_differently_can_still_be_settled_as_before(answer):
    evening = Evening()
    evening.say("43", "I doubt it")
    said = [evening.mumble(heard) for heard in ({"54": 0.4}, {"64": 0.4}, {"64": 0.09})]
    assert said[1:] == ["Sixty-four?", "Tell me the two dice, one after the other."]
    evening.mumble(answer)
    assert evening.lives == [3, 2, 3]


def test_undo_brings_back_a_claim_when_the_next_one_was_taken_for_its_correction():
    evening = Evening()
    evening.say("43", "65")
    assert evening.mumble({"no, double fours": 0.99}) == "Double fours. Cleo."
    assert evening.mumble({"undo": 0.99}) == "Undone. Ben claimed sixty-five. Cleo's turn."
    assert evening.mumble({"double fours": 0.99}) == "Double fours. Anna."


def test_undo_does_not_bring_back_a_claim_that_the_table_has_lowered():
    evening = Evening()
    evening.say("43", "64")
    assert evening.mumble({"no, 54": 0.99}) == "Fifty-four. Cleo."
    assert evening.mumble({"undo": 0.99}) == "Undone. Anna claimed forty-three. Ben's turn."


def test_a_doubt_needs_more_certainty_than_a_claim():
    evening = Evening()
    assert evening.mumble({"54": 0.82}) == "Fifty-four. Ben."
    assert evening.mumble({"I doubt it": 0.82}) == "Ben, was that a doubt?"
    assert evening.mumble({"61": 0.82}, damaged=True) == "Sixty-one?"


@pytest.mark.parametrize("call", ["54", "it's a 54", "I doubt it", "one higher", "you lying toad, show us"])
def test_a_faint_call_moves_nothing_and_a_clear_one_does(call):
    assert 40 < needed(call, "43") <= 90


@pytest.mark.parametrize("circumstance", ["damaged", "amid_talk"])
def test_a_call_needs_more_certainty_the_worse_it_was_heard(circumstance):
    assert needed("54", **{circumstance: True}) > max(80, needed("54"))


def test_a_move_straight_after_talk_needs_more_certainty_but_a_question_or_request_does_not():
    evening = Evening()
    assert evening.mumble({"54": 0.86}, amid_talk=True) == "Fifty-four?"
    assert evening.mumble({"61": 0.95}, amid_talk=True) == "Sixty-one. Ben."
    assert "Ben's turn" in evening.mumble({"whose turn is it": 0.6}, amid_talk=True)
    assert evening.mumble({"referee undo": 0.86}, amid_talk=True).startswith("Undone.")


def test_a_number_that_may_be_cut_out_of_a_sentence_is_asked_about_at_most():
    sentence = "she lives at number 54 in our street"
    said = [Evening().mumble({"54": alone, sentence: 1 - alone}) for alone in (0.5, 0.1)]
    assert said == ["Fifty-four?", ""]


def test_dice_that_were_heard_both_alone_and_in_their_sentence_are_not_faint():
    evening = Evening()
    evening.talk("64\nI doubt it")
    assert "Anna lied" in evening.mumble({"43": 0.48, "it's 43, I knew it": 0.48})


def test_a_faint_wake_word_is_answered_unless_the_table_is_chatting():
    evening = Evening()
    assert evening.mumble({"referee": 0.4}) == "Yes?"
    assert "Ben is down to two" in evening.say("Ben loses a life")
    evening.mumble({"and then we went home": 1}, at=20)
    assert evening.mumble({"referee": 0.4}, at=22) == ""
    assert evening.mumble({"Ben loses a life": 1}, at=24) == ""


def test_a_faint_request_to_repeat_is_simply_granted():
    evening = Evening()
    said = evening.say("54")
    assert evening.mumble({"referee say that again": 0.3}) == said


def test_more_answers_only_the_question_that_offers_more():
    evening = Evening()
    assert evening.mumble({"54": 0.5}) == "Fifty-four?"
    assert evening.say("more") == ""
    first = evening.say("Referee, which rules are there?")
    assert first.endswith("More?")
    assert evening.say("more") not in ("", first)


def test_the_state_is_a_prior_but_repairs_nothing():
    evening = Evening()
    evening.say("61")
    assert evening.mumble({"64": 0.6, "54": 0.39}) == "Sixty-four. Cleo."
    evening.say("undo")
    assert evening.mumble({"54": 0.9, "64": 0.1}) == "Too low, Ben. Beat sixty-one."
    assert evening.mumble({"54": 0.55, "64": 0.45}) == "Sixty-four or fifty-four?"


def test_a_question_lapses():
    evening = Evening()
    evening.mumble({"54": 0.4})
    assert evening.mumble({"yes": 1}, at=30) == ""
    assert evening.mumble({"64": 0.3}, at=35) == ""  # the last question was about talk, and so is this
    assert evening.mumble({"64": 0.6}, at=40) == "Sixty-four?"
    evening.say("61")
    assert (evening.say("yes"), evening.state["claim"]) == ("", 61)


@pytest.mark.parametrize(
    ("language", "talk", "yes"),
    [("en", "we went by train", "yes"), ("de", "wir sind mit dem Zug gefahren", "ja")],
)
@pytest.mark.parametrize(("began", "claim"), [(-1, 54), (0.5, 54), (1.5, None)])
def test_a_remark_that_crossed_the_question_leaves_it_open(language, talk, yes, began, claim):
    evening = Evening(language=language)
    assert evening.mumble({"54": 0.5}).endswith("?")
    evening.mumble({talk: 1}, at=3, lasted=3 - began)
    evening.mumble({yes: 1}, at=7, lasted=0.6)
    assert evening.state["claim"] == claim


def test_an_okay_in_the_middle_of_talk_is_no_answer():
    evening = Evening()
    evening.mumble({"54": 0.4})
    assert evening.say("who wants a beer", "okay") == ""
    assert evening.say("yes") == "Fifty-four. Ben."


@pytest.mark.parametrize(
    ("language", "talk", "yes"),
    [("en", "we went by train", "yes"), ("de", "wir sind mit dem Zug gefahren", "ja")],
)
@pytest.mark.parametrize(
    ("certainty", "at", "amid_talk", "claim"),
    [(0.3, 3, False, 54), (0.7, 3, True, 54), (0.3, 3, True, None), (0.7, 6, False, None)],
)
def test_after_other_talk_only_a_prompt_yes_is_an_answer(
    language, talk, yes, certainty, at, amid_talk, claim
):
    evening = Evening(language=language)
    assert evening.mumble({"54": certainty}).endswith("?")
    evening.mumble({talk: 1}, at=2)
    said = evening.mumble({yes: 1}, at=at, amid_talk=amid_talk)
    assert (evening.state["claim"], bool(said)) == (claim, bool(claim))


@pytest.mark.parametrize(
    ("language", "talk", "yes"),
    [("en", "we went by train", "yes"), ("de", "wir sind mit dem Zug gefahren", "ja")],
)
@pytest.mark.parametrize(("at", "amid_talk", "claim"), [(3, False, 54), (3, True, None), (9, True, None)])
def test_after_other_talk_a_yes_is_an_answer_only_by_itself(language, talk, yes, at, amid_talk, claim):
    evening = Evening(language=language)
    assert evening.mumble({"54": 0.3}).endswith("?")
    evening.mumble({talk: 1}, at=2)
    evening.mumble({yes: 1}, at=at, amid_talk=amid_talk)
    assert evening.state["claim"] == claim


def test_a_table_that_has_kept_quiet_may_take_its_time_to_answer():
    evening = Evening()
    evening.mumble({"54": 0.3})
    assert evening.mumble({"yes": 1}, at=8) == "Fifty-four. Ben."


def test_a_repeat_that_was_asked_for_is_free():
    evening = Evening(rules="say-once=on")
    assert evening.mumble(EITHER) == "Say your claim again, Anna."
    assert (evening.say("54"), evening.lives) == ("Ben.", [3, 3, 3])


def test_a_chatting_table_is_asked_only_about_what_is_said_twice():
    evening = Evening()
    evening.mumble({"who wants a beer": 1}, at=1)
    assert evening.mumble({"54": 0.15}, at=2) == ""
    evening.mumble({"me please": 1}, at=3)
    assert [evening.mumble({"54": 0.4}, at=at) for at in (4, 6)] == ["", "Fifty-four?"]


def test_a_chatting_table_is_asked_about_a_fainter_call_if_it_is_said_twice():
    def replies(certainty):
        evening = Evening()
        evening.mumble({"who wants a beer": 1}, at=1)
        evening.mumble({"me please": 1}, at=3)
        return [evening.mumble({"54": certainty}, at=at) for at in (4, 6)]

    assert replies(0.15) == ["", ""]
    assert ["", "Fifty-four?"] in [replies(percent / 100) for percent in range(20, 80, 2)]


def test_a_question_that_changes_nothing_is_answered_when_less_sure():
    evening = Evening()
    assert evening.mumble({"whose turn is it": 0.3}) == ""
    assert evening.mumble({"whose turn is it": 0.6}) == "Anna starts."


def test_in_a_long_conversation_only_a_clear_call_or_a_repeated_one_gets_through():
    evening = Evening()
    evening.say("32", *["and then we went home"] * 6)
    assert [evening.say("twenty-five"), evening.mumble({"54": 0.7})] == ["", ""]
    assert evening.mumble({"54": 0.7}) == "Fifty-four?"
    assert evening.say("yes") == "Fifty-four. Cleo."
    assert evening.say(*["and then we went home"] * 6, "61") == "Sixty-one. Anna."


def test_in_a_long_conversation_only_a_clear_call_moves_the_game():
    assert needed("54", "32") + 10 < needed("54", "32", *CHAT) <= 100


@pytest.mark.parametrize("before", [["32"], ["65"], ["43", "double fives"], ["43", "liar", "52"]])
def test_no_length_of_talk_adds_up_to_a_move(before):
    evening = Evening()
    evening.say(*before)
    state = evening.state
    scraps = [
        "later",
        "go",
        "the long and the short",
        "mark, use up",
        "all",
        "fear",
        "I know we are",
        "more than",
    ]
    for n, scrap in enumerate(scraps * 8):
        evening.mumble({scrap: 0.7}, at=4 * n)
    assert evening.state == state


def test_talk_that_twice_resembles_a_doubt_is_no_doubt():
    evening = Evening()
    evening.say("32")
    assert evening.mumble({"you lying toad, show us": 0.6}) == "Ben, was that a doubt?"
    evening.say("who wants a beer")
    evening.mumble({"nope not having that": 0.6})
    assert evening.state["phase"] == "claim"


@pytest.mark.parametrize(("scrap", "said"), [("four two", ""), ("the cup", "Say it again, please.")])
def test_its_own_words_are_no_call_that_it_missed(scrap, said):
    evening = Evening()
    assert evening.mumble({"42": 0.99}) == "Forty-two. Ben."
    how = {"overlap": 1.0, "damaged": True, "call_sized": True, "over": ("Forty-two.", "Ben.")}
    assert evening.mumble({scrap: 0.3}, at=1.5, **how) == said


@pytest.mark.parametrize("who", ["Anna", "guest"])
def test_a_call_in_the_wrong_voice_is_asked_about_when_it_is_said_again(who):
    evening = Evening()
    evening.say("Ben: what a lovely evening this is", "Anna: 43", "Ben: 54")
    evening.talk(f"{who}: Meier =>")
    evening.say(f"{who}: Meier")
    assert (evening.last.said[-1:], evening.state["claim"]) == ("?", 54)


@pytest.mark.parametrize(
    ("rival", "reply"),
    [
        ("Six lives, and Amberger.", "Six lives, and Hamburger."),
        ("Six lives, and Amberberg.", "Six lives, and Hamburger."),
        ("Six lives, and no Amberger.", "Do you mean"),
        ("Six lives, and handstand.", "Do you mean"),
        ("Sixteen lives, and Amberger.", "Do you mean"),
    ],
)
def test_a_rival_that_only_misspells_a_rule_is_no_reason_to_ask(rival, reply):
    evening = Evening(players="")
    evening.say("Anna, Peter and David", "yes")
    assert evening.mumble({"Six lives, and hamburger.": 0.68, rival: 0.32}).startswith(reply)


@pytest.mark.parametrize(
    ("language", "talk", "undo"),
    [("en", "the bus was late", "undo"), ("de", "der Bus kam spät", "rückgängig")],
)
@pytest.mark.parametrize(("again", "stands"), [(0.6, None), (0.2, 42)])
def test_a_faint_undo_that_is_said_again_is_not_asked_about_for_ever(language, talk, undo, again, stands):
    evening = Evening(language=language)
    evening.mumble({"42": 0.99})
    evening.mumble({talk: 0.99})
    assert evening.mumble({undo: 0.7}).endswith("?")
    evening.mumble({"hm": 0.4})
    evening.mumble({undo: again})
    assert evening.state["claim"] == stands


@pytest.mark.parametrize(
    ("language", "talk", "undo", "yes"),
    [("en", "the bus was late", "undo", "yes"), ("de", "der Bus kam spät", "rückgängig", "ja")],
)
def test_an_undo_that_is_too_faint_once_is_asked_about_the_second_time(language, talk, undo, yes):
    evening = Evening(language=language)
    evening.mumble({"42": 0.99})
    evening.mumble({talk: 0.99})
    evening.mumble({undo: 0.35})
    assert evening.mumble({undo: 0.35}).endswith("?")
    evening.mumble({yes: 0.99})
    assert evening.state["claim"] is None


def test_a_call_in_anothers_name_does_not_answer_which_value_it_was():
    evening = Evening()
    assert evening.mumble({"65": 0.5, "43": 0.3}).endswith("?")
    evening.say("Ben says 65")
    assert evening.state["claimant"] != "Anna"
