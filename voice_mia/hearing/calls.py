"""Hears a whole recording as one call, as `hear` and the sound check do."""

from collections.abc import Iterable

from voice_mia.hearing.ear import Ear, Heard
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.voice_detector import Silero, VoiceDetector
from voice_mia.language.interpreter import interpreter
from voice_mia.referee.intents import Listening, Understanding, Verdict
from voice_mia.sound import Samples

MID_ROUND = Listening(frozenset({"game", "claim"}))
"""The default rules, when a doubt or any claim could come next."""


def hear_call(
    recogniser: Recogniser, blocks: Iterable[Samples], language: str, silero: Silero | None = None
) -> Understanding:
    """Where the recording holds several utterances, the one that the referee would take most seriously."""
    heard: list[Heard] = []
    ear = Ear(recogniser, lambda: (interpreter(language), MID_ROUND), VoiceDetector(silero))
    for block in blocks:
        ear.hear(block, heard.append)
    ear.finish(heard.append)

    def weight(understood: Understanding) -> tuple[bool, bool, float, int]:
        return (
            understood.verdict is Verdict.ACT,
            understood.verdict is Verdict.ASK,
            understood.certainty,
            len(understood.heard),
        )

    return max((each.understanding for each in heard), key=weight, default=Understanding(""))
