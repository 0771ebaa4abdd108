from tests.support.talking import Evening


def test_undo_goes_back_through_the_end_of_the_game():
    evening = Evening("Anna,Ben", "lives=1")
    states = [evening.state]
    for call in ("43", "65", "liar", "41"):
        evening.say(call)
        states.append(evening.state)
    assert states.pop()["winner"] == "Anna"
    for reply in (
        "Undone. Ben has one life. Ben claimed sixty-five. What's under the cup?",
        "Undone. Ben claimed sixty-five. Anna's turn.",
        "Undone. Anna claimed forty-three. Ben's turn.",
        "Undone. Anna starts.",
    ):
        assert (evening.say("undo"), evening.state) == (reply, states.pop())
    assert evening.say("scratch that") == "There's nothing to undo. Anna starts."


def test_correcting_a_claim():
    Evening().talk("""
        forty-three
        sixty-four
        no, fifty-four        => Fifty-four. Cleo.
        I meant Meier         => Meier! Show it, Ben. ...
        I said fifty-two      => Fifty-two. Cleo.
        I said forty-one      => Too low, Ben. Beat forty-three.
        no, fifty-one         => Fifty-one. Cleo.
        fifty-two, no, sixty-two => Sixty-two. Anna.
    """)


def test_correcting_a_refused_call_leaves_the_claim_before_it():
    evening = Evening().talk("""
        fifty-four
        forty-one       => Too low, ...
        no, sixty-one   => Sixty-one. Cleo.
    """)
    assert evening.state["claimant"] == "Ben"


def test_correcting_the_dice():
    evening = Evening().talk("""
        fifty-four
        liar
        fifty-three      => ... Anna lied, ...
        no, sixty-three  => Correction. Sixty-three. It was true. Ben is down to two lives. Ben starts.
        no, she lied     => Correction. Anna lied, ...
    """)
    assert evening.lives == [2, 3, 3]


def test_a_claim_that_was_taken_for_a_doubt():
    Evening().talk("""
        fifty-four
        liar
        no, Meier   => No doubt, Ben, but a claim of Meier?
        yes         => Meier! Show it, Ben. ...
    """)


def test_a_missed_turn():
    Evening().talk("""
        forty-three
        fifty-four                     => Fifty-four. Cleo.
        that was Cleo                  => That was Cleo. Fifty-four. Anna.
        Referee, it's Ben's turn       => Cleo claimed fifty-four. Ben's turn.
        liar                           => Ben doubts Cleo. ...
        nobody doubted                 => No doubt, then. Cleo claimed fifty-four. Ben's turn.
        Referee, start the round again => The round starts again. Anna starts.
        nobody doubted                 => There's no doubt to take back. Anna starts.
    """)


def test_a_cup_lifted_without_a_word():
    Evening().talk("""
        fifty-four
        he lied                => Did Ben lift the cup?
        no                     => Anna claimed fifty-four. Ben's turn.
        it's only forty-one    => Did Ben lift the cup?
        yes                    => Forty-one. Anna lied, and is down to two lives. Ben starts.
        it's a forty-two       => Forty-two. Cleo.
    """)


def test_the_table_overrules():
    evening = Evening("Anna,Ben", "lives=2").talk("""
        Referee, Ben loses a life        => The table has spoken. Ben is down to one life.
        undo                             => Undone. Ben has two lives. Anna starts.
        Referee, Ben loses two lives     => ... Anna wins! ...
        Referee, give Ben a life back    => Given back. Ben has one life. Ben starts.
    """)
    assert (evening.state["phase"], evening.state["winner"], evening.state["out"]) == ("claim", None, [])


def test_questions_change_nothing():
    evening = Evening()
    evening.say("54", "liar", "41", "43")
    before = evening.state
    evening.talk("""
        whose turn is it?     => Ben claimed forty-three. Cleo's turn.
        what's to beat?       => Beat forty-three.
        say that again        => Beat forty-three.
        what's the score?     => Anna has two lives, Ben has three lives and Cleo has three lives.
        what just happened?   => Ben claimed forty-three. Cleo's turn.
        why did I lose that?  => Anna claimed fifty-four, and the dice showed forty-one. ... Anna lied, ...
        why did Cleo lose?    => Nothing has been lost yet.
        help                  => Say your claim, ...
    """)
    assert evening.state == before


def test_repeating_the_dice_opens_no_round():
    Evening().talk("""
        fifty-four
        liar
        forty-one              => ... Ben starts.
        it was only forty-one  => Ben, is forty-one your new claim?
        sorry, it's sixty-one  => Correction. Sixty-one. It was true. ...
    """)


def test_an_unclear_request_is_put_back_as_it_was_understood():
    evening, words = Evening(), "Referee, Ben owes us two lives, the scoundrel"
    assert evening.mumble({words: 0.7}) == "Does Ben pay two lives?"
    evening.talk("""
        yes                  => The table has spoken. Ben pays two, ...
    """)
    assert evening.mumble({"Referee, Cleo is leaving": 0.6}) == "Is Cleo leaving the game?"
    evening.talk("no => Say it again, please.")
    Evening().talk(f"{words} => The table has spoken. Ben pays two, ...")
