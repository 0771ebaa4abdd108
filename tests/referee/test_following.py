"""The referee holds several accounts of a round, and lets later calls settle earlier ones."""

import pytest

from tests.support.program import json_lines, run
from tests.support.talking import SMALL_TALK, Evening, claim
from voice_mia.terminal.views import reply_fields


def test_a_call_out_of_turn_shows_that_one_went_unheard():
    evening = Evening().talk("""
        Anna: forty-three => Forty-three. Ben.
        Ben: mrmph
        Cleo: sixty-one   => Correction: Cleo claimed sixty-one, and it's Anna's turn.
        Anna: I doubt it  => Anna doubts Cleo. What's under the cup?
        Anna: fifty-two   => Fifty-two. Cleo lied, and is down to two lives. Anna starts.
    """)
    assert evening.lives == [3, 3, 2]


def test_so_does_one_after_a_voice_without_words():
    evening = Evening()
    evening.say("Anna: 43")
    evening.mumble({}, voices={"Anna": 0.05, "Ben": 0.85, "Cleo": 0.05, "": 0.05})
    assert evening.say("Cleo: 61") == "Correction: Cleo claimed sixty-one, and it's Anna's turn."


def test_it_changes_its_mind_in_german_and_without_telling_a_secret_claim():
    Evening(rules="say-once=on", language="de").talk("""
        Anna: dreiundvierzig => Ben.
        Ben: mrmpf
        Cleo: einundsechzig  => Korrektur: Cleo hat angesagt, und Anna ist dran.
    """)


def test_talk_that_was_taken_for_a_claim_is_taken_back_by_the_next_one():
    evening = Evening()
    evening.say("forty-three", "how old is your mum now?")
    evening.say("she's great", "sixty-four")
    assert claim(evening) == ("Ben", 64)
    evening.say("Ben: right, I've got fifty-one")
    assert (claim(evening), evening.last.said) == (
        ("Ben", 51),
        "Correction: Ben claimed fifty-one, and it's Cleo's turn.",
    )


def test_undo_takes_back_a_change_of_mind_as_a_whole():
    evening = Evening()
    evening.say("Anna: forty-three", "Ben: mrmph")
    before = evening.state
    assert evening.say("Cleo: sixty-one").startswith("Correction")
    assert (evening.say("undo"), evening.state) == ("Undone. Anna claimed forty-three. Ben's turn.", before)


def test_the_value_of_an_unheard_claim_is_asked_for_when_it_is_doubted():
    Evening().talk("""
        Anna: forty-three
        Ben: mrmph
        Cleo: I doubt it => What did Ben claim?
        Ben: sixty-one   => Sixty-one. Cleo. Cleo doubts Ben. What's under the cup?
        Cleo: fifty-two  => Fifty-two. Ben lied, ...
    """)


def test_dice_after_a_doubt_that_went_unheard():
    evening = Evening()
    evening.say("Anna: sixty-two", "Ben: mrmph", "Ben: ha, it's only a four and a one, you liar")
    evening.say(*["Ben: yes"] * (evening.last.understood.decision == "ask"))
    assert (evening.lives, evening.state["turn"]) == ([2, 3, 3], "Ben")


@pytest.mark.parametrize(
    ("answer", "lives"),
    [("yes", [3, 3, 2]), ("no", [3, 2, 3]), ("Ben", [3, 2, 3]), ("Cleo", [3, 3, 2])],
)
def test_before_a_penalty_whose_payer_is_in_doubt_it_asks(answer, lives):
    evening = in_doubt()
    assert evening.lives == [3, 3, 3]
    if evening.last.said == "Is it Ben who pays?":
        answer = {"yes": "no", "no": "yes"}.get(answer, answer)
    else:
        assert evening.last.said == "Is it Cleo who pays?"
    evening.say(answer)
    assert evening.lives == lives


def in_doubt():
    """Ben may have claimed, so the sixty-four is his or Cleo's."""
    evening = Evening()
    evening.say("43")
    assert evening.mumble({"53": 0.6}) == "Fifty-three?"
    evening.say("64", "I doubt it", "five and one")
    return evening


def test_if_nobody_answers_the_likelier_player_pays_and_it_says_so():
    evening = in_doubt()
    said = evening.say("who wants another beer") + evening.say("thirty-two")
    assert (sum(evening.lives), evening.state["claim"], "lied" in said) == (8, 32, True)


def test_it_keeps_up_with_the_table_even_if_no_payer_is_likelier_than_not():
    evening = Evening()
    evening.say("32")
    for faint in ("42", "43", "52", "53"):
        evening.mumble({faint: 0.6})
    evening.say("64", "I doubt it", "five and one")
    assert evening.last.said.endswith("who pays?")
    assert "lied" in evening.say("thirty-two")
    assert (sum(evening.lives), evening.state["claim"], evening.last.certainty < 0.5) == (8, 32, True)


@pytest.mark.parametrize("heard", [0.02, 0.1, 0.2, 0.3, 0.45, 0.6])
@pytest.mark.parametrize("din", ["meier", "one more", "double six", "yes"])
def test_a_drowned_doubt_costs_the_right_player_whatever_the_din_sounded_like(din, heard):
    evening = Evening(rules="lives=1")
    evening.say("43", "double five")
    evening.mumble({din: heard, "and so on": 0.2})
    for call in ("five and three", "42"):
        said = evening.mumble({call: 0.99})
        if said.endswith(("who pays?", "miss a doubt?")):
            evening.say("no" if "Cleo" in said else "yes")
    assert (evening.lives, claim(evening)) == ([1, 0, 1], ("Cleo", 42))
    evening.mumble({"I doubt it": 0.99})
    evening.mumble({"62": 0.99})
    assert evening.state["winner"] == "Cleo"


def test_a_faint_call_is_no_occasion_to_charge_anybody():
    evening = Evening()
    for call, heard in (
        ("43", 0.9),
        ("Meier", 0.94),
        ("43", 0.06),
        ("43", 0.06),
        ("43", 0.76),
        ("Meier", 0.06),
    ):
        evening.mumble({call: heard})
    for call in ("43", "42", "43", "it's true", "Referee, 43 no 41"):
        evening.mumble({call: 0.07})
    assert evening.lives == [3, 3, 3]


def test_a_faint_verdict_is_asked_about_however_well_it_fits():
    evening = Evening("Anna,Ben,Cleo,Max")
    evening.say("Referee, you can believe what you like, Anna, I've got pair of fives", "Referee, it's true")
    evening.mumble({"Referee, I said I doubt it": 1})
    evening.say("is Anna leaving?")
    assert evening.mumble({"Referee, no it's true": 0.25}).endswith("?")
    assert evening.lives == [3, 3, 3, 3]


def test_a_faint_call_charges_nobody_while_a_latecomer_waits():
    evening = Evening()
    evening.say("43", "Referee, David joins", "liar")
    for call, heard in (("it's true", 0.8), ("54", 0.45), ("41", 0.45)):
        evening.mumble({call: heard})
    assert evening.lives == [3, 3, 3]


def test_talk_is_no_occasion_to_change_its_mind():
    evening = Evening()
    evening.say("43")
    assert evening.mumble({"53": 0.7}) == "Fifty-three?"
    assert evening.mumble({"": 0.9}) == ""
    assert [evening.say(talk) for talk in ("come on, Cleo", "Cleo, it's you", "Cleo, hurry up")] == [""] * 3
    assert evening.say("Cleo: 62") == "Correction: Cleo claimed sixty-two, and it's Anna's turn."


def test_a_question_that_it_answered_was_no_call_that_it_missed():
    spoke = []
    for words in ("mrmph", "what do I have to beat?"):
        evening = Evening()
        evening.say("Anna: 43", f"Ben: {words}")
        spoke.append(evening.table.conversation.belief[0].spoke > 0)
    assert spoke == [True, False]


def test_where_calls_are_plain_a_number_in_a_sentence_is_more_often_talk():
    sure = []
    for call in ("{}", "read it and weep, my friends, {}"):
        evening = Evening()
        for value, remark in zip((31, 32, 41, 42, 43, 51), SMALL_TALK, strict=True):
            evening.say(remark, f"{evening.state['turn']}: {call.format(value)}")
        assert claim(evening) == ("Cleo", 51)
        evening.say("Anna: the oven says fifty-three")
        sure.append(sum(each.probability for each in evening.last.transition.options if each.moved))
    assert sure[0] < sure[1] - 0.1


@pytest.mark.parametrize("call", ["I believe Anna 41", "Anna says an sixty-five"])
def test_a_call_after_the_game_when_the_last_to_play_has_left(call):
    evening = Evening(rules="lives=1 ending=first-out")
    evening.say("43", "I give up", "Referee, Ben leaves")
    before = evening.state
    assert "rematch" in evening.say(f"Referee, {call}")
    evening.say("yes")
    assert evening.state == before


@pytest.mark.parametrize("name", ["Ben", "Cleo"])
def test_another_players_claim_does_not_answer_what_ben_claimed(name):
    evening = Evening()
    assert evening.say("43", "Cleo doubts it", "yes") == "What did Ben claim?"
    evening.say(f"{name} says 65")
    assert (claim(evening) == ("Ben", 65)) == (name == "Ben")


def test_a_repair_settles_the_past():
    evening = Evening()
    evening.say("43")
    evening.mumble({"53": 0.6})
    assert evening.last.certainty < 0.7
    evening.say("Referee, it's Ben's turn")
    assert (evening.last.certainty, len(evening.table.conversation.belief)) == (1, 1)


def test_a_computer_players_move_settles_the_past():
    evening = Evening("Anna,Ben,Robo", computers=("Robo",))
    evening.mumble({"41": 0.6})
    evening.say("43", "52")
    assert len(evening.table.conversation.belief) == 1


@pytest.mark.parametrize("talk", ["Cleo: lift it", "guest: I doubt it", "guest: sixty-four", "Anna: liar"])
def test_an_onlooker_moves_nothing(talk):
    evening = Evening("Anna,Ben,Cleo,David")
    evening.say("Anna: who wants another beer", "Anna: forty-three", "David: me please", talk)
    assert (claim(evening), evening.state["phase"]) == (("Anna", 43), "claim")


@pytest.mark.parametrize("caller", ["Anna", "Ben", "Cleo", "guest"])
def test_one_person_may_call_for_everybody(caller):
    evening = Evening()
    for call in ("41", "43", "52", "61", "I doubt it", "five and three", "32", "54", "liar", "65"):
        evening.say(f"{caller}: {call}")
        evening.say(*[f"{caller}: yes"] * (evening.last.understood.decision == "ask"))
    assert (evening.lives, evening.state["turn"]) == ([1, 3, 3], "Anna")


def test_the_speaker_and_the_certainty_in_the_json():
    typed = "Anna: 43\n ben : 52\nguest: nice\nDora: hello\n61\n"
    lines = json_lines("play", "--text", "--players", "Anna,Ben,Cleo", typed=typed)
    assert [line["speaker"] for line in lines] == [None, "Anna", "Ben", None, None, None]
    assert [line["heard"] for line in lines] == [None, "43", "52", "nice", "Dora: hello", "61"]
    assert all(0.9 < line["certainty"] <= 1 for line in lines)


def test_the_speaker_comes_from_the_voice_and_not_from_the_turn():
    evening = Evening()
    speakers = []
    for anna in (0.9, 0.5):
        evening.mumble({"hello": 1}, voices={"Anna": anna, "Ben": 1 - anna, "Cleo": 0, "": 0})
        speakers.append(reply_fields(evening.last)["speaker"])
    assert speakers == ["Anna", None]


def test_why_prints_the_accounts_and_stores_nothing(home):
    typed = "Anna: 43\nBen: my secret is out\nCleo: 61\n"
    done = run("play", "--text", "--json", "--why", "--players", "Anna,Ben,Cleo", typed=typed)
    assert len(done.stdout.splitlines()) == 4
    last = done.stderr.split("why: ")[-1]
    assert all(
        part in last for part in ("Cleo's 61, to Anna", "[unheard claim: any]", "costs: act to correct")
    )
    stored = "".join(path.read_text(encoding="utf-8") for path in home.rglob("*.json*"))
    assert ("Claim" in stored, "secret" in stored.replace('"secret"', ""), "unheard" in stored) == (
        True,
        False,
        False,
    )
