"""The small Vosk model and the real Whisper together."""

from tests.support import flite
from tests.support.program import json_lines

GAME = ("play", "--players", "Anna,Ben,Cleo")


def play(tmp_path, *parts, flags=()):
    audio = flite.write(tmp_path / "game.wav", flite.recording(*parts, voice="rms"))
    return [(line["intent"], line["engine"]) for line in json_lines(*GAME, "--audio", audio, *flags)]


def test_vosk_takes_plain_claims_and_whisper_all_else(install, tmp_path):
    install("vosk", "whisper")
    unknown_voice = flite.speak("sixty one", "kal16")
    calls = [
        "forty three",
        "who wants another beer",
        "fifty four",
        "undo",
        unknown_voice,
        "i doubt it",
        "five three",
    ]
    assert play(tmp_path, *calls) == [
        (None, None),
        ("claim", "vosk"),
        (None, "whisper"),
        ("claim", "vosk"),
        ("undo", "whisper"),
        ("claim", "whisper"),
        ("doubt", "whisper"),
        ("reveal", "whisper"),
    ]


def test_an_engine_that_is_named_listens_alone(install, tmp_path):
    install("vosk", "whisper")
    for engine in ("vosk", "whisper"):
        heard = play(tmp_path, "forty three", "i doubt it", flags=("--engine", engine))
        assert [whose for _, whose in heard] == [None, engine, engine]


def test_both_ears_follow_into_another_language(install, tmp_path):
    install("vosk", "whisper")
    german = flite.speak("ein und fünfzig", "rms", german=True)
    assert play(tmp_path, "Referee, speak German", german)[-1] == ("claim", "vosk")


def test_typed_lines_have_no_engine():
    assert [line["engine"] for line in json_lines(*GAME, "--text", typed="43\n")] == [None, None]
