"""Whole programs on the virtual sound card, with the loudspeaker looped back into the microphone."""

import signal
import time
from contextlib import contextmanager

import numpy as np
import psutil
import pytest

from tests.support import flite
from tests.support.program import Running, eventually
from tests.support.sound_card import VirtualCard
from voice_mia.language import grammar

LIVE = ("play", "--json", "--speaking")
GAME = ("--players", "Anna,Ben,Cleo")
ANNA, BEN, CLEO = "awb", "rms", "slt"


class Room:
    def __init__(self, card, program):
        self.card, self.program = card, program
        self.since = time.monotonic()
        self.repeats = []
        self.opening = program.next()

    def wait(self):
        """The referee's own word, as a busy machine leaves gaps between its sentences."""
        self.card.referee_starts(self.since)
        eventually(lambda: not self.program.speaking)
        self.card.referee_finishes(self.since)

    def speak(self, words, voice="rms", **options):
        self.card.say(flite.speak(words, voice, **options))
        self.since = time.monotonic()

    def say(self, words, voice="rms", **options):
        """Like a polite player: lets the referee finish, and says it again if asked. That is counted."""
        self.wait()
        self.speak(words, voice, **options)
        reply = self.program.reply()
        if reply["verdict"] == "ask":
            self.repeats.append(words)
            self.wait()
            self.speak(words, voice, **options)
            reply = self.program.reply()
        return reply


@pytest.fixture
def room(whisper):
    @contextmanager
    def enter(*arguments, engine=("--engine", "whisper"), most_repeats=0):
        with VirtualCard() as card, Running(*LIVE, *engine, *arguments, env=card.env) as program:
            yield (table := Room(card, program))
            assert len(table.repeats) <= most_repeats, table.repeats
            assert "Traceback" not in "".join(program.errors)

    return enter


@pytest.mark.parametrize("voices", [(ANNA, BEN, CLEO), (BEN, BEN, BEN)], ids=["own calls", "one caller"])
def test_a_whole_game(room, voices):
    anna, ben, cleo = voices
    with room(*GAME, "--rule", "lives=1") as table:
        assert table.opening["said"] == "For a sound check, say: referee, sound check. Anna starts."
        assert table.say("forty three", anna)["said"] == "Forty-three. Ben."
        assert table.say("forty one", ben)["said"] == "Too low, Ben. Beat forty-three."
        assert table.say("sixty five", ben)["said"] == "Sixty-five. Cleo."
        assert table.say("I don't believe you", cleo)["state"]["phase"] == "reveal"
        assert table.say("it's a five and a three", cleo)["state"]["out"] == ["Ben"]
        assert table.say("fifty four", cleo)["speaker"] == "Cleo" or cleo == ben
        table.say("I doubt it", anna)
        assert table.say("sixty two", cleo)["state"]["winner"] == "Cleo"


def drowned(words):
    """The call, far below three people who talk at once, and a hiss."""
    call = np.pad(flite.speak(words, CLEO), 4000)
    others = {
        "slt": "did anybody remember to order the food",
        "awb": "we really should have taken the train",
        "kal16": "that is what my brother always says",
    }
    talk = sum(
        np.resize(np.roll(flite.speak(text, voice), -3000), len(call)) for voice, text in others.items()
    )
    return 0.1 * call + 0.5 * talk + np.random.default_rng(0).normal(0, 0.02, len(call))


def test_a_call_is_drowned_out_and_the_right_player_still_pays(room):
    with room(*GAME, "--rule", "lives=1") as table:
        table.say("forty three", ANNA)
        assert table.say("double five", BEN)["said"] == "Double fives. Cleo."
        table.wait()
        table.card.say(np.pad(drowned("I doubt it"), (0, 32000)))
        # On a busy machine the din's line comes late. There is none where it passes for the room's noise.
        deadline = time.monotonic() + 10
        eventually(lambda: table.program.lines.qsize() or time.monotonic() > deadline)
        eventually(lambda: not table.program.speaking)
        assert all(line["state"]["phase"] == "claim" for line in table.program.rest())
        for words in ("five and three", "forty two"):  # the dice, and Cleo opens the next round
            table.speak(words, CLEO)
            reply = table.program.reply()
            table.wait()
            # The din can sound like Cleo's Meier, and then the table has to name the payer.
            if reply["said"].endswith(("who pays?", "miss a doubt?")):
                reply = table.say("Ben" if "Cleo" in reply["said"] else "yes")
                table.wait()
        assert (reply["state"]["out"], reply["state"]["claimant"]) == (["Ben"], "Cleo")
        table.say("I doubt it", ANNA)
        assert table.say("sixty two", CLEO)["state"]["winner"] == "Cleo"


def test_from_a_cold_start_by_voice_alone(room):
    with room() as table:
        assert table.opening["state"]["phase"] == "setup"
        assert list(table.say("Anna, Peter, and David")["state"]["lives"]) == ["Anna", "Peter", "David"]
        assert table.say("yes")["said"] == "Any house rules?"
        table.say("we play with six lives, and hamburger")
        assert table.say("let's start")["said"] == "Anna starts."
        state = table.say("fifty four")["state"]
        assert (state["turn"], state["rules"]["lives"], state["rules"]["hamburger"]) == ("Peter", "6", "on")


def test_an_interruption_is_heard(room):
    with room(*GAME, most_repeats=1) as table:
        assert table.say("how do we play")["intent"] == "how_to_play"
        table.card.referee_starts(table.since)
        time.sleep(2)
        table.speak("sixty four")
        reply = table.program.reply()
        if reply["verdict"] == "ask":
            table.repeats.append("sixty four")
            reply = table.say("sixty four")
        assert reply["said"] == "Sixty-four. Ben."
        table.wait()
        # The explanation is half a minute of sound, and most of it was never played.
        assert len(table.card.sounded["speaker"]) < 1500


def test_without_barge_in_the_microphone_is_ignored_meanwhile(room):
    with room(*GAME, "--no-barge-in", "--faster", "--faster") as table:
        table.say("what are the rules")
        table.card.referee_starts(table.since)
        table.card.say(flite.speak("sixty four", "rms"))
        assert table.say("forty one")["said"] == "Forty-one. Ben."


def test_thirty_of_its_own_lines_move_nothing(room):
    calls = [*grammar.load("en").common_values[:14], "I give up"] * 2
    with room(*GAME, "--louder", "--louder", most_repeats=1) as table:
        for call in calls:
            reply = table.say(call)
            assert reply["said"].lower().replace("-", " ").startswith(call) or reply["intent"] == "give_up"
            table.wait()
            assert not [x for x in table.program.rest() if x["state"] != reply["state"] or x["said"]]
        assert sum(reply["state"]["paid"].values()) == 2


def test_claims_two_seconds_apart_all_count(room):
    calls = {"forty one": 41, "fifty two": 52, "sixty one": 61, "sixty four": 64, "double five": 55}
    with room(*GAME) as table:
        table.say("thirty one")
        table.wait()
        table.card.say(
            np.concatenate([np.resize(np.pad(flite.speak(call, "rms"), (0, 32000)), 32000) for call in calls])
        )
        assert [table.program.reply()["state"]["claim"] for _ in calls] == list(calls.values())


def test_the_sound_server_restarts(room):
    with room(*GAME) as table:
        table.say("forty three")
        table.card.stop()
        table.program.complains("lost the microphone")
        table.since = time.monotonic()
        table.card.start()
        table.program.complains("I can hear you again")
        assert table.say("fifty four")["said"] == "Fifty-four. Cleo."


def test_speech_synthesis_hangs(room):
    with room(*GAME) as table:
        table.wait()
        (synthesiser,) = psutil.Process(table.program.process.pid).children()
        synthesiser.suspend()
        table.speak("what's the score")
        table.program.complains("Speech synthesis isn't answering")
        table.program.reply()
        assert table.say("fifty four")["said"] == "Fifty-four. Ben."


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(room, how):
    with room(*GAME) as table:
        table.card.referee_starts(table.since)
        children = psutil.Process(table.program.process.pid).children()
        table.program.process.send_signal(how)
        assert table.program.wait() == 0
        assert children
        assert not any(child.is_running() for child in children)


def test_a_round_in_german(room, vosk_models):
    with room(*GAME, "--lang", "de", engine=("--model", vosk_models / "de")) as table:
        said = [
            table.say(call, german=True)["said"]
            for call in ("vier und fünfzig", "glaub ich nicht", "fünf und drei")
        ]
        table.wait()
    assert said == [
        "Vierundfünfzig. Ben.",
        "Ben glaubt Anna nicht. Was liegt unterm Becher?",
        "Dreiundfünfzig. Anna hat gelogen und hat noch zwei Leben. Ben eröffnet.",
    ]


def test_the_sound_check_scores_both_engines_and_auto_remembers(whisper, vosk_models, tmp_path):
    with VirtualCard() as card, Running("check", "--model", vosk_models / "en", env=card.env) as check:
        while not (line := check.line()).startswith("The "):
            if line.startswith("Say: "):
                card.referee_finishes(time.monotonic())
                # The small Vosk model has never heard this voice.
                card.say(flite.speak(line.removeprefix("Say: ").replace("-", " "), "kal16"))
        assert check.wait() == 0
    assert line.startswith("The level is good. Echo is no problem. Vosk understood ")
    assert "Whisper understood" in line
    assert line.endswith("I'll use Whisper from the next start.\n")
    call = flite.write(tmp_path / "call.wav", flite.recording("sixty four"))
    with Running("hear", call, "--json") as hear:
        assert (hear.next()["value"], hear.wait(), hear.errors) == (64, 0, [])  # Vosk was not even tried


def test_the_sound_check_finds_a_dead_microphone(whisper):
    with VirtualCard(echo=False) as card, Running("check", "--engine", "whisper", env=card.env) as check:
        eventually(lambda: "completely silent" in check.line())
        assert check.wait() == 1


def test_devices_are_listed_and_chosen(whisper):
    with VirtualCard() as card:
        with Running("devices", env=card.env) as listing:
            assert [listing.line().split()[0], listing.line().split()[2]] == ["Microphones", "default"]
        with Running("play", *GAME, "--input-device", "Blue Yeti", env=card.env) as wrong:
            assert (wrong.wait(), len(wrong.errors)) == (2, 1)
        devices = ("--input-device", "def", "--output-device", "0", "--voice", "en-gb")
        with Running(*LIVE, "--engine", "whisper", *GAME, *devices, env=card.env) as right:
            Room(card, right).wait()
