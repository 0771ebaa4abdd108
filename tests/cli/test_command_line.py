import io

import pytest
from rich.console import Console

from tests.support import flite
from tests.support.program import fails, json_lines, run
from tests.support.talking import Evening
from voice_mia.game.house_rules import VALUES
from voice_mia.terminal.scoreboard import board

GAME = ("play", "--text", "--players", "Anna,Ben,Cleo")


def test_json_has_one_line_for_each_utterance():
    ready, claim, talk, long = json_lines(
        *GAME, typed=f"\ufefftwo doubles\r\n\n  \nnice weather\n{'a' * 1_000_000}"
    )
    assert (ready["heard"], ready["said"]) == (None, "Anna starts.")
    assert claim.items() >= {"at": 0, "heard": "two doubles", "intent": "claim", "value": 22}.items()
    lives = {"Anna": 3, "Ben": 3, "Cleo": 3}
    state = {"phase": "claim", "turn": "Ben", "claim": 22, "claimant": "Anna", "direction": 1, "lives": lives}
    assert (
        claim["state"].items()
        >= (state | {"paid": dict.fromkeys(lives, 0), "out": [], "winner": None}).items()
    )
    assert list(claim["state"]["rules"]) == list(VALUES)
    assert (talk["intent"], talk["value"], talk["said"], long["state"]) == (None, None, "", claim["state"])


def test_plain_lines_and_play_as_the_default_command():
    assert run(*GAME[1:], typed="43\n").stdout == "Anna starts.\n> 43\nForty-three. Ben.\n"


@pytest.mark.parametrize(
    ("env", "said"), [({"LANG": "de_AT.UTF-8"}, "Anna fängt an."), ({"LANG": "fr_FR"}, "Anna starts.")]
)
def test_the_language_follows_the_system(env, said):
    assert json_lines(*GAME, env=env)[0]["said"] == said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--players", "Anna"], "2 to 20 players"),
        (["--players", "Anna,Ben,anna"], "given twice"),
        (["--players", "Anna," + "x" * 99], "too long"),
        (["--rule", "hamburgr=on"], "Did you mean hamburger?"),
        (["--preset", "dansk"], "Did you mean danish?"),
        (["--lang", "xx"], "--lang"),
        (["--loud"], "--louder"),
        (["--audio", "x.wav"], "Use one of them"),
    ],
)
def test_wrong_flags(arguments, cause):
    assert cause in fails("play", "--text", *arguments, status=2)


@pytest.mark.linux
def test_unreadable_recordings_and_bad_model_folders(tmp_path):
    (tmp_path / "text.wav").write_text("not sound")
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    assert "Give a WAV" in fails("hear", tmp_path / "text.wav")
    assert "No such file" in fails("play", "--audio", tmp_path / "none.wav")
    assert "no model folder" in fails("hear", call, "--model", tmp_path / "none")
    assert "not a Vosk model" in fails("hear", call, "--model", tmp_path)
    assert "not a Whisper model" in fails("hear", call, "--model", tmp_path, "--engine", "whisper")
    (tmp_path / "encoder.onnx").touch()
    assert "damaged" in fails("hear", call, "--model", tmp_path)


def without(tmp_path, library):
    """An environment in which the loader can't find a library, as on a machine that lacks it."""
    (tmp_path / "sitecustomize.py").write_text(f"""
import ctypes, ctypes.util
find, load = ctypes.util.find_library, ctypes.cdll.LoadLibrary
ctypes.util.find_library = lambda name: None if {library!r} in name else find(name)
ctypes.cdll.LoadLibrary = lambda name: load(name.replace({library!r}, "missing"))
""")
    return {"PYTHONPATH": str(tmp_path)}


@pytest.mark.linux
def test_missing_portaudio(tmp_path):
    env = without(tmp_path, "portaudio")
    assert "apt install libportaudio2" in fails("play", env=env)
    assert json_lines(*GAME, env=env)[0]["said"] == "Anna starts."


@pytest.mark.linux
def test_missing_espeak(tmp_path):
    assert "apt install espeak-ng" in fails(
        "demo", "--out", tmp_path / "x.wav", env=without(tmp_path, "espeak")
    )


@pytest.mark.linux
def test_no_microphone(tmp_path):
    (tmp_path / "asound.conf").write_text("pcm.unplugged { type hw card 31 }")
    message = fails("play", env={"ALSA_CONFIG_PATH": str(tmp_path / "asound.conf")})
    assert all(part in message for part in ("No microphone", "demo", "--text"))


def test_rules_lists_every_key():
    listed = run("rules").stdout
    assert all(f"{key} = " in listed for key in VALUES)
    assert "--preset danish" in listed


def test_the_scoreboard_shows_the_table_and_obeys_no_markup():
    evening, screen = Evening("[red]Anna,{0}Ben,Cleo"), io.StringIO()
    evening.say("54")
    heard = evening.last.understood._replace(text="\x1b[2Jfifty-four")
    Console(file=screen, width=80).print(board(evening.last, heard, evening.last.said, 5, 80))
    shown = screen.getvalue()
    assert all(
        part in shown
        for part in ("[red]Anna", "Fifty-four. {0}Ben.", "♥ ♥ ♥", "→", "To beat: fifty-four", "█████░")
    )
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "typed",
    [
        "Andy, Anna Lena and Sigmund",
        "Andy, Anna Lena, and Sigmund.",
        "Andy und Anna Lena UND Sigmund",
        "Andy;Anna Lena&Sigmund",
        " Andy ,, Anna   Lena ; & Sigmund , ",
        "Andy\nAnna Lena\tand\tSigmund",
    ],
)
def test_players_as_people_type_a_list(typed):
    (opening,) = json_lines("--text", "--players", typed)
    assert list(opening["state"]["lives"]) == ["Andy", "Anna Lena", "Sigmund"]


def test_computers_can_be_such_a_list_too():
    opening, *_ = json_lines("--text", "--players", "Anna, Robo & Hal", "--computer", "Robo and Hal")
    assert opening["state"]["computers"] == ["Robo", "Hal"]
