"""Recordings as phones, browsers and badly wired microphones make them."""

import av
import numpy as np
import pytest
import soundfile
import soxr

from tests.support import flite
from tests.support.program import json_lines
from voice_mia.errors import Trouble
from voice_mia.hearing import recording

CALL = "sixty four"


def encoded(path, codec, samples):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples, 16000, 48000)[None], "flt", "mono")
        frame.rate = 48000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def test_they_are_all_heard(whisper, tmp_path):
    call = flite.recording(CALL, voice="rms")
    files = [
        encoded(tmp_path / "phone.m4a", "aac", call),
        encoded(tmp_path / "browser.webm", "libopus", call),
        encoded(tmp_path / "renamed.m4a", "aac", call).rename(tmp_path / "Aufnahme 12:30 für Jürgen.wav"),
        flite.write(tmp_path / "inverted.wav", np.c_[call, -call]),
        flite.write(tmp_path / "one-sided.wav", np.c_[0 * call, call]),
        flite.write(tmp_path / "offset.wav", call + 0.45),
        flite.write(tmp_path / "surround.wav", np.tile(call[:, None], 8)),
    ]
    lines = json_lines("hear", "--engine", "whisper", *files)
    assert [(line["value"], line["verdict"]) for line in lines] == [(64, "act")] * len(files)


@pytest.mark.parametrize("kind", ["wav", "mp3", "ogg"])
def test_a_recording_that_was_cut_off_is_heard_as_far_as_it_goes(tmp_path, kind):
    path = tmp_path / f"cut.{kind}"
    soundfile.write(path, flite.recording(*[CALL] * 4), 16000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert sum(map(len, recording.blocks(path))) > 5 * 16000


def test_damage_in_the_middle_is_named(tmp_path):
    soundfile.write(path := tmp_path / "torn.flac", flite.recording(CALL, CALL), 16000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(Trouble, match=r"torn\.flac: Invalid data"):
        list(recording.blocks(path))


def test_an_unknown_encoding_is_named(tmp_path):
    flite.write(path := tmp_path / "dictaphone.wav", flite.recording(CALL))
    wav = path.read_bytes()
    path.write_bytes(wav[:20] + b"\x34\x12" + wav[22:])  # the number of the encoding
    with pytest.raises(Trouble, match=r"dictaphone\.wav: its sound has an unknown encoding"):
        recording.check(path)


def test_a_playlist_is_not_followed(tmp_path):
    flite.write(tmp_path / "call.wav", flite.recording(CALL))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile call.wav\n")
    with pytest.raises(Trouble, match="Can't read the recording"):
        list(recording.blocks(tmp_path / "list.wav"))


def test_a_title_in_latin_1_is_no_obstacle(tmp_path):
    with soundfile.SoundFile(path := tmp_path / "titled.wav", "w", 16000, 1) as file:
        file.title = "M?xchen"
        file.write(call := flite.recording(CALL))
    path.write_bytes(path.read_bytes().replace(b"M?xchen", "Mäxchen".encode("latin-1")))
    assert sum(map(len, recording.blocks(path))) == len(call)


@pytest.mark.parametrize(("rate", "channels"), [(22050, 1), (44100, 2), (32000, 2)])
def test_joined_recordings_of_two_forms_are_both_heard(whisper, tmp_path, rate, channels):
    parts = []
    for words, its_rate, its_channels in ((CALL, 44100, 1), ("I doubt it", rate, channels)):
        samples = soxr.resample(flite.recording(words, voice="rms"), 16000, its_rate)
        soundfile.write(part := tmp_path / "part.mp3", np.tile(samples[:, None], its_channels), its_rate)
        parts.append(part.read_bytes())
    (path := tmp_path / "joined.mp3").write_bytes(b"".join(parts))
    lines = json_lines("play", "--engine", "whisper", "--players", "Anna,Ben", "--audio", path)
    assert [line["intent"] for line in lines[1:]] == ["claim", "doubt"]
