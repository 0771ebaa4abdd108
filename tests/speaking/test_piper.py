"""The real Piper, with its English voice."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from tests.support.installed import piper_voice
from tests.support.program import run
from voice_mia.errors import Trouble
from voice_mia.hosts.single_call import hear_call
from voice_mia.sound import resample
from voice_mia.speaking import natural
from voice_mia.speaking.synthesiser import RATE, Synthesiser


@pytest.fixture
def voice(tmp_path, monkeypatch):
    downloaded = piper_voice()
    monkeypatch.setenv("VOICE_MIA_MODELS", str(tmp_path))
    return shutil.copytree(downloaded.parent, tmp_path / downloaded.parent.name) / downloaded.name


def test_an_installed_voice_is_used_by_itself_and_says_the_words(whisper, voice):
    with closing(Synthesiser(pytest.fail)) as synth:
        assert synth.referees_voice("en") == synth.referees_voice("en", "piper") == str(voice)
        assert synth.referees_voice("de") == synth.voice_for("de")
        assert synth.referees_voice("en", "en-gb") == synth.voice_for("en", "en-gb")
        spoken = resample(synth.render("Sixty-four.", str(voice)), RATE, 16000)
        slow, fast = (synth.render("Ben lied, and is down to two lives.", str(voice), n) for n in (-3, 3))
    assert hear_call(whisper, [np.pad(spoken / 2, 8000)], "en").intent.value == 64
    assert len(slow) > 1.3 * len(fast)


def test_the_system_takes_over_from_a_voice_that_fails(voice):
    voice.write_bytes(b"no model")
    news = []
    with closing(Synthesiser(news.append)) as synth:
        assert synth.referees_voice("en") == synth.voice_for("en")
        named = synth.referees_voice("en", str(voice))
        assert all(synth.render(text, named).any() for text in ("Sixty-four.", "Ben."))
    assert [("the system's takes over" in line) for line in news] == [True]


def test_without_the_extra(voice, monkeypatch):
    monkeypatch.setattr(natural, "available", lambda: False)
    with closing(Synthesiser()) as synth:
        assert synth.referees_voice("en") == synth.voice_for("en")
        with pytest.raises(Trouble, match=r"needs Piper.*pip install"):
            synth.referees_voice("en", voice.stem)


def test_only_the_voices_of_the_tables_language_are_listed(voice):
    english, german = (run("voices", "--lang", language).stdout for language in ("en", "de"))
    assert english.startswith("en_US-ljspeech-medium  (Piper, installed)\n")
    assert ("English" in english, "German" in english, "thorsten" in english) == (True, False, False)
    assert [line.split()[0] for line in german.splitlines()] == ["de_DE-thorsten-medium", "German"]
