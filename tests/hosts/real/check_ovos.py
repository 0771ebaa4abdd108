"""The skill on the real OpenVoiceOS."""

import json
import sys
import time
from contextlib import ExitStack, closing

import pytest

from tests.hosts.real.ovos import AS_IN_THE_MANUAL, IDLE, SETTLE, SKILL, Assistant, until
from tests.support import flite, program
from tests.support.sound_card import VirtualCard
from tests.support.talking import Evening
from voice_mia.storage.keeper import Keeper

NO_SOUND_CARD = {"ALSA_CONFIG_PATH": "/dev/null", "PULSE_SERVER": "unix:/dev/null"}
ROUNDS = {
    "en-US": [
        ("let's play Mia", "Who's playing?"),
        ("Anna, Ben and Cleo", "Cleo"),
        ("yes", "house rules?"),
        ("no", "Anna starts."),
        ("sixty four", "Sixty-four. Ben."),
        ("pass me the crisps please", None),
        ("I doubt it", "Ben doubts"),
        ("a three and a one", "Anna lied"),
        ("stop", "Resume it?"),
    ],
    "de-DE": [
        ("lass uns Mäxchen spielen", "Wer spielt mit?"),
        ("Anna, Ben und Cleo", "Cleo"),
        ("ja", "Hausregeln?"),
        ("nein", "Anna"),
        ("vierundsechzig", "Vierundsechzig. Ben."),
        ("gib mir mal die Chips", None),
        ("glaub ich nicht", "Ben"),
        ("eine drei und eine eins", "gelogen"),
        ("stopp", "fortsetzen?"),
    ],
}


@pytest.fixture
def assistant(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, env=NO_SOUND_CARD, **options):
            made = Assistant(tmp_path, *arguments, env=env, **options)
            stack.callback(made.close)
            made.start()
            return made

        yield start


class Watched:
    """The real command, with a copy of its JSON, which shows what the referee got and made of it."""

    def __init__(self, folder):
        self.command, self._copy = folder / "watched", folder / "replies"
        self.command.write_text(
            f'#!/bin/bash\nexec {sys.executable} -m voice_mia "$@" > >(tee -a {self._copy})\n'
        )
        self.command.chmod(0o755)

    @property
    def replies(self):
        return [json.loads(line) for line in self._copy.read_text().splitlines() if line.startswith("{")]


def a_saved_game():
    program.run("play", "--text", "--players", "Anna,Ben,Cleo", typed="forty three")


def standing_claim():
    return program.json_lines("play", "--text", typed="yes")[-1]["state"]["claim"]


@pytest.mark.parametrize(
    ("host", "language"), [("ovos", "en-US"), ("ovos", "de-DE"), ("ovos-stable", "en-US")]
)
def test_a_round_from_transcripts(assistant, host, language):
    table = assistant(host, language)
    (start, who), *calls, (stop, resume) = ROUNDS[language]
    claim = calls[3][0]
    assert table.silent_after(claim) == "nowhere"
    assert table.say(start, wake=True) == who
    mark = len(table.messages)
    for words, reply in calls:
        if reply:
            assert reply in table.say(words)
        else:
            assert table.silent_after(words) == "skill"
            time.sleep(IDLE * 1.5)
    assert len(table.seen("recognizer_loop:utterance", mark)) == len(calls), "it heard itself"
    assert table.silent_after(stop) == "core"
    assert not table.referees
    assert table.silent_after(claim) == "nowhere"
    assert table.silent_after(claim, wake=True) == "core"
    assert table.say(start, wake=True).endswith(resume)


def test_every_other_way_to_end(assistant):
    a_saved_game()
    table = assistant()
    assert table.silent_after("play Mamma Mia", wake=True) == "core"

    table.say("play Mia", wake=True)
    assert table.silent_after("Hey Mycroft, stop.") == "skill"
    assert table.silent_after("yes") == "nowhere"

    table.say("let's play Mia", wake=True)
    mark = len(table.messages)
    table.referees[0].kill()
    assert "stopped unexpectedly" in table.reply(mark)
    assert table.silent_after("yes") == "nowhere"

    table.say("let's play Mia", wake=True)
    assert "forty-three" in table.say("yes")
    table.say("referee, quit")
    assert table.say("yes") == "Good night!"
    assert table.silent_after("sixty four") == "nowhere"


def test_the_default_recogniser_is_online_so_it_gets_only_what_follows_the_wake_word(assistant):
    a_saved_game()
    table = assistant(config={})
    mark = table.order(text="let's play Mia", wake=True)
    warning, offer = until(lambda: len(spoken := table.seen("speak", mark)) == 2 and spoken)
    assert "wake word before each call" in warning["data"]["utterance"]
    assert offer["data"]["utterance"].endswith("Resume it?")
    time.sleep(SETTLE)  # until both have been said
    assert table.silent_after("yes") == "nowhere"
    assert "forty-three" in table.say("yes", wake=True)
    assert table.silent_after("pass me the crisps please", wake=True) == "skill"
    assert table.silent_after("sixty four") == "nowhere"
    assert table.say("sixty four", wake=True) == "Sixty-four. Cleo."
    assert not table.seen("mycroft.mic.listen")
    assert table.silent_after("stop that", wake=True) == "core"
    assert not table.referees


def test_a_listener_that_would_cut_calls_short_is_reopened_instead(assistant):
    def say_once_it_listens(words):
        mark = len(table.messages)
        until(lambda: table.seen("recognizer_loop:record_begin", mark))
        return table.say(words)

    a_saved_game()
    table = assistant(config={"stt": AS_IN_THE_MANUAL["stt"]})
    table.say("let's play Mia", wake=True)
    assert "forty-three" in say_once_it_listens("yes")
    assert say_once_it_listens("sixty four") == "Sixty-four. Cleo."


@pytest.mark.parametrize("host", ["ovos", "ovos-stable"])
def test_words_that_the_core_would_keep_reach_the_referee_once(assistant, host, tmp_path, home):
    with closing(Keeper(home)) as keeper:  # only a saved game can hold such a name
        Evening("Anna,Ben,Tom & <b>Jo", language="de", keeper=keeper).say("zweiunddreißig")
    referee = Watched(tmp_path)
    table = assistant(host, "de-DE", settings={"command": str(referee.command)})
    table.say("lass uns Mäxchen spielen", wake=True)
    table.say("ja")
    assert table.say("dreiundvierzig") == "Dreiundvierzig. Tom und b Jo."
    table.say("Schiri, beenden")
    table.say("vergiss es")
    table.silent_after("Schluss")
    assert table.seen("ovos.utterance.cancelled")
    assert table.seen(f"{SKILL}.stop")
    assert table.say("vierundfünfzig") == "Vierundfünfzig. Anna."
    assert [reply["heard"] for reply in referee.replies[4:-1]] == ["vergiss es", "Schluss"]
    table.silent_after("alles stoppen")
    assert not table.referees


def test_a_satellite_is_not_asked_to_listen_again(assistant):
    table = assistant()
    data, context = {"utterances": ["let's play Mia"], "lang": "en-US"}, {"session": {"session_id": "hall"}}
    mark = table.order(msg_type="recognizer_loop:utterance", data=data, context=context)
    spoken = until(lambda: len(spoken := table.seen("speak", mark)) == 2 and spoken)
    assert spoken[1]["data"]["utterance"] == "Who's playing?"
    assert not any(each["data"]["expect_response"] for each in spoken)


def test_a_trusted_satellite_is_asked_to_listen_again_and_keeps_its_table(assistant):
    def send(text, room):
        data, context = {"utterances": [text], "lang": "en-US"}, {"session": sessions[room]}
        return table.order(msg_type="recognizer_loop:utterance", data=data, context=context)

    def spoken(mark, room):
        message = until(lambda: table.seen("speak", mark))[0]
        assert message["context"]["session"]["session_id"] == room
        sessions[room] = message["context"]["session"]
        return message["data"]["utterance"], message["data"]["expect_response"]

    a_saved_game()
    table = assistant(settings={"trust_recogniser": True})
    sessions = {room: {"session_id": room} for room in ("kitchen", "hall")}
    assert spoken(send("let's play Mia", "kitchen"), "kitchen")[1]
    assert spoken(send("yes", "kitchen"), "kitchen")[1]
    assert "taken" in spoken(send("let's play Mia", "hall"), "hall")[0]
    mark = send("stop", "hall")
    assert not until(lambda: table.seen(f"{SKILL}.stop.response", mark))[0]["data"]["result"]
    assert spoken(send("sixty four", "kitchen"), "kitchen") == ("Sixty-four. Cleo.", True)


def test_without_the_command_it_says_how_to_install_it(assistant):
    table = assistant(settings={"command": "no-such-command"})
    assert "pip x, install" in table.say("let's play Mia", wake=True)


def test_it_learns_the_voices_where_the_microphone_is_handed_over(assistant, tmp_path):
    def call(words, voice):
        card.say(flite.speak(words, voice))
        card.referee_finishes(time.monotonic(), quiet=1.0)
        return referee.replies[-1]

    referee = Watched(tmp_path)
    settings = {"command": str(referee.command), "options": "--engine whisper --players Anna,Ben,Cleo"}
    with VirtualCard() as card:
        table = assistant(env=card.env, settings=settings)
        table.say("let's play Mia", wake=True)
        until(lambda: table.muted)
        card.referee_finishes(time.monotonic(), quiet=2.0)
        for value, voice in zip((43, 52, 54, 62, 64, 65), ("slt", "rms", "awb") * 2, strict=True):
            assert call(str(value), voice)["state"]["claim"] == value
        for name, voice in (("Ben", "rms"), ("Cleo", "awb")):  # it is Anna's turn
            reply = call("how many lives have I got", voice)
            assert (reply["speaker"], reply["said"]) == (name, f"{name} has three lives.")


def test_handing_over_the_microphone(assistant):
    def hand_over():
        since = time.monotonic()
        assert table.say("let's play Mia", wake=True).startswith("One moment")
        until(lambda: table.muted)
        card.referee_finishes(since, quiet=1.0)

    def call(words):
        print(f"> {words}")
        card.say(flite.speak(words, "rms"))
        card.referee_finishes(time.monotonic(), quiet=1.0)

    a_saved_game()
    with VirtualCard() as card:
        table = assistant(env=card.env, settings={"options": "--engine whisper"})
        hand_over()
        assert table.silent_after("let's play Mia", wake=True) == "nowhere"
        for words in ("yes", "sixty five", "referee, quit", "yes"):
            call(words)
        until(lambda: not table.muted)
        assert len(table.seen("speak")) == 1
        assert standing_claim() == 65

        hand_over()
        mark = len(table.messages)
        table.referees[0].kill()
        assert "stopped unexpectedly" in table.reply(mark)
        assert not table.muted

        hand_over()
        table.order(msg_type="mycroft.stop")  # the device's button
        until(lambda: not table.referees and not table.muted)

        hand_over()
        referee = table.referees[0]
        table.core.kill()
        table.start_core()
        assert not table.muted
        assert not referee.is_running() or referee.status() == "zombie"

    # The card that the skill saw has gone, so it falls back on transcripts.
    mark = table.order(text="let's play Mia", wake=True)
    assert until(lambda: table.seen("speak", mark)[1:])[0]["data"]["utterance"].endswith("Resume it?")
