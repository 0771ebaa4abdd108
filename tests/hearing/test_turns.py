"""Where one utterance ends and the next begins, with the real Whisper and voiceprints."""

import numpy as np
import pytest

from tests.hearing.test_among_talk import STORY
from tests.support import flite
from tests.support.talking import Evening
from voice_mia.hearing.attempts import Attempt, with_its_side
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.endpoint import Endpoint
from voice_mia.hearing.voice_detector import FRAME_SECONDS
from voice_mia.messages.inputs import Utterance
from voice_mia.sound import RATE, resample

REMARK = "he has not told the truth all evening"


def after(claim, language="en"):
    evening = Evening(language=language)
    evening.say(claim)
    return evening.table


@pytest.fixture
def hear(whisper, voiceprinter):
    def hear(*parts, claim="31"):
        heard = []
        Ear(whisper, after(claim).expectation(), voiceprinter=voiceprinter).hear(
            flite.recording(*parts, voice="rms"), heard.append
        )
        return heard

    return hear


def test_a_change_of_speaker_ends_an_utterance_without_a_pause(hear):
    remark, call = hear(flite.speak(REMARK, "slt"), 0.15, "all right then I have got sixty four")
    assert ("truth" in remark.text, "truth" in call.text, call.amid_talk) == (True, False, False)
    assert after("31").handle(call).said == "Sixty-four. Cleo."


def test_a_breath_in_one_voice_does_not(hear):
    (sentence,) = hear("when I was a boy my uncle paid", 0.15, "sixty four", 0.1, "pounds for a bicycle")
    assert ("uncle" in sentence.text, "bicycle" in sentence.text) == (True, True)
    assert after("31").handle(sentence).said == ""


def test_an_utterance_tells_when_it_began(hear):
    remark, call = hear(flite.speak(REMARK, "slt"), 1.5, "sixty four")
    between = (call.at - call.lasted) - (remark.at - remark.lasted)
    assert between == pytest.approx(len(flite.speak(REMARK, "slt")) / RATE + 1.5, abs=0.3)


def test_a_number_with_a_breath_on_each_side_goes_along_as_a_rival_of_its_sentence(hear):
    (heard,) = hear("my grandmother lived to be", 0.2, "sixty four", 0.14, "and never missed a day of work")
    alone = sum(each.probability for each in heard.hypotheses if len(each.text.split()) < 3)
    assert "grandmother" in heard.text
    assert 0 < alone < 0.5


def test_a_worded_claim_that_runs_into_the_talk_of_a_like_voice_is_asked_about(hear):
    brother = resample(flite.speak("my uncle never said so about the fish", "rms"), 1.08 * RATE, RATE)
    (heard,) = hear("all right then I have got sixty four", 0.16, brother)
    assert "uncle" in heard.text
    assert any("sixty" in text and "uncle" not in text for text, _ in heard.hypotheses)
    assert after("31").handle(heard).said == "Sixty-four?"


def test_a_call_ends_a_story_that_is_too_long_to_decode(hear):
    story, call = hear(np.tile(flite.speak(STORY, "slt"), 4), 0.15, "that gives me fifty two")
    assert (story.too_long, after("31").handle(call).said) == (True, "Fifty-two. Cleo.")


def test_a_value_that_cannot_be_claimed_waits_for_the_rest_of_the_remark(hear):
    end = 0.5 + len(flite.speak("fifty two", "rms")) / RATE
    due, too_low = (hear("fifty two", claim=claim)[0].at - end for claim in ("31", "65"))
    assert due < 0.25 < too_low < 0.45


@pytest.mark.parametrize(
    ("language", "words", "seconds"),
    [
        ("en", "sixty four", 0.19),
        ("en", "I doubt it", 0.19),
        ("en", "forty one", 0.35),
        ("en", "is there any cake left", 0.35),
        ("en", "sixty", 1.25),
        ("de", "glaub ich", 1.25),
        ("de", "glaub ich nicht", 0.19),
    ],
)
def test_the_pause_that_ends_a_turn_while_52_stands(language, words, seconds):
    said = Attempt.of(Utterance.typed(words), after("52", language).expectation(), [], 0, 0)
    assert Endpoint().pause_after(said) * FRAME_SECONDS == pytest.approx(seconds, abs=0.02)


@pytest.mark.parametrize(
    ("whole", "side", "voice"),
    [
        ("He made it twice. Good point, show me.", "Good point, show me.", "side"),
        ("Sixty-three, and I believe him.", "I believe him.", "whole"),
    ],
)
def test_a_side_that_is_the_same_call_gives_the_voice_and_another_one_nothing(whole, side, voice):
    expectation = after("31").expectation()
    tried = {
        name: Attempt.of(Utterance.typed(words), expectation, [name], 0, 0)
        for name, words in (("whole", whole), ("side", side))
    }
    heard = with_its_side(tried["whole"], tried["side"], 0.4)
    assert (heard.utterance, heard.speech) == (tried["whole"].utterance, [voice])
