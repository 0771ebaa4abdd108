"""A game phrase in the place of what Whisper wrote. The sound is real, and the slip is given."""

import pytest

from tests.hearing.test_whisper import mid_round
from tests.support import flite
from voice_mia.hearing.recogniser import recognise
from voice_mia.hearing.whisper.mending import mended
from voice_mia.hearing.whisper.phrasebook import Phrasebook
from voice_mia.hearing.whisper.search import Search, Transcript
from voice_mia.hearing.whisper.tuning import WEIGHTS

PHRASEBOOK = Phrasebook(WEIGHTS / "phrasebook-en.npz")


def values_put_in(whisper, said, written):
    expectation = mid_round().table.expectation()
    encoded = whisper.encode(flite.recording(said, 0.3, voice="awb"), expectation)
    opening = whisper.vocabulary.opening("en", expectation.prompt)
    search = Search(whisper.network, whisper.vocabulary, encoded.sound, opening)
    found = mended(Transcript(written, "", 0.0, 0), encoded.spelling, PHRASEBOOK, search, expectation)
    return [value for each in found[:1] for value in expectation.sorter.fit(each.text).values]


@pytest.mark.parametrize(
    ("said", "written", "value"),
    [
        ("oh my, double fours", "Oh my, double pause.", 44),
        ("that makes sixty four, my friend", "That makes 60 fog, my friend.", 64),
        ("anyway, five and a three", "Anyway, five in a tree.", 53),
        ("look at that, fifty four", "Look at that, 55.", 54),
    ],
)
def test_what_was_said_is_put_in(whisper, said, written, value):
    assert values_put_in(whisper, said, written) == [value]


@pytest.mark.parametrize(
    "said", ["She is only sixteen for another week.", "Give the baby a double portion.", "Look at that, 55."]
)
def test_what_was_heard_rightly_is_left(whisper, said):
    assert values_put_in(whisper, said, said) == []
    expectation = mid_round().table.expectation()
    heard = recognise(whisper, flite.recording(said, 0.3, voice="awb"), expectation)

    def values(text):
        return expectation.sorter.fit(expectation.sorter.in_words(text)).values

    assert sum(each.probability for each in heard if values(each.text) - values(said)) < 0.02


@pytest.mark.parametrize(
    ("said", "written"),
    [("six hundred and fifty one unread", "651 unread."), ("five forty for a pint", "5.40 for a pint.")],
)
def test_no_value_is_cut_out_of_a_long_number(whisper, said, written):
    assert values_put_in(whisper, said, written) == []
