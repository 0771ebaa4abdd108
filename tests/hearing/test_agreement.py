"""Made-up pairs of transcripts from Vosk's two decoders, and what the referee makes of each."""

import pytest

from tests.support.talking import Evening
from voice_mia.game import dice
from voice_mia.hearing.kaldi import agreement
from voice_mia.language import grammar
from voice_mia.messages.inputs import Utterance


def hear(guided, free, before="", language="en"):
    evening = Evening(language=language)
    evening.say(*filter(None, before.split("|")))
    heard = tuple(agreement.weigh(guided, free, evening.table.expectation()))
    evening.host.hear(Utterance(heard, engine="vosk"))
    return evening


@pytest.mark.parametrize(
    ("language", "before", "guided", "free"),
    [
        ("en", "", "sixty four", "sixty for"),
        ("en", "", "two doubles", "to doubles"),
        ("en", "", "five one", "five won"),
        ("en", "", "meier", "meyer"),
        ("en", "", "meier", "mire"),
        ("en", "", "sixty four", "uh sixty four"),
        ("en", "43", "liar", "lawyer"),
        ("en", "54|liar", "[unk] sixty two", "[unk] sixty to"),
        ("en", "43", "i doubt it", "eye doubt it"),
        ("en", "43", "undo", "and do"),
        ("en", "43|referee quit", "yes", "yeah"),
        ("en", "43|referee quit", "no", "know"),
        ("en", "43", "referee pause", "ref pause"),
        ("en", "43", "referee cleo loses a life", "referee clio loses a life"),
        ("de", "", "meier", "mayer"),
        ("de", "", "mäxchen", "mex chen"),
        ("de", "", "zweierpasch", "zweier pasch"),
        ("de", "", "sechs vier", "sex vier"),
        ("de", "43", "glaub ich nicht", "glaube ich nicht"),
    ],
)
def test_another_spelling_is_acted_on_like_the_typed_words(language, before, guided, free):
    typed = Evening(language=language)
    typed.say(*filter(None, before.split("|")), guided.removeprefix("[unk] "))
    assert typed.last.said
    assert hear(guided, free, before, language).last.said == typed.last.said


@pytest.mark.parametrize("value", [value for value in dice.VALUES if value % 11 and value != dice.MEIER])
def test_every_german_number_in_one_word_and_in_three(value):
    whole = grammar.load("de").number_words(value)[0]
    apart = whole.replace("und", " und ")
    assert [hear(*pair, language="de").state["claim"] for pair in ((whole, apart), (apart, whole))] == [
        value
    ] * 2


@pytest.mark.parametrize(
    ("language", "guided", "free"),
    [
        ("en", "referee ben is leaving", "referee dan is leaving"),
        ("en", "referee ben loses a life", "referee ken loses a life"),
        ("en", "referee anna sits out", "referee emma sits out"),
        ("en", "referee pause", "referee please"),
        ("en", "sixty four", "sixty five"),
        ("en", "sixty four", "sixteen four"),
        ("en", "sixty four", "sixty more"),
        ("en", "sixty four [unk]", "sixty four dollars"),
        ("en", "i believe you", "i don't believe you"),
        ("en", "meier", "more"),
        ("en", "liar", "later"),
        ("en", "liar", "layer"),
        ("en", "undo", "and you"),
        ("de", "schiri ben geht", "schiri sven geht"),
        ("de", "mäxchen", "mädchen"),
        ("de", "meier", "feier"),
        ("de", "vierundsechzig", "vierundsiebzig"),
    ],
)
def test_other_words_move_nothing(language, guided, free):
    before = Evening(language=language)
    before.say("43")
    assert hear(guided, free, "43", language).state == before.state


def test_a_noise_before_a_call_leaves_it_as_certain_and_one_after_it_does_not():
    def certainty(guided, free):
        return hear(guided, free, "54|liar").last.certainty

    clean = certainty("sixty two", "sixty to")
    assert certainty("[unk] sixty two", "[unk] sixty to") == clean > certainty("sixty two [unk]", "sixty to")


def test_own_words_that_the_grammar_lacks_are_the_open_decoders():
    evening = hear("referee [unk] ben", "referee how many lives has ben still got")
    assert "three lives" in evening.last.said


@pytest.mark.parametrize(
    ("certainty", "words", "how", "verdict"),
    [
        (agreement.SAME, "I give up", {"amid_talk": True}, "act"),
        (agreement.SAME, "54", {"damaged": True}, "act"),
        (agreement.ALIKE, "I doubt it", {}, "act"),
        (agreement.ALIKE, "I doubt it", {"amid_talk": True}, "ask"),
        (agreement.ALIKE, "54", {"damaged": True}, "ask"),
        (agreement.PLAUSIBLE, "54", {"damaged": True}, "ask"),
        (agreement.PLAUSIBLE, "54", {}, "act"),
        (agreement.PLAUSIBLE, "I give up", {}, "ask"),
        (agreement.DOUBTFUL, "54", {}, "ask"),
        (agreement.FAINT, "54", {}, "ignore"),
    ],
)
def test_what_each_degree_of_agreement_is_enough_for(certainty, words, how, verdict):
    evening = Evening()
    evening.say("43")
    evening.mumble({words: certainty}, **how)
    assert evening.last.understood.decision == verdict


def test_with_one_decoder_a_yes_still_settles_a_question():
    evening = Evening()
    evening.say("43", "referee quit")
    evening.host.hear(
        Utterance(tuple(agreement.weigh_alone("yes", evening.table.expectation())), engine="vosk")
    )
    assert evening.host.finished
