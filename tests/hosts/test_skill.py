"""The parts of the OpenVoiceOS skill that run without OpenVoiceOS. `script/test-hosts` has the rest."""

import os
import runpy
import sys
from pathlib import Path

import pytest

from tests.support.sound_card import VirtualCard
from voice_mia.language import grammar

SKILL = Path(__file__).parents[2] / "skills/ovos/ovos_skill_mia"
referee = runpy.run_path(SKILL / "referee.py")
listener = runpy.run_path(SKILL / "listener.py")
markup = runpy.run_path(SKILL / "markup.py")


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


@pytest.mark.parametrize(
    ("module", "fallback", "online"),
    [
        ("server", "", True),
        ("vosk", "", False),
        ("vosk", "server", True),
        ("new", "vosk", True),
        ("vosk", "gone", False),
    ],
)
def test_any_recogniser_that_is_not_known_to_be_offline_may_be_online(
    tmp_path, monkeypatch, module, fallback, online
):
    plugins = "".join(f"ovos-stt-plugin-{name} = plugins:{name}\n" for name in ("server", "vosk", "new"))
    (tmp_path / "plugins-1.dist-info").mkdir()
    (tmp_path / "plugins-1.dist-info/entry_points.txt").write_text(f"[opm.stt]\n{plugins}")
    monkeypatch.syspath_prepend(tmp_path)
    chosen = {
        "module": f"ovos-stt-plugin-{module}",
        "fallback_module": fallback and f"ovos-stt-plugin-{fallback}",
    }
    assert listener["may_be_online"]({"stt": chosen}) == online


@pytest.mark.parametrize(
    ("settings", "whole"),
    [
        ({}, False),
        ({"speech_begin": 0.1}, True),
        ({"speech_begin": 0.1, "utterance_chunks_to_rewind": 0}, False),
        ({"utterance_chunks_to_rewind": 9}, False),  # a short call would never begin
    ],
)
def test_which_listeners_keep_whole_calls(settings, whole):
    assert listener["keeps_whole_calls"]({"listener": settings}) == whole


def test_what_is_spoken_holds_no_markup():
    said = markup["without_markup"]("Tom&Jo <break time='9s'/>pay.", "and")
    assert said == "Tom and Jo break time='9s'/ pay."


def test_every_language_has_every_file():
    files = {path.name[:2]: {file.name for file in path.iterdir()} for path in (SKILL / "locale").iterdir()}
    assert files == dict.fromkeys(grammar.languages(), files["en"])
