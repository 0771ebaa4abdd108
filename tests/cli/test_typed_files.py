"""A typed game, as editors and shells save it."""

import codecs
import io
import json
import subprocess

import pytest

from tests.support.program import COMMAND, Running, json_lines
from voice_mia import text_files

GAME = ("play", "--text", "--json", "--lang", "de", "--players", "Anna,Ben")
LINES = ["zweiunddreißig", "fünf vier", "Mäxchen"]


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("utf-16-be", "\r"),
        ("cp1252", "\r\n"),
    ],
)
def test_it_is_the_same_game(encoding, ending):
    done = subprocess.run([*COMMAND, *GAME], input=ending.join(LINES).encode(encoding), capture_output=True)
    lines = [json.loads(line) for line in done.stdout.splitlines()[1:]]
    assert [(line["heard"], line["value"]) for line in lines] == list(zip(LINES, (32, 54, 21), strict=True))
    assert done.stderr == b""


@pytest.mark.parametrize("typed", ["\x1b[31mfünf vier\x1b[0m\n", "„fünf vier“\n"])
def test_one_short_line_with_colours_or_quotes(typed):
    assert json_lines(*GAME, typed=typed)[1]["value"] == 54


def test_the_encoding_may_change_after_the_first_line():
    with Running(*GAME) as program:
        program.type("32")
        program.next(), program.next()
        program.process.stdin.buffer.write("fünf vier\n".encode("cp1252"))
        program.process.stdin.flush()
        assert program.next()["heard"] == "fünf vier"
        program.process.stdin.buffer.write("fünf drei\n".encode("cp850"))
        program.process.stdin.flush()
        program.complains("Give the game as UTF-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line",
    [
        "ü",
        "64!",
        "64 €",
        "ÄÖÜ",
        "it’s true",
        "Theda | - | Wo vööl Pinkel harren ji nu? Ik mutt dat upschrieven.",
    ],
)
def test_lines_that_mislead_a_detector(encoding, line):
    stream = io.BufferedReader(io.BytesIO(f"{line}\n{line}".encode(encoding)))
    assert list(text_files.lines(stream, 200)) == [f"{line}\n", line]


def test_utf_16_on_a_pipe_is_answered_line_by_line():
    encode = codecs.getincrementalencoder("utf-16")().encode
    with Running(*GAME) as program:
        program.next()
        for line in ("„drei zwei“", "„fünf vier“"):
            program.process.stdin.buffer.write(encode(f"{line}\r\n"))
            program.process.stdin.flush()
            assert program.next()["heard"] == line
