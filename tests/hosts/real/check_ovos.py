"""The skill on the real OpenVoiceOS."""

import time
from contextlib import ExitStack

import pytest

from tests.hosts.real.ovos import IDLE, SKILL, Assistant, until
from tests.support import flite, program
from tests.support.sound_card import VirtualCard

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


def test_a_satellite_is_asked_to_listen_again_and_keeps_its_table(assistant):
    def send(text, room):
        data, context = {"utterances": [text], "lang": "en-US"}, {"session": sessions[room]}
        return table.order(msg_type="recognizer_loop:utterance", data=data, context=context)

    def spoken(mark, room):
        message = until(lambda: table.seen("speak", mark))[0]
        assert message["context"]["session"]["session_id"] == room
        sessions[room] = message["context"]["session"]
        return message["data"]["utterance"], message["data"]["expect_response"]

    a_saved_game()
    table, sessions = assistant(), {room: {"session_id": room} for room in ("kitchen", "hall")}
    assert spoken(send("let's play Mia", "kitchen"), "kitchen")[1]
    assert spoken(send("yes", "kitchen"), "kitchen")[1]
    assert "taken" in spoken(send("let's play Mia", "hall"), "hall")[0]
    mark = send("stop", "hall")
    assert not until(lambda: table.seen(f"{SKILL}.stop.response", mark))[0]["data"]["result"]
    assert spoken(send("sixty four", "kitchen"), "kitchen") == ("Sixty-four. Cleo.", True)


def test_without_the_command_it_says_how_to_install_it(assistant):
    table = assistant(settings={"command": "no-such-command"})
    assert "pip x, install" in table.say("let's play Mia", wake=True)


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
