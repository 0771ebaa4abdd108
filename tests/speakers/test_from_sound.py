"""The real program, with each real recogniser, on sound from a pipe."""

import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from tests.support import flite
from tests.support.program import COMMAND
from tests.support.talking import Aloud
from voice_mia.sound import pcm16

SCRIPT = [("slt", "thirty two"), ("rms", "forty one"), ("awb", "forty three")]
SCRIPT += [("slt", "fifty two"), ("rms", "fifty four"), ("awb", "sixty five")]
NAMES = ["Anna", "Ben", "Cleo"]
WATCHED = """
import os, sys
def watch(event, details):
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(details[0], int)
    if writes or event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        os.write(2, f"watched: {details[0] if writes else event}\\n".encode())
sys.dont_write_bytecode = True
sys.addaudithook(watch)
import voice_mia.__main__
"""


def play(*flags, script=SCRIPT, command=COMMAND):
    """The JSON lines, and the messages."""
    sound = pcm16(flite.recording(*(flite.speak(words, voice) for voice, words in script)))
    game = ["play", "--json", "--audio", "-", "--players", ",".join(NAMES), *flags]
    done = subprocess.run([*command, *game], input=sound, capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


def speakers(lines):
    return [line["speaker"] for line in lines if line["heard"]]


@pytest.mark.parametrize("engine", ["whisper", "vosk"])
def test_it_names_the_speakers_from_the_second_lap(install, engine):
    install(engine)
    lines, _ = play("--engine", engine)
    assert (speakers(lines)[3:], lines[-1]["state"]["claim"]) == (NAMES, 65)


def test_a_restart_learns_the_voices_again(install):
    install("vosk")
    play()
    resumed = [("slt", "yes"), ("slt", "double one"), ("rms", "double two"), ("awb", "double three")]
    lines, _ = play(script=[*resumed, ("slt", "double four")])
    assert (speakers(lines)[1::3], lines[-1]["state"]["claim"]) == ([None, "Anna"], 44)


def test_voiceprints_are_never_written_logged_or_sent(install, monkeypatch, tmp_path):
    """A game with them leaves the same files as one without, and says nothing more than who spoke."""
    install("vosk")
    traces = []
    for flags in ([], ["--no-voiceprints"]):
        monkeypatch.setenv("VOICE_MIA_HOME", str(home := tmp_path / f"home{len(flags)}"))
        lines, messages = play("--engine", "vosk", *flags, command=[sys.executable, "-c", WATCHED])
        assert any(speakers(lines)) == (not flags)
        assert all(row.startswith(f"watched: {home}") for row in messages.splitlines())
        written = [
            re.sub(rb"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{6}", b"the night's name", path.read_bytes())
            for path in sorted(home.rglob("*"))
            if path.is_file() and path.name != "order.json"
        ]
        traces.append(
            (written, messages.count("\n"), [line | {"speaker": 0, "certainty": 0} for line in lines])
        )
    assert traces[0] == traces[1]
    assert b"Claim" in b"".join(traces[0][0])


def test_a_voiceprint_has_no_printed_form_and_is_no_part_of_a_reply(voiceprinter):
    evening, voiceprint = Aloud(voiceprinter), voiceprinter.of(flite.speak("thirty-two"))
    evening.speak("Anna: thirty-two")
    assert "array" not in repr(voiceprint)
    assert voiceprint.point.tobytes() not in pickle.dumps((evening.last, evening.table.conversation))


def test_without_the_model_it_plays_on_and_says_so_once(install):
    models = install("vosk")
    (models / "resemblyzer-onnx1").rename(models / "elsewhere")
    lines, messages = play("--engine", "vosk")
    assert [line["said"].count("can't tell your voices apart") for line in lines] == [1] + [0] * 6
    assert (messages.count("\n"), "models download resemblyzer" in messages) == (1, True)
    assert (speakers(lines), lines[-1]["state"]["claim"]) == ([None] * 6, 65)
    lines, messages = play("--engine", "vosk", "--no-voiceprints", "--new")
    assert (lines[0]["said"], messages) == ("Anna starts.", "")


def test_a_voiceprint_does_not_depend_on_the_level(voiceprinter):
    speech = flite.speak("sixty-four")
    loud, soft = (voiceprinter.of(speech * np.float32(gain)).point for gain in (1, 0.02))
    assert loud == pytest.approx(soft, abs=1e-3)
