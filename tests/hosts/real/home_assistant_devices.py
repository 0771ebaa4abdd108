"""Runs in Home Assistant's own Python: scripted devices and services, for its real integrations to join."""

import asyncio
import contextlib

from aioesphomeapi import VoiceAssistantEventType as Happened
from aioesphomeapi import VoiceAssistantFeature, api_pb2
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from aiohttp import web
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import async_read_event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Info, Satellite, TtsProgram, TtsVoice
from wyoming.ping import Pong
from wyoming.pipeline import PipelineStage, RunPipeline

CHUNK, FORM = 1024, {"rate": 16000, "width": 2, "channels": 1}
BYTES_PER_MS = 32
WAKE_WORDS = ("Okay Nabu", "Hey Jarvis")
MESSAGE_NUMBERS = {kind: number for number, kind in MESSAGE_TYPE_TO_PROTO.items()}


def about(name):
    return {"name": name, "attribution": Attribution("", ""), "installed": True} | dict.fromkeys(
        ("description", "version")
    )


async def microphone(data):
    """In real time. It never ends: somebody else has to."""
    while True:
        yield data[:CHUNK].ljust(CHUNK, b"\0")
        data = data[CHUNK:]
        await asyncio.sleep(CHUNK / BYTES_PER_MS / 1000)


class Server:
    async def start(self):
        """Gives the port."""
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return self._server.sockets[0].getsockname()[1]

    async def _serve(self, reader, writer):
        with contextlib.suppress(OSError, EOFError), contextlib.closing(writer):
            await self.converse(reader, writer)


class Cloud(Server):
    """Stands for an online recogniser and voice, and counts the streams of sound that it was sent."""

    streams, transcript = 0, ""

    async def converse(self, reader, writer):
        languages = ["en", "de"]
        info = Info(
            asr=[AsrProgram(models=[AsrModel(languages=languages, **about("ear"))], **about("cloud"))],
            tts=[TtsProgram(voices=[TtsVoice(languages=languages, **about("voice"))], **about("cloud"))],
        )
        while event := await async_read_event(reader):
            self.streams += event.type == "transcribe"
            answers = {
                "describe": [info],
                "audio-stop": [Transcript(self.transcript)],
                "synthesize": [AudioStart(**FORM), AudioChunk(audio=bytes(CHUNK), **FORM), AudioStop()],
            }
            for answer in answers.get(event.type, ()):
                await async_write_event(answer.event(), writer)


class EspHome(Server):
    """Like the firmware, it listens on after a spoken reply that asks it to, and then names no wake word."""

    def __init__(self, name):
        self._name, self._events, self.listening = name, asyncio.Queue(), False
        self.joined = asyncio.Event()

    def _send(self, message):
        def varint(number):
            return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)

        data = message.SerializeToString()
        self._writer.write(b"\0" + varint(len(data)) + varint(MESSAGE_NUMBERS[type(message)]) + data)

    def _answers(self):
        features = VoiceAssistantFeature
        wake_words = [api_pb2.VoiceAssistantWakeWord(id=word, wake_word=word) for word in WAKE_WORDS]
        return {
            api_pb2.HelloRequest: api_pb2.HelloResponse(
                api_version_major=1, api_version_minor=10, name=self._name
            ),
            api_pb2.AuthenticationRequest: api_pb2.AuthenticationResponse(),
            api_pb2.DeviceInfoRequest: api_pb2.DeviceInfoResponse(
                name=self._name,
                mac_address="02:00:" + self._name.encode()[:4].hex(":"),
                esphome_version="2026.12.0",
                voice_assistant_feature_flags=features.VOICE_ASSISTANT
                | features.API_AUDIO
                | features.ANNOUNCE,
            ),
            api_pb2.ListEntitiesRequest: api_pb2.ListEntitiesDoneResponse(),
            api_pb2.PingRequest: api_pb2.PingResponse(),
            api_pb2.DisconnectRequest: api_pb2.DisconnectResponse(),
            api_pb2.VoiceAssistantConfigurationRequest: api_pb2.VoiceAssistantConfigurationResponse(
                available_wake_words=wake_words, active_wake_words=WAKE_WORDS, max_active_wake_words=2
            ),
        }

    async def converse(self, reader, writer):
        async def varint():
            (byte,) = await reader.readexactly(1)
            return byte if byte < 128 else byte - 128 + 128 * await varint()

        self._writer = writer
        while await reader.read(1):
            length, number = await varint(), await varint()
            message = MESSAGE_TYPE_TO_PROTO[number].FromString(await reader.readexactly(length))
            if (answer := self._answers().get(type(message))) is not None:
                self._send(answer)
            if isinstance(message, api_pb2.VoiceAssistantConfigurationRequest):
                self.joined.set()
            if isinstance(message, api_pb2.VoiceAssistantEventResponse):
                self._events.put_nowait(
                    (message.event_type, {each.name: each.value for each in message.data})
                )

    async def _stream(self, sound):
        async for chunk in microphone(sound):
            self._send(api_pb2.VoiceAssistantAudio(data=chunk))

    async def hear(self, sound, wake_word):
        """Gives the reply or the error. None if it wasn't listening."""
        if not (wake_word or self.listening):
            return None
        self._send(api_pb2.VoiceAssistantRequest(start=True, wake_word_phrase=wake_word or ""))
        streaming, run = asyncio.create_task(self._stream(sound)), {}
        while Happened.VOICE_ASSISTANT_RUN_END not in run:
            run.update([await self._events.get()])
        streaming.cancel()
        self._send(api_pb2.VoiceAssistantAnnounceFinished(success=True))
        said = run.get(Happened.VOICE_ASSISTANT_TTS_START, {}).get("text", "")
        asked = run.get(Happened.VOICE_ASSISTANT_INTENT_END, {}).get("continue_conversation") == "1"
        self.listening = bool(said and asked)
        return run.get(Happened.VOICE_ASSISTANT_ERROR, {}).get("code", said)


class WyomingSatellite(Server):
    """It would listen on if any event of a turn asked it to."""

    def __init__(self, name):
        self._name, self._events, self.listening = name, asyncio.Queue(), False
        self.joined = asyncio.Event()

    async def converse(self, reader, writer):
        answers = {"describe": Info(satellite=Satellite(**about(self._name))), "ping": Pong()}
        while event := await async_read_event(reader):
            if event.type in answers:
                await async_write_event(answers[event.type].event(), writer)
            elif event.type == "run-satellite":
                self._writer = writer
                self.joined.set()
            else:
                self._events.put_nowait(event)

    async def _stream(self, sound):
        await async_write_event(RunPipeline(PipelineStage.ASR, PipelineStage.TTS).event(), self._writer)
        async for chunk in microphone(sound):
            await async_write_event(AudioChunk(audio=chunk, **FORM).event(), self._writer)

    async def hear(self, sound, wake_word):
        if not (wake_word or self.listening):
            return None
        streaming, run = asyncio.create_task(self._stream(sound)), {}
        while "audio-stop" not in run and "error" not in run:
            event = await self._events.get()
            run[event.type] = event.data
        streaming.cancel()
        self.listening = any(data.get("continue_conversation") for data in run.values())
        return run["error"]["code"] if "error" in run else run["synthesize"]["text"]


async def voice_app():
    """Starts what "Next-generation voice" asks where a command ends: at the first pause. Gives the port."""

    async def info(_):
        return web.json_response({"name": "Voice", "version": "1", "api_version": 1, "wake_words": []})

    async def run(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        now, spoke, pause = 0, None, (await socket.receive_json())["silence_seconds"] * 1000
        async for message in socket:
            now += len(message.data) // BYTES_PER_MS
            if max(memoryview(message.data).cast("h")) > 1000:
                spoke = now
            elif spoke and now - spoke > pause:
                await socket.send_json({"type": "stt-vad-end", "timestamp": now})
                break
        return socket

    app = web.Application()
    app.add_routes([web.get("/info", info), web.get("/run", run)])
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return runner.addresses[0][1]
