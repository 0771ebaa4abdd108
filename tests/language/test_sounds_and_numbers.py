"""What the libraries for sounds and number words must give this game."""

from itertools import combinations

import pytest

from voice_mia.game.house_rules import HouseRules
from voice_mia.language import grammar
from voice_mia.language.names import Names
from voice_mia.language.phrasing import Phrasing
from voice_mia.language.sounds import sounds


def pairs(**texts):
    rows = [(language, *pair.split("/")) for language, text in texts.items() for pair in text.split()]
    return pytest.mark.parametrize(("language", "one", "other"), rows)


@pairs(
    en="carl/karl philip/filip katie/katy toni/tony sara/sarah mia/mya six/sicks no/know four/for",
    de="carl/karl stefan/stephan kai/kay mäxchen/mexchen sechs/sex meier/mayer vier/fier theo/teo",
)
def test_one_sound(language, one, other):
    assert sounds(language).of(one) == sounds(language).of(other)


@pairs(
    en="ben/bonnie mia/mean mia/me tim/tom dan/tina two/do four/fire no/new gary/carrie five/fife",
    de="ben/bonnie mia/mein nein/mein nein/neun vier/wir drei/treu meier/mauer eins/heinz 5/l",
)
def test_two_sounds(language, one, other):
    assert sounds(language).of(one) != sounds(language).of(other)


@pairs(
    en="ben/bonnie mia/mean tim/tom dan/tina mike/meier",
    de="ben/bonnie mia/mein tim/tom gerd/kurt maike/meier",
)
def test_two_names(language, one, other):
    names = Names(grammar.load(language))
    assert (names.alike([one], [other]), names.seated(other, (one,))) == (None, None)


@pytest.mark.parametrize("language", grammar.languages())
def test_few_first_names_are_taken_for_each_other(language):
    names = Names(grammar.load(language))
    every = list(combinations(sorted(names.first), 2))
    assert sum(bool(names.alike([one], [other])) for one, other in every) < len(every) / 200


@pytest.mark.parametrize("language", grammar.languages())
def test_no_two_numbers_sound_the_same(language):
    assert len(set(map(sounds(language).of, grammar.load(language).number_names))) == 101


@pytest.mark.parametrize(
    ("language", "number", "said", "understood"),
    [
        ("en", 0, "zero", ["zero"]),
        ("en", 43, "forty-three", ["forty three", "forty 3", "fourty three"]),
        ("en", 100, "hundred", ["hundred"]),
        ("de", 2, "zwei", ["zwei", "zwo", "zwoa"]),
        ("de", 31, "einunddreißig", ["einunddreißig", "einund30", "einsunddreißig"]),
        ("de", 100, "hundert", ["hundert"]),
    ],
)
def test_number_words(language, number, said, understood):
    words = grammar.load(language)
    assert Phrasing(words, HouseRules()).number(number) == said
    assert words.number_words(number)[:3] == understood


def test_other_numbers_are_left_in_digits():
    assert [*map(Phrasing(grammar.load("en"), HouseRules()).number, (101, -1))] == ["101", "-1"]
