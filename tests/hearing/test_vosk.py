"""The real libvosk, on the small models that the tests build."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.support import flite
from tests.support.installed import with_a_finished_graph
from tests.support.program import fails, json_lines
from tests.support.talking import Evening
from voice_mia.hearing.kaldi import agreement
from voice_mia.hearing.kaldi.vocabulary import Vocabulary
from voice_mia.hearing.recogniser import recognise
from voice_mia.hosts.single_call import hear_call
from voice_mia.messages.readings import Decision
from voice_mia.models import engines


@pytest.fixture(scope="module")
def vosk(vosk_models):
    return engines.load("vosk", str(vosk_models / "en"), "en", print)


def play(tmp_path, model, calls, *arguments, german=False, **options):
    audio = flite.write(tmp_path / "game.wav", flite.recording(*calls, voice="rms", german=german))
    return json_lines("play", "--engine", "vosk", "--model", model, "--audio", audio, *arguments, **options)


def test_a_whole_game_with_its_set_up(vosk_models, tmp_path):
    setup = ["anna ben and david", "yes", "we play with two lives", "start"]
    game = ["forty three", "who wants another beer", "two doubles", "i doubt it", "sixty four"]
    game += ["fifty one", "no fifty four", "i don't believe you", "it's true", "meier", "he lied"]
    game += ["snake eyes", "liar", "five and three"]
    lines = play(tmp_path, vosk_models / "en", setup + game)
    assert [line["state"]["claim"] for line in lines[5:8]] == [43, 43, 22]
    assert (lines[-1]["state"]["winner"], lines[-1]["state"]["paid"]) == (
        "David",
        {"Anna": 2, "Ben": 2, "David": 0},
    )


TALK = """\
i paid sixty four dollars for that|my mum turns fifty three on friday|no doubt about it|what about it
i love it|double check that|my brother is such a liar sometimes|pass me the chips|later|sixty seven
seventy four|sixteen|fifty fifty|is there any lemonade in the fridge
the train was twenty two minutes late|open the window please|maria|nine|very funny"""


@pytest.mark.parametrize("voice", ["slt", "rms"])
def test_calls_are_acted_on_and_talk_is_not(vosk, voice):
    def heard(text):
        return hear_call(vosk, [flite.recording(text, voice=voice)], "en")

    calls = {
        "sixty four": 64,
        "five two": 52,
        "thirty one": 31,
        "double six": 66,
        "three doubles": 33,
        "meier": 21,
    }
    assert {
        text: (found := heard(text)).decision is Decision.ACT and found.intent.value for text in calls
    } == calls
    verdicts = {text: heard(text).decision for text in TALK.replace("\n", "|").split("|")}
    assert [text for text, verdict in verdicts.items() if verdict is Decision.ACT] == []
    assert list(verdicts.values()).count(Decision.ASK) <= 2


def test_a_phrase_with_an_unknown_word_is_left_out_whole(vosk):
    expectation = Evening().table.expectation()
    grammar = json.loads(vosk.vocabulary.grammar(expectation))
    assert "pass it on" in grammar
    assert "show me" in expectation.phrases
    assert set(grammar) <= {*expectation.phrases, *expectation.decoys, "[unk]"}
    assert grammar.count("[unk]") > len(grammar) / 10
    assert not any("show" in phrase or "64" in phrase for phrase in grammar)


def test_the_open_decoder_spells_it_another_way(vosk_models, tmp_path):
    calls = ["sixty four", "liar", "four and two", "referee dan is leaving"]
    claim, doubt, reveal, stranger = play(tmp_path, vosk_models / "en", calls, "--players", "Anna,Ben,Cleo")[
        1:
    ]
    assert [(x["intent"], x["value"], x["verdict"], x["engine"]) for x in (claim, doubt, reveal)] == [
        ("claim", 64, "act", "vosk"),
        ("doubt", None, "act", "vosk"),
        ("reveal", 42, "act", "vosk"),
    ]
    assert ("Ben" in stranger["said"], stranger["state"]) == (False, reveal["state"])


def test_decoders_are_kept_and_no_sound_passes_from_one_use_to_the_next(vosk):
    expectation = Evening().table.expectation()
    decoders, first = vosk.decoders(expectation), vosk.begin(expectation)
    call = flite.recording("five three")
    first.feed(call[:14000])
    assert recognise(vosk, flite.recording("thirty one"), expectation)[0].text == "thirty one"
    first.feed(call[14000:])
    assert first.hypotheses()[0].text == "five three"
    assert vosk.decoders(expectation) == decoders


def test_words_and_names_that_the_model_lacks_are_said_aloud_once(vosk_models, tmp_path):
    opening, claim = play(
        tmp_path,
        vosk_models / "de",
        ["vier und fünfzig"],
        "--players",
        "Anna,Ben",
        "--lang",
        "de",
        german=True,
    )
    assert opening["said"].startswith(
        "Das Wort meier kann ich nicht hören. Sagt stattdessen mäxchen. "
        "Die Namen Anna und Ben kann ich nicht hören."
    )
    assert claim["said"] == "Vierundfünfzig. Ben."


def test_the_second_wake_word_stands_in_for_the_first():
    expectation = Evening(language="de").table.expectation()
    assert "schiedsrichter pause" in json.loads(
        Vocabulary(lambda word: word != "schiri").grammar(expectation)
    )


def test_a_path_that_windows_could_not_hand_to_the_library(vosk_models, tmp_path, monkeypatch):
    import vosk

    real = vosk.Model
    monkeypatch.setattr(vosk, "Model", lambda path: real(path.encode().decode("cp1252")))
    folder = shutil.copytree(vosk_models / "en", tmp_path / "Jürgen")
    assert engines.load("vosk", str(folder), "en", print).knows("sixty four")


def test_a_pause_inside_a_call_and_a_long_silence(vosk):
    sound = flite.recording(np.zeros(16000 * 30), "sixty", 0.6, "four")
    assert hear_call(vosk, [sound], "en").intent.value == 64


def test_umlauts_sharp_s_and_a_locale_with_decimal_commas(vosk_models, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    in_locale = "import locale; locale.setlocale(locale.LC_ALL, ''); import voice_mia.__main__"
    calls = ["zwei und dreißig", "ein und fünfzig", "glaub ich", 0.7, "nicht", "fünf zwei", "mäxchen"]
    lines = play(
        tmp_path, vosk_models / "de", calls, "--players", "Anna,Ben", german=True,
        env={"LOCPATH": str(tmp_path), "LANG": "de_DE.UTF-8"}, command=[sys.executable, "-c", in_locale],
    )  # fmt: skip
    meanings = [(line["intent"], line["value"]) for line in lines[1:]]
    assert meanings == [("claim", 32), ("claim", 51), ("doubt", None), ("reveal", 52), ("claim", 21)]


@pytest.mark.parametrize(
    "damaged", ["am/final.mdl", "graph/HCLr.fst", "graph/Gr.fst", "conf/model.conf", "graph/words.txt"]
)
def test_a_damaged_model_gets_a_message_not_a_crash(vosk_models, tmp_path, damaged):
    model = shutil.copytree(vosk_models / "en", tmp_path / "model")
    (model / damaged).write_bytes(b"")
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    assert str(model) in fails("hear", call, "--model", model)


def test_a_model_of_another_language(vosk_models, tmp_path):
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    assert "doesn't know the words one, two" in fails("hear", call, "--model", vosk_models / "de")


def test_a_model_that_ignores_grammars_never_agrees_with_itself(vosk_models, tmp_path):
    big = with_a_finished_graph(shutil.copytree(vosk_models / "en", tmp_path / "big"))
    heard = recognise(
        engines.load("vosk", str(big), "en", print),
        flite.recording("five three"),
        Evening().table.expectation(),
    )
    assert (heard[0].text, heard[0].probability < agreement.ALIKE) == ("five three", True)
    calls = ["fifty three", "who wants another beer", "i doubt it", "yes", "five one", "yes"]
    opening, *lines = play(tmp_path, big, calls, "--players", "Anna,Ben")
    assert "can't be held to the game's words" in opening["said"]
    assert [line["verdict"] for line in lines] == ["act", "ignore", "ask", "act", "ask", "act"]
    assert lines[-1]["state"]["lives"] == {"Anna": 2, "Ben": 3}
