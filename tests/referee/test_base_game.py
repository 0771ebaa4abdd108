from tests.support.talking import Evening


def test_a_round():
    evening = Evening()
    assert evening.last.said == "Anna starts."
    evening.talk("""
        Forty-three.       => Forty-three. Ben.
        Forty-one.         => Too low, Ben. Beat forty-three.
        forty-three        => Too low, Ben. Beat forty-three.
        Two doubles.       => Double twos. Cleo.
        I doubt it.        => Cleo doubts Ben. What's under the cup?
        A six and a four.  => Sixty-four. Ben lied, and is down to two lives. Cleo starts.
    """)
    assert evening.lives == [3, 2, 3]


def test_equal_or_higher_dice_cost_the_doubter():
    Evening().talk("""
        54
        liar
        four five     => Fifty-four. It was true. Ben is down to two lives. Ben starts.
        54
        show me
        pair of twos  => Double twos. It was true. Cleo is down to two lives. Cleo starts.
    """)


def test_a_verdict_does_for_the_dice():
    Evening().talk("""
        61
        I don't believe you
        she lied      => Anna lied, and is down to two lives. Ben starts.
        thirty-one
        bullshit
        he lied       => Nothing is lower than that claim. What's under the cup?
        it's true     => It was true. Cleo is down to two lives. Cleo starts.
    """)


def test_believing_passing_and_rolling_again():
    Evening().talk("""
        I doubt it                 => There's no claim yet. Anna starts.
        fifty-one
        I believe you              => Beat fifty-one.
        pass it on                 => To pass it on, claim higher, Ben. Beat fifty-one.
        pass it on, fifty-two      => Fifty-two. Cleo.
        rolled again, sixty-two    => Sixty-two. Anna.
        one higher                 => Sixty-three. Ben.
        I can't beat it            => Ben gives up, and is down to two lives. Ben starts.
    """)


def test_meier_is_shown_at_once():
    Evening().talk("""
        Meier          => Meier! Show it, Anna. What's under the cup?
        two and one    => A true Meier. Ben is down to two lives. Ben starts.
        Mia
        I doubt it     => I need the dice. What's under the cup?
        three one      => Thirty-one. Ben lied, and is down to one life. Cleo starts.
    """)


def test_a_number_the_wrong_way_round():
    Evening().talk("""
        forty-six    => Sixty-four?
        no           => Say it again, please.
        forty-five   => Fifty-four?
        yes          => Fifty-four. Ben.
        46           => Sixty-four. Cleo.
        liar
        forty-six    => Sixty-four. It was true. ...
    """)


def test_the_last_one_left_wins_and_the_night_goes_on():
    evening = Evening(rules="lives=1").talk("""
        six doubles
        I doubt it
        three one          => Thirty-one. Anna lied, and is out. Ben starts.
        forty-one          => Forty-one. Cleo.
        I give up          => Cleo gives up, and is out. Ben wins! ... Rematch?
    """)
    assert (
        "Boldest bluff: Anna claimed double sixes on thirty-one. Best lie detector: Ben" in evening.last.said
    )
    assert [evening.state[key] for key in ("phase", "turn", "winner")] == ["over", None, "Ben"]
    evening.talk("""
        sixty-four         =>
        what's the score   => Anna is out, Ben has one life and Cleo is out. Wins tonight: Ben one.
        yes                => Anna starts.
        Meier
        he lied
        forty-one
        I give up          => ... Wins tonight: Ben two. Rematch?
        no                 => Thanks for playing. ...
        play again         => Anna starts.
    """)


def test_talk_moves_nothing():
    evening = Evening()
    evening.say("thirty-two")
    before = evening.state
    for talk in (
        "I paid sixty-four dollars for that", "$64", "my mum turns 53 on Friday", "no doubt about it",
        "sixteen", "my brother is such a liar sometimes", "a bit higher on the left", "double check that",
        "fifty fifty", "yes", "no", "sixty-seven", "Maria", "later", "I love it", "what about it", "pause",
        "Ben loses a life", "no hamburger", "we play with six lives", "ask the referee", "6:40", "164", "Ben",
        "!!!", "higher", "fixty four", "15 15 15 16", "no doubt", "15 15",
    ):  # fmt: skip
        assert (talk, evening.say(talk), evening.state) == (talk, "", before)
