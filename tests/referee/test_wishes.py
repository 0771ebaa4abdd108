"""A request is carried out whole or not at all, and a question gets its own answer."""

import pytest

from tests.support.talking import Evening

WAKE = {"en": "Referee", "de": "Schiri"}
LATER, RULE, CANNOT = "Tell me when it's time.", "I don't know that rule.", "I can't"


def all_that_can_change(evening):
    now = evening.table.conversation
    return now.history, now.mode, now.manner, now.memory


@pytest.mark.parametrize(
    ("language", "words", "reply"),
    [
        ("en", "Ben is leaving in half an hour", LATER),
        ("en", "pause in ten minutes", LATER),
        ("en", "next game Ben loses a life", LATER),
        ("en", "Cleo sits out after the next round", LATER),
        ("en", "six lives the game after next", LATER),
        ("en", "Ben loses a life if he swears again", ""),
        ("en", "the loser drinks one for every player who rolled", RULE),
        ("en", "saying the low die first costs a life", RULE),
        ("en", "save these rules as Friday and send them to my phone", CANNOT),
        ("en", "Cleo is leaving, and order her a taxi", CANNOT),
        ("en", "Ben sits out, put the kettle on for him", CANNOT),
        ("en", "save these rules as Friday when the game is over", LATER),
        ("en", "the winner starts except after a Meier", ""),
        ("en", "what's the score in the cup final", "I can't tell you that."),
        ("en", "who's the oldest here", "I can't tell you that."),
        ("de", "Ben geht in einer halben Stunde", "wenn es so weit ist"),
        ("de", "im übernächsten Spiel spielen wir mit sechs Leben", "wenn es so weit ist"),
        ("de", "wie wird morgen das Wetter", "Das kann ich euch nicht sagen."),
    ],
)
def test_what_it_cannot_do_changes_nothing_even_after_a_yes(language, words, reply):
    evening = Evening(language=language)
    evening.say("43")
    before = all_that_can_change(evening)
    said = evening.say(f"{WAKE[language]}, {words}")
    assert said and reply in said
    evening.say("ja" if language == "de" else "yes")
    assert all_that_can_change(evening) == before


@pytest.mark.parametrize("words", ["Ben and Cleo swap lives", "speak slower to Ben only"])
def test_a_thing_or_a_player_that_the_request_has_no_place_for_is_not_dropped(words):
    evening = Evening()
    before = all_that_can_change(evening)
    assert evening.say(f"Referee, {words}")
    assert all_that_can_change(evening) == before


@pytest.mark.parametrize("words", ["stell Annas Leben auf eins", "Anna hat in Wahrheit nur noch ein Leben"])
def test_what_is_left_is_not_taken_for_what_is_paid(words):
    evening = Evening(language="de")
    assert evening.say(f"Schiri, {words}")
    assert evening.lives in ([3, 3, 3], [1, 3, 3])


def test_a_language_is_not_taken_for_the_rules_of_its_country():
    evening = Evening(language="de")
    rules = evening.state["rules"]
    assert evening.say("Schiri, stell mal auf Englisch um")
    assert evening.state["rules"] == rules


def test_a_time_that_it_keeps_anyway_is_honoured():
    evening = Evening()
    evening.say("43", "Referee, six lives from the next round", "I give up")
    assert evening.lives == [6, 5, 6]


def test_two_requests_are_both_done_or_neither():
    evening = Evening("Anna,Ben,Cleo,David")
    evening.say("Referee, Ben loses a life and Cleo sits out")
    assert (evening.lives, evening.state["away"]) == ([3, 2, 3, 3], ["Cleo"])
    evening.talk("Referee, Anna loses a life and Cleo sits out => Cleo is sitting out.")
    assert evening.lives == [3, 2, 3, 3]


def test_an_amount_that_may_be_the_total_is_asked_about():
    for answers, lives in ((["yes"], 5), (["no", "yes"], 8), (["no", "no"], 3)):
        evening = Evening()
        evening.talk("Referee, Ben gets five lives because he's new => Set Ben to five lives?").say(*answers)
        assert evening.lives == [3, lives, 3]


def test_out_means_no_lives_and_whoever_left_returns_with_what_they_had():
    evening = Evening("Anna,Ben,Cleo,David").talk("""
        Referee, no, Cleo's out, she lost the last round => ... is out.
        Referee, put Cleo back in => Does Cleo get three lives back?
        yes
        Referee, David loses two lives
        Referee, Ben loses a life
        Referee, Ben is leaving => Ben has left.
        Referee, put Ben back in => Ben joins after Anna. Ben has two lives.
        Referee, Anna is leaving
        Referee, Anna joins => ... Anna has three lives.
    """)
    assert evening.state["lives"] == {"Ben": 2, "Cleo": 3, "David": 1, "Anna": 3}


def test_a_name_within_a_name():
    evening = Evening("Anna Lena,Anna,Lena")
    evening.say("Referee, Anna Lena loses a life")
    assert evening.lives == [2, 3, 3]
    evening.say("Referee, Anna, Lena lose a life")
    assert evening.lives == [2, 2, 2]
    Evening("Big Tom,Little Tom,Uncle Joe").talk("""
        Referee, Tom loses a life => Which Tom: Big Tom, Little Tom?
        the little one            => ... Little Tom is down to two lives.
        Referee, Joe loses a life => ... Uncle Joe is down to two lives.
    """)


@pytest.mark.parametrize(
    ("answer", "meier"),
    [
        ("covered", "covered"),
        ("the second one", "covered"),
        ("keep it hidden", "covered"),
        ("shown", "shown"),
    ],
)
def test_the_answer_to_how_do_you_want_it_sets_the_rule(answer, meier):
    evening = Evening("")
    assert evening.say("Anna and Ben", "yes", "a special rule for the Meier").endswith("How do you want it?")
    assert evening.say(answer).endswith("Shall we start?")
    assert evening.state["rules"]["meier"] == meier


def test_a_yes_goes_to_the_question_that_was_asked_last():
    Evening("Anna,Ben", "lives=1").talk("""
        43
        I give up                    => ... Rematch?
        Referee, reset the league    => Start the league afresh? ...
        yes                          => The league starts afresh.
        yes                          =>
    """)


def test_two_things_in_one_answer(night):
    evening = night(
        "43", "I give up", "43", "I give up", "yeah one more, but only two lives this time", rules="lives=1"
    )
    assert (evening.state["phase"], evening.lives) == ("claim", [2, 2, 2])
    evening = night("no", "same as last time, except Ben can't make it", players="")
    assert list(evening.state["lives"]) == ["Anna", "Cleo"]
    Evening("").talk("""
        Anna and Ben
        yeah for now, Marcus is coming later => ... Tell me when it's time. Any house rules?
        nah, the usual game is fine          => Anna starts.
    """)


def test_a_rematch_without_somebody():
    evening = Evening(rules="lives=1")
    evening.say("43", "I give up", "43", "I give up")
    assert "can't do all of that" in evening.say("yes, but Ben has to wear a blindfold")
    evening.say("yes, but without Ben")
    assert (evening.state["phase"], list(evening.state["lives"])) == ("claim", ["Anna", "Cleo"])


@pytest.mark.parametrize(("language", "words"), [("en", "Tom asks to be forgotten"), ("de", "lösche Tom")])
def test_somebody_who_is_not_at_the_table_is_forgotten_and_not_seated(language, words):
    evening = Evening(language=language)
    assert evening.say(f"{WAKE[language]}, {words}").endswith(("can't be undone.", "rückgängig machen."))


def test_each_question_gets_its_own_answer():
    Evening("Anna,Ben,Cleo,David").talk("""
        Referee, Cleo sits out
        Referee, who's after Ben                => After Ben comes David.
        Referee, who hands the cup to Anna      => Before Anna comes David.
        Referee, who's playing                  => Anna, Ben and David are playing. Cleo is sitting out.
        Referee, who's sitting out              => Cleo is sitting out.
        Referee, which way is the cup going     => The cup goes round: Anna, Ben and David.
        Referee, who goes before me             => Who's asking?
        Ben                                     => Before Ben comes Anna.
        Referee, how many games have I won      => Who's asking?
        Ben                                     => Ben has won zero games so far.
    """)


def test_in_a_break_it_answers_when_it_is_spoken_to():
    Evening().talk("""
        Referee, Ben sits out
        Referee, pause
        what's the score          =>
        Referee, what's the score => Anna has three lives, ... Ben is sitting out.
        sixty-four                =>
    """)


def test_a_learners_question_is_no_move():
    evening = Evening("", seed=5)
    assert evening.say("teach me", "Margaret", "I rolled a three and a one, what should I say?")
    assert (evening.state["claim"], evening.lives) == (None, [2, 2])


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("wer falsch lag, fängt an", "starter", "loser"),
        ("auf ein Mäxchen darf man noch ein Mäxchen sagen", "counter-meier", "on"),
    ],
)
def test_a_rule_in_other_words(words, key, value):
    evening = Evening(language="de")
    evening.say(f"Schiri, {words}")
    assert evening.state["rules"][key] == value


def test_a_price_in_sips_changes_no_other_rule():
    evening = Evening(language="de")
    before = evening.state
    assert evening.say("Schiri, Mäxchen kostet zwei Schluck")
    assert evening.state == before | {"rules": before["rules"] | {"meier-costs": "2"}}


def test_it_says_whom_the_computers_wait_for():
    Evening("Anna,Robo,Pixel", computers=("Robo", "Pixel")).talk("""
        Referee, Anna sits out => Anna sits out. The computers wait for Anna. ...
        whose turn is it       => The computers wait for Anna. ...
    """)


def test_catching_up_gives_a_computer_no_turn_that_is_not_its_own():
    evening = Evening("Anna,Robo", computers=("Robo",), seed=1)
    assert evening.say("I believe Anna, 64", "yes") == "Robo makes its own calls."
    assert (evening.state["turn"], evening.state["claim"]) == ("Anna", None)


def test_a_practice_game_is_no_part_of_a_series():
    evening = Evening("")
    assert evening.say("teach me", "Margaret", "best of three").startswith("A practice game doesn't count.")
    assert "Best of" not in evening.say("Referee, Margaret loses two lives")
