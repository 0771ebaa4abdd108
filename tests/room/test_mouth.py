from contextlib import closing

import numpy as np
import pytest

from tests.support import flite
from tests.support.program import eventually
from voice_mia.errors import Trouble
from voice_mia.hosts import sound_check as check
from voice_mia.messages.intents import Doubt
from voice_mia.speaking.mouth import Mouth, Sentence
from voice_mia.speaking.synthesiser import RATE, Synthesiser


@pytest.fixture(scope="module")
def synth():
    with closing(Synthesiser()) as synth:
        yield synth


def spoken(mouth):
    eventually(lambda: mouth.pull(20_000) is not None and not mouth.busy)
    return [text for _, text in mouth.recent]


def test_stale_lines_are_dropped_but_never_a_penalty(synth):
    voice = synth.voice_for("en")
    with closing(Mouth(synth, pytest.fail)) as mouth:
        mouth.say([Sentence("Ben lied.", voice, vital=True), Sentence("Cleo starts.", voice)])
        eventually(lambda: mouth.pull(2000).any())
        mouth.interrupt()
        assert not mouth.pull(2000).any()
        mouth.say([Sentence("Forty-three.", voice)])
        assert spoken(mouth) == ["Ben lied.", "Forty-three."]


def test_every_sentence_comes_back_whole(synth):
    voice = synth.voice_for("en")
    lengths = [len(synth.render(f"Sixty-four{'.' * (n % 3 + 1)}{' ' * n}", voice)) for n in range(60)]
    assert RATE / 2 < min(lengths) <= max(lengths) < min(lengths) * 1.3
    assert (
        len(synth.render("Sixty-four.", voice, speed=2))
        < min(lengths)
        < len(synth.render("Sixty-four.", voice, -2))
    )


def test_markup_is_not_obeyed(synth):
    voice = synth.voice_for("en")
    plain = len(synth.render("Ben 50S hello", voice))
    assert len(synth.render("<Ben> \x0150S [[hello]]", voice)) == pytest.approx(plain, rel=0.1)


def test_a_missing_german_voice_is_explained(synth):
    assert "de" in synth.voice_for("de")
    with closing(Synthesiser()) as poorer:
        poorer.voices = lambda: [voice for voice in synth.voices() if "German" not in voice.name]
        with pytest.raises(Trouble, match="No German voice is installed"):
            poorer.voice_for("de")


@pytest.mark.parametrize(
    ("gain", "noise", "echo", "advice"),
    [
        (1, 0.001, 0.1, ["check_level_good", "check_echo_good"]),
        (8, 0.001, 0.1, ["check_clipping", "check_echo_good"]),
        (0.01, 0.00001, 0.0, ["check_too_quiet", "check_echo_good"]),
        (0.2, 0.03, 1.5, ["check_noisy", "check_echo"]),
    ],
)
def test_the_sound_checks_advice(gain, noise, echo, advice):
    voice = flite.speak("sixty four")
    room = check.Room(
        voice * echo,
        np.random.default_rng(0).normal(0, noise, 16000),
        [(Doubt(), (voice * gain).clip(-1, 1))],
    )
    assert [line.key for line in check.advice(room)] == advice
