import pytest

from tests.support.talking import likeliest, listening
from voice_mia.language.reader import reader
from voice_mia.messages.intents import value_of

MEANINGS = {
    (
        "claim",
        64,
    ): "sixty-four|SIXTY FOUR!|64|6-4|six four|four six|46|six and a four|I've got sixty-four|I’ve got a 64"
    "|uh let's say sixty-four|sixty, um, four|sixty-four, Ben|ha ha ha, sixty-four|sixty-four, sixty-four"
    "|sixty 4",
    (
        "claim",
        22,
    ): "two doubles|double two|pair of twos|a pair of 2's|twos|twenty-two|two two|two twos|too doubles",
    ("claim", 44): "two fours|four doubles",
    ("claim", 11): "snake eyes|one doubles|eleven",
    ("claim", 21): "Meier|Mia|Max|Maxie|Mexico|Mexican|twenty-one|two one|mayor|Mäxchen",
    ("one_higher", None): "one higher|one more",
    (
        "doubt",
        None,
    ): "I doubt it|liar|I don't believe you|i dont believe you|you're bluffing|show me|lift it|bullshit"
    "|I dout it|Liar! Liar!|I doubt it, show me|Anna, you're lying",
    ("believe", None): "I believe you|I'll take it",
    ("give_up", None): "I give up|I can't beat it",
    ("correct", 54): "no, fifty-four|I said fifty-four|I mean fifty-four",
    ("undo", None): "undo|scratch that",
}


@pytest.mark.parametrize(("meaning", "ways"), MEANINGS.items())
def test_how_people_say_it(meaning, ways):
    for way in ways.split("|"):
        found = likeliest(way, "game claim")
        assert (way, found.wording, found.loose) == (way, 1, None)
        assert (way, found.intent.kind(), value_of(found.intent)) == (way, *meaning)


@pytest.mark.parametrize(
    ("way", "meaning"),
    [
        ("it's a five and a three", 53),
        ("three five", 53),
        ("only forty-three", 43),
        ("it's true", "true"),
        ("it's there", "true"),
        ("he didn't lie", "true"),
        ("it's not true", "lie"),
        ("he lied", "lie"),
        ("you got me", "lie"),
    ],
)
def test_reading_out_the_dice(way, meaning):
    intent = likeliest(way, "game reveal").intent
    assert (intent.kind(), intent.value or intent.variant) == ("reveal", meaning)


@pytest.mark.parametrize(
    ("code", "text", "unfinished"),
    [
        ("en", "sixty", True),
        ("en", "I've got double", True),
        ("en", "Referee,", True),
        ("en", "sixty-four", False),
        ("en", "pass the chips", False),
        ("de", "Glaub ich.", True),
        ("de", "vier und", True),
        ("de", "glaub ich nicht", False),
    ],
)
def test_what_is_worth_waiting_for(code, text, unfinished):
    assert reader(code).unfinished(text, listening("game claim")) == unfinished


# None of these is among the grammar's own examples. A "?" means that the referee asks first.
RULES = """
    everybody gets 4 lives => lives=4
    can we have twelve lives each => lives=12
    five lives, not six => lives=5 ?
    let's do ten matches each => lives=10 stakes=matches
    we don't play with hamburger => hamburger=off
    hamburger is off => hamburger=off
    No, hamburger. => hamburger=off ?
    no, no hamburger => hamburger=off
    no, six lives => lives=6
    switch the bee off please => bee=off
    no hamburger or bully => hamburger=off bully=off
    without swimming and riedo => swimming=off riedo=off
    no swimming and riedo => swimming=off riedo=on ?
    no swimming but riedo => swimming=off riedo=on
    swimming but no hamburger, and six lives => swimming=on hamburger=off lives=6
    six lives no swimming hamburger => lives=6 swimming=off hamburger=on
    don't turn off hamburger => hamburger=on ?
    swimming isn't allowed => swimming=off
    a meier doesn't have to be shown => meier=covered
    the Meyer isn't covered => meier=shown
    if you call someone out wrongly it costs two => wrong-doubt=2
    doubting a true claim costs double => wrong-doubt=2
    a wrong doubt doesn't cost two => wrong-doubt=1
    a fake Meier only costs one point => false-meier=1
    when someone rolls a Meier everyone else pays => meier-pays=all
    we switch direction after a Meier or a double => reverse-on-meier=on reverse-on-double=on
    don't reverse on doubles or Meier => reverse-on-double=off reverse-on-meier=off
    reverse the order of the doubles => doubles=reversed
    whoever loses the round starts the next one => starter=loser
    you're allowed to match the last claim => equal-claims=on
    you may not pass the cup without looking => pass-unseen=off
    you have to announce exactly what you rolled => understating=off
    if a die falls off the table you lose a life => dropped-die=on
    no one is ever eliminated => ending=never
    the game is over as soon as the first player is out => ending=first-out
    you're not allowed to repeat a claim => say-once=on
    never say twenty-one => no-twenty-one=on
    there's a penalty for bidding too low => low-claim=penalty
    points instead of lives => stakes=points
    hamburgr and swiming => hamburger=on swimming=on
    a low claim costs three => low-claim=penalty ?
    de: jeder kriegt vier Leben => lives=4
    de: wir spielen nicht mit Hamburger => hamburger=off
    de: schalte die Biene aus => bee=off
    de: Schwimmen gibt es nicht => swimming=off
    de: ohne Schwimmen und Riedo => swimming=off riedo=off
    de: der Meier bleibt verdeckt und sechs Leben => meier=covered lives=6
    de: bei Pasch oder Mäxchen wechselt die Richtung => reverse-on-double=on reverse-on-meier=on
    de: wer verloren hat, fängt die nächste Runde an => starter=loser
    de: blind weitergeben ist verboten => pass-unseen=off
"""


@pytest.mark.parametrize("row", RULES.strip().splitlines(), ids=str.strip)
def test_rules_in_plain_words(row):
    text, expected = map(str.strip, row.split("=>"))
    found = likeliest(
        text.removeprefix("de:"), "setup answer rules", "de" if text.startswith("de:") else "en"
    )
    said = ["=".join(setting) for setting in found.intent.settings] + ["?"] * bool(found.loose)
    assert sorted(said) == sorted(expected.split())


@pytest.mark.parametrize("text", ["not six lives", "a special rule for the Meier", "reverse"])
def test_a_rule_that_is_left_open_sets_nothing(text):
    assert likeliest(text, "setup answer rules").intent.kind() == "unclear_rule"
