"""From the speller's letters to sentences. The letters are given, so that each slip is the one meant."""

import math

import numpy as np
import pytest

from voice_mia.hearing.whisper.dictation import Dictation
from voice_mia.hearing.whisper.mending import Splice
from voice_mia.hearing.whisper.phrasebook import EDGE, START, UNKNOWN, VALUE, Phrasebook
from voice_mia.hearing.whisper.recogniser import WEIGHTS
from voice_mia.hearing.whisper.speller import BLANK, LETTERS, LetterScores

BOOKS = {language: Phrasebook(WEIGHTS / f"phrasebook-{language}.npz") for language in ("en", "de")}


def spelt(letters):
    """A letter in brackets is the runner-up to the one before it."""
    rows = []
    for piece in letters.replace("(", " (").replace(")", " ").split():
        if piece.startswith("("):
            rows[-2][LETTERS.index(piece[1])] = -1.0
            continue
        for letter in BLANK.join(piece) + BLANK:
            rows.append(np.where(np.arange(len(LETTERS)) == LETTERS.index(letter), 0.0, -20.0))
    return LetterScores(np.array(rows))


def dictated(letters, language="en", written="", names=()):
    return [
        " ".join(words) for words in Dictation(BOOKS[language], names, written).sentences(spelt(letters), 5)
    ]


@pytest.mark.parametrize(
    ("language", "letters", "words"),
    [
        ("en", "idontbelieveyou", "I don't believe you"),
        ("en", "thatsdoublep(f)ours", "that's double fours"),
        ("en", "itcostsseventytwo", "it costs seventy two"),
        ("de", "ichhabvierundsechzig", "ich hab vierundsechzig"),
        ("de", "duluek(g)st", "du lügst"),
    ],
)
def test_letters_become_the_tables_words(language, letters, words):
    assert dictated(letters, language)[0] == words


def test_the_players_names_are_words_too():
    assert dictated("overtoyouzbigniew", names=("Anna", "Zbigniew"))[0] == "over to you Zbigniew"


def test_and_so_is_whatever_whisper_wrote():
    assert dictated("alovelyxylophone", written="A lovely xylophone.")[0] == "a lovely xylophone"


def test_a_rival_value_is_kept():
    both = dictated("ihavefi(o)f(r)tytwo")[:2]
    assert sorted(both) == ["I have fifty two", "I have forty two"]


def test_no_letters_make_no_sentence():
    assert dictated(BLANK * 9) == []


def test_letters_that_make_no_word_do_no_harm():
    assert all("q" not in each for each in dictated("qxqxqxqxqxqx"))


@pytest.mark.parametrize("language", BOOKS)
def test_what_may_follow_any_two_words_adds_up_to_one(language):
    book = BOOKS[language]
    tokens = {EDGE, UNKNOWN, *(each.token for each in book.with_names(["Anna"]).values())}
    for history in (START, (EDGE, VALUE), (UNKNOWN, UNKNOWN), (VALUE, max(tokens))):
        assert sum(math.exp(book.after(history, token)) for token in tokens) == pytest.approx(1, abs=0.01)


def test_the_words_around_a_value_favour_none():
    def gain(value):
        return BOOKS["en"].score(f"I have got {value} for you", ()) - BOOKS["en"].score(value, ())

    assert gain("sixty four") == pytest.approx(gain("thirty one")) == pytest.approx(gain("double twos"))


def test_a_mend_keeps_the_punctuation_around_it():
    splice = Splice("Oh my, double pause. Really?", ["oh", "me", "double fours", "really"])
    assert splice.whole == "Oh me, double fours. Really?"
    assert list(splice.one_edit_at_a_time()) == [
        "Oh me, double pause. Really?",
        "Oh my, double fours. Really?",
    ]


def test_nothing_is_left_of_a_text_that_was_all_wrong():
    splice = Splice("Zwei. Drei.", ["du", "lügst", "doch"])
    assert (splice.whole, list(splice.one_edit_at_a_time())) == ("Du lügst doch.", [])
