"""`voice-mia serve`, with the real client, ear and Whisper."""

import json
import re
import socket
import subprocess
import sys
import time
import weakref

import numpy as np
import pytest
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk
from wyoming.info import Describe, Info

from tests.hosts.satellite import Satellite, exchange, serving, stream
from tests.support import flite, program
from tests.support.watching import fetch
from voice_mia.cli.serve import announce
from voice_mia.hearing import recording
from voice_mia.hosts.home_assistant.agent import Agent
from voice_mia.hosts.home_assistant.follow_ups import FRESH, NO_WORDS, FollowUps
from voice_mia.hosts.home_assistant.game import DESERTED
from voice_mia.hosts.home_assistant.pcm import Pcm
from voice_mia.hosts.home_assistant.recognition import Recognition
from voice_mia.hosts.home_assistant.service import MOST_CONNECTIONS
from voice_mia.messages.inputs import Utterance
from voice_mia.sound import pcm16, resample, silence

TALK = "pass me the crisps please"


@pytest.fixture(scope="module")
def service(whisper, tmp_path_factory):
    with serving("--lang", "en", env={"VOICE_MIA_HOME": str(tmp_path_factory.mktemp("home"))}) as running:
        yield running


@pytest.fixture
def kitchen(service):
    """At a game that has just begun."""
    satellite = Satellite(service.port)
    if "unfinished" in satellite.type("let's play Mia"):
        satellite.type("no")
    for words in ("Anna, Ben and Cleo", "yes", "we play with one life"):
        satellite.type(words)
    assert satellite.type("let's start").endswith("Anna starts.")
    yield satellite
    satellite.type("stop Mia")


def test_one_port_is_recogniser_and_agent(service):
    info = Info.from_event(exchange(service.port, Describe().event()))
    assert not info.asr[0].requires_external_vad
    assert info.asr[0].models[0].languages == info.handle[0].models[0].languages == ["de", "en"]


def test_a_whole_game(kitchen):
    assert kitchen.type("forty three") == "Forty-three. Ben."
    assert (kitchen.type("who wants another beer"), kitchen.listening) == ("", False)
    assert kitchen.say(flite.recording(TALK, 5.0, "sixty five", voice="rms")) == "Sixty-five. Cleo."
    assert kitchen.listening
    kitchen.type("I doubt it")
    assert "Ben lied" in kitchen.type("a five and a three")
    for words in ("fifty four", "I doubt it"):
        kitchen.type(words)
    assert "Cleo wins" in kitchen.type("sixty two")
    assert kitchen.say(flite.recording("referee, quit", voice="rms")) == "Really quit?"
    assert kitchen.listening
    assert kitchen.say(flite.recording("yes", voice="rms")) == (
        "Wins tonight: Cleo one. Boldest bluff: Ben claimed sixty-five on fifty-three. "
        "Best lie detector: Cleo, with one caught. Good night!"
    )
    assert not kitchen.listening
    assert (kitchen.type("sixty four"), kitchen.handled) == ("To begin, say: let's play Mia.", False)


def test_it_learns_the_voices_at_the_satellite(kitchen):
    for words, voice in (("forty three", "slt"), ("fifty two", "rms"), ("sixty five", "awb")):
        kitchen.say(flite.recording(words, voice=voice))
    assert kitchen.say(flite.recording("how many lives have I got", voice="rms")) == "Ben has one life."


def test_another_room_is_told_that_the_table_is_taken_and_moves_nothing(kitchen):
    hall = Satellite(kitchen.port, "hall")
    for words in ("let's play Mia", "sixty five"):
        assert hall.say(flite.recording(words, voice="rms")).startswith("The table is taken")
        assert not hall.listening
    assert hall.type("stop Mia").startswith("The table is taken")
    assert kitchen.type("forty three") == "Forty-three. Ben."


def test_stopping_and_starting_by_voice(kitchen):
    kitchen.type("forty three")
    assert kitchen.say(flite.recording("stop playing Mia", voice="rms")).startswith("I've stopped")
    assert not kitchen.listening
    assert kitchen.transcribe(silence(16)) == ""
    assert kitchen.say(flite.recording("let's play Mia", voice="rms")).endswith("Resume it?")
    kitchen.type("yes")
    assert kitchen.type("fifty four") == "Fifty-four. Cleo."


def test_starting_by_voice_in_german(service, tmp_path):
    subprocess.run(
        ["espeak-ng", "-v", "de", "-w", tmp_path / "said.wav", "Lass uns Mäxchen spielen"], check=True
    )
    kitchen = Satellite(service.port, language="de")
    kitchen.say(flite.recording(np.concatenate([*recording.blocks(tmp_path / "said.wav")])))
    assert kitchen.listening
    assert kitchen.type("Mäxchen beenden").startswith("Ich habe aufgehört")


def test_a_stream_that_is_cut_off_keeps_the_satellite_listening_only_in_a_game(kitchen):
    for sound in (flite.recording(TALK, 0.1), silence(1)):
        text = kitchen.transcribe(sound, stop=True)
        assert (text, kitchen.type(text), kitchen.listening) == (NO_WORDS, "I'm listening.", True)
    assert kitchen.type("forty three") == "Forty-three. Ben."
    kitchen.type("stop Mia")
    assert kitchen.transcribe(silence(1), stop=True) == ""


def test_a_satellite_whose_follow_up_went_to_another_recogniser_is_never_asked_again(service):
    porch = Satellite(service.port, "porch", known_by="satellite_id")
    start = flite.recording("let's play Mia", voice="rms")
    porch.type("let's play Mia")
    assert not porch.listening
    for _ in range(2):
        porch.say(start)
        assert porch.listening
    assert porch.type(TALK).startswith("Another speech recogniser heard that")
    assert not porch.listening
    assert "Another" not in porch.type(TALK)
    assert porch.type("stop Mia").startswith("I've stopped")
    porch.say(start)
    assert (porch.handled, porch.listening) == (True, False)
    porch.type("stop Mia")


def test_sound_in_another_format(kitchen):
    stereo = resample(flite.recording("sixty five", voice="rms"), 16000, 44100).repeat(2)
    heard = exchange(kitchen.port, *stream(pcm16(stereo), rate=44100, channels=2, size=4001))
    assert kitchen.type(Transcript.from_event(heard).text) == "Sixty-five. Ben."


@pytest.mark.parametrize(
    ("width", "data"), [(1, "c0 40"), (2, "0040 00c0"), (3, "000040 0000c0"), (4, "00000040 000000c0")]
)
def test_samples_of_every_width_even_a_byte_at_a_time(width, data):
    pcm = Pcm(16000, width, 1)
    assert np.concatenate([pcm.samples(bytes([byte])) for byte in bytes.fromhex(data)]).tolist() == [
        0.5,
        -0.5,
    ]


def event(kind, **fields):
    return json.dumps({"type": kind, **fields}).encode() + b"\n"


def test_a_malformed_event_ends_only_its_own_connection(kitchen):
    form = {"rate": 16000, "width": 2, "channels": 1}
    for data in (
        b"GET / HTTP/1.1\r\n",
        b"\xff\xfe\n",
        b"[]\n",
        b"{}\n",
        b"[" * 50_000 + b"\n",
        event("transcript"),
        event("transcript", data={"text": 64}),
        event("transcript", data={"text": "sixty four", "context": "kitchen"}),
        event("transcribe", data={"language": 1}),
        event("audio-chunk", data=form, payload_length=10**12),
        event("audio-chunk", data_length="many"),
        *(event("audio-chunk", data=form | {key: value}) for key in form for value in (0, "2", 10**30)),
    ):
        with socket.create_connection(("127.0.0.1", kitchen.port), program.PATIENCE) as client:
            client.sendall(data)
            assert json.loads(client.makefile("rb").readline())["type"] == "error", data[:80]
    assert kitchen.type("x" * 500_000) == ""
    assert kitchen.type("forty three") == "Forty-three. Ben."


def test_clients_that_vanish_or_linger_keep_nobody_out(kitchen):
    chunk = AudioChunk(16000, 2, 1, bytes(3200)).event()
    idle = [socket.create_connection(("127.0.0.1", kitchen.port)) for _ in range(MOST_CONNECTIONS + 1)]
    idle[0].settimeout(program.PATIENCE)
    assert idle[0].recv(1) == b""
    idle[-1].sendall(event(chunk.type, data=chunk.data, payload_length=3200) + bytes(100))
    idle[-1].close()
    assert kitchen.type("forty three") == "Forty-three. Ben."
    for client in idle:
        client.close()


def test_a_german_game_outlives_a_power_cut(whisper):
    with serving() as service:
        kitchen = Satellite(service.port, language="de-DE")
        assert kitchen.type("Lass uns Mäxchen spielen!") == "Wer spielt mit?"
        for words in ("Anna, Ben und Cleo", "ja", "nein", "dreiundvierzig"):
            said = kitchen.type(words)
        assert said == "Dreiundvierzig. Ben."
        service.process.kill()
    with serving(port=service.port) as service, socket.create_connection(("127.0.0.1", service.port)):
        assert Satellite(service.port, "hall", "de").type("spiel Meiern").startswith("Der Tisch ist besetzt")
        assert kitchen.type("vierundfünfzig") == "Vierundfünfzig. Cleo."
        service.process.terminate()
        assert service.wait() == 0


@pytest.fixture
def agent(home):
    """Gives a new one each time, as a restart does. The first has a game on in the kitchen."""
    agents = [Agent(home, id, bool)]
    for words in ("let's play Mia", "Anna, Ben and Cleo", "yes", "no", "forty three"):
        agents[0].answer(words, "kitchen", "en")

    def restarted():
        agents[-1].close()
        agents.append(Agent(home, id, bool))
        return agents[-1]

    yield restarted
    agents[-1].close()


def test_a_deserted_table_is_free_and_its_game_is_kept(agent):
    running = agent()
    running.game.last_turn -= DESERTED + 1
    assert running.answer("play Mia", "hall", "en").text.endswith("Resume it?")


def test_a_stream_ends_at_a_deserted_table_and_is_freed_at_once(agent, whisper):
    recognition = Recognition(agent(), lambda _: whisper, "en")
    for _ in range(DESERTED // 60):
        assert recognition.transcript is None
        recognition.feed(silence(60))
    recognition.feed(silence(1))
    assert recognition.transcript == ""
    kept = weakref.ref(recognition)
    del recognition
    assert kept() is None


def test_streams_that_are_cut_off_keep_no_deserted_table_listening(agent, whisper):
    def cut_off():
        recognition = Recognition(running, lambda _: whisper, "en")
        recognition.cut_off()
        return recognition.transcript

    running = agent()
    running.game.last_turn -= DESERTED - 60
    assert running.answer(cut_off(), "kitchen", "en").listen_again
    running.game.last_turn -= 61
    assert cut_off() == ""


def test_a_transcript_vouches_for_one_turn_and_not_for_long(monkeypatch):
    ours, call = FollowUps(), Utterance.typed("sixty five")
    text = ours.transcribe(call)
    assert [ours.heard(each) for each in ("sixty four", text, text)] == [None, call, None]
    ours.transcribe(call)
    later = time.monotonic() + FRESH
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert ours.heard(text) is None


@pytest.mark.parametrize("damage", [{"last_turn": 0}, {"language": "../x"}, {"players": 3}, {"version": 99}])
def test_a_stale_or_damaged_note_of_the_satellite_loses_no_game(agent, home, damage):
    file = home / "satellite.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    assert agent().answer("play Mia", "hall", "en").text.endswith("Resume it?")


@pytest.mark.parametrize("call", ["Mia", "I say Mia", "we should play Mia more often"])
def test_the_games_name_in_a_game_starts_no_other(agent, call):
    assert "Resume" not in agent().answer(call, "kitchen", "en").text


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("Okay Nabu, let us play Meyer.", "Who's playing?"),
        ("Lass uns Mäckchen spielen", "Wer spielt mit?"),
        ("play music", "To begin, say: let's play Mia."),
        ("Mia", "To begin, say: let's play Mia."),
        ("", "To begin, say: let's play Mia."),
    ],
)
def test_what_starts_a_game(home, words, answer):
    assert Agent(home, id, bool).answer(words, "kitchen", "en").text == answer


def test_what_keeps_it_from_starting(service):
    assert "tcp://HOST:PORT" in program.fails("serve", "--uri", "localhost:99999", status=2)
    taken = f"tcp://127.0.0.1:{service.port}"
    assert "free port" in program.fails("serve", "--uri", taken, "--engine", "whisper")
    without = "import sys; sys.modules['wyoming'] = None; from voice_mia.cli import main; main()"
    assert "[wyoming]" in program.fails("serve", command=[sys.executable, "-c", without])


def test_it_warns_of_any_address_but_the_loopback(capsys):
    announce("127.0.0.1", 1)
    assert "no password" not in capsys.readouterr().err
    announce("0.0.0.0", 1)
    assert "no password" in capsys.readouterr().err


def test_the_page_follows_a_satellites_game(whisper):
    with serving("--page", "--page-port", 0) as service:
        link = re.search(r"http://\S+", "".join(service.errors))[0]
        assert "No game is running" in fetch(link).read().decode()
        satellite = Satellite(service.port)
        for words in ("let's play Mia", "Anna and Ben", "yes", "start", "43"):
            satellite.type(words)
        assert "To beat, from Anna" in fetch(link).read().decode()
