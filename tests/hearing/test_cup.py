"""The dice here are not those that the fit makes up, and the voices are synthetic."""

import numpy as np
import pytest

from tests.hearing.test_whisper import mid_round, rattle
from tests.support import flite
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.echo import Echo


def heard(whisper, *parts, voice="rms"):
    found = []
    Ear(whisper, mid_round().table.expectation()).hear(flite.recording(*parts, voice=voice), found.append)
    return found


@pytest.mark.parametrize("seconds", [0.5, 1, 3])
def test_only_the_next_utterance_is_told_of_a_rattle(whisper, seconds):
    said = heard(whisper, "forty two", rattle(seconds), "fifty two", "I doubt it")
    assert [each.shaken for each in said] == [False, True, False]


def test_a_claim_on_the_heels_of_the_dice(whisper):
    assert [each.shaken for each in heard(whisper, rattle(), 0.0, "fifty two")] == [True]


def test_the_next_roll_does_not_count_for_the_claim_before_it(whisper):
    said = heard(whisper, "fifty two", 0.1, rattle(), "sixty one")
    assert [each.shaken for each in said] == [False, True]


@pytest.mark.parametrize("voice", ["rms", "slt", "awb", "kal16"])
def test_no_voice_is_a_rattle(whisper, voice):
    sayings = "ha ha ha ha ha", "tick tock, tick tock", "six sixes, psst", "take the cup, Kate", "forty two"
    assert {each.shaken for each in heard(whisper, *sayings, voice=voice)} == {False}


@pytest.mark.parametrize("echo", [Echo.ONLY, Echo.CANCELLED])
def test_clicks_that_the_echo_canceller_leaves_are_no_dice(whisper, echo):
    found, ear = [], Ear(whisper, mid_round().table.expectation())
    ear.hear(flite.recording(1.0), found.append)
    ear.hear(rattle().astype(np.float32), found.append, echo)
    ear.hear(flite.recording("fifty two", voice="rms"), found.append)
    assert [each.shaken for each in found] == [False]
