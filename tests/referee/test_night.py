from tests.support.talking import Evening


def test_joining_with_the_lives_of_the_weakest():
    evening = Evening().talk("""
        54
        Referee, David joins after Anna  => David is in from the next round.
        I give up  => ... David joins after Anna. David has two lives. Ben starts.
        Referee, Ben joins => Ben is at the table already.
    """)
    assert evening.state["lives"] == {"Anna": 3, "David": 2, "Ben": 2, "Cleo": 3}


def test_leaving_while_holding_the_cup():
    evening = Evening("Anna,Ben,Cleo,David").talk("""
        54
        Referee, David is leaving  => David has left.
        Referee, Ben is leaving    => Ben has left. Cleo starts.
        Referee, Cleo is leaving   => Cleo has left. Anna wins! ...
        undo
    """)
    assert list(evening.state["lives"]) == ["Anna", "Cleo"]


def test_sitting_out_and_swapping_seats():
    Evening().talk("""
        Referee, Ben sits out              => Ben sits out.
        Referee, Cleo sits out             => It takes two to play. ...
        43                                 => Forty-three. Cleo.
        Referee, Ben is back               => Ben is in from the next round.
        Referee, Anna and Ben swap seats   => Anna and Ben swap seats after this round.
        I give up                          => ... Ben is back. Anna and Ben have swapped seats. Cleo starts.
        43                                 => Forty-three. Ben.
    """)


def test_nobody_wins_against_a_player_who_sits_out():
    Evening(rules="lives=1").talk("""
        Referee, Ben sits out
        43
        I give up => Cleo gives up, and is out. Ben, we need you back. Anna starts.
    """)


def test_a_pause_ignores_everything():
    evening = Evening()
    evening.say("43", "Referee, pause")
    assert evening.state["phase"] == "paused"
    assert evening.wait(1000) == ""
    evening.talk("""
        sixty-four =>
        undo =>
        carry on =>
        Referee, Ben loses a life =>
        Referee, carry on => On we go. Anna claimed forty-three. Ben's turn.
    """)


def test_a_long_silence_gets_one_reminder():
    evening = Evening()
    evening.say("43")
    reminders = [said for at in range(0, 1000, 10) if (said := evening.wait(at))]
    assert reminders == ["Still playing? Anna claimed forty-three. Ben's turn."]


def test_new_game_and_quit_are_confirmed():
    evening = Evening().talk("""
        43
        Referee, new game => Start a new game?
        no                => On we go. Anna claimed forty-three. Ben's turn.
        Referee, quit     => Really quit?
        54                => Fifty-four. Cleo.
        yes               =>
        Referee, new game
        yes               => Anna starts.
        undo              => Undone. Ben claimed fifty-four. Cleo's turn.
        Referee, new players
        yes               => Who's playing? ...
        Referee, quit
        yes               => Good night!
    """)
    assert evening.host.finished


def test_how_the_referee_speaks():
    evening = Evening().talk("""
        Referee, be chatty
        43 => Forty-three. Over to you, Ben: raise it, or doubt it.
        Referee, be brief
        liar => Ben doubts. Dice?
        Referee => Yes?
        louder => Like this?
        slow down, referee
    """)
    assert (evening.table.manner.volume, evening.table.manner.speed) == (1, -1)
    assert evening.say(*["Referee, louder"] * 3) == "That's as far as I go."


def test_like_this_can_be_answered():
    evening = Evening().talk("""
        Referee, louder => Like this?
        no              => Like this?
        a bit slower    => Like this?
        yes             => Okay.
        slower          =>
        Referee, quit
        Referee, faster => Okay.
        yes             => Good night!
    """)
    assert (evening.table.manner.volume, evening.table.manner.speed) == (2, 0)


def test_the_reminder_can_be_answered():
    evening = Evening()
    evening.wait(100)
    assert evening.mumble({"no": 1}, at=105) == "Really quit?"


def test_an_answer_may_repeat_the_question():
    Evening().talk("""
        Referee, quit              => Really quit?
        no, let's keep playing     => On we go. ...
        54
        he lied                    => Did Ben lift the cup?
        no, I was joking           => Anna claimed fifty-four. Ben's turn.
        Referee, new game          => Start a new game?
        yes, a new game            => Anna starts.
        Referee, quit
        yes, we're done            => Good night!
    """)


def test_answers_as_people_give_them():
    Evening("Anna,Ben", "lives=1").talk("""
        Referee, louder            => Like this?
        much better                => Okay.
        Referee, quit
        no, the night is young     => On we go. ...
        43
        yes, I doubt it            => Ben doubts Anna. ...
        31                         => ... Rematch?
        no, I really had it        => Rematch?
        yes, that was close        =>
        yep, one more              => Anna starts.
    """)


def test_strange_words_after_a_yes_bring_the_question_back_once():
    Evening().talk("""
        Referee, quit              => Really quit?
        yes, but after this round  => Really quit?
        yes, the taxi is late      =>
        no                         => On we go. ...
        Referee, quit
        yes, the taxi is waiting   => Good night!
    """)


def test_whoever_says_i_or_she_is_asked_for_the_name():
    Evening("Anna,Ben,Cleo,David").talk("""
        Referee, I have to go      => I can't see who you mean. What's the name?
        I'm Cleo                   => Cleo has left.
        Referee, I'll swap with Anna
        David                      => David and Anna have swapped seats.
        Referee, she loses a life  => I can't see who you mean. What's the name?
        Anna                       => The table has spoken. Anna is down to two lives.
        Referee, I want to join    => Tell me the name too, ...
    """)


def test_joining_between_two_players_in_either_order():
    evening = Evening()
    evening.say("Referee, David sits between Cleo and Ben", "Referee, Emma sits between Cleo and Anna")
    assert list(evening.state["lives"]) == ["Anna", "Ben", "David", "Cleo", "Emma"]
