"""Calls in sound that goes on, heard by the real Whisper."""

import numpy as np
import pytest
from scipy import signal

from tests.hearing.test_whisper import mid_round, rattle
from tests.support import flite
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.voice_detector import FRAME, VoiceDetector
from voice_mia.hosts.recording import Recording
from voice_mia.sound import RATE, Frames

STORY = "and then we drove all the way to the coast and back again without stopping for lunch"


def replies(whisper, *parts):
    """The time and the words of each, in one game."""
    table, shown = mid_round().table, []
    Recording(table, Ear(whisper, table.expectation()), shown.append).feed(
        flite.recording(*parts, voice="rms")
    )
    return [(reply.at, reply.said) for reply in shown if reply.said]


def seconds(*sounds):
    """Until they end, in a recording that begins with them."""
    return 0.5 + sum(map(len, sounds)) / RATE


def over(background, call, decibels):
    mixed = background / background.std() * call.std() / 10 ** (decibels / 20)
    mixed[len(mixed) // 3 :][: len(call)] += call
    return mixed


@pytest.fixture
def call():
    return flite.speak("sixty four", "awb")


@pytest.fixture
def story():
    return flite.speak(STORY, "slt")


def test_talk_that_follows_a_call_does_not_delay_the_reply(whisper, call, story):
    ((at, said),) = replies(whisper, call, 0.3, story)
    assert (said, at - seconds(call) < 0.6) == ("Sixty-four. Cleo.", True)


def test_a_call_between_the_sentences_of_a_story_without_end(whisper, call, story):
    ((at, said),) = replies(whisper, np.tile(story, 3), 0.3, call, 0.3, story)
    assert (said, at - seconds(story, story, story, call) < 1) == ("Sixty-four. Cleo.", True)


def test_the_nearer_voice_is_heard_over_talk(whisper, call, story):
    ((at, said),) = replies(whisper, over(story, call, 10))
    assert (said, at < seconds(story) - 1) == ("Sixty-four. Cleo.", True)


def test_a_call_after_a_long_shake_of_the_cup(whisper, call):
    assert [said for _, said in replies(whisper, 3 * rattle(6), 0.2, call / 3)] == ["Sixty-four. Cleo."]


def test_a_call_that_the_voice_detector_takes_for_noise(whisper, call):
    class Deaf(VoiceDetector):
        def voiced(self, *frame):
            super().voiced(*frame)
            return False

    table, heard = mid_round().table, []
    Ear(whisper, table.expectation(), Deaf()).hear(flite.recording(call), heard.append)
    assert [table.handle(each).said for each in heard] == ["Sixty-four. Cleo."]


def test_a_long_shake_does_not_pass_for_the_level_of_the_room(call):
    detector = VoiceDetector()
    sound = flite.recording(2.0, 3 * rattle(6), 0.3, call / 3, 0.0)
    voiced = [detector.voiced(frame) for frame in Frames(FRAME).cut(sound)]
    assert np.mean(voiced[-len(call) // FRAME :]) > 0.7


@pytest.mark.parametrize("stretch", [0.8, 2.0, 2.6])
def test_a_drawn_out_call_counts_as_much_as_a_brisk_one(whisper, stretch):
    slow, _ = flite.run("fifty three", "awb", "--setf", f"duration_stretch={stretch}")
    assert [said for _, said in replies(whisper, slow)] == ["Fifty-three. Cleo."]


def test_a_clipped_call_in_telephone_band(whisper, call):
    narrow = signal.sosfilt(signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos"), call)
    assert [said for _, said in replies(whisper, (5 * narrow).clip(-0.5, 0.5))] == ["Sixty-four. Cleo."]


def test_a_call_in_a_long_sentence(whisper):
    sentence = "well you are not going to like this very much my friend but I have got sixty two"
    assert [said for _, said in replies(whisper, sentence)] == ["Sixty-two. Cleo."]


def test_a_number_that_is_stressed_in_a_sentence_is_no_call(whisper):
    before, number, after = (
        flite.speak(each, "rms") for each in ("my uncle paid", "sixty four", "pounds for it")
    )
    assert replies(whisper, np.concatenate([before, 1.5 * number, after])) == []
