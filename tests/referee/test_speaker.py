"""The same words mean different things from different people."""

import pytest

from tests.support.talking import Evening


def voices(**shares):
    rest = (1 - sum(shares.values())) / (4 - len(shares))
    return dict.fromkeys(("Anna", "Ben", "Cleo", ""), rest) | shares


def test_i_is_the_speaker():
    Evening().talk("""
        Anna: forty-three
        Cleo: Referee, I lose a life        => ... Cleo is down to two lives.
        Cleo: how many lives have I got     => Cleo has two lives.
        Ben: Referee, take a life off me    => ... Ben is down to two lives.
        Cleo: why did I lose that           => ... Cleo is down to two lives.
        Ben: Referee, give me a life back   => Given back. Ben has three lives.
        Cleo: Referee, I'm sitting out      => Cleo sits out.
        Cleo: Referee, I'm back             => Cleo is in from the next round.
        Anna: how am I doing against Ben    => ... Anna ...
    """)


def test_ich_is_the_speaker():
    Evening(language="de").talk("""
        Anna: dreiundvierzig
        Cleo: Schiri, ich verliere ein Leben => ... Cleo hat noch zwei Leben.
        Ben: wie viele Leben hab ich noch    => Ben hat drei Leben.
        Ben: Schiri, sag mir den Spielstand  => Anna hat drei Leben, ...
        Cleo: ich setze aus                  => Cleo setzt aus.
    """)


@pytest.mark.parametrize(
    "words", ["Referee, tell me the score", "can I have the score", "how many lives have we got"]
)
def test_not_every_me_asks_for_the_speakers_own_score(words):
    assert Evening().say(f"Ben: {words}").count("three lives") == 3


@pytest.mark.parametrize(
    "line",
    ["Ben: Referee, she loses a life", "Ben: Referee, I think he has to go", "guest: Referee, I lose a life"],
)
def test_somebody_else_or_a_guest_is_asked_for_by_name(line):
    evening = Evening()
    evening.say(line)
    assert (evening.last.said.endswith("?"), evening.lives) == (True, [3, 3, 3])


def test_a_voice_that_is_only_likely_is_asked_for_its_name():
    evening = Evening()
    assert evening.mumble({"Referee, I lose a life": 1}, voices=voices(Ben=0.65)).endswith("What's the name?")


def test_a_player_needs_no_wake_word_to_speak_for_themselves():
    evening = Evening("Anna,Ben,Cleo,David").talk("""
        Anna: forty-three
        David: I'm back         =>
        guest: I'm sitting out  =>
        I'm sitting out         =>
        David: I'm sitting out  => David sits out.
        David: I'm back         => David is in from the next round.
        Cleo: I lose a life     => ...?
        Cleo: yes               => ... Cleo is down to two lives.
    """)
    assert evening.lives == [3, 3, 2, 3]


def test_whoever_has_just_paid_may_say_so():
    evening = Evening()
    assert evening.say("Anna: 62", "Ben: liar", "Ben: 41", "Anna: I lose a life") == ""


def test_giving_up_out_of_turn_never_costs_the_player_on_turn():
    evening = Evening().talk("""
        Anna: forty-three
        Cleo: I give up => I have it as Ben's turn. Did I miss a call?
        Cleo: yes       => Cleo gives up, ...
    """)
    assert evening.lives == [3, 3, 2]


def test_whoever_calls_for_all_gives_up_for_the_player_on_turn():
    evening = Evening()
    evening.say("Anna: 32", "Anna: 43", "Anna: I give up")
    assert evening.lives == [3, 3, 2]


def test_where_anyone_may_doubt_a_doubt_needs_no_name():
    Evening("Anna,Ben,Cleo,David", "doubter=anyone").talk("""
        Anna: forty-three
        David: I doubt it   => David doubts Anna. What's under the cup?
        Anna: five and one  => ... David is down to two lives. David starts.
        David: sixty-two
        guest: lift it      =>
        Ben: liar, forty-one => ... David lied, ... Ben starts.
    """)


def test_a_doubter_who_is_only_likely_is_asked():
    evening = Evening(rules="doubter=anyone")
    evening.say("Anna: 43")
    assert evening.mumble({"I doubt it": 1}, voices=voices(Cleo=0.65)) == "Cleo, was that a doubt?"


@pytest.mark.parametrize("talk", ["guest: lift it", "David: show me", "Cleo: lift the cup"])
def test_onlookers_move_nothing_and_get_no_question(talk):
    assert Evening("Anna,Ben,Cleo,David").say("Anna: 43", talk) == ""


@pytest.mark.parametrize("talk", ["Cleo: liar", "guest: fifty-two", "Ben: sixty-four"])
def test_once_each_has_made_their_own_calls_nobody_else_moves_the_game(talk):
    evening = Evening("Anna,Ben,Cleo,David")
    evening.say("Anna: 32", "Ben: 41", "Cleo: 43")
    state = evening.state
    evening.say(talk)
    assert evening.state == state


@pytest.mark.parametrize("caller", ["Anna", "Ben", "Cleo"])
def test_one_caller_for_all_plays_exactly_as_without_names(caller):
    named, plain = Evening(), Evening()
    for call in (
        "41",
        "43",
        "52",
        "61",
        "I doubt it",
        "five and three",
        "32",
        "54",
        "liar",
        "65",
        "42",
        "I give up",
    ):
        assert named.say(f"{caller}: {call}") == plain.say(call)


def test_an_onlooker_who_insists_is_heard():
    evening = Evening()
    evening.say("Anna: 43", "guest: I doubt it", "guest: I doubt it")
    evening.say(*["guest: yes"] * (evening.last.understood.decision == "ask"))
    assert evening.state["phase"] == "reveal"


def test_a_call_out_of_turn_shows_that_one_was_missed():
    Evening().talk("""
        Anna: forty-three
        Cleo: sixty-one => Correction: Cleo claimed sixty-one, and it's Anna's turn.
    """)
    assert Evening().say("Anna: forty-three", "Cleo: I doubt it") == "What did Ben claim?"


@pytest.mark.parametrize(
    ("speaker", "answer", "claim"), [("Ben", "okay", 53), ("Cleo", "okay", 43), ("Cleo", "yes", 53)]
)
def test_an_answer_counts_most_from_the_player_who_was_asked(speaker, answer, claim):
    evening = Evening()
    evening.say("Anna: 43")
    assert evening.mumble({"53": 0.3}, voices=voices(Ben=0.98)) == "Fifty-three?"
    evening.mumble({answer: 0.95}, voices=voices(**{speaker: 0.98}))
    assert evening.state["claim"] == claim
