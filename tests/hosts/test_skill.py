"""The parts of the OpenVoiceOS skill that run without OpenVoiceOS. `script/test-hosts` has the rest."""

import os
import runpy
import sys
from pathlib import Path

from tests.support.sound_card import VirtualCard
from voice_mia.language import grammar

SKILL = Path(__file__).parents[2] / "skills/ovos/ovos_skill_mia"
referee = runpy.run_path(SKILL / "referee.py")


def test_the_command_is_found_off_the_path_and_played_through_its_json(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", os.defpath)
    assert referee["find"]("no-such-command") is None
    game = referee["Referee"](referee["find"]("voice-mia"), "de", True, "--players 'Anna, Ben'")
    replies = game.replies()
    assert next(replies)["state"]["turn"] == "Anna"
    game.type("vier\nund sechzig")
    assert next(replies)["said"] == "Vierundsechzig. Ben."
    game.end()
    game.type("glaub ich nicht")
    assert (list(replies), game.failed()) == ([], False)


def test_it_sees_a_sound_card_only_where_there_is_one(monkeypatch):
    command = str(Path(sys.executable).with_name("voice-mia"))
    with VirtualCard(echo=False) as card:
        for name, value in card.env.items():
            monkeypatch.setenv(name, value)
        assert referee["has_sound_card"](command)
    assert not referee["has_sound_card"](command)


def test_every_language_has_every_file():
    files = {path.name[:2]: {file.name for file in path.iterdir()} for path in (SKILL / "locale").iterdir()}
    assert files == dict.fromkeys(grammar.languages(), files["en"])
