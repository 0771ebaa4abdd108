"""Which satellite may be asked to listen on without its wake word.

What it then hears goes to the recogniser of its first assistant, which may be online. Home Assistant
doesn't tell us which that is, so all that we know is whether a turn's words came from our own.
"""

import time
from collections import deque

from voice_mia.messages.inputs import Utterance

NO_WORDS = "…"  # Home Assistant takes an empty transcript for a failure
FRESH = 20.0  # seconds in which a transcript comes back; later, the same words are somebody else's


def _transcript(utterance: Utterance) -> str:
    return utterance.text.strip() or NO_WORDS


class FollowUps:
    def __init__(self) -> None:
        self._transcribed: deque[tuple[float, Utterance]] = deque(maxlen=8)
        self._asked: str | None = None
        self._astray: set[str] = set()

    def transcribe(self, utterance: Utterance) -> str:
        """Only the text comes back, with the satellite's name. How sure the ear was must wait here."""
        self._transcribed.append((time.monotonic(), utterance))
        return _transcript(utterance)

    def heard(self, text: str) -> Utterance | None:
        """None unless the text is our own recogniser's."""
        for when, utterance in reversed(self._transcribed):
            if _transcript(utterance) == text and time.monotonic() - when < FRESH:
                self._transcribed.remove((when, utterance))
                return utterance
        return None

    def went_astray(self, satellite: str, heard: Utterance | None) -> bool:
        """Whether this turn is a follow-up that another recogniser got. The next would go there too."""
        if satellite != self._asked:
            return False
        self._asked = None
        if not heard:
            self._astray.add(satellite)
        return not heard

    def ask(self, satellite: str, heard: Utterance | None) -> bool:
        """Whether it may listen on after this turn. If so, the next turn is taken for the follow-up."""
        if not heard or satellite in self._astray:
            return False
        self._asked = satellite
        return True
