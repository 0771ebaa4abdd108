"""A game that ends before anybody has won it, and what is put off until a round or a game is over."""

import pytest

from tests.support.talking import Evening
from voice_mia.game.tally import Stat

ANNA_LIES = "43", "liar", "41"


def league(evening, stat):
    return dict(evening.table.conversation.league.of(stat))


def test_the_last_round_gives_a_winner_who_counts_in_the_league():
    evening = Evening().talk("""
        43
        I give up
        43
        last round => Last round!
        I give up => Cleo gives up, ... Anna has three lives, ... Anna wins! ... Rematch?
    """)
    assert (evening.state["phase"], evening.state["winner"]) == ("over", "Anna")
    assert league(evening, Stat.WINS) == {"Anna": 1}
    assert league(evening, Stat.GAMES) == {"Anna": 1, "Ben": 1, "Cleo": 1}
    evening.say("undo")
    assert (evening.state["last_round"], league(evening, Stat.GAMES)) == (True, {})


def test_die_letzte_runde():
    Evening(language="de").talk("""
        letzte Runde => Letzte Runde!
        43
        ich geb auf => ... Anna und Cleo liegen gleichauf. Wollt ihr ein Stechen?
        ja => Das Stechen: Anna und Cleo. Cleo fängt an.
        43
        ich geb auf => ... Cleo gewinnt! ...
    """)


@pytest.mark.parametrize("words", ["Referee, not the last round", "undo", "Referee, three more rounds"])
def test_the_last_round_can_be_called_off(words):
    evening = Evening()
    evening.say("last round", words, *ANNA_LIES)
    assert evening.state["phase"] == "claim"


def test_a_shared_lead_is_played_off_among_the_leaders():
    evening = Evening().talk("""
        last round
        43
        liar
        41 => ... Ben and Cleo share the lead. A deciding round?
        yes => The deciding round: Ben and Cleo. Ben starts.
        43 => Forty-three. Cleo.
        51 => Fifty-one. Ben.
        I give up => ... Cleo wins! ...
    """)
    assert league(evening, Stat.GAMES) == {"Anna": 1, "Ben": 1, "Cleo": 1}


def test_or_it_is_a_draw():
    evening = Evening()
    assert evening.say("last round", *ANNA_LIES, "no").startswith("It's a draw.")
    assert (evening.state["phase"], evening.state["winner"]) == ("over", None)
    assert (league(evening, Stat.WINS), len(league(evening, Stat.GAMES))) == ({}, 3)


@pytest.mark.parametrize(
    ("language", "words", "yes", "no"),
    [
        ("en", "we have to stop, who won?", "yes", "no"),
        ("de", "wir müssen aufhören, wer hat gewonnen?", "ja", "nein"),
    ],
)
def test_stopping_now_needs_a_yes(language, words, yes, no):
    evening = Evening("Anna,Ben", language=language)
    evening.say("43", "ich geb auf" if language == "de" else "I give up", "54")
    before = evening.state
    assert evening.say(words).endswith("?")
    evening.say(no)
    assert evening.state == before
    assert not evening.say(words, yes).endswith("?")
    assert (evening.state["winner"], evening.lives) == ("Anna", [3, 2])


def test_a_drinking_game_is_won_by_the_fewest_sips():
    evening = Evening("Anna,Ben", "ending=never stakes=sips rounds=1")
    assert "Anna has had one sip and Ben has had zero sips. Ben wins!" in evening.say(*ANNA_LIES)
    assert league(evening, Stat.WINS) == {"Ben": 1}


def chatting(evening, until):
    """What the referee says by itself, at a table that is never silent."""
    said = []
    for now in range(int(evening.now) + 30, until + 1, 30):
        said.append(evening.wait(now))
        evening.say("what a lovely evening this is")
    return " ".join(filter(None, said))


@pytest.mark.parametrize(
    ("language", "warning", "over"),
    [
        ("en", "Five minutes left.", "Time is up. Last round!"),
        ("de", "Noch fünf Minuten.", "Die Zeit ist um. Letzte Runde!"),
    ],
)
def test_the_clock_warns_once_and_then_calls_the_last_round(language, warning, over):
    evening = Evening("Anna,Ben", "time-limit=10", language)
    evening.say("43")
    assert [chatting(evening, until) for until in (270, 300, 570, 600, 900)] == ["", warning, "", over, ""]
    evening.say("ich geb auf" if language == "de" else "I give up")
    assert evening.state["winner"] == "Anna"


def test_a_silent_table_is_warned_too():
    assert Evening(rules="time-limit=10").wait(300).endswith("Five minutes left.")


def test_a_pause_stops_the_clock_and_a_rematch_winds_it_up():
    evening = Evening("Anna,Ben", "time-limit=20 lives=1")
    chatting(evening, 300)
    evening.say("Referee, pause")
    evening.wait(4000)
    evening.talk("""
        Referee, carry on
        how much time is left => Fifteen minutes left.
        43
        I give up
        rematch
        how much time is left => Twenty minutes left.
    """)


def test_a_limit_in_mid_game_counts_from_now():
    evening = Evening()
    chatting(evening, 1200)
    evening.talk("""
        Referee, we stop in ten minutes => Ten minutes from now.
        how much time is left => Ten minutes left.
    """)
    assert chatting(evening, 1800) == "Five minutes left. Time is up. Last round!"
    evening.talk("Referee, ten more minutes => Ten minutes from now. We play on.")
    assert not evening.state["last_round"]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "Referee, Ben leaves after this round"),
        ("en", "Referee, once this round is over, Ben is leaving"),
        ("en", "Referee, this is Ben's last round"),
        ("de", "Schiri, Ben geht nach dieser Runde"),
        ("de", "Schiri, wenn die Runde vorbei ist, geht Ben"),
    ],
)
def test_leaving_after_the_round(language, words):
    evening = Evening(language=language)
    if evening.say("43", words).endswith("?"):
        evening.say("ja" if language == "de" else "yes")
    assert (list(evening.state["lives"]), evening.state["claim"]) == (["Anna", "Ben", "Cleo"], 43)
    evening.say("ich geb auf" if language == "de" else "I give up")
    assert (list(evening.state["lives"]), evening.state["turn"]) == (["Anna", "Cleo"], "Cleo")
    assert (evening.state["last_round"], league(evening, Stat.PAID)) == (False, {"Ben": 1})


@pytest.mark.parametrize("words", ["undo", "Referee, Ben stays"])
def test_he_stays_after_all(words):
    evening = Evening()
    evening.say("43", "Referee, Ben leaves after this round", words, "I give up")
    assert evening.lives == [3, 2, 3]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "Referee, six lives next game"),
        ("en", "Referee, make it six lives next time"),
        ("de", "Schiri, im nächsten Spiel spielen wir mit sechs Leben"),
        ("de", "Schiri, man fliegt zu schnell raus. Mach fürs nächste Spiel sechs Leben."),
    ],
)
def test_rules_for_the_next_game(language, words):
    evening = Evening("Anna,Ben", "lives=1", language)
    evening.say(words)
    assert evening.lives == [1, 1]
    evening.say("43", *(("ich geb auf", "ja") if language == "de" else ("I give up", "yes")))
    assert evening.lives == [6, 6]


def test_what_is_put_off_keeps_what_has_changed_since():
    evening = Evening("Anna,Ben", "lives=1").talk("""
        Referee, six lives next game => Six lives. That counts after this game.
        Referee, David joins next game => David is in after this game.
        Referee, reverse on doubles
        what are the rules => ... Later: six lives.
        43
        I give up
        yes => Six lives. The cup goes round: Anna, Ben and David. Anna starts.
    """)
    assert evening.state["rules"]["reverse-on-double"] == "on"


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("a Meier costs eleven", "The price of a Meier goes from one to ten."),
        ("we play for seven hundred minutes", "A time limit goes from one to 600 minutes."),
        ("we play for eleven hours", "A time limit goes from one to 600 minutes."),
        ("we play zero rounds", "The number of rounds goes from one to 200."),
        ("we play 500 rounds", "The number of rounds goes from one to 200."),
        ("Ben starts with fifty lives", "Lives go from one to twenty."),
        ("fifty lives next game", "Lives go from one to twenty."),
        ("a wrong doubt costs five", "That can cost one or two."),
    ],
)
def test_a_number_out_of_range_gets_the_range(words, reply):
    evening = Evening()
    before = evening.table.conversation.history
    assert evening.say(f"Referee, {words}") == reply
    assert evening.table.conversation.history is before


@pytest.mark.parametrize(
    ("language", "talk"),
    [
        ("en", "that was the last round we ever played in Leeds"),
        ("en", "last round I had nothing"),
        ("en", "we have to stop buying that beer"),
        ("en", "I'm driving to Spain in the summer"),
        ("en", "Ben drinks double what I do"),
        ("en", "the loser of the cup final was Spain"),
        ("en", "they played for twenty minutes without a goalie"),
        ("en", "my mum calls him Benny"),
        ("de", "letzte Runde hatte ich nichts"),
        ("de", "Cleo fährt morgen nach Hamburg"),
        ("de", "der Verlierer vom Pokalfinale war Spanien"),
        ("de", "wir müssen aufhören, dieses Bier zu kaufen"),
    ],
)
def test_talk_that_only_sounds_like_hosting(language, talk):
    evening = Evening(language=language)
    evening.say("43")
    before = evening.table.conversation.history
    assert evening.say(talk) == ""
    assert evening.table.conversation.history is before
