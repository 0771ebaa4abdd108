"""Runs in OpenVoiceOS's own Python: its listener and audio service, with scripted devices in real time.

Each line of standard input is JSON: something said in the room, or a message for the bus. Every message on
the bus goes to standard output. The "sound" of an utterance is chunks that hold its text, so what is said
into a shut or muted microphone is lost, and the assistant's own voice comes back into it.
"""

import json
import os
import queue
import re
import sys
import time
import wave

from ovos_audio.service import PlaybackService
from ovos_bus_client import Message, MessageBusClient
from ovos_config import Configuration
from ovos_dinkum_listener.service import OVOSDinkumVoiceService
from ovos_dinkum_listener.voice_loop.hotwords import HotwordContainer, HotwordState
from ovos_plugin_manager.templates.microphone import Microphone
from ovos_plugin_manager.templates.stt import STT
from ovos_plugin_manager.templates.tts import TTS
from ovos_plugin_manager.templates.vad import VADEngine

CHUNK, CHUNK_SECONDS = 2048, 0.064
LENGTH, SHORT = 12, 3  # chunks in an utterance, and in one of a word. All of them must reach the recogniser.
SILENCE, WAKE_WORD = bytes(CHUNK), b"W" * CHUNK
LANGUAGE = Configuration()["lang"]
air = queue.Queue()


def length(text):
    return SHORT if len(text) <= 4 else LENGTH


def say(text, wake=False):
    for chunk in [WAKE_WORD, *[SILENCE] * 3] * wake + [f"<{text}>".encode().ljust(CHUNK)] * length(text):
        air.put(chunk)


class Room(Microphone):
    def start(self): ...

    def stop(self): ...

    def read_chunk(self):
        time.sleep(CHUNK_SECONDS)
        return SILENCE if air.empty() else air.get()


class Detector(VADEngine):
    def is_silence(self, chunk):
        return not chunk.startswith(b"<")

    def extract_speech(self, audio):
        return None


class Recogniser(STT):
    available_languages = frozenset([LANGUAGE])

    def execute(self, audio, language=None):
        texts = re.findall(rb"<(.*?)>", audio.frame_data)
        return texts[-1].decode() if texts and texts.count(texts[-1]) >= length(texts[-1].decode()) else ""

    def transcribe(self, audio, lang=None):
        text = self.execute(audio)
        return [(text, 1.0)] if text else []


class WakeWord(HotwordContainer):
    latest = SILENCE

    def load_hotword_engines(self): ...

    def reset(self): ...

    def update(self, chunk):
        self.latest = chunk

    def found(self):
        return "scripted" if self.latest == WAKE_WORD and self.state == HotwordState.LISTEN else None

    def get_ww(self, name):
        return {"key_phrase": name, "module": name, "listen": True}


class Voice(TTS):
    def get_tts(self, sentence, wav_file, lang=None, voice=None):
        with wave.open(wav_file, "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes(SILENCE)
        return wav_file, None


def connect():
    bus = MessageBusClient()
    bus.run_in_thread()
    bus.connected_event.wait()
    return bus


def main():
    def report(text):
        os.write(1, f"\nbus {text}\n".encode())  # the services log to the same stream

    def answer(question, data):
        bus.on(question, lambda message: bus.emit(message.response(data)))

    bus = connect()
    bus.on("message", report)
    answer("ovos.PHAL.internet_check", {})  # or the core would look for the internet itself
    answer("mycroft.volume.get", {"percent": 0.5})
    bus.on("mycroft.skills.train", lambda message: bus.emit(message.reply("mycroft.skills.trained")))
    spoken = []
    bus.on("speak", lambda message: spoken.append(message.data["utterance"]))
    bus.on("recognizer_loop:audio_output_start", lambda _: say(spoken[-1]))

    voice = Voice(config={"lang": LANGUAGE})
    audio = PlaybackService(bus=connect(), tts=voice, disable_ocp=True, disable_fallback=True)
    voice.init(audio.bus, audio.playback_thread)
    OVOSDinkumVoiceService(
        bus=connect(),
        mic=Room(chunk_size=CHUNK),
        vad=Detector(),
        stt=Recogniser(config={"lang": LANGUAGE}),
        hotwords=WakeWord(bus),
        disable_fallback=True,
        on_ready=lambda: bus.emit(Message("devices.ready")),
        daemon=True,
    ).start()
    for order in map(json.loads, sys.stdin):
        if "msg_type" in order:
            bus.emit(Message(**order))
        else:
            say(**order)
    os._exit(0)  # the services' threads never end


if __name__ == "__main__":
    main()
