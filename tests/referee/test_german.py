import unicodedata

import pytest

from tests.support.talking import Evening


def test_a_whole_game_with_its_set_up():
    evening = Evening("", language="de")
    assert evening.last.said == "Wer spielt mit?"
    evening.talk("""
        Anna, der Jürgen und Cleo => Ihr seid drei: Anna, Jürgen und Cleo. Sind das alle?
        ja => Habt ihr Hausregeln?
        zwei Streichhölzer, mit genug und ohne Hamburger => ... Können wir anfangen?
        los geht's => Anna fängt an.
        dreiundvierzig => Dreiundvierzig. Jürgen.
        glaub ich => Du musst dreiundvierzig überbieten.
        einundvierzig => Zu niedrig, Jürgen. Du musst dreiundvierzig überbieten.
        viel mehr als genug => Viel mehr als genug. Cleo.
        nee, Zweierpasch => Zweierpasch. Cleo.
        gelogen => Cleo glaubt Jürgen nicht. Was liegt unterm Becher?
        gelogen => Jürgen hat gelogen und hat noch ein Streichholz. Cleo fängt an.
        wie steht's => Anna hat zwei Streichhölzer, Jürgen hat ein Streichholz und Cleo ...
        Mäxchen => Mäxchen! Zeig her, Cleo. Was liegt unterm Becher?
        stimmt => Ein echtes Mäxchen. Anna hat noch ein Streichholz. Anna fängt an.
        ich hab 'ne vierundfünfzig => Vierundfünfzig. Jürgen.
        glaub ich nicht
        sechsundfünfzig => Sehr viel mehr als genug. Es hat gestimmt. Jürgen ist raus. Cleo fängt an.
        zwei Zweien
        ich geb auf => Anna gibt auf und ist raus. Cleo gewinnt! ... Revanche?
    """)
    assert evening.state["winner"] == "Cleo"


def test_repairs_questions_and_people():
    Evening(language="de").talk("""
        vierundfünfzig
        das war Ben => Das war Ben. Vierundfünfzig. Cleo.
        rückgängig => Zurückgenommen. Anna fängt an.
        Schiri, Cleo ist dran => Cleo fängt an.
        sechsundvierzig => Vierundsechzig?
        ja => Vierundsechzig. Anna.
        es ist nur einundvierzig => Hat Anna aufgedeckt?
        ja => Einundvierzig. Cleo hat gelogen und hat noch zwei Leben. Anna fängt an.
        warum hab ich verloren => Cleo hat vierundsechzig angesagt, ...
        Schiedsrichter, gib Cleo ein Leben zurück => Zurückgegeben. Cleo hat drei Leben.
        Schiri, David spielt nach Anna mit => David steigt nach Anna ein. David hat drei Leben.
        Schiri, Ben geht => Ben ist gegangen.
        was bedeutet Hamburger => Hamburger: Vier und zwei schlägt das Mäxchen, ...
        Schiri, Pause => Pause. ...
        Mäxchen =>
        Schiri, weiter => Weiter geht's. Anna fängt an.
    """)


@pytest.mark.parametrize(
    ("value", "ways"),
    [
        (64, ["Vierundsechzig", "vier und sechzig", "64", "vier und sechs", "sechs vier", "4 und 60"]),
        (32, ["zweiunddreißig", "ZWEIUNDDREISSIG", "zwounddreissig", "drei zwo"]),
        (51, ["einundfünfzig", "einundfuenfzig", unicodedata.normalize("NFD", "einundfünfzig"), "1,50"]),
        (22, ["Zweierpasch", "Pasch zwei", "zwei Zweien", "zweiundzwanzig", "2er Pasch"]),
        (11, ["Einserpasch", "Einerpasch", "elf"]),
        (
            21,
            [
                "Meier",
                "Maexchen",
                unicodedata.normalize("NFD", "Mäxchen"),
                "Mäxle",
                "Mäx",
                "Max",
                "einundzwanzig",
            ],
        ),
    ],
)
def test_ways_to_say_a_value(value, ways):
    for way in ways:
        evening = Evening(language="de")
        evening.say(way)
        assert (way, evening.state["claim"]) == (way, value)


def test_switching_language_in_mid_game():
    Evening().talk("""
        Pasch two => Double twos. Ben.
        Referee, speak German => Dann auf Deutsch. Anna hat Zweierpasch angesagt. Ben ist dran.
        eins drüber => Dreierpasch. Cleo.
        Schiri, sprich Englisch => English it is. Ben claimed double threes. Cleo's turn.
        Mäxchen => Mäxchen! Show it, Cleo. ...
    """)
