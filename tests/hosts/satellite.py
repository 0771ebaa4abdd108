"""The real service in a process of its own, and the real Wyoming client as Home Assistant uses it."""

import asyncio
import re
from contextlib import contextmanager

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.handle import Handled

from tests.support.program import PATIENCE, Running
from voice_mia.sound import pcm16


@contextmanager
def serving(*arguments, port=0, env=None):
    """Gives the running program, with its `port`."""
    uri = f"tcp://127.0.0.1:{port}"
    with Running("serve", "--uri", uri, "--engine", "whisper", *arguments, env=env) as service:
        service.complains("Listening on")
        service.port = int(re.search(r"Listening on tcp://127.0.0.1:(\d+)", "".join(service.errors))[1])
        yield service
    assert "Traceback" not in "".join(service.errors)


def exchange(port, *events):
    """The first answer."""

    async def run():
        async with AsyncTcpClient("127.0.0.1", port, read_timeout=PATIENCE) as client:
            for event in events:
                await client.write_event(event)
            return await client.read_event()

    return asyncio.run(run())


def stream(data, language="en", rate=16000, width=2, channels=1, size=1024):
    form = {"rate": rate, "width": width, "channels": channels}
    chunks = [AudioChunk(audio=data[n : n + size], **form).event() for n in range(0, len(data), size)]
    return [Transcribe(language=language).event(), AudioStart(**form).event(), *chunks]


class Satellite:
    def __init__(self, port, name="kitchen", language="en", known_by="device_id"):
        """Home Assistant's app, which has a keyboard, has a `device_id`. A speaker has a `satellite_id`."""
        self.port, self.name, self.language, self._known_by = port, name, language, known_by
        self.turns = 0

    def type(self, text):
        self.turns += 1  # every turn has a conversation id of its own
        context = {"conversation_id": f"conversation {self.turns}", self._known_by: self.name}
        event = exchange(self.port, Transcript(text, context, self.language).event())
        self.handled, answer = Handled.is_type(event.type), Handled.from_event(event)
        self.listening = bool(answer.continue_conversation)
        return answer.text

    def transcribe(self, samples, stop=False):
        """Unless it is told to `stop`, the stream stays open, and the service has to find the end."""
        events = stream(pcm16(samples), self.language) + [AudioStop().event()] * stop
        return Transcript.from_event(exchange(self.port, *events)).text

    def say(self, samples):
        return self.type(self.transcribe(samples))
