"""What the events of one Wyoming connection mean."""

import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import Event
from wyoming.handle import Handled, NotHandled
from wyoming.info import AsrModel, AsrProgram, Attribution, HandleModel, HandleProgram, Info

from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.turns import Voiceprinting
from voice_mia.hosts.home_assistant.agent import Agent
from voice_mia.hosts.home_assistant.pcm import Pcm
from voice_mia.hosts.home_assistant.recognition import Recognition
from voice_mia.language import grammar

LONGEST_NAME = 200  # of a satellite


def info() -> Info:
    about: dict[str, Any] = {
        "name": "voice-mia",
        "attribution": Attribution("voice-mia", ""),
        "installed": True,
        "description": None,
        "version": version("voice-mia"),
    }
    recogniser = AsrProgram(
        models=[AsrModel(languages=grammar.languages(), **about)],
        requires_external_vad=False,  # else the first pause in any talk would end the turn
        prefers_auto_gain_enabled=False,  # the ear tells the table from the room by their levels
        prefers_noise_reduction_enabled=False,
        **about,
    )
    agent = HandleProgram(models=[HandleModel(languages=grammar.languages(), **about)], **about)
    return Info(asr=[recogniser], handle=[agent])


class Connection:
    def __init__(
        self,
        agent: Agent,
        recogniser: Callable[[str], Recogniser],
        language: str,
        voiceprinter: Voiceprinting | None,
    ) -> None:
        self._voiceprinter = voiceprinter
        self._agent, self._recogniser, self._language = agent, recogniser, language
        self._recognition: Recognition | None = None
        self._pcm: Pcm | None = None
        self._transcribed = False  # sound goes on arriving for a while after that

    def answer(self, event: Event) -> Event | None:
        """The protocol asks that unknown events be dropped."""
        if Transcript.is_type(event.type):
            return self._take_turn(Transcript.from_event(event))
        if Transcribe.is_type(event.type):
            self._language = self._spoken(Transcribe.from_event(event).language)
        if Transcribe.is_type(event.type) or AudioStart.is_type(event.type):
            self._recognition, self._pcm, self._transcribed = None, None, False
        elif not self._transcribed and (AudioChunk.is_type(event.type) or AudioStop.is_type(event.type)):
            return self._listen(event)
        return None

    def _spoken(self, tag: str | None) -> str:
        code = re.split(r"[-_]", tag or "")[0].lower()
        return code if code in grammar.languages() else self._language

    def _take_turn(self, turn: Transcript) -> Event:
        context = turn.context or {}
        satellite = str(context.get("satellite_id") or context.get("device_id") or "")[:LONGEST_NAME]
        answer = self._agent.answer(
            turn.text.strip(),
            satellite,
            self._spoken(turn.language),
            has_keyboard="satellite_id" not in context,
        )
        if answer.handled:
            return Handled(answer.text, continue_conversation=answer.listen_again).event()
        return NotHandled(answer.text).event()

    def _listen(self, event: Event) -> Event | None:
        recognition = self._recognition or Recognition(
            self._agent, self._recogniser, self._language, self._voiceprinter
        )
        self._recognition = recognition
        if AudioStop.is_type(event.type):
            recognition.cut_off()
        else:
            chunk = AudioChunk.from_event(event)
            form = chunk.rate, chunk.width, chunk.channels
            if not self._pcm or self._pcm.format != form:
                self._pcm = Pcm(*form)
            recognition.feed(self._pcm.samples(chunk.audio))
        if recognition.transcript is None:
            return None
        self._recognition, self._transcribed = None, True
        return Transcript(recognition.transcript).event()
