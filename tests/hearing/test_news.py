"""What is wrong with a model or a voice is told to the table, which may have no screen."""

import shutil

import pytest

from tests.support import flite
from tests.support.installed import piper_voice
from tests.support.program import eventually, json_lines
from voice_mia.cli.equipment import equipment
from voice_mia.cli.news import News
from voice_mia.errors import Notice
from voice_mia.messages.lines import line
from voice_mia.room.sound_card import SoundCard
from voice_mia.table import Table
from voice_mia.terminal.views import View

GERMAN_VOSK = "vosk-model-small-de-0.15"


@pytest.fixture
def said(tmp_path):
    def said(*calls, flags=()):
        audio = flite.write(tmp_path / "game.wav", flite.recording(*calls or [0.5], voice="rms"))
        return [each["said"] for each in json_lines("--players", "Anna,Ben", "--audio", audio, *flags)]

    return said


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "A speech model is missing. Download it when this computer is online. We can play, but I may"),
        ("de", "Ein Sprachmodell fehlt. Ladet es herunter, wenn der Rechner online ist. Wir können spielen"),
    ],
)
def test_whisper_is_missing(install, said, language, words):
    install("vosk")
    assert words in said(flags=("--lang", language))[0]


def test_whisper_is_damaged_and_that_is_said_once(install, said):
    (install("vosk", "whisper") / "whisper-base-onnx1/vocabulary.json").unlink()
    opening, claim = said("forty three")
    assert "A speech model is damaged. Download it again." in opening
    assert claim == "Forty-three. Ben."


def test_whisper_alone_needs_no_remark(install, said):
    install("whisper")
    assert "model" not in said()[0]


def test_the_tuning_cannot_be_kept(install, said):
    (install("whisper") / ".lock").mkdir()  # nothing can be installed, even by root
    assert "I'll hear less well in noise" in said()[0]


def test_news_after_a_switch_is_in_the_new_language(install, said):
    (install("vosk", "whisper") / GERMAN_VOSK / "am/final.mdl").write_bytes(b"")
    opening, switch = said("Referee, speak German")
    assert ("model" in opening, switch.startswith("Ein Sprachmodell ist beschädigt.")) == (False, True)


def test_why_a_switch_fails_is_in_the_old_language(install, said):
    shutil.rmtree(install("vosk") / GERMAN_VOSK)
    assert said("referee speak german", flags=("--engine", "vosk"))[1] == (
        "A speech model is missing. Download it when this computer is online. I can't switch language."
    )


def test_the_systems_voice_says_why_it_takes_over(tmp_path, monkeypatch):
    (broken := tmp_path / "broken.onnx").write_bytes(b"no model")
    shutil.copy(f"{piper_voice()}.json", f"{broken}.json")
    monkeypatch.setattr(SoundCard, "check", lambda _: None)  # the test takes the loudspeaker's place
    table = Table()
    with equipment(table, View(), str(broken), None, None) as (_, voice):
        voice.say(table.phrase([line("microphone_back")]))
        eventually(lambda: (voice.mouth.pull(20_000), not voice.mouth.busy)[1])
    assert " ".join(text for _, text in voice.mouth.recent) == table.sentence(
        line("microphone_back"), line("voice_replaced")
    )


def test_a_download_is_announced_at_once_and_not_afterwards():
    shown, told = [], []
    news = News(shown.append)
    news.on_wait = told.append
    for text in ("Converting.", Notice("Downloading.", line("downloading"), passing=True)):
        news(text)
    assert (shown, told, news.take()) == (["Converting.", "Downloading."], [line("downloading")], [])
