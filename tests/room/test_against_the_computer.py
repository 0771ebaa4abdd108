"""A person against the computer, whose voice comes back in through the microphone."""

from contextlib import closing

import numpy as np
import pytest

from tests.room.test_live import Room
from tests.support.program import Running, eventually, json_lines
from tests.support.sound_card import VirtualCard
from voice_mia.room.voice import RefereeVoice
from voice_mia.speaking.mouth import Mouth
from voice_mia.speaking.synthesiser import RATE, Synthesiser
from voice_mia.table import Phrased, Table

GAME = ("play", "--new", "--players", "Anna,Robo", "--computer", "Robo", "--seed", "1", "--rule", "lives=2")


def next_call(state):
    if state["phase"] == "reveal":
        return "five and three"
    return "I don't believe you" if state["claim"] else "forty three"


def test_a_game_to_a_winner_in_which_only_the_person_is_heard(install):
    install("vosk", "whisper")
    with VirtualCard() as card, Running(*GAME, "--json", "--speaking", env=card.env) as program:
        table, calls = Room(card, program), []
        replies = [table.opening]
        while not (state := replies[-1]["state"])["winner"]:
            table.wait()
            assert [line for line in program.rest() if line["said"] or line["state"] != state] == []
            calls.append(next_call(state))
            table.speak(calls[-1])
            replies.append(program.reply())
            assert replies[-1]["verdict"] == "act"
    assert "Robo" in {reply["state"]["claimant"] for reply in replies}
    typed = json_lines(*GAME, "--text", typed="\n".join(calls))
    assert [reply["state"] for reply in replies] == [line["state"] for line in typed]


def pause_and_pitch(speaker, voice):
    voice.say([Phrased("I have got sixty-one.", False, speaker)])
    blocks = []
    eventually(lambda: blocks.append(voice.mouth.pull(10 * RATE)) or not voice.mouth.busy)
    sound = blocks[-1]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(sound)) ** 2)
    shortest, longest = RATE // 250, RATE // 60
    return np.flatnonzero(np.abs(sound) > 0.01)[0] / RATE, RATE / (
        shortest + likeness[shortest:longest].argmax()
    )


def test_each_computer_thinks_first_and_keeps_a_voice_of_its_own():
    with closing(Synthesiser()) as synth, closing(Mouth(synth, pytest.fail)) as mouth:
        voice = RefereeVoice(Table(), synth, mouth, None)
        pauses, (referee, robo, ada, again) = zip(
            *(pause_and_pitch(speaker, voice) for speaker in (None, "Robo", "Ada", "Robo")), strict=True
        )
    assert pauses[0] < 0.1
    assert all(0.5 <= pause < 1.1 for pause in pauses[1:])
    assert (robo > 1.15 * referee, ada < referee / 1.15, again) == (True, True, robo)
