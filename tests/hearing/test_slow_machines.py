"""What is chosen for each speed. The times are given, as a test can't rely on a clock."""

import shutil

import pytest

from tests.support import flite
from tests.support.installed import as_first_released
from voice_mia.hosts.single_call import hear_call
from voice_mia.messages.lines import line
from voice_mia.models import engines, folders, speed

BASE, TINY = "whisper-base-onnx1", "whisper-tiny-onnx1"


def values_heard(whisper):
    calls = (flite.recording(text, voice="rms") for text in ("sixty four", "five and three", "two doubles"))
    return [
        heard.intent.value for call in calls if (heard := hear_call(whisper, [call], "en")).decision == "act"
    ]


@pytest.fixture
def load(monkeypatch):
    def load(engine, seconds):
        news = load.news = []
        monkeypatch.setattr(speed, "_measured", lambda folder: seconds[folder.name])
        return engines.load(engine, None, "en", news.append), " ".join(news)

    return load


def test_a_model_of_an_earlier_release_is_made_quicker_once_and_offline(install, load):
    folder = install("whisper") / BASE
    as_first_released(folder)
    whisper, news = load("whisper", {BASE: 0.2})
    assert news == f"Making the model in {folder} quicker. This happens once."
    assert not any(b"MatMulNBits" in path.read_bytes() for path in folder.glob("*.onnx"))
    assert values_heard(whisper) == [64, 53, 22]
    assert (load("whisper", {})[1], folders.intact(folder)) == ("", True)  # nothing is timed again


def test_such_a_model_in_a_folder_of_the_users_is_left_as_it_is(install, tmp_path):
    own = (install("whisper") / BASE).rename(tmp_path / "mine")
    as_first_released(own)
    before = (own / "decoder.onnx").read_bytes()
    assert values_heard(engines.load("whisper", str(own), "en", pytest.fail)) == [64, 53, 22]
    assert (own / "decoder.onnx").read_bytes() == before


def test_where_whisper_is_too_slow(install, load):
    folder = install("vosk", "whisper")
    seconds = {BASE: 3.0, TINY: 0.4}
    alone, news = load("auto", seconds)
    assert alone.engine == "vosk"
    assert "Vosk alone. whisper-base takes 3.0 s for a call here, which is too slow. For whisper-tiny" in news
    assert load.news[0].line == line("vosk_alone", why=line("model_too_slow"))
    insisted, news = load("whisper", seconds)
    assert (insisted.engine, news.startswith("Replies will be late")) == ("whisper", True)
    assert load.news[0].line == line("replies_late")

    shutil.copytree(folder / BASE, folder / TINY)
    both, news = load("auto", seconds)
    assert (both.engine, news) == (
        "auto",
        "Taking whisper-tiny, since whisper-base takes 3.0 s for a call here.",
    )
    assert load.news[0].line == line("smaller_model")
