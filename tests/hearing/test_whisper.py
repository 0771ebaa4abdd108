"""The real Whisper, on synthetic voices. Accuracy on people is the benchmarks' business."""

import re

import numpy as np
import pytest
import soundfile
import soxr

from tests.support import flite
from tests.support.program import json_lines, run
from tests.support.talking import Evening
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.echo import Echo
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import Decision


def mid_round():
    evening = Evening()
    evening.say("31")
    return evening


def understood(whisper, sound, evening=mid_round):
    """Each utterance is judged in the same state."""
    heard = []
    Ear(whisper, evening().table.expectation()).hear(sound, heard.append)
    return [evening().table.handle(each).understood for each in heard]


def utterances(whisper, *parts, **options):
    return understood(whisper, flite.recording(*parts, voice="rms", **options))


def meanings(heard):
    return [(each.decision, value_of(each.intent) or each.intent.kind()) for each in heard if each.intent]


def rattle(seconds=1.0):
    random, sound = np.random.default_rng(1), np.zeros(int(16000 * seconds) + 400)
    time = np.arange(400) / 16000
    for start in random.integers(0, len(sound) - 400, int(35 * seconds)):
        ring = np.sin(2 * np.pi * random.uniform(1500, 5000) * time) + random.normal(0, 0.5, 400)
        sound[start : start + 400] += random.uniform(0.05, 0.3) * ring * np.exp(-time * 300)
    return sound


def test_calls_and_talk(whisper):
    calls = [
        "sixty four",
        "five and three",
        "two doubles",
        "I doubt it",
        "uh, I've got sixty one",
        "snake eyes",
    ]
    talk = ["I paid sixty four dollars for that", "sixteen", "no doubt about it", "sixty seven"]
    expected = [(Decision.ACT, meaning) for meaning in (64, 53, 22, "doubt", 61, 11)]
    assert meanings(utterances(whisper, *calls, *talk)) == expected


def test_the_word_forty_six_is_told_from_the_two_dice(whisper):
    assert meanings(utterances(whisper, "forty six", "four six")) == [(Decision.ASK, 64), (Decision.ACT, 64)]


def test_dice_are_no_voice_and_hide_no_call(whisper):
    assert utterances(whisper, rattle(3)) == []
    assert meanings(utterances(whisper, rattle(), 0.0, "fifty two")) == [(Decision.ACT, 52)]


def test_a_call_straight_after_laughter(whisper):
    assert meanings(utterances(whisper, "ha ha ha ha ha", 0.1, "fifty two")) == [(Decision.ACT, 52)]


def test_a_pause_does_not_cut_a_call_in_two(whisper):
    assert meanings(utterances(whisper, "sixty", 0.8, "four")) == [(Decision.ACT, 64)]


def test_a_long_story_is_never_decoded_and_the_call_after_it_is(whisper):
    story = np.tile(flite.speak("and then we drove all the way to the coast and back again", "rms"), 10)
    story_heard, call = utterances(whisper, story, 0.5, "fifty two")
    assert (story_heard.text, call.intent.value) == ("", 52)


def test_a_faint_voice(whisper):
    assert understood(whisper, flite.recording("sixty four") / 100)[0].intent.value == 64


def test_hear_takes_any_common_format(whisper, tmp_path):
    call, files = flite.recording("sixty four", voice="rms"), []
    for name, rate, channels in (
        ("a.wav", 8000, 1),
        ("b.flac", 44100, 2),
        ("c.ogg", 48000, 2),
        ("d.mp3", 22050, 1),
    ):
        files.append(str(tmp_path / name))
        soundfile.write(files[-1], np.tile(soxr.resample(call, 16000, rate)[:, None], channels), rate)
    files.append(flite.write(tmp_path / "tight.wav", flite.speak("sixty four", "rms")))
    *lines, empty = json_lines(
        "hear", *files, flite.write(tmp_path / "empty.wav", call[:0]), "--engine", "whisper"
    )
    assert [(x["file"], x["intent"], x["value"], x["verdict"]) for x in lines] == [
        (f, "claim", 64, "act") for f in files
    ]
    assert (empty["heard"], empty["intent"], empty["verdict"]) == ("", None, "ignore")


@pytest.mark.parametrize(
    ("language", "players", "ending"), [("en", "Anna,Ben,Cleo", " wins!"), ("de", "Anna,Ben", " gewinnt!")]
)
def test_the_demo_reaches_a_winner(whisper, tmp_path, language, players, ending):
    out = tmp_path / "demo.wav"
    done = run(
        "demo",
        "--engine",
        "whisper",
        "--lang",
        language,
        "--players",
        players,
        "--lives",
        1,
        "--seed",
        3,
        "--out",
        out,
    )
    assert ending in done.stdout.splitlines()[-1], done.stderr
    assert "typed" not in done.stdout
    shown = {
        "en": ("lie to you|Easy start", "(No,|I said) ", "Meier!"),
        "de": ("anlügen|gemütlich", "(Nein,|Ich meine) ", "Mäxchen!"),
    }
    assert [words for words in shown[language] if not re.search(words, done.stdout)] == []
    assert soundfile.info(out).duration > len(done.stdout.splitlines())


def test_questions_repairs_and_requests(whisper, tmp_path):
    said = {
        "thirty two": "claim",
        "whose turn is it": "whose_turn",
        "I've got sixty four": "claim",
        "no, fifty four": "correct",
        "sixty one, Anna": "claim",
        "scratch that": "undo",
        "Referee, Ben loses a life": "charge",
        "Referee, we play with six lives": "rules",
        "Referee, pause": "pause",
        "Referee, carry on": "carry_on",
    }
    audio = flite.write(tmp_path / "game.wav", flite.recording(*said, voice="rms"))
    lines = json_lines("play", "--engine", "whisper", "--players", "Anna,Ben,Cleo", "--audio", audio)
    assert [(line["intent"], line["verdict"]) for line in lines[1:]] == [
        (kind, "act") for kind in said.values()
    ]


def test_requests_about_players_whose_names_whisper_would_not_guess(whisper):
    said = ("Referee, one life less for Priya", "Referee, Yuki has to go home")
    heard = understood(whisper, flite.recording(*said, voice="rms"), lambda: Evening("Priya,Omar,Yuki"))
    assert [(each.decision, each.intent.kind(), each.intent.names) for each in heard] == [
        (Decision.ACT, "charge", ("Priya",)),
        (Decision.ACT, "leave", ("Yuki",)),
    ]


@pytest.mark.parametrize(
    ("before", "pause", "amid_talk"),
    [("we went by train", 0.5, True), ("we went by train", 1.5, False), ("fifty four", 0.5, False)],
)
def test_only_talk_just_before_a_call_casts_doubt_on_it(whisper, before, pause, amid_talk):
    ear, heard = Ear(whisper, mid_round().table.expectation()), []
    ear.hear(flite.recording(before, pause, "sixty one", voice="rms"), heard.append)
    assert [each.amid_talk for each in heard] == [False, amid_talk]


def test_a_bare_name_answers_who_and_a_call_still_gets_through(whisper):
    def asking_who():
        evening = Evening("Priya,Tom,Lena")
        evening.say("Referee, he is leaving")
        return evening

    name, call = understood(whisper, flite.recording("Tom", "sixty four", voice="rms"), asking_who)
    assert (name.decision, name.intent.name) == (Decision.ACT, "Tom")
    assert (call.decision, call.intent.value) == (Decision.ACT, 64)


def test_a_prompt_keeps_within_the_model_however_long_the_names(whisper):
    opening = whisper.vocabulary.opening("en", "Χρυσόστομος Παπαδόπουλος, " * 20)
    assert len(opening) < 448 // 2
    assert opening[-4:] == whisper.vocabulary.opening("en")


def test_a_call_that_the_canceller_destroyed_is_asked_for_once(whisper):
    evening, heard = Evening(), []
    ear = Ear(whisper, evening.table.expectation())
    ear.hear(flite.recording("mumble", "mumble", voice="rms"), heard.append, Echo.CANCELLED)
    assert [evening.table.handle(each).said for each in heard] == [
        "Say it again, please.",
        "",
    ]
