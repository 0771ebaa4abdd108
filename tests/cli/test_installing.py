"""The package, away from the checkout."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import flite
from tests.support.program import Running, json_lines
from tests.support.watching import fetch

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """How to run it."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True
    )
    start = (
        f"import voice_mia; assert voice_mia.__file__.startswith({str(site)!r}); import voice_mia.__main__"
    )
    return {"command": [sys.executable, "-c", start], "env": {"PYTHONPATH": str(site)}, "cwd": tmp_path}


def test_a_wheel_plays_a_typed_game(installed):
    lines = json_lines(
        "--text", "--players", "Anna,Ben", "--rule", "lives=1", typed="64\nliar\n53\n", **installed
    )
    assert lines[-1]["state"]["winner"] == "Ben"


@pytest.mark.linux
def test_a_wheel_hears_a_recording_and_plays_a_game(installed, whisper, tmp_path):
    game = flite.write(
        tmp_path / "game.wav", flite.recording("sixty four", "I doubt it", "five and three", voice="rms")
    )
    lines = json_lines(
        "play",
        "--engine",
        "whisper",
        "--audio",
        game,
        "--players",
        "Anna,Ben",
        "--rule",
        "lives=1",
        **installed,
    )
    assert [line["intent"] for line in lines] == [None, "claim", "doubt", "reveal"]
    assert lines[-1]["state"]["winner"] == "Ben"
    assert 0 == lines[0]["at"] < lines[1]["at"] < lines[2]["at"]


def test_a_wheel_serves_the_page(installed):
    with Running("--text", "--json", "--page", "--page-port", 0, "--lang", "de", **installed) as game:
        link = game.next()["page"]
        page = fetch(link).read().decode()
        files = re.findall(r'(?:href|src)="(\w+\.\w+)"', page)
        assert "Wer spielt mit?" in page and [fetch(link + name).status for name in files] == [200] * 4
