"""What is chosen for each speed. The times are given, as a test can't rely on a clock."""

import shutil

import pytest

from tests.support import flite
from tests.support.installed import slow_down
from voice_mia.hearing import engines
from voice_mia.hearing.whisper import speed
from voice_mia.hosts.single_call import hear_call

BASE, TINY = "whisper-base-onnx1", "whisper-tiny-onnx1"


@pytest.fixture
def load(monkeypatch):
    def load(engine, seconds):
        news = []
        monkeypatch.setattr(speed, "_measured", lambda folder: seconds[folder.name])
        return engines.load(engine, None, "en", news.append), " ".join(news)

    return load


def test_a_slow_kernel_is_replaced_once_and_the_other_hears_too(install, load):
    folder = install("whisper")
    slow_down(folder / BASE)
    whisper, news = load("whisper", {BASE: 9.0, f"{BASE}-portable": 1.0})
    assert news == "Whisper takes 9.0 s for a call here. Trying another kernel, once."
    assert b"MatMulNBits" not in (folder / f"{BASE}-portable/decoder.onnx").read_bytes()
    calls = {"sixty four": 64, "five and three": 53, "two doubles": 22}
    heard = {text: hear_call(whisper, [flite.recording(text, voice="rms")], "en") for text in calls}
    assert {text: each.decision == "act" and each.intent.value for text, each in heard.items()} == calls
    assert load("whisper", {})[1] == ""  # nothing is timed again


def test_where_whisper_is_too_slow(install, load):
    folder = install("vosk", "whisper")
    seconds = {BASE: 3.0, f"{BASE}-portable": 2.9, TINY: 0.4}
    alone, news = load("auto", seconds)
    assert alone.engine == "vosk"
    assert "Vosk alone. whisper-base takes 3.0 s for a call here, which is too slow. For whisper-tiny" in news
    insisted, news = load("whisper", seconds)
    assert (insisted.engine, news.startswith("Replies will be late")) == ("whisper", True)

    shutil.copytree(folder / BASE, folder / TINY)
    both, news = load("auto", seconds)
    assert (both.engine, news) == (
        "auto",
        "Taking whisper-tiny, since whisper-base takes 3.0 s for a call here.",
    )
