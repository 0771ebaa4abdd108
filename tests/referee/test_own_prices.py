"""The table's own prices and words, and a drinking game."""

import pytest

from tests.support.talking import Evening
from voice_mia.game.tally import Stat

DRINKING = "ending=never stakes=sips"
WAKE, YES = {"en": "Referee", "de": "Schiri"}, {"en": "yes", "de": "ja"}


def test_the_price_of_a_covered_meier():
    evening = Evening(rules="meier=covered lives=9").talk("""
        Referee, a Meier costs three => ... Believing it now costs three, a wrong doubt six, and a lie six.
        Meier => Meier. Ben, take it or doubt it.
        I'll take the hit => Ben believes it, and pays three, so is down to six lives. Ben starts.
        Meier
        liar
        21
    """)
    assert evening.lives == [9, 6, 3]


@pytest.mark.parametrize(
    ("language", "words", "key", "text"),
    [
        ("en", "we play for push-ups", "stakes", "push-ups"),
        ("en", "gummy bears instead of lives", "stakes", "gummy bears"),
        ("en", "nobody's got any cash. Let's put biscuits on the line", "stakes", "biscuits"),
        ("en", "whoever loses this game does the dishes, okay", "forfeit", "does the dishes"),
        ("en", "the loser pays for Anna's taxi and the tip", "forfeit", "pays for Anna's taxi and the tip"),
        ("en", "a cold shower for the loser", "forfeit", "a cold shower"),
        ("de", "wir spielen um Liegestütze", "stakes", "Liegestütze"),
        ("de", "lass mal heute um Gummibärchen zocken", "stakes", "Gummibärchen"),
        ("de", "wer verliert, macht den Abwasch", "forfeit", "macht den Abwasch"),
        ("de", "Einsatz ist, der Verlierer zahlt die Pizza", "forfeit", "zahlt die Pizza"),
    ],
)
def test_the_tables_words_are_read_back_before_they_are_kept(language, words, key, text):
    evening = Evening(language=language)
    before = evening.state
    assert evening.say(f"{WAKE[language]}, {words}").endswith(f" {text}?")
    assert evening.state == before
    evening.say(YES[language])
    assert evening.state["rules"] == before["rules"] | {key: text}
    evening.say("rückgängig" if language == "de" else "undo")
    assert evening.state == before


@pytest.mark.parametrize("answer", ["no", "43", "never mind"])
def test_without_a_yes_they_are_not(answer):
    evening = Evening()
    evening.say("Referee, the loser sings a song", answer)
    assert evening.state["rules"]["forfeit"] == "none"


def test_they_are_limited_in_length_and_stay_text():
    Evening("Anna,Ben", "lives=1").talk("""
        Referee, we play for very long and complicated yoga exercises => That's too long to keep. ...
        Referee, the loser says {0} and {names:list} and [red] twice
        yes
        43
        I give up => ... Ben is last. The forfeit: says {0} and {names:list} and [red] twice. ...
    """)


def test_a_rule_about_each_round_is_no_forfeit():
    Evening().talk("""
        Referee, the loser starts => The loser starts.
        Referee, whoever loses a round wears the hat => I don't know that rule. ...
    """)


def test_own_stakes_are_owed():
    Evening(rules="stakes=push-ups caught-liar=2").talk("""
        43
        liar
        41 => Forty-one. Anna lied. Anna owes two push-ups. One push-up more, and Anna is out. Ben starts.
    """)


def test_where_nobody_went_out_the_last_in_the_standings_has_the_forfeit():
    evening = Evening(rules="rounds=3 forfeit=sings")
    said = evening.say(*("43", "I give up", "43", "I give up", "43", "liar", "41"))
    assert "Anna wins! Cleo is last. The forfeit: sings." in said


@pytest.mark.parametrize(
    ("language", "script"),
    [
        ("en", "Anna and Ben; yes; one life; Ben starts with two lives; yes; 43; liar; 41; yes"),
        ("de", "Anna und Ben; ja; ein Leben; Ben startet mit zwei Leben; ja; 43; gelogen; 41; ja"),
    ],
)
def test_a_handicap_holds_for_the_rematch(language, script):
    evening = Evening("", language=language)
    evening.say(*script.split("; "))
    assert (evening.state["wins"], evening.lives) == ({"Ben": 1}, [1, 2])


def test_a_handicap_in_mid_game_keeps_what_was_lost():
    evening = Evening()
    evening.say("43", "I give up", "Referee, Ben starts with five lives")
    assert evening.lives == [3, 4, 3]
    evening.say("Referee, no handicap for Ben")
    assert (evening.lives, evening.state["terms"]) == ([3, 2, 3], {})


def test_a_drinking_game():
    evening = Evening(rules=DRINKING).talk("""
        what are the rules => We play: nobody goes out, and we play for sips.
        43
        Referee, Ben drinks double => Ben drinks double from now on.
        Referee, Cleo is driving => No drinks for Cleo: points instead.
        liar
        43 => Forty-three. It was true. Ben, drink two! Ben starts.
        43
        I give up => Cleo gives up. Cleo takes one point. Cleo starts.
        what's the score => Anna has had zero sips, Ben has had two sips and Cleo has paid one point.
        undo => Undone. Cleo is let off. ...
        I give up
    """)
    league = evening.table.conversation.league
    assert (league.of(Stat.SIPS), league.of(Stat.PAID)) == ({"Ben": 2}, {"Ben": 2, "Cleo": 1})
    assert "lives" not in evening.say("how do we play") and "life" not in evening.last.said


def test_ein_trinkspiel():
    Evening(rules=DRINKING, language="de").talk("""
        was sind die Regeln => Es gilt: niemand scheidet aus, und es geht um Schlucke.
        Schiri, Ben trinkt doppelt => Ben trinkt ab jetzt doppelt.
        Schiri, Cleo fährt => Für Cleo gibt es nichts zu trinken, sondern Punkte.
        43
        ich geb auf => Ben gibt auf. Ben, trink zwei! Ben fängt an.
        43
        ich geb auf => Cleo gibt auf. Cleo bekommt einen Punkt. Cleo fängt an.
    """)


def test_when_everybody_drinks_each_does_on_their_own_terms():
    evening = Evening(rules=f"{DRINKING} social=on")
    assert "Everybody, drink one!" in evening.say("32", "it's true")
    said = evening.say("Referee, Ben drinks double", "Referee, Cleo is driving", "32", "it's true")
    assert said.count("A social") == 1
    assert all(order in said for order in ("Anna, drink one!", "Ben, drink two!", "Cleo takes one point."))


def test_it_calls_21_what_the_table_calls_it():
    Evening(rules="lives=9").talk("""
        Mia => Mia! Show it, Anna. What's under the cup?
        it's true => A true Mia. ...
        21 => Mia! ...
        it's true
        Referee, we call it Mexico => Mexico it is.
        what beats double sixes => ... Mexico.
        Meier => Meier! ...
    """)


def test_mit_dem_richtigen_artikel():
    Evening(rules="lives=9", language="de").talk("""
        Meier => Meier! Zeig her, Anna. Was liegt unterm Becher?
        stimmt => Ein echter Meier. ...
        Mäxle
        stimmt => Ein echtes Mäxle. ...
    """)


@pytest.mark.parametrize(
    ("language", "words", "word"),
    [
        ("en", "round here twenty-one is called Mia", "Mia"),
        ("en", "at our table it's Mexico, not Meier", "Mexico"),
        ("de", "würdest du zur Einundzwanzig bitte Meier sagen", "Meier"),
    ],
)
def test_the_word_in_other_words(language, words, word):
    evening = Evening(language=language)
    if evening.say(f"{WAKE[language]}, {words}").endswith("?"):
        evening.say(YES[language])
    assert evening.say("21").startswith(f"{word}!")


def test_a_player_called_mia_does_not_rename_it():
    assert Evening("Mia,Ben").say("43", "I give up", "43", "Mia doubts it", "41", "21").startswith("Meier!")


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "call Ben Benny"),
        ("en", "say Benny instead of Ben"),
        ("de", "nenn Ben Benny"),
        ("de", "sag Benny zu Ben"),
    ],
)
def test_a_new_name_in_mid_round(language, words):
    evening = Evening(language=language)
    evening.say("43", "ich geb auf" if language == "de" else "I give up", "54", f"{WAKE[language]}, {words}")
    assert (evening.state["lives"], evening.state["claimant"]) == (
        {"Anna": 3, "Benny": 2, "Cleo": 3},
        "Benny",
    )
    assert evening.table.conversation.league.of(Stat.PAID) == {"Benny": 1}
    evening.say("rückgängig" if language == "de" else "undo")
    assert (evening.state["claimant"], evening.table.conversation.league.of(Stat.PAID)) == ("Ben", {"Ben": 1})


def test_a_name_that_is_taken_is_refused():
    evening = Evening().talk("Referee, call Ben Anna => I have Anna already. ...")
    assert list(evening.state["lives"]) == ["Anna", "Ben", "Cleo"]


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "stop repeating the claims"), ("de", "Schiri, wiederhol die Ansagen nicht")],
)
def test_without_the_echo_and_without_a_penalty(language, words):
    evening = Evening(language=language)
    rules = evening.state["rules"]
    assert evening.say(words, "43") == "Ben."
    evening.say("43")
    assert (evening.lives, evening.state["rules"]) == ([3, 3, 3], rules)
