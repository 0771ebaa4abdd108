"""Questions and requests in the players' own words."""

import re

import pytest

from material import examples
from tests.support.talking import Evening, likeliest
from voice_mia.language.words import keys
from voice_mia.messages import intents
from voice_mia.messages.readings import Decision

# The intent, then its names and number. A "?" means that the referee asks first.
ENGLISH = """
    could you take back the last one => undo
    you made a mistake => undo
    Cleo made that claim => that_was Cleo
    that wasn't Ben, it was Cleo => that_was Cleo
    it's not Cleo's turn, it's Ben's => set_turn Ben
    give the turn to Anna => set_turn Anna
    take back the doubt => nobody_doubted
    reset the round => restart_round
    reset the game => new_game
    game over => quit
    one life less for Ben => charge Ben
    take two lives away from Clio => charge Cleo 2
    Ben pays because he didn't roll all three times => charge Ben
    I lose a life => charge
    Anna and Ben lose a life => charge Anna Ben
    one life back for Anna => refund Anna
    give back two lives to Anna => refund Anna 2
    Anna shouldn't have lost that life => refund Anna
    David's joining => join David
    count David in => join David
    seat Mary Jane behind Ben => join Mary Jane Ben
    David sits between Anna and Ben => join:between David Anna Ben
    Ben stops playing => leave Ben
    Ben doesn't want to play anymore => leave Ben
    Ben is out => knock_out Ben
    Ben isn't playing this round => sit_out Ben
    Ben pauses => sit_out Ben
    Ben has returned => come_back Ben
    Ben is back from the toilet => come_back Ben
    Anna is swapping seats with Ben => swap Anna Ben
    we'll be right back => pause
    increase the volume => manner:louder
    you're speaking too fast => manner:slower
    don't talk so much => manner:brief
    did Ben lose a life => what_happened
    why was that my fault => why
    add swimming => rules
    we want to play with hamburger => rules
    give everyone six lives => rules
    cancel the bee => rules
    she gets her life back => refund
    he is taking a break => sit_out
    Ben's off to the loo => sit_out Ben
    hold on a sec => pause
    Anna and Ben slap seats => swap Anna Ben ?
"""
GERMAN = """
    nimm den letzten Zug zurück => undo
    die Ansage war von Cleo => that_was Cleo
    nicht Cleo, Ben ist dran => set_turn Ben
    dann verliert Ben ein Leben => charge Ben ?
    ist Ben dran => whose_turn
    setz die Runde zurück => restart_round
    ein Leben weniger für Ben => charge Ben
    Ben verliert zwei Leben, weil er nicht gewürfelt hat => charge Ben 2
    kannst du Anna ein Leben zurückgeben => refund Anna
    David setzt sich zwischen Anna und Ben => join:between David Anna Ben
    wir spielen ohne Ben weiter => leave Ben
    Ben geht aufs Klo => sit_out Ben
    ich bin wieder da => come_back
    er braucht eine Pause => sit_out
    Anna möchte mit Ben tauschen => swap Anna Ben
    wir sind gleich zurück => pause
    Lautstärke runter => manner:quieter
    wir spielen ohne Hamburger => rules
"""
# Some of those are phrases or examples. These are neither, so asking first is right too.
NEW_ENGLISH = """
    that last claim came from Cleo, actually => that_was Cleo
    it should be Ben rolling now, not Cleo => set_turn Ben
    hand the turn over to Anna please => set_turn Anna
    let's have this round from the top => restart_round
    wipe the board and begin a fresh game => new_game
    we're calling it a night now => quit
    knock one life off Ben for that => charge Ben
    Anna and Ben both owe a life => charge Anna Ben
    deal David in as well => join David
    put a chair for David between Anna and Ben => join:between David Anna Ben
    Ben has had enough and is heading home => leave Ben
    Ben will skip a round or two => sit_out Ben
    Ben has sat down again and wants to play => come_back Ben
    give us a short break here => pause
    turn yourself up a notch => manner:louder
    keep your answers a lot shorter => manner:brief
    what did I just miss there => what_happened
"""
NEW_GERMAN = """
    die letzte Ansage kam eigentlich von Cleo => that_was Cleo
    jetzt müsste eigentlich Ben dran sein => set_turn Ben
    wer muss denn jetzt eigentlich würfeln => whose_turn
    zieh Ben dafür mal ein Leben ab => charge Ben
    Ben hat genug und geht jetzt heim => leave Ben
    Ben setzt mal ein paar Runden aus => sit_out Ben
    wir unterbrechen mal für einen Moment => pause
    dreh dich mal ein Stück leiser => manner:quieter
"""


def rows(english, german):
    tables = (("en", "Referee", english), ("de", "Schiri", german))
    return [
        (code, f"{wake}, {row.strip()}") for code, wake, text in tables for row in text.strip().splitlines()
    ]


def understood(text, code="en", names="Anna,Ben,Cleo"):
    evening = Evening(names, language=code)
    evening.say("31", text)
    return evening.last.understood


def request(text, code):
    _, intent, decision, *_ = understood(text, code)
    slots = vars(intent)
    title = f"{intent.kind()}:{slots.get('variant', '')}".removesuffix(":")
    people = (*slots.get("guests", ()), *slots.get("names", ()), slots.get("name"), slots.get("other"))
    parts = (title, *people, slots.get("number", 1) > 1 and slots["number"], "?" * (decision is Decision.ASK))
    return " ".join(str(part) for part in parts if part)


@pytest.mark.parametrize(("code", "row"), rows(ENGLISH, GERMAN))
def test_requests_in_other_words(code, row):
    text, expected = row.split(" => ")
    assert request(text, code) == expected


@pytest.mark.parametrize(("code", "row"), rows(NEW_ENGLISH, NEW_GERMAN))
def test_requests_in_words_that_it_has_never_met(code, row):
    text, expected = row.split(" => ")
    assert request(text, code).removesuffix(" ?") == expected


@pytest.mark.parametrize("code", ["en", "de"])
def test_those_words_are_no_phrases_and_no_examples(code):
    def shape(text):
        return keys(re.sub(r"\{\w+\}|Anna|Ben|Cleo|David", "", text))

    known = {shape(each.text) for each in examples.written(code)}
    for text in (row.split(" => ")[0] for its, row in rows(NEW_ENGLISH, NEW_GERMAN) if its == code):
        assert not likeliest(text, language=code).plain, text
        assert shape(text.partition(", ")[2]) not in known, text


def test_salt_is_no_player():
    assert isinstance(understood("Referee, add some salt").intent, intents.Unknown)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Referee, is Ben leaving?"),
        ("en", "Referee, what happens if Ben leaves?"),
        ("en", "Referee, Ben is not leaving"),
        ("en", "Referee, Ben almost lost a life"),
        ("en", "Referee, will David join"),
        ("en", "Referee, Ben isn't back yet"),
        ("en", "Referee, don't undo that"),
        ("en", "Referee, don't swap Anna and Ben"),
        ("en", "Referee, it's not Ben's turn"),
        ("en", "Referee, Ben loses fifty lives"),
        ("en", "Referee, Ben is going to win"),
        ("de", "Schiri, verliert Ben ein Leben?"),
        ("de", "Schiri, Ben geht nicht"),
        ("de", "Schiri, nicht rückgängig machen"),
    ],
)
def test_a_question_or_a_negation_is_no_request(code, text):
    assert isinstance(understood(text, code).intent, intents.Unknown | intents.Query)


@pytest.mark.parametrize(
    ("code", "text", "kind"),
    [
        ("en", "whose turn is it anyway?", "whose_turn"),
        ("en", "am I next?", "whose_turn"),
        ("en", "what's the number to beat?", "to_beat"),
        ("en", "how many lives have I left?", "score"),
        ("en", "how come I lost?", "why"),
        ("de", "welche Zahl muss ich schlagen?", "to_beat"),
        ("de", "wofür war die Strafe?", "why"),
        ("en", "Ben needs to leave", None),
        ("en", "one life less for Ben", None),
        ("en", "who's got the chips?", None),
        ("en", "what number is your house?", None),
        ("en", "how much is it?", None),
        ("de", "wer kommt morgen?", None),
    ],
)
def test_without_the_wake_word_only_questions_about_the_game_count(code, text, kind):
    intent = understood(text, code).intent
    assert (intent and intent.kind()) == kind


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Referee, one life less for Bam"),
        ("en", "Referee, two more lives for Tempo"),
        ("en", "Referee, keep journalists in life back"),
        ("en", "Referee, for you is taking"),
        ("en", "Referee, outer"),
        ("de", "Schiri, zwei Leben mehr"),
        ("de", "Schiri, zwei Leben für Wand"),
    ],
)
def test_a_misheard_request_changes_no_rule(code, text):
    found = understood(text, code)
    assert found.intent.kind() != "rules" or found.decision is Decision.ASK


def test_guests_whose_names_are_also_words():
    names = "Max,Will,Bee"
    assert understood("Referee, one life less for Max", names=names).intent.names == ("Max",)
    assert understood("Referee, Max stays covered", names=names).intent.settings == (("meier", "covered"),)
    assert understood("Referee, Max will need to leave", names=names).intent.names == ("Max",)
    assert understood("Referee, Will needs to leave", names=names).intent.names == ("Will",)
    assert understood("Referee, Bee joins").intent.guests == ("Bee",)
