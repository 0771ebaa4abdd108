"""The sound of the last seconds, and the stretch of it in which somebody is speaking."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.recogniser import LONGEST_SECONDS, Decoding
from voice_mia.hearing.voice_detector import Frame, frames
from voice_mia.language.expectation import Expectation
from voice_mia.sound import Samples

LEAD_IN = frames(0.45)  # soft beginnings come before the detector is sure
SHORTEST = frames(0.09)  # of a voice; less is a click
SHORTEST_WORD = frames(0.25)
PAUSE = frames(0.35)  # that ends a turn; shorter answers sooner, but cuts "I paid ... sixty-four" in two
LONGEST_CALL = frames(3.0)
LONGEST = frames(LONGEST_SECONDS)
FADE = frames(0.1)  # after a voiced frame, the sound is still the speaker's


class Tape:
    """Frames are counted from when listening began."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=LONGEST + LEAD_IN)
        self.end = 0

    def add(self, frame: Frame) -> None:
        self._frames.append(frame)
        self.end += 1

    def between(self, start: int, end: int) -> list[Frame]:
        first = self.end - len(self._frames)
        return list(islice(self._frames, max(0, start - first), max(0, end - first)))


class Stretch:
    """Speech that may still go on, and will become an utterance. It is decoded as it comes."""

    def __init__(
        self, tape: Tape, begins: int, start: int, end: int, decoding: Decoding, expectation: Expectation
    ) -> None:
        """From `begins` to `start` is its lead-in."""
        self.begins, self.start, self.decoding, self.expectation = begins, start, decoding, expectation
        self.voiced = 0
        self.quiet = 0  # frames since the last voiced one
        self.overlapped = 0  # voiced frames during the referee's own speech
        self.damaged = 0  # those of them that the canceller has left holes in
        self.last_wait: range | None = None  # a pause that could have been the end
        for frame in tape.between(begins, start):
            decoding.feed(frame.samples, voiced=False)
        sound = tape.between(start, end)
        self.end = end - len(sound)
        for frame in sound:
            self.add(frame)

    @property
    def length(self) -> int:
        return self.end - self.begins

    @property
    def fell_silent(self) -> int:
        return self.end - self.quiet

    def add(self, frame: Frame) -> None:
        if self.length < LONGEST:
            self.decoding.feed(frame.samples, frame.voiced)
        if frame.voiced:
            self.last_wait = range(self.fell_silent, self.end) if self.quiet >= PAUSE else self.last_wait
            self.voiced += 1
            self.overlapped += frame.echo is not Echo.NONE
            self.damaged += frame.echo is Echo.CANCELLED
        self.quiet = 0 if frame.voiced else self.quiet + 1
        self.end += 1


def speech_in(sound: Iterable[Frame]) -> list[Samples]:
    """Without the pauses, and without the referee."""
    speech, quiet = [], FADE
    for frame in sound:
        if frame.echo in (Echo.NONE, Echo.SUBTRACTED) and (frame.voiced or quiet < FADE):
            speech.append(frame.samples)
        quiet = 0 if frame.voiced else quiet + 1
    return speech
