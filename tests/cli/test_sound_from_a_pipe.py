"""`play --audio -` and `--progress`."""

import io
import json
import os
import subprocess
import wave

import numpy as np
import pytest

from tests.support import flite
from tests.support.program import COMMAND, Running, fails, json_lines, run
from voice_mia.errors import Trouble
from voice_mia.hearing import raw_stream
from voice_mia.sound import RATE, pcm16

GAME = "play", "--players", "Anna,Ben", "--new", "--engine", "vosk", "--audio"


class Trickle(io.RawIOBase):
    def __init__(self, data, size):
        self._data, self._size = io.BytesIO(data), size

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._data.readinto(memoryview(buffer)[: self._size])


def blocks(data, size=4096, stretch=4000):
    return [block.tolist() for block in raw_stream.blocks(io.BufferedReader(Trickle(data, size)), stretch)]


def as_wav(data, rate=RATE):
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(data)
    return file.getvalue()


@pytest.mark.parametrize("size", [1, 3, 1001])
def test_tiny_reads_and_an_odd_end_lose_no_sample(size):
    sound = pcm16(np.sin(np.arange(9001)))
    assert blocks(sound + b"x", size) == blocks(sound)
    assert np.concatenate(blocks(sound)) == pytest.approx(np.sin(np.arange(9001)), abs=0.01)


def test_a_wav_header_is_skipped_or_names_what_is_wrong():
    sound = pcm16(np.sin(np.arange(999)))
    assert blocks(as_wav(sound)) == blocks(sound)
    with pytest.raises(Trouble, match=r"8000 Hz.*arecord"):
        blocks(as_wav(sound, 8000))


def test_a_pipe_that_closes_straight_after_a_call(install):
    install("vosk")
    sound = pcm16(flite.recording("forty three", "sixty five", 0.0)) + b"x"
    done = subprocess.run([*COMMAND, *GAME, "-", "--json"], input=sound, capture_output=True, check=True)
    assert [json.loads(line)["value"] for line in done.stdout.splitlines()] == [None, 43, 65]


def test_progress_follows_each_stretch_and_its_lines_without_waiting_for_more(install):
    install("vosk")
    sound, size, values = pcm16(flite.recording("forty three", "sixty five")), 2 * 2080, []
    with Running(*GAME, "-", "--json", "--progress", 0.13) as program:
        assert program.next()["said"] == "Anna starts."
        for n in range(1, len(sound) // size + 1):
            os.write(program.process.stdin.fileno(), sound[(n - 1) * size : n * size])
            while "progress" not in (line := program.next()):
                assert 0.13 * (n - 1) < line["at"] <= 0.13 * n
                values.append(line["value"])
            assert line == {"progress": round(0.13 * n, 2)}
        program.process.stdin.close()
        assert (values, program.wait()) == ([43, 65], 0)


def test_progress_through_a_file(install, tmp_path):
    install("vosk")
    path = flite.write(tmp_path / "game.wav", flite.recording("forty three")[: round(2.7 * RATE)])
    lines = json_lines(*GAME, path, "--progress", 0.5)
    times = [line.get("progress", line.get("at")) for line in lines]
    assert [line["progress"] for line in lines if "progress" in line] == [0.5, 1, 1.5, 2, 2.5]
    assert (len(lines), times) == (7, sorted(times))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--audio", "-", "--progress", "1"], "needs --audio and --json"),
        (["--text", "--json", "--progress", "1"], "needs --audio and --json"),
        (["--audio", "-", "--json", "--speaking"], "needs --json and the loudspeaker"),
        *(
            (["--audio", "-", "--json", "--progress", seconds], "out of range")
            for seconds in ("0", "-1", "nan", "inf")
        ),
    ],
)
def test_progress_that_cannot_be(flags, cause):
    assert cause in fails("play", *flags, status=2)


@pytest.mark.linux
def test_a_terminal_is_no_sound():
    ours, theirs = os.openpty()
    done = run("play", "--audio", "-", typed=None, stdin=theirs)
    os.close(ours), os.close(theirs)
    assert (done.returncode, "is a terminal" in done.stderr) == (2, True)
