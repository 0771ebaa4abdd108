"""Which microphone and loudspeaker are opened, on a stand-in for PortAudio."""

import json
import os
import shutil
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.program import eventually
from voice_mia.errors import Trouble
from voice_mia.room import devices, sound_card
from voice_mia.room.microphone import Microphone
from voice_mia.room.sound_card import SoundCard
from voice_mia.speaking.mouth import Mouth
from voice_mia.speaking.synthesiser import Synthesiser

JABRA, LAPTOP = ["Jabra Speak", "Core Audio", 1, 2], ["MacBook", "Core Audio", 1, 2]
HDMI, USB = ["vc4-hdmi: MAI PCM (hw:0,0)", "ALSA", 0, 2], ["Jabra: USB Audio (hw:2,0)", "ALSA", 1, 2]


@pytest.fixture
def plug(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "support/portaudio.py", tmp_path / "sounddevice.py")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setenv("HARDWARE", str(tmp_path / "hardware"))
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(sound_card, "LOOK_EVERY", 0.1)

    def plug(*hardware):
        (tmp_path / "next").write_text(json.dumps(hardware))
        (tmp_path / "next").replace(tmp_path / "hardware")

    yield plug
    del sys.modules["sounddevice"]


@contextmanager
def listening(microphone=None, loudspeaker=None):
    with (
        closing(Mouth(Synthesiser(), pytest.fail)) as mouth,
        closing(SoundCard(mouth, microphone, loudspeaker)) as card,
    ):
        card.check()
        card.open()
        news = []
        yield Microphone(card, mouth, lambda line: news.append(line.key)), news


def opened():
    return [stream.device for stream in devices.portaudio().streams]


def test_it_returns_to_the_speakerphone_that_was_unplugged(plug):
    plug(JABRA, LAPTOP)
    with listening() as (microphone, news):
        plug(LAPTOP)
        eventually(lambda: (microphone.read(), opened())[1] == [LAPTOP, LAPTOP])
        plug(LAPTOP, JABRA)
        eventually(lambda: (microphone.read(), opened())[1] == [JABRA, JABRA])
    assert news[-2:] == ["microphone_back"] * 2


def test_nothing_stands_in_for_a_device_that_the_user_named(plug):
    plug(HDMI, USB, ["Webcam (hw:3,0)", "ALSA", 1, 0])
    with listening("jabra") as (microphone, news):
        plug(HDMI, ["Webcam (hw:3,0)", "ALSA", 1, 0])
        eventually(lambda: (microphone.read(), opened())[1] == [HDMI])
        plug(HDMI, renumbered := ["Jabra: USB Audio (hw:4,0)", "ALSA", 1, 2])
        eventually(lambda: (microphone.read(), opened())[1] == [renumbered] * 2)
    assert news[-1] == "microphone_back"


@pytest.mark.parametrize(
    ("hardware", "named", "loudspeaker"),
    [
        ([HDMI, USB], None, USB),
        ([HDMI, USB], "hdmi", HDMI),
        ([HDMI, ["Webcam (hw:1,0)", "ALSA", 1, 0]], None, HDMI),
        ([["pulse", "ALSA", 0, 32], HDMI, USB], None, ["pulse", "ALSA", 0, 32]),
    ],
)
def test_without_a_sound_server_it_speaks_through_the_card_that_it_listens_with(
    plug, hardware, named, loudspeaker
):
    plug(*hardware)
    with listening(loudspeaker=named):
        assert opened()[1] == loudspeaker


def test_on_windows_a_number_means_that_very_entry(plug):
    plug(mme := ["Jabra", "MME", 1, 2], wasapi := ["Jabra", "Windows WASAPI", 1, 2])
    with listening("1"):
        assert opened() == [wasapi, mme]
        assert [stream.latency for stream in devices.portaudio().streams] == [0.04, 0.08]


@pytest.mark.parametrize("rates", [(48000, 16000, 48000), (16000, 16000, 48000), (44100, 48000, 44100)])
def test_each_direction_gets_a_rate_that_it_can_do(plug, rates):
    plug([*USB, *rates])
    with closing(Mouth(Synthesiser(), pytest.fail)) as mouth, closing(SoundCard(mouth, None, None)) as card:
        card.check()
        card.open()
        assert [stream.samplerate for stream in devices.portaudio().streams] == list(rates[1:])
        assert mouth.rate == rates[2]
        blocks = [eventually(card.read) for _ in range(100)]
    for kind in ("input", "output"):  # 20 ms at the listening rate
        lengths = [len(block.samples) for block in blocks if block.kind == kind]
        assert sum(lengths) / len(lengths) == pytest.approx(320, rel=0.15)


def test_a_device_that_takes_no_rate_is_named(plug):
    plug([*USB, 48000, 1, 1])
    with pytest.raises(Trouble, match=r"Can't open Jabra.*sample rate.*--input-device"), listening():
        pass
